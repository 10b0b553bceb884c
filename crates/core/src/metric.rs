//! What counts as one move.

use std::fmt;
use std::str::FromStr;

use crate::text::printable;

/// What costs 1. A solution that is shortest in one metric need not be shortest in another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// One piece, one cell.
    Steps,
    /// One piece, a straight line of at most [`Puzzle::max_slide`](crate::Puzzle::max_slide).
    Slides,
    /// One piece, any path.
    #[default]
    Moves,
}

impl Metric {
    /// Every metric, finest first.
    pub const ALL: &[Self] = &[Self::Steps, Self::Slides, Self::Moves];

    /// The metric's name in board files and flags.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Steps => "steps",
            Self::Slides => "slides",
            Self::Moves => "moves",
        }
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A word that names no [`Metric`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown metric `{}`; use `steps`, `slides` or `moves`", printable(.0))]
pub struct ParseMetricError(String);

impl FromStr for Metric {
    type Err = ParseMetricError;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .iter()
            .copied()
            .find(|it| it.name() == word)
            .ok_or_else(|| ParseMetricError(word.to_owned()))
    }
}
