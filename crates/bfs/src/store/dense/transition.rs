//! When a search turns dense.
//!
//! Tables are built once the search has spent about what they will cost, so a shallow search never pays
//! for them and a deep one wastes at most that much. The decision rests on counts and never on the clock.

use std::mem;
use std::sync::Arc;

use super::Dense;
use super::cut::{Arrangements, Cut};
use super::geometry::Geometry;
use crate::error::{Halt, Halting, catch_limit};
use crate::store::sharded::Sharded;
use crate::store::{Positions, Resources};
use crate::{Activity, Layers, Limit, Settings};

/// Counting the arrangements may look at one partial fill of the board for this many positions expanded.
const POSITIONS_PER_FILL: u64 = 32;
/// Where dense layers are asked for, this many fills, and tables of this price, need not be paid for first. Larger
/// ones must, since the start may reach very few of the arrangements.
const FREE_FILLS: u64 = 1 << 18;
const FREE_PRICE: u64 = 1 << 19;

pub struct Transition {
    problem: Arc<Positions>,
    stage: Stage,
    last_frontier: u64,
}

enum Stage {
    /// The arrangements are to be counted once this many positions have been expanded.
    CountAt(u64),
    Counted(Box<Arrangements>, Cut),
    Never,
}

impl Transition {
    /// `None` if the layers are to stay sharded.
    pub fn new(settings: &Settings, problem: Arc<Positions>) -> Option<Self> {
        let due = match settings.layers {
            Layers::Auto => settings.first_dense,
            Layers::Dense => 0,
            Layers::Sharded => return None,
        };
        Some(Self { problem, stage: Stage::CountAt(due), last_frontier: 1 })
    }

    /// Dense layers that have taken over from `sharded`, if the time has come.
    pub fn consider(
        &mut self,
        resources: Resources,
        sharded: &mut Sharded,
        depth: usize,
        frontier: u64,
    ) -> Halting<Option<Dense>> {
        let monitor = resources.monitor;
        let is_forced = resources.settings.layers == Layers::Dense;
        let expanded = sharded.expanded;
        // The positions still to be expanded, if the layers go on growing as they have.
        let growth = (frontier as f64 / mem::replace(&mut self.last_frontier, frontier) as f64).max(1.0);
        let layers_left = self.problem.max_depth.saturating_sub(depth).min(1000) as i32;
        let left = || (0..layers_left).map(|layer| frontier as f64 * growth.powi(layer)).sum::<f64>() as u64;
        if matches!(self.stage, Stage::CountAt(due) if expanded >= due && (is_forced || left() >= 4 * expanded))
        {
            monitor.switch_to(Activity::Preparing);
            self.stage = self.count_arrangements(resources, expanded)?;
        }
        let Stage::Counted(arrangements, cut) = &self.stage else { return Ok(None) };
        // The tables cost about as much as expanding this many positions.
        let price = cut.cost() / 2;
        let pays = expanded >= price
            && arrangements.count().saturating_sub(expanded) / 128 >= price
            && frontier >= 2 * cut.rows
            && left() / 8 >= price;
        let is_granted = is_forced && price <= expanded.max(FREE_PRICE);
        if !pays && !is_granted {
            return Ok(None);
        }
        let Stage::Counted(arrangements, cut) = mem::replace(&mut self.stage, Stage::Never) else {
            return Ok(None);
        };
        monitor.switch_to(Activity::Preparing);
        monitor.begin_layer(depth, cut.rows + cut.columns);
        let dense = Dense::take_over(resources, &self.problem, *arrangements, cut, sharded);
        monitor.begin_layer(depth, frontier);
        match dense {
            Ok(dense) => {
                monitor.note(format!(
                    "dense layers from depth {depth}: {} rows and {} columns",
                    cut.rows, cut.columns
                ));
                Ok(Some(dense))
            }
            Err(Halt::Limit(Limit::Memory)) => {
                monitor.note("sharded layers: the tables for dense ones do not fit");
                Ok(None)
            }
            Err(halt) => Err(halt),
        }
    }

    fn count_arrangements(&self, resources: Resources, expanded: u64) -> Halting<Stage> {
        let Resources { memory, monitor, settings, .. } = resources;
        let space = &self.problem.space;
        let is_forced = settings.layers == Layers::Dense;
        let fills = (expanded / POSITIONS_PER_FILL).max(if is_forced { FREE_FILLS } else { 0 });
        // A fill takes up to 128 bytes while its table grows.
        if let Some(geometry) = Geometry::new(space).filter(|_| is_forced || memory.is_within(fills * 128, 4))
        {
            let most_fills = fills.min(memory.limit() / 512) as usize;
            match catch_limit(Arrangements::with_cheapest_cut(space, geometry, memory, most_fills))? {
                Ok((arrangements, cut)) => return Ok(Stage::Counted(Box::new(arrangements), cut)),
                Err(_) => return Ok(Stage::CountAt(4 * expanded.max(fills * POSITIONS_PER_FILL))),
            }
        }
        if is_forced {
            monitor.note("sharded layers: dense ones do not apply to this board and metric");
        }
        Ok(Stage::Never)
    }
}
