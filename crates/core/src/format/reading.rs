//! A puzzle, with what its reader had to assume.

use super::note::{Advice, Note};
use super::readers::tiles::TileGoal;
use crate::Puzzle;

/// How a board's text was understood.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// What was assumed where the text can be read in another way, with the options that say otherwise.
    pub notes: Vec<Note>,
    /// For tiles that cannot reach their goal, the other usual goals, and whether they can reach each.
    #[doc(hidden)]
    pub other_goals: Vec<(TileGoal, bool)>,
}

impl Reading {
    pub(super) fn of(puzzle: Puzzle) -> Self {
        Self { puzzle, notes: Vec::new(), other_goals: Vec::new() }
    }

    pub(super) fn noting(mut self, assumption: &str, advice: &'static [Advice]) -> Self {
        self.notes.push(Note { assumption: assumption.to_owned(), advice });
        self
    }

    pub(super) fn noting_if(self, applies: bool, assumption: &str, advice: &'static [Advice]) -> Self {
        if applies { self.noting(assumption, advice) } else { self }
    }
}
