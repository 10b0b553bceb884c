//! A square of cells, with the exit on the right. Databases call the red car `A`, and the printed cards `X`.

use super::cars::{self, Car};
use crate::format::grid::{Grid, Mark};
use crate::format::token::Fault;
use crate::format::{ReadOption, Reading};
use crate::{Axis, Direction, Terrain};

/// The cells along a side of a printed card.
pub(super) const CARD: usize = 6;

fn meaning(text: &str) -> Mark<'_> {
    match text {
        "o" => Mark::Terrain(Terrain::Floor),
        "x" => Mark::Terrain(Terrain::Wall),
        _ => meaning_in_lower_case(text),
    }
}

/// On a card that is typed in lower case, `o` and `x` are cars.
fn meaning_in_lower_case(text: &str) -> Mark<'_> {
    match text {
        "." | "-" | "_" => Mark::Terrain(Terrain::Floor),
        "#" => Mark::Terrain(Terrain::Wall),
        label => Mark::Piece(label),
    }
}

fn legend<'a>(grid: &Grid<'a>) -> fn(&'a str) -> Mark<'a> {
    let has_capitals = grid.cells().any(|(_, token)| token.text.contains(char::is_uppercase));
    if has_capitals || grid.find(".").or(grid.find("-")).is_none() { meaning } else { meaning_in_lower_case }
}

/// Whether rows are Rush Hour rather than a bare grid: a printed card, or a database's board, whose floor is `o`.
pub(super) fn is_card(grid: &Grid) -> bool {
    let is_red = |car: &Car| match car.label.text {
        "X" | "x" | "r" => grid.size() == (CARD, CARD) && is_before_exit(car, CARD),
        "A" => grid.find(".").or(grid.find("=")).is_none() && car.axis == Axis::Horizontal,
        _ => false,
    };
    grid.size().0 == grid.size().1
        && cars::in_grid(grid, legend(grid)).is_ok_and(|cars| cars.iter().any(is_red))
}

fn is_before_exit(car: &Car, side: usize) -> bool {
    car.axis == Axis::Horizontal && car.cells[0].row == (side - 1) / 2
}

pub(super) fn read(grid: &Grid, name: &str) -> Result<Reading, Fault> {
    let (rows, cols) = grid.size();
    let cars = cars::in_grid(grid, legend(grid))?;
    if rows != cols {
        return Err(grid.place.malformed(format!("the board is {rows} by {cols}; it should be a square")));
    }
    let named = || {
        ["A", "X", "x", "r"].into_iter().filter_map(|label| cars.iter().find(|car| car.label.text == label))
    };
    let is_flat = |car: &&Car| car.axis == Axis::Horizontal;
    let red = (named().filter(|car| is_before_exit(car, rows)).min_by_key(|car| car.cells.len()))
        .or_else(|| named().find(is_flat))
        .or_else(|| named().next())
        .ok_or_else(|| grid.place.malformed("the board has no red car; label it `A` or `X`"))?;
    let builder = cars::with_rules(
        grid.builder(legend(grid)).name(name),
        (rows, cols),
        &cars,
        (red, Direction::Right),
    )?;
    let is_ahead =
        |car: &Car| is_flat(&car) && car.cells[0].row == red.cells[0].row && car.cells[0] > red.cells[0];
    let has_rival = named().filter(is_flat).any(|car| {
        car.label.text != red.label.text && (car.label.text == "A" || car.cells[0].row == red.cells[0].row)
    });
    let rival = format!("`{}` was taken to be the red car", red.label.text);
    Ok(Reading::of(grid.build(builder)?)
        .noting_if(has_rival, &rival, &[(ReadOption::Goal, "names another")])
        .noting_if(
            cars.iter().any(is_ahead),
            "A car lies between the red one and the exit, and no other car may leave",
            &[],
        ))
}
