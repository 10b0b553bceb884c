//! Why a search could not run.

use std::path::PathBuf;

/// A search could not be run. Reaching a [`Limit`](crate::Limit) is a result, not an error.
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

impl From<slidebox_bfs::Error> for Error {
    fn from(error: slidebox_bfs::Error) -> Self {
        match error {
            slidebox_bfs::Error::Cluster(cause) => Self::Cluster(cause),
            slidebox_bfs::Error::WorkDir { folder, cause } => Self::WorkDir { folder, cause },
            slidebox_bfs::Error::Damaged { file, cause } => Self::Damaged { file, cause },
            slidebox_bfs::Error::Threads(cause) => Self::Threads(cause),
        }
    }
}
