//! Finds the moves of a batch of positions, on bitboards, with no branch that depends on one position.
//!
//! A board whose grid fits one word has its positions in vector [`lanes`]. On a larger grid every shift would cross
//! words, which measured slower than looking each step up in [`tables`], where only cells of the floor take a bit.
//! Past 320 of those the tables outgrow the cache, and each piece takes a [`walk`].

mod lanes;
mod leaving;
mod tables;
mod walk;

use std::sync::Arc;

use self::lanes::Grid;
pub(super) use self::leaving::{Leavers, WithDepartures};
use self::tables::Bitboards;
use self::walk::Steps;
use super::batch::{Batch, LaneMove};
use super::pruning::MoveOrder;
use super::{Board, LastMove, PlacementId, Simd};

/// A board's steps, in the form that one kind of [`MoveFinder`] needs.
pub(super) trait MoveTables: Send + Sync {
    fn finder(self: Arc<Self>, simd: Simd) -> Box<dyn MoveFinder>;
}

/// It keeps its buffers from batch to batch.
pub(super) trait MoveFinder: Send + Sync {
    /// Every move of the batch.
    fn find_all(&mut self, batch: &Batch) -> &[LaneMove];
    /// The same, less any that it can [prune](super::pruning) after each position's last move.
    fn find_pruned(&mut self, batch: &Batch, _order: &MoveOrder, _last_moves: &[LastMove]) -> &[LaneMove] {
        self.find_all(batch)
    }
    /// For each of `slots`, a bit for each position from which that piece can leave the board in one move.
    fn leaving(&mut self, batch: &Batch, slots: &[usize]) -> Vec<u64>;
}

pub(super) fn tabulate(board: &Arc<Board>) -> Arc<dyn MoveTables> {
    if let Some(grid) = Grid::<u32>::new(board) {
        return Arc::new(grid);
    }
    match (Grid::<u64>::new(board), board.floor.len().div_ceil(64)) {
        (Some(grid), _) => Arc::new(grid),
        (None, 1) => Arc::new(Bitboards::<1>::new(board)),
        (None, 2) => Arc::new(Bitboards::<2>::new(board)),
        (None, 3..=5) => Arc::new(Bitboards::<5>::new(board)),
        (None, _) => Arc::new(Steps::new(board)),
    }
}

/// About the memory that [`tabulate`] takes.
pub(super) fn table_bytes(board: &Board) -> usize {
    let words = match board.floor.len().div_ceil(64) {
        words @ ..=2 => words,
        3..=5 => 5,
        _ => return board.placements.len(),
    };
    let for_pruning = MoveOrder::numbers(board).unwrap_or(0) * (24 + 16 * words);
    board.placements.len() * (15 * 8 * words + 5 * size_of::<PlacementId>()) + for_pruning
}
