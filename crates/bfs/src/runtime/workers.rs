//! One search's use of the [`Pool`].
//!
//! Each call says how much work it has, in positions. Work that is too small to repay waking a thread stays on the
//! caller's, so a small search starts none, and WebAssembly needs none. Calls may nest, and then share the pool.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use rayon::Yield;
use rayon::prelude::*;
use slidebox_core::engine::{KeySlice, Keys};

use super::pool::{HAS_THREADS, waiting};
use super::{Pool, Stop};
use crate::error::Halting;

/// How long a thread that waits for another search sleeps when it finds no task to help with.
const PAUSE: Duration = Duration::from_micros(100);

/// A list of keys is cut into this many stretches, unless those would be of fewer or more keys than these.
const MOST_STRETCHES: usize = 128;
const LEAST_STRETCH: usize = 256;
const MOST_STRETCH: usize = 1 << 14;

pub struct Workers<'a> {
    pub pool: &'a Pool,
    stop: &'a Stop<'a>,
    positions_per_worker: u64,
    used: AtomicUsize,
}

impl<'a> Workers<'a> {
    pub fn new(pool: &'a Pool, stop: &'a Stop<'a>, positions_per_worker: u64) -> Self {
        Self { pool, stop, positions_per_worker, used: 1.into() }
    }

    pub fn threads(&self) -> usize {
        self.pool.threads()
    }

    /// The most threads that it has put to work at once.
    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    /// How many threads this many positions can keep busy.
    pub fn wanted_for(&self, positions: u64) -> usize {
        match positions / self.positions_per_worker {
            0 | 1 => 1,
            shares => self.pool.available().min(usize::try_from(shares).unwrap_or(usize::MAX)),
        }
    }

    /// Runs `work` on a thread of the pool, if it is large enough. That spares its parallel steps a handover each.
    pub fn install<T: Send>(&self, positions: u64, work: impl FnOnce() -> Halting<T> + Send) -> Halting<T> {
        if self.go_parallel(positions) { self.pool.rayon()?.install(work) } else { work() }
    }

    /// The result of `work` for each of `items`, which are begun in order. It polls before each, and after a failure
    /// it begins no more.
    pub fn map<I: Send, T: Send>(
        &self,
        items: impl IntoIterator<Item = I>,
        positions: u64,
        work: impl Fn(I) -> Halting<T> + Sync,
    ) -> Halting<Vec<T>> {
        let task = |item| self.stop.poll().and_then(|()| work(item));
        let items = items.into_iter();
        if matches!(items.size_hint(), (_, Some(0 | 1))) || !self.go_parallel(positions) {
            return items.map(task).collect();
        }
        let items: Vec<_> = items.collect();
        let mut results: Vec<_> = items.iter().map(|_| None).collect();
        let failure = OnceLock::new();
        let attempt = &|item| {
            if failure.get().is_some() {
                return None;
            }
            task(item).map_err(|halt| failure.set(halt)).ok()
        };
        self.in_pool(|| {
            rayon::scope_fifo(|scope| {
                for (item, result) in items.into_iter().zip(&mut results) {
                    scope.spawn_fifo(move |_| *result = attempt(item));
                }
            });
        })?;
        failure.into_inner().map_or_else(|| Ok(results.into_iter().flatten().collect()), Err)
    }

    /// The same, where there is no result.
    pub fn for_each<I: Send>(
        &self,
        items: impl IntoIterator<Item = I>,
        positions: u64,
        work: impl Fn(I) -> Halting<()> + Sync,
    ) -> Halting<()> {
        self.map(items, positions, work).map(drop)
    }

    /// The result of `work` for each stretch of `keys`. A few keys take no time, so for those it does not poll.
    pub fn map_keys<T: Send>(&self, keys: KeySlice, work: impl Fn(KeySlice) -> T + Sync) -> Halting<Vec<T>> {
        let size = keys.len().div_ceil(MOST_STRETCHES).clamp(LEAST_STRETCH, MOST_STRETCH);
        if keys.len() <= size {
            return Ok(vec![work(keys)]);
        }
        self.map(keys.chunks(size), keys.len() as u64, |keys| Ok(work(keys)))
    }

    /// Does two pieces of work side by side.
    pub fn join<A: Send, B: Send>(
        &self,
        positions: u64,
        one: impl FnOnce() -> Halting<A> + Send,
        other: impl FnOnce() -> Halting<B> + Send,
    ) -> Halting<(A, B)> {
        if !self.go_parallel(positions) {
            return Ok((one()?, other()?));
        }
        let (one, other) = self.in_pool(|| rayon::join(one, other))?;
        Ok((one?, other?))
    }

    /// A list with the `item` for each index. Fresh memory is slow to touch, so that is worth sharing out.
    pub fn tabulate<T: Send>(&self, len: usize, item: impl Fn(usize) -> T + Sync) -> Halting<Vec<T>> {
        const BYTES_PER_POSITION: usize = 256;
        if self.go_parallel((len * size_of::<T>() / BYTES_PER_POSITION) as u64) {
            self.in_pool(|| (0..len).into_par_iter().map(&item).collect())
        } else {
            Ok((0..len).map(item).collect())
        }
    }

    /// Makes `keys` ascend, without repeats.
    pub fn sort_distinct(&self, keys: &mut Keys) -> Halting<()> {
        fn sort<const N: usize>(keys: &mut Keys) {
            keys.arrays_mut::<N>().par_sort_unstable();
        }
        match keys.width() {
            1 if self.go_parallel(keys.len() as u64 / 8) => self.in_pool(|| sort::<1>(keys))?,
            2 if self.go_parallel(keys.len() as u64 / 8) => self.in_pool(|| sort::<2>(keys))?,
            _ => keys.sort(),
        }
        keys.dedup();
        Ok(())
    }

    /// Does other searches' tasks for as long as `is_pending` holds.
    pub fn help_while(&self, is_pending: impl Fn() -> bool) -> Halting<()> {
        // Its thread is theirs to count on meanwhile.
        let _idle = self.pool.lend_thread();
        while is_pending() {
            self.stop.poll()?;
            if waiting(rayon::yield_now) != Some(Yield::Executed) {
                thread::sleep(PAUSE);
            }
        }
        Ok(())
    }

    #[inline]
    fn go_parallel(&self, positions: u64) -> bool {
        HAS_THREADS && self.claim_threads(positions) > 1
    }

    fn claim_threads(&self, positions: u64) -> usize {
        let threads = self.wanted_for(positions);
        if threads > self.used() {
            self.used.fetch_max(threads, Relaxed);
        }
        threads
    }

    fn in_pool<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Halting<T> {
        Ok(self.pool.rayon()?.install(|| waiting(work)))
    }
}
