//! Huarongdao: five rows of four, on which the 2x2 must reach the bottom middle.

pub mod arrows;
mod code;
mod rows;
mod shapes;

pub use self::code::is_code;
pub use self::rows::{is_drawing, looks_like};
use crate::format::Reading;
use crate::format::token::{Fault, Token};
use crate::{Builder, Cell, Puzzle};

const ROWS: usize = 5;
const COLS: usize = 4;
const GOAL: Cell = Cell::new(3, 1);

pub(super) fn read(text: Token, floor: Option<&str>) -> Result<Reading, Fault> {
    if text.lines().nth(1).is_some() || is_drawing(text) {
        rows::read(text, floor)
    } else {
        code::read(text.first_line()).map(Reading::of)
    }
}

/// The board with these pieces, lettered in reading order.
fn klotski(mut pieces: Vec<Vec<Cell>>) -> Builder {
    pieces.sort();
    ('a'..).zip(pieces).fold(Puzzle::builder(ROWS, COLS), |builder, (label, cells)| {
        let builder = if cells.len() == 4 { builder.goal(label, GOAL) } else { builder };
        builder.piece_on(label, cells)
    })
}
