//! Questions about all of a puzzle's positions: how many, how far each is from solved, its endings and its graph.

pub(crate) mod census;
mod components;
pub(crate) mod count;
pub(crate) mod endings;
pub(crate) mod graph;
pub(crate) mod hardest;
pub(crate) mod hints;
pub(crate) mod sample;

use crate::{Limit, Stats};

/// The answer to a question about every reachable position, and what it cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Survey<T> {
    /// The answer, or the limit that was reached first.
    pub answer: Result<T, Limit>,
    /// What it cost.
    pub stats: Stats,
}
