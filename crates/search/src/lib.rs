//! Parallel search for shortest solutions of sliding-block puzzles.
//!
//! Describe a [`Puzzle`], then ask a [`Search`] about it. All that [`slidebox_core`] documents is exported here too.
//!
//! ```
//! use slidebox_search::{Outcome, Puzzle, Search};
//!
//! let puzzle = Puzzle::parse("start:\nab.\n...\ngoal:\n..a\n...")?;
//! let Outcome::Optimal(solution) = Search::new(&puzzle).solve()?.outcome else { panic!("no limit was set") };
//! assert_eq!(solution.moves()[0].to_string(), "a:DRRU");
//! assert_eq!(Search::new(&puzzle).count(None)?.positions(), 30);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arrangements;
#[doc(hidden)]
pub mod batch;
mod bfs;
#[cfg(feature = "cluster")]
mod cluster;
mod error;
mod generate;
mod heuristic;
mod in_order;
mod key_bytes;
mod key_index;
mod options;
mod policy;
mod progress;
mod report;
mod runtime;
mod search;
mod solve;
mod store;
mod survey;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod tuning;

#[cfg(feature = "cluster")]
pub use cluster::Cluster;
pub use error::Error;
pub use generate::{Level, LevelRequest};
pub use heuristic::HeuristicCache;
pub use num_bigint::BigUint;
pub use options::{Algorithm, Layers, ParseAlgorithmError};
pub use progress::{Activity, Progress, Stats};
pub use report::{Limit, Outcome, Report};
pub use runtime::Cancel;
#[doc(hidden)]
pub use runtime::{default_memory, within_process_limits};
pub use search::Search;
pub use slidebox_core::{
    Axis, BoardText, BoardTexts, BuildError, Builder, Cell, Direction, Door, Format, IllegalMove,
    MAX_BOARD_BYTES, MAX_CELLS, MAX_GOALS, MAX_PIECES, Metric, Move, Note, Objective, ParseError,
    ParseFormatError, ParseMetricError, ParseMoveError, Piece, Position, Puzzle, ReadOption, Reading, Replay,
    Target, Terrain, VerifyError, builtin,
};
pub use solve::{DistinctSolutions, IntoSolutions, Solution, Solutions};
pub use survey::Survey;
pub use survey::census::Census;
pub use survey::count::Count;
pub use survey::graph::{GraphItem, GraphScope};
pub use survey::hardest::Hardest;
pub use survey::hints::{Hint, Hints};
