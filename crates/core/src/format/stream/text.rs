//! The text of one board, on its way to a reader.

use std::sync::Arc;

use crate::Puzzle;
use crate::format::pair::{self, Halves, Pair};
use crate::format::readers::tiles::TileGoal;
use crate::format::readers::{Context, Goal, GoalPlace, Request, native};
use crate::format::token::{Fault, Token};
use crate::format::wrapping::{self, Unwrapped};
use crate::format::{Format, ParseError, ParseErrorKind, Reading, detect, readers};

/// What the user said about the input.
#[derive(Clone, Debug, Default)]
pub(in crate::format) struct Preferences {
    pub format: Option<Format>,
    pub tile_goal: Option<TileGoal>,
    pub goal: Option<Result<Arc<str>, ParseError>>,
    pub red: Option<Arc<str>>,
    pub floor: Option<Arc<str>>,
    pub is_paired: bool,
}

impl Preferences {
    /// A red car makes any grid Rush Hour.
    pub fn named_format(&self) -> Option<Format> {
        self.format.or(self.red.as_ref().map(|_| Format::RushHour))
    }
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
    pub(super) context: Context,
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
        match self.preferences.named_format().or(self.format) {
            Some(format) => Ok(format),
            None => self.with_request(detect::drawing, None),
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
        let is_guessed = self.preferences.named_format().is_none() && format != Format::Board;
        self.with_request(|request| readers::read(format, request), is_guessed.then_some(format))
    }

    /// Takes the steps that serve every family of formats, runs `work`, and finds the line and column of its fault.
    fn with_request<T>(
        &self,
        work: impl FnOnce(Request) -> Result<T, Fault>,
        guess: Option<Format>,
    ) -> Result<T, ParseError> {
        let text = self.text.as_ref().map_err(Clone::clone)?;
        let goal = self.preferences.goal.clone().transpose()?;
        let named = self.preferences.named_format();
        let unwrapped = if self.format.is_some() {
            Unwrapped::plain(text)
        } else {
            let is_of_grids = matches!(
                named,
                None | Some(Format::Board | Format::RushHour | Format::Tiles | Format::Huarongdao)
            );
            wrapping::take_off(text, is_of_grids && !native::has_own_keys(Token::whole(text)))
        };
        let text = &*unwrapped.unframed;
        let whole = Token::whole(unwrapped.text());
        let request = Request {
            text: whole,
            goal: goal.as_deref().map(|goal| Goal { text: whole.followed_by(goal), place: GoalPlace::Apart }),
            tile_goal: self.preferences.tile_goal,
            red: self.preferences.red.as_deref(),
            floor: self.preferences.floor.as_deref(),
            exit: unwrapped.exit.as_ref(),
            context: self.context,
            is_format_named: named.is_some(),
        };
        let result = refuse_zeros(request).and_then(|()| self.with_own_goal(request)).and_then(work);
        result.map_err(|Fault { kind, bytes }| match (bytes.start.checked_sub(text.len() + 1), &goal) {
            (Some(start), Some(goal)) => {
                ParseError::new(Fault { kind, bytes: start..start + bytes.len() }, goal, (1, 0), guess)
                    .in_goal()
            }
            _ => ParseError::new(Fault { kind, bytes }, text, self.start, guess),
        })
    }

    /// Takes a goal out of the request's text, if it has one. A goal that the user gave comes before it.
    fn with_own_goal<'a>(&self, request: Request<'a>) -> Result<Request<'a>, Fault> {
        let text = request.text;
        let is_paired = self.preferences.is_paired;
        let is_given = request.goal.is_some() || request.tile_goal.is_some();
        let with = |Pair { start, goal }, place| {
            let own = Goal { text: goal, place };
            Request { text: start, goal: if is_given { request.goal } else { Some(own) }, ..request }
        };
        if self.format.is_some() && !is_paired {
            let cause = "this line gives a goal; put it with its start, between lines of `---`";
            return if pair::is_named_goal(text) { Err(text.malformed(cause)) } else { Ok(request) };
        }
        if self.preferences.format == Some(Format::Board) && native::has_own_keys(text) {
            return Ok(request);
        }
        if let Some(pair) = pair::under_headings(text)? {
            return Ok(with(pair, GoalPlace::Stated));
        }
        let Some(halves) = Halves::of(text) else {
            let is_lacking = is_paired && !native::has_own_keys(text);
            let cause = "the goal should follow the start, and this has no second half";
            return if is_lacking { Err(text.first_line().malformed(cause)) } else { Ok(request) };
        };
        let is_plain = match self.preferences.named_format() {
            None => halves.are_tiles() || halves.are_start_and_goal(request.floor),
            Some(Format::Tiles) => halves.are_tiles(),
            Some(Format::RushHour) => halves.are_start_and_goal(request.floor),
            Some(_) => false,
        };
        Ok(if is_paired {
            with(halves.pair, GoalPlace::Stated)
        } else if is_plain && !is_given {
            with(halves.pair, GoalPlace::Guessed)
        } else {
            Request { context: Context { is_one_of_two: halves.is_set_off, ..request.context }, ..request }
        })
    }
}

/// UTF-16 without its byte-order mark is valid UTF-8, full of zeros.
fn refuse_zeros(request: Request) -> Result<(), Fault> {
    for text in [Some(request.text), request.goal_text()].into_iter().flatten() {
        if let Some(at) = text.text.find('\0') {
            return Err(text.part(&text.text[at..=at]).fault(ParseErrorKind::NotText));
        }
    }
    Ok(())
}
