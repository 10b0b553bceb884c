//! The one rayon pool of a search, or of a batch and all its searches. It starts when there is first work for it.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::thread::available_parallelism;

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::{Budget, Lease};
use crate::Error;

/// The least of the budget that a worker needs for its buffers.
const BUDGET_PER_WORKER: u64 = 4 << 20;
/// About what a thread's stack and its pages in the allocator take. Those of the first few count as the program's own.
const THREAD_BYTES: usize = 2 << 20;
const FREE_THREADS: usize = 3;
/// Threads may take one part in this many of the budget.
const THREADS_SHARE: u64 = 3;

/// Where it is false, the compiler drops the parallel code, which is a sixth of the WebAssembly module.
pub(super) const HAS_THREADS: bool = !cfg!(target_family = "wasm");

thread_local! {
    static IS_WAITING: Cell<bool> = const { Cell::new(false) };
}

/// Clones are one pool.
#[derive(Clone)]
pub struct Pool(Arc<Shared>);

struct Shared {
    most: Option<NonZeroUsize>,
    memory: Budget,
    threads: OnceLock<usize>,
    rayon: OnceLock<(Result<ThreadPool, ThreadPoolBuildError>, Lease)>,
    /// The jobs of a [`Pipeline`](super::Pipeline) that have yet to end.
    jobs: Gauge,
    /// Those of them that are only helping others.
    helping: Gauge,
}

/// Counts the guards that it has given out and that are still alive.
#[derive(Default)]
struct Gauge(AtomicUsize);

pub(super) struct Counted<'a>(&'a Gauge);

impl Gauge {
    fn enter(&self) -> Counted<'_> {
        self.0.fetch_add(1, Relaxed);
        Counted(self)
    }

    fn count(&self) -> usize {
        self.0.load(Relaxed)
    }
}

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.0.fetch_sub(1, Relaxed);
    }
}

impl Pool {
    /// Of at most `most` threads, or one for each core, and no more than `memory` has room for.
    pub fn new(most: Option<NonZeroUsize>, memory: &Budget) -> Self {
        let memory = memory.clone();
        Self(Arc::new(Shared {
            most,
            memory,
            threads: OnceLock::new(),
            rayon: OnceLock::new(),
            jobs: Gauge::default(),
            helping: Gauge::default(),
        }))
    }

    pub fn threads(&self) -> usize {
        let Shared { most, memory, threads, .. } = &*self.0;
        *threads.get_or_init(|| {
            let most = most.or_else(|| available_parallelism().ok()).map_or(1, NonZeroUsize::get);
            let fits = |&count: &usize| {
                memory.is_within(count as u64 * BUDGET_PER_WORKER, 1)
                    && memory.is_within(overhead(count) as u64, THREADS_SHARE)
            };
            (2..=most).rfind(fits).unwrap_or(1)
        })
    }

    /// The threads that one search can hope for: its own, and those that no other job needs.
    pub(super) fn available(&self) -> usize {
        let busy = self.0.jobs.count().min(self.threads()).saturating_sub(self.0.helping.count());
        self.threads() - busy.saturating_sub(1)
    }

    pub(super) fn add_job(&self) -> Counted<'_> {
        self.0.jobs.enter()
    }

    pub(super) fn lend_thread(&self) -> Counted<'_> {
        self.0.helping.enter()
    }

    pub(super) fn rayon(&self) -> Result<&ThreadPool, Error> {
        let (started, _) = self.0.rayon.get_or_init(|| {
            let threads = self.threads();
            (ThreadPoolBuilder::new().num_threads(threads).build(), self.0.memory.charge(overhead(threads)))
        });
        started.as_ref().map_err(|cause| Error::Threads(cause.to_string()))
    }
}

fn overhead(threads: usize) -> usize {
    threads.saturating_sub(FREE_THREADS) * THREAD_BYTES
}

/// Runs `work`, during which rayon may give this thread other tasks while it waits for its own.
pub(super) fn waiting<T>(work: impl FnOnce() -> T) -> T {
    let was_waiting = IS_WAITING.replace(true);
    let result = work();
    IS_WAITING.set(was_waiting);
    result
}

/// Whether a task that this thread takes up now would hold up an unfinished one beneath it.
pub(super) fn is_waiting() -> bool {
    IS_WAITING.get()
}
