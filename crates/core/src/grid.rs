//! The grid: its cells, what they are made of, and the ways across it.

use std::fmt;

/// A place on the grid, counted from 0 at the top left. Cells sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Rows from the top.
    pub row: usize,
    /// Columns from the left.
    pub col: usize,
}

impl Cell {
    /// The cell at `row` and `col`.
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    /// Where the shift that takes `from` to `to` takes this cell, unless that is above or left of the grid.
    pub(crate) fn shifted(self, from: Self, to: Self) -> Option<Self> {
        Some(Self {
            row: self.row.checked_add(to.row)?.checked_sub(from.row)?,
            col: self.col.checked_add(to.col)?.checked_sub(from.col)?,
        })
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.col)
    }
}

/// A way to slide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// Towards row 0.
    Up,
    /// Away from row 0.
    Down,
    /// Towards column 0.
    Left,
    /// Away from column 0.
    Right,
}

impl Direction {
    /// Every direction, in sort order.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The way back.
    #[doc(hidden)]
    #[must_use]
    pub const fn opposite(self) -> Self {
        // They come in opposite pairs.
        Self::ALL[self as usize ^ 1]
    }

    /// The letter that stands for this direction in a move.
    pub const fn letter(self) -> char {
        match self {
            Self::Up => 'U',
            Self::Down => 'D',
            Self::Left => 'L',
            Self::Right => 'R',
        }
    }
}

/// What a cell is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Terrain {
    /// Open to every piece.
    Floor,
    /// Stops everything.
    Wall,
    /// Open only to pieces that [pass gates](crate::Piece::passes_gates).
    Gate,
    /// Part of a [`Door`](crate::Door): where the hero, or the pieces that it names, leave the board.
    Exit,
}

impl Terrain {
    /// How the native format draws this terrain.
    pub const fn symbol(self) -> &'static str {
        match self {
            Self::Floor => ".",
            Self::Wall => "#",
            Self::Gate => "=",
            Self::Exit => "@",
        }
    }

    pub(crate) fn from_symbol(symbol: &str) -> Option<Self> {
        [Self::Floor, Self::Wall, Self::Gate, Self::Exit].into_iter().find(|it| it.symbol() == symbol)
    }
}

impl fmt::Display for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Floor => "floor",
            Self::Wall => "wall",
            Self::Gate => "gate",
            Self::Exit => "exit",
        })
    }
}

/// The directions that a piece may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Axis {
    /// All four.
    Free,
    /// Left and right.
    Horizontal,
    /// Up and down.
    Vertical,
}

impl Axis {
    /// Whether a piece on this axis may slide in `direction`.
    pub const fn allows(self, direction: Direction) -> bool {
        match self {
            Self::Free => true,
            Self::Horizontal => matches!(direction, Direction::Left | Direction::Right),
            Self::Vertical => matches!(direction, Direction::Up | Direction::Down),
        }
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Free => "free",
            Self::Horizontal => "horizontal",
            Self::Vertical => "vertical",
        })
    }
}
