//! The threads of one search, started only when there is enough work for them.

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::available_parallelism;

use crossbeam_utils::CachePadded;
use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Error;
use crate::error::Halting;

/// Waking a thread costs about as much as expanding a few hundred positions.
const POSITIONS_PER_WORKER: u64 = 600;

pub struct Workers {
    threads: OnceLock<usize>,
    /// The threads that help the caller's.
    helpers: OnceLock<Result<ThreadPool, String>>,
    used: AtomicUsize,
}

impl Workers {
    pub fn new(threads: Option<NonZeroUsize>) -> Self {
        Self {
            threads: threads.map(|threads| OnceLock::from(threads.get())).unwrap_or_default(),
            helpers: OnceLock::new(),
            used: 1.into(),
        }
    }

    pub fn threads(&self) -> usize {
        *self.threads.get_or_init(|| available_parallelism().map_or(1, NonZeroUsize::get))
    }

    /// The most workers that have run at once.
    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    /// How many workers this many positions can keep busy.
    pub fn wanted_for(&self, positions: u64) -> usize {
        match positions / POSITIONS_PER_WORKER {
            0 | 1 => 1,
            shares => self.threads().min(shares as usize),
        }
    }

    /// Runs `work` on each state at once, the first on this thread, and waits for them all.
    pub fn run<S: Send>(&self, states: &mut [S], work: impl Fn(&mut S) -> Halting<()> + Sync) -> Halting<()> {
        let (own, others) = match states {
            [] => return Ok(()),
            [only] => return work(only),
            [own, others @ ..] => (own, others),
        };
        self.used.fetch_max(others.len() + 1, Relaxed);
        let start = || {
            ThreadPoolBuilder::new()
                .num_threads(self.threads() - 1)
                .build()
                .map_err(|error| error.to_string())
        };
        let helpers =
            self.helpers.get_or_init(start).as_ref().map_err(|cause| Error::Threads(cause.clone()))?;
        let failure = Mutex::new(None);
        let attempt = |state: &mut S| {
            if let Err(halt) = work(state) {
                failure.lock().get_or_insert(halt);
            }
        };
        helpers.in_place_scope(|scope| {
            for state in others {
                scope.spawn(|_| attempt(state));
            }
            attempt(own);
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}

/// Deals out the numbers below a bound, each to one worker.
pub struct Tickets {
    next: CachePadded<AtomicUsize>,
    end: usize,
}

impl Tickets {
    pub fn new(end: usize) -> Self {
        Self { next: CachePadded::default(), end }
    }

    pub fn take(&self) -> Option<usize> {
        Some(self.next.fetch_add(1, Relaxed)).filter(|&ticket| ticket < self.end)
    }

    /// Deals out no more.
    pub fn withdraw(&self) {
        self.next.store(self.end, Relaxed);
    }

    pub fn are_gone(&self) -> bool {
        self.next.load(Relaxed) >= self.end
    }
}
