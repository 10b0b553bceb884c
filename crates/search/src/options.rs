//! The choices of method that a caller can make.

use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

/// How to look for a solution.
///
/// ```
/// use slidebox_search::Algorithm;
///
/// assert_eq!("astar".parse(), Ok(Algorithm::AStar));
/// assert!(Algorithm::ALL.iter().all(|&algorithm| algorithm.to_string().parse() == Ok(algorithm)));
/// assert!("guess".parse::<Algorithm>().unwrap_err().to_string().contains("auto, bfs"));
/// ```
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
    /// Beam search: breadth-first, keeping only the most promising positions of each layer. It proves a length
    /// only where a lower bound happens to meet it.
    Beam,
}

impl Algorithm {
    /// Every algorithm.
    pub const ALL: &[Self] = &[Self::Auto, Self::Bfs, Self::AStar, Self::Beam, Self::Greedy, Self::Dfs];

    /// The name that [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Bfs => "bfs",
            Self::AStar => "astar",
            Self::Beam => "beam",
            Self::Greedy => "greedy",
            Self::Dfs => "dfs",
        }
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// A name that no [`Algorithm`] has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the algorithms are {}", Algorithm::ALL.iter().map(|it| it.name()).collect::<Vec<_>>().join(", "))]
#[non_exhaustive]
pub struct ParseAlgorithmError;

impl FromStr for Algorithm {
    type Err = ParseAlgorithmError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.iter().copied().find(|algorithm| algorithm.name() == name).ok_or(ParseAlgorithmError)
    }
}

/// How to look for solutions.
#[derive(Clone, Copy, Default)]
pub(crate) struct Strategy {
    pub algorithm: Algorithm,
    pub width: Option<NonZeroUsize>,
    pub effort: Option<u64>,
    pub ignores_symmetry: bool,
    /// Whether a time limit makes some solution worth more than a proof.
    pub has_deadline: bool,
}
