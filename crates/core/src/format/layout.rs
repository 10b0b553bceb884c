//! Tells from its first lines how a section of a stream holds its boards.

use super::grid::{fields, numbers};
use super::readers::{Context, huarongdao, movit, native, rush_hour, tiles};
use super::remarks::Remarks;
use super::title::{is_prose, is_sentence};
use super::token::Token;
use super::{Format, pair, wrapping};

/// The most lines that are looked at to tell a section's layout.
pub(super) const PREVIEW_LINES: usize = 16;

pub(super) enum Layout {
    Drawing,
    /// The number is that of the lines above the boards.
    List(List, usize),
    Json(usize),
}

/// Boards that follow one another with nothing between them.
#[derive(Clone, Copy, Debug)]
pub(super) struct List {
    pub format: Format,
    /// The lines that each takes.
    pub height: usize,
    pub context: Context,
}

/// A line without its comment, in a list. The `#` of a link has no space before it.
pub(super) fn uncommented(line: &str) -> &str {
    let is_comment =
        |&(at, _): &(usize, &str)| line[..at].chars().next_back().is_none_or(char::is_whitespace);
    line.match_indices('#').find(is_comment).map_or(line, |(at, _)| &line[..at]).trim_end()
}

/// The layout of a section that begins with these trimmed lines. If `is_paired`, each board is followed by its goal.
pub(super) fn layout(lines: &[String], named: Option<Format>, is_paired: bool) -> Layout {
    let heading = heading(lines);
    let body = &lines[heading..];
    let is_json = match named {
        Some(Format::BlocksJson | Format::Level) => true,
        Some(Format::Movit) => body.first().is_some_and(|line| line.starts_with(['[', '{'])),
        None => is_json(body),
        Some(_) => false,
    };
    if is_json {
        return Layout::Json(heading);
    }
    let whole = lines.join("\n");
    if !is_paired && !matches!(pair::under_headings(Token::whole(&whole)), Ok(None)) {
        return Layout::Drawing;
    }
    let all_rows: Vec<_> =
        body.iter().map(|line| uncommented(line)).filter(|line| !line.is_empty()).collect();
    let count = count_of_boards(&all_rows);
    let rows = &all_rows[usize::from(count.is_some())..];
    let format = match named {
        Some(format) => is_a_board_a_line(format, &whole, rows).then_some(format),
        None => board_a_line(lines, body, rows),
    };
    let could_be_tiles =
        named.is_none_or(|format| format == Format::Tiles) && !body.iter().any(|line| native::is_entry(line));
    let grids = || height_of_grids(rows, count, lines.len() >= PREVIEW_LINES).filter(|_| could_be_tiles);
    let Some((format, height)) = format.map(|format| (format, 1)).or_else(|| Some((Format::Tiles, grids()?)))
    else {
        return Layout::Drawing;
    };
    let is_of_tiles = format == Format::Tiles;
    let words = || lines[..heading].iter().map(|line| Token::whole(line));
    let remarks = Remarks::of(words());
    let context = Context {
        has_index: if is_of_tiles { tiles::have_index(rows) } else { None },
        is_one_of_two: is_of_tiles && !is_paired && rows.len() == 2 && count != Some(2),
        is_below_words_of_rules: remarks.speak_of_rules()
            || is_of_tiles && words().flat_map(Token::sizes).any(|(_, width, height)| width != height),
        other_goal: tiles::other_goal(&remarks)
            .filter(|_| is_of_tiles)
            .or(remarks.describe_other_goal(format)),
    };
    let height = if is_paired { 2 * height } else { height };
    Layout::List(List { format, height, context }, heading + usize::from(count.is_some()))
}

/// Whether a section's first line settles its layout alone.
pub(super) fn is_plain_from(first: &str) -> bool {
    let is_whole_code = huarongdao::is_code(first) && first.len() >= 9 && !tiles::is_whole(first);
    rush_hour::is_line(first) || first.starts_with("{\"") || is_whole_code
}

/// The format of a section that holds a board a line, if it does. Its trimmed `lines` have a `body` below any heading,
/// and that has `rows` once its comments are gone.
fn board_a_line(lines: &[String], body: &[String], rows: &[&str]) -> Option<Format> {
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
fn are_tile_puzzles(rows: &[&str]) -> bool {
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

/// Whether these trimmed lines begin a format that is JSON, and not a program's list of rows or of cells.
fn is_json(lines: &[String]) -> bool {
    let mut marks = lines.iter().flat_map(|line| line.chars()).filter(|mark| !mark.is_whitespace());
    match (marks.next(), marks.next()) {
        (Some('{'), Some('}')) | (Some('['), Some('{')) => true,
        // In braces, a key has a colon after it and a row has a comma.
        (Some('{'), Some('"')) => marks.skip_while(|&mark| mark != '"').nth(1) != Some(','),
        (Some('['), Some('[')) => movit::could_be_json(&marks.collect::<String>()),
        _ => false,
    }
}

/// A number that stands alone above rows that are not numbers or codes themselves.
fn count_of_boards(rows: &[&str]) -> Option<usize> {
    let [first, second, ..] = rows else { return None };
    let [count] = numbers(Token::whole(first))?;
    let is_board = tiles::is_whole(second) || rush_hour::is_line(second);
    let is_row = fields(Token::whole(second)).nth(2).is_some();
    (!tiles::is_whole(first) && (is_board || is_row)).then_some(count)
}

/// The side of square tile puzzles that stand one below another. Two that are not counted are a start and its goal.
fn height_of_grids(rows: &[&str], count: Option<usize>, has_more: bool) -> Option<usize> {
    let side = tiles::side_of_first(rows)?;
    let is_counted = count
        .is_some_and(|count| count.checked_mul(side) == Some(rows.len()) || has_more && rows.len() > side);
    (is_counted || rows.len() > 2 * side).then_some(side)
}

/// Whether a `text` that is known to be in `format` holds a board in each of its `rows`.
fn is_a_board_a_line(format: Format, text: &str, rows: &[&str]) -> bool {
    match format {
        Format::RushHour => {
            rows.first().is_some_and(|first| rush_hour::is_line(first))
                || rows.iter().any(|row| rush_hour::could_be_line(row))
                    && !rush_hour::is_drawing(Token::whole(text))
        }
        Format::Huarongdao => !huarongdao::is_drawing(Token::whole(wrapping::take_off(text, true).text())),
        Format::Tiles => are_tile_puzzles(rows),
        _ => false,
    }
}

/// How many of the first lines are comments, a title or more words.
fn heading(lines: &[String]) -> usize {
    let is_heading = |&(index, line): &(usize, &String)| {
        let is_first = lines[..index].iter().all(|line| line.starts_with('#'));
        let is_words =
            if is_first { is_prose(line, ".") } else { is_sentence(line) && !native::is_entry(line) };
        let is_board = || {
            let words = fields(Token::whole(line)).map(|word| word.text);
            is_json(&lines[index..])
                || huarongdao::is_code(line)
                || tiles::is_whole(line)
                || words.take(2).any(rush_hour::is_line)
        };
        index + 1 < lines.len() && (line.starts_with('#') || is_words && !is_board())
    };
    lines.iter().enumerate().take_while(is_heading).count()
}
