//! Tells formats apart by content.
//!
//! Nearly any text is some bare grid, so that is the last resort. Each other format claims what *looks like*
//! it, valid or not: a board with a slip in it then gets that format's error, and is never read as something
//! else.

use super::grid::{Grid, fields, is_separator};
use super::readers::{native, tiles};
use super::title::{is_prose, without_title};
use super::token::{Fault, Token};
use super::{Format, ParseErrorKind};

/// How a section holds its boards.
pub(super) enum Layout {
    Drawing,
    Lines { format: Format, has_title: bool },
    Json { has_title: bool },
}

/// Whether a section's first line settles its layout alone.
pub(super) fn is_plain_from(first: &str) -> bool {
    is_rush_hour(first) || first.starts_with("{\"") || (is_code(first) && first.len() == 9)
}

/// The layout of a section that begins with these trimmed lines.
pub(super) fn layout(lines: &[String], format: Option<Format>) -> Layout {
    let allows = |candidate| format.is_none_or(|format| format == candidate);
    let has_title = lines.len() > 1
        && is_prose(&lines[0], ".")
        && !is_json(lines)
        && !is_rush_hour(&lines[0])
        && !is_code(&lines[0]);
    let lines = &lines[usize::from(has_title)..];
    let most = |is_one: fn(&str) -> bool| 2 * lines.iter().filter(|line| is_one(line)).count() > lines.len();
    let format = match format {
        Some(format @ (Format::RushHour | Format::Huarongdao)) => format,
        Some(Format::BlocksJson) => return Layout::Json { has_title },
        _ if allows(Format::Movit) && is_json(lines) => return Layout::Json { has_title },
        None if lines.iter().any(|line| native::is_entry(line)) => return Layout::Drawing,
        None if lines.first().is_some_and(|line| is_rush_hour(line)) || most(is_rush_hour) => {
            Format::RushHour
        }
        _ if allows(Format::Tiles) && lines.len() > 1 && most(tiles::is_whole_square) => Format::Tiles,
        None if most(is_code) && !could_be_grid(lines) => Format::Huarongdao,
        _ => return Layout::Drawing,
    };
    Layout::Lines { format, has_title }
}

/// The format of one drawing.
pub(super) fn drawing(text: Token) -> Result<Format, Fault> {
    if text.lines().any(|line| native::is_entry(line.text)) {
        return Ok(Format::Board);
    }
    let lines: Vec<_> = without_title(text).1.lines().collect();
    let marks = || lines.iter().flat_map(|line| line.text.chars()).filter(|&mark| !is_separator(mark));
    let count = |wanted: &str| marks().filter(|&mark| wanted.contains(mark)).count();
    let ambiguous = |first, second| Err(text.first_line().fault(ParseErrorKind::Ambiguous(first, second)));
    if count("#") > 0 && count("*") > 0 {
        // Both read `.`, but only GNOME has floor that is blank, and only it marks the goal with as many.
        let could_be_bare = Grid::new(text, &lines).is_ok();
        match (count(".") == count("*"), could_be_bare) {
            (true, true) => return ambiguous(Format::Gnome, Format::Board),
            (false, true) => {}
            (_, false) => return Ok(Format::Gnome),
        }
    }
    let cells = marks().count();
    Ok(if count("X") >= 4 && count(".#") == 0 && count("b") > 0 {
        Format::Movit
    } else if count("12<>^v.") + 1 >= cells
        && (count("<>^") > 0 || (cells, lines.len(), count("1")) == (20, 5, 4))
    {
        Format::Arrows
    } else if tiles::looks_like(&lines) {
        Format::Tiles
    } else if is_permutation(&marks().collect::<String>()) {
        return ambiguous(Format::Tiles, Format::Huarongdao);
    } else {
        Format::Board
    })
}

/// Whether lines of mostly hex digits have floor, make a narrow rectangle, or are a tile puzzle's.
fn could_be_grid(lines: &[String]) -> bool {
    let is_narrow =
        lines.len() > 1 && lines.iter().all(|line| line.len() == lines[0].len() && line.len() <= 6);
    is_narrow || lines.iter().any(|line| line.contains('.')) || is_permutation(&lines.concat())
}

fn is_json(lines: &[String]) -> bool {
    let mut marks = lines.iter().flat_map(|line| line.chars()).filter(|mark| !mark.is_whitespace());
    matches!((marks.next(), marks.next()), (Some('{'), Some('"' | '}')) | (Some('['), Some('[' | '{' | '"')))
}

fn is_rush_hour(line: &str) -> bool {
    let is_board = |word: &str| {
        let is_sized = word.len() == 16 && word.contains('o') || word.len() >= 24;
        is_sized
            && word.contains('A')
            && word.chars().filter(|mark| !matches!(mark, 'A'..='Z' | 'o' | 'x' | '.')).count() <= 1
    };
    match fields(Token::whole(line)).take(2).collect::<Vec<_>>()[..] {
        [board] => is_board(board.text),
        [moves, board] => moves.text.parse::<u32>().is_ok() && is_board(board.text),
        _ => false,
    }
}

fn is_code(line: &str) -> bool {
    (1..=9).contains(&line.len()) && line.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether these are the digits of a small tile puzzle, each once.
fn is_permutation(digits: &str) -> bool {
    matches!(digits.len(), 4 | 6 | 8 | 9)
        && (0..digits.len() as u8).all(|digit| digits.contains(char::from(b'0' + digit)))
}
