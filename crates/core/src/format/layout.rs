//! Tells from its first lines how a section of a stream holds its boards.

use super::Format;
use super::grid::{fields, numbers};
use super::readers::{huarongdao, native, rush_hour, tiles};
use super::title::{is_prose, is_sentence};
use super::token::Token;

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

/// Whether a section's first line settles its layout alone.
pub(super) fn is_plain_from(first: &str) -> bool {
    let is_whole_code = huarongdao::is_code(first) && first.len() >= 9 && !tiles::is_whole(first);
    rush_hour::is_line(first) || first.starts_with("{\"") || is_whole_code
}

/// A line without its comment, in a format of a board a line. The `#` of a link has no space before it.
pub(super) fn uncommented(line: &str) -> &str {
    let is_comment =
        |&(at, _): &(usize, &str)| line[..at].chars().next_back().is_none_or(char::is_whitespace);
    line.match_indices('#').find(is_comment).map_or(line, |(at, _)| &line[..at]).trim_end()
}

/// The layout of a section that begins with these trimmed lines.
pub(super) fn layout(lines: &[String], format: Option<Format>) -> Layout {
    let allows = |candidate| format.is_none_or(|format| format == candidate);
    let (heading, all) = (heading(lines), lines);
    let lines: Vec<_> =
        all[heading..].iter().map(|line| uncommented(line)).filter(|line| !line.is_empty()).collect();
    let most = |is_one: fn(&str) -> bool| 2 * lines.iter().filter(|line| is_one(line)).count() > lines.len();
    let first = lines.first().copied().unwrap_or_default();
    let is_under_wall =
        all.iter().any(|line| line.starts_with('#') && line.len() == first.len() && !line.contains(' '));
    let whole = || all.join("\n");
    let format = match format {
        Some(Format::RushHour)
            if !rush_hour::is_line(first) && rush_hour::is_drawing(Token::whole(&whole())) =>
        {
            return Layout::Drawing;
        }
        Some(Format::Huarongdao) if huarongdao::is_drawing(Token::whole(&whole())) => return Layout::Drawing,
        Some(format @ (Format::RushHour | Format::Huarongdao)) => format,
        Some(Format::BlocksJson) => return Layout::Json(heading),
        _ if allows(Format::Movit) && is_json(&all[heading..]) => return Layout::Json(heading),
        None if is_under_wall || all[heading..].iter().any(|line| native::is_entry(line)) => {
            return Layout::Drawing;
        }
        None if rush_hour::is_line(first) || most(rush_hour::is_line) => Format::RushHour,
        _ if numbers::<2>(Token::whole(first)).is_some() => return Layout::Drawing,
        _ if allows(Format::Tiles) && lines.len() > 1 && most(tiles::is_whole) => Format::Tiles,
        None if most(huarongdao::is_code) && !could_be_grid(&lines) => Format::Huarongdao,
        _ => return Layout::Drawing,
    };
    let has_index = if format == Format::Tiles { tiles::have_index(&lines) } else { None };
    Layout::Lines(Lines { format, has_index }, heading)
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

/// Whether lines of mostly hex digits have floor, make a narrow rectangle, or are a tile puzzle's.
fn could_be_grid(lines: &[&str]) -> bool {
    let is_narrow =
        lines.len() > 1 && lines.iter().all(|line| line.len() == lines[0].len() && line.len() <= 6);
    is_narrow
        || lines.iter().any(|line| line.contains('.'))
        || tiles::looks_like(Token::whole(&lines.join("\n")))
}

fn is_json(lines: &[String]) -> bool {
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
