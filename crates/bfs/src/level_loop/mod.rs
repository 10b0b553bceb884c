//! The level loop: breadth-first search, one whole layer at a time.
//!
//! A [`Store`] holds the layers and a [`Filter`] chooses the successors to keep. Counting, proving, pattern
//! databases and surveys differ only in those, and in what they do between two calls of [`Bfs::advance`].

mod backtrace;
mod checkpoint;

use std::ops::ControlFlow;
use std::sync::Arc;

use slidebox_core::engine::{KeySlice, Keys};

pub use self::backtrace::{Backtrace, Paths};
pub use self::checkpoint::{Checkpoints, Resumed};
use crate::error::Halting;
use crate::runtime::{Facts, Monitor, Peers};
use crate::store::{
    FLimit, Filter, HValues, Partition, Positions, Problem, Resources, Store, Tally, version1,
};

pub struct Bfs<'a> {
    problem: Arc<dyn Problem>,
    store: Store<'a>,
    monitor: &'a Monitor,
    /// Present if other processes share the search.
    peers: Option<&'a Peers<'a>>,
    depth: usize,
    sizes: Vec<u64>,
    frontier: u64,
    finished: Keys,
    /// For each of the first layers, whether it has been freed. No pass will return to any of them.
    is_freed: Vec<bool>,
}

impl<'a> Bfs<'a> {
    /// A search of a puzzle's positions, whose layer 0 holds `seeds`.
    pub fn new(resources: Resources<'a>, mut problem: Positions, seeds: &Keys) -> Halting<Self> {
        let seeds = problem.prepare(seeds, resources.workers)?;
        let problem = Arc::new(problem);
        let store = Store::adaptive(resources, Arc::clone(&problem), seeds.as_slice());
        Self::begin(problem, store, seeds.as_slice())
    }

    /// A search of any graph, from distinct `seeds`.
    pub fn over(resources: Resources<'a>, problem: Arc<dyn Problem>, seeds: KeySlice) -> Halting<Self> {
        let store = Store::sharded(resources, Arc::clone(&problem), seeds, None);
        Self::begin(problem, store, seeds)
    }

    /// The search from the puzzle's start: shared with the other processes if there are any, and taken up from
    /// the work directory if there is one. The processes must agree on `settings`.
    pub fn from_start(
        resources: Resources<'a>,
        mut problem: Positions,
        peers: &'a Peers<'a>,
        settings: &[(&str, String)],
    ) -> Halting<Resumed<'a>> {
        let Resources { memory, disk, workers, monitor, .. } = resources;
        let seeds = Keys::of(&problem.space.start());
        let original = problem.clone();
        if peers.is_cluster() {
            let facts = version1::identity(&problem)
                .with("use of a work directory", disk.save_path.is_some())
                .with("form of messages", Partition::MESSAGE_VERSION);
            peers.join(settings.iter().fold(facts, |facts: Facts, (name, value)| facts.with(name, value)))?;
            monitor.note(format!("{} processes", peers.count()));
        }
        let bfs = if peers.count() > 1 {
            let partition = Partition::new(peers, problem.space.bits(), workers.threads(), memory)?;
            let seeds = problem.prepare(&seeds, workers)?;
            let problem = Arc::new(problem);
            let store = Store::sharded(resources, problem.clone(), seeds.as_slice(), Some(partition));
            Self { peers: Some(peers), ..Self::begin(problem, store, seeds.as_slice())? }
        } else {
            Self::new(resources, problem, &seeds)?
        };
        Resumed::new(resources, peers, bfs, &original)
    }

    fn begin(problem: Arc<dyn Problem>, store: Store<'a>, seeds: KeySlice) -> Halting<Self> {
        let Resources { workers, monitor, .. } = store.resources;
        let parts = workers.map_keys(seeds, |seeds| {
            let mut tally = Tally::new(seeds.width());
            problem.tally(seeds, &mut tally);
            tally
        })?;
        let mut tally = Tally::new(seeds.width());
        for mut part in parts {
            tally.absorb(&mut part);
        }
        let finished = Keys::new(seeds.width());
        let mut bfs = Self {
            problem,
            store,
            monitor,
            peers: None,
            depth: 0,
            sizes: Vec::new(),
            frontier: 0,
            finished,
            is_freed: Vec::new(),
        };
        bfs.record(tally);
        Ok(bfs)
    }

    /// Moves on to the next layer, of the positions that `filter` keeps, or breaks if there are none. When the
    /// frontier is empty, it goes back to the first depth at which keys in the open list are within the f-limit.
    pub fn advance(&mut self, mut filter: Option<&mut (dyn Filter + '_)>) -> Halting<ControlFlow<()>> {
        loop {
            if self.frontier == 0 {
                if !self.is_pruning() {
                    break;
                }
                let Some(due) = self.least_anywhere(self.store.next_due())? else { break };
                self.depth = due - 1;
            }
            self.monitor.begin_layer(self.depth, self.frontier);
            self.monitor.show_layers(if self.is_pruning() { &[] } else { &self.sizes[..=self.depth] });
            let tally = self.store.expand(self.depth, self.frontier, filter.as_deref_mut())?;
            if tally.positions > 0 {
                self.depth += 1;
                self.record(tally);
                return Ok(ControlFlow::Continue(()));
            }
            self.frontier = 0;
        }
        Ok(ControlFlow::Break(()))
    }

    /// Frees the large layers that only a [`Backtrace`] would read, but for a *relay layer* at every `spacing` depths, as
    /// sparse-memory graph search does. Every move must be reversible, and the search can no longer be saved.
    pub fn keep_relays_only(&mut self, spacing: usize) {
        let least_open = self.store.least_open_depth().unwrap_or(usize::MAX);
        // A layer is made from the two before it.
        let first_needed = least_open.min(self.depth + 1).saturating_sub(2);
        for depth in self.is_freed.len()..first_needed {
            let is_large = self.sizes[depth] >= self.store.resources.settings.least_freed_layer;
            let is_freed = is_large && !depth.is_multiple_of(spacing);
            if is_freed {
                self.store.free(depth);
            }
            self.is_freed.push(is_freed);
        }
    }

    /// Keeps only positions within the f-limit from now on. The heuristic may be replaced between passes.
    pub fn prune_by(&mut self, h_values: HValues) {
        self.store.prune_by(h_values);
    }

    pub fn is_pruning(&self) -> bool {
        self.store.is_pruning()
    }

    pub fn set_f_limit(&mut self, f_limit: FLimit) {
        self.store.set_f_limit(f_limit);
    }

    /// The least f-value of the positions that have been put off, if any have.
    pub fn least_open(&self) -> Halting<Option<usize>> {
        self.least_anywhere(self.store.least_open())
    }

    fn least_anywhere(&self, own: Option<usize>) -> Halting<Option<usize>> {
        self.peers.map_or(Ok(own), |peers| peers.least(own))
    }

    fn record(&mut self, mut tally: Tally) {
        self.monitor.add_visited(tally.positions);
        self.sizes.resize(self.sizes.len().max(self.depth + 1), 0);
        self.sizes[self.depth] += tally.positions;
        self.frontier = tally.positions;
        tally.finished.sort();
        self.finished = tally.finished;
    }

    /// The distance of the current layer from the seeds.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The positions of the current layer that have yet to be expanded.
    pub fn frontier(&self) -> u64 {
        self.frontier
    }

    /// The finished positions among those, ascending.
    pub fn finished(&self) -> KeySlice<'_> {
        self.finished.as_slice()
    }

    /// The number of positions in each layer so far.
    pub fn sizes(&self) -> &[u64] {
        &self.sizes
    }

    /// The number of positions in all the layers.
    pub fn visited(&self) -> u64 {
        self.sizes.iter().sum()
    }

    /// The neighbours that each position had, in the last sharded layer to be expanded.
    pub fn branching(&self) -> f64 {
        self.store.branching()
    }

    /// See [`Store::is_dense`].
    pub fn is_dense(&self) -> bool {
        self.store.is_dense()
    }

    /// Calls `visit`, from any thread, with all the keys of the current layer.
    pub fn each_batch(&self, visit: impl Fn(KeySlice) + Sync) -> Halting<()> {
        self.each_batch_at(self.depth, visit)
    }

    /// The same for any layer that has been kept.
    pub fn each_batch_at(&self, depth: usize, visit: impl Fn(KeySlice) + Sync) -> Halting<()> {
        self.store.each_batch(depth, &|keys| {
            visit(keys);
            Ok(())
        })
    }
}
