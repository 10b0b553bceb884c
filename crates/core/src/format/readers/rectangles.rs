//! Lists of rectangles, as in Berkeley's courses: a line with the height and width, and then a block a line.
//!
//! A block is four numbers: `top left bottom right` in some years, and `height width row col` in others. The goal is a
//! second list, of places that any block of that shape may fill.

use super::goal_text::by_shape;
use crate::builder::check_size;
use crate::format::grid::{fields, nth_label, numbers, rectangle};
use crate::format::title::without_title;
use crate::format::token::{Fault, Token};
use crate::format::{Format, ParseErrorKind, ReadOption, Reading};
use crate::{Cell, MAX_PIECES, Metric, Puzzle};

fn lines(text: Token<'_>) -> impl Iterator<Item = Token<'_>> {
    text.uncommented_lines().filter(|&line| fields(line).next().is_some())
}

pub fn looks_like(text: Token) -> bool {
    let mut lines = lines(text);
    lines.next().and_then(numbers::<2>).is_some() && lines.next().and_then(numbers::<4>).is_some()
}

/// The way of reading the blocks that makes a puzzle, or else the one that gets further.
pub fn tell_apart(text: Token, goal: Option<Token>) -> Result<Format, Fault> {
    match [Format::Corners, Format::Sizes].map(|format| read(format, text, goal)) {
        [Ok(first), Ok(second)] if first.puzzle != second.puzzle => {
            Err(text.first_line().fault(ParseErrorKind::Ambiguous(Format::Corners, Format::Sizes)))
        }
        [Err(first), Err(second)] if first.bytes.start < second.bytes.start => Ok(Format::Sizes),
        [Err(_), Ok(_)] => Ok(Format::Sizes),
        _ => Ok(Format::Corners),
    }
}

pub(super) fn read(format: Format, text: Token, goal: Option<Token>) -> Result<Reading, Fault> {
    let first = lines(text).next().unwrap_or(text.first_line());
    let [rows, cols] =
        numbers(first).ok_or_else(|| first.malformed("the height and the width should come first"))?;
    check_size(rows, cols).map_err(|error| first.fault(error))?;
    let pieces = blocks(format, lines(text).skip(1), (rows, cols))?;
    let builder =
        pieces.into_iter().enumerate().fold(Puzzle::builder(rows, cols), |builder, (index, (_, cells))| {
            builder.piece_on(nth_label(index), cells)
        });
    let puzzle = builder.metric(Metric::Steps).build().map_err(|error| first.fault(error))?;
    let Some(goal) = goal else {
        return Ok(Reading::of(puzzle).noting(
            "A list of blocks has its goal in a second file",
            &[(ReadOption::GoalText, "names that file")],
        ));
    };
    let lines = lines(without_title(goal).1).skip_while(|&line| numbers(line) == Some([rows, cols]));
    let places = blocks(format, lines, (rows, cols))?;
    if places.is_empty() {
        return Err(goal.first_line().fault(ParseErrorKind::EmptyGoal));
    }
    by_shape(&puzzle, places).map(Reading::of)
}

/// Each line with the cells of its block.
fn blocks<'a>(
    format: Format,
    lines: impl Iterator<Item = Token<'a>>,
    (rows, cols): (usize, usize),
) -> Result<Vec<(Token<'a>, Vec<Cell>)>, Fault> {
    let mut blocks = Vec::new();
    let mut is_covered = vec![false; rows * cols];
    for line in lines {
        let (top, left, height, width) =
            match numbers(line).map(|numbers| numbers.map(|it| it.min(u16::MAX.into()))) {
                Some([top, left, bottom, right]) if format == Format::Corners => {
                    (top, left, (bottom + 1).saturating_sub(top), (right + 1).saturating_sub(left))
                }
                Some([height, width, top, left]) => (top, left, height, width),
                None => return Err(line.malformed("a block should be four whole numbers")),
            };
        if height == 0 || width == 0 || top + height > rows || left + width > cols {
            return Err(line.malformed(format!("this block does not fit a board of {rows} by {cols}")));
        } else if blocks.len() == MAX_PIECES {
            return Err(line.malformed(format!("a board may have at most {MAX_PIECES} pieces")));
        }
        let cells = rectangle(Cell::new(top, left), height, width);
        if let Some(cell) =
            cells.iter().find(|cell| std::mem::replace(&mut is_covered[cell.row * cols + cell.col], true))
        {
            return Err(line.malformed(format!("this block overlaps an earlier one at {cell}")));
        }
        blocks.push((line, cells));
    }
    Ok(blocks)
}
