//! Walks back through the layers to find the positions that lie on shortest paths.
//!
//! No parent is stored: the parents of a position are its predecessors in the layer before.

use slidebox_core::engine::{Expander, KeySlice, Keys, LANES};

use super::Bfs;
use crate::Activity;
use crate::error::Halting;
use crate::runtime::{Lease, PerThread};
use crate::store::Resources;

/// Neighbours are looked up about this many bytes at a time, which bounds the memory that many paths take. All the
/// processes of a cluster must look up the same, so it does not depend on the budget.
const LOOKUP_BYTES: usize = 4 << 20;
/// Those are made in this many tasks.
const TASKS: usize = 64;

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
    /// The paths from the seeds to `ends`, which are ascending and in the current layer.
    pub fn new(bfs: &Bfs, ends: Keys, paths: Paths) -> Halting<Self> {
        let Resources { memory, monitor, .. } = bfs.store.resources;
        monitor.switch_to(Activity::Tracing);
        let mut tracer = Tracer { bfs, expanders: PerThread::default(), bytes_per_key: LOOKUP_BYTES };
        let mut lease = memory.charge(0);
        let mut layers = Vec::new();
        let mut layer = ends;
        for depth in (0..=bfs.depth()).rev() {
            if paths == Paths::One {
                layer.truncate(1);
            }
            layer.shrink_to_fit();
            lease.resize(lease.bytes() as usize + layer.bytes())?;
            let parents = if depth > 0 {
                tracer.parents(layer.as_slice(), depth - 1)?
            } else {
                Keys::new(layer.width())
            };
            layers.push(std::mem::replace(&mut layer, parents));
        }
        layers.reverse();
        Ok(Self { layers, paths, lease })
    }
}

struct Tracer<'a, 'b> {
    bfs: &'a Bfs<'b>,
    expanders: PerThread<Box<dyn Expander>>,
    /// What the neighbours of each key took in the last look-up.
    bytes_per_key: usize,
}

impl Tracer<'_, '_> {
    /// The predecessors of `keys` that lie at `depth`, ascending.
    fn parents(&mut self, keys: KeySlice, depth: usize) -> Halting<Keys> {
        let Bfs { store, is_freed, .. } = self.bfs;
        if is_freed.get(depth) != Some(&true) {
            return self.predecessors(keys, |lists| store.members(depth, lists));
        }
        // A freed layer's part in the paths is what lies between these keys and their grandparents.
        let all = |lists: Vec<Keys>| Ok(Keys::concat(keys.width(), &lists));
        let candidates = self.predecessors(keys, all)?;
        let _lease = store.resources.memory.reserve(candidates.bytes())?;
        let grandparents = self.parents(candidates.as_slice(), depth - 1)?;
        self.predecessors(grandparents.as_slice(), |lists| {
            let mut parents = Keys::new(keys.width());
            parents.extend(
                lists.iter().flatten().filter(|key| candidates.as_slice().binary_search(key).is_some()),
            );
            Ok(parents)
        })
    }

    /// Those predecessors of `keys` that `select` keeps, ascending.
    fn predecessors(&mut self, keys: KeySlice, select: impl Fn(Vec<Keys>) -> Halting<Keys>) -> Halting<Keys> {
        let Resources { memory, workers, .. } = self.bfs.store.resources;
        let mut parents = Keys::new(keys.width());
        let mut lease = memory.charge(0);
        let mut rest = keys;
        while !rest.is_empty() {
            let count = (LOOKUP_BYTES / self.bytes_per_key).clamp(1, rest.len());
            let tasks = rest.range(..count).chunks(count.div_ceil(TASKS).max(LANES));
            let neighbours = workers.map(tasks, count as u64, |keys| {
                let mut neighbours = Keys::new(keys.width());
                self.expanders.get(|| self.bfs.problem.reverse_expander()).expand(keys, &mut neighbours);
                Ok(neighbours)
            })?;
            self.bytes_per_key =
                neighbours.iter().map(|keys| keys.as_slice().bytes()).sum::<usize>() / count + 1;
            parents.append(select(neighbours)?.as_slice());
            lease.resize(parents.bytes())?;
            rest = rest.range(count..);
        }
        workers.sort_distinct(&mut parents)?;
        Ok(parents)
    }
}
