//! The workers' buffers, and the rounds in which they make a layer.

use std::sync::Arc;

use crossbeam::queue::SegQueue;
use crossbeam::utils::CachePadded;
use slidebox_core::engine::{Keys, Nodes};

use super::deduplicator::{Deduplicator, Step, Target};
use super::exchange::exchange;
use super::generator::{Generator, Task};
use super::{Partition, Sharding};
use crate::Activity;
use crate::error::Halting;
use crate::runtime::{Lease, PerThread};
use crate::store::disk::Segment;
use crate::store::{Problem, Resources, Run, Tally};

/// Buckets may take one part in this many of the budget.
const BUCKETS_SHARE: u64 = 4;

/// How much work a layer is.
#[derive(Clone, Copy)]
pub struct Load {
    /// The keys to expand, the keys that come from an open list, and the size of the layers around them.
    pub parents: u64,
    pub reopened: u64,
    pub size: u64,
    /// How many positions' worth of work each parent is.
    pub weight: u64,
    /// Whether to spend time to save memory.
    pub saves_memory: bool,
}

impl Load {
    /// All of it, as so many positions to expand.
    pub fn positions(self) -> u64 {
        self.parents * self.weight + (self.size + self.reopened) / 16
    }
}

pub struct Rounds<'a> {
    resources: Resources<'a>,
    /// The words in a key.
    width: usize,
    generators: Vec<CachePadded<Generator<'a>>>,
    deduplicators: PerThread<Deduplicator<'a>>,
    /// For the generators' neighbours.
    leases: Vec<Lease>,
    /// How many generators are at work on this layer.
    active: usize,
    /// Neighbours for each key in the last layer expanded, which sizes the buckets for the next.
    pub branching: f64,
    /// The most that the neighbours of one key take, where that is large.
    neighbour_bytes: u64,
    /// Whether the buckets are so small that reading the known layers in every round would cost too much.
    spills: bool,
}

impl<'a> Rounds<'a> {
    pub fn new(resources: Resources<'a>, width: usize) -> Self {
        Self {
            resources,
            width,
            generators: Vec::new(),
            deduplicators: PerThread::default(),
            leases: Vec::new(),
            active: 0,
            branching: 8.0,
            neighbour_bytes: 0,
            spills: false,
        }
    }

    /// Puts to work as many as the load and the budget can keep busy, and says how many.
    pub fn assign_workers(
        &mut self,
        load: Load,
        problem: &dyn Problem,
        partition: Option<Partition<'a>>,
    ) -> usize {
        let Resources { memory, workers, settings, .. } = self.resources;
        self.active = workers.wanted_for(load.positions());
        for worker in self.generators.len()..self.active {
            let expander = problem.expander();
            // The first worker's share was set aside with the tables. Others' count only where they are large.
            let large_bytes = if expander.batch() == 1 { expander.bytes_per_key() } else { 0 };
            self.neighbour_bytes = large_bytes as u64 / 3;
            let bytes = if worker > 0 { large_bytes } else { 0 };
            if !memory.is_within((bytes * worker) as u64, BUCKETS_SHARE) {
                self.active = worker;
                break;
            }
            let outgoing =
                partition.map(|partition| partition.outgoing(workers.threads(), self.width, memory));
            self.leases.push(memory.charge(bytes));
            let generator = Generator::new(
                expander,
                self.width,
                outgoing,
                settings.prunes_moves,
                self.resources.runtime(),
            );
            self.generators.push(generator.into());
        }
        self.active
    }

    /// The bytes that the buckets should have, and whether to spill them. Each round reads the known layers
    /// again, so more is faster.
    fn bucket_bytes(&self, load: Load) -> (u64, bool) {
        let Resources { memory, disk, settings, .. } = self.resources;
        let width = Nodes::bytes_per_node(self.width) as f64;
        let generated = (load.parents as f64 * self.branching + load.reopened as f64) * width;
        let layers = if load.saves_memory { 1.5 } else { (self.branching / 4.0).clamp(1.5, 6.0) };
        let most = settings.least_bucket_bytes.max((load.size as f64 * width * layers) as u64);
        // A round must have room for the neighbours of one key.
        let wanted = most.min(self.neighbour_bytes.max((1.25 * generated) as u64));
        if memory.is_within(wanted, BUCKETS_SHARE) {
            return (wanted, false);
        }
        let allowed = memory.limit() / BUCKETS_SHARE;
        (allowed, disk.is_allowed() && generated / allowed as f64 > (self.branching / 2.0).max(6.0))
    }

    /// The memory that [`Self::allocate`] may add.
    pub fn memory_wanted(&self, load: Load) -> u64 {
        self.bucket_bytes(load)
            .0
            .saturating_sub(self.generators.iter().map(|generator| generator.bytes()).sum())
    }

    /// Readies the buckets. For progress, each key that is expanded counts as `positions_per_key`.
    pub fn allocate(&mut self, load: Load, sharding: Sharding, positions_per_key: f64) -> Halting<()> {
        let bytes;
        (bytes, self.spills) = self.bucket_bytes(load);
        let is_tight = !self.resources.memory.is_within(2 * bytes, BUCKETS_SHARE);
        let (active, idle) = self.generators.split_at_mut(self.active);
        idle.iter_mut().filter(|_| is_tight).try_for_each(|generator| generator.release())?;
        let keys = bytes as usize / Nodes::bytes_per_node(self.width) / self.active;
        active
            .iter_mut()
            .try_for_each(|generator| generator.prepare(sharding, keys, is_tight, positions_per_key))
    }

    /// Does all the tasks, and adds the new keys that come of them to `targets`.
    pub fn run(
        &mut self,
        step: &Step,
        load: Load,
        tasks: &SegQueue<Task>,
        targets: &mut [Target],
        partition: Option<Partition>,
    ) -> Halting<Tally> {
        let scratch = self.spills.then(|| self.resources.disk.scratch()).transpose()?;
        let mut generated = 0;
        let mut exchanging = partition;
        loop {
            let is_last_round = self.generate(load, tasks, &mut exchanging)?;
            generated += self.at_work().iter().map(|generator| generator.len() as u64).sum::<u64>();
            match &scratch {
                Some(scratch) if !is_last_round => self.spill(scratch, load, targets)?,
                _ => self.deduplicate(step, load, targets)?,
            }
            if is_last_round {
                break;
            }
        }
        self.resources.monitor.add_expansions(load.parents, generated.saturating_sub(load.reopened));
        if load.parents > 0 {
            self.branching = (generated - load.reopened) as f64 / load.parents as f64;
        }
        let mut tally = Tally::new(self.width);
        for deduplicator in self.deduplicators.iter_mut() {
            tally.absorb(&mut deduplicator.tally);
        }
        Ok(tally)
    }

    /// Fills the buckets, and says whether they now hold the last of the neighbours.
    fn generate(
        &mut self,
        load: Load,
        tasks: &SegQueue<Task>,
        exchanging: &mut Option<Partition>,
    ) -> Halting<bool> {
        let Resources { workers, monitor, .. } = self.resources;
        let generators = &mut self.generators[..self.active];
        monitor.switch_to(Activity::Expanding);
        workers.for_each(&mut *generators, load.positions(), |generator| {
            generator.clear();
            generator.fill(tasks)
        })?;
        if let Some(Partition { peers, .. }) = *exchanging
            && !exchange(peers, workers, monitor, generators, tasks)?
        {
            *exchanging = None;
        }
        let has_backlog = generators.iter().any(|generator| generator.has_unexpanded());
        let overflow: usize = generators.iter().map(|generator| generator.overflow()).sum();
        workers.for_each(
            generators.iter_mut().filter(|it| it.overflow() > 0),
            overflow as u64 / 8,
            |generator| {
                generator.seal();
                Ok(())
            },
        )?;
        Ok(tasks.is_empty() && !has_backlog && exchanging.is_none())
    }

    fn deduplicate(&self, step: &Step, load: Load, targets: &mut [Target]) -> Halting<()> {
        let Resources { stop, workers, monitor, .. } = self.resources;
        monitor.switch_to(Activity::Sifting);
        workers.for_each(targets.iter_mut().enumerate(), load.positions(), |(shard, target)| {
            let buckets: Vec<_> =
                self.at_work().iter().flat_map(|generator| generator.buckets(shard)).collect();
            let make = || Deduplicator::new(self.width, self.resources.storage(), stop);
            self.deduplicators.get(make).deduplicate(step, shard, target, &buckets, self.active)
        })
    }

    /// Puts the buckets on disk, for the last round to deduplicate.
    fn spill(&self, scratch: &Arc<Segment>, load: Load, targets: &mut [Target]) -> Halting<()> {
        let Resources { workers, monitor, .. } = self.resources;
        monitor.switch_to(Activity::Storing);
        workers.for_each(targets.iter_mut().enumerate(), load.positions(), |(shard, target)| {
            let mut keys = Keys::new(self.width);
            for bucket in self.at_work().iter().flat_map(|generator| generator.buckets(shard)) {
                keys.append(bucket.keys);
            }
            Run::spill(self.resources.storage(), scratch, keys.as_slice(), &mut target.spilled)
        })
    }

    fn at_work(&self) -> &[CachePadded<Generator<'a>>] {
        &self.generators[..self.active]
    }
}
