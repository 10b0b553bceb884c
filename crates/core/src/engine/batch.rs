//! Positions unpacked side by side, so that each stage of the work on them is one tight loop.

use super::{PlacementId, Shift};

/// The most positions in a batch.
pub const LANES: usize = 64;

/// For each slot, its placement in each position. Slots count from 1, between two sentinels that no piece
/// overtakes.
#[derive(Clone)]
pub struct Batch {
    /// Lanes past the last position hold valid placements of no meaning.
    pub slots: Vec<[PlacementId; LANES]>,
    /// How many positions it holds.
    pub lanes: usize,
}

/// A piece of a batch, and where it goes. One word, so that it is copied in one instruction.
#[derive(Clone, Copy, Default)]
pub(super) struct LaneMove(u64);

impl LaneMove {
    #[inline(always)]
    pub fn new(to: PlacementId, slot: usize, lane: usize) -> Self {
        Self(u64::from(to.0) << 32 | (slot * LANES + lane) as u64)
    }

    #[inline(always)]
    pub fn to(self) -> PlacementId {
        PlacementId((self.0 >> 32) as u32)
    }

    #[inline(always)]
    pub fn slot(self) -> usize {
        usize::from((self.0 as usize / LANES) as u8)
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        self.0 as usize % LANES
    }

    /// The direction of a straight move.
    #[inline(always)]
    pub fn way(self) -> usize {
        (self.0 >> 16) as usize % 4
    }

    /// The same piece, going to `to`. A direction can be given once.
    #[inline(always)]
    pub fn redirected(self, to: PlacementId, way: usize) -> Self {
        Self(u64::from(to.0) << 32 | (way as u64) << 16 | u64::from(self.0 as u32))
    }
}

impl Batch {
    pub(super) fn new(pieces: usize) -> Self {
        let mut slots = vec![[PlacementId(0); LANES]; pieces + 2];
        slots[pieces + 1] = [PlacementId(u32::MAX); LANES];
        Self { slots, lanes: 0 }
    }

    /// The placements in one slot.
    #[inline(always)]
    pub fn slot(&self, slot: usize) -> &[PlacementId] {
        &self.slots[slot][..self.lanes]
    }

    /// Where a move begins and ends.
    #[inline(always)]
    pub(super) fn shift(&self, play: LaneMove) -> Shift {
        Shift { from: self.slots.as_flattened()[usize::from(play.0 as u16)], to: play.to() }
    }

    /// Where the moving piece stands, and the pieces in the slots before and after it.
    #[inline(always)]
    pub(super) fn around(slots: &[[PlacementId; LANES]], play: LaneMove) -> [PlacementId; 3] {
        let ids = &slots.as_flattened()[play.0 as u16 as usize - LANES..][..=2 * LANES];
        [ids[0], ids[LANES], ids[2 * LANES]]
    }
}
