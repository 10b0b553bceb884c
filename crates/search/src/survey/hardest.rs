//! The reachable position that is farthest from being solved.

use parking_lot::Mutex;
use slidebox_core::Position;
use slidebox_core::engine::{Key, Space};

use super::{Survey, from_the_finish};
use crate::Error;
use crate::context::Context;
use crate::error::Halting;
use crate::job::Job;

/// A reachable position whose shortest solution is as long as any.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hardest {
    /// The position. Of several, it is always the same one.
    pub position: Position,
    /// The length of its shortest solution.
    pub length: usize,
    /// How many positions have that length, this one included.
    pub ties: u64,
}

pub struct HardestJob;

fn find<K: Key>(context: &Context, space: &Space<K>) -> Halting<Option<Hardest>> {
    let mut levels = from_the_finish(context, space)?;
    while levels.advance()?.is_continue() {}
    let least = Mutex::new(None);
    levels.each_batch(|keys| {
        let mut least = least.lock();
        *least = keys.iter().copied().chain(*least).min();
    })?;
    Ok(least.into_inner().map(|key| Hardest {
        position: space.atlas().position(&space.decode(key)),
        length: levels.depth() + space.atlas().closing_moves(),
        ties: levels.sizes()[levels.depth()],
    }))
}

impl Job for HardestJob {
    type Output = Survey<Option<Hardest>>;

    fn run<K: Key>(self, space: &Space<K>, context: &Context) -> Result<Self::Output, Error> {
        Survey::of(context, find(context, space))
    }
}
