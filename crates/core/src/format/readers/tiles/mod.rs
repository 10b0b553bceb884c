//! The numbers of an n-puzzle: in rows, in a program's lists, after a size or, for a square, on one line.

mod cells;
mod goal;

use std::cmp::Ordering;
use std::collections::BTreeSet;

use self::cells::{
    WithSize, after_size, below_size, first_number, fold, is_permutation, ranks, rows, rows_of, square,
};
pub use self::goal::TileGoal;
use super::Request;
use crate::format::grid::Grid;
use crate::format::list::{OPENING, words};
use crate::format::title::{titled, without_title};
use crate::format::token::{Fault, Token};
use crate::format::{ReadOption, Reading};
use crate::{Cell, Metric, Puzzle};

/// How the generator of the 42 schools opens a file, after a `#`. Their goal is a spiral.
const SNAIL_HEADING: [&str; 3] = ["this", "puzzle", "is"];

/// Whether nearly all the cells are numbers, and nearly all different. Digits with nothing between them must all be.
pub fn looks_like(text: Token) -> bool {
    let rows = rows_of(text);
    let cells = rows.concat();
    let distinct: BTreeSet<_> = ranks(&cells).into_iter().flatten().collect();
    if text.lines().all(|line| words(line).nth(1).is_none()) && !text.text.contains(OPENING) {
        return is_permutation(&cells)
            && rows[0].len() > 1
            && (text.lines().nth(1).is_some() || matches!(cells.len(), 4 | 6 | 8 | 9));
    }
    cells.len() > rows.len()
        && cells.len() >= 4
        && distinct.len() + 1 + cells.len() / 8 >= cells.len()
        && distinct.len() >= 3
}

/// Whether the size comes first, below any title or in it.
pub fn has_size(text: Token) -> bool {
    after_size(text).is_some() || below_size(without_title(text).1).is_some()
}

/// Whether the text has each tile once.
pub fn is_puzzle(text: Token) -> bool {
    let body = without_title(text).1;
    is_permutation(&below_size(body).unwrap_or_else(|| rows_of(body)).concat())
}

/// Whether the line is a puzzle by itself.
pub fn is_whole(line: &str) -> bool {
    let line = Token::whole(line);
    let has_square =
        |cells| [false, true].into_iter().filter_map(|index| square(cells, index)).any(is_permutation);
    match &rows([line].into_iter())[..] {
        _ if after_size(line).is_some() => true,
        [cells] => has_square(cells),
        rows => is_permutation(&rows.concat()),
    }
}

/// The side of the square puzzle that these lines begin with, if they do.
pub fn side_of_first(lines: &[&str]) -> Option<usize> {
    let width = |line: &&str| rows([Token::whole(line)].into_iter()).concat().len();
    let side = width(lines.first()?);
    let first = lines.get(..side)?;
    let is_even = lines.iter().take(side + 1).all(|line| width(line) == side);
    (is_even && is_whole(&first.join("/"))).then_some(side)
}

/// Whether more of these lines are puzzles with an index before them than without.
pub fn have_index(lines: &[&str]) -> Option<bool> {
    let lines: Vec<_> = lines.iter().map(|line| rows([Token::whole(line)].into_iter()).concat()).collect();
    let votes =
        |has_index| lines.iter().filter(|line| square(line, has_index).is_some_and(is_permutation)).count();
    Some(votes(true).cmp(&votes(false))).filter(|order| order.is_ne()).map(Ordering::is_gt)
}

pub(super) fn read(request: Request) -> Result<Reading, Fault> {
    let with_size = after_size(request.text).transpose()?;
    titled(request.text, |text| {
        let place = text.first_line();
        if let Some(WithSize { size, rows, is_certain }) = with_size {
            let assumption =
                format!("`{}` was taken to give the width first; rows would say otherwise", size.text);
            return Ok(describe(&Grid::of(place, rows)?, request, false)?.noting_if(
                !is_certain,
                &assumption,
                &[],
            ));
        }
        let below_size = below_size(text);
        let has_size = below_size.is_some();
        let rows = below_size.unwrap_or_else(|| rows_of(text));
        let written = rows.iter().flatten().count();
        let has_index = request.context.has_index;
        let grid =
            Grid::of(place, if let [line] = &rows[..] { fold(place, line, has_index)? } else { rows })?;
        let (height, width) = grid.size();
        Ok(describe(&grid, request, has_size)?
            .noting_if(
                written > height * width && has_index.is_none(),
                "The numbers beside the tiles were taken for an index or a length, and passed over",
                &[],
            )
            .noting_if(
                has_size && height != width && text.uncommented_lines().count() != height + 1,
                "The size was taken to give the height first; rows would say otherwise",
                &[],
            ))
    })
}

/// Files that have a line for the size come from courses with different goals.
fn describe(grid: &Grid, request: Request, has_size_line: bool) -> Result<Reading, Fault> {
    let cells = grid.rows.concat();
    let start = start(grid, &cells)?;
    let size = grid.size();

    let is_snail = has_size_line && request.text.lines().any(is_snail_heading);
    let stated = request.tile_goal.or(is_snail.then_some(TileGoal::Snail));
    let goal = stated.unwrap_or(TileGoal::BlankLast);
    let mut builder = Puzzle::builder(size.0, size.1).metric(Metric::Steps);
    for (number, (&cell, home)) in (first_number(&cells)..).zip(start.iter().zip(goal.homes(size)).skip(1)) {
        builder = builder.piece_on(number.to_string(), [cell]).goal(number.to_string(), home);
    }
    let reading = Reading::of(grid.build(builder)?);
    if request.goal.is_some() || size.0.min(size.1) < 2 {
        return Ok(reading);
    }
    let other_goals = if goal.is_reachable(&start, size) { Vec::new() } else { goal.others(&start, size) };
    let is_in_doubt =
        !other_goals.is_empty() || has_size_line || TileGoal::BlankFirst.is_reachable(&start, size);
    Ok(Reading { other_goals, ..reading }.noting_if(
        stated.is_none() && is_in_doubt,
        "The goal was taken to have the blank last",
        &[(ReadOption::BlankFirst, "puts it first"), (ReadOption::Snail, "makes a spiral")],
    ))
}

fn is_snail_heading(line: Token) -> bool {
    let words = line.text.strip_prefix('#').unwrap_or_default().split_whitespace();
    words.take(SNAIL_HEADING.len()).map(str::to_lowercase).eq(SNAIL_HEADING)
}

/// The cell of the blank, and then of each tile.
fn start(grid: &Grid, cells: &[Token]) -> Result<Vec<Cell>, Fault> {
    let mut start = vec![None; cells.len()];
    let first = first_number(cells);
    let last = (first + cells.len()).saturating_sub(2);
    for ((cell, token), rank) in grid.cells().zip(ranks(cells)) {
        let expected =
            || token.malformed(format!("a cell should be a number from {first} to {last}, or the blank"));
        if rank.and_then(|rank| start.get_mut(rank)).ok_or_else(expected)?.replace(cell).is_some() {
            return Err(token.malformed("each tile, and the blank, should appear once; this is a repeat"));
        }
    }
    Ok(start.into_iter().flatten().collect())
}
