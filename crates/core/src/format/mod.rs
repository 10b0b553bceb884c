//! Boards as text.
//!
//! `stream` cuts input into single boards by its `layout`. `wrapping`, `pair` and `floor` are the steps that serve every
//! format, `detect` says which one a board is in, and one of `readers` finds its parts and where they were written.
//! The builder judges them.

mod detect;
mod error;
mod floor;
mod grid;
mod json;
mod layout;
mod note;
mod pair;
mod picture;
mod readers;
mod reading;
mod remarks;
mod stream;
mod title;
mod token;
mod wrapping;

use std::fmt;
use std::str::FromStr;

pub use error::ParseError;
use error::ParseErrorKind;
pub use note::{Note, ReadOption};
pub use readers::tiles::TileGoal;
pub use reading::Reading;
pub use stream::{BoardText, BoardTexts};

use crate::Puzzle;

/// The most text that one board may take.
pub const MAX_BOARD_BYTES: usize = 1 << 20;

/// A way of writing boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Slidebox's own, or just the rows of its start grid.
    Board,
    /// The boards of `movit`, as JSON or as a picture.
    Movit,
    /// Rush Hour: a board a line, a board in rows, or a table of cars.
    RushHour,
    /// Huarongdao: a code of up to nine hex digits a line, or five rows of four symbols.
    Huarongdao,
    /// The JSON of the npm package `klotski`.
    BlocksJson,
    /// The numbers of an n-puzzle.
    Tiles,
    /// A level of GNOME Klotski.
    Gnome,
    /// Klotski drawn with `1`, `2`, `<>` and `^` over `v`.
    Arrows,
    /// The rows of numbers of Drexel University's sliding brick puzzles.
    Drexel,
    /// A size, and then a rectangle a line as `top left bottom right`.
    Corners,
    /// A size, and then a rectangle a line as `height width row col`.
    Sizes,
    /// The commands of the solver `js2`.
    JimSlide,
    /// A grid in which a space is outside the board, and every mark but `.` is a piece.
    Lumi,
    /// Slidebox's own JSON: a level as data, or a result that holds one.
    Level,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Board,
        Self::Movit,
        Self::RushHour,
        Self::Huarongdao,
        Self::BlocksJson,
        Self::Tiles,
        Self::Gnome,
        Self::Arrows,
        Self::Drexel,
        Self::Corners,
        Self::Sizes,
        Self::JimSlide,
        Self::Lumi,
        Self::Level,
    ];

    /// The name that [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Board => "board",
            Self::Movit => "movit",
            Self::RushHour => "rush-hour",
            Self::Huarongdao => "huarongdao",
            Self::BlocksJson => "blocks-json",
            Self::Tiles => "tiles",
            Self::Gnome => "gnome",
            Self::Arrows => "arrows",
            Self::Drexel => "drexel",
            Self::Corners => "corners",
            Self::Sizes => "sizes",
            Self::JimSlide => "jimslide",
            Self::Lumi => "lumi",
            Self::Level => "level",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// A name that no [`Format`] has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the formats are {}", Format::ALL.iter().map(|format| format.name()).collect::<Vec<_>>().join(", "))]
#[non_exhaustive]
pub struct ParseFormatError;

impl FromStr for Format {
    type Err = ParseFormatError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .iter()
            .copied()
            .find(|format| format.name().eq_ignore_ascii_case(name))
            .ok_or(ParseFormatError)
    }
}

impl Puzzle {
    /// Reads one board, in any [`Format`]. For a file of several, or to name the format, see [`BoardTexts`].
    ///
    /// ```
    /// use slidebox_core::Puzzle;
    ///
    /// assert_eq!(Puzzle::parse("8 6 7\n2 5 4\n3 0 1")?.pieces().len(), 8);
    /// assert_eq!(Puzzle::parse("start:\nab.\nab").unwrap_err().line(), 3);
    /// # Ok::<(), slidebox_core::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// With the place and the cause, if the text is not exactly one valid board.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let mut boards = BoardTexts::new(text.as_bytes());
        let first = boards.next().ok_or_else(|| ParseError::at_line(1, ParseErrorKind::MissingStart))?;
        let puzzle = first.parse()?;
        boards
            .next()
            .map_or(Ok(puzzle), |next| Err(ParseError::at_line(next.line(), ParseErrorKind::SeveralBoards)))
    }
}
