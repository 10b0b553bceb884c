//! The entry point: a puzzle and its settings. What can be asked of it is in `solving` and `surveying`.

pub(crate) mod running;
mod solving;
mod surveying;

use std::fmt;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use slidebox_bfs::runtime::Network;
use slidebox_core::Puzzle;

use crate::options::Strategy;
use crate::seat::Seat;
use crate::tuning::Tuning;
use crate::{Algorithm, Cancel, Error, HeuristicCache, Layers, Progress};

type Observer<'a> = dyn Fn(&Progress) + Send + Sync + 'a;

/// A puzzle, and the settings to search it with. The metric is the puzzle's.
///
/// Unless a limit stops it, a search gives the same answers in the same order on any number of threads.
#[derive(Clone)]
#[must_use]
pub struct Search<'a> {
    pub(crate) puzzle: &'a Puzzle,
    options: Options<'a>,
}

#[derive(Clone, Default)]
struct Options<'a> {
    strategy: Strategy,
    layers: Layers,
    tuning: Tuning,
    threads: Option<NonZeroUsize>,
    memory: Option<u64>,
    disk: Option<u64>,
    work_dir: Option<PathBuf>,
    cluster: Option<Arc<dyn Network>>,
    failing_write: Option<u64>,
    timeout: Option<Duration>,
    cancel: Cancel,
    cache: Option<HeuristicCache>,
    seat: Option<Seat>,
    observer: Option<Arc<Observer<'a>>>,
}

impl<'a> Search<'a> {
    /// A search on every core, with no time limit, in a safe share of the available memory.
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, options: Options::default() }
    }

    /// Chooses how to look for solutions.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.options.strategy.algorithm = algorithm;
        self
    }

    /// Makes [`Algorithm::Beam`] run one beam, of this many positions a layer. By default it widens until a limit,
    /// or until widening stops paying.
    ///
    /// ```
    /// # use slidebox_core::Puzzle;
    /// # use slidebox_search::{Algorithm, Search};
    /// let klotski = Puzzle::parse("1A9BF0C00")?;
    /// let report = Search::new(&klotski).algorithm(Algorithm::Beam).width(200.try_into()?).solve()?;
    /// assert!(report.outcome.solution().is_some_and(|solution| solution.length() >= 81));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn width(mut self, positions: NonZeroUsize) -> Self {
        self.options.strategy.width = Some(positions);
        self
    }

    /// Stops widening, or a proof, after this much work, so that tests, benchmarks and the generator need no clock.
    #[doc(hidden)]
    pub fn effort(mut self, work: u64) -> Self {
        self.options.strategy.effort = Some(work);
        self
    }

    /// Chooses how layers are stored, which may change with the engine.
    #[doc(hidden)]
    pub fn layers(mut self, layers: Layers) -> Self {
        self.options.layers = layers;
        self
    }

    /// Whether to search a position and its mirror image as one, where that is provably safe. It is on by
    /// default, and changes no length or count.
    pub fn symmetry(mut self, is_used: bool) -> Self {
        self.options.strategy.ignores_symmetry = !is_used;
        self
    }

    /// Changes the constants that decide what it does, for tests and benchmarks.
    #[doc(hidden)]
    pub fn tuning(mut self, tuning: Tuning) -> Self {
        self.options.tuning = tuning;
        self
    }

    /// Shares tables with every search that has this cache. Puzzles with the same pieces, walls and goal then build their
    /// pattern databases once, and once it pays, a table of all distances that answers without a search. It changes no
    /// length, though [`Self::solve`] may give another of the shortest solutions than it does without one.
    ///
    /// ```
    /// # use slidebox_core::Puzzle;
    /// # use slidebox_search::{HeuristicCache, Search};
    /// let cache = HeuristicCache::new();
    /// for (start, length) in [("8 6 7\n2 5 4\n3 0 1", 31), ("6 4 7\n8 5 0\n3 2 1", 31)] {
    ///     let report = Search::new(&Puzzle::parse(start)?).cache(cache.clone()).solve()?;
    ///     assert_eq!(report.outcome.solution().map(|solution| solution.length()), Some(length));
    /// }
    /// assert!(cache.bytes() > 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cache(mut self, cache: HeuristicCache) -> Self {
        self.options.cache = Some(cache);
        self
    }

    /// Caps the number of threads. Fewer run where the memory limit has too little for each.
    pub fn threads(mut self, threads: NonZeroUsize) -> Self {
        self.options.threads = Some(threads);
        self
    }

    /// Caps the memory for layers, tables and buffers. Past it, layers go to the user's cache folder.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.options.memory = Some(bytes);
        self
    }

    /// Caps the disk space for layers, which is otherwise three quarters of what is free. With 0, the search
    /// writes no files, and stops at the memory limit.
    pub fn disk(mut self, bytes: u64) -> Self {
        self.options.disk = Some(bytes);
        self
    }

    /// Saves the search in `folder` between layers, and carries on from what is there already. The folder
    /// is made if need be, and its files are left for a later run.
    pub fn work_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.work_dir = Some(folder.into());
        self
    }

    /// Shares the search with other processes, each of which makes the same call and gets the same answer.
    ///
    /// It applies to [`Self::count`], [`Self::solve`] and [`Self::solve_all`]. Threads and budgets are each
    /// process's own, and each saves in a folder of its own under the work directory.
    #[cfg(feature = "cluster")]
    pub fn cluster(mut self, cluster: crate::Cluster) -> Self {
        self.options.cluster = Some(Arc::new(cluster));
        self
    }

    /// Makes the change to the disk with this number fail, for tests.
    #[doc(hidden)]
    pub fn failing_write(mut self, number: u64) -> Self {
        self.options.failing_write = Some(number);
        self
    }

    /// Caps the time that each call may take.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.options.timeout = Some(timeout);
        self.options.strategy.has_deadline = true;
        self
    }

    /// Stops the search soon after `cancel` is raised.
    ///
    /// ```
    /// # use slidebox_core::Puzzle;
    /// # use slidebox_search::{Cancel, Limit, Search};
    /// let fifteen = Puzzle::parse("1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 15 0")?;
    /// let cancel = Cancel::new();
    /// let search = Search::new(&fifteen).cancel(cancel.clone()).on_progress(|progress| {
    ///     if progress.positions > 100_000 {
    ///         cancel.cancel();
    ///     }
    /// });
    /// assert_eq!(search.count(None)?.stopped, Some(Limit::Interrupt));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cancel(mut self, cancel: Cancel) -> Self {
        self.options.cancel = cancel;
        self
    }

    /// Calls `observer` about twenty times a second, from any of the search's threads, one call at a time.
    pub fn on_progress(mut self, observer: impl Fn(&Progress) + Send + Sync + 'a) -> Self {
        self.options.observer = Some(Arc::new(observer));
        self
    }

    /// Makes it one of a batch, with the batch's threads, memory and cache, and with no disk.
    #[doc(hidden)]
    pub fn seat(mut self, seat: &Seat) -> Self {
        self.options.seat = Some(seat.clone());
        self.cache(seat.cache.clone()).disk(0)
    }

    pub(crate) fn has_timeout(&self) -> bool {
        self.options.timeout.is_some()
    }

    pub(crate) fn shared_cache(&self) -> HeuristicCache {
        self.options.cache.clone().unwrap_or_default()
    }

    pub(crate) fn check_has_objective(&self) -> Result<(), Error> {
        self.puzzle.objective().map(drop).ok_or(Error::NoObjective)
    }

    fn is_saved_or_shared(&self) -> bool {
        self.options.work_dir.is_some() || self.options.cluster.is_some()
    }
}

impl fmt::Debug for Search<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Search").field("puzzle", self.puzzle).finish_non_exhaustive()
    }
}
