//! Rush Hour: cars keep to their long axis, and the red one must touch the edge that has the exit.

mod bordered;
mod cars;
mod line;
mod square;
mod table;

pub use self::line::is_line;
use crate::format::grid::Grid;
use crate::format::title::{titled, without_title};
use crate::format::token::{Fault, Token};
use crate::format::{Format, ReadOption, Reading};

/// Whether a drawing of several lines is in one of this family's forms.
pub fn looks_like(text: Token) -> bool {
    let body = without_title(text).1;
    table::looks_like(text)
        || bordered::looks_like(body)
        || Grid::drawn(body).is_ok_and(|grid| square::is_card(&grid))
}

/// Whether text that is known to be Rush Hour is one board, and not a board a line.
pub fn is_drawing(text: Token) -> bool {
    looks_like(text)
        || Grid::drawn(without_title(text).1)
            .is_ok_and(|grid| grid.rows.len() > 1 && grid.size().0 == grid.size().1)
}

pub(super) fn read(text: Token, is_format_named: bool) -> Result<Reading, Fault> {
    if table::looks_like(text) {
        return table::read(text).map(Reading::of);
    }
    titled(text, |text| {
        if bordered::looks_like(text) {
            return bordered::read(text).map(Reading::of);
        } else if text.lines().nth(1).is_none() {
            return line::read(text.first_line());
        }
        let grid = Grid::drawn(text)?;
        Ok(square::read(&grid, "")?.noting_if(
            !is_format_named && grid.find(".").is_some(),
            "The rows were read as Rush Hour",
            &[(ReadOption::Format(Format::Board), "lets the pieces move both ways")],
        ))
    })
}
