//! A grid on one line, with `:` between its rows as the nodes of a graph have it, or `/` as people do.

use crate::format::readers::native;
use crate::format::title::without_title;
use crate::format::token::Token;

/// `text`, with a line for each row if it is one such line. Every byte keeps its place.
pub(super) fn with_rows_on_lines(text: &str) -> Option<String> {
    // Finding a title is slow, and this is tried on every board.
    let last = Token::whole(text).lines().last()?;
    let divider = [':', '/'].into_iter().find(|&divider| divides_rows(divider, last.text))?;
    let mut lines = without_title(Token::whole(text)).1.lines();
    let (Some(line), None) = (lines.next(), lines.next()) else { return None };
    Some(text.replacen(line.text, &line.text.replace(divider, "\n"), 1))
}

fn divides_rows(divider: char, line: &str) -> bool {
    let rows: Vec<_> = line.split(divider).collect();
    let width = |row: &str| row.trim().chars().count();
    let are_rows = match rows[..] {
        [_] => false,
        [first, second] if divider == ':' => {
            width(first) == width(second) || first.contains(char::is_whitespace)
        }
        [first, second] => width(first) == width(second) && width(first) > 1,
        _ => true,
    };
    let has_key = |text: &str| text.split(':').skip(1).any(|value| value.starts_with(char::is_whitespace));
    // A lone key would make a title of the first row.
    let has_lone_key = has_key(line) && !rows.iter().all(|row| has_key(row));
    are_rows
        && !has_lone_key
        && !native::is_entry(line)
        && rows.iter().all(|row| !row.is_empty() && !row.starts_with("//"))
}
