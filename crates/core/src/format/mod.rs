//! Boards as text. A reader only finds the parts and where they were written; the builder judges them.

mod error;
mod native;
mod split;
mod token;

pub use error::{ParseError, ParseErrorKind, Span};
pub use split::{BoardText, BoardTexts, ReadError};

use crate::Puzzle;

/// The most text that one board may take.
pub const MAX_BOARD_BYTES: usize = 1 << 20;

/// The line between two boards of a file.
const SEPARATOR: &str = "---";

const COMMENT: &str = "//";

/// A line without the space around it, or the byte-order mark that some editors put before the first.
fn trim(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}

/// Whether a trimmed line is neither blank nor a comment.
fn has_content(line: &str) -> bool {
    !line.is_empty() && !line.starts_with(COMMENT)
}

impl Puzzle {
    /// Reads one board. For a file of several, see [`BoardTexts`].
    ///
    /// ```
    /// use slidebox_core::Puzzle;
    ///
    /// let error = Puzzle::parse("start:\nab.\nab").unwrap_err();
    /// assert_eq!(error.span().line, 3);
    /// ```
    ///
    /// # Errors
    ///
    /// With the place and the cause, if the text is not exactly one valid board.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        parse_from_line(text, 1)
    }
}

fn parse_from_line(text: &str, first_line: usize) -> Result<Puzzle, ParseError> {
    let read = if text.len() > MAX_BOARD_BYTES {
        Err(token::Token::START.fault(ParseErrorKind::TooLong))
    } else {
        native::read(text)
    };
    read.map_err(|fault| ParseError::new(fault, text, first_line))
}
