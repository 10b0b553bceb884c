//! Layers as lists of keys, split by hash into shards that fit the cache: delayed duplicate detection.
//!
//! A layer is made in rounds of two phases, neither of which takes a lock on anything contended:
//!
//! 1. *Generate.* Workers take runs of the frontier and put each neighbour in their own bucket for its shard,
//!    until the frontier is done or the buckets are full.
//! 2. *Deduplicate.* Workers take shards, put each one's buckets in a small hash table, and keep the keys that
//!    the shard does not already hold.
//!
//! Keys are only ever read and written in order, so they may as well be packed or on disk. All random access
//! falls on the small table.

mod deduplicator;
mod exchange;
mod generator;
mod key_set;
mod layer;
mod lookup;
mod partition;
mod rounds;
mod sorted;

use std::sync::Arc;

use slidebox_core::engine::{KeySlice, Keys};

use self::deduplicator::{Step, Target};
use self::generator::{Task, queue_of};
pub use self::key_set::{KeySet, Wanted};
pub use self::layer::{Layer, MOST_SHARD_BITS, Shard, Sharding};
use self::lookup::members;
pub use self::partition::Partition;
use self::rounds::{Load, Rounds};
use super::open_list::OpenList;
use super::run::{Reader, Run, total};
use super::{Filter, Problem, Resources, Tally, Visitor};
use crate::Activity;
use crate::error::Halting;
use crate::runtime::PerThread;

/// The share of the budget, in hundredths, that may be in use as a layer is begun.
const ROOM_AT_START: u64 = 65;

pub struct Sharded<'a> {
    resources: Resources<'a>,
    problem: Arc<dyn Problem>,
    /// The words in a key.
    pub(super) width: usize,
    /// Present if other processes hold the rest of each layer.
    partition: Option<Partition<'a>>,
    /// Every layer so far. Those that a count has left behind are empty.
    pub(super) layers: Vec<Layer>,
    pub(super) rounds: Rounds<'a>,
    /// The keys that have been expanded.
    pub(super) expanded: u64,
}

impl<'a> Sharded<'a> {
    pub fn new(
        resources: Resources<'a>,
        problem: Arc<dyn Problem>,
        seeds: KeySlice,
        partition: Option<Partition<'a>>,
    ) -> Self {
        let width = seeds.width();
        let mut own = Keys::new(width);
        own.extend(seeds.iter().filter(|seed| partition.is_none_or(|it| it.owner(seed) == it.peers.rank())));
        let layers = vec![Layer::of(Shard {
            expanded: Vec::new(),
            unexpanded: Run::seeds(resources.memory, own.as_slice()),
        })];
        Self {
            resources,
            problem,
            width,
            partition,
            layers,
            rounds: Rounds::new(resources, width),
            expanded: 0,
        }
    }

    /// Frees the buffers and the layers from `depth` on, which another store has taken over.
    pub(super) fn truncate(&mut self, depth: usize) {
        self.layers.truncate(depth);
        self.rounds = Rounds::new(self.resources, self.width);
    }

    /// Packs, and then evicts, the keys that will be needed last, until the buckets have room for `load`.
    fn make_room(&mut self, depth: usize, load: Load, mut open: Option<&mut OpenList>) -> Halting<()> {
        let Resources { memory, disk, workers, monitor, settings, .. } = self.resources;
        let wanted = self.rounds.memory_wanted(load);
        let has_room = || memory.would_be_within(wanted as usize, ROOM_AT_START);
        let plain_keys = || self.layers.iter().filter(|layer| layer.has_plain_runs).map(Layer::len).sum();
        let is_large =
            memory.used() > settings.packing_bytes && self.bytes_of(plain_keys()) > settings.packing_bytes;
        if has_room() && !(self.problem.needs_paths() && is_large) {
            return Ok(());
        }
        monitor.switch_to(Activity::Storing);
        // Passes sweep from shallow to deep, so the layers that were just left are the last to be met again.
        let (behind, ahead) = self.layers.split_at_mut(depth.saturating_sub(1));
        let spared = if has_room() { 3 } else { 0 };
        let mut layers: Vec<_> = behind.iter_mut().rev().chain(ahead.iter_mut().rev()).collect();
        // The three layers at work come last. They are read in every round, and packing would lose the last moves.
        layers.iter_mut().rev().skip(spared).try_for_each(|layer| layer.compact(workers, memory))?;
        if let Some(open) = open.as_mut().filter(|_| !has_room()) {
            open.shrink(workers, &Run::pack)?;
        }
        if disk.is_allowed() {
            if let Some(open) = open.filter(|_| !has_room()) {
                open.shrink(workers, &|run| run.evict(disk))?;
            }
            let storage = self.resources.storage();
            layers
                .into_iter()
                .take_while(|_| !has_room())
                .try_for_each(|layer| layer.evict(workers, storage))?;
        }
        Ok(())
    }

    /// See [`Store::expand`](super::Store::expand).
    pub fn expand(
        &mut self,
        depth: usize,
        frontier: u64,
        filter: Option<&mut (dyn Filter + '_)>,
        mut open: Option<&mut OpenList>,
    ) -> Halting<Tally> {
        self.layers.resize_with(self.layers.len().max(depth + 2), Layer::empty);
        let load = self.load(depth, open.as_deref());
        let tally = self.resources.workers.install(load.positions(), || {
            self.prepare(depth, frontier, load, open.as_deref_mut())?;
            let reopened = open.as_mut().map_or(Vec::new(), |open| open.take_due(depth + 1));
            let mut filter: Option<&mut dyn Filter> = match filter {
                Some(filter) => Some(filter),
                None => open.map(|open| open as _),
            };
            let tally = self.make_next(depth, load, &reopened, filter.as_deref())?;
            self.leave_behind(depth, load)?;
            if let Some(filter) = &mut filter {
                filter.conclude(depth + 1)?;
            }
            Ok(tally)
        })?;
        match self.partition {
            Some(Partition { peers, .. }) => Ok(Tally {
                positions: peers.gather(tally.positions)?.iter().sum(),
                finished: peers.gather_keys(tally.finished.as_slice())?,
            }),
            None => Ok(tally),
        }
    }

    fn load(&self, depth: usize, open: Option<&OpenList>) -> Load {
        let layer = &self.layers[depth];
        let reopened = open.map_or(0, |open| open.count_due(depth + 1));
        let size = layer.len().max(reopened);
        let is_small = self.bytes_of(size) <= self.resources.settings.small_layer_bytes;
        Load {
            parents: layer.shards.iter().map(|shard| total(&shard.unexpanded)).sum(),
            reopened,
            size,
            weight: self.problem.weight(),
            saves_memory: self.problem.needs_paths() && is_small,
        }
    }

    fn bytes_of(&self, keys: u64) -> u64 {
        keys * 8 * self.width as u64
    }

    /// The least depth at which a neighbour of the layer at `depth` may lie.
    fn first_known(&self, depth: usize) -> usize {
        if self.problem.is_reversible() { depth.saturating_sub(1) } else { 0 }
    }

    /// Gives all the layers at work one sharding, and the workers their buckets.
    fn prepare(
        &mut self,
        depth: usize,
        frontier: u64,
        load: Load,
        open: Option<&mut OpenList>,
    ) -> Halting<()> {
        let Resources { memory, workers, settings, .. } = self.resources;
        let storage = self.resources.storage();
        let active = self.rounds.assign_workers(load, &*self.problem, self.partition);
        let wanted = Sharding::for_layer(self.bytes_of(load.size) / settings.shard_bytes, active, memory);
        let at_work = self.first_known(depth)..depth + 2;
        let layers = &mut self.layers[at_work];
        let sharding = layers.iter().map(|layer| layer.sharding).fold(wanted, Ord::max);
        layers.iter_mut().try_for_each(|layer| layer.reshard(sharding, workers, storage))?;
        self.make_room(depth, load, open)?;
        self.rounds.allocate(load, sharding, frontier as f64 / load.parents.max(1) as f64)
    }

    /// Adds to the next layer the new neighbours of the unexpanded keys at `depth`, and the new keys of `reopened`.
    fn make_next(
        &mut self,
        depth: usize,
        load: Load,
        reopened: &[Run],
        filter: Option<&dyn Filter>,
    ) -> Halting<Tally> {
        let problem = &*self.problem;
        let known = self.first_known(depth)..depth + usize::from(!problem.is_bipartite());
        let (earlier, later) = self.layers.split_at_mut(depth + 1);
        let current = &earlier[depth];
        let next = &mut later[0];
        let step = Step { problem, filter, depth: depth + 1, current, known: &earlier[known] };
        let parents = current.shards.iter().flat_map(|shard| &shard.unexpanded);
        let tasks = queue_of(parents.map(Task::Expand).chain(reopened.iter().map(Task::Offer)));
        let mut targets: Vec<_> =
            next.shards.drain(..).map(|shard| Target { shard, spilled: Vec::new() }).collect();
        let tally = self.rounds.run(&step, load, &tasks, &mut targets, self.partition)?;
        next.shards = targets.into_iter().map(|target| target.shard).collect();
        next.has_plain_runs = true;
        next.has_runs_in_memory = true;
        Ok(tally)
    }

    /// Marks the layer at `depth` as expanded, and drops the one before it if nothing will read that again.
    fn leave_behind(&mut self, depth: usize, load: Load) -> Halting<()> {
        self.expanded += load.parents;
        if !self.problem.needs_paths() && self.problem.is_reversible() && depth > 0 {
            self.layers[depth - 1] = Layer::empty();
        }
        self.layers[depth].shards.iter_mut().try_for_each(Shard::mark_expanded)
    }

    /// See [`Store::members`](super::Store::members).
    pub fn members(&self, depth: usize, keys: Vec<Keys>) -> Halting<Keys> {
        let Resources { memory, workers, .. } = self.resources;
        let members = members(&self.layers[depth], keys, self.width, workers, memory)?;
        match self.partition {
            Some(partition) => partition.peers.gather_keys(members.as_slice()),
            None => Ok(members),
        }
    }

    pub fn each_batch(&self, depth: usize, visit: Visitor) -> Halting<()> {
        let layer = &self.layers[depth];
        let readers = PerThread::default();
        self.resources.workers.for_each(layer.shards.iter().flat_map(Shard::runs), layer.len(), |run| {
            visit(readers.get(|| Reader::new(self.width)).read(run)?)
        })
    }
}
