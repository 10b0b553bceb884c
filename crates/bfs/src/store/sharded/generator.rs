//! One worker's expansion of the frontier, into a bucket for each shard.

use crossbeam::queue::SegQueue;
use prefetch_index::prefetch_index;
use slidebox_core::by_width;
use slidebox_core::engine::{Expander, LANES, NodeSlice, Nodes};

use super::layer::Sharding;
use super::partition::Outgoing;
use crate::error::Halting;
use crate::runtime::{Lease, Monitor, Runtime, Stop};
use crate::store::run::{Reader, Run};

/// The most room for growth that small buckets get.
const SPARE_BYTES: usize = 16 << 20;

/// A share of the work of one layer.
pub enum Task<'a> {
    /// Keys whose neighbours go in the buckets.
    Expand(&'a Run),
    /// Keys that go in the buckets themselves.
    Offer(&'a Run),
}

/// The buckets are all of one size, in one buffer that is reused from layer to layer. Hashing fills them evenly,
/// so the first to overflow means that they are full.
pub struct Generator<'a> {
    expander: Box<dyn Expander>,
    prunes_moves: bool,
    /// Present if other processes own some of the neighbours.
    pub outgoing: Option<Outgoing<'a>>,
    stop: &'a Stop<'a>,
    monitor: &'a Monitor,
    positions_per_key: f64,
    sharding: Sharding,
    slots: Nodes,
    bucket_size: usize,
    filled: Vec<usize>,
    /// Keys still to expand, and neighbours that found no room, when the buckets filled.
    unexpanded: Nodes,
    overflow: Nodes,
    neighbours: Nodes,
    reader: Reader,
    lease: Lease,
}

impl<'a> Generator<'a> {
    pub fn new(
        expander: Box<dyn Expander>,
        width: usize,
        outgoing: Option<Outgoing<'a>>,
        prunes_moves: bool,
        Runtime { memory, stop, monitor, .. }: Runtime<'a>,
    ) -> Self {
        Self {
            expander,
            prunes_moves,
            outgoing,
            stop,
            monitor,
            positions_per_key: 1.0,
            sharding: Sharding::WHOLE,
            slots: Nodes::new(width),
            bucket_size: 0,
            filled: Vec::new(),
            unexpanded: Nodes::new(width),
            overflow: Nodes::new(width),
            neighbours: Nodes::new(width),
            reader: Reader::new(width),
            lease: memory.charge(0),
        }
    }

    /// Makes room for about `keys` keys, and unless memory is tight for some growth too.
    pub fn prepare(
        &mut self,
        sharding: Sharding,
        keys: usize,
        is_tight: bool,
        positions_per_key: f64,
    ) -> Halting<()> {
        // An odd number of cache lines keeps the buckets from competing for the same cache sets.
        self.bucket_size = ((keys / sharding.count() / 8).max(4) | 1) * 8;
        self.sharding = sharding;
        self.positions_per_key = positions_per_key;
        self.filled.resize(sharding.count(), 0);
        let slots = self.bucket_size * sharding.count();
        let key_bytes = Nodes::bytes_per_node(self.slots.keys.width());
        let capacity = self.slots.last_moves.capacity();
        if slots > capacity || is_tight && slots < capacity / 4 * 3 {
            drop(self.slots.take());
            // Fresh memory is slow to touch, and room that is never touched costs nothing.
            let spare = if is_tight { 0 } else { (3 * slots).min(SPARE_BYTES / key_bytes).max(slots / 4) };
            self.lease.resize(slots * key_bytes)?;
            self.slots.reserve_exact(slots + spare);
        }
        self.lease.resize(slots.max(self.slots.len()) * key_bytes)
    }

    pub fn release(&mut self) -> Halting<()> {
        drop(self.slots.take());
        self.lease.resize(0)
    }

    pub fn bytes(&self) -> u64 {
        self.lease.bytes()
    }

    pub fn len(&self) -> usize {
        self.filled.iter().sum()
    }

    pub fn bucket(&self, shard: usize) -> NodeSlice<'_> {
        let first = shard * self.bucket_size;
        self.slots.as_slice().range(first..first + self.filled[shard])
    }

    pub fn has_unexpanded(&self) -> bool {
        !self.unexpanded.is_empty()
    }

    pub fn is_full(&self) -> bool {
        !self.overflow.is_empty()
    }

    /// Whether so many keys from other processes have found no room that it should accept no more.
    pub fn is_behind(&self) -> bool {
        self.outgoing.as_ref().is_some_and(|outgoing| outgoing.is_small_beside(self.overflow.len()))
    }

    /// Empties the buckets, and puts in what did not fit.
    pub fn clear(&mut self) {
        // This is on the worker's own thread, so that all touch their new pages at once.
        self.slots.grow((self.bucket_size * self.filled.len()).saturating_sub(self.slots.len()));
        self.filled.fill(0);
        let overflow = self.overflow.take();
        self.distribute(overflow.as_slice());
    }

    /// Does tasks until they or the room run out.
    pub fn fill(&mut self, tasks: &SegQueue<Task>) -> Halting<()> {
        let mut neighbours = self.neighbours.take();
        let batch = self.expander.batch();
        while !self.is_full() && !self.outgoing.as_ref().is_some_and(Outgoing::is_full) {
            neighbours.clear();
            if self.unexpanded.is_empty() || batch < LANES {
                self.stop.poll()?;
            }
            if self.unexpanded.is_empty() {
                match tasks.pop() {
                    Some(Task::Expand(run)) => self.unexpanded.append(self.reader.read_nodes(run)?),
                    Some(Task::Offer(run)) => neighbours.append(self.reader.read_nodes(run)?),
                    None => break,
                }
                self.monitor.add_done((self.unexpanded.len() as f64 * self.positions_per_key) as u64);
            }
            let rest = self.unexpanded.len().saturating_sub(batch);
            let parents = self.unexpanded.as_slice().range(rest..self.unexpanded.len());
            if self.prunes_moves {
                self.expander.expand_pruned(parents, &mut neighbours);
            } else {
                self.expander.expand(parents.keys, &mut neighbours.keys);
            }
            neighbours.pad_last_moves();
            self.unexpanded.truncate(rest);
            if let Some(outgoing) = &mut self.outgoing {
                outgoing.divert(&mut neighbours);
            }
            self.distribute(neighbours.as_slice());
        }
        self.neighbours = neighbours;
        Ok(())
    }

    /// Adds the keys that another process has sent.
    pub fn accept(&mut self, bytes: &[u8]) {
        if let Some(outgoing) = self.outgoing.take() {
            outgoing.decode(bytes, |nodes| self.distribute(nodes));
            self.outgoing = Some(outgoing);
        }
    }

    fn distribute(&mut self, nodes: NodeSlice) {
        by_width!(nodes.keys.width(), Self::distribute_arrays(self, nodes));
    }

    fn distribute_arrays<const N: usize>(&mut self, nodes: NodeSlice) {
        let sharding = self.sharding;
        let bucket_size = self.bucket_size;
        let keys = self.slots.keys.arrays_mut::<N>();
        let last_moves = &mut self.slots.last_moves[..keys.len()];
        let filled = &mut self.filled[..];
        for (key, &last_move) in nodes.keys.arrays::<N>().iter().zip(nodes.last_moves) {
            let shard = sharding.shard_of(key);
            let count = filled[shard];
            if count < bucket_size {
                let slot = shard * bucket_size + count;
                filled[shard] = count + 1;
                keys[slot] = *key;
                last_moves[slot] = last_move;
                prefetch_index(&*keys, slot + 16);
                prefetch_index(&*last_moves, slot + 32);
            } else {
                self.overflow.push(key, last_move);
            }
        }
    }
}

/// Work for generators to take from, each for as long as it has room.
pub fn queue_of<T>(items: impl Iterator<Item = T>) -> SegQueue<T> {
    let queue = SegQueue::new();
    items.for_each(|item| queue.push(item));
    queue
}
