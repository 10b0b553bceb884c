//! Klotski as coursework draws it:
//!
//! ```text
//! ^11^     `1` is the 2x2, and each `2` a single.
//! v11v     `^` over `v` is a domino,
//! ^<>^     and so is `<>`.
//! v22v
//! 2..2
//! ```

use super::{COLS, ROWS, klotski};
use crate::format::grid::Grid;
use crate::format::token::{Fault, Token};
use crate::{Cell, Puzzle};

/// Whether all its cells but one at most are this format's, with an arrow or a 2x2 among them.
pub fn looks_like(text: Token, floor: Option<&str>) -> bool {
    let Ok(grid) = Grid::unwrapped(text) else { return false };
    // Beside a `0`, a `2` is a domino unless there are arrows.
    let has_dots = grid.find(".").is_some();
    let grid = grid.with_any_floor(floor);
    let count =
        |marks: &str| grid.cells().filter(|(_, cell)| marks.split(' ').any(|mark| mark == cell.text)).count();
    let has_square =
        has_dots && grid.size() == (ROWS, COLS) && count("1") == 4 && count("1 2 .") == ROWS * COLS;
    has_square || count("< > ^") > 0 && count("1 2 < > ^ v .") + 1 >= grid.cells().count()
}

pub fn read(text: Token, floor: Option<&str>) -> Result<Puzzle, Fault> {
    let grid = Grid::unwrapped(text)?.with_any_floor(floor);
    if grid.size() != (ROWS, COLS) {
        return Err(grid.place.malformed("the board should have 5 rows of 4 cells"));
    }
    let mut pieces: Vec<Vec<Cell>> = Vec::new();
    for (cell, token) in grid.cells() {
        let (marks, cause): (&[_], _) = match token.text {
            _ if pieces.iter().any(|cells| cells.contains(&cell)) => continue,
            "." => continue,
            "2" => (&[], ""),
            "1" => (&[(0, 1, "1"), (1, 0, "1"), (1, 1, "1")], "the cells of `1` should make a 2x2 square"),
            "<" => (&[(0, 1, ">")], "`<` needs a `>` to its right"),
            "^" => (&[(1, 0, "v")], "`^` needs a `v` below it"),
            ">" | "v" => return Err(token.malformed("this half of a domino has no other half")),
            _ => return Err(token.malformed("a cell should be one of `1`, `2`, `<`, `>`, `^`, `v` and `.`")),
        };
        let rest = marks.iter().map(|&(down, across, mark)| {
            let other = Cell::new(cell.row + down, cell.col + across);
            grid.at(other)
                .filter(|token| token.text == mark)
                .map(|_| other)
                .ok_or_else(|| token.malformed(cause))
        });
        pieces.push(std::iter::once(Ok(cell)).chain(rest).collect::<Result<_, _>>()?);
    }
    if pieces.iter().filter(|cells| cells.len() == 4).count() != 1 {
        return Err(grid.place.malformed("the board needs exactly one 2x2 of `1`"));
    }
    grid.build(klotski(pieces))
}
