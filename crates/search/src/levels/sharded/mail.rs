//! The neighbours that belong to other processes.
//!
//! A hash of its key gives each position an owner, which alone stores and expands it. Processes therefore need
//! not agree on shards, threads or budgets: what arrives is posted like any other neighbour.

use std::mem;

use slidebox_core::engine::{Key, Space};

use crate::context::{Context, Lease};
use crate::error::Halting;
use crate::spelling::{spell, unspell};

/// The most that one worker sends in an exchange. It is small enough to stay near the cache.
const MOST_BYTES: u64 = 512 << 10;
/// About this many quotas lie between a sender's bag and a receiver's bucket.
const COPIES: u64 = 8;
/// They may take one part in this many of the budget.
const SHARE: u64 = 16;

/// The rank that owns a key. It hashes twice, since shards and sieves use all the bits of the first hash.
#[inline]
pub fn owner<K: Key>(key: K, processes: usize) -> usize {
    (((key.scrambled().scrambled() >> 32) * processes as u64) >> 32) as usize
}

/// The bytes that a process may send in an exchange, which are as many as the smallest has room to receive.
pub fn agree_on_allowance(context: &Context) -> Halting<u64> {
    let room = (MOST_BYTES * context.workers.threads() as u64).min(context.memory.limit() / SHARE / COPIES);
    Ok(context.least(Some(room))?.unwrap_or(room))
}

/// One worker's keys on their way out.
pub struct Mail<K> {
    rank: usize,
    /// The bytes that a key needs.
    width: usize,
    quota: usize,
    /// By rank, one batch of keys, and all that have been spelled since the last exchange.
    sorted: Vec<Vec<K>>,
    bags: Vec<Vec<u8>>,
    _lease: Lease,
}

impl<K: Key> Mail<K> {
    /// For one of the workers that share `allowance`.
    pub fn new(context: &Context, space: &Space<K>, allowance: u64) -> Self {
        let quota = MOST_BYTES.min(allowance / context.workers.threads() as u64);
        Self {
            rank: context.rank(),
            width: space.mask().bit_length().div_ceil(8).max(1) as usize,
            quota: quota.max(1) as usize,
            sorted: vec![Vec::new(); context.processes()],
            bags: vec![Vec::new(); context.processes()],
            _lease: context.memory.charge((COPIES * quota) as usize),
        }
    }

    /// Takes out of `keys` those that other processes own.
    pub fn divert(&mut self, keys: &mut Vec<K>) {
        let processes = self.sorted.len();
        for key in keys.drain(..) {
            self.sorted[owner(key, processes)].push(key);
        }
        mem::swap(keys, &mut self.sorted[self.rank]);
        for (sorted, bag) in
            self.sorted.iter_mut().zip(&mut self.bags).filter(|(sorted, _)| !sorted.is_empty())
        {
            if bag.is_empty() {
                bag.reserve(self.quota / (processes - 1) * 5 / 4);
            }
            spell(sorted, self.width, bag);
            sorted.clear();
        }
    }

    pub fn is_full(&self) -> bool {
        self.bags.iter().map(Vec::len).sum::<usize>() >= self.quota
    }

    /// Whether this many keys are more than an exchange brings.
    pub fn is_outweighed_by(&self, keys: usize) -> bool {
        keys * self.width > 2 * self.quota
    }

    pub fn take_bag(&mut self, rank: usize) -> Vec<u8> {
        mem::take(&mut self.bags[rank])
    }

    /// Calls `visit` with the keys in another process's bag, a few at a time.
    pub fn open(&self, bag: &[u8], mut visit: impl FnMut(&[K])) {
        let mut keys = Vec::new();
        for bytes in bag.chunks(1024 * self.width) {
            keys.clear();
            unspell(bytes, self.width, &mut keys);
            visit(&keys);
        }
    }
}
