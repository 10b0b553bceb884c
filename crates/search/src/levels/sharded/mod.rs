//! Layers as lists of keys, split by hash into shards that fit the cache.
//!
//! A layer is made in rounds of two phases, neither of which takes a lock on anything contended:
//!
//! 1. *Expand.* Workers take shards of the current layer and post each neighbour to its shard's bucket in
//!    their own outbox, until the layer is done or the outboxes are full.
//! 2. *Sift.* Workers take shards again, load what the shard already holds into a small hash table, and
//!    keep the posted keys that are not in it.
//!
//! Main memory is only ever read and written in order. All random access falls on the small table.

mod layer;
mod outbox;
mod sieve;

use crossbeam_utils::CachePadded;
use hashbrown::HashSet;
use parking_lot::Mutex;
use slidebox_core::engine::Key;

use self::layer::{Layer, Run, Sharding};
use self::outbox::Outbox;
use self::sieve::Sieve;
use super::{Harvest, Plan};
use crate::Activity;
use crate::context::{Context, Tickets};
use crate::error::Halting;

/// Outboxes may always take this many bytes, if the budget allows, however small the layer.
const OUTBOX_FLOOR: u64 = 32 << 20;

pub struct Sharded<K> {
    /// Every layer so far. Those that a count has left behind are empty.
    layers: Vec<Layer<K>>,
    visited: u64,
    /// Neighbours for each key in the last layer expanded, which sizes the outboxes for the next.
    branching: f64,
    outboxes: Vec<CachePadded<Outbox<K>>>,
    sifters: Vec<CachePadded<Sifter<K>>>,
}

struct Sifter<K> {
    sieve: Sieve<K>,
    harvest: Harvest<K>,
}

impl<K: Key> Sharded<K> {
    pub fn new(context: &Context, seeds: Vec<K>) -> Self {
        let layers = vec![Layer::of(context, seeds)];
        Self { layers, visited: 0, branching: 8.0, outboxes: Vec::new(), sifters: Vec::new() }
    }

    /// The depth of the last layer.
    pub fn depth(&self) -> usize {
        self.layers.len() - 1
    }

    /// The keys that have been expanded.
    pub fn visited(&self) -> u64 {
        self.visited
    }

    /// Frees the buffers and the last two layers, once another store has taken over.
    pub fn retire(&mut self) {
        self.layers.truncate(self.depth().saturating_sub(1));
        (self.outboxes, self.sifters) = (Vec::new(), Vec::new());
    }

    /// The result of `work` on the keys of each shard of a layer.
    pub fn map_shards<T: Send>(
        &self,
        context: &Context,
        depth: usize,
        work: impl Fn(&[K]) -> Halting<T> + Sync,
    ) -> Halting<Vec<T>> {
        let layer = &self.layers[depth];
        context.map(layer.shards.len(), layer.len(), |shard| {
            work(&layer.shards[shard].iter().flat_map(Run::keys).copied().collect::<Vec<_>>())
        })
    }

    /// Adds the next layer.
    pub fn advance(&mut self, context: &Context, plan: &Plan<K>, alternate: bool) -> Halting<Harvest<K>> {
        let depth = self.layers.len() - 1;
        let size = self.layers[depth].len();
        let crew = context.workers.wanted_for(size);
        let sharding = Sharding::for_layer::<K>(size, crew).max(self.layers[depth].sharding);
        for layer in &mut self.layers[depth.saturating_sub(1)..] {
            layer.reshard(context, sharding)?;
        }
        self.equip(context, plan, crew, sharding)?;

        let next: Vec<Mutex<Vec<Run<K>>>> = (0..sharding.count()).map(|_| Mutex::default()).collect();
        let unexpanded = Tickets::new(sharding.count());
        let mut neighbours = 0;
        while !unexpanded.are_gone() || self.outboxes[..crew].iter().any(|outbox| outbox.has_backlog()) {
            context.monitor.switch_to(Activity::Expanding);
            let current = &self.layers[depth];
            context.workers.run(&mut self.outboxes[..crew], |outbox| {
                outbox.fill(context, || unexpanded.take().map(|shard| &current.shards[shard][..]))
            })?;
            neighbours += self.outboxes[..crew].iter().map(|outbox| outbox.len()).sum::<usize>();
            context.monitor.switch_to(Activity::Sifting);
            self.sift(context, plan, alternate, crew, &next)?;
        }

        self.branching = neighbours as f64 / size as f64;
        self.layers.push(Layer { sharding, shards: next.into_iter().map(Mutex::into_inner).collect() });
        if !plan.keep_history && depth > 0 {
            self.layers[depth - 1].shards = Vec::new();
        }
        self.visited += size;
        Ok(Harvest::collect(self.sifters.iter_mut().map(|sifter| &mut sifter.harvest)))
    }

    /// Readies `crew` workers. Each round sifts the known layers again, so larger outboxes are faster.
    fn equip(&mut self, context: &Context, plan: &Plan<K>, crew: usize, sharding: Sharding) -> Halting<()> {
        while self.outboxes.len() < crew {
            self.outboxes.push(Outbox::new(context, &plan.space).into());
            self.sifters.push(Sifter { sieve: Sieve::new(context), harvest: Harvest::EMPTY }.into());
        }
        let layer_bytes = self.layers[self.layers.len() - 1].len() * size_of::<K>() as u64;
        let mut bytes = ((layer_bytes as f64 * self.branching * 1.25) as u64)
            .min(OUTBOX_FLOOR.max((layer_bytes as f64 * (self.branching / 4.0).clamp(1.5, 6.0)) as u64));
        if !context.memory.is_within(bytes, 4) {
            bytes = context.memory.limit() / 4;
        }
        let keys = bytes as usize / size_of::<K>() / crew;
        self.outboxes[..crew].iter_mut().try_for_each(|outbox| outbox.prepare(sharding, keys))
    }

    fn sift(
        &mut self,
        context: &Context,
        plan: &Plan<K>,
        alternate: bool,
        crew: usize,
        next: &[Mutex<Vec<Run<K>>>],
    ) -> Halting<()> {
        let depth = self.layers.len() - 1;
        let known = &self.layers[depth.saturating_sub(1)..depth + usize::from(!alternate)];
        let (current, outboxes) = (&self.layers[depth], &self.outboxes[..crew]);
        let unsifted = Tickets::new(next.len());
        context.workers.run(&mut self.sifters[..crew], |sifter| {
            let Sifter { sieve, harvest } = &mut **sifter;
            while let Some(shard) = unsifted.take() {
                context.poll()?;
                let mut runs = next[shard].lock();
                let old = || known.iter().flat_map(|layer| &layer.shards[shard]);
                let expected: usize = old().chain(&current.shards[shard]).map(Run::len).sum();
                sieve.reset(expected)?;
                old().chain(runs.iter()).try_for_each(|run| sieve.exclude(run.keys()))?;
                outboxes.iter().try_for_each(|outbox| sieve.offer(outbox.bucket(shard)))?;
                let fresh = sieve.fresh();
                if !fresh.is_empty() {
                    harvest.add(plan, fresh);
                    runs.push(Run::new(context, fresh)?);
                }
            }
            Ok(())
        })
    }

    /// Those of `keys` that lie in the layer at `depth`, without repeats.
    pub fn members(&self, context: &Context, depth: usize, mut keys: Vec<K>) -> Halting<Vec<K>> {
        let layer = &self.layers[depth];
        let shard_of = |key: &K| layer.sharding.shard_of(*key);
        keys.sort_unstable_by_key(shard_of);
        let mut members = Vec::new();
        for group in keys.chunk_by(|a, b| shard_of(a) == shard_of(b)) {
            context.poll()?;
            let wanted: HashSet<K> = group.iter().copied().collect();
            for run in &layer.shards[shard_of(&group[0])] {
                members.extend(run.keys().iter().filter(|key| wanted.contains(*key)));
            }
        }
        Ok(members)
    }
}
