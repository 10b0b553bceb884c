//! The text of one board, on its way to a reader.

use crate::Puzzle;
use crate::format::token::Token;
use crate::format::{Format, ParseError, ParseErrorKind, detect, readers};

/// What the user said about the input.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::format) struct Preferences {
    pub format: Option<Format>,
    pub blank_first: bool,
}

/// One board of a stream, not yet parsed, or the reason that its text could not be had.
#[derive(Clone, Debug)]
pub struct BoardText {
    pub(super) text: Result<String, ParseError>,
    /// Where the text starts: the line from 1, and the characters before it on that line.
    pub(super) start: (usize, usize),
    pub(super) end: u64,
    /// The format that the stream has settled on, if it has.
    pub(super) format: Option<Format>,
    pub(super) preferences: Preferences,
}

impl BoardText {
    /// The line of the stream on which the board starts, from 1.
    pub fn line(&self) -> usize {
        self.start.0
    }

    /// How many bytes of UTF-8 the stream had yielded by the end of this board.
    pub fn end_offset(&self) -> u64 {
        self.end
    }

    /// The format that it is read in, or `None` if that cannot be told.
    pub fn format(&self) -> Option<Format> {
        self.preferences
            .format
            .or(self.format)
            .or_else(|| detect::drawing(Token::whole(self.text.as_ref().ok()?)).ok())
    }

    /// Reads the board.
    ///
    /// # Errors
    ///
    /// With the place and the cause, if the text is not a valid board.
    pub fn parse(&self) -> Result<Puzzle, ParseError> {
        let text = self.text.as_ref().map_err(Clone::clone)?;
        let (whole, place) =
            (Token::whole(text), |fault, guess| ParseError::new(fault, text, self.start, guess));
        if let Some(at) = text.find('\0') {
            return Err(place(whole.part(&text[at..=at]).fault(ParseErrorKind::NotText), None));
        }
        let format = match self.preferences.format.or(self.format) {
            Some(format) => format,
            None => detect::drawing(whole).map_err(|fault| place(fault, None))?,
        };
        let guess =
            Some(format).filter(|&format| self.preferences.format.is_none() && format != Format::Board);
        readers::read(format, whole, self.preferences.blank_first).map_err(|fault| place(fault, guess))
    }
}
