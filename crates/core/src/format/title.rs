//! Tells a title from the first row of a grid.
//!
//! Only a line that reads as words is a title, so that a first row with a slip in it is an error and is not
//! quietly dropped.

use std::collections::BTreeSet;

use super::grid::is_separator;
use super::token::Token;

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
    let (own, theirs) = (words(line), words(below));
    let is_long = |word: &String| variety(word) >= 3;
    let (width, width_below) = (own.concat().chars().count(), theirs.concat().chars().count());
    let is_foreign = below.is_ascii() && line.chars().any(|mark| mark.is_alphabetic() && !mark.is_ascii());
    let is_spaced_alike = own.len() > 1 && own.len() == theirs.len();
    line.contains([':', '：'])
        || (own.iter().any(is_name) || is_foreign) && !is_spaced_alike
        || own.len() > 1 && own.iter().any(is_long) && (theirs.len() == 1 || !theirs.iter().any(is_long))
        || own.len() == 1
            && variety(line) >= 4
            && width.abs_diff(width_below) >= 2
            && !line.contains(['.', '#'])
}

/// The title of a drawing, if it has one, and the rest.
pub(super) fn without_title(text: Token<'_>) -> (Option<Token<'_>>, Token<'_>) {
    let mut lines = text.lines();
    let (Some(first), Some(second)) = (lines.next(), lines.next()) else { return (None, text) };
    let rest = text.after_line(first);
    // A row's pieces mostly go on below it.
    let is_of_the_grid = first.text.chars().all(|mark| is_separator(mark) || rest.text.contains(mark));
    if is_prose(first.text, second.text) && !is_of_the_grid { (Some(first), rest) } else { (None, text) }
}
