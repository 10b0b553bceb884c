//! One layer's keys, by shard.

use slidebox_core::engine::Key;

use super::run::{Reader, Run, total};
use crate::context::Context;
use crate::error::Halting;

/// A sieve holds about three shards, and should fit the second-level cache.
const SHARD_BYTES: u64 = 32 << 10;
/// With more buckets than this, posting to them misses the cache more than sifting does.
pub const MOST_SHARD_BITS: u32 = 12;
/// The memory that each shard needs for its buckets to be worth posting to, and for its runs' records.
const BUDGET_PER_SHARD: u64 = 128 << 10;

/// Splits keys by the top bits of their hash, so a finer sharding only ever splits a coarser one's shards.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sharding {
    pub bits: u32,
}

impl Sharding {
    pub const WHOLE: Self = Self { bits: 0 };

    pub fn for_layer<K>(context: &Context, keys: u64, workers: usize) -> Self {
        let for_cache = keys * size_of::<K>() as u64 / SHARD_BYTES;
        let for_balance = if workers > 1 { 8 * workers as u64 } else { 1 };
        let mut bits = for_cache.max(for_balance).next_power_of_two().ilog2().min(MOST_SHARD_BITS);
        while bits > 0 && !context.memory.is_within(BUDGET_PER_SHARD << bits, 1) {
            bits -= 1;
        }
        Self { bits }
    }

    pub fn count(self) -> usize {
        1 << self.bits
    }

    #[inline]
    pub fn shard_of<K: Key>(self, key: K) -> usize {
        (key.scrambled() >> 32 << self.bits >> 32) as usize
    }
}

/// The keys of one shard of a layer, all distinct.
pub struct Shard<K> {
    pub expanded: Vec<Run<K>>,
    pub unexpanded: Vec<Run<K>>,
}

impl<K: Key> Shard<K> {
    pub const EMPTY: Self = Self { expanded: Vec::new(), unexpanded: Vec::new() };

    pub fn len(&self) -> u64 {
        total(&self.expanded) + total(&self.unexpanded)
    }

    pub fn runs(&self) -> impl Iterator<Item = &Run<K>> {
        self.expanded.iter().chain(&self.unexpanded)
    }

    /// Divides the keys among the `parts` shards of `sharding` that this one covers.
    fn split(&mut self, context: &Context, sharding: Sharding, parts: usize) -> Halting<Vec<Self>> {
        let longest = (Run::<K>::MOST_KEYS * 8 / parts).max(Run::<K>::MOST_KEYS / 16);
        let deal = |runs: &mut Vec<Run<K>>| {
            let mut hands: Vec<_> = (0..parts).map(|_| (Vec::new(), Vec::new())).collect();
            let mut reader = Reader::NEW;
            for run in runs.drain(..) {
                context.poll()?;
                for &key in reader.read(&run)? {
                    let (keys, runs) = &mut hands[sharding.shard_of(key) & (parts - 1)];
                    keys.push(key);
                    if keys.len() >= longest {
                        Run::store(context, &std::mem::take(keys), runs)?;
                    }
                }
            }
            hands
                .into_iter()
                .map(|(keys, mut runs)| Run::store(context, &keys, &mut runs).map(|()| runs))
                .collect::<Halting<Vec<_>>>()
        };
        let pairs = deal(&mut self.expanded)?.into_iter().zip(deal(&mut self.unexpanded)?);
        Ok(pairs.map(|(expanded, unexpanded)| Self { expanded, unexpanded }).collect())
    }
}

pub struct Layer<K> {
    pub sharding: Sharding,
    pub shards: Vec<Shard<K>>,
    /// Whether it may hold keys that are not packed, and keys that are not on disk.
    pub is_loose: bool,
    pub is_resident: bool,
}

impl<K: Key> Layer<K> {
    pub fn of(shard: Shard<K>) -> Self {
        Self { sharding: Sharding::WHOLE, shards: vec![shard], is_loose: true, is_resident: true }
    }

    pub fn empty() -> Self {
        Self::of(Shard::EMPTY)
    }

    pub fn len(&self) -> u64 {
        self.shards.iter().map(Shard::len).sum()
    }

    /// Adds keys that it does not hold, to be expanded.
    pub fn add(&mut self, context: &Context, keys: &[K]) -> Halting<()> {
        if keys.is_empty() {
            return Ok(());
        }
        let mut dealt = vec![Vec::new(); self.shards.len()];
        for &key in keys {
            dealt[self.sharding.shard_of(key)].push(key);
        }
        (self.shards.iter_mut().zip(dealt))
            .try_for_each(|(shard, keys)| Run::store(context, &keys, &mut shard.unexpanded))
    }

    /// Splits the shards to match a sharding that is at least as fine.
    pub fn reshard(&mut self, context: &Context, sharding: Sharding) -> Halting<()> {
        if sharding != self.sharding {
            let parts = sharding.count() / self.sharding.count();
            let shards = self.map_shards(context, |shard| shard.split(context, sharding, parts))?;
            let shards = shards.into_iter().flatten().collect();
            *self = Self { sharding, shards, is_loose: true, is_resident: true };
        }
        Ok(())
    }

    /// Packs the keys that are in memory.
    pub fn compact(&mut self, context: &Context) -> Halting<()> {
        if std::mem::take(&mut self.is_loose) {
            self.map_shards(context, |shard| {
                Run::compact(context, &mut shard.expanded)?;
                Run::compact(context, &mut shard.unexpanded)
            })?;
        }
        Ok(())
    }

    /// Moves the keys to disk.
    pub fn evict(&mut self, context: &Context) -> Halting<()> {
        if std::mem::take(&mut self.is_resident) {
            self.compact(context)?;
            self.map_shards(context, |shard| {
                shard.expanded.iter_mut().chain(&mut shard.unexpanded).try_for_each(|run| run.evict(context))
            })?;
        }
        Ok(())
    }

    fn map_shards<T: Send>(
        &mut self,
        context: &Context,
        work: impl Fn(&mut Shard<K>) -> Halting<T> + Sync,
    ) -> Halting<Vec<T>> {
        let positions = self.len() / 8;
        context.map_mut(&mut self.shards, positions, work)
    }
}
