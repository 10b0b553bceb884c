//! Sliding-block puzzles: rules, board formats and move generation.
//!
//! A [`Puzzle`] is always valid. It comes from text, through [`Puzzle::parse`], or from code, through
//! [`Puzzle::builder`].
//!
//! ```
//! use slidebox_core::{Metric, Puzzle};
//!
//! let puzzle = Puzzle::parse("start:\nab\n..\n\ngoal:\n..\n.a")?;
//! let replay = puzzle.verify(&["a:DR".parse()?])?;
//! assert!(replay.is_solved());
//! assert_eq!((replay.length(Metric::Moves), replay.length(Metric::Slides)), (1, 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
pub mod builtin;
mod door;
#[doc(hidden)]
pub mod engine;
mod format;
mod grid;
mod key_codec;
mod level;
mod metric;
mod moves;
mod piece;
mod position;
mod puzzle;
mod replay;
#[doc(hidden)]
pub mod text;
mod tile_moves;

pub use builder::{BuildError, Builder, MAX_CELLS, MAX_GOALS, MAX_PIECES};
pub use door::Door;
#[doc(inline)]
pub use engine::Key;
#[doc(hidden)]
pub use format::TileGoal;
pub use format::{
    BoardText, BoardTexts, Format, MAX_BOARD_BYTES, Note, ParseError, ParseFormatError, ReadOption, Reading,
};
pub use grid::{Axis, Cell, Direction, Terrain};
pub use key_codec::KeyCodec;
#[doc(hidden)]
pub use level::LevelData;
pub use metric::{Metric, ParseMetricError};
pub use moves::{Move, ParseMoveError};
pub use piece::Piece;
pub use position::{IllegalMove, Position};
pub use puzzle::{Objective, Puzzle, Target};
pub use replay::{Replay, VerifyError};
