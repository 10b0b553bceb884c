//! Errors that point into the text.

use std::ops::Range;

use super::token::Fault;
use crate::{BuildError, printable};

/// What is wrong with a board's text, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {}, column {}: {kind}", span.line, span.column)]
pub struct ParseError {
    kind: ParseErrorKind,
    span: Span,
}

/// A stretch of one line of the input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// The line of the file, from 1.
    pub line: usize,
    /// The character of the line at which the stretch starts, from 1.
    pub column: usize,
    /// The stretch within the text of its board.
    pub bytes: Range<usize>,
}

impl ParseError {
    pub(super) fn new(Fault { kind, bytes }: Fault, text: &str, first_line: usize) -> Self {
        let before = &text[..bytes.start];
        let line = first_line + before.matches('\n').count();
        let column = 1 + before.chars().rev().take_while(|&c| c != '\n').count();
        Self { kind, span: Span { line, column, bytes } }
    }

    /// The cause.
    pub fn kind(&self) -> &ParseErrorKind {
        &self.kind
    }

    /// The place.
    pub fn span(&self) -> &Span {
        &self.span
    }
}

/// The cause of a [`ParseError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant is documented by its message")]
pub enum ParseErrorKind {
    #[error("the board is longer than 1 MiB")]
    TooLong,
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
    #[error("there is no board here; write `start:` and then its rows")]
    MissingStart,
    #[error("the grid has no rows; draw them on the lines below")]
    EmptyGrid,
    #[error("this row's width is {found} but the first row's is {expected}; fill empty floor with `.`")]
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
