//! Walks back through the layers to find the positions that lie on shortest paths.
//!
//! No parent is stored: the parents of a position are its neighbours in the layer before.

use slidebox_core::engine::Key;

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
pub struct Backtrace<K> {
    pub layers: Vec<Vec<K>>,
    pub paths: Paths,
    pub lease: Lease,
}

impl<K: Key> Backtrace<K> {
    /// One path.
    pub fn of_path(path: &[K], memory: &Budget) -> Self {
        let layers = path.iter().map(|&key| vec![key]).collect();
        Self { layers, paths: Paths::One, lease: memory.charge(size_of_val(path)) }
    }

    /// The paths from the seeds to `ends`, which are ascending and `length` moves from them.
    pub fn new(bfs: &Bfs<K>, ends: Vec<K>, length: usize, paths: Paths, memory: &Budget) -> Halting<Self> {
        bfs.monitor.switch_to(Activity::Tracing);
        let mut lease = memory.charge(0);
        let mut expander = bfs.problem.expander();
        let mut layers = Vec::new();
        let mut layer = ends;
        let mut keys = 0;
        for depth in (0..=length).rev() {
            if paths == Paths::One {
                layer.truncate(1);
            }
            layer.shrink_to_fit();
            keys += layer.len();
            let mut parents = Vec::new();
            let mut neighbours = Vec::new();
            let mut batches = layer.chunks(expander.batch()).filter(|_| depth > 0).peekable();
            while let Some(batch) = batches.next() {
                expander.expand(batch, &mut neighbours);
                if size_of_val(&neighbours[..]) >= LOOKUP_BYTES || batches.peek().is_none() {
                    parents.append(&mut bfs.store.members(depth - 1, std::mem::take(&mut neighbours))?);
                    lease.resize((keys + parents.capacity()) * size_of::<K>())?;
                }
            }
            parents.sort_unstable();
            parents.dedup();
            layers.push(std::mem::replace(&mut layer, parents));
        }
        layers.reverse();
        Ok(Self { layers, paths, lease })
    }
}
