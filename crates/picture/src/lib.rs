//! Reads a level from a screenshot, by pure functions: cars on a square grid, or Klotski's five rows of four.
//!
//! It knows no app. It lays likely grids over the picture, gathers the evidence for an edge between each two cells,
//! guesses which cells are floor, and finds the tiling by legal pieces that explains the edges best. It answers only
//! if that reading is good and no other comes near.
//!
//! It serves the `slidebox` command, its page and its Python module, and is not part of the stable API.
#![doc(hidden)]

#[cfg(feature = "decode")]
mod decode;
mod evidence;
mod floors;
mod goal;
mod grids;
mod raster;
mod reading;
mod refusal;
mod tiling;

#[cfg(feature = "decode")]
pub use decode::{decode, is_picture, read_file};
pub use raster::Raster;
pub use reading::{Corners, Reading, read};
pub use refusal::Refusal;
