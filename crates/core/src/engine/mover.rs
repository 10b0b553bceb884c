//! The moves of positions that are never packed into keys, as in a beam.

use super::batch::{Batch, LANES};
use super::movegen::{Leavers, MoveFinder};
use super::{PlacementId, Shift};

/// Finds the moves of a few positions at a time, for one thread.
pub struct Mover {
    batch: Batch,
    finder: Box<dyn MoveFinder>,
    leavers: Leavers,
}

impl Mover {
    pub(super) fn new(pieces: usize, finder: Box<dyn MoveFinder>, leavers: Leavers) -> Self {
        Self { batch: Batch::new(pieces), finder, leavers }
    }

    /// Takes up to [`LANES`] positions, one after another. The placements of each are in order of class.
    pub fn load(&mut self, positions: &[PlacementId]) {
        let pieces = self.batch.slots.len() - 2;
        self.batch.lanes = positions.len() / pieces;
        for (lane, ids) in (0..LANES).zip(positions.chunks_exact(pieces)) {
            for (slot, &id) in self.batch.slots[1..].iter_mut().zip(ids) {
                slot[lane] = id;
            }
        }
    }

    /// Each move, with the index of its position.
    #[inline]
    pub fn moves(&mut self) -> impl Iterator<Item = (usize, Shift)> {
        let batch = &self.batch;
        self.finder.find_all(batch).iter().map(|&play| (play.lane(), batch.shift(play)))
    }

    /// The index of the first position that the last piece can leave in one move.
    pub fn first_leaving(&mut self) -> Option<usize> {
        let lane = self.leavers.finished(&mut *self.finder, &self.batch).trailing_zeros() as usize;
        (lane < self.batch.lanes).then_some(lane)
    }

    /// A bit for each such position of `batch`.
    pub(super) fn finished(&mut self, batch: &Batch) -> u64 {
        self.leavers.finished(&mut *self.finder, batch)
    }

    /// A bit for each position of `batch` that any piece can leave in one move.
    pub fn any_leaving(&mut self, batch: &Batch) -> u64 {
        self.leavers.any_leaving(&mut *self.finder, batch)
    }
}
