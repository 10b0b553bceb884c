//! Rush Hour: cars keep to their long axis, and the red one must touch the edge that has the exit.

mod bordered;
mod cars;
mod line;
mod red;
mod rows;
mod table;

pub use self::line::{could_be_line, is_line};
use super::Request;
use crate::format::grid::Grid;
use crate::format::list::{self, OPENING};
use crate::format::title::{titled, without_title};
use crate::format::token::{Fault, Token};
use crate::format::{Format, ReadOption, Reading};

/// Whether a drawing is in one of this family's forms.
pub fn looks_like(text: Token) -> bool {
    let body = without_title(text).1;
    table::looks_like(text) || bordered::looks_like(body) || grid(body).is_ok_and(|grid| rows::is_card(&grid))
}

/// How many cars a grid has, if all its pieces could be cars.
pub fn count_cars(text: Token) -> Option<usize> {
    rows::count_cars(&grid(without_title(text).1).ok()?)
}

/// Whether text that is known to be Rush Hour is one board, and not a board a line.
pub fn is_drawing(text: Token) -> bool {
    looks_like(text)
        || Grid::drawn(without_title(text).1)
            .is_ok_and(|grid| grid.rows.len() > 1 && grid.size().0 == grid.size().1)
}

fn is_list(text: Token) -> bool {
    let first = text.first_line();
    first.split_once('=').map_or(first, |(_, value)| value).text.starts_with(OPENING)
}

fn grid(text: Token<'_>) -> Result<Grid<'_>, Fault> {
    let drawn = Grid::drawn(text);
    // Brackets may be labels.
    if is_list(text) && text.text.contains(',') {
        Grid::of(text.first_line(), list::rows(text.lines()))
    } else {
        drawn
    }
}

pub(super) fn read(request: Request) -> Result<Reading, Fault> {
    if table::looks_like(request.text) {
        return table::read(request.text, request.red).map(Reading::of);
    }
    titled(request.text, |text| {
        if bordered::looks_like(text) {
            return bordered::read(text, request.red).map(Reading::of);
        } else if text.lines().nth(1).is_none() && !is_list(text) {
            return line::read(text.first_line(), request);
        }
        let grid = grid(text)?;
        Ok(rows::read(&grid, "", request)?.noting_if(
            !request.is_format_named && request.exit.is_none() && grid.find(".").is_some(),
            "The rows were read as Rush Hour",
            &[(ReadOption::Format(Format::Board), "lets the pieces move both ways")],
        ))
    })
}
