//! The level loop: breadth-first search, one whole layer at a time.
//!
//! A [`Store`] holds the layers and a [`Filter`](crate::store::Filter) chooses the successors to keep. Counting, proving, pattern
//! databases, beams and surveys differ only in those, and in what they do between two calls of [`Bfs::advance`].

mod backtrace;
mod checkpoint;

use std::ops::ControlFlow;
use std::sync::Arc;

use slidebox_core::engine::Key;

pub use self::backtrace::{Backtrace, Paths};
pub use self::checkpoint::Resumed;
use crate::error::Halting;
use crate::runtime::{Facts, Monitor, Peers};
use crate::store::sharded::{Partition, Sharded};
use crate::store::{Adaptive, Positions, Problem, Pruning, Resources, Store, Tally, version1};

pub struct Bfs<'a, K> {
    problem: Arc<dyn Problem<K>>,
    store: Box<dyn Store<K> + 'a>,
    monitor: &'a Monitor,
    /// Present if other processes share the search.
    peers: Option<&'a Peers<'a>>,
    depth: usize,
    sizes: Vec<u64>,
    frontier: u64,
    finished: Vec<K>,
}

impl<'a, K: Key> Bfs<'a, K> {
    /// A search of a puzzle's positions, whose layer 0 holds `seeds`.
    pub fn new(resources: Resources<'a>, mut problem: Positions<K>, mut seeds: Vec<K>) -> Self {
        problem.prepare(&mut seeds);
        let problem = Arc::new(problem);
        Self::begin(resources.monitor, problem.clone(), seeds, |seeds| {
            Box::new(Adaptive::new(resources, problem, seeds))
        })
    }

    /// A search of any graph, from distinct `seeds`.
    pub fn over(
        resources: Resources<'a>,
        problem: &Arc<dyn Problem<K>>,
        seeds: Vec<K>,
        partition: Option<Partition<'a>>,
    ) -> Self {
        let store = |seeds| Box::new(Sharded::new(resources, problem.clone(), seeds, partition)) as _;
        Self {
            peers: partition.map(|it| it.peers),
            ..Self::begin(resources.monitor, problem.clone(), seeds, store)
        }
    }

    /// The search from the puzzle's start: shared with the other processes if there are any, and taken up from
    /// the work directory if there is one. The processes must agree on `settings`.
    pub fn from_start(
        resources: Resources<'a>,
        mut problem: Positions<K>,
        peers: &'a Peers<'a>,
        settings: &[(&str, String)],
    ) -> Halting<Resumed<'a, K>> {
        let Resources { memory, disk, workers, monitor, .. } = resources;
        let mut seeds = vec![problem.space.start()];
        let original = problem.clone();
        if peers.is_cluster() {
            let facts =
                version1::identity(&problem).with("use of a work directory", disk.save_path.is_some());
            peers.join(settings.iter().fold(facts, |facts: Facts, (name, value)| facts.with(name, value)))?;
            monitor.note(format!("{} processes", peers.count()));
        }
        let bfs = if peers.count() > 1 {
            let partition =
                Partition::new(peers, problem.space.mask().bit_length(), workers.threads(), memory)?;
            problem.prepare(&mut seeds);
            Self::over(resources, &(Arc::new(problem) as _), seeds, Some(partition))
        } else {
            Self::new(resources, problem, seeds)
        };
        Resumed::new(resources, peers, bfs, &original)
    }

    fn begin(
        monitor: &'a Monitor,
        problem: Arc<dyn Problem<K>>,
        seeds: Vec<K>,
        store: impl FnOnce(Vec<K>) -> Box<dyn Store<K> + 'a>,
    ) -> Self {
        let mut tally = Tally::EMPTY;
        problem.tally(&seeds, &mut tally);
        let store = store(seeds);
        let sizes = Vec::new();
        let finished = Vec::new();
        let mut bfs = Self { problem, store, monitor, peers: None, depth: 0, sizes, frontier: 0, finished };
        bfs.record(tally);
        bfs
    }

    /// Moves on to the next layer, of the positions that `filter` keeps, or breaks if there are none. When the
    /// frontier is empty, it goes back to the first depth at which the filter's open list has keys due.
    pub fn advance(&mut self, mut filter: Pruning<K>) -> Halting<ControlFlow<()>> {
        loop {
            if self.frontier == 0 {
                let Some(open) = filter.as_mut().and_then(|filter| filter.open_list()) else { break };
                let due = self.peers.map_or(Ok(open.next_due()), |peers| peers.least(open.next_due()))?;
                let Some(due) = due else { break };
                self.depth = due - 1;
            }
            self.monitor.begin_layer(self.depth, self.frontier);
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

    fn record(&mut self, mut tally: Tally<K>) {
        self.monitor.add_visited(tally.positions);
        self.sizes.resize(self.sizes.len().max(self.depth + 1), 0);
        self.sizes[self.depth] += tally.positions;
        self.frontier = tally.positions;
        tally.finished.sort_unstable();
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
    pub fn finished(&self) -> &[K] {
        &self.finished
    }

    /// The number of positions in each layer so far.
    pub fn sizes(&self) -> &[u64] {
        &self.sizes
    }

    /// The number of positions in all the layers.
    pub fn visited(&self) -> u64 {
        self.sizes.iter().sum()
    }

    /// See [`Store::branching`].
    pub fn branching(&self) -> Option<f64> {
        self.store.branching()
    }

    /// Calls `visit`, from any thread, with all the keys of the current layer.
    pub fn each_batch(&self, visit: impl Fn(&[K]) + Sync) -> Halting<()> {
        self.store.each_batch(self.depth, &|keys| {
            visit(keys);
            Ok(())
        })
    }
}
