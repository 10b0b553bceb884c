//! The exact distance to the goal of every position of a pattern: the puzzle with only some of its pieces.

use std::iter::repeat_with;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

use prefetch_index::prefetch_index;
use slidebox_core::engine::{Key, Space};

use super::DEAD_END;
use super::arrangements::each_finished;
use super::patterns::Pattern;
use crate::bfs::Bfs;
use crate::error::Halting;
use crate::runtime::Lease;
use crate::store::{Positions, Resources};

/// What an entry may take, with the layers that fill it.
pub const BYTES_PER_ENTRY: u64 = 32;
const VACANT: u64 = u64::MAX;
/// The slots that are fetched together, so that their cache misses overlap.
const BATCH: usize = 32;

/// An open-addressed map, filled by all threads at once.
pub struct PatternDatabase {
    /// The stretches of a key that hold the pattern's pieces.
    stretches: Vec<Range<u32>>,
    keys: Box<[AtomicU64]>,
    distances: Box<[AtomicU8]>,
    len: u64,
    /// The h-value of a position that is not here.
    beyond: u16,
    _lease: Lease,
}

impl PatternDatabase {
    /// Searches back from all the solved arrangements. `None` if even those are too many.
    pub fn new<K: Key>(resources: Resources, space: &Space<K>, pattern: &Pattern) -> Halting<Option<Self>> {
        let (Resources { memory, stop, .. }, abstraction) = (resources, space.restricted(&pattern.classes));
        let slots = (pattern.capacity + pattern.capacity / 4 + 1) as usize;
        let (lease, mut seeds, mut seeds_lease) = (memory.reserve(9 * slots)?, Vec::new(), memory.charge(0));
        let listed = each_finished(space.board(), &pattern.classes, 64 * pattern.capacity, |ids| {
            seeds.push(abstraction.encode(ids));
            let may_go_on = seeds.len() % 4096 != 0
                || stop.poll().and_then(|()| seeds_lease.resize(2 * size_of_val(&seeds[..]))).is_ok();
            (may_go_on && seeds.len() as u64 <= pattern.capacity).then_some(())
        });
        drop(seeds_lease);
        if listed.is_none() {
            return stop.poll().map(|()| None);
        }
        let mut database = Self {
            stretches: stretches(space, &pattern.classes),
            keys: repeat_with(|| VACANT.into()).take(slots).collect(),
            distances: repeat_with(AtomicU8::default).take(slots).collect(),
            len: 0,
            beyond: DEAD_END,
            _lease: lease,
        };
        let mut bfs = Bfs::new(resources, Positions::counting(&abstraction), seeds);
        loop {
            let (depth, size) = (bfs.depth(), bfs.frontier());
            let Some(distance) = u8::try_from(depth).ok().filter(|_| database.len + size <= pattern.capacity)
            else {
                database.beyond = depth as u16;
                break;
            };
            bfs.each_batch(|keys| database.insert(keys, distance))?;
            database.len += size;
            // All that the next layer could tell is that it does not fit.
            if database.len + size > pattern.capacity && size > 64 {
                database.beyond = depth as u16 + 1;
                break;
            }
            if bfs.advance(None)?.is_break() {
                break;
            }
        }
        Ok(Some(database))
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// Adds each key's distance to its sum.
    pub fn add_distances<K: Key>(&self, keys: &[K], sums: &mut [u16]) {
        let mut sums = sums.iter_mut();
        self.probe_each(keys, |code, mut slot| {
            let distance = loop {
                match self.keys[slot].load(Relaxed) {
                    held if held == code => break self.distances[slot].load(Relaxed).into(),
                    VACANT => break self.beyond,
                    _ => slot = self.after(slot),
                }
            };
            sums.next().into_iter().for_each(|sum| *sum = sum.saturating_add(distance));
        });
    }

    fn insert<K: Key>(&self, keys: &[K], distance: u8) {
        self.probe_each(keys, |code, mut slot| {
            let claim = |slot: &AtomicU64| {
                slot.load(Relaxed) == VACANT && slot.compare_exchange(VACANT, code, Relaxed, Relaxed).is_ok()
            };
            while !claim(&self.keys[slot]) {
                slot = self.after(slot);
            }
            self.distances[slot].store(distance, Relaxed);
        });
    }

    /// Calls `probe` with each key's pattern, as one word, and its first slot.
    #[inline]
    fn probe_each<K: Key>(&self, keys: &[K], mut probe: impl FnMut(u64, usize)) {
        let mut fetched = [(0, 0); BATCH];
        for keys in keys.chunks(BATCH) {
            for (&key, fetched) in keys.iter().zip(&mut fetched) {
                let code = self.stretches.iter().fold(0, |code, bits| {
                    code << bits.len() | key.bits_from(bits.start) & ((1 << bits.len()) - 1)
                });
                let slot = ((u128::from(code.hash64().hash64()) * self.keys.len() as u128) >> 64) as usize;
                prefetch_index(&self.keys[..], slot);
                prefetch_index(&self.distances[..], slot);
                *fetched = (code, slot);
            }
            fetched[..keys.len()].iter().for_each(|&(code, slot)| probe(code, slot));
        }
    }

    #[inline]
    fn after(&self, slot: usize) -> usize {
        if slot + 1 == self.keys.len() { 0 } else { slot + 1 }
    }
}

fn stretches<K: Key>(space: &Space<K>, classes: &[usize]) -> Vec<Range<u32>> {
    let mut fields: Vec<_> = classes.iter().map(|&class| space.class_bits(class)).collect();
    fields.retain(|field| !field.is_empty());
    fields.sort_by_key(|field| field.start);
    fields.chunk_by(|a, b| a.end == b.start).map(|run| run[0].start..run[run.len() - 1].end).collect()
}
