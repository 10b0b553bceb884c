//! The positions that have been generated and put off, by depth and f-value.

use std::collections::BTreeMap;
use std::mem;

use slidebox_core::engine::Key;

use super::run::{Run, total};
use crate::error::Halting;
use crate::runtime::Workers;

/// A key may wait more than once, and after it has been kept at a lesser depth.
pub struct OpenList<K> {
    runs: BTreeMap<(usize, usize), Vec<Run<K>>>,
    /// Keys with f-values up to this are due.
    pub f_limit: usize,
}

impl<K: Key> OpenList<K> {
    pub const EMPTY: Self = Self { runs: BTreeMap::new(), f_limit: 0 };

    pub fn add(&mut self, depth: usize, f_value: usize, runs: Vec<Run<K>>) {
        if !runs.is_empty() {
            self.runs.entry((depth, f_value)).or_default().extend(runs);
        }
    }

    /// The runs, with their depths.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &[Run<K>])> {
        self.runs.iter().map(|(&(depth, _), runs)| (depth, &runs[..]))
    }

    pub fn least_f_value(&self) -> Option<usize> {
        self.runs.keys().map(|&(_, f_value)| f_value).min()
    }

    /// The least depth at which keys are due.
    pub fn next_due(&self) -> Option<usize> {
        self.runs.keys().find(|&&(_, f_value)| f_value <= self.f_limit).map(|&(depth, _)| depth)
    }

    pub fn count_due(&self, depth: usize) -> u64 {
        self.runs.range((depth, 0)..=(depth, self.f_limit)).map(|(_, runs)| total(runs)).sum()
    }

    pub fn take_due(&mut self, depth: usize) -> Vec<Run<K>> {
        let due: Vec<_> = self.runs.range((depth, 0)..=(depth, self.f_limit)).map(|(&key, _)| key).collect();
        due.iter().filter_map(|key| self.runs.remove(key)).flatten().collect()
    }

    /// Makes every key due, so that its f-value is worked out again.
    pub fn reopen_all(&mut self) {
        for ((depth, _), runs) in mem::take(&mut self.runs) {
            self.add(depth, 0, runs);
        }
    }

    pub fn keep_only_due(&mut self) {
        self.runs.retain(|&(_, f_value), _| f_value <= self.f_limit);
    }

    /// Packs or evicts each run that is in memory.
    pub fn shrink(
        &mut self,
        workers: &Workers,
        how: &(dyn Fn(&mut Run<K>) -> Halting<()> + Sync),
    ) -> Halting<()> {
        let mut runs: Vec<_> = self.runs.values_mut().flatten().filter(|run| run.block().is_none()).collect();
        let keys = runs.iter().map(|run| run.len() as u64).sum::<u64>();
        workers.map_mut(&mut runs, keys / 8, |run| how(run)).map(drop)
    }
}
