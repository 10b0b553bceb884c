//! Rectangles of single tiles, which can always be solved a row or a column at a time.

mod beam;
mod domain;
mod placing;

use slidebox_core::Axis;
use slidebox_core::engine::{Board, Finish, PlacementId, Shift};

use crate::heuristic::parity_forbids;

/// A board whose pieces are single cells that can each go anywhere on a rectangle of at least two by two.
pub struct Tiles {
    rows: usize,
    cols: usize,
    /// By cell, the class of the tile that starts there.
    start: Vec<Option<usize>>,
    /// By cell, the class that the goal wants there.
    goal: Vec<Option<usize>>,
}

impl Tiles {
    pub fn recognise(board: &Board) -> Option<Self> {
        let (Finish::Goal(goals), [first, .., last]) = (&board.finish, &board.floor[..]) else {
            return None;
        };
        let rows = last.row + 1 - first.row;
        let cols = (last.col + 1).checked_sub(first.col)?;
        let cells = board.floor.len();
        let is_rectangle = rows.min(cols) >= 2
            && rows * cols == cells
            && board.floor.iter().all(|cell| (first.col..=last.col).contains(&cell.col));
        let are_tiles = board.placements.len() == board.classes.len() * cells
            && board
                .puzzle
                .pieces()
                .iter()
                .all(|piece| piece.cells().len() == 1 && piece.axis() == Axis::Free);
        (is_rectangle && are_tiles && board.start.len() < cells).then(|| Self {
            rows,
            cols,
            start: by_cell(board, &board.start),
            goal: by_cell(board, goals.iter().find(|goal| !parity_forbids(board, goal)).unwrap_or(&goals[0])),
        })
    }

    /// The fewer of its rows and its columns.
    pub fn shorter_side(&self) -> usize {
        self.rows.min(self.cols)
    }

    /// The same tiles, begun at the placements `ids`.
    fn starting_at(&self, board: &Board, ids: &[PlacementId]) -> Self {
        Self { start: by_cell(board, ids), goal: self.goal.clone(), ..*self }
    }

    /// The move of a tile of `class` between two cells, on a board of this many.
    #[inline]
    fn shift(cells: usize, class: usize, from: usize, to: usize) -> Shift {
        let placement = |cell| PlacementId((class * cells + cell) as u32);
        Shift { from: placement(from), to: placement(to) }
    }

    fn distance(&self, from: usize, to: usize) -> usize {
        self.gap(from, to).iter().sum()
    }

    /// The rows and the columns between two cells.
    fn gap(&self, from: usize, to: usize) -> [usize; 2] {
        [(from / self.cols).abs_diff(to / self.cols), (from % self.cols).abs_diff(to % self.cols)]
    }

    /// The cells in the order of solving: edges, which keep the rest near a square, and last the two by two
    /// around the blank's `home`.
    fn lines(&self, home: usize) -> Vec<Vec<usize>> {
        let mut rows = 0..self.rows;
        let mut cols = 0..self.cols;
        let mut lines = Vec::new();
        let peel = |range: &mut std::ops::Range<usize>, spared: usize| {
            if spared - range.start >= range.end - 1 - spared { range.next() } else { range.next_back() }
        };
        while rows.len().max(cols.len()) > 2 {
            lines.extend(if rows.len() >= cols.len() {
                peel(&mut rows, home / self.cols)
                    .map(|row| cols.clone().map(|col| row * self.cols + col).collect())
            } else {
                peel(&mut cols, home % self.cols)
                    .map(|col| rows.clone().map(|row| row * self.cols + col).collect())
            });
        }
        lines.push(rows.flat_map(|row| cols.clone().map(move |col| row * self.cols + col)).collect());
        lines
    }

    /// A cell that the goal leaves free, for the blank to end on.
    fn home(&self) -> usize {
        self.goal.iter().rposition(Option::is_none).expect("there are fewer tiles than cells")
    }
}

/// The class that `ids` have on each cell.
fn by_cell(board: &Board, ids: &[PlacementId]) -> Vec<Option<usize>> {
    let mut classes = vec![None; board.floor.len()];
    ids.iter().map(|&id| &board[id]).for_each(|tile| classes[tile.cells[0]] = Some(tile.class));
    classes
}
