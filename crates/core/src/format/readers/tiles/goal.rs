//! The goals that tile puzzles usually have.

use crate::Cell;

/// Where the tiles must end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TileGoal {
    /// In reading order, and then the blank.
    BlankLast,
    /// In reading order, after the blank.
    BlankFirst,
    /// In a clockwise spiral.
    Snail,
}

impl TileGoal {
    /// The cell of the blank, and then of each tile.
    pub(super) fn homes(self, (rows, cols): (usize, usize)) -> Vec<Cell> {
        let mut cells: Vec<_> = (0..rows * cols).map(|index| Cell::new(index / cols, index % cols)).collect();
        if self == Self::Snail {
            // A ring at a time: along its top and right, and back along its bottom and left.
            cells.sort_by_key(|&Cell { row, col }| {
                let ring = row.min(col).min(rows - 1 - row).min(cols - 1 - col);
                let is_outward = row == ring || col == cols - 1 - ring;
                (ring, if is_outward { row + col } else { 2 * (rows + cols) - row - col })
            });
        }
        cells.rotate_right(usize::from(self != Self::BlankFirst));
        cells
    }

    /// Whether it can be reached from the cell of the blank and of each tile, on at least two rows and columns.
    pub(super) fn is_reachable(self, start: &[Cell], size: (usize, usize)) -> bool {
        let parity = |cells: &[Cell]| {
            let inversions =
                (0..cells.len()).flat_map(|a| (0..a).filter(move |&b| cells[b] > cells[a])).count();
            (inversions + cells[0].row + cells[0].col) % 2
        };
        parity(start) == parity(&self.homes(size))
    }

    /// The other goals, and whether the start can reach each.
    pub(super) fn others(self, start: &[Cell], size: (usize, usize)) -> Vec<(Self, bool)> {
        let others =
            [Self::BlankLast, Self::BlankFirst, Self::Snail].into_iter().filter(|&goal| goal != self);
        others.map(|goal| (goal, goal.is_reachable(start, size))).collect()
    }
}
