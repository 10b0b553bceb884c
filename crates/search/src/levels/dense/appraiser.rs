//! Decides when a search has grown large enough to pay for dense layers.
//!
//! Tables are built once the search has spent about what they will cost, so a shallow search never pays
//! for them and a deep one wastes at most that much. The decision rests on counts and never on the clock.

use slidebox_core::engine::Key;

use super::Dense;
use super::census::{Census, Cut};
use super::geometry::Geometry;
use super::numbering::Numbering;
use super::tables::Tables;
use crate::context::Context;
use crate::error::{Halt, Halting};
use crate::levels::Plan;
use crate::levels::sharded::Sharded;
use crate::{Activity, Layers, Limit};

/// The positions visited before the first census.
const FIRST_CENSUS: u64 = 1 << 22;
/// A census may look at one stage for this many positions visited.
const POSITIONS_PER_STAGE: u64 = 32;
/// The most stages that a census may look at when dense layers are asked for.
const FORCED_PATIENCE: u64 = 1 << 22;
const BYTES_PER_COLUMN: u64 = 64;

pub enum Appraiser {
    /// The arrangements are to be counted once this many positions have been visited.
    Waiting(u64),
    Appraised {
        census: Box<Census>,
        arrangements: u64,
        cut: Cut,
    },
    Retired,
}

impl Appraiser {
    pub fn new(context: &Context) -> Self {
        match context.options.layers {
            Layers::Auto => Self::Waiting(FIRST_CENSUS),
            Layers::Dense => Self::Waiting(0),
            Layers::Sharded => Self::Retired,
        }
    }

    /// Dense layers that carry on from `sharded`, if their time has come. `size` is the last layer's.
    pub fn consider<K: Key>(
        &mut self,
        context: &Context,
        plan: &Plan<K>,
        sharded: &Sharded<K>,
        size: u64,
    ) -> Halting<Option<Dense<K>>> {
        let (visited, is_forced) = (sharded.visited(), context.options.layers == Layers::Dense);
        if matches!(*self, Self::Waiting(due) if visited >= due) {
            context.monitor.switch_to(Activity::Preparing);
            *self = Self::appraise(
                context,
                plan,
                if is_forced { FORCED_PATIENCE } else { visited / POSITIONS_PER_STAGE },
            );
            if is_forced && !matches!(self, Self::Appraised { .. }) {
                context
                    .monitor
                    .note("sharded layers: dense ones do not apply to this board and metric".to_owned());
                *self = Self::Retired;
            }
        }
        let &mut Self::Appraised { arrangements, cut, .. } = self else { return Ok(None) };
        // The tables cost about as much as visiting this many positions.
        let price = cut.cost() / 2;
        let pays =
            visited >= price && arrangements.saturating_sub(visited) / 128 >= price && size >= 2 * cut.rows;
        if !pays && !is_forced {
            return Ok(None);
        }
        let Self::Appraised { census, .. } = std::mem::replace(self, Self::Retired) else { return Ok(None) };
        context.monitor.switch_to(Activity::Preparing);
        match build(context, plan, sharded, *census, cut) {
            Ok(dense) => {
                let (depth, Cut { rows, columns, .. }) = (sharded.depth(), cut);
                context
                    .monitor
                    .note(format!("dense layers from depth {depth}: {rows} rows and {columns} columns"));
                Ok(Some(dense))
            }
            Err(Halt::Limit(Limit::Memory)) => {
                context.monitor.note("sharded layers: the tables for dense ones do not fit".to_owned());
                Ok(None)
            }
            Err(halt) => Err(halt),
        }
    }

    fn appraise<K: Key>(context: &Context, plan: &Plan<K>, patience: u64) -> Self {
        let Some(mut census) = Geometry::new(&plan.space).map(Census::new) else { return Self::Retired };
        // A stage takes up to 128 bytes while its table grows.
        if !context.memory.is_within(patience * 128, 4) && context.options.layers == Layers::Auto {
            return Self::Retired;
        }
        match census.survey(patience.min(context.memory.limit() / 512) as usize) {
            Some((arrangements, cut)) => Self::Appraised { census: Box::new(census), arrangements, cut },
            None => Self::Waiting(4 * patience * POSITIONS_PER_STAGE),
        }
    }
}

fn build<K: Key>(
    context: &Context,
    plan: &Plan<K>,
    sharded: &Sharded<K>,
    census: Census,
    cut: Cut,
) -> Halting<Dense<K>> {
    // Unless they were asked for, the tables must leave as much again for the layers.
    let share = if context.options.layers == Layers::Dense { 1 } else { 2 };
    let fits_indices = cut.cost() < 1 << 26;
    if !fits_indices || !context.memory.is_within(cut.cost() * BYTES_PER_COLUMN, share) {
        return Err(Limit::Memory.into());
    }
    let _census = context.memory.reserve(census.bytes())?;
    let numbering = Numbering::new(context, plan.space.unfolded(), census, cut)?;
    Dense::take_over(context, plan, Tables::new(context, numbering, cut.cost())?, sharded)
}
