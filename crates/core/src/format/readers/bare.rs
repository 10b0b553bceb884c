//! Only the rows of a start grid, below any title.

use super::{Request, native, rush_hour};
use crate::Terrain;
use crate::format::floor::Floor;
use crate::format::grid::{Grid, is_connected};
use crate::format::title::{entitle, without_title};
use crate::format::token::{Fault, Token};
use crate::format::{Format, ParseErrorKind, ReadOption, Reading};

/// Fewer straight pieces than this are not taken for a sign of Rush Hour.
const FEWEST_CARS: usize = 2;

pub(super) fn read(request: Request) -> Result<Reading, Fault> {
    let Request { text, is_format_named, .. } = request;
    let (title, rows) = without_title(text);
    let is_set_off = rows.raw_lines().next().is_some_and(Token::is_blank);
    let could_be_row = || Grid::new(text, &text.lines().collect::<Vec<_>>()).is_ok();
    if let Some(title) = title.filter(|title| !is_set_off && !title.text.contains(':') && could_be_row()) {
        return Err(title.fault(ParseErrorKind::TitleOrRow));
    }
    let grid = Grid::unwrapped(rows)?;
    if let Some(cell) = grid.stray_punctuation() {
        return Err(cell.fault(ParseErrorKind::NoGrid));
    }
    let (grid, floor) = grid.with_floor(request.floor)?;
    if floor.is_in_doubt(&grid) {
        return Err(grid.place.fault(ParseErrorKind::NoFloor));
    }
    if let Some(label) = scattered_label(&grid, request).filter(|_| !is_format_named) {
        return Err(match floor {
            _ if request.context.is_one_of_two => {
                let cause = "the rows below the blank line are no part of the grid above; put `---` there, or make them its goal";
                label.fault(ParseErrorKind::undecided(cause, ReadOption::Pair))
            }
            // Most likely it is a table of numbers, and no picture.
            Floor::Guessed("0") => grid.place.fault(ParseErrorKind::NoGrid),
            _ => label.fault(ParseErrorKind::scattered(label.text)),
        });
    }
    let puzzle = grid.build(grid.builder(native::meaning))?;
    let has_terrain = puzzle.terrain.iter().any(|&terrain| terrain != Terrain::Floor);
    let could_be_cars = !is_format_named && rush_hour::count_cars(&grid, floor) >= Some(FEWEST_CARS);
    let reading = floor
        .noted_in(Reading::of(puzzle))
        .noting_if(
            could_be_cars,
            "The pieces were taken to move both ways",
            &[
                (ReadOption::Format(Format::RushHour), "reads them as cars"),
                (ReadOption::Red, "names the red one"),
            ],
        )
        .noting_if(
            !is_format_named && request.goal_apart().is_some() && has_terrain,
            "`#` was read as wall and `=` as a gate",
            &[(ReadOption::Format(Format::Lumi), "reads them as pieces")],
        );
    entitle(reading, title)
}

/// A label that is in several parts, and so may stand for several pieces. A goal that draws it shows that it is one.
fn scattered_label<'a>(grid: &Grid<'a>, request: Request) -> Option<Token<'a>> {
    let goal = request.goal_text().and_then(|goal| Grid::unwrapped(without_title(goal).1).ok());
    let is_in_goal = |label| goal.as_ref().is_some_and(|goal| goal.shape(label) == grid.shape(label));
    let pieces = grid.pieces(native::meaning);
    let (label, _) = pieces.iter().find(|(label, cells)| !is_connected(cells) && !is_in_goal(label))?;
    grid.find(label)
}
