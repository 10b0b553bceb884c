//! The reachable position that is farthest from being solved.

use std::ops::ControlFlow;

use slidebox_bfs::store::Resources;
use slidebox_bfs::{Bfs, Halting};
use slidebox_core::Position;
use slidebox_core::engine::{KeyWords, Space};

use crate::retrograde::{Forward, first_keys};

/// A position whose shortest solution is as long as any.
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

pub type Receiver<'a> = &'a mut dyn FnMut(Hardest) -> ControlFlow<()>;

/// Gives `receive` up to `most` of the hardest positions of the start's component.
pub fn list(resources: Resources, space: &Space, most: usize, receive: Receiver) -> Halting<()> {
    let mut bfs = Forward::run(resources, space, &|_| true)?.reversed(resources, space)?;
    while bfs.advance(None)?.is_continue() {}
    for key in &first_keys(&bfs, most, None, resources.memory)? {
        resources.stop.poll()?;
        if receive(Hardest::at(key, &bfs, space)).is_break() {
            break;
        }
    }
    Ok(())
}

impl Hardest {
    /// A key of the last layer of a retrograde search.
    pub(super) fn at(key: &KeyWords, bfs: &Bfs, space: &Space) -> Self {
        Self {
            position: space.board().position(&space.decode(key)),
            length: bfs.depth() + space.board().closing_moves(),
            ties: bfs.sizes()[bfs.depth()],
        }
    }
}
