//! The settings of a search.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::Progress;

/// How to look for a solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Proves the shortest length by the cheapest route that it can find.
    #[default]
    Auto,
    /// Plain breadth-first search.
    Bfs,
    /// A*, bounded by the goal pieces' distances on the empty board. It proves the shortest length.
    AStar,
    /// Best-first on the goal pieces' Manhattan distance. It proves nothing about the length.
    Greedy,
    /// Depth-first search. It proves nothing about the length.
    Dfs,
    /// Beam search: breadth-first, keeping only the most promising positions of each layer. It proves nothing
    /// about the length.
    Beam,
}

/// How a breadth-first search stores its layers. The answers are the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Layers {
    /// Starts sharded, and turns dense when the search is large enough to pay for the tables.
    #[default]
    Auto,
    /// Packed positions, split by hash. It suits every board.
    Sharded,
    /// Numbered positions, wherever that applies: steps or slides, on at most 64 cells, in enough memory.
    Dense,
}

/// Stops a search from another thread. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A flag that has not been raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every search that holds this flag stop with [`Limit::Interrupt`](crate::Limit::Interrupt).
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether the flag has been raised.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// For a flag that something else raises, such as a signal handler.
impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

pub(crate) type Observer<'a> = dyn Fn(&Progress) + Send + Sync + 'a;

#[derive(Clone, Default)]
pub(crate) struct Options<'a> {
    pub algorithm: Algorithm,
    pub width: Option<NonZeroUsize>,
    pub effort: Option<u64>,
    pub layers: Layers,
    pub ignore_symmetry: bool,
    pub is_eager: bool,
    pub threads: Option<NonZeroUsize>,
    pub memory: Option<u64>,
    pub disk: Option<u64>,
    pub work_dir: Option<PathBuf>,
    #[cfg(feature = "cluster")]
    pub cluster: Option<crate::Cluster>,
    pub failing_write: Option<u64>,
    pub timeout: Option<Duration>,
    pub cancel: Cancel,
    pub observer: Option<Arc<Observer<'a>>>,
}

impl Options<'_> {
    /// Whether the search is to be saved or spread, as only the level search from the start can be.
    pub fn is_saved_or_shared(&self) -> bool {
        #[cfg(feature = "cluster")]
        if self.cluster.is_some() {
            return true;
        }
        self.work_dir.is_some()
    }
}
