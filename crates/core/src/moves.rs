//! Moves as people write them.

use std::fmt;
use std::str::FromStr;

use crate::text::printable;
use crate::{Axis, Direction, MAX_CELLS, Puzzle};

/// One piece and the path that it takes, written `label:path`.
///
/// ```
/// use slidebox_core::{Direction, Move};
///
/// let corner: Move = "g:DL".parse()?;
/// assert_eq!(corner.path, [Direction::Down, Direction::Left]);
/// assert_eq!(corner.to_string(), "g:DL");
/// # Ok::<(), slidebox_core::ParseMoveError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The piece's label.
    pub piece: String,
    /// One direction for each cell travelled.
    pub path: Vec<Direction>,
}

impl Move {
    /// The path in the letters `U`, `D`, `L` and `R`.
    pub fn letters(&self) -> String {
        self.path.iter().map(|direction| direction.letter()).collect()
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", printable(&self.piece), self.letters())
    }
}

/// Text that is not a [`Move`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{}` is not a move; write a label, a colon and a path of U, D, L and R, as in `g:DL`", printable(.0))]
pub struct ParseMoveError(String);

impl FromStr for Move {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let direction = |c: char| Direction::ALL.into_iter().find(|it| it.letter() == c.to_ascii_uppercase());
        text.split_once(':')
            .filter(|(piece, path)| {
                !piece.is_empty() && !piece.contains(crate::text::is_unprintable) && !path.is_empty()
            })
            .and_then(|(piece, path)| {
                Some(Self {
                    piece: piece.to_owned(),
                    path: path.chars().map(direction).collect::<Option<_>>()?,
                })
            })
            .ok_or_else(|| ParseMoveError(text.to_owned()))
    }
}

impl Puzzle {
    /// Reads a move as [`Move`] does, or as Rush Hour solvers write it: `A+2` goes right or down along a car's axis,
    /// `A-1` left or up, and `AR2` names the direction.
    ///
    /// ```
    /// let puzzle = slidebox_core::Puzzle::parse("ooBoAABoxooooCCo")?;
    /// assert_eq!(puzzle.parse_move("B+2")?.to_string(), "B:DD");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is in neither form, or has a sign for a piece that is not locked to an axis.
    pub fn parse_move(&self, text: &str) -> Result<Move, ParseMoveError> {
        let by_distance = || {
            let head = text.trim_end_matches(|mark: char| mark.is_ascii_digit());
            let cells = text[head.len()..].parse().ok().filter(|cells| (1..=MAX_CELLS).contains(cells))?;
            let (label, way) = head.split_at_checked(head.len().checked_sub(1)?)?;
            let direction = match (way, self.pieces[self.piece_index(label)?].axis) {
                ("+", Axis::Horizontal) | ("R", _) => Direction::Right,
                ("-", Axis::Horizontal) | ("L", _) => Direction::Left,
                ("+", Axis::Vertical) | ("D", _) => Direction::Down,
                ("-", Axis::Vertical) | ("U", _) => Direction::Up,
                _ => return None,
            };
            Some(Move { piece: label.to_owned(), path: vec![direction; cells] })
        };
        text.parse().or_else(|error| by_distance().ok_or(error))
    }
}
