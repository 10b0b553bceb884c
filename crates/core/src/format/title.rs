//! Tells a title from the first row of a grid.
//!
//! Only a line that reads as words is a title, so that a first row with a slip in it is an error and is not
//! quietly dropped.

use std::collections::BTreeSet;

use super::Reading;
use super::grid::{fields, is_separator};
use super::token::{Fault, Token};
use super::wrapping::{list, quoted};

/// The most lines of words above a grid.
const MOST_LINES: usize = 32;

/// Whether `line` reads as words, above a board whose next line is `below`.
pub(super) fn is_prose(line: &str, below: &str) -> bool {
    let words = |text: &str| -> Vec<String> {
        text.split(is_separator).filter(|word| !word.is_empty()).map(str::to_owned).collect()
    };
    let variety =
        |word: &str| word.chars().filter(|mark| mark.is_alphabetic()).collect::<BTreeSet<_>>().len();
    let is_name = |word: &String| {
        let word = word.trim_matches(|mark: char| mark.is_ascii_punctuation() && mark != '.' && mark != '#');
        word.starts_with(char::is_uppercase)
            && word.chars().skip(1).all(char::is_lowercase)
            && variety(word) >= 3
    };
    let own = words(line);
    let theirs = words(below);
    let is_long = |word: &String| variety(word) >= 3;
    let width = own.concat().chars().count();
    let width_below = theirs.concat().chars().count();
    let is_foreign = below.is_ascii() && line.chars().any(|mark| mark.is_alphabetic() && !mark.is_ascii());
    let is_spaced_alike = own.len() > 1 && own.len() == theirs.len();
    let opens_list = ["[[", "[(", "((", "{{"].iter().any(|brackets| line.contains(brackets));
    if list::is_left_open(line) || opens_list && line.contains(|mark: char| mark.is_ascii_digit()) {
        return false;
    }
    line.contains([':', '：'])
        || (own.iter().any(is_name) || is_foreign) && !is_spaced_alike
        || own.len() > 1 && own.iter().any(is_long) && (theirs.len() == 1 || !theirs.iter().any(is_long))
        || own.len() == 1
            && variety(line) >= 4
            && width.abs_diff(width_below) >= 2
            && !line.contains(['.', '#'])
}

/// Whether `line` reads as several words, whatever is below it.
pub(super) fn is_sentence(line: &str) -> bool {
    line.contains(char::is_whitespace) && is_prose(line, ".")
}

/// The title of a drawing, if it has one, and the rest below that and any further lines of words.
pub(super) fn without_title(text: Token<'_>) -> (Option<Token<'_>>, Token<'_>) {
    let mut title = None;
    let mut rest = text;
    for line in text.lines().take(MOST_LINES) {
        let below = rest.after_line(line);
        let Some(next) = below.lines().next() else { break };
        let first_row = below.lines().take(MOST_LINES).find(|line| !is_sentence(line.text)).unwrap_or(next);
        let is_spaced_unlike = fields(line).count() != fields(first_row).count();
        let is_words = title.is_none() && is_prose(line.text, next.text)
            || is_sentence(line.text)
                && is_spaced_unlike
                && is_prose(line.text, first_row.text)
                && !could_be_picture(line.text);
        // A row's pieces mostly go on below it.
        let is_of_the_grid = line.text.chars().all(|mark| is_separator(mark) || below.text.contains(mark));
        let is_quoted_row = quoted::row(line).and(quoted::row(next)).is_some();
        if !is_words || is_of_the_grid || is_quoted_row {
            break;
        }
        (title, rest) = (title.or(Some(line)), below);
    }
    (title, rest)
}

/// Reads what is below a drawing's title, and names it so.
pub(super) fn titled<'a>(
    text: Token<'a>,
    read: impl FnOnce(Token<'a>) -> Result<Reading, Fault>,
) -> Result<Reading, Fault> {
    let (title, rest) = without_title(text);
    entitle(read(rest)?, title)
}

/// Names the puzzle after a line of prose or a Markdown heading.
pub(super) fn entitle(reading: Reading, title: Option<Token>) -> Result<Reading, Fault> {
    let Some(title) = title else { return Ok(reading) };
    let named =
        reading.puzzle.to_builder().name(title.text.trim_start_matches('#').trim_end_matches(is_separator));
    Ok(Reading { puzzle: named.build().map_err(|error| title.fault(error))?, ..reading })
}

/// Floor that is drawn as spaces, or walls among the marks, can make a row look like words.
fn could_be_picture(line: &str) -> bool {
    line.split(char::is_whitespace).any(str::is_empty) || line.trim_start_matches('#').ends_with(['#', 'X'])
}
