//! Many puzzles at once. The command and the Python module share this, but it is not part of the stable API.
//!
//! The searches run side by side, with one pool, one budget and one cache. A slow one carries on, and gets the threads
//! that the others leave idle. Only one that is refused memory starts again, alone and with the disk.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use slidebox_bfs::Course;
use slidebox_bfs::runtime::{Budget, Pipeline, Pool};
use slidebox_bfs::store::Resources;

pub use crate::seat::Seat;
use crate::{Cancel, Error, HeuristicCache, Limit, Report, Search, Solution};

/// The jobs that may be begun or waiting ahead of the one whose result is due, for each thread.
const WINDOW: usize = 32;

/// Where a batch's jobs come from, and where their results go.
pub trait Jobs {
    type Job: Send;
    type Result: Send;

    /// The next job. With `may_wait` there is nothing else to do, and `None` ends the batch.
    fn next(&mut self, may_wait: bool) -> Option<Self::Job>;

    /// Takes each job in turn. One that has no result is to be run now, alone.
    fn take(&mut self, job: Self::Job, result: Option<Self::Result>) -> ControlFlow<()>;
}

/// What the searches of a batch share.
pub struct Batch {
    pool: Pool,
    memory: Budget,
    cache: HeuristicCache,
}

type Run<'a, J> = &'a (dyn Fn(&<J as Jobs>::Job, &Seat) -> <J as Jobs>::Result + Sync);

impl Batch {
    pub fn new(threads: Option<NonZeroUsize>, memory: u64, cache: HeuristicCache) -> Self {
        let memory = Budget::new(Some(memory));
        Self { pool: Pool::new(threads, &memory), memory, cache }
    }

    /// Has `run` do each job, with a seat for its search.
    ///
    /// # Errors
    /// If the threads cannot be started.
    pub fn run<J: Jobs>(&self, jobs: &mut J, run: Run<J>) -> Result<(), Error> {
        let Self { pool, memory, cache } = self;
        let is_clearing = AtomicBool::new(false);
        let attempt = |(job, dismissal): (J::Job, Cancel)| {
            let seat = Seat { pool: pool.clone(), memory: memory.clone(), cache: cache.clone(), dismissal };
            let may_begin = !is_clearing.load(Relaxed) && !seat.dismissal.is_cancelled();
            let result = may_begin.then(|| run(&job, &seat));
            (job, result.filter(|_| !seat.dismissal.is_cancelled()))
        };
        Pipeline::with(pool, &attempt, |pipeline| {
            let mut dismissals = VecDeque::new();
            let mut cached = memory.charge(0);
            loop {
                while pipeline.len() < WINDOW * pool.threads()
                    && let Some(job) = jobs.next(pipeline.is_empty())
                {
                    let dismissal = Cancel::new();
                    pipeline.push((job, dismissal.clone()));
                    dismissals.push_back(dismissal);
                }
                let mut ended = Vec::from_iter(pipeline.pop());
                if let [(_, None)] = ended[..] {
                    // It needs all the memory, so those that have begun end first, and no more begin.
                    is_clearing.store(true, Relaxed);
                    ended.extend(std::iter::from_fn(|| pipeline.pop()));
                    is_clearing.store(false, Relaxed);
                }
                if cached.bytes() != cache.bytes() {
                    cached = memory.charge(cache.bytes() as usize);
                }
                dismissals.drain(..ended.len());
                if ended.is_empty()
                    || ended.into_iter().try_for_each(|(job, result)| jobs.take(job, result)).is_break()
                {
                    return dismissals.iter().for_each(Cancel::cancel);
                }
            }
        })?;
        Ok(())
    }
}

/// What [`Search::solve`] gives for each of `searches`, which have the same settings and cache. If they are
/// cancelled, the list ends early.
///
/// # Errors
/// The first that any of them gives.
pub fn solve_batch(searches: &[Search]) -> Result<Vec<Report<Solution>>, Error> {
    let Some(first) = searches.first() else { return Ok(Vec::new()) };
    // The progress of the whole is that of a search which does nothing itself.
    first.clone().timeout(Duration::MAX).with_resources(
        |Resources { memory, stop, workers, monitor, .. }, _| {
            let batch =
                Batch { pool: workers.pool.clone(), memory: memory.clone(), cache: first.shared_cache() };
            monitor.begin_layer(0, searches.len() as u64);
            monitor.show_course(Course::Stage { from: 0.0, to: 1.0 });
            let mut solving = Solving { searches: searches.iter(), reports: Vec::new() };
            batch.run(&mut solving, &|search, seat| {
                let report = Search::clone(search).seat(seat).on_progress(|_| drop(stop.poll())).solve()?;
                monitor.add_visited(report.stats.visited);
                monitor.add_done(1);
                stop.poll().ok();
                Ok(report)
            })?;
            solving.reports.into_iter().collect()
        },
    )
}

struct Solving<'a> {
    searches: std::slice::Iter<'a, Search<'a>>,
    reports: Vec<Result<Report<Solution>, Error>>,
}

impl<'a> Jobs for Solving<'a> {
    type Job = &'a Search<'a>;
    type Result = Result<Report<Solution>, Error>;

    fn next(&mut self, _: bool) -> Option<Self::Job> {
        self.searches.next()
    }

    fn take(&mut self, search: Self::Job, result: Option<Self::Result>) -> ControlFlow<()> {
        let result = result.unwrap_or_else(|| search.solve());
        if result.as_ref().is_ok_and(|report| report.outcome.limit() == Some(Limit::Interrupt)) {
            return ControlFlow::Break(());
        }
        let flow = if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        self.reports.push(result);
        flow
    }
}
