//! One layer's keys, by shard.

use std::mem;

use slidebox_core::engine::{KeyWords, Nodes, Words};

use crate::error::Halting;
use crate::runtime::{Budget, Workers};
use crate::store::run::{Reader, Run, Storage, total};

/// With more buckets than this, filling them misses the cache more than deduplicating does.
pub const MOST_SHARD_BITS: u32 = 12;
/// The memory that each shard needs for its buckets to be worth filling, and for its runs' records.
const BUDGET_PER_SHARD: u64 = 128 << 10;

/// Dividing a shard makes runs of about this many keys or more, which are worth their records.
const LEAST_DIVIDED_RUN: usize = 256;

/// Splits keys by the top bits of their hash, so a finer sharding only ever splits a coarser one's shards.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sharding {
    pub bits: u32,
}

impl Sharding {
    pub const WHOLE: Self = Self { bits: 0 };

    /// For a layer that would fill `for_cache` shards of the best size.
    pub fn for_layer(for_cache: u64, workers: usize, memory: &Budget) -> Self {
        let for_balance = if workers > 1 { 8 * workers as u64 } else { 1 };
        let mut bits = for_cache.max(for_balance).next_power_of_two().ilog2().min(MOST_SHARD_BITS);
        while bits > 0 && !memory.is_within(BUDGET_PER_SHARD << bits, 1) {
            bits -= 1;
        }
        Self { bits }
    }

    pub fn count(self) -> usize {
        1 << self.bits
    }

    #[inline]
    pub fn shard_of(self, key: &KeyWords) -> usize {
        (key.hash64() >> 32 << self.bits >> 32) as usize
    }
}

/// The keys of one shard of a layer, all distinct.
pub struct Shard {
    pub expanded: Vec<Run>,
    pub unexpanded: Vec<Run>,
}

impl Shard {
    pub const EMPTY: Self = Self { expanded: Vec::new(), unexpanded: Vec::new() };

    pub fn len(&self) -> u64 {
        total(&self.expanded) + total(&self.unexpanded)
    }

    pub fn mark_expanded(&mut self) -> Halting<()> {
        self.unexpanded.iter_mut().try_for_each(Run::forget_last_moves)?;
        self.expanded.reserve_exact(self.unexpanded.len());
        self.expanded.extend(mem::take(&mut self.unexpanded));
        Ok(())
    }

    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.expanded.iter().chain(&self.unexpanded)
    }
}

pub struct Layer {
    pub sharding: Sharding,
    pub shards: Vec<Shard>,
    /// Each is false only where that is sure.
    pub has_plain_runs: bool,
    pub has_runs_in_memory: bool,
}

impl Layer {
    pub fn of(shard: Shard) -> Self {
        let shards = vec![shard];
        Self { sharding: Sharding::WHOLE, shards, has_plain_runs: true, has_runs_in_memory: true }
    }

    pub fn empty() -> Self {
        Self::of(Shard::EMPTY)
    }

    pub fn len(&self) -> u64 {
        self.shards.iter().map(Shard::len).sum()
    }

    /// Splits the shards to match a sharding that is at least as fine.
    pub fn reshard(&mut self, sharding: Sharding, workers: &Workers, storage: Storage) -> Halting<()> {
        if sharding != self.sharding {
            let parts = sharding.count() / self.sharding.count();
            let shards = self.map_shards(workers, |shard| {
                let expanded = divide(mem::take(&mut shard.expanded), sharding, parts, workers, storage)?;
                let unexpanded = divide(mem::take(&mut shard.unexpanded), sharding, parts, workers, storage)?;
                Ok(expanded
                    .into_iter()
                    .zip(unexpanded)
                    .map(|(expanded, unexpanded)| Shard { expanded, unexpanded }))
            })?;
            let shards = shards.into_iter().flatten().collect();
            *self = Self { sharding, shards, has_plain_runs: true, has_runs_in_memory: true };
        }
        Ok(())
    }

    /// Packs the keys that are in memory.
    pub fn compact(&mut self, workers: &Workers, memory: &Budget) -> Halting<()> {
        if mem::take(&mut self.has_plain_runs) {
            self.map_shards(workers, |shard| {
                Run::compact(memory, &mut shard.expanded)?;
                Run::compact(memory, &mut shard.unexpanded)
            })?;
        }
        Ok(())
    }

    /// Moves the keys to disk.
    pub fn evict(&mut self, workers: &Workers, storage: Storage) -> Halting<()> {
        if mem::take(&mut self.has_runs_in_memory) {
            self.compact(workers, storage.memory)?;
            self.map_shards(workers, |shard| {
                shard
                    .expanded
                    .iter_mut()
                    .chain(&mut shard.unexpanded)
                    .try_for_each(|run| run.evict(storage.disk))
            })?;
        }
        Ok(())
    }

    fn map_shards<T: Send>(
        &mut self,
        workers: &Workers,
        work: impl Fn(&mut Shard) -> Halting<T> + Sync,
    ) -> Halting<Vec<T>> {
        let positions = self.len() / 8;
        workers.map(&mut self.shards, positions, work)
    }
}

/// Divides the keys of one shard among the `parts` shards of `sharding` that it covers. Seeds, and layers that were
/// dense, come as one large shard, so its runs are shared out too.
fn divide(
    runs: Vec<Run>,
    sharding: Sharding,
    parts: usize,
    workers: &Workers,
    storage: Storage,
) -> Halting<Vec<Vec<Run>>> {
    let none = || (0..parts).map(|_| Vec::new()).collect::<Vec<_>>();
    let Some(width) = runs.first().map(Run::width) else { return Ok(none()) };
    // A task holds all its keys twice, and makes a run for each part.
    let keys_per_task = (LEAST_DIVIDED_RUN * parts).max(2 * Run::most_keys(width)) as u64;
    let positions = total(&runs) / 8;
    let mut tasks = Vec::<Vec<Run>>::new();
    let mut room = 0;
    for run in runs {
        if room == 0 {
            tasks.push(Vec::new());
            room = keys_per_task;
        }
        room = room.saturating_sub(run.len() as u64);
        tasks.last_mut().expect("one was just begun").push(run);
    }
    let results = workers.map(tasks, positions, |runs| {
        let mut pending = vec![Nodes::new(width); parts];
        let mut reader = Reader::new(width);
        for run in runs {
            for (key, last_move) in reader.read_nodes(&run)?.iter() {
                pending[sharding.shard_of(key) & (parts - 1)].push(key, last_move);
            }
        }
        let mut divided = none();
        for (nodes, runs) in pending.into_iter().zip(&mut divided) {
            Run::store(storage, nodes.as_slice(), runs)?;
        }
        Ok(divided)
    })?;
    let mut divided = none();
    for result in results {
        divided.iter_mut().zip(result).for_each(|(all, runs)| all.extend(runs));
    }
    Ok(divided)
}
