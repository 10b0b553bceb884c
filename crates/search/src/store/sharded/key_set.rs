//! Finds the new keys among the neighbours that belong to one shard.
//!
//! An open-addressed table, probed in rounds so that nothing branches: a key whose slot holds another key
//! waits for the next round, which tries another slot. Equal keys try the same slots, so they meet. Slots
//! hold indices, so the table is small and sparse however wide the keys are.

use std::hint::select_unpredictable;
use std::mem;

use prefetch_index::prefetch_index;
use slidebox_core::engine::{BranchlessVec, Key};

use crate::error::Halting;
use crate::runtime::{Budget, Lease};

/// The keys probed between checks that the table has room.
const BATCH: usize = 1024;
const VACANT: u32 = u32::MAX;

pub struct KeySet<K> {
    table: Vec<u32>,
    /// The first `len` are the keys in the table, as they came. The first `known` were excluded, not offered.
    held: Vec<K>,
    len: usize,
    known: usize,
    waiting: [BranchlessVec<K>; 2],
    lease: Lease,
}

impl<K: Key> KeySet<K> {
    /// About the most memory that a key takes here.
    pub const BYTES_PER_KEY: u64 = 2 * size_of::<K>() as u64 + 24;

    pub fn new(memory: &Budget) -> Self {
        let waiting = [K::ZERO; 2].map(BranchlessVec::new);
        let lease = memory.charge(0);
        Self { table: Vec::new(), held: Vec::new(), len: 0, known: 0, waiting, lease }
    }

    /// Forgets everything, and gets ready for about `expected` distinct keys.
    pub fn reset(&mut self, expected: usize) -> Halting<()> {
        self.len = 0;
        self.known = 0;
        self.rebuild(expected)
    }

    /// Marks keys as known. It must come before any are offered.
    pub fn exclude(&mut self, keys: &[K]) -> Halting<()> {
        self.offer(keys)?;
        self.known = self.len;
        Ok(())
    }

    /// Keeps the keys that are neither known nor offered before.
    pub fn offer(&mut self, keys: &[K]) -> Halting<()> {
        for batch in keys.chunks(BATCH) {
            let most = self.len + batch.len();
            if most > self.table.len() / 2 {
                self.rebuild(most)?;
            }
            if most >= self.held.len() {
                self.account(self.table.len(), most + most / 2 + 1)?;
                self.held.reserve_exact(most + most / 2 + 1 - self.held.len());
                self.held.resize(self.held.capacity(), K::ZERO);
            }
            let [waiting, still_waiting] = &mut self.waiting;
            self.len = probe(&mut self.table, 0, batch, &mut self.held, self.len, waiting);
            for round in 1.. {
                if waiting.is_empty() {
                    break;
                }
                self.len =
                    probe(&mut self.table, offset(round), waiting, &mut self.held, self.len, still_waiting);
                mem::swap(waiting, still_waiting);
            }
        }
        Ok(())
    }

    pub fn fresh(&self) -> &[K] {
        &self.held[self.known..self.len]
    }

    fn rebuild(&mut self, keys: usize) -> Halting<()> {
        let slots = (3 * keys + 4).next_power_of_two();
        self.account(slots, 0)?;
        self.table.clear();
        self.table.reserve_exact(slots);
        self.table.resize(slots, VACANT);
        for (index, key) in (0..).zip(&self.held[..self.len]) {
            let mut tries = (0..).map(|round| (key.hash64() as usize).wrapping_add(offset(round)) % slots);
            let slot = tries.find(|&slot| self.table[slot] == VACANT).expect("the table is sparse");
            self.table[slot] = index;
        }
        Ok(())
    }

    fn account(&mut self, slots: usize, keys: usize) -> Halting<()> {
        self.lease.resize(4 * slots.max(self.table.capacity()) + size_of::<K>() * keys.max(self.held.len()))
    }
}

/// Triangular offsets reach every slot, and soon leave a crowded stretch.
fn offset(round: usize) -> usize {
    round * (round + 1) / 2
}

/// Tries one slot for each key, and returns how many keys are then held.
#[expect(clippy::needless_bitwise_bool, reason = "`&&` may be compiled as a branch")]
fn probe<K: Key>(
    table: &mut [u32],
    offset: usize,
    keys: &[K],
    held: &mut [K],
    mut len: usize,
    waiting: &mut BranchlessVec<K>,
) -> usize {
    let mut waiting = waiting.refill(keys.len());
    let Some(mask) = table.len().checked_sub(1) else { return len };
    for (index, &key) in keys.iter().enumerate() {
        prefetch_index(keys, index + 128);
        let slot = &mut table[(key.hash64() as usize).wrapping_add(offset) & mask];
        let is_vacant = *slot == VACANT;
        *slot = select_unpredictable(is_vacant, len as u32, *slot);
        // A vacant slot is compared with any key that is long since written, which cannot stall.
        let is_other = held[select_unpredictable(is_vacant, 0, *slot as usize)] != key;
        held[len] = key;
        len += usize::from(is_vacant);
        waiting.push_if(key, is_other & !is_vacant);
    }
    len
}
