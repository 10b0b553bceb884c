//! The entry point: settings in, results out.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use slidebox_core::Puzzle;
use slidebox_core::engine::{Key, Space, SpaceUser, with_space};

use crate::context::Context;
use crate::count::CountJob;
use crate::options::Options;
use crate::solve::{Breadth, EndingsJob, SolveJob};
use crate::survey::{GraphJob, HardestJob, HintsJob};
use crate::{
    Algorithm, Cancel, Count, Endings, Error, GraphItem, GraphScope, Hardest, Hints, Layers, Progress,
    Report, Solution, Solutions, Stats, Survey,
};

/// A puzzle, and the settings to search it with. The metric is the puzzle's.
///
/// Unless a limit stops it, a search gives the same answers in the same order on any number of threads.
#[derive(Clone)]
#[must_use]
pub struct Search<'a> {
    puzzle: &'a Puzzle,
    options: Options<'a>,
}

impl<'a> Search<'a> {
    /// A search on every core, with no time limit, in a safe share of the available memory.
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, options: Options::default() }
    }

    /// Chooses how to look for solutions.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.options.algorithm = algorithm;
        self
    }

    /// Chooses how layers are stored.
    pub fn layers(mut self, layers: Layers) -> Self {
        self.options.layers = layers;
        self
    }

    /// Whether to search a position and its mirror image as one, where that is provably safe. It is on by
    /// default, and changes no length or count.
    pub fn symmetry(mut self, is_used: bool) -> Self {
        self.options.ignore_symmetry = !is_used;
        self
    }

    /// Builds tables from the first layer on, so that tests can reach them with small boards.
    #[doc(hidden)]
    pub fn eager(mut self) -> Self {
        self.options.is_eager = true;
        self
    }

    /// Caps the number of threads.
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
        self.options.cluster = Some(cluster);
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
    /// # Errors
    /// If the system refuses something that the search needs, or the work directory cannot be used.
    pub fn count(&self, max_depth: Option<usize>) -> Result<Count, Error> {
        self.run(CountJob { max_depth })
    }

    /// Finds one shortest solution, or proves that there is none.
    ///
    /// # Errors
    /// [`Error::NoObjective`], or as for [`Self::count`].
    pub fn solve(&self) -> Result<Report<Solution>, Error> {
        if self.options.needs_levels() {
            self.check_can_list().map_err(|_| Error::CannotSaveOrShare)?;
        }
        let Report { outcome, stats } = self.run_solver(SolveJob { breadth: Breadth::One })?;
        Ok(Report { outcome: outcome.map(|solutions| solutions.first()), stats })
    }

    /// Finds every shortest solution, in a form that can be counted and listed at any size.
    ///
    /// # Errors
    /// [`Error::CannotList`], or as for [`Self::solve`].
    pub fn solve_all(&self) -> Result<Report<Solutions>, Error> {
        self.check_can_list()?;
        self.run_solver(SolveJob { breadth: Breadth::All })
    }

    /// Gives `receive` one shortest solution for each distinct last position, shortest first, until it breaks.
    ///
    /// Each comes with the cost so far. With an exit, the last position is the one that the hero leaves from. The way to one solved
    /// position may pass through others.
    ///
    /// # Errors
    /// As for [`Self::solve_all`].
    pub fn endings(
        &self,
        mut receive: impl FnMut(Solution, &Stats) -> ControlFlow<()>,
    ) -> Result<Endings, Error> {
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
    /// assert_eq!(hints.at(&puzzle.start()), Hint::Play { next: "5:U".parse()?, moves_left: 2 });
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::solve`].
    pub fn hints(&self) -> Result<Survey<Hints>, Error> {
        self.check_is_alone_and_unsaved()?;
        self.run_solver(HintsJob)
    }

    /// Finds the reachable position that is farthest from being solved, or `None` if there is no solution.
    ///
    /// # Errors
    /// As for [`Self::solve`].
    pub fn hardest(&self) -> Result<Survey<Option<Hardest>>, Error> {
        self.check_is_alone_and_unsaved()?;
        self.run_solver(HardestJob)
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
        self.stream_graph(GraphJob { scope, receive: &mut receive })
    }

    fn stream_graph(&self, job: GraphJob) -> Result<Survey<()>, Error> {
        self.check_is_alone_and_unsaved()?;
        if job.scope == GraphScope::Shortest { self.run_solver(job) } else { self.run(job) }
    }

    fn check_is_alone_and_unsaved(&self) -> Result<(), Error> {
        if self.options.needs_levels() { Err(Error::CannotSaveOrShare) } else { Ok(()) }
    }

    /// Not generic, so that the search is compiled here and not again in every caller.
    fn list_endings(
        &self,
        receive: &mut dyn FnMut(Solution, &Stats) -> ControlFlow<()>,
    ) -> Result<Endings, Error> {
        self.check_can_list()?;
        self.check_is_alone_and_unsaved()?;
        self.run_solver(EndingsJob { receive })
    }

    fn check_can_list(&self) -> Result<(), Error> {
        matches!(self.options.algorithm, Algorithm::Auto | Algorithm::Bfs)
            .then_some(())
            .ok_or(Error::CannotList)
    }

    fn run_solver<J: Job>(&self, job: J) -> Result<J::Output, Error> {
        self.puzzle.objective().ok_or(Error::NoObjective)?;
        self.run(job)
    }

    fn run<J: Job>(&self, job: J) -> Result<J::Output, Error> {
        if let (Some(folder), Some(0)) = (&self.options.work_dir, self.options.disk) {
            return Err(Error::WorkDir { folder: folder.clone(), cause: "the disk limit is 0".to_owned() });
        }
        with_space(self.puzzle, Launch { job, context: &Context::new(&self.options) })
    }
}

/// One of the questions that a search answers, for keys of any width.
pub(crate) trait Job {
    type Output;
    fn run<K: Key>(self, space: &Space<K>, context: &Context) -> Result<Self::Output, Error>;
}

struct Launch<'a, J> {
    job: J,
    context: &'a Context<'a>,
}

impl<J: Job> SpaceUser for Launch<'_, J> {
    type Output = Result<J::Output, Error>;

    fn run<K: Key>(self, space: Space<K>) -> Self::Output {
        let _tables = self.context.memory.charge(space.table_bytes());
        self.context.monitor.note(format!(
            "keys of {} bits, stored in {}",
            space.mask().bit_length(),
            K::BITS
        ));
        self.job.run(&space, self.context)
    }
}
