//! Why a search could not go on.

use std::fmt;
use std::path::PathBuf;

/// Why a search stopped early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The time ran out.
    Time,
    /// The memory budget was too small.
    Memory,
    /// The disk budget was too small, or a write failed.
    Disk,
    /// A count reached the depth asked for.
    Depth,
    /// It was cancelled.
    Interrupt,
    /// Another process of the cluster died, failed or was cancelled.
    Peer,
    /// A beam died out, or stopped getting nearer to the goal. A wider one may not.
    Width,
    /// Many attempts in a row at generating a level found nothing new. With a time limit, they go on until then.
    Effort,
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Time => "time",
            Self::Memory => "memory",
            Self::Disk => "disk",
            Self::Depth => "depth",
            Self::Interrupt => "interrupt",
            Self::Peer => "peer",
            Self::Width => "width",
            Self::Effort => "effort",
        })
    }
}

/// A fault of the machine, the files or the cluster. `slidebox_search::Error` words it for users.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The processes of a cluster did not all arrive or do not agree on the search, or one of them failed.
    #[error("{0}")]
    Cluster(String),
    /// The work directory cannot be used. It has been left as it was.
    #[error("cannot use {}: {cause}", folder.display())]
    WorkDir { folder: PathBuf, cause: String },
    /// A file does not hold what was written to it.
    #[error("{} is damaged: {cause}", file.display())]
    Damaged { file: PathBuf, cause: String },
    #[error("cannot start the worker threads: {0}")]
    Threads(String),
}

/// Unwinds a search to the call that reports on it.
#[derive(Debug)]
pub enum Halt {
    Limit(Limit),
    Error(Error),
}

pub type Halting<T> = Result<T, Halt>;

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// Separates a limit, which the caller reports, from an error, which it passes on.
pub fn catch_limit<T>(result: Halting<T>) -> Result<Result<T, Limit>, Error> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Halt::Limit(limit)) => Ok(Err(limit)),
        Err(Halt::Error(error)) => Err(error),
    }
}
