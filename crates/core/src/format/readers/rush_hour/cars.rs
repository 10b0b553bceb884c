//! What all forms of Rush Hour come down to.

use crate::format::grid::{Grid, Mark, rectangle};
use crate::format::token::{Fault, Token};
use crate::{Axis, Builder, Cell, Direction, Metric};

pub(super) struct Car<'a> {
    pub label: Token<'a>,
    pub cells: Vec<Cell>,
    pub axis: Axis,
}

/// The pieces of a grid, which must all be straight.
pub(super) fn in_grid<'a>(grid: &Grid<'a>, meaning: fn(&'a str) -> Mark<'a>) -> Result<Vec<Car<'a>>, Fault> {
    let car =
        |(_, cells): (_, Vec<Cell>)| {
            let label = grid.rows[cells[0].row][cells[0].col];
            let len = cells.len();
            match (cells == rectangle(cells[0], 1, len), cells == rectangle(cells[0], len, 1)) {
                (true, false) => Ok(Car { label, cells, axis: Axis::Horizontal }),
                (false, true) => Ok(Car { label, cells, axis: Axis::Vertical }),
                _ => Err(label
                    .malformed(format!("`{}` should be a straight line of two or more cells", label.text))),
            }
        };
    grid.pieces(meaning).into_iter().map(car).collect()
}

/// The red car, whose label is known. `place` stands for the board.
pub(super) fn named<'a, 'b>(cars: &'b [Car<'a>], label: &str, place: Token) -> Result<&'b Car<'a>, Fault> {
    let car = cars.iter().find(|car| car.label.text == label);
    car.ok_or_else(|| place.malformed(format!("the board has no red car `{label}`")))
}

/// Adds the rules to a board of this size that has the `cars` on it.
pub(super) fn with_rules(
    builder: Builder,
    (rows, cols): (usize, usize),
    cars: &[Car],
    (red, exit): (&Car, Direction),
) -> Result<Builder, Fault> {
    let Cell { row, col } = red.cells[0];
    let len = red.cells.len();
    if !red.axis.allows(exit) {
        let lie = if red.axis == Axis::Vertical { "lie across" } else { "stand upright" };
        return Err(red.label.malformed(format!("`{}` should {lie}, to reach the exit", red.label.text)));
    }
    let goal = match exit {
        Direction::Up => Cell::new(0, col),
        Direction::Down => Cell::new(rows - len, col),
        Direction::Left => Cell::new(row, 0),
        Direction::Right => Cell::new(row, cols - len),
    };
    let builder = builder.metric(Metric::Slides).goal(red.label.text, goal);
    Ok(cars.iter().fold(builder, |builder, car| builder.lock(car.label.text, car.axis)))
}
