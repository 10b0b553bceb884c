//! The filter that makes the level loop A*, a layer at a time: breadth-first heuristic search.
//!
//! A position's *f-value* is its depth plus its h-value: the shortest that a solution through it could be. A
//! pass sweeps down the layers and keeps only the positions within the f-limit. The rest wait in the open list,
//! and a later pass with a higher limit adds them to the same layers. The heuristic is consistent, so every
//! position is kept at its true depth and is expanded once, and the first goal that a pass meets ends a shortest
//! solution, with all the others in the layers behind it.

use std::mem;

use parking_lot::Mutex;
use slidebox_core::engine::Key;

use super::{DEAD_END, Heuristic};
use crate::error::Halting;
use crate::store::{Filter, OpenList, Run, Storage};

/// The bytes that a worker collects for one f-value before it stores them.
const RUN_BYTES: usize = 32 << 10;

pub struct FLimit<'a, K> {
    heuristic: Heuristic<K>,
    pub open: OpenList<K>,
    /// A solution of this depth is known, so a pass with this limit is the last.
    pub upper_bound: usize,
    storage: Storage<'a>,
    /// For each worker and f-value, the keys that have been put off in this layer.
    deferred: Vec<Mutex<Vec<Deferred<K>>>>,
}

struct Deferred<K> {
    keys: Vec<K>,
    stored: Vec<Run<K>>,
}

impl<'a, K: Key> FLimit<'a, K> {
    pub fn new(heuristic: Heuristic<K>, open: OpenList<K>, storage: Storage<'a>, workers: usize) -> Self {
        let deferred = (0..workers).map(|_| Mutex::default()).collect();
        Self { heuristic, open, upper_bound: usize::MAX, storage, deferred }
    }

    /// Changes the heuristic between passes. Every key in the open list is then due, to have its f-value revised.
    pub fn set_heuristic(&mut self, heuristic: Heuristic<K>) {
        self.heuristic = heuristic;
        self.open.reopen_all();
    }
}

impl<K: Key> Filter<K> for FLimit<'_, K> {
    fn admit(&self, worker: usize, depth: usize, keys: &[K], kept: &mut Vec<K>) -> Halting<()> {
        let mut deferred = self.deferred[worker].lock();
        for (&key, h_value) in
            keys.iter().zip(self.heuristic.of(keys)).filter(|&(_, value)| value != DEAD_END)
        {
            let f_value = depth + usize::from(h_value);
            if f_value <= self.open.f_limit {
                kept.push(key);
            } else if f_value <= self.upper_bound {
                if deferred.len() <= f_value {
                    deferred.resize_with(f_value + 1, || Deferred { keys: Vec::new(), stored: Vec::new() });
                }
                let Deferred { keys, stored } = &mut deferred[f_value];
                keys.push(key);
                if size_of_val(&keys[..]) >= RUN_BYTES {
                    Run::store(self.storage, &mem::take(keys), stored)?;
                }
            }
        }
        Ok(())
    }

    fn conclude(&mut self, depth: usize) -> Halting<Vec<K>> {
        for (f_value, Deferred { keys, mut stored }) in
            self.deferred.iter_mut().flat_map(|it| it.get_mut().drain(..).enumerate())
        {
            Run::store(self.storage, &keys, &mut stored)?;
            self.open.add(depth, f_value, stored);
        }
        if self.open.f_limit >= self.upper_bound {
            self.open.keep_only_due();
        }
        Ok(Vec::new())
    }

    fn open_list(&mut self) -> Option<&mut OpenList<K>> {
        Some(&mut self.open)
    }
}
