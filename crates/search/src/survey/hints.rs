//! The best move from every reachable position, worked out once.

use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;
use slidebox_bfs::runtime::Lease;
use slidebox_bfs::store::Resources;
use slidebox_bfs::{Halting, KeyIndex};
use slidebox_core::engine::{KeyWords, Space};
use slidebox_core::{Move, Position};

use super::retrograde::Forward;
use crate::Limit;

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
    },
    /// No solution can be reached from the puzzle's start through this position.
    Unsolvable,
}

/// The distance to the goal of every position that the start can reach. Cheap to clone.
#[derive(Clone)]
pub struct Hints(Arc<Distances>);

impl Hints {
    /// The hint for a position of the puzzle, without a search.
    pub fn at(&self, position: &Position) -> Hint {
        if position.is_solved(&self.0.space.board().puzzle) {
            Hint::Solved
        } else {
            self.0.look_up(position).unwrap_or(Hint::Unsolvable)
        }
    }
}

impl fmt::Debug for Hints {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Hints").finish_non_exhaustive()
    }
}

/// The distance from each position of the start's component to a finished one.
pub(super) struct Distances {
    space: Space,
    /// The nearest come first.
    positions: KeyIndex,
    /// By distance, how many are no farther.
    ends: Vec<usize>,
    _lease: Lease,
}

impl Distances {
    /// See [`Forward::run`].
    pub fn new(resources: Resources, space: &Space, goes_on: &dyn Fn(u64) -> bool) -> Halting<Self> {
        let mut bfs = Forward::run(resources, space, goes_on)?.reversed(resources, space)?;
        let positions = Mutex::new(KeyIndex::new(space.width()));
        let mut ends = Vec::new();
        let mut lease = resources.memory.charge(0);
        loop {
            u32::try_from(bfs.visited()).map_err(|_| Limit::Memory)?;
            lease.resize(bfs.visited() as usize * KeyIndex::bytes_per_key(space.width()))?;
            bfs.each_batch(|keys| positions.lock().insert_all(keys))?;
            ends.push(bfs.visited() as usize);
            if bfs.advance(None)?.is_break() {
                return Ok(Self {
                    space: space.clone(),
                    positions: positions.into_inner(),
                    ends,
                    _lease: lease,
                });
            }
        }
    }

    pub fn of(&self, key: &KeyWords) -> Option<usize> {
        let number = self.positions.number(key)?;
        Some(self.ends.partition_point(|&end| end <= number))
    }

    fn look_up(&self, position: &Position) -> Option<Hint> {
        let board = self.space.board();
        let standing = board.standing(position)?;
        let key = self.space.encode(&standing);
        let distance = self.of(&key)?;
        let mut nearer = None;
        self.space.each_neighbour(&key, &mut |shift, neighbour, _| {
            nearer = nearer.or(self.of(neighbour).filter(|&other| other < distance).map(|_| shift));
        });
        let next = board.narrate_from(standing, nearer).next().flatten();
        Some(
            next.map_or(Hint::Solved, |next| Hint::Play {
                next,
                moves_left: distance + board.closing_moves(),
            }),
        )
    }
}

pub fn tabulate(resources: Resources, space: &Space) -> Halting<Hints> {
    Ok(Hints(Arc::new(Distances::new(resources, space, &|_| true)?)))
}
