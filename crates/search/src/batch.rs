//! Many puzzles at once. The command and the Python module share this, but it is not part of the stable API.
//!
//! Each puzzle is first *tried* on one thread, beside others. Most end within the trial. One that does not is searched
//! again with every thread and all the memory.

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use crate::error::catch_limit;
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
    let Some(first) = searches.first() else { return Ok(Vec::new()) };
    let (tried, next): (Vec<_>, _) =
        (searches.iter().map(|_| OnceLock::new()).collect(), AtomicUsize::new(0));
    // Trials end at the first that fails, since its search may build the tables that the later ones need.
    let try_some = |Resources { memory, stop, workers, monitor, .. }: Resources| {
        let has_failed = AtomicBool::new(false);
        catch_limit(workers.run(&mut vec![(); workers.threads()], |()| {
            while !has_failed.load(Relaxed) && stop.poll().is_ok() {
                let index = next.fetch_add(1, Relaxed);
                let Some(search) = searches.get(index) else { break };
                let trial = Trial::new(
                    memory.limit(),
                    first.shared_cache().bytes(),
                    workers.threads(),
                    stop.cancel.clone(),
                );
                let report = trial.confine(search.clone()).solve()?;
                monitor.add_visited(report.stats.visited);
                trial.note_limit(report.outcome.limit());
                has_failed.fetch_or(!trial.stands() || tried[index].set(report).is_err(), Relaxed);
            }
            Ok(())
        }))
    };
    let solve = |(index, search): (usize, &Search)| {
        if index >= next.load(Relaxed) {
            first.clone().timeout(Duration::MAX).with_resources(|resources, _| try_some(resources))?.ok();
        }
        tried[index].get().cloned().map_or_else(|| search.solve(), Ok)
    };
    let goes_on = |report: &Result<Report<_>, _>| {
        report.as_ref().map_or(true, |it| it.outcome.limit() != Some(Limit::Interrupt))
    };
    searches.iter().enumerate().map(solve).take_while(goes_on).collect()
}
