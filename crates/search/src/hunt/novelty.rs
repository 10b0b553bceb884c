//! Tells positions that show something new from those that only recombine what has been seen.
//!
//! Most positions differ from a known one by the shuffling of unrelated pieces, so only those near the
//! scene of the work are looked at. A position is fresh if they stand in a new arrangement, and the more
//! so the more pairs of them have never stood together. Only pairs with the piece that has just moved can
//! be new. Both are remembered in one table of hashed bits, where a collision only costs priority.

use slidebox_core::engine::{Atlas, Key, PlacementId};

use super::guide::signature;
use super::outlook::{Point, centre};
use crate::context::{Context, Lease};
use crate::error::Halting;

pub struct Novelty {
    seen: Vec<u64>,
    /// The middle and the signature of each placement.
    placements: Vec<(Point, u32)>,
    /// How many rows or columns from the scene a piece may be, and still count.
    radius: u16,
    _lease: Lease,
}

impl Novelty {
    pub fn new(context: &Context, atlas: &Atlas, radius: u16, max_bytes: usize) -> Halting<Self> {
        let words = 1 << (max_bytes / 8).max(1).ilog2();
        let lease = context.memory.reserve(8 * (words + atlas.placements.len()))?;
        let placements =
            (0..).zip(&atlas.placements).map(|(id, place)| (centre(atlas, &place.cells), signature(id)));
        Ok(Self { seen: vec![0; words], placements: placements.collect(), radius, _lease: lease })
    }

    /// Records a position, and says how little it adds to the others of its `group` and its `niche`.
    pub fn staleness(
        &mut self,
        [group, niche]: [u32; 2],
        scene: Point,
        moved: PlacementId,
        ids: &[PlacementId],
    ) -> u8 {
        let hash =
            |high: u32, low: u32| (u64::from(high) << 32 | u64::from(low)).scrambled().scrambled() as usize;
        // The pairs of one placement lie together, and so share cache lines.
        let (row, mut arrangement, mut new_pairs) = (hash(group, moved), 0, 0);
        for &id in ids {
            let (middle, signature) = self.placements[id as usize];
            if middle[0].abs_diff(scene[0]).max(middle[1].abs_diff(scene[1])) <= self.radius {
                arrangement ^= signature;
                new_pairs += u8::from(self.insert(row.wrapping_add(id as usize)));
            }
        }
        if self.insert(hash(niche, arrangement)) { (u8::MAX - 1).saturating_sub(new_pairs) } else { u8::MAX }
    }

    /// Sets a bit, and says whether it was clear.
    fn insert(&mut self, bit: usize) -> bool {
        let index = (bit / 64) & (self.seen.len() - 1);
        let was_clear = self.seen[index] >> (bit % 64) & 1 == 0;
        self.seen[index] |= 1 << (bit % 64);
        was_clear
    }
}
