//! Counts the reachable positions, layer by layer.

use slidebox_core::engine::{Key, Space};

use crate::context::Context;
use crate::error::{Halting, catch_limit};
use crate::job::Job;
use crate::levels::{Levels, Plan};
use crate::{Error, Limit, Stats};

/// The sizes of the layers around the start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Count {
    /// The number of positions at each distance from the start. Every layer listed is whole.
    pub layers: Vec<u64>,
    /// The limit that was reached, or `None` if these are all the reachable positions.
    pub stopped: Option<Limit>,
    /// What it cost.
    pub stats: Stats,
}

impl Count {
    /// The positions in all the layers.
    pub fn positions(&self) -> u64 {
        self.layers.iter().sum()
    }

    /// The distance of the last layer from the start.
    pub fn depth(&self) -> usize {
        self.layers.len().saturating_sub(1)
    }
}

pub(crate) struct CountJob {
    pub max_depth: Option<usize>,
}

impl CountJob {
    fn deepen<K: Key>(
        &self,
        space: &Space<K>,
        context: &Context,
        layers: &mut Vec<u64>,
    ) -> Halting<Option<Limit>> {
        let mut levels = Levels::from_start(
            context,
            Plan::counting(space.clone()).folded(context),
            &[("maximum depth", format!("{:?}", self.max_depth))],
        )?;
        let max_depth = self.max_depth.unwrap_or(usize::MAX);
        loop {
            // A resumed count may already be deeper than this one is asked to go.
            layers.extend(&levels.sizes()[layers.len()..=levels.depth().min(max_depth)]);
            if levels.depth() >= max_depth {
                levels.save()?;
                return Ok(Some(Limit::Depth));
            }
            if levels.advance()?.is_break() {
                return Ok(None);
            }
        }
    }
}

impl Job for CountJob {
    type Output = Count;

    fn run<K: Key>(self, space: &Space<K>, context: &Context) -> Result<Count, Error> {
        let mut layers = vec![1];
        let stopped =
            catch_limit(context.tell_peers(self.deepen(space, context, &mut layers)))?.unwrap_or_else(Some);
        Ok(Count { layers, stopped, stats: context.stats() })
    }
}
