//! Questions about all of a puzzle's positions: how many, how far each is from solved, its endings and its graph.

pub(crate) mod count;
pub(crate) mod endings;
pub(crate) mod graph;
pub(crate) mod hardest;
pub(crate) mod hints;

use slidebox_core::engine::{Key, Space};

use crate::bfs::Bfs;
use crate::error::Halting;
use crate::store::{Positions, Resources};
use crate::{Limit, Stats};

/// The answer to a question about every reachable position, and what it cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Survey<T> {
    /// The answer, or the limit that was reached first.
    pub answer: Result<T, Limit>,
    /// What it cost.
    pub stats: Stats,
}

/// Retrograde analysis: a search outward from all the finished positions that the start can reach.
fn from_the_finish<'a, K: Key>(resources: Resources<'a>, space: &Space<K>) -> Halting<Bfs<'a, K>> {
    let problem = Positions { tests_goal: true, ..Positions::counting(space) };
    let mut bfs = Bfs::new(resources, problem, vec![space.start()]);
    let (mut finished, mut lease) = (Vec::new(), resources.memory.charge(0));
    loop {
        lease.resize(3 * size_of::<K>() * (finished.len() + bfs.finished().len()))?;
        finished.extend_from_slice(bfs.finished());
        if bfs.advance(None)?.is_break() {
            drop(bfs);
            return Ok(Bfs::new(resources, Positions::counting(space), finished));
        }
    }
}
