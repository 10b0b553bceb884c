//! Solutions as the searches hand them on: one, all the shortest, and the best so far.

mod bounds;
mod distinct;
mod graph;

pub use self::bounds::Bounds;
pub use self::distinct::DistinctSolutions;
pub use self::graph::{IntoSolutions, Solution, Solutions};
