//! Grids as they stand in a program's source, with a string for each row.
//!
//! ```text
//! { _("Example"), 4, 2,
//!   "#ab#" +
//!   "#  #" },
//! ```

use super::list::QUOTES;
use crate::MAX_CELLS;
use crate::format::grid::{Grid, is_separator};
use crate::format::token::{Fault, Token};

fn is_syntax(mark: char) -> bool {
    mark.is_whitespace() || "+,;)]}\\".contains(mark)
}

/// The text between the quotes, if the line is one row.
pub fn row(line: Token<'_>) -> Option<Token<'_>> {
    let text = line.text.trim_start_matches(['+', ' ']);
    let quote = QUOTES.into_iter().find(|&quote| text.starts_with(quote))?;
    let (inside, after) = text[1..].rsplit_once(quote)?;
    let is_one_string = !inside.replace("\\\\", "").replace(&format!("\\{quote}"), "").contains(quote);
    let after = after.split("//").next().unwrap_or(after);
    (is_one_string && after.chars().all(is_syntax))
        .then(|| line.part(inside.strip_suffix("\\n").unwrap_or(inside)))
}

/// Each row's text, if there are several and they are most of the lines.
pub fn rows(text: Token<'_>) -> Option<Vec<Token<'_>>> {
    let rows: Vec<_> = text.lines().filter_map(row).collect();
    (rows.len() > 1 && 2 * rows.len() > text.lines().count()).then_some(rows)
}

/// The marks of a picture, without the quotes or the separators among them.
pub fn marks(text: Token) -> Vec<char> {
    let lines = rows(text).unwrap_or_else(|| text.lines().collect());
    lines.iter().flat_map(|line| line.text.chars()).filter(|&mark| !is_separator(mark)).collect()
}

impl<'a> Grid<'a> {
    /// `None` unless the rows are in quotes. They then show where each begins and ends, so every space is a cell.
    pub fn quoted(text: Token<'a>) -> Option<Result<Self, Fault>> {
        let rows = rows(text)?;
        let is_row = |line: &Token| row(*line).is_some();
        // A line above them may hold a name, but not the first row.
        let has_row = |line: &Token| {
            let value = line.text.find(QUOTES).and_then(|at| row(line.part(&line.text[at..])));
            line.text.ends_with('+') || value.is_some_and(|value| value.text.len() == rows[0].text.len())
        };
        let above = text.lines().take_while(|line| !is_row(line)).find(has_row);
        let mut below = text.lines().skip_while(|line| !is_row(line)).skip_while(is_row);
        Some(match above.or_else(|| below.find(|line| !line.text.chars().all(is_syntax))) {
            Some(line) => {
                Err(line.malformed("each line should be one row in quotes; paste one level at a time"))
            }
            None => Self::of(rows[0], rows.into_iter().take(MAX_CELLS + 1).map(cells).collect()),
        })
    }
}

pub(super) fn cells(row: Token<'_>) -> Vec<Token<'_>> {
    let mut marks = row.characters();
    let cell = || marks.next().and_then(|mark| if mark.text == "\\" { marks.next() } else { Some(mark) });
    std::iter::from_fn(cell).take(MAX_CELLS + 1).collect()
}
