//! One layer's keys, by shard.

use slidebox_core::engine::Key;

use crate::context::{Context, Lease};
use crate::error::Halting;

/// A sieve holds about three shards at a quarter full, and should fit the second-level cache.
const SHARD_BYTES: u64 = 32 << 10;
/// With more buckets than this, posting to them misses the cache more than sifting does.
const MOST_SHARD_BITS: u32 = 12;

/// Splits keys by the top bits of their hash, so a finer sharding only ever splits a coarser one's shards.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sharding {
    bits: u32,
}

impl Sharding {
    pub const WHOLE: Self = Self { bits: 0 };

    pub fn for_layer<K>(keys: u64, workers: usize) -> Self {
        let for_cache = keys * size_of::<K>() as u64 / SHARD_BYTES;
        let for_balance = if workers > 1 { 8 * workers as u64 } else { 1 };
        Self { bits: for_cache.max(for_balance).next_power_of_two().ilog2().min(MOST_SHARD_BITS) }
    }

    pub fn count(self) -> usize {
        1 << self.bits
    }

    #[inline]
    pub fn shard_of<K: Key>(self, key: K) -> usize {
        (key.scrambled() >> 32 << self.bits >> 32) as usize
    }
}

/// Distinct keys of one shard.
pub struct Run<K> {
    keys: Box<[K]>,
    _lease: Lease,
}

impl<K: Key> Run<K> {
    pub fn new(context: &Context, keys: &[K]) -> Halting<Self> {
        Ok(Self { _lease: context.memory.reserve(size_of_val(keys) + size_of::<Self>())?, keys: keys.into() })
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn keys(&self) -> &[K] {
        &self.keys
    }
}

/// The keys of one shard of a layer.
pub struct Shard<K> {
    pub runs: Vec<Run<K>>,
    /// How many of the runs, from the first, have been expanded.
    expanded: usize,
}

impl<K: Key> Shard<K> {
    pub const EMPTY: Self = Self { runs: Vec::new(), expanded: 0 };

    pub fn len(&self) -> usize {
        self.runs.iter().map(Run::len).sum()
    }

    pub fn unexpanded(&self) -> &[Run<K>] {
        &self.runs[self.expanded..]
    }

    pub fn mark_expanded(&mut self) {
        self.expanded = self.runs.len();
    }

    /// Divides the keys among the `parts` shards of `sharding` that this one covers.
    fn split(&self, context: &Context, sharding: Sharding, parts: usize) -> Halting<Vec<Self>> {
        let mut shards: Vec<_> = (0..parts).map(|_| Self::EMPTY).collect();
        for runs in [&self.runs[..self.expanded], self.unexpanded()] {
            let mut split = vec![Vec::new(); parts];
            for &key in runs.iter().flat_map(Run::keys) {
                split[sharding.shard_of(key) & (parts - 1)].push(key);
            }
            for (shard, keys) in shards.iter_mut().zip(split) {
                shard.mark_expanded();
                if !keys.is_empty() {
                    shard.runs.push(Run::new(context, &keys)?);
                }
            }
        }
        Ok(shards)
    }
}

pub struct Layer<K> {
    pub sharding: Sharding,
    pub shards: Vec<Shard<K>>,
}

impl<K: Key> Layer<K> {
    pub fn empty() -> Self {
        Self { sharding: Sharding::WHOLE, shards: vec![Shard::EMPTY] }
    }

    pub fn of(context: &Context, keys: Vec<K>) -> Self {
        let run = Run { _lease: context.memory.charge(size_of_val(&keys[..])), keys: keys.into() };
        Self { sharding: Sharding::WHOLE, shards: vec![Shard { runs: vec![run], expanded: 0 }] }
    }

    pub fn len(&self) -> u64 {
        self.shards.iter().map(|shard| shard.len() as u64).sum()
    }

    /// Splits the shards to match a sharding that is at least as fine.
    pub fn reshard(&mut self, context: &Context, sharding: Sharding) -> Halting<()> {
        if sharding != self.sharding {
            let parts = sharding.count() / self.sharding.count();
            let split = |shard: usize| self.shards[shard].split(context, sharding, parts);
            self.shards =
                context.map(self.shards.len(), self.len() / 16, split)?.into_iter().flatten().collect();
            self.sharding = sharding;
        }
        Ok(())
    }
}
