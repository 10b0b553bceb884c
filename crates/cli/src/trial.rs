//! A brief first attempt at one board of a batch, on one thread.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use slidebox_search::{Cancel, Limit, Search};

use crate::interrupt;
use crate::output::status::Status;

/// A board that takes longer than this gains more from all the threads than it loses by starting again.
const TIME: Duration = Duration::from_millis(400);
const MEMORY: u64 = 256 << 20;

pub struct Trial {
    memory: u64,
    cancel: Cancel,
    was_cramped: AtomicBool,
}

impl Trial {
    /// One of `workers` that run at once. Each counts the `cached` tables that they share, and has its part of the rest.
    pub fn new(budget: u64, cached: u64, workers: usize) -> Self {
        let share = MEMORY.min(budget.saturating_sub(cached) / workers as u64);
        Self { memory: share + cached, cancel: Cancel::new(), was_cramped: AtomicBool::new(false) }
    }

    /// Notes what stopped a search that has a solution all the same.
    pub fn note_limit(&self, limit: Option<Limit>) {
        self.was_cramped.store(limit == Some(Limit::Memory), Relaxed);
    }

    pub fn confine<'a>(&'a self, search: Search<'a>) -> Search<'a> {
        search.threads(NonZeroUsize::MIN).memory(self.memory).disk(0).cancel(self.cancel.clone()).on_progress(
            |progress| {
                if progress.elapsed > TIME || interrupt::was_requested() {
                    self.cancel.cancel();
                }
            },
        )
    }

    /// Whether the result is the board's, and not an effect of the trial's own limits.
    pub fn stands(&self, status: Status) -> bool {
        !self.cancel.is_cancelled()
            && !self.was_cramped.load(Relaxed)
            && status != Status::Limit(Limit::Memory)
    }
}
