//! Turns a shard's buckets into that shard of the next layer.

use parking_lot::Mutex;
use slidebox_core::engine::Key;

use super::key_set::KeySet;
use super::layer::{Layer, Shard};
use crate::error::Halting;
use crate::runtime::Stop;
use crate::store::run::{Reader, Run, Storage, total};
use crate::store::{Filter, Problem, Tally};

/// All the workers' key sets together may take one part in this many of the budget.
const KEY_SETS_SHARE: u64 = 6;

/// A shard of the layer being made.
pub struct Target<K> {
    pub shard: Shard<K>,
    /// Neighbours that were put on disk in earlier rounds, to be deduplicated in the last.
    pub spilled: Vec<Run<K>>,
}

/// What one layer is made from.
pub struct Step<'a, K> {
    pub problem: &'a dyn Problem<K>,
    pub filter: Option<&'a dyn Filter<K>>,
    /// The depth of the layer being made.
    pub depth: usize,
    pub targets: &'a [Mutex<Target<K>>],
    pub current: &'a Layer<K>,
    /// The earlier layers in which a neighbour may be.
    pub known: &'a [Layer<K>],
}

pub struct Deduplicator<'a, K> {
    worker: usize,
    storage: Storage<'a>,
    stop: &'a Stop<'a>,
    set: KeySet<K>,
    reader: Reader<K>,
    pub tally: Tally<K>,
}

impl<'a, K: Key> Deduplicator<'a, K> {
    pub fn new(worker: usize, storage: Storage<'a>, stop: &'a Stop<'a>) -> Self {
        let set = KeySet::new(storage.memory);
        Self { worker, storage, stop, set, reader: Reader::NEW, tally: Tally::EMPTY }
    }

    pub fn deduplicate(&mut self, step: &Step<K>, index: usize, buckets: &[&[K]]) -> Halting<()> {
        let Self { worker, storage, stop, set, reader, tally } = self;
        let Target { shard, spilled } = &mut *step.targets[index].lock();
        let offered = buckets.iter().map(|bucket| bucket.len() as u64).sum::<u64>() + total(spilled);
        if offered == 0 {
            return Ok(());
        }
        let known = || step.known.iter().map(|layer| &layer.shards[index]).chain([&*shard]);
        let expected = known().map(Shard::len).sum::<u64>()
            + offered.min(step.current.shards[index].len().max(offered / 4));
        // A shard that is too large for a key set goes through it a slice at a time.
        let bytes = expected * KeySet::<K>::BYTES_PER_KEY * buckets.len() as u64;
        let mut slices = 1;
        while slices < expected / 256 && !storage.memory.is_within(bytes / slices, KEY_SETS_SHARE) {
            slices *= 2;
        }
        let mut made = Vec::new();
        let mut selected = Vec::new();
        let mut kept = Vec::new();
        for slice in 0..slices {
            stop.poll()?;
            let part = Slicer { slices, slice };
            set.reset((expected / slices) as usize)?;
            for run in known().flat_map(Shard::runs) {
                set.exclude(part.select(reader.read(run)?, &mut selected))?;
            }
            for run in &*spilled {
                set.offer(part.select(reader.read(run)?, &mut selected))?;
            }
            buckets.iter().try_for_each(|bucket| set.offer(part.select(bucket, &mut selected)))?;
            let mut fresh = set.fresh();
            if let Some(filter) = step.filter {
                kept.clear();
                filter.admit(*worker, step.depth, fresh, &mut kept)?;
                fresh = &kept;
            }
            step.problem.tally(fresh, tally);
            Run::store(*storage, fresh, &mut made)?;
        }
        shard.unexpanded.reserve_exact(made.len());
        shard.unexpanded.append(&mut made);
        *spilled = Vec::new();
        Ok(())
    }
}

/// One of a power of two of slices, by bits of the hash that neither shards nor key sets use.
#[derive(Clone, Copy)]
struct Slicer {
    slices: u64,
    slice: u64,
}

impl Slicer {
    fn select<'a, K: Key>(self, keys: &'a [K], selected: &'a mut Vec<K>) -> &'a [K] {
        if self.slices == 1 {
            return keys;
        }
        selected.clear();
        selected.extend(keys.iter().filter(|key| key.hash64() >> 32 & (self.slices - 1) == self.slice));
        selected
    }
}
