//! The numbers of an n-puzzle, in rows or, for a square, on one line.

use std::collections::BTreeSet;

use crate::format::grid::{Grid, fields};
use crate::format::token::{Fault, Token};
use crate::{Cell, MAX_CELLS, Metric, Puzzle};

/// A tile's number, or 0 for the blank.
fn number(token: Token) -> Option<usize> {
    let is_digits = token.text.bytes().all(|byte| byte.is_ascii_digit());
    if matches!(token.text, "." | "_" | "-") {
        Some(0)
    } else {
        token.text.parse().ok().filter(|_| is_digits)
    }
}

/// Whether nearly all the cells are numbers, and nearly all different.
pub fn looks_like(lines: &[Token]) -> bool {
    let cells: Vec<_> = lines.iter().flat_map(|&line| fields(line)).take(MAX_CELLS + 1).collect();
    let distinct: BTreeSet<_> = cells.iter().filter_map(|&cell| number(cell)).collect();
    cells.len() > lines.len()
        && cells.len() >= 4
        && distinct.len() + 1 + cells.len() / 8 >= cells.len()
        && distinct.len() >= 3
}

/// Whether the line is a square puzzle by itself.
pub fn is_whole_square(line: &str) -> bool {
    let numbers: Vec<_> = fields(Token::whole(line)).take(MAX_CELLS + 1).map(number).collect();
    let len = numbers.len();
    len >= 4 && len.isqrt().pow(2) == len && (0..len).all(|wanted| numbers.contains(&Some(wanted)))
}

pub(super) fn read(text: Token, blank_first: bool) -> Result<Puzzle, Fault> {
    let place = text.first_line();
    let cut = |line| match fields(line).nth(1) {
        Some(_) => fields(line).take(MAX_CELLS + 1).collect::<Vec<_>>(),
        None => Token::characters(line).take(MAX_CELLS + 1).collect(),
    };
    let mut rows: Vec<_> = text.lines().take(MAX_CELLS + 1).map(cut).collect();
    if let [line] = &rows[..] {
        if line.len().isqrt().pow(2) != line.len() {
            return Err(place.malformed(format!(
                "{} numbers on one line do not make a square; write them in rows",
                line.len()
            )));
        }
        rows = line.chunks(line.len().isqrt()).map(<[_]>::to_vec).collect();
    }
    let grid = Grid::of(place, rows)?;
    let (rows, cols) = grid.size();
    let (mut builder, mut seen) = (Puzzle::builder(rows, cols).metric(Metric::Steps), BTreeSet::new());
    for (cell, token) in grid.cells() {
        let expected = || {
            token.malformed(format!("a cell should be a number from 1 to {}, or the blank", rows * cols - 1))
        };
        let tile = number(token).filter(|&tile| tile < rows * cols).ok_or_else(expected)?;
        if !seen.insert(tile) {
            return Err(token.malformed("each tile, and the blank, should appear once; this is a repeat"));
        }
        if tile > 0 {
            let home = tile - usize::from(!blank_first);
            builder = builder
                .piece_on(tile.to_string(), [cell])
                .goal(tile.to_string(), Cell::new(home / cols, home % cols));
        }
    }
    grid.build(builder)
}
