//! The entry point: settings in, results out.

use std::fmt;
use std::num::NonZeroUsize;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use slidebox_core::engine::{AnySpace, Key, Space};
use slidebox_core::{Puzzle, with_space};

use crate::bfs::Paths;
use crate::error::{Halting, catch_limit};
use crate::options::Strategy;
use crate::runtime::{
    Budget, Lease, Monitor, Network, Peers, Stop, Thresholds, Workers, within_process_limits,
};
use crate::solve::Solver;
use crate::store::disk::Disk;
use crate::store::{Positions, Resources};
use crate::survey::{census, count, endings, graph, hardest, hints, sample};
use crate::{
    Algorithm, Cancel, Census, Count, Error, GraphItem, GraphScope, Hardest, HeuristicCache, Hints, Layers,
    Outcome, Progress, Report, Solution, Solutions, Stats, Survey,
};

/// Evaluates `$body` with the search's resources, on the puzzle's space at whatever width its keys have. If a limit
/// comes before there is a space, the result is `$stopped`.
macro_rules! run {
    ($search:ident, |$resources:ident, $peers:pat_param, $space:ident| $body:expr) => {
        $search.answer(|$resources, $peers| {
            let (space, _tables) = compile($search.puzzle, $resources)?;
            with_space!(space, |$space| $body)
        })
    };
    ($search:ident, |$resources:ident, $peers:pat_param, $space:ident| $body:expr, |$limit:ident| $stopped:expr) => {
        $search.with_resources(|$resources, $peers| match catch_limit(compile($search.puzzle, $resources))? {
            Ok((space, _tables)) => with_space!(space, |$space| $body),
            Err($limit) => Ok($stopped),
        })
    };
}

/// Tables of up to this size are built whatever the limits: they take no time, and less memory than the program.
const SMALL_TABLES: usize = 4 << 20;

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
    thresholds: Thresholds,
    threads: Option<NonZeroUsize>,
    memory: Option<u64>,
    disk: Option<u64>,
    work_dir: Option<PathBuf>,
    cluster: Option<Arc<dyn Network>>,
    failing_write: Option<u64>,
    timeout: Option<Duration>,
    cancel: Cancel,
    cache: Option<HeuristicCache>,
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

    /// Stops widening after this much work, so that tests and benchmarks need no clock.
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

    /// Takes up early the methods that pay only on large searches, so that tests reach them with small boards.
    #[doc(hidden)]
    pub fn lower_thresholds(mut self) -> Self {
        self.options.thresholds = Thresholds::Lowered;
        self
    }

    /// Shares pattern databases with every search that has this cache. Puzzles with the same pieces, walls and goal then
    /// build them once, and as large as all their work together pays for. It changes no answer.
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

    /// Caps the number of threads. Fewer run where the memory limit has less than 4 MB for each.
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

    /// Counts the reachable positions at each distance from the start, up to `max_depth` if one is given.
    ///
    /// ```
    /// # use slidebox_core::Puzzle;
    /// # use slidebox_search::Search;
    /// let klotski = Puzzle::parse("1A9BF0C00")?;
    /// assert_eq!(Search::new(&klotski).count(None)?.positions(), 25_955);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the system refuses something that the search needs, or the work directory cannot be used.
    pub fn count(&self, max_depth: Option<usize>) -> Result<Count, Error> {
        let uses_symmetry = !self.options.strategy.ignores_symmetry;
        run!(
            self,
            |resources, peers, space| {
                let problem = Positions::counting(space).using_symmetry(uses_symmetry, resources.monitor);
                count::count(resources, peers, problem, max_depth)
            },
            |limit| Count {
                layers: vec![1],
                stopped: Some(limit),
                arrangements: None,
                stats: resources.stats()
            }
        )
    }

    /// Finds one shortest solution, or proves that there is none.
    ///
    /// ```
    /// # use slidebox_core::Puzzle;
    /// # use slidebox_search::{Outcome, Search};
    /// let klotski = Puzzle::parse("1A9BF0C00")?;
    /// let report = Search::new(&klotski).solve()?;
    /// assert!(matches!(report.outcome, Outcome::Optimal(solution) if solution.length() == 81));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NoObjective`], or as for [`Self::count`].
    pub fn solve(&self) -> Result<Report<Solution>, Error> {
        if self.is_saved_or_shared() {
            self.check_can_list().map_err(|_| Error::CannotSaveOrShare)?;
        }
        let Report { outcome, stats } = self.run_solver(Paths::One)?;
        Ok(Report { outcome: outcome.map(|solutions| solutions.first()), stats })
    }

    /// Finds every shortest solution, in a form that can be counted and listed at any size.
    ///
    /// ```
    /// # use slidebox_core::Puzzle;
    /// # use slidebox_search::{Outcome, Search};
    /// let klotski = Puzzle::parse("1A9BF0C00")?;
    /// let Outcome::Optimal(all) = Search::new(&klotski).solve_all()?.outcome else { panic!("no limit was set") };
    /// assert_eq!(all.count().to_string(), "256");
    /// assert!(all.iter().take(10).all(|solution| solution.length() == 81));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::CannotList`], or as for [`Self::solve`].
    pub fn solve_all(&self) -> Result<Report<Solutions>, Error> {
        self.check_can_list()?;
        self.run_solver(Paths::All)
    }

    /// Gives `receive` one shortest solution for each distinct last position, shortest first, until it breaks.
    ///
    /// Each comes with the cost so far. With an exit, the last position is the one that the hero leaves from.
    /// The way to one solved position may pass through others. With none and no limit, there is no solution.
    ///
    /// # Errors
    /// As for [`Self::solve_all`].
    pub fn endings(
        &self,
        mut receive: impl FnMut(Solution, &Stats) -> ControlFlow<()>,
    ) -> Result<Survey<()>, Error> {
        self.list_endings(&mut receive)
    }

    /// Works out the best move from every reachable position, so that hints need no further search. It takes
    /// about 60 bytes of memory for each position.
    ///
    /// ```
    /// use slidebox_core::Puzzle;
    /// use slidebox_search::{Hint, Search};
    ///
    /// let puzzle = Puzzle::parse("1 2 3\n4 0 6\n7 5 8")?;
    /// let hints = Search::new(&puzzle).hints()?.answer.expect("no limit was set");
    /// let Hint::Play { next, moves_left, .. } = hints.at(&puzzle.start()) else { panic!("it is not solved") };
    /// assert_eq!((next.to_string(), moves_left), ("5:U".to_owned(), 2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::solve`].
    pub fn hints(&self) -> Result<Survey<Hints>, Error> {
        self.check_has_objective()?;
        run!(self, |resources, _, space| hints::tabulate(resources, space))
    }

    /// Finds the reachable position that is farthest from being solved, or `None` if there is no solution.
    ///
    /// # Errors
    /// As for [`Self::solve`].
    pub fn hardest(&self) -> Result<Survey<Option<Hardest>>, Error> {
        let mut hardest = None;
        let Survey { answer, stats } = self.list_hardest(1, &mut |found| {
            hardest = Some(found);
            ControlFlow::Break(())
        })?;
        Ok(Survey { answer: answer.map(|()| hardest), stats })
    }

    /// Gives `receive` that position and then each of its ties, until it breaks.
    ///
    /// # Errors
    /// As for [`Self::solve`].
    pub fn all_hardest(
        &self,
        mut receive: impl FnMut(Hardest) -> ControlFlow<()>,
    ) -> Result<Survey<()>, Error> {
        self.list_hardest(usize::MAX, &mut receive)
    }

    /// Looks at every arrangement of the pieces, whether or not the start can reach it. It takes about 20 bytes
    /// of memory for each.
    ///
    /// ```
    /// # use slidebox_core::Puzzle;
    /// # use slidebox_search::Search;
    /// let census = Search::new(&Puzzle::parse("1A9BF0C00")?).survey()?;
    /// assert_eq!((census.arrangements, census.components), (Some(65_880_u32.into()), Some(898)));
    /// assert_eq!(census.hardest.map(|hardest| hardest.length), Some(93));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::count`].
    pub fn survey(&self) -> Result<Census, Error> {
        let (mut census, uses_symmetry) = (Census::default(), !self.options.strategy.ignores_symmetry);
        let Survey { answer, stats } =
            run!(self, |resources, _, space| census::take(resources, space, uses_symmetry, &mut census))?;
        Ok(Census { stopped: answer.err(), stats, ..census })
    }

    /// Gives `receive` the nodes and edges of the graph of positions, in order of depth, until it breaks.
    ///
    /// # Errors
    /// As for [`Self::count`], or for [`GraphScope::Shortest`] as for [`Self::solve`].
    pub fn graph(
        &self,
        scope: GraphScope,
        mut receive: impl FnMut(GraphItem) -> ControlFlow<()>,
    ) -> Result<Survey<()>, Error> {
        self.stream_graph(scope, &mut receive)
    }

    // These are not generic, so that the search is compiled here and not again in every caller.
    fn stream_graph(&self, scope: GraphScope, receive: graph::Receiver) -> Result<Survey<()>, Error> {
        if scope == GraphScope::Reachable {
            return run!(self, |resources, _, space| graph::reachable(resources, space, receive));
        }
        self.check_has_objective()?;
        let (strategy, paths, cache) = (self.options.strategy, Paths::All, self.options.cache.as_ref());
        run!(self, |resources, peers, space| graph::shortest(
            Solver { resources, peers, space, strategy, paths, cache },
            receive
        ))
    }

    fn list_endings(&self, receive: endings::Receiver) -> Result<Survey<()>, Error> {
        self.check_can_list().and(self.check_has_objective())?;
        run!(self, |resources, _, space| endings::list(resources, space, receive))
    }

    fn list_hardest(&self, most: usize, receive: hardest::Receiver) -> Result<Survey<()>, Error> {
        self.check_has_objective()?;
        run!(self, |resources, _, space| hardest::list(resources, space, most, receive))
    }

    /// See [`sample::component`].
    pub(crate) fn sample_component(
        &self,
        reach: (u64, bool),
        length: usize,
        seed: u64,
    ) -> Result<Survey<sample::Component>, Error> {
        run!(self, |resources, _, space| sample::component(resources, space, reach, length, seed))
    }

    pub(crate) fn component_size(&self, most: u64) -> Result<Survey<Option<u64>>, Error> {
        run!(self, |resources, _, space| sample::component_size(resources, space, most))
    }

    /// See [`sample::arrangements`].
    pub(crate) fn sample_arrangements(
        &self,
        resources: Resources,
        lengths: Option<&RangeInclusive<usize>>,
        most: usize,
        seed: u64,
    ) -> Halting<sample::Drawn> {
        let (space, _tables) = compile(self.puzzle, resources)?;
        with_space!(space, |space| sample::arrangements(resources, space, lengths, most, seed))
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

    fn check_can_list(&self) -> Result<(), Error> {
        let can_list = matches!(self.options.strategy.algorithm, Algorithm::Auto | Algorithm::Bfs);
        can_list.then_some(()).ok_or(Error::CannotList)
    }

    fn run_solver(&self, paths: Paths) -> Result<Report<Solutions>, Error> {
        self.check_has_objective()?;
        run!(
            self,
            |resources, peers, space| {
                let (strategy, cache) = (self.options.strategy, self.options.cache.as_ref());
                let solver = Solver { resources, peers, space, strategy, paths, cache };
                Ok(Report { outcome: solver.solve()?, stats: resources.stats() })
            },
            |limit| Report { outcome: Outcome::Stopped { limit, lower_bound: 0 }, stats: resources.stats() }
        )
    }

    pub(crate) fn answer<T>(
        &self,
        work: impl FnOnce(Resources, &Peers) -> Halting<T>,
    ) -> Result<Survey<T>, Error> {
        if self.is_saved_or_shared() {
            return Err(Error::CannotSaveOrShare);
        }
        self.with_resources(|resources, peers| {
            Ok(Survey { answer: catch_limit(work(resources, peers))?, stats: resources.stats() })
        })
    }

    /// Sets up what a search runs on, for as long as `work` takes.
    pub(crate) fn with_resources<T>(
        &self,
        work: impl FnOnce(Resources, &Peers) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let options @ &Options { strategy, layers, thresholds, .. } = &self.options;
        if let (Some(folder), Some(0)) = (&options.work_dir, options.disk) {
            return Err(Error::WorkDir { folder: folder.clone(), cause: "the disk limit is 0".to_owned() });
        }
        if strategy.width.is_some() && strategy.algorithm != Algorithm::Beam {
            return Err(Error::NotABeam);
        }
        let (memory, monitor) = (&Budget::new(options.memory.map(within_process_limits)), &Monitor::new());
        let disk = &Disk::new(options.disk, options.work_dir.clone(), options.failing_write);
        let report_progress = || {
            let Some(observer) = &options.observer else { return };
            monitor.report_if_due(|progress| {
                let folder = disk.folder().map(Into::into);
                observer(&Progress { memory: memory.used(), disk: disk.budget.used(), folder, ..progress });
            });
        };
        let stop = &Stop::new(options.cancel.clone(), options.timeout, &report_progress);
        let workers = &Workers::new(options.threads, memory, stop, thresholds);
        let peers = &Peers::new(options.cluster.as_deref(), stop);
        work(Resources { memory, disk, stop, workers, monitor, layers, thresholds }, peers)
    }
}

/// The puzzle's space, and the memory that it takes.
fn compile(puzzle: &Puzzle, resources: Resources) -> Halting<(AnySpace, Vec<Lease>)> {
    let (Resources { memory, stop, monitor, .. }, mut leases) = (resources, Vec::new());
    let space = AnySpace::within(puzzle, &mut |bytes| {
        let reserve = || stop.poll().and_then(|()| memory.reserve(bytes));
        leases.push(if bytes <= SMALL_TABLES { memory.charge(bytes) } else { reserve()? });
        Halting::Ok(())
    })?;
    monitor.note(with_space!(space, |space| describe(space)));
    Ok((space, leases))
}

fn describe<K: Key>(space: &Space<K>) -> String {
    format!("keys of {} bits, stored in {}", space.mask().bit_length(), K::BITS)
}

impl fmt::Debug for Search<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Search").field("puzzle", self.puzzle).finish_non_exhaustive()
    }
}
