//! Boards, solutions and plots as SVG, by pure functions. One [`Scene`] draws the board for them all.
//!
//! It serves the `slidebox` command and its page, and is not part of the stable API.
#![doc(hidden)]

mod animation;
mod document;
pub mod doors;
mod gallery;
mod outline;
mod plot;
mod scene;
mod sheet;

use slidebox_core::{Position, Puzzle, Terrain};

pub use self::animation::{animation, still};
pub use self::gallery::gallery;
pub use self::plot::plot;
pub use self::scene::{Scene, centre};
pub use self::sheet::sheet;

const FONT: &str = "font-family=\"system-ui,'Segoe UI',Helvetica,Arial,sans-serif\"";
const INK: &str = "#22262e";

/// `text` as the content of an element or a quoted attribute, in HTML or XML.
pub fn escaped(text: &str) -> String {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&#39;")];
    let text = text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    entities.iter().fold(text, |text, (mark, entity)| text.replace(mark, entity))
}

/// The rows of a position: each cell's label or its door's mark, or else what `symbol` calls its terrain.
pub fn grid<'a>(
    puzzle: &'a Puzzle,
    position: &Position,
    symbol: fn(Terrain) -> &'static str,
) -> Vec<Vec<&'a str>> {
    let cells: Vec<_> = (puzzle.cells().zip(position.occupants(puzzle)))
        .map(|(cell, occupant)| {
            let empty = doors::at(puzzle, cell).map_or(symbol(puzzle.terrain(cell)), |door| &door.mark);
            occupant.map_or(empty, |piece| puzzle.pieces()[piece].label())
        })
        .collect();
    cells.chunks(puzzle.cols()).map(<[_]>::to_vec).collect()
}

/// The rows of a position, with `:` between them, which no label holds.
pub fn one_line(puzzle: &Puzzle, position: &Position) -> String {
    let rows = grid(puzzle, position, Terrain::symbol);
    let gap = if rows.iter().flatten().all(|cell| cell.len() == 1) { "" } else { " " };
    rows.iter().map(|row| row.join(gap)).collect::<Vec<_>>().join(":")
}
