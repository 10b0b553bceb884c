//! A pattern database's distances by rank, filled by all threads at once.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

use prefetch_index::prefetch_index;
use slidebox_bfs::runtime::Workers;
use slidebox_bfs::store::DEAD_END;
use slidebox_bfs::{Bfs, Halting};
use slidebox_core::engine::{KeySlice, mix};

use super::zero_aware::Regions;

/// Hands the ranks of some keys to its second argument.
type Ranker<'a> = &'a (dyn Fn(KeySlice, &dyn Fn(&[u64])) + Sync);

/// It knows nothing of keys, so puzzles can share it.
pub struct Table {
    entries: Entries,
    /// Present if the ranks are zero-aware.
    pub regions: Option<Arc<Regions>>,
    pub len: u64,
    /// The h-value of a position that is not here.
    pub beyond: u16,
}

/// Each entry is one more than its distance, or 0.
enum Entries {
    /// A byte for every rank.
    Direct(Box<[AtomicU8]>),
    /// An open-addressed list of ranks, each above its byte. On a tight board, or around one start, as few as one
    /// rank in a million is a position.
    Hashed(Box<[AtomicU64]>),
}

impl Table {
    pub fn new(range: u64, capacity: u64, workers: &Workers) -> Halting<Self> {
        let slots = capacity + capacity / 4 + 1;
        let entries = if range <= 8 * slots {
            Entries::Direct(workers.tabulate(range as usize, |_| AtomicU8::new(0))?.into())
        } else {
            Entries::Hashed(workers.tabulate(slots as usize, |_| AtomicU64::new(0))?.into())
        };
        Ok(Self { entries, regions: None, len: 0, beyond: DEAD_END })
    }

    /// One that has been filled with `len` entries, and lacks those from the distance `beyond` on.
    pub fn direct(entries: Box<[AtomicU8]>, len: u64, beyond: Option<u16>) -> Self {
        Self { entries: Entries::Direct(entries), regions: None, len, beyond: beyond.unwrap_or(DEAD_END) }
    }

    /// Its entries, if it has one for every rank.
    pub fn entries(&self) -> Option<&[AtomicU8]> {
        if let Entries::Direct(entries) = &self.entries { Some(entries) } else { None }
    }

    /// Records the layers of `bfs` for as long as they fit.
    pub fn fill(&mut self, mut bfs: Bfs, capacity: u64, rank: Ranker) -> Halting<()> {
        while bfs.frontier() > 0 {
            let depth = bfs.depth();
            let size = bfs.frontier();
            let Some(entry) = u8::try_from(depth + 1).ok().filter(|_| self.len + size <= capacity) else {
                self.beyond = depth as u16;
                break;
            };
            bfs.each_batch(|keys| rank(keys, &|ranks| self.insert(ranks, entry)))?;
            self.len += size;
            _ = bfs.advance(None)?;
        }
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        let entries = match &self.entries {
            Entries::Direct(bytes) => bytes.len(),
            Entries::Hashed(slots) => size_of_val(&**slots),
        };
        entries + self.regions.as_ref().map_or(0, |regions| regions.bytes())
    }

    #[inline]
    pub fn get(&self, rank: u64) -> u8 {
        match &self.entries {
            Entries::Direct(bytes) => bytes[rank as usize].load(Relaxed),
            Entries::Hashed(slots) => {
                let mut words = probe(slots, rank).map(|slot| slot.load(Relaxed));
                words.find(|&word| word >> 8 == rank || word == 0).unwrap_or(0) as u8
            }
        }
    }

    #[inline]
    pub fn distance(&self, rank: u64) -> u16 {
        self.get(rank).checked_sub(1).map_or(self.beyond, u16::from)
    }

    fn insert(&self, ranks: &[u64], entry: u8) {
        self.prefetch(ranks);
        for &rank in ranks {
            let claim = |slot: &AtomicU64| {
                slot.load(Relaxed) == 0
                    && slot.compare_exchange(0, rank << 8 | u64::from(entry), Relaxed, Relaxed).is_ok()
            };
            match &self.entries {
                Entries::Direct(bytes) => bytes[rank as usize].store(entry, Relaxed),
                Entries::Hashed(slots) => assert!(probe(slots, rank).any(claim), "the table is never full"),
            }
        }
    }

    /// Lets the cache misses overlap.
    #[inline]
    pub fn prefetch(&self, ranks: &[u64]) {
        for &rank in ranks {
            match &self.entries {
                Entries::Direct(bytes) => prefetch_index(&bytes[..], rank as usize),
                Entries::Hashed(slots) => prefetch_index(&slots[..], home(slots, rank)),
            }
        }
    }
}

#[inline]
fn home(slots: &[AtomicU64], rank: u64) -> usize {
    ((u128::from(mix(mix(rank))) * slots.len() as u128) >> 64) as usize
}

#[inline]
fn probe(slots: &[AtomicU64], rank: u64) -> impl Iterator<Item = &AtomicU64> {
    slots[home(slots, rank)..].iter().chain(slots)
}
