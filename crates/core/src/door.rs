//! The cells through which some pieces leave the board.

use crate::Cell;

/// An exit for the pieces that it names, and a wall for all others.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Door {
    /// What its cells are drawn with. That of a hero's exit is `@`.
    pub mark: String,
    /// In reading order, and never empty. Each is [`Terrain::Exit`](crate::Terrain::Exit).
    pub cells: Vec<Cell>,
    /// Ascending indices into [`Puzzle::pieces`](crate::Puzzle::pieces). There may be none.
    pub pieces: Vec<usize>,
}
