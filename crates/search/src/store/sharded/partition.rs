//! Hash-distributed search: a hash of its key gives each position an owner, which alone stores and expands it.
//!
//! Processes therefore need not agree on shards, threads or budgets: a key that arrives is like any other neighbour.

use std::mem;

use slidebox_core::engine::{Key, KeySlice, Keys, Words, mix};

use crate::error::Halting;
use crate::key_bytes::{read_keys, write_keys};
use crate::runtime::{Budget, Lease, Peers};

/// The most that one worker sends in an exchange. It is small enough to stay near the cache.
const MOST_BYTES: u64 = 512 << 10;
/// About this many quotas lie between a sender's buffer and a receiver's bucket.
const COPIES: u64 = 8;
/// They may take one part in this many of the budget.
const SHARE: u64 = 16;

#[derive(Clone, Copy)]
pub struct Partition<'a> {
    pub peers: &'a Peers<'a>,
    processes: usize,
    /// The bytes that a key needs.
    width: usize,
    /// The bytes that a process may send in an exchange, which are as many as the smallest has room to receive.
    allowance: u64,
}

impl<'a> Partition<'a> {
    pub fn new(peers: &'a Peers<'a>, key_bits: u32, threads: usize, memory: &Budget) -> Halting<Self> {
        let room = (MOST_BYTES * threads as u64).min(memory.limit() / SHARE / COPIES);
        let width = key_bits.div_ceil(8).max(1) as usize;
        let allowance = peers.least(Some(room))?.unwrap_or(room);
        Ok(Self { peers, processes: peers.count(), width, allowance })
    }

    /// The rank that owns a key. It hashes twice, since shards and key sets use all the bits of the first hash.
    #[inline]
    pub fn owner(&self, key: &Key) -> usize {
        (((mix(key.hash64()) >> 32) * self.processes as u64) >> 32) as usize
    }

    /// Buffers for one of this many threads, and for keys of this many words.
    pub fn outgoing(self, threads: usize, words: usize, memory: &Budget) -> Outgoing<'a> {
        let quota = (self.allowance / threads as u64).clamp(1, MOST_BYTES);
        Outgoing {
            partition: self,
            quota: quota as usize,
            sorted: vec![Keys::new(words); self.processes],
            unsent: vec![Vec::new(); self.processes],
            _lease: memory.charge((COPIES * quota) as usize),
        }
    }
}

/// One worker's keys on their way to other processes.
pub struct Outgoing<'a> {
    partition: Partition<'a>,
    quota: usize,
    /// By rank, one batch of keys, and the bytes of all since the last exchange.
    sorted: Vec<Keys>,
    unsent: Vec<Vec<u8>>,
    _lease: Lease,
}

impl Outgoing<'_> {
    /// Takes out of `keys` those that other processes own.
    pub fn divert(&mut self, keys: &mut Keys) {
        let processes = self.sorted.len();
        for key in &*keys {
            self.sorted[self.partition.owner(key)].push(key);
        }
        keys.clear();
        mem::swap(keys, &mut self.sorted[self.partition.peers.rank()]);
        for (sorted, bytes) in
            self.sorted.iter_mut().zip(&mut self.unsent).filter(|(sorted, _)| !sorted.is_empty())
        {
            if bytes.is_empty() {
                bytes.reserve(self.quota / (processes - 1) * 5 / 4);
            }
            write_keys(sorted.as_slice(), self.partition.width, bytes);
            sorted.clear();
        }
    }

    pub fn is_full(&self) -> bool {
        self.unsent.iter().map(Vec::len).sum::<usize>() >= self.quota
    }

    /// Whether this many keys are more than an exchange brings.
    pub fn is_small_beside(&self, keys: usize) -> bool {
        keys * self.partition.width > 2 * self.quota
    }

    pub fn take(&mut self, rank: usize) -> Vec<u8> {
        mem::take(&mut self.unsent[rank])
    }

    /// Calls `visit` with the keys that another process has sent, a few at a time.
    pub fn decode(&self, received: &[u8], mut visit: impl FnMut(KeySlice)) {
        let mut keys = Keys::new(self.sorted[0].width());
        for bytes in received.chunks(1024 * self.partition.width) {
            keys.clear();
            read_keys(bytes, self.partition.width, &mut keys);
            visit(keys.as_slice());
        }
    }
}
