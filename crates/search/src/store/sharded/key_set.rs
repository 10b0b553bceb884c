//! Finds the new keys among the neighbours that belong to one shard.
//!
//! An open-addressed table, probed in rounds so that nothing branches: a key whose slot holds another key
//! waits for the next round, which tries another slot. Equal keys try the same slots, so they meet. Slots
//! hold indices, so the table is small and sparse however wide the keys are.

use std::hint::select_unpredictable;
use std::mem;

use prefetch_index::prefetch_index;
use slidebox_core::by_width;
use slidebox_core::engine::{KeySlice, Keys, Words};

use crate::error::Halting;
use crate::runtime::{Budget, Lease};

/// The keys probed between checks that the table has room.
const BATCH: usize = 1024;
const VACANT: u32 = u32::MAX;

pub struct KeySet {
    table: Vec<u32>,
    /// The first `len` are the keys in the table, as they came. The first `known` were excluded, not offered.
    held: Keys,
    len: usize,
    known: usize,
    /// Room for the keys that wait for the next round, and for those of the round after.
    waiting: [Keys; 2],
    lease: Lease,
}

impl KeySet {
    /// For keys of `width` words.
    pub fn new(width: usize, memory: &Budget) -> Self {
        let waiting = [width; 2].map(Keys::new);
        Self { table: Vec::new(), held: Keys::new(width), len: 0, known: 0, waiting, lease: memory.charge(0) }
    }

    pub fn width(&self) -> usize {
        self.held.width()
    }

    /// About the most memory that a key takes here.
    pub fn bytes_per_key(&self) -> u64 {
        16 * self.width() as u64 + 24
    }

    /// Forgets everything, and gets ready for about `expected` distinct keys.
    pub fn reset(&mut self, expected: usize) -> Halting<()> {
        self.len = 0;
        self.known = 0;
        self.rebuild(expected)
    }

    /// Marks keys as known. It must come before any are offered.
    pub fn exclude(&mut self, keys: KeySlice) -> Halting<()> {
        self.offer(keys)?;
        self.known = self.len;
        Ok(())
    }

    /// Keeps the keys that are neither known nor offered before.
    pub fn offer(&mut self, keys: KeySlice) -> Halting<()> {
        for batch in keys.chunks(BATCH) {
            let most = self.len + batch.len();
            if most > self.table.len() / 2 {
                self.rebuild(most)?;
            }
            if most >= self.held.len() {
                self.account(self.table.len(), most + most / 2 + 1)?;
                let extra = most + most / 2 + 1 - self.held.len();
                self.held.reserve_exact(extra);
                self.held.grow(extra);
            }
            for room in &mut self.waiting {
                room.grow(batch.len().saturating_sub(room.len()));
            }
            by_width!(batch.width(), Self::insert(self, batch));
        }
        Ok(())
    }

    pub fn fresh(&self) -> KeySlice<'_> {
        self.held.as_slice().range(self.known..self.len)
    }

    fn insert<const N: usize>(&mut self, batch: KeySlice) {
        let held = self.held.arrays_mut::<N>();
        let [mut waiting, mut still_waiting] = self.waiting.each_mut().map(Keys::arrays_mut::<N>);
        let mut count = probe(&mut self.table, 0, batch.arrays(), held, &mut self.len, waiting);
        for round in 1.. {
            if count == 0 {
                break;
            }
            count =
                probe(&mut self.table, offset(round), &waiting[..count], held, &mut self.len, still_waiting);
            mem::swap(&mut waiting, &mut still_waiting);
        }
    }

    fn rebuild(&mut self, keys: usize) -> Halting<()> {
        let slots = (3 * keys + 4).next_power_of_two();
        self.account(slots, 0)?;
        self.table.clear();
        self.table.reserve_exact(slots);
        self.table.resize(slots, VACANT);
        for (index, key) in (0..).zip(self.held.as_slice().range(..self.len)) {
            let mut tries = (0..).map(|round| (key.hash64() as usize).wrapping_add(offset(round)) % slots);
            let slot = tries.find(|&slot| self.table[slot] == VACANT).expect("the table is sparse");
            self.table[slot] = index;
        }
        Ok(())
    }

    fn account(&mut self, slots: usize, keys: usize) -> Halting<()> {
        self.lease.resize(4 * slots.max(self.table.capacity()) + 8 * self.width() * keys.max(self.held.len()))
    }
}

/// Triangular offsets reach every slot, and soon leave a crowded stretch.
fn offset(round: usize) -> usize {
    round * (round + 1) / 2
}

/// Tries one slot for each key, and returns how many must wait for another.
#[expect(clippy::needless_bitwise_bool, reason = "`&&` may be compiled as a branch")]
#[inline(never)]
fn probe<const N: usize>(
    table: &mut [u32],
    offset: usize,
    keys: &[[u64; N]],
    held: &mut [[u64; N]],
    held_len: &mut usize,
    waiting: &mut [[u64; N]],
) -> usize {
    let mut len = *held_len;
    let mut count = 0;
    let Some(mask) = table.len().checked_sub(1) else { return 0 };
    for (index, &key) in keys.iter().enumerate() {
        prefetch_index(keys, index + 128);
        let slot = &mut table[(key.hash64() as usize).wrapping_add(offset) & mask];
        let is_vacant = *slot == VACANT;
        *slot = select_unpredictable(is_vacant, len as u32, *slot);
        // A vacant slot is compared with any key that is long since written, which cannot stall.
        let is_other = held[select_unpredictable(is_vacant, 0, *slot as usize)] != key;
        held[len] = key;
        len += usize::from(is_vacant);
        waiting[count] = key;
        count += usize::from(is_other & !is_vacant);
    }
    *held_len = len;
    count
}
