//! Levels of GNOME Klotski: a space is floor, `-` a gate, and `.` the floor that `*` must cover.

use crate::format::grid::{Grid, Mark, as_label};
use crate::format::token::{Fault, Token};
use crate::{Puzzle, Terrain};

const GOAL_PIECE: &str = "*";

fn meaning(text: &str) -> Mark<'_> {
    match text.trim() {
        "" | "." => Mark::Terrain(Terrain::Floor),
        "#" => Mark::Terrain(Terrain::Wall),
        "-" => Mark::Terrain(Terrain::Gate),
        label => Mark::Piece(as_label(label)),
    }
}

pub(super) fn read(text: Token) -> Result<Puzzle, Fault> {
    let grid = Grid::picture(text)?;
    let cells_of = |mark| grid.cells().filter(move |(_, token)| token.text == mark).map(|(cell, _)| cell);
    if cells_of(GOAL_PIECE).count() != cells_of(".").count() || grid.find(".").is_none() {
        let place = grid.find(".").unwrap_or(grid.place);
        return Err(place.malformed("the cells marked `.` should have the shape of the piece `*`"));
    }
    grid.build(grid.builder(meaning).goal_on(GOAL_PIECE, cells_of(".")))
}
