//! Positions unpacked side by side, so that each stage of the work on them is one tight loop.

use super::atlas::PlacementId;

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
pub(super) struct Hop(u64);

impl Hop {
    #[inline(always)]
    pub fn new(to: PlacementId, slot: usize, lane: usize) -> Self {
        Self(u64::from(to) << 32 | (slot as u64) << 8 | lane as u64)
    }

    #[inline(always)]
    pub fn to(self) -> PlacementId {
        (self.0 >> 32) as PlacementId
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
        Self(u64::from(to) << 32 | (way as u64) << 16 | u64::from(self.0 as u32))
    }
}

impl Batch {
    pub fn new(pieces: usize) -> Self {
        let mut slots = vec![[0; LANES]; pieces + 2];
        slots[pieces + 1] = [PlacementId::MAX; LANES];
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

    /// Where the hopping piece stands.
    #[inline(always)]
    pub fn origin(&self, hop: Hop) -> PlacementId {
        self.slots[hop.slot()][hop.lane()]
    }

    /// Where the hopping piece stands, and whether the hop would put the placements out of order.
    #[inline(always)]
    pub fn inspect(slots: &[[PlacementId; LANES]], hop: Hop) -> (PlacementId, bool) {
        let around = &slots[..hop.slot() + 2][hop.slot() - 1..];
        let (before, own, after) = (around[0][hop.lane()], around[1][hop.lane()], around[2][hop.lane()]);
        (own, (hop.to() > after) | (hop.to() < before))
    }
}
