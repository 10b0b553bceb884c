//! Questions about the whole space of a puzzle: how far each position is from solved, its endings and its graph.

mod endings;
mod graph;
mod hardest;
mod hints;

use slidebox_core::engine::{Key, Space};

pub(crate) use self::endings::EndingsJob;
pub(crate) use self::graph::GraphJob;
pub use self::graph::{GraphItem, GraphScope};
pub use self::hardest::Hardest;
pub(crate) use self::hardest::HardestJob;
pub(crate) use self::hints::HintsJob;
pub use self::hints::{Hint, Hints};
use crate::context::Context;
use crate::error::{Halting, catch_limit};
use crate::levels::{Levels, Plan};
use crate::{Error, Limit, Stats};

/// The answer to a question about every reachable position, and what it cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Survey<T> {
    /// The answer, or the limit that was reached first.
    pub answer: Result<T, Limit>,
    /// What it cost.
    pub stats: Stats,
}

impl<T> Survey<T> {
    fn of(context: &Context, answer: Halting<T>) -> Result<Self, Error> {
        Ok(Self { answer: catch_limit(answer)?, stats: context.stats() })
    }
}

/// A search outward from all the finished positions that the start can reach, which finds the same positions.
fn from_the_finish<'a, K: Key>(context: &'a Context<'a>, space: &Space<K>) -> Halting<Levels<'a, K>> {
    let plan = Plan { watch_finish: true, ..Plan::counting(space.clone()) };
    let (mut levels, mut finished) = (Levels::new(context, plan, vec![space.start()]), Vec::new());
    let mut lease = context.memory.charge(0);
    loop {
        lease.resize(3 * size_of::<K>() * (finished.len() + levels.finished().len()))?;
        finished.extend_from_slice(levels.finished());
        if levels.advance()?.is_break() {
            drop(levels);
            return Ok(Levels::new(context, Plan::counting(space.clone()), finished));
        }
    }
}
