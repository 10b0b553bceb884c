//! The best move from one position, or from every reachable position.

use std::fmt;
use std::sync::Arc;

use slidebox_core::engine::KeyWords;
use slidebox_core::{Key, Move, Position, Puzzle};

use crate::retrograde::{DistanceTable, Entry};
use crate::{Outcome, Solution};

/// What to do in a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hint {
    /// Nothing: it is solved.
    Solved,
    /// The first move of a shortest solution.
    #[non_exhaustive]
    Play {
        /// The move, in the position's own labels.
        next: Move,
        /// The length of that solution, this move included.
        moves_left: usize,
        /// Each move that begins a shortest solution, where every distance is known.
        best_moves: Option<Vec<Move>>,
    },
    /// No solution can be reached from the puzzle's start through this position.
    Unsolvable,
}

impl Hint {
    pub(crate) fn from_entry(entry: &Entry) -> Self {
        let best_moves = entry.best_moves();
        match (entry.length(), best_moves.first().cloned()) {
            (Some(moves_left), Some(next)) => Self::Play { next, moves_left, best_moves: Some(best_moves) },
            (Some(_), None) => Self::Solved,
            (None, _) => Self::Unsolvable,
        }
    }

    pub(crate) fn from_solution(solution: &Solution) -> Self {
        let play =
            |next: &Move| Self::Play { next: next.clone(), moves_left: solution.length(), best_moves: None };
        solution.moves().first().map_or(Self::Solved, play)
    }
}

impl From<Hint> for Outcome<Hint> {
    fn from(hint: Hint) -> Self {
        if hint == Hint::Unsolvable { Self::Unsolvable } else { Self::Optimal(hint) }
    }
}

impl Outcome<Hint> {
    /// The move to play, whether or not it is proven best.
    pub fn next(&self) -> Option<&Move> {
        match self {
            Self::Optimal(Hint::Play { next, .. }) => Some(next),
            Self::Feasible { solution, .. } => solution.moves().first(),
            _ => None,
        }
    }

    /// The length of the solution that begins with it, which is 0 if the position is solved.
    pub fn moves_left(&self) -> Option<usize> {
        match self {
            Self::Optimal(Hint::Solved) => Some(0),
            Self::Optimal(Hint::Play { moves_left, .. }) => Some(*moves_left),
            Self::Feasible { solution, .. } => Some(solution.length()),
            _ => None,
        }
    }

    /// Each move that begins a shortest solution, where those are known.
    pub fn best_moves(&self) -> Option<&[Move]> {
        match self {
            Self::Optimal(Hint::Play { best_moves, .. }) => best_moves.as_deref(),
            Self::Optimal(_) | Self::Unsolvable => Some(&[]),
            Self::Feasible { .. } | Self::Stopped { .. } => None,
        }
    }
}

/// The distance to the goal of every position that the start can reach. Cheap to clone.
#[derive(Clone)]
pub struct Hints(pub(crate) Arc<DistanceTable>);

impl Hints {
    /// The hint for a position of the puzzle, without a search.
    pub fn at(&self, position: &Position) -> Hint {
        if position.is_solved(&self.0.space.board().puzzle) {
            return Hint::Solved;
        }
        Entry::own(&self.0, position).map_or(Hint::Unsolvable, |entry| Hint::from_entry(&entry))
    }

    /// The same for a position of any puzzle with the same pieces, walls, goal and metric, in that puzzle's labels.
    /// It is `None` for any other puzzle, and for a position that the table's start cannot reach.
    pub fn at_position_of(&self, puzzle: &Puzzle, position: &Position) -> Option<Hint> {
        let entry = Entry::find(&self.0, puzzle, position)?;
        Some(if position.is_solved(puzzle) { Hint::Solved } else { Hint::from_entry(&entry) })
    }

    /// Whether a puzzle has the same pieces, walls, goal and metric.
    pub fn has_rules_of(&self, puzzle: &Puzzle) -> bool {
        self.0.has_rules_of(puzzle)
    }

    /// Visits every position in the order of its key, with the length of its shortest solution if it has one. The key is
    /// that of [`KeyCodec`](crate::KeyCodec), and is `None` where that gives none.
    pub fn for_each(&self, mut visit: impl FnMut(Option<Key>, &Position, Option<usize>)) {
        let DistanceTable { space, .. } = &*self.0;
        let key_of = |words: &KeyWords| (words.len() <= 2).then(|| Key::from_words(words));
        space.decode_each(self.0.sorted_keys().as_slice(), |key, ids| {
            visit(key_of(key), &space.board().position(ids), self.0.length(key));
        });
    }
}

impl fmt::Debug for Hints {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Hints").finish_non_exhaustive()
    }
}
