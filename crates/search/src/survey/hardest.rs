//! The reachable position that is farthest from being solved.

use parking_lot::Mutex;
use slidebox_core::Position;
use slidebox_core::engine::{Key, Space};

use super::from_the_finish;
use crate::error::Halting;
use crate::store::Resources;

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

pub fn find<K: Key>(resources: Resources, space: &Space<K>) -> Halting<Option<Hardest>> {
    let mut bfs = from_the_finish(resources, space)?;
    while bfs.advance(None)?.is_continue() {}
    let least = Mutex::new(None);
    bfs.each_batch(|keys| {
        let mut least = least.lock();
        *least = keys.iter().copied().chain(*least).min();
    })?;
    Ok(least.into_inner().map(|key| Hardest {
        position: space.board().position(&space.decode(key)),
        length: bfs.depth() + space.board().closing_moves(),
        ties: bfs.sizes()[bfs.depth()],
    }))
}
