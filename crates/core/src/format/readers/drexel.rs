//! The sliding brick puzzles of Drexel University's course:
//!
//! ```text
//! 5,4,            width and height
//! 1,-1,-1,1,1,    `1` is wall. Only the master enters `-1`, and it must cover them all.
//! 1,0,3,4,1,      `0` is floor, and `3` and up are pieces.
//! 1,0,2,2,1,      `2` is the master.
//! 1,1,1,1,1,
//! ```

use crate::builder::check_size;
use crate::format::grid::{Grid, Mark, fields};
use crate::format::token::{Fault, Token};
use crate::format::{ReadOption, Reading};
use crate::{Cell, MAX_CELLS, Metric, Terrain};

const MASTER: &str = "2";

fn meaning(text: &str) -> Mark<'_> {
    match text {
        "0" => Mark::Terrain(Terrain::Floor),
        "1" => Mark::Terrain(Terrain::Wall),
        "-1" => Mark::Terrain(Terrain::Gate),
        label => Mark::Piece(label),
    }
}

fn all_fields(text: Token<'_>) -> Vec<Token<'_>> {
    text.uncommented_lines().flat_map(fields).take(MAX_CELLS + 3).collect()
}

/// Whether it is a size and then numbers with walls among them: a gate, or a whole first row.
pub fn looks_like(text: Token) -> bool {
    let [width, height, cells @ ..] = &all_fields(text)[..] else { return false };
    let (Some(width @ 3..), Some(height @ 3..)) = (width.number::<usize>(), height.number::<usize>()) else {
        return false;
    };
    let count = |cells: &[Token], mark| cells.iter().filter(|cell| cell.text == mark).count();
    let is_walled = width.checked_mul(height) == Some(cells.len())
        && count(&cells[..width], "1") + count(&cells[cells.len() - width..], "1") == 2 * width;
    count(cells, "1") >= 4 && (count(cells, "-1") > 0 || is_walled) && count(cells, ".") == 0
}

pub(super) fn read(text: Token) -> Result<Reading, Fault> {
    let place = text.first_line();
    let all = all_fields(text);
    let number = |index: usize| all.get(index).and_then(|field| field.number());
    let (width, height) = number(0)
        .zip(number(1))
        .ok_or_else(|| place.malformed("the width and the height should come first"))?;
    check_size(height, width).map_err(|error| place.fault(error))?;
    let is_plain = |cell: &Token| {
        cell.text == "-1" || cell.number::<u32>().is_some_and(|it| it.to_string() == cell.text)
    };
    if let Some(cell) = all[2..].iter().find(|cell| !is_plain(cell)) {
        return Err(cell.malformed("a cell should be a whole number from -1 up"));
    }
    let ragged = text.uncommented_lines().skip(1).find(|&line| ![0, width].contains(&fields(line).count()));
    if all.len() - 2 != width * height || ragged.is_some() {
        return Err(ragged
            .unwrap_or(place)
            .malformed(format!("the board should have {height} rows of {width} cells")));
    }
    let grid = Grid::of(place, all[2..].chunks(width).map(<[_]>::to_vec).collect())?;
    let cells_of =
        |mark| grid.cells().filter(|(_, token)| token.text == mark).map(|(cell, _)| cell).collect::<Vec<_>>();
    let master = cells_of(MASTER);
    let gates = cells_of("-1");
    let builder = grid.builder(meaning).metric(Metric::Steps);
    let Some(&gate) = gates.first() else {
        return Ok(Reading::of(grid.build(builder)?)
            .noting("No cell is -1, so there is no goal", &[(ReadOption::Goal, "gives one")]));
    };
    let is_open = |cell: &Cell| grid.at(*cell).is_some_and(|token| token.text != "1");
    let place_on_gate = |&own: &Cell| {
        master.iter().map(|cell| cell.shifted(own, gate).filter(is_open)).collect::<Option<Vec<_>>>()
    };
    let places: Vec<_> = master
        .iter()
        .filter_map(place_on_gate)
        .filter(|cells| gates.iter().all(|gate| cells.contains(gate)))
        .collect();
    if places.is_empty() {
        return Err(grid.rows[gate.row][gate.col]
            .malformed("there is no place where a piece `2` covers all the cells of -1"));
    }
    grid.build(places.into_iter().fold(builder, |builder, cells| builder.or().goal_on(MASTER, cells)))
        .map(Reading::of)
}
