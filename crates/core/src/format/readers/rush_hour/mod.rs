//! Rush Hour: cars keep to their long axis, and the red one must touch the edge that has the exit.

mod bordered;
mod cars;
mod line;
mod red;
mod rows;
mod table;

pub use self::line::{could_be_line, is_line};
pub use self::rows::count_cars;
use super::Request;
use crate::format::floor::Floor;
use crate::format::grid::Grid;
use crate::format::title::{titled, without_title};
use crate::format::token::{Fault, Token};
use crate::format::wrapping::list;
use crate::format::{Format, ReadOption, Reading};

/// Whether a drawing is in one of this family's forms.
pub fn looks_like(request: Request) -> bool {
    let body = without_title(request.text).1;
    let grid = || Grid::unwrapped(body)?.with_floor(request.floor);
    let has_cars = |(grid, floor): (Grid, Floor)| {
        rows::is_card(&grid, floor) || request.exit.is_some() && count_cars(&grid, floor).is_some()
    };
    table::looks_like(request.text) || bordered::looks_like(body) || grid().is_ok_and(has_cars)
}

/// Whether its exit is drawn as a letter outside it.
pub fn has_border(text: Token) -> bool {
    bordered::looks_like(without_title(text).1)
}

/// Whether text that is known to be Rush Hour is one board, and not a board a line.
pub fn is_drawing(text: Token) -> bool {
    table::looks_like(text)
        || has_border(text)
        || Grid::unwrapped(without_title(text).1)
            .is_ok_and(|grid| grid.rows.len() > 1 && grid.size().0 == grid.size().1)
}

pub(super) fn read(request: Request) -> Result<Reading, Fault> {
    if table::looks_like(request.text) {
        return table::read(request.text, request.red);
    }
    titled(request.text, |text| {
        if bordered::looks_like(text) {
            return bordered::read(text, request.red).map(Reading::of);
        }
        let is_list = || list::rows(text.lines()).is_some() && !could_be_line(text.first_line().text);
        if text.lines().nth(1).is_none() && !is_list() {
            return line::read(text.first_line(), request);
        }
        let (grid, floor) = Grid::unwrapped(text)?.with_floor(request.floor)?;
        Ok(rows::read(&grid, floor, "", request)?.noting_if(
            !request.is_format_named && request.exit.is_none() && floor == Floor::Dots,
            "The rows were read as Rush Hour",
            &[(ReadOption::Format(Format::Board), "lets the pieces move both ways")],
        ))
    })
}
