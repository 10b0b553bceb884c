//! How a job ended, as JSON and as an exit code.

use serde::{Serialize, Serializer};
use slidebox_core::text::printable;
use slidebox_search::{Limit, Stats};

use crate::args::EngineFlags;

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

    /// The name that JSON has for it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::Complete => "complete",
            Self::Feasible => "feasible",
            Self::Unsolvable => "unsolvable",
            Self::Error => "error",
            Self::Limit(_) => "limit",
        }
    }

    /// The one with the higher exit code.
    pub fn worst(self, other: Self) -> Self {
        std::cmp::max_by_key(self, other, |status| status.exit_code())
    }
}

/// What went wrong with the disk or another process, and how to carry on, where there is anything to say.
pub fn advice(stopped: Option<Limit>, stats: &Stats, flags: &EngineFlags) -> Option<String> {
    let limit = stopped.filter(|&limit| limit != Limit::Depth)?;
    let own_stop = || {
        flags.cluster.is_follower().then(|| match limit {
            Limit::Interrupt => "this process was interrupted".to_owned(),
            _ => format!("this process reached its {limit} limit"),
        })
    };
    let fault =
        stats.fault.clone().or_else(own_stop).map(|fault| format!("The search stopped because {fault}."));
    let room = match limit {
        Limit::Disk => Some("Make room or raise --disk."),
        Limit::Width => Some("Try a larger --width, or --algorithm auto."),
        _ => None,
    };
    let resumption = match (&flags.work_dir, flags.cluster.is_shared()) {
        (Some(_), false) => Some("Run the same command to resume from the last save."),
        (Some(_), true) => Some("Start all the processes again to resume from the last save."),
        (None, _) if matches!(limit, Limit::Disk | Limit::Peer) => {
            Some("Add --work-dir DIR so that the next run can be resumed.")
        }
        (None, _) => None,
    };
    let sentences: Vec<_> = [fault.as_deref(), room, resumption].into_iter().flatten().collect();
    (!sentences.is_empty()).then(|| printable(&sentences.join(" ")))
}

pub fn as_text<S: Serializer>(value: &impl std::fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}
