//! A rigid, labelled set of cells.

use crate::{Axis, Cell};

/// A piece of a [`Puzzle`](crate::Puzzle), where it starts.
///
/// A piece is located by its *anchor*: the first of its cells in reading order, which need not be the corner
/// of its bounding box.
///
/// ```text
/// .A    `A` marks the anchor
/// aa
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub(crate) label: String,
    pub(crate) cells: Vec<Cell>,
    pub(crate) axis: Axis,
    pub(crate) class: usize,
    pub(crate) passes_gates: bool,
}

impl Piece {
    /// The piece's name in the input. It holds no space, colon or control character.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The cells covered at the start, in reading order. Never empty.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The anchor at the start.
    pub fn anchor(&self) -> Cell {
        self.cells[0]
    }

    /// The cells covered with the anchor at `anchor`, or `None` if one would lie left of column 0.
    ///
    /// A piece does not know the grid's size: the cells may lie past its right or bottom edge.
    pub fn cells_at(&self, anchor: Cell) -> Option<Vec<Cell>> {
        self.cells.iter().map(|cell| cell.shifted(self.anchor(), anchor)).collect()
    }

    /// The directions that the piece may take.
    pub fn axis(&self) -> Axis {
        self.axis
    }

    /// A number shared by interchangeable pieces. Classes count from 0, in order of their first pieces.
    pub fn class(&self) -> usize {
        self.class
    }

    /// Whether the piece may cover gates. The answer is the same for its whole class.
    pub fn passes_gates(&self) -> bool {
        self.passes_gates
    }

    /// Whether the two pieces have one shape and one axis.
    pub(crate) fn resembles(&self, other: &Self) -> bool {
        self.axis == other.axis && self.cells_at(other.anchor()).is_some_and(|cells| cells == other.cells)
    }
}
