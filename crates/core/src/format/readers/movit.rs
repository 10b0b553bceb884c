//! The boards of `movit`: `X` is wall, a space floor and `Z` the exit that `b` must leave by.

use std::num::NonZeroUsize;

use crate::format::grid::{Grid, Mark};
use crate::format::json::Json;
use crate::format::token::{Fault, Token};
use crate::format::wrapping::quoted;
use crate::{Metric, Puzzle, Terrain};

const MAX_SLIDE: NonZeroUsize = NonZeroUsize::new(2).unwrap();

fn meaning(text: &str) -> Mark<'_> {
    match text.trim() {
        "" => Mark::Terrain(Terrain::Floor),
        "X" => Mark::Terrain(Terrain::Wall),
        "Z" => Mark::Terrain(Terrain::Exit),
        label => Mark::Piece(label),
    }
}

/// Whether a picture has its walls and its hero, and no floor or wall of ours.
pub fn looks_like(text: Token) -> bool {
    let marks = quoted::marks(text);
    has_walls_and_hero(&String::from_iter(&marks)) && !marks.iter().any(|mark| ".#".contains(*mark))
}

fn has_walls_and_hero(marks: &str) -> bool {
    marks.matches('X').count() >= 4 && marks.contains('b')
}

/// Whether the start of a list of lists has this format's cells, and not numbers or the symbols of another grid.
pub fn could_be_json(marks: &str) -> bool {
    let is_foreign =
        |mark: char| mark.is_ascii_uppercase() && !"XZ".contains(mark) || ".-_@#'曹".contains(mark);
    let first = marks.trim_start_matches(|mark: char| !mark.is_alphanumeric());
    let is_of_numbers = first.starts_with(|mark: char| mark.is_ascii_digit()) || first.starts_with("null");
    has_walls_and_hero(marks) || !is_of_numbers && !marks.contains(is_foreign)
}

pub(super) fn read_json(board: Json) -> Result<Puzzle, Fault> {
    let rows = board.items("a list of rows")?;
    let width = rows.first().map_or(Ok(0), |row| row.items("a list of strings").map(|cells| cells.len()))?;
    crate::builder::check_size(rows.len(), width).map_err(|error| board.0.fault(error))?;
    // A token must be a slice of the text, so escapes are undone into a list that outlives the grid.
    let cells = rows.iter().map(|row| {
        row.items("a list of strings")?
            .into_iter()
            .map(|cell| Ok((cell.0, cell.get::<String>("a string")?)))
            .collect()
    });
    let cells: Vec<Vec<_>> = cells.collect::<Result<_, Fault>>()?;
    let tokens = cells.iter().map(|row| row.iter().map(|(place, text)| place.standing_for(text)).collect());
    describe(&Grid::of(board.0, tokens.collect())?)
}

pub(super) fn read_picture(text: Token) -> Result<Puzzle, Fault> {
    describe(&Grid::picture(text)?)
}

fn describe(grid: &Grid) -> Result<Puzzle, Fault> {
    let is_stray = |text| matches!(meaning(text), Mark::Piece(label) if label.contains(|mark: char| mark.is_ascii() && !mark.is_ascii_lowercase()));
    if let Some((_, token)) = grid.cells().find(|(_, token)| is_stray(token.text)) {
        return Err(token.malformed("a cell should be `X`, `Z`, a space or lower-case letters"));
    }
    if grid.find("Z").is_none() {
        return Err(grid.place.malformed("the board has no exit; draw one with `Z`"));
    }
    grid.build(grid.builder(meaning).hero("b").metric(Metric::Slides).max_slide(MAX_SLIDE))
}
