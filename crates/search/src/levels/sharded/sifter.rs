//! Turns what was posted to a shard into that shard of the next layer.

use crossbeam_utils::CachePadded;
use parking_lot::Mutex;
use slidebox_core::engine::Key;

use super::layer::{Layer, Shard};
use super::outbox::Outbox;
use super::run::{Reader, Run, total};
use super::sieve::Sieve;
use crate::context::Context;
use crate::error::Halting;
use crate::levels::{Filter, Harvest, Plan};

/// All the sieves together may take one part in this many of the budget.
const SIEVE_SHARE: u64 = 6;

/// A shard of the layer being made.
pub struct Target<K> {
    pub shard: Shard<K>,
    /// Neighbours that were put on disk in earlier rounds, to be sifted in the last.
    pub spilled: Vec<Run<K>>,
}

/// What one layer is made from.
pub struct Step<'a, K> {
    pub plan: &'a Plan<K>,
    pub filter: Option<&'a dyn Filter<K>>,
    /// The depth of the layer being made.
    pub depth: usize,
    pub targets: &'a [Mutex<Target<K>>],
    pub current: &'a Layer<K>,
    /// The earlier layers in which a neighbour may be.
    pub known: &'a [Layer<K>],
}

pub struct Sifter<K> {
    sieve: Sieve<K>,
    reader: Reader<K>,
    pub harvest: Harvest<K>,
    worker: usize,
}

impl<K: Key> Sifter<K> {
    pub fn new(context: &Context, worker: usize) -> Self {
        Self { sieve: Sieve::new(context), reader: Reader::NEW, harvest: Harvest::EMPTY, worker }
    }

    pub fn sift(
        &mut self,
        context: &Context,
        step: &Step<K>,
        outboxes: &[CachePadded<Outbox<K>>],
        index: usize,
    ) -> Halting<()> {
        let Self { sieve, reader, harvest, worker } = self;
        let Target { shard, spilled } = &mut *step.targets[index].lock();
        let buckets = || outboxes.iter().map(|outbox| outbox.bucket(index));
        let posted = buckets().map(|bucket| bucket.len() as u64).sum::<u64>() + total(spilled);
        if posted == 0 {
            return Ok(());
        }
        let known = || step.known.iter().map(|layer| &layer.shards[index]).chain([&*shard]);
        let expected = known().map(Shard::len).sum::<u64>()
            + posted.min(step.current.shards[index].len().max(posted / 4));
        // A shard that is too large for a sieve goes through it a slice at a time.
        let bytes = expected * Sieve::<K>::BYTES_PER_KEY * outboxes.len() as u64;
        let mut slices = 1;
        while slices < expected / 256 && !context.memory.is_within(bytes / slices, SIEVE_SHARE) {
            slices *= 2;
        }
        let (mut made, mut selected, mut kept) = (Vec::new(), Vec::new(), Vec::new());
        for slice in 0..slices {
            context.poll()?;
            let part = Slicer { slices, slice };
            sieve.reset((expected / slices) as usize)?;
            for run in known().flat_map(Shard::runs) {
                sieve.exclude(part.select(reader.read(run)?, &mut selected))?;
            }
            for run in &*spilled {
                sieve.offer(part.select(reader.read(run)?, &mut selected))?;
            }
            buckets().try_for_each(|bucket| sieve.offer(part.select(bucket, &mut selected)))?;
            let mut fresh = sieve.fresh();
            if let Some(filter) = step.filter {
                kept.clear();
                filter.admit(context, *worker, step.depth, fresh, &mut kept)?;
                fresh = &kept;
            }
            harvest.add(step.plan, fresh);
            Run::store(context, fresh, &mut made)?;
        }
        shard.unexpanded.reserve_exact(made.len());
        shard.unexpanded.append(&mut made);
        *spilled = Vec::new();
        Ok(())
    }
}

/// One of a power of two of slices, by bits of the hash that neither shards nor sieves use.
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
        selected.extend(keys.iter().filter(|key| key.scrambled() >> 32 & (self.slices - 1) == self.slice));
        selected
    }
}
