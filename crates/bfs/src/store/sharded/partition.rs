//! Hash-distributed search: a hash of its key gives each position an owner, which alone stores and expands it.
//!
//! Processes therefore need not agree on shards, threads or budgets: a key that arrives is like any other neighbour.

use std::mem;

use slidebox_core::engine::{KeyWords, LastMove, NodeSlice, Nodes, Words, mix};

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
    /// Processes that differ in this cannot read one another's nodes.
    pub const MESSAGE_VERSION: u32 = 2;

    pub fn new(peers: &'a Peers<'a>, key_bits: u32, threads: usize, memory: &Budget) -> Halting<Self> {
        let room = (MOST_BYTES * threads as u64).min(memory.limit() / SHARE / COPIES);
        let width = key_bits.div_ceil(8).max(1) as usize;
        let allowance = peers.least(Some(room))?.unwrap_or(room);
        Ok(Self { peers, processes: peers.count(), width, allowance })
    }

    /// The rank that owns a key. It hashes twice, since shards and key sets use all the bits of the first hash.
    #[inline]
    pub fn owner(&self, key: &KeyWords) -> usize {
        (((mix(key.hash64()) >> 32) * self.processes as u64) >> 32) as usize
    }

    /// Buffers for one of this many threads, and for keys of this many words.
    pub fn outgoing(self, threads: usize, words: usize, memory: &Budget) -> Outgoing<'a> {
        let quota = (self.allowance / threads as u64).clamp(1, MOST_BYTES);
        Outgoing {
            partition: self,
            quota: quota as usize,
            sorted: vec![Nodes::new(words); self.processes],
            unsent: vec![[Vec::new(), Vec::new()]; self.processes],
            _lease: memory.charge((COPIES * quota) as usize),
        }
    }
}

/// One worker's keys on their way to other processes.
pub struct Outgoing<'a> {
    partition: Partition<'a>,
    quota: usize,
    /// By rank, one batch of nodes, and the bytes of all the keys and all the last moves since the last exchange.
    sorted: Vec<Nodes>,
    unsent: Vec<[Vec<u8>; 2]>,
    _lease: Lease,
}

impl Outgoing<'_> {
    /// Takes out of `nodes` those that other processes own.
    pub fn divert(&mut self, nodes: &mut Nodes) {
        let processes = self.sorted.len();
        for (key, last_move) in nodes.as_slice().iter() {
            self.sorted[self.partition.owner(key)].push(key, last_move);
        }
        nodes.clear();
        mem::swap(nodes, &mut self.sorted[self.partition.peers.rank()]);
        for (sorted, [keys, last_moves]) in
            self.sorted.iter_mut().zip(&mut self.unsent).filter(|(sorted, _)| !sorted.is_empty())
        {
            if keys.is_empty() {
                keys.reserve(self.quota / (processes - 1) * 5 / 4);
            }
            write_keys(sorted.keys.as_slice(), self.partition.width, keys);
            last_moves.extend(sorted.last_moves.iter().flat_map(|last_move| last_move.0.to_le_bytes()));
            sorted.clear();
        }
    }

    pub fn is_full(&self) -> bool {
        self.unsent.iter().flatten().map(Vec::len).sum::<usize>() >= self.quota
    }

    pub fn take(&mut self, rank: usize) -> Vec<u8> {
        let [mut bytes, last_moves] = mem::take(&mut self.unsent[rank]);
        bytes.extend(last_moves);
        bytes
    }

    /// Calls `visit` with the nodes that another process has sent, a few at a time.
    pub fn decode(&self, received: &[u8], mut visit: impl FnMut(NodeSlice)) {
        let size = self.partition.width;
        let (keys, last_moves) = received.split_at(received.len() / (size + size_of::<LastMove>()) * size);
        let mut nodes = Nodes::new(self.sorted[0].keys.width());
        for (keys, last_moves) in keys.chunks(1024 * size).zip(last_moves.as_chunks().0.chunks(1024)) {
            nodes.clear();
            read_keys(keys, size, &mut nodes.keys);
            nodes.last_moves.extend(last_moves.iter().map(|&bytes| LastMove(u16::from_le_bytes(bytes))));
            visit(nodes.as_slice());
        }
    }
}
