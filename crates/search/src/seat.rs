//! One search's place in a batch.

use slidebox_bfs::runtime::{Budget, Pool};

use crate::{Cancel, HeuristicCache};

/// What a search of a batch shares with the others. See [`Search::seat`](crate::Search::seat).
#[derive(Clone)]
pub struct Seat {
    pub(crate) pool: Pool,
    /// That of the whole batch.
    pub(crate) memory: Budget,
    pub(crate) cache: HeuristicCache,
    /// Raised when the search must leave: its result is not wanted, or it was refused memory.
    pub(crate) dismissal: Cancel,
}

impl Seat {
    /// The bytes that the whole batch has in use.
    pub fn batch_memory(&self) -> u64 {
        self.memory.used()
    }
}
