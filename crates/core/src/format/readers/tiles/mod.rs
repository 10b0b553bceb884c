//! The numbers of an n-puzzle: in rows, in a program's lists or, for a square, on one line.

mod cells;
mod goal;

use std::cmp::Ordering;
use std::collections::BTreeSet;

use self::cells::{below_size, fold, is_permutation, rows, square, tile, words};
pub use self::goal::TileGoal;
use super::Request;
use crate::format::grid::Grid;
use crate::format::title::titled;
use crate::format::token::{Fault, Token};
use crate::format::{ReadOption, Reading};
use crate::{Cell, Metric, Puzzle};

/// How the generator of the 42 schools opens a file. Their goal is a spiral.
const SNAIL_HEADING: &str = "# This puzzle is";

/// Whether nearly all the cells are numbers, and nearly all different. Digits with nothing between them must all be.
pub fn looks_like(text: Token) -> bool {
    let rows = rows(text.lines());
    let cells = rows.concat();
    let distinct: BTreeSet<_> = cells.iter().filter_map(|&cell| tile(cell)).collect();
    if text.lines().all(|line| words(line).nth(1).is_none()) && !text.text.contains(['[', '(', '{']) {
        return is_permutation(&cells)
            && rows[0].len() > 1
            && (rows.len() > 1 || matches!(cells.len(), 4 | 6 | 8 | 9));
    }
    cells.len() > rows.len()
        && cells.len() >= 4
        && distinct.len() + 1 + cells.len() / 8 >= cells.len()
        && distinct.len() >= 3
}

/// Whether a line with the size comes first.
pub fn has_size(text: Token) -> bool {
    below_size(text).is_some()
}

/// Whether the line is a puzzle by itself.
pub fn is_whole(line: &str) -> bool {
    match &rows([Token::whole(line)].into_iter())[..] {
        [line] => {
            [false, true].into_iter().filter_map(|has_index| square(line, has_index)).any(is_permutation)
        }
        rows => is_permutation(&rows.concat()),
    }
}

/// Whether more of these lines are puzzles with an index before them than without.
pub fn have_index(lines: &[&str]) -> Option<bool> {
    let lines: Vec<_> = lines.iter().map(|line| rows([Token::whole(line)].into_iter()).concat()).collect();
    let votes =
        |has_index| lines.iter().filter(|line| square(line, has_index).is_some_and(is_permutation)).count();
    Some(votes(true).cmp(&votes(false))).filter(|order| order.is_ne()).map(Ordering::is_gt)
}

pub(super) fn read(
    Request { text: whole, goal: goal_text, tile_goal, has_index, .. }: Request,
) -> Result<Reading, Fault> {
    titled(whole, |text| {
        let place = text.first_line();
        let sized = below_size(text);
        let has_size = sized.is_some();
        let rows = sized.unwrap_or_else(|| rows(text.lines()));
        let grid =
            Grid::of(place, if let [line] = &rows[..] { fold(place, line, has_index)? } else { rows })?;
        let start = start(&grid)?;
        let size = grid.size();

        let is_snail = has_size && whole.lines().any(|line| line.text.starts_with(SNAIL_HEADING));
        let stated = tile_goal.or(is_snail.then_some(TileGoal::Snail));
        let goal = stated.unwrap_or(TileGoal::BlankLast);
        let places = start.iter().zip(goal.homes(size)).enumerate().skip(1);
        let builder = places.fold(Puzzle::builder(size.0, size.1), |builder, (tile, (&cell, home))| {
            builder.piece_on(tile.to_string(), [cell]).goal(tile.to_string(), home)
        });
        let reading = Reading::of(grid.build(builder.metric(Metric::Steps))?);
        if goal_text.is_some() || size.0.min(size.1) < 2 {
            return Ok(reading);
        }
        let other_goals =
            if goal.is_reachable(&start, size) { Vec::new() } else { goal.others(&start, size) };
        let is_in_doubt =
            !other_goals.is_empty() || has_size || TileGoal::BlankFirst.is_reachable(&start, size);
        Ok(Reading { other_goals, ..reading }.noting_if(
            stated.is_none() && is_in_doubt,
            "The goal was taken to have the blank last",
            &[(ReadOption::BlankFirst, "puts it first"), (ReadOption::Snail, "makes a spiral")],
        ))
    })
}

/// The cell of the blank, and then of each tile.
fn start(grid: &Grid) -> Result<Vec<Cell>, Fault> {
    let mut cells = vec![None; grid.cells().count()];
    let last = cells.len() - 1;
    for (cell, token) in grid.cells() {
        let expected =
            || token.malformed(format!("a cell should be a number from 1 to {last}, or the blank"));
        if tile(token).and_then(|tile| cells.get_mut(tile)).ok_or_else(expected)?.replace(cell).is_some() {
            return Err(token.malformed("each tile, and the blank, should appear once; this is a repeat"));
        }
    }
    Ok(cells.into_iter().flatten().collect())
}
