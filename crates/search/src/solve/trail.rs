//! Walks back through the layers to find the positions that lie on shortest paths.
//!
//! No parent is stored: the parents of a position are its neighbours in the layer before.

use slidebox_core::engine::Key;

use crate::Activity;
use crate::context::{Context, Lease};
use crate::error::Halting;
use crate::levels::Levels;

/// Neighbours are looked up this many at a time, which bounds the memory that a wide trail takes.
const BATCH: usize = 1 << 14;

/// How many of the shortest paths are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Breadth {
    One,
    All,
}

/// For each depth, the keys there that lie on the wanted paths, ascending.
pub struct Trail<K> {
    pub stages: Vec<Vec<K>>,
    _lease: Lease,
}

impl<K: Key> Trail<K> {
    /// One path.
    pub fn of_path(context: &Context, path: &[K]) -> Self {
        Self {
            stages: path.iter().map(|&key| vec![key]).collect(),
            _lease: context.memory.charge(size_of_val(path)),
        }
    }

    /// The paths from the seeds to `ends`, which are ascending and `length` moves from them.
    pub fn back_from(
        context: &Context,
        levels: &Levels<K>,
        ends: Vec<K>,
        length: usize,
        breadth: Breadth,
    ) -> Halting<Self> {
        context.monitor.switch_to(Activity::Tracing);
        let mut lease = context.memory.charge(0);
        let mut expander = levels.space().expander();
        let (mut stages, mut stage, mut keys) = (Vec::new(), ends, 0);
        for depth in (0..=length).rev() {
            if breadth == Breadth::One {
                stage.truncate(1);
            }
            stage.shrink_to_fit();
            keys += stage.len();
            let mut parents = Vec::new();
            for batch in stage.chunks(BATCH).filter(|_| depth > 0) {
                let mut neighbours = Vec::new();
                expander.expand(batch, &mut neighbours);
                parents.append(&mut levels.members(depth - 1, neighbours)?);
                lease.resize((keys + parents.capacity()) * size_of::<K>())?;
            }
            parents.sort_unstable();
            parents.dedup();
            stages.push(std::mem::replace(&mut stage, parents));
        }
        stages.reverse();
        Ok(Self { stages, _lease: lease })
    }
}
