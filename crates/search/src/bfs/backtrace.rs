//! Walks back through the layers to find the positions that lie on shortest paths.
//!
//! No parent is stored: the parents of a position are its predecessors in the layer before.

use slidebox_core::engine::Keys;

use super::Bfs;
use crate::Activity;
use crate::error::Halting;
use crate::runtime::{Budget, Lease};

/// Neighbours are looked up this many bytes at a time, which bounds the memory that many paths take.
const LOOKUP_BYTES: usize = 2 << 20;

/// How many of the shortest paths are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Paths {
    One,
    All,
}

/// For each depth, the keys there that lie on the wanted paths, ascending.
pub struct Backtrace {
    pub layers: Vec<Keys>,
    pub paths: Paths,
    pub lease: Lease,
}

impl Backtrace {
    /// The paths from the seeds to `ends`, which are ascending and `length` moves from them.
    pub fn new(bfs: &Bfs, ends: Keys, length: usize, paths: Paths, memory: &Budget) -> Halting<Self> {
        bfs.monitor.switch_to(Activity::Tracing);
        let mut lease = memory.charge(0);
        let mut expander = bfs.problem.reverse_expander();
        let mut layers = Vec::new();
        let mut layer = ends;
        let mut bytes = 0;
        for depth in (0..=length).rev() {
            if paths == Paths::One {
                layer.truncate(1);
            }
            layer.shrink_to_fit();
            bytes += layer.bytes();
            let mut parents = Keys::new(layer.width());
            let mut neighbours = Keys::new(layer.width());
            let mut batches = layer.as_slice().chunks(expander.batch()).filter(|_| depth > 0).peekable();
            while let Some(batch) = batches.next() {
                expander.expand(batch, &mut neighbours);
                if neighbours.as_slice().bytes() >= LOOKUP_BYTES || batches.peek().is_none() {
                    parents.append(bfs.store.members(depth - 1, neighbours.take())?.as_slice());
                    lease.resize(bytes + parents.bytes())?;
                }
            }
            drop(batches);
            parents.sort_distinct();
            layers.push(std::mem::replace(&mut layer, parents));
        }
        layers.reverse();
        Ok(Self { layers, paths, lease })
    }
}
