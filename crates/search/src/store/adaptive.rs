//! The store that starts sharded, and turns dense once the search is large enough to pay for the tables.
//!
//! Tables are built once the search has spent about what they will cost, so a shallow search never pays
//! for them and a deep one wastes at most that much. The decision rests on counts and never on the clock.

use std::sync::Arc;

use slidebox_core::engine::Key;

use super::dense::{Arrangements, Cut, Dense, Geometry};
use super::sharded::{Layer, Sharded};
use super::{Positions, Pruning, Resources, Store, Tally, Visitor};
use crate::error::{Halt, Halting};
use crate::{Activity, Layers, Limit};

/// The positions expanded before the arrangements are first counted.
const FIRST_COUNT: u64 = 1 << 22;
/// Counting them may look at one partial fill of the board for this many positions expanded.
const POSITIONS_PER_FILL: u64 = 32;
/// The most fills that it may look at when dense layers are asked for.
const MOST_FILLS: u64 = 1 << 22;

pub struct Adaptive<'a, K> {
    resources: Resources<'a>,
    problem: Arc<Positions<K>>,
    /// It holds the layers before the dense ones.
    sharded: Sharded<'a, K>,
    stage: Stage<K>,
    last_frontier: u64,
}

enum Stage<K> {
    /// The arrangements are to be counted once this many positions have been expanded.
    CountAt(u64),
    Counted(Box<Arrangements>, u64, Cut),
    Dense(Box<Dense<K>>),
    StaysSharded,
}

impl<'a, K: Key> Adaptive<'a, K> {
    pub fn new(resources: Resources<'a>, problem: Arc<Positions<K>>, seeds: Vec<K>) -> Self {
        let stage = match resources.layers {
            Layers::Auto => Stage::CountAt(resources.thresholds.of(FIRST_COUNT)),
            Layers::Dense => Stage::CountAt(0),
            Layers::Sharded => Stage::StaysSharded,
        };
        Self {
            resources,
            sharded: Sharded::new(resources, problem.clone(), seeds, None),
            problem,
            stage,
            last_frontier: 1,
        }
    }

    /// Turns dense, if the time has come.
    fn consider(&mut self, depth: usize, frontier: u64) -> Halting<()> {
        let Resources { monitor, layers, .. } = self.resources;
        let expanded = self.sharded.expanded;
        // The positions still to be expanded, if the layers go on growing as they have.
        let growth = (frontier as f64 / std::mem::replace(&mut self.last_frontier, frontier) as f64).max(1.0);
        let layers_left = self.problem.max_depth.saturating_sub(depth).min(1000) as i32;
        let left = || (0..layers_left).map(|layer| frontier as f64 * growth.powi(layer)).sum::<f64>() as u64;
        if matches!(self.stage, Stage::CountAt(due) if expanded >= due && (due == 0 || left() >= 4 * expanded))
        {
            monitor.switch_to(Activity::Preparing);
            self.stage = self.count_arrangements();
        }
        let Stage::Counted(_, total, cut) = self.stage else { return Ok(()) };
        // The tables cost about as much as expanding this many positions.
        let price = cut.cost() / 2;
        let pays = expanded >= price
            && total.saturating_sub(expanded) / 128 >= price
            && frontier >= 2 * cut.rows
            && left() / 8 >= price;
        if (pays || layers == Layers::Dense)
            && let Stage::Counted(arrangements, ..) = std::mem::replace(&mut self.stage, Stage::StaysSharded)
        {
            monitor.switch_to(Activity::Preparing);
            match Dense::take_over(self.resources, &self.problem, *arrangements, cut, &mut self.sharded) {
                Ok(dense) => {
                    monitor.note(format!(
                        "dense layers from depth {depth}: {} rows and {} columns",
                        cut.rows, cut.columns
                    ));
                    self.stage = Stage::Dense(Box::new(dense));
                }
                Err(Halt::Limit(Limit::Memory)) => {
                    monitor.note("sharded layers: the tables for dense ones do not fit");
                }
                Err(halt) => return Err(halt),
            }
        }
        Ok(())
    }

    fn count_arrangements(&self) -> Stage<K> {
        let Resources { memory, monitor, layers, .. } = self.resources;
        let is_forced = layers == Layers::Dense;
        let fills = if is_forced { MOST_FILLS } else { self.sharded.expanded / POSITIONS_PER_FILL };
        // A fill takes up to 128 bytes while its table grows.
        let geometry =
            Geometry::new(&self.problem.space).filter(|_| is_forced || memory.is_within(fills * 128, 4));
        if let Some(mut arrangements) = geometry.map(Arrangements::new) {
            match arrangements.count(fills.min(memory.limit() / 512) as usize) {
                Some((total, cut)) => return Stage::Counted(Box::new(arrangements), total, cut),
                None if !is_forced => return Stage::CountAt(4 * self.sharded.expanded),
                None => {}
            }
        }
        if is_forced {
            monitor.note("sharded layers: dense ones do not apply to this board and metric");
        }
        Stage::StaysSharded
    }

    fn stay_sharded(&mut self) -> Halting<()> {
        match std::mem::replace(&mut self.stage, Stage::StaysSharded) {
            Stage::Dense(dense) => dense.hand_back(self.resources, &mut self.sharded),
            _ => Ok(()),
        }
    }

    fn dense_at(&self, depth: usize) -> Option<&Dense<K>> {
        if let Stage::Dense(dense) = &self.stage
            && dense.holds(depth)
        {
            Some(dense)
        } else {
            None
        }
    }
}

impl<K: Key> Store<K> for Adaptive<'_, K> {
    fn expand(&mut self, depth: usize, frontier: u64, filter: Pruning<K>) -> Halting<Tally<K>> {
        if filter.is_some() { self.stay_sharded() } else { self.consider(depth, frontier) }?;
        if let Stage::Dense(dense) = &mut self.stage {
            let Resources { memory, disk, workers, monitor, .. } = self.resources;
            match dense.expand(frontier, workers, memory, monitor) {
                // Only sharded layers can go to disk.
                Err(Halt::Limit(Limit::Memory)) if disk.is_allowed() => self.stay_sharded()?,
                tally => return tally,
            }
            monitor.note(format!("sharded layers from depth {depth}: dense ones outgrew memory"));
        }
        self.sharded.expand(depth, frontier, filter)
    }

    fn members(&self, depth: usize, keys: Vec<K>) -> Halting<Vec<K>> {
        match self.dense_at(depth) {
            Some(dense) => Ok(dense.members(depth, keys)),
            None => self.sharded.members(depth, keys),
        }
    }

    fn each_batch(&self, depth: usize, visit: Visitor<K>) -> Halting<()> {
        match self.dense_at(depth) {
            Some(dense) => dense.each_batch(self.resources.workers, depth, visit),
            None => self.sharded.each_batch(depth, visit),
        }
    }

    fn branching(&self) -> Option<f64> {
        self.sharded.branching().filter(|_| !matches!(self.stage, Stage::Dense(_)))
    }

    fn key_layers(&mut self) -> Halting<&mut Vec<Layer<K>>> {
        self.stay_sharded()?;
        self.sharded.key_layers()
    }
}
