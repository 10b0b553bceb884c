//! Layers as lists of keys, split by hash into shards that fit the cache: delayed duplicate detection.
//!
//! A layer is made in rounds of two phases, neither of which takes a lock on anything contended:
//!
//! 1. *Generate.* Workers take runs of the frontier and put each neighbour in their own bucket for its shard,
//!    until the frontier is done or the buckets are full.
//! 2. *Deduplicate.* Workers take shards, load what the shard already holds into a small hash table, and keep
//!    the keys of its buckets that are not there.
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

use hashbrown::HashSet;
use parking_lot::Mutex;
use slidebox_core::engine::Key;

use self::deduplicator::{Step, Target};
use self::generator::Task;
pub use self::layer::{Layer, MOST_SHARD_BITS, Shard, Sharding};
pub use self::partition::Partition;
use self::rounds::{Load, Rounds};
use super::run::{Reader, Run, total};
use super::{OpenList, Problem, Pruning, Resources, Store, Tally, Visitor};
use crate::Activity;
use crate::error::Halting;
use crate::runtime::WorkQueue;

/// A search that keeps its layers packs them once it holds this many bytes.
const PACKING_THRESHOLD: u64 = 64 << 20;
/// The share of the budget, in hundredths, that may be in use as a layer is begun.
const ROOM_AT_START: u64 = 65;

pub struct Sharded<'a, K> {
    resources: Resources<'a>,
    problem: Arc<dyn Problem<K>>,
    /// Present if other processes hold the rest of each layer.
    partition: Option<Partition<'a>>,
    /// Every layer so far. Those that a count has left behind are empty.
    pub(super) layers: Vec<Layer<K>>,
    rounds: Rounds<'a, K>,
    /// The keys that have been expanded.
    pub(super) expanded: u64,
}

impl<'a, K: Key> Sharded<'a, K> {
    pub fn new(
        resources: Resources<'a>,
        problem: Arc<dyn Problem<K>>,
        mut seeds: Vec<K>,
        partition: Option<Partition<'a>>,
    ) -> Self {
        seeds.retain(|&seed| {
            partition.is_none_or(|partition| partition.owner(seed) == partition.peers.rank())
        });
        let layers =
            vec![Layer::of(Shard { expanded: Vec::new(), unexpanded: Run::seeds(resources.memory, &seeds) })];
        Self { resources, problem, partition, layers, rounds: Rounds::new(resources), expanded: 0 }
    }

    /// Frees the buffers and the layers from `depth` on, which another store has taken over.
    pub(super) fn truncate(&mut self, depth: usize) {
        self.layers.truncate(depth);
        self.rounds = Rounds::new(self.resources);
    }

    /// Packs, and then evicts, the keys that will be needed last, until the buckets have room for `load`.
    fn make_room(&mut self, depth: usize, load: Load, mut open: Option<&mut OpenList<K>>) -> Halting<()> {
        let Resources { memory, disk, workers, monitor, thresholds, .. } = self.resources;
        let wanted = self.rounds.memory_wanted(load);
        let has_room = || memory.would_be_within(wanted as usize, ROOM_AT_START);
        // A narrow beam does not pack its layers for the sake of a large search beside it.
        let held = memory.used().min(8 * self.expanded * size_of::<K>() as u64);
        if has_room() && !(self.problem.needs_paths() && held > thresholds.of(PACKING_THRESHOLD)) {
            return Ok(());
        }
        monitor.switch_to(Activity::Storing);
        // Passes sweep from shallow to deep, so the layers that were just left are the last to be met again.
        let (behind, ahead) = self.layers.split_at_mut(depth.saturating_sub(1));
        let spared = if has_room() && !load.saves_memory { 3 } else { 0 };
        let mut layers: Vec<_> = behind.iter_mut().rev().chain(ahead.iter_mut().rev()).collect();
        // The three layers at work come last, and are read in every round.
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
}

impl<K: Key> Store<K> for Sharded<'_, K> {
    fn expand(&mut self, depth: usize, frontier: u64, mut filter: Pruning<K>) -> Halting<Tally<K>> {
        let Resources { memory, workers, thresholds, .. } = self.resources;
        let storage = self.resources.storage();
        self.layers.resize_with(self.layers.len().max(depth + 2), Layer::empty);
        let weight = filter.as_ref().map_or(1, |filter| filter.weight());
        let mut open = filter.as_mut().and_then(|filter| filter.open_list());
        let reopened = open.as_ref().map_or(0, |open| open.count_due(depth + 1));
        let parents = self.layers[depth].shards.iter().map(|shard| total(&shard.unexpanded)).sum();
        let size = self.layers[depth].len().max(reopened);
        let saves_memory = self.problem.needs_paths() && Load::is_small::<K>(size, thresholds);
        let load = Load { parents, reopened, size, weight, saves_memory };

        let active = self.rounds.assign_workers(load, &*self.problem, self.partition);
        let wanted = Sharding::for_layer::<K>(size, active, memory, thresholds);
        let touched = &mut self.layers[depth.saturating_sub(1)..depth + 2];
        let sharding = touched.iter().map(|layer| layer.sharding).fold(wanted, Ord::max);
        touched.iter_mut().try_for_each(|layer| layer.reshard(sharding, workers, storage))?;
        self.make_room(depth, load, open.as_deref_mut())?;
        self.rounds.allocate(load, sharding, frontier as f64 / parents.max(1) as f64)?;

        let reopened = open.map_or(Vec::new(), |open| open.take_due(depth + 1));
        let problem = &*self.problem;
        let (earlier, later) = self.layers.split_at_mut(depth + 1);
        let current = &earlier[depth];
        let next = &mut later[0];
        let targets: Vec<_> =
            next.shards.drain(..).map(|shard| Mutex::new(Target { shard, spilled: Vec::new() })).collect();
        let known = &earlier[depth.saturating_sub(1)..depth + usize::from(!problem.is_bipartite())];
        let step =
            Step { problem, filter: filter.as_deref(), depth: depth + 1, targets: &targets, current, known };
        let parents = current.shards.iter().flat_map(|shard| &shard.unexpanded).map(Task::Expand);
        let tasks: Vec<_> = parents.chain(reopened.iter().map(Task::Offer)).collect();
        let mut tally = self.rounds.run(&step, load, &WorkQueue::new(&tasks), self.partition)?;

        next.shards = targets.into_iter().map(|target| target.into_inner().shard).collect();
        next.has_plain_runs = true;
        next.has_runs_in_memory = true;
        for shard in &mut earlier[depth].shards {
            shard.expanded.reserve_exact(shard.unexpanded.len());
            shard.expanded.extend(std::mem::take(&mut shard.unexpanded));
        }
        if !problem.needs_paths() && depth > 0 {
            earlier[depth - 1] = Layer::empty();
        }
        if let Some(filter) = filter {
            let keys = filter.conclude(depth + 1)?;
            problem.tally(&keys, &mut tally);
            next.add(storage, &keys)?;
        }
        self.expanded += load.parents;
        let Some(Partition { peers, .. }) = self.partition else { return Ok(tally) };
        Ok(Tally {
            positions: peers.gather(tally.positions)?.iter().sum(),
            finished: peers.gather_keys(&tally.finished)?,
        })
    }

    fn members(&self, depth: usize, mut keys: Vec<K>) -> Halting<Vec<K>> {
        let layer = &self.layers[depth];
        let shard_of = |key: &K| layer.sharding.shard_of(*key);
        keys.sort_unstable_by_key(shard_of);
        let mut members = Vec::new();
        let mut reader = Reader::NEW;
        for group in keys.chunk_by(|a, b| shard_of(a) == shard_of(b)) {
            self.resources.stop.poll()?;
            let wanted: HashSet<K> = group.iter().copied().collect();
            for run in layer.shards[shard_of(&group[0])].runs() {
                members.extend(reader.read(run)?.iter().filter(|key| wanted.contains(*key)));
            }
        }
        match self.partition {
            Some(partition) => partition.peers.gather_keys(&members),
            None => Ok(members),
        }
    }

    fn each_batch(&self, depth: usize, visit: Visitor<K>) -> Halting<()> {
        let layer = &self.layers[depth];
        let workers = self.resources.workers;
        let runs: Vec<_> = layer.shards.iter().flat_map(Shard::runs).collect();
        let mut readers: Vec<_> = (0..workers.wanted_for(layer.len())).map(|_| Reader::NEW).collect();
        workers.map_with(&mut readers, runs.len(), |reader, index| visit(reader.read(runs[index])?)).map(drop)
    }

    fn branching(&self) -> Option<f64> {
        Some(self.rounds.branching)
    }

    fn key_layers(&mut self) -> Halting<&mut Vec<Layer<K>>> {
        Ok(&mut self.layers)
    }
}
