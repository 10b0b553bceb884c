//! How a job ended, as JSON and as an exit code.

use serde::{Serialize, Serializer};
use slidebox_search::Limit;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "status", content = "reason", rename_all = "lowercase")]
pub enum Status {
    Optimal,
    Complete,
    Feasible,
    Unsolvable,
    Error,
    Limit(#[serde(serialize_with = "as_text")] Limit),
}

impl Status {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Optimal | Self::Complete | Self::Feasible | Self::Limit(Limit::Depth) => 0,
            Self::Unsolvable => 1,
            Self::Error => 2,
            Self::Limit(Limit::Interrupt) => 130,
            Self::Limit(_) => 3,
        }
    }

    /// The one with the higher exit code.
    pub fn worst(self, other: Self) -> Self {
        std::cmp::max_by_key(self, other, |status| status.exit_code())
    }
}

/// Why a search stopped, as a phrase.
pub fn stop_reason(limit: Limit) -> String {
    match limit {
        Limit::Interrupt => "interrupted".to_owned(),
        _ => format!("stopped at the {limit} limit"),
    }
}

pub fn as_text<S: Serializer>(value: &impl std::fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}
