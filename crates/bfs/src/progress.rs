//! What a search is doing and what it cost, as plain data.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use slidebox_core::Move;

/// A kind of work that a search spends time on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activity {
    /// Compiling the puzzle and building tables.
    #[default]
    Preparing,
    /// Generating the neighbours of a layer.
    Expanding,
    /// Dropping the neighbours that were already known.
    Sifting,
    /// Waiting for the other processes of a cluster, and swapping neighbours with them.
    Exchanging,
    /// Packing layers, and writing them to disk.
    Storing,
    /// Looking for some solution, or a shorter one, with beams.
    Hunting,
    /// Walking back from the goal to find the solutions.
    Tracing,
}

impl fmt::Display for Activity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Preparing => "building tables",
            Self::Expanding => "generating moves",
            Self::Sifting => "removing duplicates",
            Self::Exchanging => "waiting for peers",
            Self::Storing => "storing layers",
            Self::Hunting => "seeking a solution",
            Self::Tracing => "tracing solutions",
        })
    }
}

/// A snapshot of a running search.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// What it is doing.
    pub activity: Activity,
    /// The depth of the layer being expanded.
    pub depth: usize,
    /// The positions found so far.
    pub positions: u64,
    /// How much of the layer is done, out of [`Self::layer_size`].
    pub layer_done: u64,
    /// The positions in the layer being expanded.
    pub layer_size: u64,
    /// The bytes of memory in use.
    pub memory: u64,
    /// The bytes of disk in use.
    pub disk: u64,
    /// Where its files go, once it has any.
    pub folder: Option<PathBuf>,
    /// The time since the search began.
    pub elapsed: Duration,
    /// No solution is shorter than this.
    pub lower_bound: Option<usize>,
    /// The length of the best solution found so far.
    pub best_length: Option<usize>,
    /// The depth at which a count is to stop.
    pub max_depth: Option<usize>,
    /// An estimate of the share of the search's whole time that has passed, from 0 to 1. It never falls.
    pub fraction: Option<f64>,
    /// An estimate of the time until it ends, by its answer or by its time limit.
    pub time_left: Option<Duration>,
    /// Its time limit.
    pub timeout: Option<Duration>,
    /// An estimate of the time until it would have its answer at its present pace, whatever its time limit.
    pub time_to_answer: Option<Duration>,
    /// An estimate of the positions that a count will have found at its end.
    pub estimated_positions: Option<f64>,
    /// Whether it seems set to need more memory and disk than it may take.
    pub outgrows_limits: bool,
    /// The moves of the best solution, for a caller that cannot stop the search without losing it.
    #[doc(hidden)]
    pub best_moves: Option<Arc<[Move]>>,
}

/// What a search cost.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// The positions that it found, with those of tables and beams.
    pub visited: u64,
    /// The positions whose successors it generated, apart from those of tables and beams.
    pub expanded: u64,
    /// Those successors. It may differ a little from run to run.
    pub generated: u64,
    /// The time that it took.
    pub elapsed: Duration,
    /// The most bytes that its layers, tables and buffers held at once.
    pub peak_memory: u64,
    /// The most bytes that it held on disk at once.
    pub peak_disk: u64,
    /// Where its files went, if it had any.
    pub folder: Option<PathBuf>,
    /// What stopped it, where that was a write to disk, another process of the cluster, or the puzzle's own tables.
    pub fault: Option<String>,
    /// The threads that it put to work.
    pub threads: usize,
    /// Where the time went.
    pub times: Vec<(Activity, Duration)>,
    /// What the engine chose, in words for people.
    pub notes: Vec<String>,
    /// Why there is no solution, where counting holes has shown it.
    #[doc(hidden)]
    pub obstruction: Option<&'static str>,
}
