//! A puzzle, with what its reader had to assume.

use crate::Puzzle;

/// How a board's text was understood.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// What was assumed where the text can be read in another way, with the command's flag that says otherwise.
    pub note: Option<String>,
    /// For tiles that cannot reach their goal, which of the other usual goals they can.
    #[doc(hidden)]
    pub other_goals: Option<String>,
}

impl Reading {
    pub(super) fn of(puzzle: Puzzle) -> Self {
        Self { puzzle, note: None, other_goals: None }
    }

    pub(super) fn noting_if(mut self, applies: bool, note: &str) -> Self {
        if applies {
            self.note =
                Some(self.note.map_or_else(|| note.to_owned(), |earlier| format!("{earlier} {note}")));
        }
        self
    }
}
