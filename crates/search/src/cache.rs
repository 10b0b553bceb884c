//! What searches keep for one another.

use std::fmt;

use crate::heuristic::PatternCache;
use crate::retrograde::TableCache;

/// Tables that searches share. Clones are one cache. See [`Search::cache`](crate::Search::cache).
#[derive(Clone, Default)]
pub struct HeuristicCache {
    pub(crate) patterns: PatternCache,
    pub(crate) distances: TableCache,
}

impl HeuristicCache {
    /// An empty cache.
    pub fn new() -> Self {
        Self::default()
    }

    /// The bytes that it holds. Each search that uses it counts them against its own memory limit.
    pub fn bytes(&self) -> u64 {
        self.patterns.bytes() + self.distances.bytes()
    }
}

impl fmt::Debug for HeuristicCache {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("HeuristicCache").field("bytes", &self.bytes()).finish_non_exhaustive()
    }
}
