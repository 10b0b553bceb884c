//! The threads of one search, started only when there is enough work for them.

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::available_parallelism;

use crossbeam_utils::CachePadded;
use parking_lot::Mutex;
use rayon_core::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::{Budget, Lease, Stop};
use crate::Error;
use crate::error::Halting;

/// The least of the budget that a worker needs for its buffers.
const BUDGET_PER_WORKER: u64 = 4 << 20;
/// About what a thread's stack and its pages in the allocator take. Those of the first few count as the program's own.
const THREAD_BYTES: usize = 3 << 20;
const FREE_THREADS: usize = 3;

pub struct Workers<'a> {
    stop: &'a Stop<'a>,
    positions_per_worker: u64,
    memory: &'a Budget,
    most: Option<NonZeroUsize>,
    threads: OnceLock<usize>,
    /// The threads that help the caller's.
    helpers: OnceLock<(Result<ThreadPool, ThreadPoolBuildError>, Lease)>,
    used: AtomicUsize,
}

impl<'a> Workers<'a> {
    pub fn new(
        threads: Option<NonZeroUsize>,
        memory: &'a Budget,
        stop: &'a Stop<'a>,
        positions_per_worker: u64,
    ) -> Self {
        Self {
            stop,
            positions_per_worker,
            memory,
            most: threads,
            threads: OnceLock::new(),
            helpers: OnceLock::new(),
            used: 1.into(),
        }
    }

    pub fn threads(&self) -> usize {
        *self.threads.get_or_init(|| {
            let most = self.most.or_else(|| available_parallelism().ok()).map_or(1, NonZeroUsize::get);
            let bytes = |count: usize| count as u64 * BUDGET_PER_WORKER + 3 * overhead(count) as u64;
            (2..=most).rfind(|&count| self.memory.is_within(bytes(count), 1)).unwrap_or(1)
        })
    }

    /// The most workers that have run at once.
    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    /// How many workers this many positions can keep busy.
    pub fn wanted_for(&self, positions: u64) -> usize {
        match positions / self.positions_per_worker {
            0 | 1 => 1,
            shares => self.threads().min(shares as usize),
        }
    }

    /// The result of `work` for each number below `count`, on as many threads as `positions` can keep busy.
    pub fn map<T: Send>(
        &self,
        count: usize,
        positions: u64,
        work: impl Fn(usize) -> Halting<T> + Sync,
    ) -> Halting<Vec<T>> {
        self.map_with(&mut vec![(); self.wanted_for(positions)], count, |(), index| work(index))
    }

    /// As [`Self::map`], on each of `items`.
    pub fn map_mut<I: Send, T: Send>(
        &self,
        items: &mut [I],
        positions: u64,
        work: impl Fn(&mut I) -> Halting<T> + Sync,
    ) -> Halting<Vec<T>> {
        let items: Vec<_> = items.iter_mut().map(Mutex::new).collect();
        self.map(items.len(), positions, |index| work(&mut items[index].lock()))
    }

    /// As [`Self::map`], with a thread for each of `states`.
    pub fn map_with<S: Send, T: Send>(
        &self,
        states: &mut [S],
        count: usize,
        work: impl Fn(&mut S, usize) -> Halting<T> + Sync,
    ) -> Halting<Vec<T>> {
        let results: Vec<_> = (0..count).map(|_| Mutex::new(None)).collect();
        let states: Vec<_> = states.iter_mut().map(Mutex::new).collect();
        self.deal(states.len(), count, &|worker, index| {
            let result = work(&mut states[worker].lock(), index)?;
            *results[index].lock() = Some(result);
            Ok(())
        })?;
        Ok(results.into_iter().filter_map(Mutex::into_inner).collect())
    }

    /// Calls `work` with a worker's number and each number below `count`. Not generic, so that it is compiled once.
    fn deal(
        &self,
        workers: usize,
        count: usize,
        work: &(dyn Fn(usize, usize) -> Halting<()> + Sync),
    ) -> Halting<()> {
        let indices: Vec<_> = (0..count).collect();
        let queue = WorkQueue::new(&indices);
        self.run_numbered(workers, &|worker| {
            while let Some(&index) = queue.take() {
                self.stop.poll().and_then(|()| work(worker, index)).inspect_err(|_| queue.clear())?;
            }
            Ok(())
        })
    }

    /// Runs `work` on each state at once, the first on this thread, and waits for them all.
    pub fn run<S: Send>(&self, states: &mut [S], work: impl Fn(&mut S) -> Halting<()> + Sync) -> Halting<()> {
        let states: Vec<_> = states.iter_mut().map(Mutex::new).collect();
        self.run_numbered(states.len(), &|worker| work(&mut states[worker].lock()))
    }

    /// Not generic, so that the thread pool's code is compiled once.
    fn run_numbered(&self, count: usize, work: &(dyn Fn(usize) -> Halting<()> + Sync)) -> Halting<()> {
        if count <= 1 {
            return (0..count).try_for_each(work);
        }
        self.used.fetch_max(count, Relaxed);
        let start = || {
            (
                ThreadPoolBuilder::new().num_threads(self.threads() - 1).build(),
                self.memory.charge(overhead(self.threads())),
            )
        };
        let helpers =
            self.helpers.get_or_init(start).0.as_ref().map_err(|cause| Error::Threads(cause.to_string()))?;
        let failure = OnceLock::new();
        let attempt = &|worker| drop(work(worker).map_err(|halt| failure.set(halt)));
        helpers.in_place_scope(|scope| {
            (1..count).for_each(|worker| scope.spawn(move |_| attempt(worker)));
            attempt(0);
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}

fn overhead(threads: usize) -> usize {
    threads.saturating_sub(FREE_THREADS) * THREAD_BYTES
}

/// Deals out the items of a list, each to one worker.
pub struct WorkQueue<'a, T> {
    items: &'a [T],
    next: CachePadded<AtomicUsize>,
}

impl<'a, T> WorkQueue<'a, T> {
    pub fn new(items: &'a [T]) -> Self {
        Self { items, next: CachePadded::default() }
    }

    pub fn take(&self) -> Option<&'a T> {
        self.items.get(self.next.fetch_add(1, Relaxed))
    }

    pub fn is_empty(&self) -> bool {
        self.next.load(Relaxed) >= self.items.len()
    }

    fn clear(&self) {
        self.next.store(self.items.len(), Relaxed);
    }
}
