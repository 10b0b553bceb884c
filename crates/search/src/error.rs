//! Why a search could not run, or could not go on.

use std::path::PathBuf;

use crate::Limit;

/// A search could not be run. Reaching a [`Limit`] is a result, not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A solution was asked of a puzzle with no goal and no exit.
    #[error("the board has no goal and no exit, so it can be counted but not solved")]
    NoObjective,
    /// A survey was asked of a puzzle in which several pieces leave by doors.
    #[error(
        "a survey has no meaning where pieces leave by doors, since leaving cannot be undone; \
         `count`, `hardest` and `generate` all apply"
    )]
    CannotSurvey,
    /// A pack was asked for without a least and a greatest length.
    #[error("a pack is spread over a range of lengths, so give both its ends")]
    PackWithoutRange,
    /// Several solutions were asked of an algorithm that finds only one.
    #[error("this algorithm finds one solution; to list or count them, use `auto` or `bfs`")]
    CannotList,
    /// A width was given to an algorithm that has none.
    #[error("only a beam search has a width; choose the algorithm `beam`, or leave the width out")]
    NotABeam,
    /// A work directory or a cluster was given for a search that can use neither.
    #[error("only a count, or a search for shortest solutions by `auto` or `bfs`, can be saved or shared")]
    CannotSaveOrShare,
    /// The processes of a cluster did not all arrive or do not agree on the search, or one of them failed.
    #[error("{0}")]
    Cluster(String),
    /// The work directory cannot be used. It has been left as it was.
    #[error("cannot use {}: {cause}", folder.display())]
    #[non_exhaustive]
    WorkDir {
        /// The work directory.
        folder: PathBuf,
        /// Why not.
        cause: String,
    },
    /// A file does not hold what was written to it.
    #[error("{} is damaged: {cause}; restore it, or start again in an empty folder", file.display())]
    #[non_exhaustive]
    Damaged {
        /// The file, or the folder of one that has no name.
        file: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The system would not start the worker threads.
    #[error("cannot start the worker threads: {0}")]
    Threads(String),
}

/// Unwinds a search to the call that reports on it.
#[derive(Debug)]
pub(crate) enum Halt {
    Limit(Limit),
    Error(Error),
}

pub(crate) type Halting<T> = Result<T, Halt>;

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
pub(crate) fn catch_limit<T>(result: Halting<T>) -> Result<Result<T, Limit>, Error> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Halt::Limit(limit)) => Ok(Err(limit)),
        Err(Halt::Error(error)) => Err(error),
    }
}
