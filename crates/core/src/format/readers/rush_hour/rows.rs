//! A grid of cars. Unless it draws an exit or its red car is named, it is a square with the exit on the right.

use super::cars::{self, Car};
use super::red::{self, Red};
use crate::format::floor::Floor;
use crate::format::grid::{Grid, Mark};
use crate::format::readers::Request;
use crate::format::remarks::Remarks;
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

fn legend<'a>(grid: &Grid<'a>, floor: Floor) -> fn(&'a str) -> Mark<'a> {
    let has_capitals = || grid.cells().any(|(_, token)| token.text.contains(char::is_uppercase));
    if matches!(floor, Floor::Guessed("o" | "0")) || has_capitals() { meaning } else { meaning_in_lower_case }
}

/// How many cars it has, if all its pieces could be cars.
pub fn count_cars(grid: &Grid, floor: Floor) -> Option<usize> {
    cars::in_grid(grid, legend(grid, floor)).ok().map(|cars| cars.len())
}

/// Whether rows are Rush Hour rather than a bare grid: a printed card, or a square whose floor is not `.`.
pub(super) fn is_card(grid: &Grid, floor: Floor) -> bool {
    let cars = cars::in_grid(grid, legend(grid, floor)).unwrap_or_default();
    let is_on_card = |car: &Car| grid.size() == (CARD, CARD) && red::is_in_line(car, &red::usual_exit(CARD));
    let is_red = |car: &Car| match (car.label.text, floor) {
        ("A", Floor::Guessed(_) | Floor::Named) | ("1", Floor::Guessed("0"))
            if car.axis == Axis::Horizontal =>
        {
            true
        }
        ("A" | "X" | "x" | "R" | "r" | "*", _) => is_on_card(car),
        (_, Floor::Dots | Floor::Guessed("")) => false,
        _ => is_on_card(car),
    };
    grid.size().0 == grid.size().1 && cars.iter().any(is_red)
}

pub(super) fn read(grid: &Grid, floor: Floor, name: &str, request: Request) -> Result<Reading, Fault> {
    let legend = legend(grid, floor);
    let (rows, cols) = grid.size();
    let cars = cars::in_grid(grid, legend)?;
    if rows != cols && request.exit.is_none() && request.red.is_none() {
        return Err(grid.place.malformed(format!("the board is {rows} by {cols}; it should be a square")));
    }
    let is_label = |word: &&str| cars.iter().any(|car| car.label.text == *word) && *word != "a";
    let stated = || Remarks::beside(request.text).red_car().map(|word| word.text).filter(is_label);
    let Red { car: red, has_rival } = match request.red.or_else(stated) {
        Some(label) => Red { car: cars::named(&cars, label, grid.place)?, has_rival: false },
        None => red::guess(grid, &cars, request.exit)?,
    };
    if request.exit.is_some_and(|exit| !red::is_in_line(red, exit)) {
        return Err(red.label.malformed(format!("`{}` should be in line with the exit", red.label.text)));
    }
    let direction = request.exit.map_or(Direction::Right, |exit| exit.direction);
    let builder = cars::with_rules(grid.builder(legend).name(name), (rows, cols), &cars, (red, direction))?;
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
