//! Many puzzles at once. The command and the Python module share this, but it is not part of the stable API.
//!
//! Each puzzle is first *tried* on one thread, beside others. Most end within the trial. One that does not is searched
//! again with every thread and all the memory. No more trials begin until then, since that search may build the tables
//! that they need.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::error::catch_limit;
pub use crate::in_order::InOrder;
use crate::store::Resources;
use crate::{Cancel, Error, Limit, Report, Search, Solution};

/// A puzzle that takes longer than this gains more from all the threads than it loses by starting again.
const TIME: Duration = Duration::from_millis(400);
const MEMORY: u64 = 256 << 20;

/// A brief first attempt at one puzzle.
pub struct Trial {
    memory: u64,
    cancel: Cancel,
    interrupt: Cancel,
    was_cramped: AtomicBool,
}

impl Trial {
    /// One of `workers` that run at once. Each counts the `cached` tables that they share, and has its part of the rest.
    pub fn new(budget: u64, cached: u64, workers: usize, interrupt: Cancel) -> Self {
        let share = MEMORY.min(budget.saturating_sub(cached) / workers as u64);
        Self { memory: share + cached, cancel: Cancel::new(), interrupt, was_cramped: AtomicBool::new(false) }
    }

    /// `search`, within the trial's limits.
    pub fn confine<'a>(&'a self, search: Search<'a>) -> Search<'a> {
        let search =
            search.threads(NonZeroUsize::MIN).memory(self.memory).disk(0).cancel(self.cancel.clone());
        search.on_progress(|progress| {
            if progress.elapsed > TIME || self.interrupt.is_cancelled() {
                self.cancel.cancel();
            }
        })
    }

    /// Notes what stopped the search.
    pub fn note_limit(&self, limit: Option<Limit>) {
        self.was_cramped.fetch_or(limit == Some(Limit::Memory), Relaxed);
    }

    /// Whether the result is the puzzle's, and not an effect of the trial's own limits.
    pub fn stands(&self) -> bool {
        !self.cancel.is_cancelled() && !self.was_cramped.load(Relaxed)
    }
}

/// What [`Search::solve`] gives for each of `searches`, which have the same settings and cache. If they are
/// cancelled, the list ends early.
///
/// # Errors
/// The first that any of them gives.
pub fn solve_batch(searches: &[Search]) -> Result<Vec<Report<Solution>>, Error> {
    let mut reports = Vec::new();
    let mut tried = Vec::new().into_iter();
    for (index, search) in searches.iter().enumerate() {
        if tried.len() == 0 {
            tried = try_until_one_fails(&searches[index..])?.into_iter();
        }
        let report = match tried.next().transpose()?.flatten() {
            Some(report) => report,
            None => search.solve()?,
        };
        if report.outcome.limit() == Some(Limit::Interrupt) {
            break;
        }
        reports.push(report);
    }
    Ok(reports)
}

/// A trial's report, if it stands.
type Tried = Result<Option<Report<Solution>>, Error>;

/// The trials of the first few of `searches`, which is not empty.
fn try_until_one_fails(searches: &[Search]) -> Result<Vec<Tried>, Error> {
    let host = searches[0].clone().timeout(Duration::MAX);
    host.with_resources(|Resources { memory, stop, workers, monitor, .. }, _| {
        let try_one = |search: &Search| {
            let cached = search.shared_cache().bytes();
            let trial = Trial::new(memory.limit(), cached, workers.threads(), stop.cancel.clone());
            let report = trial.confine(search.clone()).solve()?;
            monitor.add_visited(report.stats.visited);
            trial.note_limit(report.outcome.limit());
            Ok(trial.stands().then_some(report))
        };
        let has_failed = Cancel::new();
        let run = |search| {
            let tried: Tried = try_one(search);
            if !matches!(tried, Ok(Some(_))) {
                has_failed.cancel();
            }
            tried
        };
        let mut all = Vec::new();
        let mut keep = |tried| {
            all.push(tried);
            ControlFlow::Continue(())
        };
        let mut jobs = searches.iter().take_while(|_| stop.poll().is_ok());
        let trials = InOrder::new(&mut jobs, &run, &mut keep, usize::MAX, &has_failed);
        let ran = workers.run(&mut vec![(); workers.threads()], |()| {
            trials.work();
            Ok(())
        });
        catch_limit(ran)?.ok();
        Ok(all)
    })
}
