//! Huarongdao in rows of digits or of Chinese characters:
//!
//! ```text
//! 2113    张曹曹赵    `1` or `曹` is the 2x2,
//! 2113    张曹曹赵
//! 4665    马关关黄    any other mark is one piece,
//! 4775    马卒卒黄    but each `7`, `卒` or `兵` is a single,
//! 7007    卒一一卒    and `0`, `一` or `.` is floor.
//! ```

use super::{COLS, GOAL, ROWS};
use crate::format::grid::{Grid, Mark, rectangle};
use crate::format::title::{entitle, without_title};
use crate::format::token::{Fault, Token};
use crate::format::{ParseErrorKind, Reading};
use crate::{Metric, Puzzle, Terrain};

fn meaning(text: &str) -> Mark<'_> {
    if matches!(text, "0" | "一" | ".") { Mark::Terrain(Terrain::Floor) } else { Mark::Piece(text) }
}

/// The title and the rows. One in Chinese does not stand out from them, so it is told by being a sixth line.
fn split(text: Token<'_>) -> (Option<Token<'_>>, Token<'_>) {
    let (title, rest) = without_title(text);
    let first = rest.first_line();
    let marks: Vec<_> = first.text.chars().collect();
    let is_name =
        marks.iter().all(|mark| !mark.is_ascii() || mark.is_ascii_digit() || *mark == ' ' || *mark == '#')
            && !first.text.is_ascii()
            && marks.windows(2).all(|pair| pair[0] != pair[1]);
    if is_name && rest.lines().count() == ROWS + 1 {
        (title.or(Some(first)), rest.after_line(first))
    } else {
        (title, rest)
    }
}

pub fn is_drawing(text: Token) -> bool {
    Grid::drawn(split(text).1).is_ok_and(|grid| {
        let count = |mark| grid.cells().filter(|(_, token)| token.text == mark).count();
        let is_digits =
            ["0", "1", "2", "3", "4", "5", "6", "7"].map(count).iter().sum::<usize>() + 1 >= ROWS * COLS;
        grid.size() == (ROWS, COLS) && (count("曹") == 4 || is_digits && count("1") == 4 && count("0") > 0)
    })
}

pub(super) fn read(text: Token) -> Result<Reading, Fault> {
    let (title, rows) = split(text);
    let grid = Grid::drawn(rows)?;
    let is_set_off = rows.raw_lines().next().is_some_and(Token::is_blank);
    let could_be_row = |title: &Token| {
        let stands_on = |(mark, below): (Token, &Token)| mark.text == below.text;
        title.characters().count() == COLS
            && (title.text.contains(['一', '卒', '兵'])
                || title.characters().zip(&grid.rows[0]).any(stands_on))
    };
    if let Some(title) = title.filter(|title| !is_set_off && could_be_row(title)) {
        return Err(title.fault(ParseErrorKind::TitleOrRow));
    }
    let is_digits = grid.find("曹").is_none();
    let (general, singles): (_, &[_]) = if is_digits { ("1", &["7"]) } else { ("曹", &["卒", "兵"]) };
    let pieces = grid.pieces(meaning);
    if grid.size() != (ROWS, COLS)
        || grid.find(general).is_none()
        || pieces.iter().map(|(_, cells)| cells.len()).sum::<usize>() == ROWS * COLS
    {
        return Err(grid.place.malformed(
            "the board should have 5 rows of 4 cells, a 2x2, and floor written as `0`, `一` or `.`",
        ));
    }
    let mut builder = Puzzle::builder(ROWS, COLS).goal(general, GOAL);
    for (label, cells) in pieces {
        let is = |height, width| cells == rectangle(cells[0], height, width);
        let fault =
            |cause| grid.find(label).unwrap_or(grid.place).malformed(format!("`{label}` should {cause}"));
        builder = match label {
            _ if label == general && !is(2, 2) => return Err(fault("be a 2x2 square")),
            _ if singles.contains(&label) && cells.len() > 1 => {
                ('a'..).zip(cells).fold(builder, |builder, (letter, cell)| {
                    builder.piece_on(format!("{label}{letter}"), [cell])
                })
            }
            "2" | "3" | "4" | "5" | "6" if is_digits && !is(1, 2) && !is(2, 1) => {
                return Err(fault("be a domino; write each single as `7`"));
            }
            _ if is_digits && !matches!(label.parse(), Ok(1..=7)) => {
                return Err(fault("be a digit from 0 to 7"));
            }
            _ => builder.piece_on(label, cells),
        };
    }
    entitle(
        Reading::of(grid.build(builder.metric(if is_digits { Metric::Steps } else { Metric::Moves }))?),
        title,
    )
}
