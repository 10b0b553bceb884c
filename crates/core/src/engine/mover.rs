//! The moves of positions that are never packed into keys, as in a beam.

use super::batch::{Batch, LANES};
use super::movegen::MoveFinder;
use super::{PlacementId, Shift};

/// Finds the moves of a few positions at a time, for one thread.
pub struct Mover {
    batch: Batch,
    finder: Box<dyn MoveFinder>,
    /// The slot of the piece that may leave by an exit.
    hero: Option<usize>,
}

impl Mover {
    pub(super) fn new(pieces: usize, finder: Box<dyn MoveFinder>, hero: Option<usize>) -> Self {
        Self { batch: Batch::new(pieces), finder, hero }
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

    /// The index of the first position that is one move from leaving by an exit.
    pub fn first_leaving(&mut self) -> Option<usize> {
        let lane = self.finder.leaving(&self.batch, self.hero?).trailing_zeros() as usize;
        (lane < self.batch.lanes).then_some(lane)
    }
}
