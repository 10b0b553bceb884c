//! Levels of GNOME Klotski: a space is floor, `-` a gate, and `.` the floor that `*` must cover.

use crate::format::grid::{Grid, Mark, as_label};
use crate::format::token::{Fault, Token};
use crate::format::wrapping::quoted;
use crate::format::{Format, ParseErrorKind};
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

/// Whether it has walls and a goal piece. It is an error if it could as well be a bare grid.
pub fn looks_like(text: Token) -> Result<bool, Fault> {
    let marks = quoted::marks(text);
    let count = |wanted: char| marks.iter().filter(|&&mark| mark == wanted).count();
    if count('#') == 0 || count('*') == 0 {
        return Ok(false);
    }
    // Both read `.`, but only GNOME has floor that is blank, and only it marks the goal with as many.
    let could_be_bare = Grid::quoted(text).is_none()
        && Grid::unwrapped(text).is_ok_and(|grid| grid.stray_punctuation().is_none());
    if could_be_bare && count('.') == count('*') {
        return Err(text.first_line().fault(ParseErrorKind::Ambiguous(Format::Gnome, Format::Board)));
    }
    Ok(!could_be_bare)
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
