//! Layers as lists of keys, split by hash into shards that fit the cache.
//!
//! A layer is made in rounds of two phases, neither of which takes a lock on anything contended:
//!
//! 1. *Expand.* Workers take runs of the current layer and post each neighbour to its shard's bucket in
//!    their own outbox, until the layer is done or the outboxes are full.
//! 2. *Sift.* Workers take shards, load what the shard already holds into a small hash table, and keep the
//!    posted keys that are not in it.
//!
//! Keys are only ever read and written in order, so they may as well be packed or on disk. All random access
//! falls on the small table.

mod codec;
mod crew;
mod layer;
mod mail;
mod outbox;
mod run;
mod sieve;
mod sifter;
mod trade;

use hashbrown::HashSet;
use parking_lot::Mutex;
use slidebox_core::engine::Key;

use self::crew::{Crew, Load};
pub use self::layer::{Layer, MOST_SHARD_BITS, Shard, Sharding};
pub use self::mail::{agree_on_allowance, owner};
use self::outbox::{Parcel, Parcels};
pub use self::run::Run;
use self::run::{Reader, total};
use self::sifter::{Step, Target};
use super::{Filter, Harvest, Plan};
use crate::Activity;
use crate::context::Context;
use crate::error::Halting;

/// A search that keeps its layers packs them once it holds this many bytes.
const PACKING_THRESHOLD: u64 = 64 << 20;
/// The share of the budget, in hundredths, that may be in use as a layer is begun.
const ROOM_AT_START: u64 = 65;

pub struct Sharded<K> {
    /// Every layer so far. Those that a count has left behind are empty.
    pub layers: Vec<Layer<K>>,
    crew: Crew<K>,
    visited: u64,
}

impl<K: Key> Sharded<K> {
    pub fn new(context: &Context, seeds: &[K]) -> Self {
        let seeds = Shard { expanded: Vec::new(), unexpanded: Run::seeds(context, seeds) };
        Self { layers: vec![Layer::of(seeds)], crew: Crew::NEW, visited: 0 }
    }

    /// The depth of the last layer.
    pub fn depth(&self) -> usize {
        self.layers.len() - 1
    }

    /// The keys that have been expanded.
    pub fn visited(&self) -> u64 {
        self.visited
    }

    /// The neighbours for each key in the last layer that was expanded.
    pub fn branching(&self) -> f64 {
        self.crew.branching
    }

    /// Frees the buffers and the last two layers, once another store has taken over.
    pub fn retire(&mut self) {
        self.layers.truncate(self.depth().saturating_sub(1));
        self.crew = Crew::NEW;
    }

    /// The result of `work` on the keys of each run of a layer.
    pub fn map_runs<T: Send>(
        &self,
        context: &Context,
        depth: usize,
        work: impl Fn(&[K]) -> Halting<T> + Sync,
    ) -> Halting<Vec<T>> {
        let layer = &self.layers[depth];
        let runs: Vec<_> = layer.shards.iter().flat_map(Shard::runs).collect();
        let mut readers: Vec<_> = (0..context.workers.wanted_for(layer.len())).map(|_| Reader::NEW).collect();
        context.map_with(&mut readers, runs.len(), |reader, index| work(reader.read(runs[index])?))
    }

    /// Adds to the layer after `depth` the neighbours of the keys there that have not been expanded.
    pub fn advance(
        &mut self,
        context: &Context,
        plan: &Plan<K>,
        alternate: bool,
        depth: usize,
        mut filter: Option<&mut (dyn Filter<K> + '_)>,
    ) -> Halting<Harvest<K>> {
        self.layers.resize_with(self.layers.len().max(depth + 2), Layer::empty);
        let arrivals = filter.as_ref().map_or(0, |filter| filter.due_at(depth + 1));
        let parents = self.layers[depth].shards.iter().map(|shard| total(&shard.unexpanded)).sum();
        let weight = filter.as_mut().map_or(1, |filter| filter.prepare(context.workers.threads()));
        let load = Load { parents, arrivals, size: self.layers[depth].len().max(arrivals), weight };
        let workers = self.crew.muster(context, plan, load);
        let wanted = Sharding::for_layer::<K>(context, load.size, workers);
        let touched = &mut self.layers[depth.saturating_sub(1)..depth + 2];
        let sharding = touched.iter().map(|layer| layer.sharding).fold(wanted, Ord::max);
        touched.iter_mut().try_for_each(|layer| layer.reshard(context, sharding))?;
        self.make_room(context, plan, depth, load, filter.as_deref_mut())?;
        self.crew.equip(context, plan, load, sharding)?;

        let arrivals = filter.as_mut().map_or(Vec::new(), |filter| filter.release(depth + 1));
        let (earlier, later) = self.layers.split_at_mut(depth + 1);
        let (current, next) = (&earlier[depth], &mut later[0]);
        let targets: Vec<_> =
            next.shards.drain(..).map(|shard| Mutex::new(Target { shard, spilled: Vec::new() })).collect();
        let known = &earlier[depth.saturating_sub(1)..depth + usize::from(!alternate)];
        let step =
            Step { plan, filter: filter.as_deref(), depth: depth + 1, targets: &targets, current, known };
        let parents = current.shards.iter().flat_map(|shard| &shard.unexpanded).map(Parcel::Parents);
        let parcels = Parcels::new(parents.chain(arrivals.iter().map(Parcel::Arrivals)).collect());
        self.crew.work(context, &step, load, &parcels)?;

        next.shards = targets.into_iter().map(|target| target.into_inner().shard).collect();
        (next.is_loose, next.is_resident) = (true, true);
        for shard in &mut earlier[depth].shards {
            shard.expanded.reserve_exact(shard.unexpanded.len());
            shard.expanded.extend(std::mem::take(&mut shard.unexpanded));
        }
        if !plan.keep_history && depth > 0 {
            earlier[depth - 1] = Layer::empty();
        }
        let mut harvest = Harvest::collect(self.crew.sifters().map(|sifter| &mut sifter.harvest));
        if let Some(filter) = filter {
            let keys = filter.conclude(context, depth + 1)?;
            harvest.add(plan, &keys);
            next.add(context, &keys)?;
        }
        self.visited += load.parents;
        Ok(harvest)
    }

    /// Packs, and then evicts, the keys that will be needed last, until the crew has room for `load`.
    fn make_room(
        &mut self,
        context: &Context,
        plan: &Plan<K>,
        depth: usize,
        load: Load,
        mut filter: Option<&mut (dyn Filter<K> + '_)>,
    ) -> Halting<()> {
        let wanted = self.crew.appetite(context, plan, load);
        let has_room = || context.memory.would_be_within(wanted as usize, ROOM_AT_START);
        // A narrow beam does not pack its layers for the sake of a large search beside it.
        let held = context.memory.used().min(8 * self.visited * size_of::<K>() as u64);
        if has_room() && !(plan.keep_history && held > PACKING_THRESHOLD) {
            return Ok(());
        }
        context.monitor.switch_to(Activity::Storing);
        // Passes sweep from shallow to deep, so the layers that were just left are the last to be met again.
        let (behind, ahead) = self.layers.split_at_mut(depth.saturating_sub(1));
        let spared = if has_room() && !load.is_frugal(plan) { 3 } else { 0 };
        let mut layers: Vec<_> = behind.iter_mut().rev().chain(ahead.iter_mut().rev()).collect();
        // The three layers at work come last, and are read in every round.
        layers.iter_mut().rev().skip(spared).try_for_each(|layer| layer.compact(context))?;
        if let Some(filter) = filter.as_mut().filter(|_| !has_room()) {
            filter.compact(context)?;
        }
        if context.disk.is_allowed() {
            if let Some(filter) = filter.filter(|_| !has_room()) {
                filter.evict(context)?;
            }
            layers.into_iter().take_while(|_| !has_room()).try_for_each(|layer| layer.evict(context))?;
        }
        Ok(())
    }

    /// Those of `keys` that lie in the layer at `depth`, without repeats.
    pub fn members(&self, context: &Context, depth: usize, mut keys: Vec<K>) -> Halting<Vec<K>> {
        let layer = &self.layers[depth];
        let shard_of = |key: &K| layer.sharding.shard_of(*key);
        keys.sort_unstable_by_key(shard_of);
        let (mut members, mut reader) = (Vec::new(), Reader::NEW);
        for group in keys.chunk_by(|a, b| shard_of(a) == shard_of(b)) {
            context.poll()?;
            let wanted: HashSet<K> = group.iter().copied().collect();
            for run in layer.shards[shard_of(&group[0])].runs() {
                members.extend(reader.read(run)?.iter().filter(|key| wanted.contains(*key)));
            }
        }
        Ok(members)
    }
}
