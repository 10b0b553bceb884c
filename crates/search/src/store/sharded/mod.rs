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
mod partition;
mod rounds;

use std::sync::Arc;

use parking_lot::Mutex;
use slidebox_core::engine::{KeySlice, Keys};

use self::deduplicator::{Step, Target};
use self::generator::Task;
pub use self::layer::{Layer, MOST_SHARD_BITS, Shard, Sharding};
pub use self::partition::Partition;
use self::rounds::{Load, Rounds};
use super::open_list::OpenList;
use super::run::{Reader, Run, total};
use super::{Filter, Problem, Resources, Tally, Visitor};
use crate::Activity;
use crate::error::Halting;
use crate::key_index::KeyIndex;
use crate::runtime::WorkQueue;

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
        let Resources { memory, disk, workers, monitor, tuning, .. } = self.resources;
        let wanted = self.rounds.memory_wanted(load);
        let has_room = || memory.would_be_within(wanted as usize, ROOM_AT_START);
        // A small search does not pack its layers for the sake of a large search beside it.
        let held = memory.used().min(8 * self.expanded * 8 * self.width as u64);
        if has_room() && !(self.problem.needs_paths() && held > tuning.packing_bytes) {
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
        let Resources { memory, workers, tuning, .. } = self.resources;
        let storage = self.resources.storage();
        self.layers.resize_with(self.layers.len().max(depth + 2), Layer::empty);
        let weight = filter.as_ref().map_or(1, |filter| filter.weight());

        let reopened = open.as_ref().map_or(0, |open| open.count_due(depth + 1));
        let parents = self.layers[depth].shards.iter().map(|shard| total(&shard.unexpanded)).sum();
        let size = self.layers[depth].len().max(reopened);
        let bytes = size * 8 * self.width as u64;
        let saves_memory = self.problem.needs_paths() && bytes <= tuning.small_layer_bytes;
        let load = Load { parents, reopened, size, weight, saves_memory };

        let active = self.rounds.assign_workers(load, &*self.problem, self.partition);
        let wanted = Sharding::for_layer(bytes / tuning.shard_bytes, active, memory);
        let first_known = if self.problem.is_reversible() { depth.saturating_sub(1) } else { 0 };
        let touched = &mut self.layers[first_known..depth + 2];
        let sharding = touched.iter().map(|layer| layer.sharding).fold(wanted, Ord::max);
        touched.iter_mut().try_for_each(|layer| layer.reshard(sharding, workers, storage))?;
        self.make_room(depth, load, open.as_deref_mut())?;
        self.rounds.allocate(load, sharding, frontier as f64 / parents.max(1) as f64)?;

        let reopened = open.as_mut().map_or(Vec::new(), |open| open.take_due(depth + 1));
        let filter: Option<&mut dyn Filter> = match filter {
            Some(filter) => Some(filter),
            None => open.map(|open| open as _),
        };
        let problem = &*self.problem;
        let (earlier, later) = self.layers.split_at_mut(depth + 1);
        let current = &earlier[depth];
        let next = &mut later[0];
        let targets: Vec<_> =
            next.shards.drain(..).map(|shard| Mutex::new(Target { shard, spilled: Vec::new() })).collect();
        let known = &earlier[first_known..depth + usize::from(!problem.is_bipartite())];
        let step =
            Step { problem, filter: filter.as_deref(), depth: depth + 1, targets: &targets, current, known };
        let parents = current.shards.iter().flat_map(|shard| &shard.unexpanded).map(Task::Expand);
        let tasks: Vec<_> = parents.chain(reopened.iter().map(Task::Offer)).collect();
        let tally = self.rounds.run(&step, load, &WorkQueue::new(&tasks), self.partition)?;

        next.shards = targets.into_iter().map(|target| target.into_inner().shard).collect();
        next.has_plain_runs = true;
        next.has_runs_in_memory = true;
        earlier[depth].shards.iter_mut().try_for_each(Shard::mark_expanded)?;
        if !problem.needs_paths() && problem.is_reversible() && depth > 0 {
            earlier[depth - 1] = Layer::empty();
        }
        if let Some(filter) = filter {
            filter.conclude(depth + 1)?;
        }
        self.expanded += load.parents;
        let Some(Partition { peers, .. }) = self.partition else { return Ok(tally) };
        Ok(Tally {
            positions: peers.gather(tally.positions)?.iter().sum(),
            finished: peers.gather_keys(tally.finished.as_slice())?,
        })
    }

    pub fn members(&self, depth: usize, keys: KeySlice) -> Halting<Keys> {
        let layer = &self.layers[depth];
        let mut wanted = KeyIndex::new(self.width);
        let mut is_searched = vec![false; layer.shards.len()];
        for key in keys {
            wanted.insert(key);
            is_searched[layer.sharding.shard_of(key)] = true;
        }
        let mut members = Keys::new(self.width);
        let mut reader = Reader::new(self.width);
        for (shard, _) in layer.shards.iter().zip(is_searched).filter(|&(_, is_searched)| is_searched) {
            self.resources.stop.poll()?;
            for run in shard.runs() {
                members.extend(reader.read(run)?.iter().filter(|key| wanted.number(key).is_some()));
            }
        }
        match self.partition {
            Some(partition) => partition.peers.gather_keys(members.as_slice()),
            None => Ok(members),
        }
    }

    pub fn each_batch(&self, depth: usize, visit: Visitor) -> Halting<()> {
        let layer = &self.layers[depth];
        let workers = self.resources.workers;
        let runs: Vec<_> = layer.shards.iter().flat_map(Shard::runs).collect();
        let mut readers: Vec<_> =
            (0..workers.wanted_for(layer.len())).map(|_| Reader::new(self.width)).collect();
        workers.map_with(&mut readers, runs.len(), |reader, index| visit(reader.read(runs[index])?)).map(drop)
    }
}
