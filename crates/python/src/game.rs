//! What a `Puzzle` and all its positions share.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use slidebox_core::{KeyCodec, Puzzle};
use slidebox_search::HeuristicCache;

pub struct Game {
    puzzle: Puzzle,
    codec: OnceLock<Option<KeyCodec>>,
    /// The tables for its hints, which are freed with it.
    pub cache: HeuristicCache,
}

impl Game {
    pub fn new(puzzle: Puzzle) -> Arc<Self> {
        Arc::new(Self { puzzle, codec: OnceLock::new(), cache: HeuristicCache::new() })
    }

    pub fn codec(&self) -> Option<&KeyCodec> {
        self.codec.get_or_init(|| KeyCodec::new(&self.puzzle)).as_ref()
    }
}

impl Deref for Game {
    type Target = Puzzle;

    fn deref(&self) -> &Puzzle {
        &self.puzzle
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.puzzle == other.puzzle
    }
}
