//! One worker's expansion of the frontier, into a bucket for each shard.

use crossbeam::queue::SegQueue;
use prefetch_index::prefetch_index;
use slidebox_core::by_width;
use slidebox_core::engine::{Expander, LANES, NodeSlice, Nodes};

use super::layer::Sharding;
use super::partition::Outgoing;
use super::sorted::Sorted;
use crate::error::Halting;
use crate::runtime::{Budget, Lease, Monitor, Runtime, Stop};
use crate::store::run::{Reader, Run};

/// The most room for growth that small buckets get.
const SPARE_BYTES: usize = 16 << 20;

/// A generator takes no more tasks once its overflow is one part in this many of its buckets.
const FULL_PARTS: usize = 32;
/// It leaves a task unfinished at one part in this many, and this many bytes more.
const PAUSE_PARTS: usize = 8;
const PAUSE_BYTES: usize = 256 << 10;

/// A share of the work of one layer.
pub enum Task<'a> {
    /// Keys whose neighbours go in the buckets.
    Expand(&'a Run),
    /// Keys that go in the buckets themselves.
    Offer(&'a Run),
}

/// The buckets are all of one size, in one buffer that is reused from layer to layer. Hashing fills them evenly,
/// so they are full once a few neighbours have found no room. Those join the same round, since another would read the
/// known layers again.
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
    /// That overflow, once the round's neighbours are all there.
    sealed: Option<(Sorted, Lease)>,
    memory: &'a Budget,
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
            sealed: None,
            memory,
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
        self.sealed = None;
        self.lease.resize(0)
    }

    pub fn bytes(&self) -> u64 {
        self.lease.bytes()
    }

    pub fn len(&self) -> usize {
        self.filled.iter().sum::<usize>() + self.sealed.as_ref().map_or(0, |(sorted, _)| sorted.len())
    }

    /// What it has for a shard, once it is sealed.
    pub fn buckets(&self, shard: usize) -> impl Iterator<Item = NodeSlice<'_>> {
        let first = shard * self.bucket_size;
        let bucket = self.slots.as_slice().range(first..first + self.filled[shard]);
        [bucket].into_iter().chain(self.sealed.iter().map(move |(sorted, _)| sorted.shard(shard)))
    }

    pub fn has_unexpanded(&self) -> bool {
        !self.unexpanded.is_empty()
    }

    pub fn overflow(&self) -> usize {
        self.overflow.len()
    }

    pub fn is_full(&self) -> bool {
        self.overflow() > self.slots.len() / FULL_PARTS
    }

    fn must_pause(&self) -> bool {
        let leeway = PAUSE_BYTES / Nodes::bytes_per_node(self.slots.keys.width());
        self.overflow() > self.slots.len() / PAUSE_PARTS + leeway
            || self.outgoing.as_ref().is_some_and(Outgoing::is_full)
    }

    /// Empties the buckets.
    pub fn clear(&mut self) {
        // This is on the worker's own thread, so that all touch their new pages at once.
        self.slots.grow((self.bucket_size * self.filled.len()).saturating_sub(self.slots.len()));
        self.filled.fill(0);
        self.sealed = None;
    }

    /// Sorts the overflow into shards.
    pub fn seal(&mut self) {
        let overflow = self.overflow.take();
        let lease = self.memory.charge(overflow.len() * Nodes::bytes_per_node(overflow.keys.width()));
        self.sealed = Some((Sorted::new(overflow.as_slice(), self.sharding), lease));
    }

    /// Does tasks until they or the room run out.
    pub fn fill(&mut self, tasks: &SegQueue<Task>) -> Halting<()> {
        let mut neighbours = self.neighbours.take();
        let batch = self.expander.batch();
        while !self.must_pause() && (self.has_unexpanded() || !self.is_full()) {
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
