//! Which car is the red one. Databases call it `A`, the printed cards `X`, and courses `R`, `*` or `1`.

use super::cars::Car;
use crate::format::grid::Grid;
use crate::format::token::Fault;
use crate::format::wrapping::Exit;
use crate::format::{ParseErrorKind, ReadOption};
use crate::{Axis, Direction};

/// The first can also be red in another row, if no car is in line with the exit.
const USUAL: [&str; 4] = ["A", "X", "x", "r"];
const LESS_USUAL: [&str; 3] = ["R", "*", "1"];

pub(super) struct Red<'a, 'b> {
    pub car: &'b Car<'a>,
    /// Whether another car may have been meant.
    pub has_rival: bool,
}

/// Where a board that draws no exit has it.
pub(super) fn usual_exit(rows: usize) -> Exit {
    let row = (rows - 1) / 2;
    Exit { direction: Direction::Right, lanes: row..row + 1 }
}

pub(super) fn is_in_line(car: &Car, exit: &Exit) -> bool {
    let lane = if car.axis == Axis::Horizontal { car.cells[0].row } else { car.cells[0].col };
    car.axis.allows(exit.direction) && exit.lanes.contains(&lane)
}

fn labelled<'a, 'b>(cars: &'b [Car<'a>], label: &str) -> Option<&'b Car<'a>> {
    cars.iter().find(|car| car.label.text == label)
}

/// `drawn` is the exit, if the board shows one.
pub(super) fn guess<'a, 'b>(
    grid: &Grid,
    cars: &'b [Car<'a>],
    drawn: Option<&Exit>,
) -> Result<Red<'a, 'b>, Fault> {
    let exit = drawn.cloned().unwrap_or_else(|| usual_exit(grid.size().0));
    let in_line: Vec<_> = cars.iter().filter(|car| is_in_line(car, &exit)).collect();
    let named = |labels: &'static [&str]| labels.iter().filter_map(|label| labelled(cars, label));
    let shortest_in_line =
        |labels| named(labels).filter(|car| is_in_line(car, &exit)).min_by_key(|car| car.cells.len());
    let known = shortest_in_line(&USUAL).or_else(|| shortest_in_line(&LESS_USUAL));
    let nearest = match exit.direction {
        Direction::Up | Direction::Left => in_line.first().copied(),
        Direction::Down | Direction::Right => in_line.last().copied(),
    };
    if drawn.is_some() {
        let car = known.or(nearest).ok_or_else(|| grid.place.malformed("no car is in line with the exit"))?;
        return Ok(Red { car, has_rival: in_line.len() > 1 });
    }
    let flat = || named(&USUAL).filter(|car| car.axis == Axis::Horizontal);
    let undecided = |cause: &str| grid.place.fault(ParseErrorKind::undecided(cause, ReadOption::Red));
    let car = match (known, nearest, flat().next()) {
        (Some(car), ..) | (None, Some(car), None) | (None, None, Some(car)) => car,
        (None, Some(in_line), Some(other)) => {
            return Err(undecided(&format!(
                "the red car could be `{}`, by its row, or `{}`, by its label; name it",
                in_line.label.text, other.label.text
            )));
        }
        (None, None, None) => {
            return Err(undecided("the board has no red car in line with the exit; name it"));
        }
    };
    let is_usual = USUAL.contains(&car.label.text);
    let is_rival = |other: &Car| {
        other.label.text != car.label.text
            && (!is_usual || other.label.text == "A" || other.cells[0].row == car.cells[0].row)
    };
    let is_beside_less_usual =
        shortest_in_line(&LESS_USUAL).is_some_and(|other| other.label.text != car.label.text);
    let has_rival = flat().any(is_rival) || is_beside_less_usual || known.is_none();
    let is_at_exit = car.cells.iter().any(|cell| cell.col + 1 == grid.size().1);
    if is_at_exit && (known.is_none() || in_line.len() > 1) {
        let label = car.label.text;
        return Err(undecided(&format!(
            "`{label}` may not be the red car, as it starts at the exit; name it"
        )));
    }
    Ok(Red { car, has_rival })
}
