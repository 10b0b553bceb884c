//! A grid of cars. Unless it draws an exit or its red car is named, it is a square with the exit on the right.

use super::cars::{self, Car};
use super::red::{self, Red};
use crate::format::grid::{Grid, Mark};
use crate::format::readers::Request;
use crate::format::token::Fault;
use crate::format::{ReadOption, Reading};
use crate::{Axis, Direction, Terrain};

/// The cells along a side of a printed card.
pub(super) const CARD: usize = 6;

/// On a card that is typed in lower case, `o` and `x` are cars.
fn meaning_in_lower_case(text: &str) -> Mark<'_> {
    match text.trim() {
        "" | "." | "-" | "_" => Mark::Terrain(Terrain::Floor),
        "#" => Mark::Terrain(Terrain::Wall),
        label => Mark::Piece(label),
    }
}

fn meaning(text: &str) -> Mark<'_> {
    match text {
        "o" => Mark::Terrain(Terrain::Floor),
        "x" => Mark::Terrain(Terrain::Wall),
        _ => meaning_in_lower_case(text),
    }
}

fn meaning_in_matrix(text: &str) -> Mark<'_> {
    if text == "0" { Mark::Terrain(Terrain::Floor) } else { meaning(text) }
}

/// Whether only `0` can be its floor.
fn is_matrix(grid: &Grid) -> bool {
    grid.find("0").is_some()
        && grid.cells().all(|(_, cell)| !matches!(meaning(cell.text), Mark::Terrain(Terrain::Floor)))
}

fn legend<'a>(grid: &Grid<'a>) -> fn(&'a str) -> Mark<'a> {
    let has_capitals = grid.cells().any(|(_, token)| token.text.contains(char::is_uppercase));
    let has_floor = grid.cells().any(|(_, token)| matches!(token.text.trim(), "" | "." | "-"));
    if is_matrix(grid) {
        meaning_in_matrix
    } else if has_capitals || !has_floor {
        meaning
    } else {
        meaning_in_lower_case
    }
}

/// How many cars it has, if all its pieces could be cars.
pub(super) fn count_cars(grid: &Grid) -> Option<usize> {
    cars::in_grid(grid, legend(grid)).ok().map(|cars| cars.len())
}

/// Whether rows are Rush Hour rather than a bare grid: a printed card, or a board whose floor is not `.`.
pub(super) fn is_card(grid: &Grid) -> bool {
    let has_dots = grid.find(".").or(grid.find("=")).is_some();
    let is_red = |car: &Car| match car.label.text {
        "A" if !has_dots => car.axis == Axis::Horizontal,
        "1" => is_matrix(grid) && car.axis == Axis::Horizontal,
        "A" | "X" | "x" | "R" | "r" | "*" => {
            grid.size() == (CARD, CARD) && red::is_in_line(car, &red::usual_exit(CARD))
        }
        _ => false,
    };
    grid.size().0 == grid.size().1
        && cars::in_grid(grid, legend(grid)).is_ok_and(|cars| cars.iter().any(is_red))
}

pub(super) fn read(grid: &Grid, name: &str, request: Request) -> Result<Reading, Fault> {
    let (rows, cols) = grid.size();
    let cars = cars::in_grid(grid, legend(grid))?;
    if rows != cols && request.exit.is_none() && request.red.is_none() {
        return Err(grid.place.malformed(format!("the board is {rows} by {cols}; it should be a square")));
    }
    let Red { car: red, has_rival } = match request.red {
        Some(label) => Red { car: cars::named(&cars, label, grid.place)?, has_rival: false },
        None => red::guess(grid, &cars, request.exit)?,
    };
    if request.exit.is_some_and(|exit| !red::is_in_line(red, exit)) {
        return Err(red.label.malformed(format!("`{}` should be in line with the exit", red.label.text)));
    }
    let direction = request.exit.map_or(Direction::Right, |exit| exit.direction);
    let builder =
        cars::with_rules(grid.builder(legend(grid)).name(name), (rows, cols), &cars, (red, direction))?;
    let is_ahead = |car: &Car| {
        let (own, reds) = (car.cells[0], red.cells[0]);
        car.axis == red.axis
            && match direction {
                Direction::Up => own.col == reds.col && own < reds,
                Direction::Down => own.col == reds.col && own > reds,
                Direction::Left => own.row == reds.row && own < reds,
                Direction::Right => own.row == reds.row && own > reds,
            }
    };
    let rival = format!("`{}` was taken to be the red car", red.label.text);
    Ok(Reading::of(grid.build(builder)?)
        .noting_if(has_rival, &rival, &[(ReadOption::Red, "names another")])
        .noting_if(
            cars.iter().any(is_ahead),
            "A car lies between the red one and the exit, and no other car may leave",
            &[],
        ))
}
