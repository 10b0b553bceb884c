//! A brief first attempt at one board of a batch, on one thread.

use std::num::NonZeroUsize;
use std::time::Duration;

use slidebox_search::{Cancel, Limit, Search};

use crate::args::EngineFlags;
use crate::interrupt;
use crate::output::status::Status;

/// A board that takes longer than this gains more from all the threads than it loses by starting again.
const TIME: Duration = Duration::from_millis(400);
const MEMORY: u64 = 256 << 20;

pub struct Trial {
    memory: u64,
    cancel: Cancel,
}

impl Trial {
    /// One of `workers` that run at once, beside at most one board that has the whole budget.
    pub fn new(engine: &EngineFlags, workers: usize) -> Self {
        let share = engine.resources.memory.map_or(MEMORY, |memory| MEMORY.min(memory / workers as u64));
        Self { memory: share + engine.cache.bytes(), cancel: Cancel::new() }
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
        !self.cancel.is_cancelled() && status != Status::Limit(Limit::Memory)
    }
}
