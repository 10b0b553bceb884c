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

mod anytime;
#[doc(hidden)]
pub mod batch;
mod cache;
mod error;
#[doc(hidden)]
pub mod estimate;
mod generate;
mod heuristic;
mod options;
mod policy;
mod proof;
mod report;
mod request;
mod retrograde;
mod sampler;
mod search;
mod seat;
mod solution;
mod solve;
mod survey;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod tuning;

pub use cache::HeuristicCache;
pub use error::Error;
pub use generate::{Level, LevelRequest};
pub use num_bigint::BigUint;
pub use options::{Algorithm, ParseAlgorithmError};
pub use report::{Outcome, Report};
pub use search::Search;
#[cfg(feature = "cluster")]
pub use slidebox_bfs::Cluster;
#[doc(hidden)]
pub use slidebox_bfs::Layers;
pub use slidebox_bfs::runtime::Cancel;
#[doc(hidden)]
pub use slidebox_bfs::runtime::{default_memory, within_process_limits};
pub use slidebox_bfs::{Activity, Limit, Progress, Stats};
pub use slidebox_core::{
    Axis, BoardText, BoardTexts, BuildError, Builder, Cell, Direction, Door, Format, IllegalMove, Key,
    KeyCodec, MAX_BOARD_BYTES, MAX_CELLS, MAX_GOALS, MAX_PIECES, Metric, Move, Note, Objective, ParseError,
    ParseFormatError, ParseMetricError, ParseMoveError, Piece, Position, Puzzle, ReadOption, Reading, Replay,
    Target, Terrain, VerifyError, builtin,
};
pub use solution::{DistinctSolutions, IntoSolutions, Solution, Solutions};
#[doc(hidden)]
pub use solution::{Listing, Poll};
pub use survey::Survey;
pub use survey::census::Census;
pub use survey::count::Count;
pub use survey::graph::{GraphItem, GraphScope};
pub use survey::hardest::Hardest;
pub use survey::hints::{Hint, Hints};
pub use survey::sample::Sample;
