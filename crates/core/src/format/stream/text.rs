//! The text of one board, on its way to a reader.

use std::borrow::Cow;
use std::sync::Arc;

use crate::Puzzle;
use crate::format::readers::tiles::TileGoal;
use crate::format::readers::{Request, native};
use crate::format::token::{Fault, Token};
use crate::format::{Format, ParseError, ParseErrorKind, Reading, detect, readers};

/// What the user said about the input.
#[derive(Clone, Debug, Default)]
pub(in crate::format) struct Preferences {
    pub format: Option<Format>,
    pub tile_goal: Option<TileGoal>,
    pub goal: Option<Result<Arc<str>, ParseError>>,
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
    /// See [`Lines`](crate::format::layout::Lines).
    pub(super) has_index: Option<bool>,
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
        self.try_format().ok()
    }

    fn try_format(&self) -> Result<Format, ParseError> {
        match self.preferences.format.or(self.format) {
            Some(format) => Ok(format),
            None => self.with_request(|request| detect::drawing(request.text, request.goal), None),
        }
    }

    /// Reads the board.
    ///
    /// # Errors
    ///
    /// With the place and the cause, if the text is not a valid board.
    pub fn parse(&self) -> Result<Puzzle, ParseError> {
        self.read().map(|reading| reading.puzzle)
    }

    /// Reads the board, and says what that took for granted.
    ///
    /// ```
    /// let board = slidebox_core::BoardTexts::new(&b"8 6 7\n2 5 4\n3 0 1"[..]).next().expect("there is text");
    /// assert!(board.read()?.notes[0].assumption().contains("the blank last"));
    /// # Ok::<(), slidebox_core::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Self::parse`].
    pub fn read(&self) -> Result<Reading, ParseError> {
        let format = self.try_format()?;
        let guess =
            Some(format).filter(|&format| self.preferences.format.is_none() && format != Format::Board);
        self.with_request(|request| readers::read(format, request), guess)
    }

    /// Runs `work` on the texts, and finds the line and column of its fault.
    fn with_request<T>(
        &self,
        work: impl FnOnce(Request) -> Result<T, Fault>,
        guess: Option<Format>,
    ) -> Result<T, ParseError> {
        let text = self.text.as_ref().map_err(Clone::clone)?;
        let goal = self.preferences.goal.clone().transpose()?;
        let rows = if self.format.is_none() { native::with_rows_on_lines(text) } else { Cow::from(text) };
        let whole = Token::whole(&rows);
        let request = Request {
            text: whole,
            goal: goal.as_deref().map(|goal| whole.followed_by(goal)),
            tile_goal: self.preferences.tile_goal,
            has_index: self.has_index,
            is_format_named: self.preferences.format.is_some(),
        };
        let find_zero = |text: Token| {
            text.text.find('\0').map(|at| text.part(&text.text[at..=at]).fault(ParseErrorKind::NotText))
        };
        let zero = find_zero(whole).or_else(|| request.goal.and_then(find_zero));
        zero.map_or_else(|| work(request), Err).map_err(|Fault { kind, bytes }| {
            match (bytes.start.checked_sub(text.len() + 1), &goal) {
                (Some(start), Some(goal)) => {
                    ParseError::new(Fault { kind, bytes: start..start + bytes.len() }, goal, (1, 0), guess)
                        .in_goal()
                }
                _ => ParseError::new(Fault { kind, bytes }, text, self.start, guess),
            }
        })
    }
}
