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

use std::iter;

use crossbeam_utils::CachePadded;
use hashbrown::HashSet;
use parking_lot::Mutex;
use slidebox_core::engine::Key;

pub use self::layer::Run;
use self::layer::{Layer, Shard, Sharding};
use self::outbox::{Outbox, Parcel};
use self::sieve::Sieve;
use super::band::{Band, Deferred};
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
    deferred: Deferred<K>,
}

/// What one layer is made from.
struct Step<'a, K> {
    plan: &'a Plan<K>,
    band: Option<&'a Band<K>>,
    /// The depth of the layer being made, and its shards.
    depth: usize,
    shards: &'a [Mutex<Shard<K>>],
    current: &'a Layer<K>,
    /// The layers in which a neighbour may be already.
    known: &'a [Layer<K>],
}

impl<K: Key> Sifter<K> {
    fn sift(
        &mut self,
        context: &Context,
        step: &Step<K>,
        outboxes: &[CachePadded<Outbox<K>>],
        shard: usize,
    ) -> Halting<()> {
        let Self { sieve, harvest, deferred } = self;
        let posted: usize = outboxes.iter().map(|outbox| outbox.bucket(shard).len()).sum();
        if posted == 0 {
            return Ok(());
        }
        context.poll()?;
        let mut made = step.shards[shard].lock();
        let known = || step.known.iter().map(|layer| &layer.shards[shard]).chain([&*made]);
        sieve.reset(known().map(Shard::len).sum::<usize>() + posted.min(step.current.shards[shard].len()))?;
        known().flat_map(|shard| &shard.runs).try_for_each(|run| sieve.exclude(run.keys()))?;
        outboxes.iter().try_for_each(|outbox| sieve.offer(outbox.bucket(shard)))?;
        let admitted =
            step.band.map(|band| band.admit(context, step.depth, sieve.fresh(), deferred)).transpose()?;
        let fresh = admitted.as_deref().unwrap_or(sieve.fresh());
        if !fresh.is_empty() {
            harvest.add(step.plan, fresh);
            made.runs.push(Run::new(context, fresh)?);
        }
        Ok(())
    }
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
            work(&layer.shards[shard].runs.iter().flat_map(Run::keys).copied().collect::<Vec<_>>())
        })
    }

    /// Adds to the layer after `depth` the neighbours of the keys there that have not been expanded.
    pub fn advance(
        &mut self,
        context: &Context,
        plan: &Plan<K>,
        alternate: bool,
        depth: usize,
        mut band: Option<&mut Band<K>>,
    ) -> Halting<Harvest<K>> {
        let arrivals = band.as_mut().map_or(Vec::new(), |band| band.release(depth + 1));
        let count = |runs: &[Run<K>]| runs.iter().map(|run| run.len() as u64).sum::<u64>();
        let parents: u64 = self.layers[depth].shards.iter().map(|shard| count(shard.unexpanded())).sum();
        let size = self.layers[depth].len().max(count(&arrivals));
        let crew = context.workers.wanted_for(parents + (size + count(&arrivals)) / 16);
        self.layers.resize_with(self.layers.len().max(depth + 2), Layer::empty);
        let touched = &mut self.layers[depth.saturating_sub(1)..depth + 2];
        let sharding =
            touched.iter().map(|layer| layer.sharding).fold(Sharding::for_layer::<K>(size, crew), Ord::max);
        touched.iter_mut().try_for_each(|layer| layer.reshard(context, sharding))?;
        let expected = (parents as f64 * self.branching) as u64 + count(&arrivals);
        self.equip(context, plan, crew, sharding, size, expected)?;

        let shards: Vec<_> = self.layers[depth + 1].shards.drain(..).map(Mutex::new).collect();
        let (current, known) =
            (&self.layers[depth], &self.layers[depth.saturating_sub(1)..depth + usize::from(!alternate)]);
        let step = Step { plan, band: band.as_deref(), depth: depth + 1, shards: &shards, current, known };
        let parcel = |ticket: usize| match current.shards.get(ticket) {
            Some(shard) => Parcel::Parents(shard.unexpanded()),
            None => Parcel::Arrivals(&arrivals[ticket - sharding.count()]),
        };
        let (outboxes, sifters) = (&mut self.outboxes[..crew], &mut self.sifters[..crew]);
        let (parcels, mut posted) = (Tickets::new(sharding.count() + arrivals.len()), 0);
        while !parcels.are_gone() || outboxes.iter().any(|outbox| outbox.has_backlog()) {
            context.monitor.switch_to(Activity::Expanding);
            context.workers.run(outboxes, |outbox| outbox.fill(context, || parcels.take().map(parcel)))?;
            posted += outboxes.iter().map(|outbox| outbox.len() as u64).sum::<u64>();
            context.monitor.switch_to(Activity::Sifting);
            let unsifted = Tickets::new(sharding.count());
            context.workers.run(sifters, |sifter| {
                iter::from_fn(|| unsifted.take())
                    .try_for_each(|shard| sifter.sift(context, &step, outboxes, shard))
            })?;
        }

        self.layers[depth + 1].shards = shards.into_iter().map(Mutex::into_inner).collect();
        self.layers[depth].shards.iter_mut().for_each(Shard::mark_expanded);
        if !plan.keep_history && depth > 0 {
            self.layers[depth - 1] = Layer::empty();
        }
        if let Some(band) = band {
            sifters.iter_mut().try_for_each(|sifter| band.hold(context, depth + 1, &mut sifter.deferred))?;
        }
        if parents > 0 {
            self.branching = (posted - count(&arrivals)) as f64 / parents as f64;
        }
        self.visited += parents;
        Ok(Harvest::collect(sifters.iter_mut().map(|sifter| &mut sifter.harvest)))
    }

    /// Readies `crew` workers to post about `expected` keys beside a layer of `size`. Each round sifts the
    /// known layers again, so larger outboxes are faster.
    fn equip(
        &mut self,
        context: &Context,
        plan: &Plan<K>,
        crew: usize,
        sharding: Sharding,
        size: u64,
        expected: u64,
    ) -> Halting<()> {
        while self.outboxes.len() < crew {
            self.outboxes.push(Outbox::new(context, plan).into());
            self.sifters.push(
                Sifter { sieve: Sieve::new(context), harvest: Harvest::EMPTY, deferred: Deferred::EMPTY }
                    .into(),
            );
        }
        let width = size_of::<K>() as u64;
        let affordable = (size as f64 * (self.branching / 4.0).clamp(1.5, 6.0)) as u64 * width;
        let mut bytes = ((expected + expected / 4) * width).min(OUTBOX_FLOOR.max(affordable));
        if !context.memory.is_within(bytes, 4) {
            bytes = context.memory.limit() / 4;
        }
        let keys = (bytes / width) as usize / crew;
        self.outboxes[..crew].iter_mut().try_for_each(|outbox| outbox.prepare(sharding, keys))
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
            for run in &layer.shards[shard_of(&group[0])].runs {
                members.extend(run.keys().iter().filter(|key| wanted.contains(*key)));
            }
        }
        Ok(members)
    }
}
