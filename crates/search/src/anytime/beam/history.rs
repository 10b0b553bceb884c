//! What a beam remembers of its earlier layers.
//!
//! The tables have a fixed size and are indexed by hash. A collision can cost a beam a good position, but cannot
//! make its path wrong.

use slidebox_bfs::Halting;
use slidebox_bfs::runtime::{Budget, Lease, Workers};

use super::{KINDS, Node, Penalty};

/// The tables have this many slots for each position of a layer, so they remember about as many layers.
const SLOTS_PER_POSITION: usize = 32;
const LEAST_SLOTS: usize = 1 << 15;
/// Niches are far fewer than positions.
const MOST_NICHES: usize = 1 << 20;

pub struct History {
    /// Fingerprints of kept positions. Once a beam drops any, the last two layers do not keep it from circling.
    closed: Vec<u16>,
    /// By niche, the positions that have been kept there.
    visits: Vec<u32>,
    /// The kinds of niche whose visits count.
    kinds: Vec<usize>,
    _lease: Lease,
}

impl History {
    pub const BYTES_PER_POSITION: usize = 8 * SLOTS_PER_POSITION;

    pub fn new(width: usize, penalties: [Penalty; KINDS], memory: &Budget) -> Halting<Self> {
        let slots = (SLOTS_PER_POSITION * width.min(1 << 20)).next_power_of_two().max(LEAST_SLOTS);
        let kinds: Vec<_> = (0..penalties.len()).filter(|&kind| penalties[kind].memory > 0.0).collect();
        let niches = if kinds.is_empty() { 1 } else { slots.min(MOST_NICHES) };
        let lease = memory.reserve(slots * size_of::<u16>() + niches * size_of::<u32>())?;
        Ok(Self { closed: vec![0; slots], visits: vec![0; niches], kinds, _lease: lease })
    }

    #[inline]
    pub fn knows(&self, hash: u64) -> bool {
        self.closed[hash as usize & (self.closed.len() - 1)] == fingerprint(hash)
    }

    #[inline]
    pub fn visits(&self, niche: u32) -> u32 {
        self.visits[niche as usize & (self.visits.len() - 1)]
    }

    #[inline]
    pub fn visit(&mut self, niche: u32) {
        visit(&mut self.visits, niche);
    }

    pub fn remember(&mut self, kept: &[Node], workers: &Workers) -> Halting<()> {
        let Self { closed, visits, kinds, .. } = self;
        let close = || {
            let mask = closed.len() - 1;
            for node in kept {
                closed[node.hash as usize & mask] = fingerprint(node.hash);
            }
            Ok(())
        };
        let count = || {
            for niches in kept.iter().map(Node::niches) {
                for &kind in &*kinds {
                    visit(visits, niches[kind]);
                }
            }
            Ok(())
        };
        workers.join(kept.len() as u64 / 4, close, count).map(drop)
    }
}

#[inline]
fn visit(visits: &mut [u32], niche: u32) {
    let slot = niche as usize & (visits.len() - 1);
    visits[slot] = visits[slot].saturating_add(1);
}

/// Bits of the hash that do not choose the slot.
#[inline]
fn fingerprint(hash: u64) -> u16 {
    ((hash >> 48) as u16).max(1)
}
