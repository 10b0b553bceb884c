//! Takes off whatever a grid is wrapped in, so that no reader need know of it.
//!
//! A frame and the marks between rows on one line go first, by [`take_off`], since the text may yet be cut into a start
//! and a goal. Brackets, quotes and separators go as [`Grid::unwrapped`] cuts the cells.

mod frame;
pub(super) mod list;
mod one_line;
pub(super) mod quoted;

use std::borrow::Cow;

pub(super) use self::frame::Exit;
use super::ParseErrorKind;
use super::grid::{Grid, is_separator};
use super::token::{Fault, Token};

/// A shorter list of cells is not taken for a square.
const FEWEST_IN_A_SQUARE: usize = 16;

/// A text with a line for each row.
pub(super) struct Unwrapped<'a> {
    /// As it was typed, but with spaces for its frame.
    pub unframed: Cow<'a, str>,
    /// The same bytes with the rows of one line each on their own, if that is how they were written.
    unfolded: Option<String>,
    pub exit: Option<Exit>,
}

impl<'a> Unwrapped<'a> {
    /// For a text that is known to have no wrapping.
    pub fn plain(text: &'a str) -> Self {
        Self { unframed: text.into(), unfolded: None, exit: None }
    }

    pub fn text(&self) -> &str {
        self.unfolded.as_deref().unwrap_or(&self.unframed)
    }
}

pub(super) fn take_off(text: &str, could_be_framed: bool) -> Unwrapped<'_> {
    let (unframed, exit) = match could_be_framed.then(|| frame::take_off(text)).flatten() {
        Some(frame::Unframed { text, exit }) => (Cow::from(text), exit),
        None => (Cow::from(text), None),
    };
    Unwrapped { unfolded: one_line::with_rows_on_lines(&unframed), unframed, exit }
}

/// The items of a list in YAML or Markdown. A `-` before cells that stand apart is itself a cell.
fn without_bullets(lines: Vec<Token<'_>>) -> Vec<Token<'_>> {
    let item = |line| {
        let rest = Token::split_once(line, '-').filter(|(before, _)| before.is_blank())?.1;
        let is_row = rest.text.starts_with(list::OPENING)
            || rest.text.starts_with(list::QUOTES)
            || rest.text.len() > 2 && !rest.text.contains(is_separator);
        (is_row && line.text[1..].starts_with(char::is_whitespace)).then_some(rest)
    };
    let items: Option<Vec<_>> = lines.iter().copied().map(item).collect();
    items.unwrap_or(lines)
}

impl<'a> Grid<'a> {
    /// The cells of a program's list, of rows in quotes, or of plain rows.
    pub fn unwrapped(text: Token<'a>) -> Result<Self, Fault> {
        let place = text.first_line();
        let lines = without_bullets(text.lines().collect());
        if let Some(rows) = list::rows(lines.iter().copied()) {
            return Self::of_list(place, rows);
        }
        Self::quoted(text).unwrap_or_else(|| Self::new(place, &lines))
    }

    fn of_list(place: Token<'a>, rows: list::Rows<'a>) -> Result<Self, Fault> {
        let items = rows.concat();
        let width = |item: &Token| item.characters().count();
        let are_rows = items.iter().all(|item| width(item) > 1 && item.number::<i8>().is_none());
        let side = items.len().isqrt();
        if rows.len() > 1 && rows.len() < items.len() {
            Self::of(place, rows)
        } else if rows.len() > 1 || are_rows && items.len() > 1 {
            Self::of_strings(place, &items)
        } else if side * side == items.len() && items.len() >= FEWEST_IN_A_SQUARE {
            Self::of(place, items.chunks(side).map(<[_]>::to_vec).collect())
        } else {
            Err(place.fault(ParseErrorKind::NoGrid))
        }
    }

    /// In a string a space is a cell, unless the floor is drawn and there is one between each two cells.
    fn of_strings(place: Token<'a>, strings: &[Token<'a>]) -> Result<Self, Fault> {
        let is_spaced = |row: &Token| row.text.chars().skip(1).step_by(2).all(is_separator);
        let has_floor = strings.iter().any(|row| row.text.contains(['.', '-', '_', '0']));
        if has_floor && strings.iter().all(is_spaced) {
            Self::new(place, strings)
        } else {
            Self::of(place, strings.iter().copied().map(quoted::cells).collect())
        }
    }
}
