//! Finds the new keys among the neighbours that belong to one shard.
//!
//! The neighbours go in an open-addressed table, and then the known keys are looked up in it. So the table holds only
//! what was offered, which in a late pass of a proof is a small part of what is known.
//!
//! It is probed in rounds so that nothing branches: a key whose slot holds another key waits for the next round, which
//! tries another slot. Equal keys try the same slots, so they meet. Slots hold indices, so the table is small and
//! sparse however wide the keys are.
#![expect(clippy::needless_bitwise_bool, reason = "`&&` may be compiled as a branch")]

use std::hint::select_unpredictable;
use std::mem;

use prefetch_index::prefetch_index;
use slidebox_core::by_width;
use slidebox_core::engine::{KeySlice, LastMove, NodeSlice, Nodes, Words};

use crate::error::Halting;
use crate::runtime::{Budget, Lease};

/// The keys probed between checks that the table has room.
const BATCH: usize = 1024;
/// The node with this index stands for none, and takes the writes that must have no effect.
const VACANT: usize = 0;
/// In place of a last move, it marks a node that is not new.
const KNOWN: LastMove = LastMove::SPARE;

/// Indices into a batch.
type Waiting = [u16; BATCH];

/// Whether a node was excluded.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Fresh,
    Known,
}

pub struct KeySet {
    table: Vec<u32>,
    /// The first `len` are [`VACANT`] and the nodes in the table, as they came.
    held: Nodes,
    len: usize,
    /// Room for the keys that wait for the next round, and for those of the round after.
    waiting: Box<[Waiting; 2]>,
    lease: Lease,
}

impl KeySet {
    /// For keys of `width` words.
    pub fn new(width: usize, memory: &Budget) -> Self {
        let mut held = Nodes::new(width);
        held.grow(1);
        Self { table: Vec::new(), held, len: 1, waiting: Box::new([[0; BATCH]; 2]), lease: memory.charge(0) }
    }

    pub fn width(&self) -> usize {
        self.held.keys.width()
    }

    /// About the most memory that a key takes here.
    pub fn bytes_per_key(&self) -> u64 {
        2 * Nodes::bytes_per_node(self.width()) as u64 + 24
    }

    /// Forgets everything, and gets ready for about `expected` distinct keys.
    pub fn reset(&mut self, expected: usize) -> Halting<()> {
        self.len = 1;
        self.held.last_moves[VACANT] = LastMove::UNKNOWN;
        self.rebuild(expected)
    }

    /// Keeps each key once, with the greatest of its last moves.
    pub fn offer(&mut self, nodes: NodeSlice) -> Halting<()> {
        for batch in nodes.chunks(BATCH) {
            let most = self.len + batch.len();
            if most > self.table.len() / 2 {
                self.rebuild(most)?;
            }
            if most >= self.held.len() {
                let room = most + most / 2 + 1;
                self.account(self.table.len(), room)?;
                self.held.reserve_exact(room - self.held.len());
                self.held.grow(room - self.held.len());
            }
            by_width!(self.width(), Self::insert(self, batch));
        }
        Ok(())
    }

    /// Marks keys as known. It must come after all have been offered.
    pub fn exclude(&mut self, keys: KeySlice) {
        for batch in keys.chunks(BATCH) {
            by_width!(self.width(), Self::look_up(self, batch));
        }
    }

    /// Some of the nodes that were offered. After this it must be reset.
    pub fn select(&mut self, wanted: Wanted) -> NodeSlice<'_> {
        let len = by_width!(self.width(), Self::retain(self, wanted));
        self.held.as_slice().range(0..len)
    }

    fn insert<const N: usize>(&mut self, batch: NodeSlice) {
        let mut table = Table::<N>::of(&mut self.table, &mut self.held);
        let keys = batch.keys.arrays();
        let len = &mut self.len;
        let [mut waiting, mut still_waiting] = self.waiting.each_mut();
        let mut count = table.insert(0, 0..keys.len(), (keys, batch.last_moves), len, waiting);
        for round in 1.. {
            if count == 0 {
                break;
            }
            let indices = waiting[..count].iter().map(|&index| index.into());
            count = table.insert(offset(round), indices, (keys, batch.last_moves), len, still_waiting);
            mem::swap(&mut waiting, &mut still_waiting);
        }
    }

    fn look_up<const N: usize>(&mut self, batch: KeySlice) {
        let mut table = Table::<N>::of(&mut self.table, &mut self.held);
        let keys = batch.arrays();
        let [mut waiting, mut still_waiting] = self.waiting.each_mut();
        let mut count = table.mark(0, 0..keys.len(), keys, waiting);
        for round in 1.. {
            if count == 0 {
                break;
            }
            let indices = waiting[..count].iter().map(|&index| index.into());
            count = table.mark(offset(round), indices, keys, still_waiting);
            mem::swap(&mut waiting, &mut still_waiting);
        }
    }

    /// Moves the wanted nodes to the front, and says how many they are.
    fn retain<const N: usize>(&mut self, wanted: Wanted) -> usize {
        let keys = &mut self.held.keys.arrays_mut::<N>()[..self.len];
        let last_moves = &mut self.held.last_moves[..self.len];
        let mut len = 0;
        for index in VACANT + 1..keys.len() {
            let last_move = last_moves[index];
            keys[len] = keys[index];
            last_moves[len] = last_move;
            len += usize::from((last_move == KNOWN) == (wanted == Wanted::Known));
        }
        len
    }

    fn rebuild(&mut self, keys: usize) -> Halting<()> {
        let slots = (3 * keys + 4).next_power_of_two();
        self.account(slots, 0)?;
        self.table.clear();
        self.table.reserve_exact(slots);
        self.table.resize(slots, VACANT as u32);
        for (index, key) in (0..).zip(self.held.keys.as_slice().range(..self.len)).skip(1) {
            let mut tries = (0..).map(|round| (key.hash64() as usize).wrapping_add(offset(round)) % slots);
            let slot = tries.find(|&slot| self.table[slot] as usize == VACANT).expect("the table is sparse");
            self.table[slot] = index;
        }
        Ok(())
    }

    fn account(&mut self, slots: usize, keys: usize) -> Halting<()> {
        let held = Nodes::bytes_per_node(self.width()) * keys.max(self.held.len());
        self.lease.resize(4 * slots.max(self.table.capacity()) + held)
    }
}

/// Triangular offsets reach every slot, and soon leave a crowded stretch.
fn offset(round: usize) -> usize {
    round * (round + 1) / 2
}

/// A key set, for keys of a known width. Each of its rounds tries one slot for the keys at `indices`, and returns how
/// many must wait for another.
struct Table<'a, const N: usize> {
    slots: &'a mut [u32],
    keys: &'a mut [[u64; N]],
    last_moves: &'a mut [LastMove],
}

impl<'a, const N: usize> Table<'a, N> {
    fn of(slots: &'a mut [u32], held: &'a mut Nodes) -> Self {
        Self { slots, keys: held.keys.arrays_mut(), last_moves: &mut held.last_moves }
    }

    #[inline(never)]
    fn insert(
        &mut self,
        offset: usize,
        indices: impl Iterator<Item = usize>,
        (keys, last_moves): (&[[u64; N]], &[LastMove]),
        held_len: &mut usize,
        waiting: &mut Waiting,
    ) -> usize {
        // Slices of one length share a check.
        let slots = &mut *self.slots;
        let held = &mut *self.keys;
        let held_moves = &mut self.last_moves[..held.len()];
        let last_moves = &last_moves[..keys.len()];
        let Some(mask) = slots.len().checked_sub(1) else { return 0 };
        let mut len = *held_len;
        let mut count = 0;
        for index in indices {
            prefetch_index(keys, index + 128);
            let key = keys[index];
            let slot = &mut slots[(key.hash64() as usize).wrapping_add(offset) & mask];
            let found = *slot as usize;
            let is_vacant = found == VACANT;
            let is_other = is_different(&held[found], &key);
            *slot = select_unpredictable(is_vacant, len, found) as u32;
            let greatest = held_moves[found].0.max(last_moves[index].0);
            held_moves[select_unpredictable(is_other | is_vacant, len, found)] = LastMove(greatest);
            held[len] = key;
            len += usize::from(is_vacant);
            waiting[count % BATCH] = index as u16;
            count += usize::from(is_other & !is_vacant);
        }
        *held_len = len;
        count
    }

    #[inline(never)]
    fn mark(
        &mut self,
        offset: usize,
        indices: impl Iterator<Item = usize>,
        keys: &[[u64; N]],
        waiting: &mut Waiting,
    ) -> usize {
        let slots = &*self.slots;
        let held = &*self.keys;
        let held_moves = &mut self.last_moves[..held.len()];
        let Some(mask) = slots.len().checked_sub(1) else { return 0 };
        let mut count = 0;
        for index in indices {
            prefetch_index(keys, index + 128);
            let key = &keys[index];
            let found = slots[(key.hash64() as usize).wrapping_add(offset) & mask] as usize;
            let is_other = is_different(&held[found], key);
            held_moves[select_unpredictable(is_other, VACANT, found)] = KNOWN;
            waiting[count % BATCH] = index as u16;
            count += usize::from(is_other & (found != VACANT));
        }
        count
    }
}

/// As `!=`, without a branch or a call.
#[inline]
fn is_different<const N: usize>(a: &[u64; N], b: &[u64; N]) -> bool {
    a.iter().zip(b).fold(0, |bits, (a, b)| bits | (a ^ b)) != 0
}
