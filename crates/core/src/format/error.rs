//! Errors that point into the text.

use std::fmt;

use super::token::Fault;
use super::{Format, ReadOption};
use crate::BuildError;
use crate::text::printable;

/// The most characters that an error quotes on each side of its place.
const CONTEXT: usize = 120;

/// What is wrong with a board's text, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ParseError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ParseErrorKind,
    line: usize,
    column: usize,
    excerpt: [String; 3],
    guess: Option<Format>,
    is_in_goal: bool,
}

impl ParseError {
    /// `start` is the line on which `text` starts, and the characters before it there.
    pub(super) fn new(
        Fault { kind, bytes }: Fault,
        text: &str,
        start: (usize, usize),
        guess: Option<Format>,
    ) -> Self {
        // JSON is read with its spaces made plain, so its places may fall inside those characters.
        let whole = |at: usize| (0..=at).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let bytes = whole(bytes.start)..whole(bytes.end);
        let (above, before) = text[..bytes.start]
            .rsplit_once('\n')
            .map_or((None, &text[..bytes.start]), |(above, before)| (Some(above), before));
        let line = start.0 + above.map_or(0, |above| 1 + above.matches('\n').count());
        let width = before.chars().count();
        let column = 1 + width + if above.is_none() { start.1 } else { 0 };
        let rest = text[bytes.start..].lines().next().unwrap_or_default();
        let (marked, after) = rest.split_at(bytes.len().min(rest.len()));
        let quote =
            |part: &str, skip| printable(&part.replace('\t', " ")).chars().skip(skip).take(CONTEXT).collect();
        let excerpt = [quote(before, width.saturating_sub(CONTEXT)), quote(marked, 0), quote(after, 0)];
        Self(Box::new(Details { kind, line, column, excerpt, guess, is_in_goal: false }))
    }

    pub(super) fn at_line(line: usize, kind: ParseErrorKind) -> Self {
        Self(Box::new(Details {
            kind,
            line,
            column: 1,
            excerpt: Default::default(),
            guess: None,
            is_in_goal: false,
        }))
    }

    pub(super) fn in_goal(mut self) -> Self {
        self.0.is_in_goal = true;
        self
    }

    /// Whether the place is in the text given to [`BoardTexts::goal`](super::BoardTexts::goal).
    pub fn is_in_goal(&self) -> bool {
        self.0.is_in_goal
    }

    /// What is wrong, in words for people, without the place.
    pub fn cause(&self) -> String {
        self.0.kind.to_string()
    }

    /// The option that would help, if one would. [`Self::cause`] then ends by asking for it, so that a front end can
    /// go on with its own name for it.
    pub fn option(&self) -> Option<ReadOption> {
        use ParseErrorKind::{Ambiguous, NoFloor, NoGrid, NoRectangle, Undecided};
        match self.0.kind {
            Ambiguous(..) | NoGrid | NoRectangle { .. } => Some(ReadOption::AnyFormat),
            NoFloor => Some(ReadOption::Floor),
            Undecided(_, option) => Some(option),
            _ => None,
        }
    }

    /// The line of the file, from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// The character of the line, from 1.
    pub fn column(&self) -> usize {
        self.0.column
    }

    /// The line's text before, at and after the fault, safe to print. All are empty if there is none to show.
    pub fn excerpt(&self) -> [&str; 3] {
        self.0.excerpt.each_ref().map(String::as_str)
    }

    /// The other tool's format that the text was taken to be in, if none was named.
    pub fn guessed_format(&self) -> Option<Format> {
        self.0.guess
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}, column {}: {}", self.0.line, self.0.column, self.0.kind)
    }
}

/// The cause of a [`ParseError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum ParseErrorKind {
    #[error("the board is longer than 1 MiB")]
    TooLong,
    #[error("the text is not UTF-8, or UTF-16 with a byte-order mark; save the file as UTF-8")]
    NotText,
    #[error("cannot read it: {0}")]
    Unreadable(String),
    #[error("this could be `{0}` or `{1}`, with different results; say which")]
    Ambiguous(Format, Format),
    #[error(
        "this is no known format, and as a grid it has no clear floor; write floor as `.`, or name its symbol"
    )]
    NoFloor,
    #[error(
        "this is no known format; draw the board with a mark for each cell and `.` for floor, or name its format"
    )]
    NoGrid,
    #[error(
        "this is no known format, and as a grid this row's width is {found} but the first row's is {expected}; \
         draw every cell, with `.` for floor, or name its format"
    )]
    NoRectangle { expected: usize, found: usize },
    /// A choice that the text leaves open, and the option that makes it.
    #[error("{0}")]
    Undecided(String, ReadOption),
    #[error("{0}")]
    Malformed(String),
    #[error("a second board starts here, where only one is expected")]
    SeveralBoards,
    #[error(
        "the board is in version {found} of the format, and this Slidebox reads up to {known}; upgrade it"
    )]
    NewerVersion { found: u64, known: u64 },
    #[error("unknown key `{}`; {hint}", printable(key))]
    UnknownKey { key: String, hint: String },
    #[error("`{0}` is given twice; keep one, or put `---` between two boards")]
    DuplicateKey(String),
    #[error("`{key}` takes {expected}")]
    BadValue { key: String, expected: &'static str },
    #[error("this line is outside any grid; put `start:` above the rows, or `//` before a comment")]
    StrayRow,
    #[error("this line could be a title or a row; put a blank line under a title, or `start:` above a row")]
    TitleOrRow,
    #[error("{0}, which Slidebox cannot express")]
    Inexpressible(&'static str),
    #[error("there is no board here; write `start:` and then its rows")]
    MissingStart,
    #[error("the grid has no rows; draw them on the lines below")]
    EmptyGrid,
    #[error("this row's width is {found} but the first row's is {expected}; draw every cell, floor included")]
    RaggedRow { expected: usize, found: usize },
    #[error("this row has spaces between its cells but others have none; write every row the same way")]
    MixedSpacing,
    #[error("the goal is {} by {} but the start is {} by {}; draw the whole board", goal.0, goal.1, start.0, start.1)]
    GoalSize { start: (usize, usize), goal: (usize, usize) },
    #[error("the goal shows no piece; draw one where it must end, or remove the goal")]
    EmptyGoal,
    #[error(transparent)]
    Invalid(#[from] BuildError),
}

impl ParseErrorKind {
    pub(super) fn undecided(cause: impl AsRef<str>, option: ReadOption) -> Self {
        Self::Undecided(printable(cause.as_ref()), option)
    }

    pub(super) fn scattered(label: &str) -> Self {
        let cause = format!(
            "`{label}` could be several pieces or one rigid piece; give each piece its own label, or say that it is one"
        );
        Self::undecided(cause, ReadOption::Format(Format::Board))
    }

    pub(super) fn malformed(cause: impl AsRef<str>) -> Self {
        Self::Malformed(printable(cause.as_ref()))
    }
}
