//! Pictures made of text. Colour only adds to them: each reads as well without.

mod chart;
mod frames;
mod table;

use anstyle::Style;
pub use chart::chart;
pub use frames::frames;
use slidebox_core::{Position, Puzzle, Terrain};
pub use table::Row;
use unicode_width::UnicodeWidthStr;

/// The rows of a position: each cell's label, or else what `symbol` calls its terrain.
pub fn grid<'a>(
    puzzle: &'a Puzzle,
    position: &Position,
    symbol: fn(Terrain) -> &'static str,
) -> Vec<Vec<&'a str>> {
    let cells: Vec<_> = (puzzle.cells().zip(position.occupants(puzzle)))
        .map(|(cell, occupant)| {
            occupant.map_or(symbol(puzzle.terrain(cell)), |piece| puzzle.pieces()[piece].label())
        })
        .collect();
    cells.chunks(puzzle.cols()).map(<[_]>::to_vec).collect()
}

pub fn bold(text: &str) -> String {
    painted(text, Style::new().bold())
}

fn painted(text: &str, style: Style) -> String {
    format!("{style}{text}{style:#}")
}

/// Words set in lines of at most `width` columns, unless one word is wider.
pub fn wrapped(words: impl IntoIterator<Item = String>, width: usize) -> String {
    let mut text = String::new();
    let mut column = 0;
    for word in words {
        if column > 0 {
            let fits = column + 1 + word.width() <= width;
            text.push(if fits { ' ' } else { '\n' });
            column = if fits { column + 1 } else { 0 };
        }
        column += word.width();
        text += &word;
    }
    if text.is_empty() { text } else { text + "\n" }
}
