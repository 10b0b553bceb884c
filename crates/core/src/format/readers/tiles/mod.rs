//! The numbers of an n-puzzle: in rows, in a program's lists, after a size or, for a square, on one line.

mod cells;
mod goal;

use std::cmp::Ordering;
use std::collections::BTreeSet;

use self::cells::{
    WithSize, after_size, below_size, first_number, fold, is_permutation, ranks, rows, rows_of, square, words,
};
pub use self::goal::TileGoal;
use super::Request;
use crate::format::grid::Grid;
use crate::format::remarks::Remarks;
use crate::format::title::{titled, without_title};
use crate::format::token::{Fault, Token};
use crate::format::wrapping::list::OPENING;
use crate::format::{ReadOption, Reading};
use crate::{Cell, Metric, Puzzle};

/// How the generator of the 42 schools opens a file, after a `#`. Their goal is a spiral.
const SNAIL_HEADING: [&str; 3] = ["this", "puzzle", "is"];

/// Whether nearly all the cells are numbers, and nearly all different. Digits with nothing between them must all be.
pub fn looks_like(text: Token) -> bool {
    let rows = rows_of(text);
    let cells = rows.concat();
    let distinct: BTreeSet<_> = ranks(&cells).into_iter().flatten().collect();
    if text.lines().all(|line| words(line).nth(1).is_none()) && !text.text.contains(OPENING) {
        return is_permutation(&cells)
            && rows[0].len() > 1
            && (text.lines().nth(1).is_some() || matches!(cells.len(), 4 | 6 | 8 | 9 | 16));
    }
    cells.len() > rows.len()
        && cells.len() >= 4
        && distinct.len() + 1 + cells.len() / 8 >= cells.len()
        && distinct.len() >= 3
}

/// Whether it looks like tiles, and not like numbered pieces with several cells of floor.
pub fn has_one_blank(text: Token, floor: Option<&str>) -> bool {
    let rows = rows_of(text);
    let cells = rows.concat();
    let blanks = cells.iter().zip(ranks(&cells)).filter(|&(cell, rank)| match floor {
        Some(symbol) => cell.text == symbol,
        None => rank == Some(0),
    });
    looks_like(text) && (rows.len() == 1 || blanks.count() < 2)
}

/// Whether the words beside the tiles give a goal that is read with them.
pub fn states_goal(text: Token, remarks: &Remarks) -> bool {
    remarks.goal_of_tiles().is_some() || is_from_42(text)
}

/// The option that is called for, if the words above a list give tiles in another order than the usual goal's.
pub fn other_goal(remarks: &Remarks) -> Option<ReadOption> {
    let ranks = ranks(&remarks.goal_of_tiles()?);
    let is_usual = (1..ranks.len()).chain([0]).map(Some).eq(ranks.iter().copied());
    (!is_usual).then_some(if ranks.is_sorted() { ReadOption::BlankFirst } else { ReadOption::GoalText })
}

/// Whether the size comes first, below any title or in it.
pub fn has_size(text: Token) -> bool {
    after_size(text).is_some() || below_size(without_title(text).1).is_some()
}

/// Whether the text has each tile once.
pub fn is_puzzle(text: Token) -> bool {
    let body = without_title(text).1;
    is_permutation(&below_size(body).unwrap_or_else(|| rows_of(body)).concat())
}

/// Whether the line is a puzzle by itself.
pub fn is_whole(line: &str) -> bool {
    let line = Token::whole(line);
    let has_square =
        |cells| [false, true].into_iter().filter_map(|index| square(cells, index)).any(is_permutation);
    match &rows([line].into_iter())[..] {
        _ if after_size(line).is_some() => true,
        [cells] => has_square(cells),
        rows => is_permutation(&rows.concat()),
    }
}

/// The side of the square puzzle that these lines begin with, if they do.
pub fn side_of_first(lines: &[&str]) -> Option<usize> {
    let width = |line: &&str| rows([Token::whole(line)].into_iter()).concat().len();
    let side = width(lines.first()?);
    let first = lines.get(..side)?;
    let is_even = lines.iter().take(side + 1).all(|line| width(line) == side);
    (is_even && is_whole(&first.join("/"))).then_some(side)
}

/// Whether more of these lines are puzzles with an index before them than without.
pub fn have_index(lines: &[&str]) -> Option<bool> {
    let lines: Vec<_> = lines.iter().map(|line| rows([Token::whole(line)].into_iter()).concat()).collect();
    let votes =
        |has_index| lines.iter().filter(|line| square(line, has_index).is_some_and(is_permutation)).count();
    Some(votes(true).cmp(&votes(false))).filter(|order| order.is_ne()).map(Ordering::is_gt)
}

pub(super) fn read(request: Request) -> Result<Reading, Fault> {
    let with_size = after_size(request.text).transpose()?;
    titled(request.text, |text| {
        let place = text.first_line();
        if let Some(WithSize { size, rows, is_certain }) = with_size {
            let assumption =
                format!("`{}` was taken to give the width first; rows would say otherwise", size.text);
            return Ok(describe(Grid::of(place, rows)?, request, false)?.noting_if(
                !is_certain,
                &assumption,
                &[],
            ));
        }
        let below_size = below_size(text);
        let has_size = below_size.is_some();
        let rows = below_size.unwrap_or_else(|| rows_of(text));
        let written = rows.iter().flatten().count();
        let has_index = request.context.has_index;
        let grid =
            Grid::of(place, if let [line] = &rows[..] { fold(place, line, has_index)? } else { rows })?;
        let (height, width) = grid.size();
        Ok(describe(grid, request, has_size)?
            .noting_if(
                written > height * width && has_index.is_none(),
                "The numbers beside the tiles were taken for an index or a length, and passed over",
                &[],
            )
            .noting_if(
                has_size && height != width && text.uncommented_lines().count() != height + 1,
                "The size was taken to give the height first; rows would say otherwise",
                &[],
            ))
    })
}

/// Files that have a line for the size come from courses with different goals.
fn describe(grid: Grid, request: Request, has_size_line: bool) -> Result<Reading, Fault> {
    let highest = highest_as_blank(&grid).filter(|_| request.floor.is_none());
    let blank = request.floor.or(highest);
    let grid = with_blank(grid, blank);
    let cells = grid.rows.concat();
    let start = start(&grid, &cells)?;
    let size = grid.size();

    let stated = request.tile_goal.or(is_from_42(request.text).then_some(TileGoal::Snail));
    let goal = stated.unwrap_or(TileGoal::BlankLast);
    let is_given = request.goal.is_some() || request.tile_goal.is_some();
    let remarked = if is_given { None } else { homes_in_remarks(request.text, size, blank)? };
    let is_remarked = remarked.is_some();
    let homes = remarked.unwrap_or_else(|| goal.homes(size));
    let mut builder = Puzzle::builder(size.0, size.1).metric(Metric::Steps);
    for (number, (&cell, home)) in (first_number(&cells)..).zip(start.iter().zip(homes).skip(1)) {
        let written = grid.rows[cell.row][cell.col].text;
        let label =
            if written.starts_with(char::is_alphabetic) { written.to_owned() } else { number.to_string() };
        builder = builder.piece_on(&label, [cell]).goal(label, home);
    }
    let mut reading = Reading::of(grid.build(builder)?);
    if let Some(highest) = highest {
        reading = reading
            .noting(&format!("`{highest}` was read as the blank"), &[(ReadOption::Floor, "names another")]);
    }
    if is_remarked {
        let assumption = "The goal was taken from the words beside the board";
        return Ok(reading.noting(assumption, &[(ReadOption::GoalText, "gives another")]));
    }
    if request.goal.is_some() || size.0.min(size.1) < 2 {
        return Ok(reading);
    }
    let other_goals = if goal.is_reachable(&start, size) { Vec::new() } else { goal.others(&start, size) };
    let is_in_doubt =
        !other_goals.is_empty() || has_size_line || TileGoal::BlankFirst.is_reachable(&start, size);
    Ok(Reading { other_goals, ..reading }.noting_if(
        stated.is_none() && is_in_doubt,
        "The goal was taken to have the blank last",
        &[(ReadOption::BlankFirst, "puts it first"), (ReadOption::Snail, "makes a spiral")],
    ))
}

/// The highest number, where the cells count from 1 and leave no other blank.
fn highest_as_blank<'a>(grid: &Grid<'a>) -> Option<&'a str> {
    let cells = grid.rows.concat();
    let numbers: BTreeSet<_> = cells.iter().filter_map(|cell| cell.number::<usize>()).collect();
    let highest = cells.iter().find(|cell| cell.number() == Some(cells.len()))?;
    numbers.into_iter().eq(1..=cells.len()).then_some(highest.text)
}

/// Writes the blank as `-1`, beside which a `0` is a tile.
fn with_blank<'a>(grid: Grid<'a>, blank: Option<&str>) -> Grid<'a> {
    match blank {
        Some(symbol) => grid.replacing(symbol, "-1"),
        None => grid,
    }
}

/// Where the blank and each tile must end, if a title or a comment lists them.
fn homes_in_remarks(
    text: Token,
    (rows, cols): (usize, usize),
    blank: Option<&str>,
) -> Result<Option<Vec<Cell>>, Fault> {
    let Some(tiles) = Remarks::beside(text).goal_of_tiles() else { return Ok(None) };
    if tiles.len() != rows * cols {
        return Err(tiles[0]
            .malformed(format!("this goal should list all {} cells, with 0 for the blank", rows * cols)));
    }
    let grid = with_blank(Grid::of(tiles[0], tiles.chunks(cols).map(<[_]>::to_vec).collect())?, blank);
    start(&grid, &grid.rows.concat()).map(Some)
}

fn is_from_42(text: Token) -> bool {
    text.lines().any(is_snail_heading) && below_size(without_title(text).1).is_some()
}

fn is_snail_heading(line: Token) -> bool {
    let words = line.text.strip_prefix('#').unwrap_or_default().split_whitespace();
    words.take(SNAIL_HEADING.len()).map(str::to_lowercase).eq(SNAIL_HEADING)
}

/// The cell of the blank, and then of each tile.
fn start(grid: &Grid, cells: &[Token]) -> Result<Vec<Cell>, Fault> {
    let mut start = vec![None; cells.len()];
    let first = first_number(cells);
    let last = (first + cells.len()).saturating_sub(2);
    for ((cell, token), rank) in grid.cells().zip(ranks(cells)) {
        let expected =
            || token.malformed(format!("a cell should be a number from {first} to {last}, or the blank"));
        if rank.and_then(|rank| start.get_mut(rank)).ok_or_else(expected)?.replace(cell).is_some() {
            return Err(token.malformed("each tile, and the blank, should appear once; this is a repeat"));
        }
    }
    Ok(start.into_iter().flatten().collect())
}
