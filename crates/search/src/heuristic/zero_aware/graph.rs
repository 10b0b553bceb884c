//! The moves between regions, and the breadth-first search over them that fills a table.
//!
//! It does not run on the level loop. The table itself tells what is new, and a region's entries lie side by side and
//! share their moves, so an entry takes about a tenth of the time.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use slidebox_bfs::Halting;
use slidebox_bfs::runtime::{Monitor, Workers};
use slidebox_core::engine::BranchlessVec;

use super::{PLACE_BITS, Regions};
use crate::heuristic::Table;

/// A worker takes regions with about this many entries at a time.
const CHUNK_ENTRIES: usize = 1 << 15;
/// Looking at this many entries takes about as long as the level loop does for a position.
const ENTRIES_PER_POSITION: usize = 32;

pub struct Graph {
    /// The moves of region `n` are `moves[starts[n]..starts[n + 1]]`.
    pub(super) starts: Vec<u32>,
    pub(super) moves: Vec<u32>,
}

/// A table that is being filled. Each entry is one more than its distance, or 0.
///
/// A move changes the colour of one covered cell. So no region is both read and written for one layer, and workers
/// that meet at an entry write the same value.
struct Filling<'a> {
    graph: &'a Graph,
    regions: &'a Regions,
    entries: &'a [AtomicU8],
    /// By region, its greatest entry.
    greatest: Vec<AtomicU8>,
}

impl Graph {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.moves[..])
    }

    /// The distance of every abstract position from the nearest of the ranks `seeds`.
    pub fn distances(
        &self,
        regions: &Regions,
        seeds: &[u64],
        workers: &Workers,
        monitor: &Monitor,
    ) -> Halting<Table> {
        let orders = regions.orders as usize;
        let zeros = |len: u64| workers.tabulate(len as usize, |_| AtomicU8::new(0));
        let entries: Box<[_]> = zeros(regions.range())?.into();
        let filling = Filling { graph: self, regions, entries: &entries, greatest: zeros(regions.len)? };
        for &seed in seeds {
            entries[seed as usize].store(1, Relaxed);
            filling.greatest[seed as usize / orders].store(1, Relaxed);
        }
        let mut len = 0;
        for entry in 1..u8::MAX {
            let has_entry = |&region: &usize| filling.greatest[region].load(Relaxed) == entry;
            let active: Vec<_> = (0..filling.greatest.len()).filter(has_entry).collect();
            if active.is_empty() {
                return Ok(Table::direct(entries, len, None));
            }
            let chunks = active.chunks(CHUNK_ENTRIES.div_ceil(orders));
            let positions = (active.len() * orders / ENTRIES_PER_POSITION) as u64;
            let sizes = workers.map(chunks, positions, |chunk| Ok(filling.expand(chunk, entry)))?;
            let size = sizes.iter().sum();
            monitor.add_visited(size);
            len += size;
        }
        Ok(Table::direct(entries, len, Some(u8::MAX.into())))
    }
}

impl Filling<'_> {
    /// Expands the positions of these regions that have `entry`, and says how many they are.
    fn expand(&self, regions: &[usize], entry: u8) -> u64 {
        let Graph { starts, moves } = self.graph;
        let orders = self.regions.orders as usize;
        let entries_of = |region: usize| &self.entries[region * orders..][..orders];
        let mut frontier = BranchlessVec::new(0_u16);
        let mut size = 0;
        for &region in regions {
            let mut tail = frontier.refill(orders);
            for (order, own) in entries_of(region).iter().enumerate() {
                tail.push_if(order as u16, own.load(Relaxed) == entry);
            }
            drop(tail);
            size += frontier.len() as u64;
            for &play in &moves[starts[region] as usize..starts[region + 1] as usize] {
                let target = (play >> PLACE_BITS) as usize;
                let reordered = self.regions.reordered(play as usize % (1 << PLACE_BITS));
                let entries = entries_of(target);
                let mut is_any_new = false;
                for &order in &*frontier {
                    let slot = &entries[usize::from(reordered[usize::from(order)])];
                    let old = slot.load(Relaxed);
                    slot.store(select_unpredictable(old == 0, entry + 1, old), Relaxed);
                    is_any_new |= old == 0;
                }
                if is_any_new {
                    self.greatest[target].store(entry + 1, Relaxed);
                }
            }
        }
        size
    }
}
