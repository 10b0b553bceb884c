//! Words for messages. The other crates share this, but it is not part of the stable API.

use std::fmt::Display;

use crate::Metric;

/// Whether a terminal would obey `c` rather than show it: controls, and marks that reorder a line.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with each character that could drive a terminal replaced by `�`, one for one.
///
/// ```
/// assert_eq!(slidebox_core::text::printable("\x1b[2J"), "�[2J");
/// ```
pub fn printable(text: &str) -> String {
    text.replace(is_unprintable, "\u{fffd}")
}

/// The candidate most like `word`, if any is near enough to be what was meant.
///
/// ```
/// assert_eq!(slidebox_core::text::nearest("metirc", ["name", "metric"]), Some("metric"));
/// assert_eq!(slidebox_core::text::nearest("zzz", ["name", "metric"]), None);
/// ```
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro(&word, candidate), candidate))
        .filter(|&(likeness, _)| likeness > 0.7)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// A whole number of any size, with commas between the thousands.
pub fn grouped(number: impl Display) -> String {
    let digits: Vec<char> = number.to_string().chars().collect();
    digits.rchunks(3).rev().map(String::from_iter).collect::<Vec<_>>().join(",")
}

/// A number of things.
///
/// ```
/// assert_eq!([1, 1_234_567].map(|n| slidebox_core::text::counted(n, "move")), ["1 move", "1,234,567 moves"]);
/// ```
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    let plural = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

/// `1 step`, `81 moves`: a length never appears without its metric.
pub fn length(length: usize, metric: Metric) -> String {
    counted(length, metric.name().trim_end_matches('s'))
}
