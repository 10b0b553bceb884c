//! The filter that makes the level loop A*, a layer at a time: breadth-first heuristic search.
//!
//! A position's *f-value* is its depth plus its h-value: the shortest that a solution through it could be. A
//! pass sweeps down the layers and keeps only the positions within the f-limit. The rest wait in the open list,
//! and a later pass with a higher limit adds them to the same layers. The heuristic is consistent, so every
//! position is kept at its true depth and is expanded once, and the first goal that a pass meets ends a shortest
//! solution, with all the others in the layers behind it.

use std::collections::BTreeMap;
use std::mem;

use slidebox_core::engine::{KeySlice, NodeSlice, Nodes};

use super::Filter;
use super::run::{Run, Storage, total};
use crate::error::Halting;
use crate::runtime::{PerThread, Workers};

/// The h-value of a position that cannot be solved.
pub const DEAD_END: u16 = u16::MAX;
/// The bytes that a worker collects for one f-value before it stores them.
const RUN_BYTES: usize = 32 << 10;

/// The h-value of each key, by a consistent heuristic.
pub type HValues = Box<dyn Fn(KeySlice) -> Vec<u16> + Send + Sync>;

#[derive(Clone, Copy)]
pub struct FLimit {
    /// Positions with f-values up to this are kept.
    pub current: usize,
    /// No pass will have a higher limit than this, so positions beyond it are dropped.
    pub last: usize,
}

impl FLimit {
    pub const FIRST: Self = Self { current: 0, last: usize::MAX };
}

/// A key may wait more than once, and after it has been kept at a lesser depth.
pub struct OpenList<'a> {
    h_values: HValues,
    pub f_limit: FLimit,
    /// By depth and f-value.
    runs: BTreeMap<(usize, usize), Vec<Run>>,
    storage: Storage<'a>,
    /// For each worker and f-value, the keys that have been put off in this layer.
    deferred: PerThread<Vec<Deferred>>,
}

struct Deferred {
    nodes: Nodes,
    stored: Vec<Run>,
}

impl<'a> OpenList<'a> {
    /// Every h-value is 0 until it is given a heuristic.
    pub fn new(storage: Storage<'a>) -> Self {
        Self {
            h_values: Box::new(|keys| vec![0; keys.len()]),
            f_limit: FLimit::FIRST,
            runs: BTreeMap::new(),
            storage,
            deferred: PerThread::default(),
        }
    }

    /// Changes the heuristic between passes. Every key is then due, to have its f-value revised.
    pub fn set_heuristic(&mut self, h_values: HValues) {
        self.h_values = h_values;
        for ((depth, _), runs) in mem::take(&mut self.runs) {
            self.add(depth, 0, runs);
        }
    }

    pub fn add(&mut self, depth: usize, f_value: usize, runs: Vec<Run>) {
        if !runs.is_empty() {
            self.runs.entry((depth, f_value)).or_default().extend(runs);
        }
    }

    /// The runs, with their depths.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &[Run])> {
        self.runs.iter().map(|(&(depth, _), runs)| (depth, &runs[..]))
    }

    pub fn least_f_value(&self) -> Option<usize> {
        self.runs.keys().map(|&(_, f_value)| f_value).min()
    }

    pub fn least_depth(&self) -> Option<usize> {
        self.runs.keys().next().map(|&(depth, _)| depth)
    }

    /// The least depth at which keys are due.
    pub fn next_due(&self) -> Option<usize> {
        self.runs.keys().find(|&&(_, f_value)| f_value <= self.f_limit.current).map(|&(depth, _)| depth)
    }

    pub fn count_due(&self, depth: usize) -> u64 {
        self.runs.range((depth, 0)..=(depth, self.f_limit.current)).map(|(_, runs)| total(runs)).sum()
    }

    pub fn take_due(&mut self, depth: usize) -> Vec<Run> {
        let due = self.runs.range_mut((depth, 0)..=(depth, self.f_limit.current));
        let taken = due.flat_map(|(_, runs)| mem::take(runs)).collect();
        self.runs.retain(|_, runs| !runs.is_empty());
        taken
    }

    /// Packs or evicts each run that is in memory.
    pub fn shrink(
        &mut self,
        workers: &Workers,
        how: &(dyn Fn(&mut Run) -> Halting<()> + Sync),
    ) -> Halting<()> {
        let runs: Vec<_> = self.runs.values_mut().flatten().filter(|run| run.block().is_none()).collect();
        let keys = runs.iter().map(|run| run.len() as u64).sum::<u64>();
        workers.for_each(runs, keys / 8, how)
    }
}

impl Filter for OpenList<'_> {
    fn admit(&self, depth: usize, nodes: NodeSlice, kept: &mut Nodes) -> Halting<()> {
        let mut deferred = self.deferred.get(Vec::new);
        let h_values = (self.h_values)(nodes.keys);
        for ((key, last_move), h_value) in nodes.iter().zip(h_values).filter(|&(_, value)| value != DEAD_END)
        {
            let f_value = depth + usize::from(h_value);
            if f_value <= self.f_limit.current {
                kept.push(key, last_move);
            } else if f_value <= self.f_limit.last {
                if deferred.len() <= f_value {
                    deferred.resize_with(f_value + 1, || Deferred {
                        nodes: Nodes::new(key.len()),
                        stored: Vec::new(),
                    });
                }
                let Deferred { nodes, stored } = &mut deferred[f_value];
                nodes.push(key, last_move);
                if nodes.keys.as_slice().bytes() >= RUN_BYTES {
                    Run::store(self.storage, nodes.take().as_slice(), stored)?;
                }
            }
        }
        Ok(())
    }

    fn conclude(&mut self, depth: usize) -> Halting<()> {
        let all: Vec<_> = self.deferred.iter_mut().map(mem::take).collect();
        for deferred in all {
            for (f_value, Deferred { nodes, mut stored }) in deferred.into_iter().enumerate() {
                Run::store(self.storage, nodes.as_slice(), &mut stored)?;
                self.add(depth, f_value, stored);
            }
        }
        if self.f_limit.current >= self.f_limit.last {
            self.runs.retain(|&(_, f_value), _| f_value <= self.f_limit.current);
        }
        Ok(())
    }
}
