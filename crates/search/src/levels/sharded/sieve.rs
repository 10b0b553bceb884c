//! Finds the new keys among the neighbours posted to one shard.

use hashbrown::HashSet;
use slidebox_core::engine::Key;

use crate::context::{Context, Lease};
use crate::error::Halting;

pub struct Sieve<K> {
    seen: HashSet<K>,
    fresh: Vec<K>,
    lease: Lease,
}

impl<K: Key> Sieve<K> {
    pub fn new(context: &Context) -> Self {
        Self { seen: HashSet::new(), fresh: Vec::new(), lease: context.memory.charge(0) }
    }

    /// Forgets everything, and gets ready for about `expected` distinct keys.
    pub fn reset(&mut self, expected: usize) -> Halting<()> {
        self.seen.clear();
        self.fresh.clear();
        self.seen.reserve(expected);
        self.lease.resize(self.seen.allocation_size())
    }

    /// Marks keys as known.
    pub fn exclude(&mut self, keys: &[K]) -> Halting<()> {
        self.seen.extend(keys);
        self.lease.resize(self.seen.allocation_size())
    }

    /// Keeps the keys that are neither known nor offered before.
    pub fn offer(&mut self, keys: &[K]) -> Halting<()> {
        self.fresh.extend(keys.iter().filter(|&&key| self.seen.insert(key)));
        self.lease.resize(self.seen.allocation_size())
    }

    pub fn fresh(&mut self) -> &[K] {
        &self.fresh
    }
}
