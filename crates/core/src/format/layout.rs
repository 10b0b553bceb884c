//! Tells from its first lines how a section of a stream holds its boards.

use super::grid::{fields, numbers};
use super::one_line::with_rows_on_lines;
use super::readers::{Context, huarongdao, native, rush_hour, tiles};
use super::title::{is_prose, is_sentence, speaks_of_rules};
use super::token::Token;
use super::{Format, detect, pair};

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
        None | Some(Format::Movit) => detect::is_json(body),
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
        None => detect::board_a_line(lines, body, rows),
    };
    let could_be_tiles =
        named.is_none_or(|format| format == Format::Tiles) && !body.iter().any(|line| native::is_entry(line));
    let grids = || height_of_grids(rows, count, lines.len() >= PREVIEW_LINES).filter(|_| could_be_tiles);
    let Some((format, height)) = format.map(|format| (format, 1)).or_else(|| Some((Format::Tiles, grids()?)))
    else {
        return Layout::Drawing;
    };
    let is_of_tiles = format == Format::Tiles;
    let context = Context {
        has_index: if is_of_tiles { tiles::have_index(rows) } else { None },
        is_one_of_two: is_of_tiles && !is_paired && rows.len() == 2 && count != Some(2),
        is_below_words_of_rules: lines[..heading].iter().map(|line| Token::whole(line)).any(|line| {
            speaks_of_rules(line) || is_of_tiles && line.sizes().any(|(_, width, height)| width != height)
        }),
    };
    let height = if is_paired { 2 * height } else { height };
    Layout::List(List { format, height, context }, heading + usize::from(count.is_some()))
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
        Format::Huarongdao => !huarongdao::is_drawing(Token::whole(&with_rows_on_lines(text))),
        Format::Tiles => detect::are_tile_puzzles(rows),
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
            detect::is_json(&lines[index..])
                || huarongdao::is_code(line)
                || tiles::is_whole(line)
                || words.take(2).any(rush_hour::is_line)
        };
        index + 1 < lines.len() && (line.starts_with('#') || is_words && !is_board())
    };
    lines.iter().enumerate().take_while(is_heading).count()
}
