//! Positions unpacked side by side, so that each stage of the work on them is one tight loop.

use super::PlacementId;

/// The most positions in a batch.
pub(super) const LANES: usize = 64;

/// For each slot, its placement in each position. Slots count from 1, between two sentinels that no piece
/// overtakes.
pub(super) struct Batch {
    pub slots: Vec<[PlacementId; LANES]>,
    pub lanes: usize,
}

/// A piece of a batch, and where it goes. One word, so that it is copied in one instruction.
#[derive(Clone, Copy, Default)]
pub(super) struct LaneMove(u64);

impl LaneMove {
    #[inline(always)]
    pub fn new(to: PlacementId, slot: usize, lane: usize) -> Self {
        Self(u64::from(to.0) << 32 | (slot as u64) << 8 | lane as u64)
    }

    #[inline(always)]
    pub fn to(self) -> PlacementId {
        PlacementId((self.0 >> 32) as u32)
    }

    #[inline(always)]
    pub fn slot(self) -> usize {
        usize::from((self.0 >> 8) as u8)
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
    pub fn new(pieces: usize) -> Self {
        let mut slots = vec![[PlacementId(0); LANES]; pieces + 2];
        slots[pieces + 1] = [PlacementId(u32::MAX); LANES];
        Self { slots, lanes: 0 }
    }

    #[inline(always)]
    pub fn pieces(&self) -> usize {
        self.slots.len() - 2
    }

    /// The placements in one slot.
    #[inline(always)]
    pub fn slot(&self, slot: usize) -> &[PlacementId] {
        &self.slots[slot][..self.lanes]
    }

    /// Where the moving piece stands.
    #[inline(always)]
    pub fn origin(&self, play: LaneMove) -> PlacementId {
        self.slots[play.slot()][play.lane()]
    }

    /// Where the moving piece stands, and whether the move would put the placements out of order.
    #[inline(always)]
    pub fn inspect(slots: &[[PlacementId; LANES]], play: LaneMove) -> (PlacementId, bool) {
        let around = &slots[..play.slot() + 2][play.slot() - 1..];
        let (before, own, after) = (around[0][play.lane()], around[1][play.lane()], around[2][play.lane()]);
        (own, (play.to() > after) | (play.to() < before))
    }
}
