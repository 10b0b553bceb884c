//! What a position is. Its methods are in `playing`, since one gives a `Puzzle`, whose start is a position.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use pyo3::prelude::*;

use crate::game::Game;

/// Where the pieces of a puzzle stand. Two are equal if they differ only in the labels of interchangeable pieces.
#[pyclass(frozen, eq, hash, module = "slidebox")]
pub struct Position {
    pub puzzle: Arc<Game>,
    pub inner: slidebox_core::Position,
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.puzzle == other.puzzle
            && self.inner.canonical(&self.puzzle) == other.inner.canonical(&other.puzzle)
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.inner.canonical(&self.puzzle).hash(state);
    }
}
