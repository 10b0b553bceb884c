//! Solutions as the searches hand them on: one, all the shortest, and the best so far.

mod bounds;
mod distinct;
mod graph;
mod listing;
mod narrator;

pub use self::bounds::Bounds;
pub use self::distinct::Poll;
pub use self::graph::{Layer, Solution, Solutions};
pub use self::listing::{DistinctSolutions, IntoSolutions, Listing};
