//! The results of solving.

use crate::{Limit, Solution, Stats};

/// What a search proved. A search that was stopped is never [`Optimal`](Self::Optimal) or
/// [`Unsolvable`](Self::Unsolvable).
#[derive(Clone, Debug)]
pub enum Outcome<T> {
    /// No solution is shorter than this.
    Optimal(T),
    /// A valid solution that is not proven shortest.
    #[non_exhaustive]
    Feasible {
        /// The best solution found.
        solution: Solution,
        /// No solution is shorter than this.
        lower_bound: usize,
        /// The limit that cut the proof short, if the algorithm was attempting one.
        stopped: Option<Limit>,
    },
    /// There is no solution.
    Unsolvable,
    /// A limit was reached before any solution was found.
    #[non_exhaustive]
    Stopped {
        /// Which limit.
        limit: Limit,
        /// No solution is shorter than this.
        lower_bound: usize,
    },
}

impl Outcome<Solution> {
    /// The solution, whether or not it is proven shortest.
    pub fn solution(&self) -> Option<&Solution> {
        match self {
            Self::Optimal(solution) | Self::Feasible { solution, .. } => Some(solution),
            Self::Unsolvable | Self::Stopped { .. } => None,
        }
    }
}

impl<T> Outcome<T> {
    /// The `status` that the command's JSON would have: "optimal", "feasible", "unsolvable" or "limit".
    pub fn status(&self) -> &'static str {
        match self {
            Self::Optimal(_) => "optimal",
            Self::Feasible { .. } => "feasible",
            Self::Unsolvable => "unsolvable",
            Self::Stopped { .. } => "limit",
        }
    }

    /// No solution is shorter than this, where a search has stopped short of a proof.
    pub fn lower_bound(&self) -> Option<usize> {
        match *self {
            Self::Feasible { lower_bound, .. } | Self::Stopped { lower_bound, .. } => Some(lower_bound),
            Self::Optimal(_) | Self::Unsolvable => None,
        }
    }

    /// The limit that stopped the search, whether or not it had found a solution.
    pub fn limit(&self) -> Option<Limit> {
        match *self {
            Self::Feasible { stopped, .. } => stopped,
            Self::Stopped { limit, .. } => Some(limit),
            Self::Optimal(_) | Self::Unsolvable => None,
        }
    }

    /// What was proved, with `None` for no solution, or else the limit that came first.
    pub(crate) fn proof(self) -> Result<Option<T>, Limit> {
        match self {
            Self::Optimal(found) => Ok(Some(found)),
            Self::Unsolvable => Ok(None),
            unproven => Err(unproven.limit().unwrap_or(Limit::Width)),
        }
    }

    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U> {
        match self {
            Self::Optimal(answer) => Outcome::Optimal(convert(answer)),
            Self::Feasible { solution, lower_bound, stopped } => {
                Outcome::Feasible { solution, lower_bound, stopped }
            }
            Self::Unsolvable => Outcome::Unsolvable,
            Self::Stopped { limit, lower_bound } => Outcome::Stopped { limit, lower_bound },
        }
    }
}

/// An outcome and what it cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report<T> {
    /// What was proved.
    pub outcome: Outcome<T>,
    /// What it cost.
    pub stats: Stats,
}
