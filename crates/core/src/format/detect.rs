//! Guesses formats by content: of a section's lines, of a JSON value, or of one drawing.
//!
//! Nearly any text is some bare grid, so that is the last resort. Each other format claims what *looks like*
//! it, valid or not: a board with a slip in it then gets that format's error, and is never read as something
//! else.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::grid::{Grid, is_separator, numbers};
use super::json::with_plain_spaces;
use super::readers::{Request, drexel, huarongdao, jimslide, lumi, native, rectangles, rush_hour, tiles};
use super::title::without_title;
use super::token::{Fault, Token};
use super::{Format, ParseErrorKind, quoted};

/// Whether a section's first line settles its layout alone.
pub(super) fn is_plain_from(first: &str) -> bool {
    let is_whole_code = huarongdao::is_code(first) && first.len() >= 9 && !tiles::is_whole(first);
    rush_hour::is_line(first) || first.starts_with("{\"") || is_whole_code
}

/// The format of a section that holds a board a line, if it does. Its trimmed `lines` have a `body` below any heading,
/// and that has `rows` once its comments are gone.
pub(super) fn board_a_line(lines: &[String], body: &[String], rows: &[&str]) -> Option<Format> {
    let first = rows.first().copied().unwrap_or_default();
    let is_wall = |line: &String| {
        line.starts_with('#') && line.len() == first.len() && !line.contains(char::is_whitespace)
    };
    if lines.iter().any(is_wall) || body.iter().any(|line| native::is_entry(line)) {
        None
    } else if rush_hour::is_line(first) || most(rows, rush_hour::is_line) {
        Some(Format::RushHour)
    } else if are_tile_puzzles(rows) {
        Some(Format::Tiles)
    } else if !starts_with_size(rows) && most(rows, huarongdao::is_code) && !could_be_grid(rows) {
        Some(Format::Huarongdao)
    } else {
        None
    }
}

/// Whether the rows are each a tile puzzle, and not parts of one.
pub(super) fn are_tile_puzzles(rows: &[&str]) -> bool {
    !starts_with_size(rows) && rows.len() > 1 && most(rows, tiles::is_whole)
}

fn starts_with_size(rows: &[&str]) -> bool {
    rows.first().is_some_and(|first| numbers::<2>(Token::whole(first)).is_some())
}

fn most(rows: &[&str], is_one: fn(&str) -> bool) -> bool {
    2 * rows.iter().filter(|row| is_one(row)).count() > rows.len()
}

/// Whether lines of mostly hex digits have floor, make a narrow rectangle, or are a tile puzzle's.
fn could_be_grid(lines: &[&str]) -> bool {
    let is_narrow =
        lines.len() > 1 && lines.iter().all(|line| line.len() == lines[0].len() && line.len() <= 6);
    let is_a_tile = |line: &str| line.len() <= 3 && line.parse::<i16>().is_ok();
    is_narrow
        || lines.len() > 1 && most(lines, is_a_tile)
        || lines.iter().any(|line| line.contains('.'))
        || tiles::looks_like(Token::whole(&lines.join("\n")))
}

/// Whether these trimmed lines begin JSON, and not the lists of a tile puzzle.
pub(super) fn is_json(lines: &[String]) -> bool {
    let marks = || lines.iter().flat_map(|line| line.chars()).filter(|mark| !mark.is_whitespace());
    let is_of_numbers = marks()
        .find(|mark| mark.is_alphanumeric())
        .is_some_and(|mark| mark.is_ascii_digit() || "Nn".contains(mark));
    match (marks().next(), marks().nth(1)) {
        (Some('{'), Some('"' | '}')) | (Some('['), Some('{')) => true,
        (Some('['), Some('[' | '"')) => !is_of_numbers || marks().any(|mark| mark == 'Z' || mark == 'X'),
        _ => false,
    }
}

/// The format of one board's JSON, which is an object or a list.
pub(super) fn json(value: &[u8]) -> Format {
    if !value.starts_with(b"{") {
        return Format::Movit;
    }
    let text = with_plain_spaces(&String::from_utf8_lossy(value)).into_owned();
    let keys: BTreeMap<String, &RawValue> = serde_json::from_str(&text).unwrap_or_default();
    let has = |wanted: &str| keys.keys().any(|key| key.eq_ignore_ascii_case(wanted));
    let is_ours = !has("blocks") && ["level", "pieces", "board", "status"].into_iter().any(has);
    if is_ours { Format::Level } else { Format::BlocksJson }
}

/// The format of a board that the stream has not settled.
pub(super) fn drawing(request: Request) -> Result<Format, Fault> {
    let text = request.text;
    if text.lines().any(|line| native::is_entry(line.text)) {
        return Ok(Format::Board);
    }
    let body = without_title(text).1;
    Ok(if jimslide::looks_like(text) {
        Format::JimSlide
    } else if rush_hour::looks_like(text) || request.exit.is_some() && rush_hour::count_cars(text).is_some() {
        Format::RushHour
    } else if tiles::has_size(text) {
        Format::Tiles
    } else if drexel::looks_like(body) {
        Format::Drexel
    } else if rectangles::looks_like(body) {
        rectangles::tell_apart(body, request.goal_text())?
    } else if huarongdao::is_drawing(text) {
        Format::Huarongdao
    } else {
        match by_marks(body) {
            Ok(format @ (Format::Arrows | Format::Tiles)) => format,
            _ if request.goal_apart().is_some_and(|goal| lumi::looks_like(body, without_title(goal).1)) => {
                Format::Lumi
            }
            format => format?,
        }
    })
}

fn by_marks(text: Token) -> Result<Format, Fault> {
    let quoted = quoted::rows(text);
    let is_quoted = quoted.is_some();
    let lines = quoted.unwrap_or_else(|| text.lines().collect());
    let marks = || lines.iter().flat_map(|line| line.text.chars()).filter(|&mark| !is_separator(mark));
    let count = |wanted: &str| marks().filter(|&mark| wanted.contains(mark)).count();
    if count("#") > 0 && count("*") > 0 {
        // Both read `.`, but only GNOME has floor that is blank, and only it marks the goal with as many.
        let could_be_bare =
            !is_quoted && Grid::new(text, &lines).is_ok_and(|grid| grid.stray_punctuation().is_none());
        match (count(".") == count("*"), could_be_bare) {
            (true, true) => {
                return Err(text.first_line().fault(ParseErrorKind::Ambiguous(Format::Gnome, Format::Board)));
            }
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
    } else if tiles::looks_like(text) {
        Format::Tiles
    } else {
        Format::Board
    })
}
