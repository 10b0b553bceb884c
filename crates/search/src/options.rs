//! The choices of method that a caller can make.

use std::num::NonZeroUsize;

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

/// How to look for solutions.
#[derive(Clone, Copy, Default)]
pub(crate) struct Strategy {
    pub algorithm: Algorithm,
    pub width: Option<NonZeroUsize>,
    pub effort: Option<u64>,
    pub ignores_symmetry: bool,
}
