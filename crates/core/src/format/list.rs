//! Rows of cells as programs and solvers print them: among brackets, quotes and separators of any kind.

use super::grid::is_separator;
use super::token::Token;
use crate::MAX_CELLS;

pub(super) const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];

pub(super) type Rows<'a> = Vec<Vec<Token<'a>>>;

pub(super) fn words(text: Token<'_>) -> impl Iterator<Item = Token<'_>> {
    text.split(|mark| {
        is_separator(mark) || OPENING.contains(&mark) || CLOSING.contains(&mark) || "'\"|:/".contains(mark)
    })
}

/// The words of each row. A row ends at a `/`, and with its line or, in a program's list, with a bracket.
pub(super) fn rows<'a>(lines: impl Iterator<Item = Token<'a>>) -> Rows<'a> {
    let mut rows = Vec::new();
    let mut row = Vec::new();
    let mut is_list = false;
    for line in lines.take(4 * MAX_CELLS) {
        let value =
            line.split_once('=').map(|(_, value)| value).filter(|value| value.text.starts_with(OPENING));
        let line = value.unwrap_or(line);
        is_list |= line.text.starts_with(OPENING);
        let ends_row = |mark| mark == '/' || is_list && CLOSING.contains(&mark);
        for part in line.text.split_inclusive(ends_row).take(4 * MAX_CELLS) {
            row.extend(words(line.part(part)).take(2 * MAX_CELLS));
            if !is_list || part.ends_with(ends_row) {
                rows.push(std::mem::take(&mut row));
            }
        }
    }
    rows.push(row);
    rows.retain(|row| !row.is_empty());
    rows
}
