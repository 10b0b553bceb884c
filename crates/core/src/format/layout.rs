//! Tells from its first lines how a section of a stream holds its boards.

use super::grid::fields;
use super::readers::{huarongdao, native, rush_hour, tiles};
use super::title::{is_prose, is_sentence};
use super::token::Token;
use super::{Format, detect};

pub(super) enum Layout {
    Drawing,
    /// The number is that of the lines of words above the boards.
    Lines(Lines, usize),
    Json(usize),
}

/// A board a line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lines {
    pub format: Format,
    /// Whether a number comes before each line's tiles, if the first lines show that.
    pub has_index: Option<bool>,
}

/// A line without its comment, in a format of a board a line. The `#` of a link has no space before it.
pub(super) fn uncommented(line: &str) -> &str {
    let is_comment =
        |&(at, _): &(usize, &str)| line[..at].chars().next_back().is_none_or(char::is_whitespace);
    line.match_indices('#').find(is_comment).map_or(line, |(at, _)| &line[..at]).trim_end()
}

/// The layout of a section that begins with these trimmed lines.
pub(super) fn layout(lines: &[String], named: Option<Format>) -> Layout {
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
    let rows: Vec<_> = body.iter().map(|line| uncommented(line)).filter(|line| !line.is_empty()).collect();
    let format = match named {
        Some(format) => is_a_board_a_line(format, lines, &rows).then_some(format),
        None => detect::board_a_line(lines, body, &rows),
    };
    let Some(format) = format else { return Layout::Drawing };
    let has_index = if format == Format::Tiles { tiles::have_index(&rows) } else { None };
    Layout::Lines(Lines { format, has_index }, heading)
}

/// Whether `lines`, which are known to be in `format`, hold a board in each of their `rows`.
fn is_a_board_a_line(format: Format, lines: &[String], rows: &[&str]) -> bool {
    let whole = lines.join("\n");
    match format {
        Format::RushHour => {
            rows.first().is_some_and(|first| rush_hour::is_line(first))
                || !rush_hour::is_drawing(Token::whole(&whole))
        }
        Format::Huarongdao => !huarongdao::is_drawing(Token::whole(&whole)),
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
