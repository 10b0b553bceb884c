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

/// A piece of a batch, and where it goes.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub(super) struct Hop {
    pub to: PlacementId,
    pub slot: u8,
    pub lane: u8,
    /// The direction, if the move is a straight one.
    pub way: u16,
}

impl Hop {
    /// The remainder spares a bounds check.
    #[inline(always)]
    pub fn lane(self) -> usize {
        usize::from(self.lane) % LANES
    }

    #[inline(always)]
    pub fn slot(self) -> usize {
        self.slot.into()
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

    /// Whether the hop would leave the position's placements out of order.
    #[inline(always)]
    pub fn overtakes(&self, hop: Hop) -> bool {
        (hop.to > self.slots[hop.slot() + 1][hop.lane()]) | (hop.to < self.slots[hop.slot() - 1][hop.lane()])
    }
}
