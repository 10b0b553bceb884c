//! Searches in bands: A*, a layer at a time.
//!
//! A position's *promise* is its depth plus its lower bound: the shortest that a solution through it could
//! be. A pass sweeps down the layers and keeps only the positions whose promise is within a limit. The rest
//! wait, and a later pass with a higher limit adds them to the same layers. One move changes a bound by at
//! most one, so every position is kept at its true depth and is expanded once, and the first goal that a
//! pass meets ends a shortest solution, with all the others in the layers behind it.

use std::collections::BTreeMap;
use std::mem;

use parking_lot::Mutex;
use slidebox_core::engine::Key;

use super::Filter;
use super::sharded::Run;
use crate::bounds::{Bounds, HOPELESS};
use crate::context::Context;
use crate::error::Halting;

/// The keys that a worker collects for one promise before it stores them.
const RUN_LENGTH: usize = 4096;

pub struct Band<K> {
    bounds: Bounds<K>,
    /// The greatest promise that this pass keeps.
    pub limit: usize,
    /// A solution of this depth is known, so a pass with this limit is the last.
    pub ceiling: usize,
    /// By depth and promise. A key may wait more than once, and after it has been kept at a lesser depth.
    waiting: BTreeMap<(usize, usize), Vec<Run<K>>>,
    deferred: Vec<Mutex<Deferred<K>>>,
}

/// The keys that one worker has put off, by promise.
struct Deferred<K> {
    open: Vec<Vec<K>>,
    stored: Vec<(usize, Run<K>)>,
}

impl<K: Key> Deferred<K> {
    const EMPTY: Self = Self { open: Vec::new(), stored: Vec::new() };

    fn push(&mut self, context: &Context, promise: usize, key: K) -> Halting<()> {
        if self.open.len() <= promise {
            self.open.resize(promise + 1, Vec::new());
        }
        self.open[promise].push(key);
        if self.open[promise].len() * size_of::<K>() >= 8 * RUN_LENGTH {
            self.store(context, promise)
        } else {
            Ok(())
        }
    }

    fn store(&mut self, context: &Context, promise: usize) -> Halting<()> {
        let keys = mem::take(&mut self.open[promise]);
        let mut runs = Vec::new();
        Run::store(context, &keys, &mut runs)?;
        self.stored.extend(runs.into_iter().map(|run| (promise, run)));
        Ok(())
    }
}

impl<K: Key> Band<K> {
    pub fn new(bounds: Bounds<K>) -> Self {
        Self { bounds, limit: 0, ceiling: usize::MAX, waiting: BTreeMap::new(), deferred: Vec::new() }
    }

    /// A band with no bounds yet, in which all of these runs are due at their depths.
    pub fn resumed(waiting: Vec<(usize, Vec<Run<K>>)>) -> Self {
        let mut band = Self::new(Bounds::NONE);
        for (depth, mut runs) in waiting {
            band.waiting.entry((depth, 0)).or_default().append(&mut runs);
        }
        band
    }

    /// The runs that wait, with their depths.
    pub fn waiting(&self) -> impl Iterator<Item = (usize, &[Run<K>])> {
        self.waiting.iter().map(|(&(depth, _), runs)| (depth, &runs[..]))
    }

    fn each_run(
        &mut self,
        context: &Context,
        is_wanted: fn(&Run<K>) -> bool,
        work: impl Fn(&mut Run<K>) -> Halting<()> + Sync,
    ) -> Halting<()> {
        let mut runs: Vec<_> = self.waiting.values_mut().flatten().filter(|run| is_wanted(run)).collect();
        let keys = runs.iter().map(|run| run.len() as u64).sum::<u64>();
        context.map_mut(&mut runs, keys / 8, |run| work(run)).map(drop)
    }

    /// Changes the bounds between passes. Every key that waits is then due, to have its promise revised.
    pub fn rebound(&mut self, bounds: Bounds<K>) {
        self.bounds = bounds;
        for ((depth, _), mut runs) in mem::take(&mut self.waiting) {
            self.waiting.entry((depth, 0)).or_default().append(&mut runs);
        }
    }

    /// The least promise that waits. Between passes, no solution is shorter.
    pub fn least_promise(&self) -> Option<usize> {
        self.waiting.keys().map(|&(_, promise)| promise).min()
    }

    /// The least depth at which keys are due.
    pub fn next_due(&self) -> Option<usize> {
        self.waiting.keys().find(|&&(_, promise)| promise <= self.limit).map(|&(depth, _)| depth)
    }
}

impl<K: Key> Filter<K> for Band<K> {
    fn prepare(&mut self, workers: usize) -> u64 {
        self.deferred.resize_with(workers, || Mutex::new(Deferred::EMPTY));
        1
    }

    fn admit(
        &self,
        context: &Context,
        worker: usize,
        depth: usize,
        keys: &[K],
        kept: &mut Vec<K>,
    ) -> Halting<()> {
        let mut deferred = self.deferred[worker].lock();
        for (&key, bound) in keys.iter().zip(self.bounds.of(keys)).filter(|&(_, bound)| bound != HOPELESS) {
            match depth + usize::from(bound) {
                promise if promise <= self.limit => kept.push(key),
                promise if self.limit < self.ceiling => deferred.push(context, promise, key)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn conclude(&mut self, context: &Context, depth: usize) -> Halting<Vec<K>> {
        for deferred in self.deferred.iter_mut().map(Mutex::get_mut) {
            (0..deferred.open.len()).try_for_each(|promise| deferred.store(context, promise))?;
            for (promise, run) in deferred.stored.drain(..) {
                self.waiting.entry((depth, promise)).or_default().push(run);
            }
        }
        Ok(Vec::new())
    }

    fn due_at(&self, depth: usize) -> u64 {
        self.waiting
            .range((depth, 0)..=(depth, self.limit))
            .flat_map(|(_, runs)| runs)
            .map(|run| run.len() as u64)
            .sum()
    }

    fn release(&mut self, depth: usize) -> Vec<Run<K>> {
        if self.limit >= self.ceiling {
            self.waiting.retain(|&(_, promise), _| promise <= self.limit);
        }
        let due: Vec<_> = self.waiting.range((depth, 0)..=(depth, self.limit)).map(|(&key, _)| key).collect();
        due.iter().filter_map(|key| self.waiting.remove(key)).flatten().collect()
    }

    fn compact(&mut self, context: &Context) -> Halting<()> {
        self.each_run(context, Run::is_plain, Run::pack)
    }

    fn evict(&mut self, context: &Context) -> Halting<()> {
        self.each_run(context, Run::is_in_memory, |run| run.evict(context))
    }
}
