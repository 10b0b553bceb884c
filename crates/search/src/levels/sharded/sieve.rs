//! Finds the new keys among the neighbours posted to one shard.
//!
//! An open-addressed table, probed in rounds so that nothing branches: a key whose slot holds another key
//! waits for the next round, which tries the next slot. Equal keys try the same slots, so they meet.

use std::hint::select_unpredictable;
use std::mem;

use prefetch_index::prefetch_index;
use slidebox_core::engine::{Key, Pile};

use crate::context::{Context, Lease};
use crate::error::Halting;

/// The keys probed between checks that the table has room.
const BATCH: usize = 1024;

pub struct Sieve<K> {
    table: Vec<K>,
    /// The keys in the table, as they came. The first `known` were excluded, not offered.
    held: Pile<K>,
    known: usize,
    waiting: [Pile<K>; 2],
    lease: Lease,
}

impl<K: Key> Sieve<K> {
    pub fn new(context: &Context) -> Self {
        let (held, waiting) = (Pile::new(K::NONE), [K::NONE; 2].map(Pile::new));
        Self { table: Vec::new(), held, known: 0, waiting, lease: context.memory.charge(0) }
    }

    /// Forgets everything, and gets ready for about `expected` distinct keys.
    pub fn reset(&mut self, expected: usize) -> Halting<()> {
        self.held.clear();
        self.known = 0;
        self.empty_table(expected)
    }

    /// Marks keys as known. It must come before any are offered.
    pub fn exclude(&mut self, keys: &[K]) -> Halting<()> {
        self.offer(keys)?;
        self.known = self.held.len();
        Ok(())
    }

    /// Keeps the keys that are neither known nor offered before.
    pub fn offer(&mut self, keys: &[K]) -> Halting<()> {
        for batch in keys.chunks(BATCH) {
            if self.held.len() + batch.len() > self.table.len() / 4 * 3 {
                let held = mem::replace(&mut self.held, Pile::new(K::NONE));
                self.empty_table(held.len() + batch.len())?;
                self.insert(&held[..self.known]);
                self.insert(&held[self.known..]);
            }
            self.insert(batch);
        }
        Ok(())
    }

    pub fn fresh(&self) -> &[K] {
        &self.held[self.known..]
    }

    fn empty_table(&mut self, keys: usize) -> Halting<()> {
        let slots = (keys * 5 / 2 + 4).next_power_of_two();
        self.lease.resize(2 * slots.max(self.table.capacity()) * size_of::<K>())?;
        self.table.clear();
        self.table.resize(slots, K::NONE);
        Ok(())
    }

    fn insert(&mut self, keys: &[K]) {
        let [waiting, still_waiting] = &mut self.waiting;
        probe(&mut self.table, 0, keys, &mut self.held, waiting);
        // Triangular offsets reach every slot, and soon leave a crowded stretch.
        for round in 1.. {
            if waiting.is_empty() {
                break;
            }
            probe(&mut self.table, round * (round + 1) / 2, waiting, &mut self.held, still_waiting);
            mem::swap(waiting, still_waiting);
        }
    }
}

fn probe<K: Key>(table: &mut [K], offset: usize, keys: &[K], held: &mut Pile<K>, waiting: &mut Pile<K>) {
    let (mut held, mut waiting) = (held.tail(keys.len()), waiting.refill(keys.len()));
    let Some(mask) = table.len().checked_sub(1) else { return };
    for (index, &key) in keys.iter().enumerate() {
        prefetch_index(keys, index + 128);
        let slot = &mut table[(key.scrambled() as usize).wrapping_add(offset) & mask];
        let is_vacant = *slot == K::NONE;
        let tenant = select_unpredictable(is_vacant, key, *slot);
        *slot = tenant;
        held.push_if(key, is_vacant);
        waiting.push_if(key, tenant != key);
    }
}
