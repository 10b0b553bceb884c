//! A board whose exit `K` is drawn outside it, on any side. The red car is `P`.
//!
//! ```text
//! 3 4      rows and columns
//! 2        a count of cars, which is often wrong, and is passed over
//!  .A..
//! K.APP
//!  ..BB
//! ```

use super::cars;
use crate::builder::check_size;
use crate::format::grid::{Grid, Mark, is_separator, numbers};
use crate::format::token::{Fault, Token};
use crate::{Direction, MAX_CELLS, Puzzle, Terrain};

fn meaning(text: &str) -> Mark<'_> {
    if text == "." { Mark::Terrain(Terrain::Floor) } else { Mark::Piece(text) }
}

pub(super) fn looks_like(text: Token) -> bool {
    let mut lines = text.uncommented_lines();
    lines.next().and_then(numbers::<2>).is_some()
        && lines.next().and_then(numbers::<1>).is_some()
        && lines.any(|line| line.text.contains(['P', 'K']))
}

pub(super) fn read(text: Token, red: Option<&str>) -> Result<Puzzle, Fault> {
    let mut lines = text.uncommented_lines();
    let size = lines.next().unwrap_or(text);
    let [height, width] = numbers(size).unwrap_or_default();
    check_size(height, width).map_err(|error| size.fault(error))?;
    let cut = |line| {
        Token::characters(line)
            .filter(|mark| !mark.text.chars().all(is_separator))
            .take(MAX_CELLS + 2)
            .collect()
    };
    let mut rows: Vec<Vec<_>> =
        lines.skip(1).take(height + 2).map(cut).filter(|row: &Vec<_>| !row.is_empty()).collect();

    let found = rows
        .iter()
        .enumerate()
        .find_map(|(row, marks)| Some((row, marks.iter().position(|mark| mark.text == "K")?)));
    let (row, col) =
        found.ok_or_else(|| size.malformed("the board has no exit; draw `K` outside one of its sides"))?;
    let mark = rows[row].remove(col);
    let exit = match (rows[row].len(), row, col) {
        (0, 0, _) => Direction::Up,
        (0, ..) if row + 1 == rows.len() => Direction::Down,
        (len, _, 0) if len == width => Direction::Left,
        (len, ..) if len == width && col == width => Direction::Right,
        _ => return Err(mark.malformed("the exit `K` should be just outside the grid")),
    };
    rows.retain(|row| !row.is_empty());
    let grid = Grid::of(size, rows)?;
    if grid.size() != (height, width) || grid.find("K").is_some() {
        return Err(size
            .malformed(format!("the grid should be {height} by {width}, as this line says, with one exit")));
    }
    let cars = cars::in_grid(&grid, meaning)?;
    let red = cars::named(&cars, red.unwrap_or("P"), size)?;
    let builder = cars::with_rules(grid.builder(meaning), grid.size(), &cars, (red, exit))?;
    let is_in_line = match exit {
        Direction::Left | Direction::Right => row == red.cells[0].row,
        Direction::Up | Direction::Down => text.column_of(mark) == text.column_of(red.label),
    };
    if !is_in_line {
        return Err(
            mark.malformed(format!("the exit `K` should be in line with the car `{}`", red.label.text))
        );
    }
    grid.build(builder)
}
