//! What was found in a new layer.

use slidebox_core::engine::Key;

use super::Plan;
use crate::context::Context;
use crate::error::Halting;

pub struct Harvest<K> {
    pub positions: u64,
    pub finished: Vec<K>,
}

impl<K: Key> Harvest<K> {
    pub const EMPTY: Self = Self { positions: 0, finished: Vec::new() };

    pub fn add(&mut self, plan: &Plan<K>, keys: &[K]) {
        self.positions += if plan.count_images { plan.space.positions(keys) } else { keys.len() as u64 };
        if plan.watch_finish {
            plan.space.select_finished(keys, &mut self.finished);
        }
    }

    /// Joins it with those of the other processes.
    pub fn pooled(self, context: &Context, plan: &Plan<K>) -> Halting<Self> {
        let positions = context.gather(self.positions)?.into_iter().sum();
        let finished =
            if plan.watch_finish { context.gather_keys(self.finished)?.concat() } else { Vec::new() };
        Ok(Self { positions, finished })
    }

    /// Empties each worker's harvest into one.
    pub fn collect<'a>(harvests: impl Iterator<Item = &'a mut Self>) -> Self {
        harvests.fold(Self::EMPTY, |mut all, one| {
            all.positions += std::mem::take(&mut one.positions);
            all.finished.append(&mut one.finished);
            all
        })
    }
}
