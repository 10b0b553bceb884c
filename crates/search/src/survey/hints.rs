//! The best move from every reachable position, worked out once.

use std::fmt;
use std::sync::Arc;

use hashbrown::HashMap;
use parking_lot::Mutex;
use slidebox_core::engine::{Key, Space};
use slidebox_core::{Move, Position};

use super::retrograde::Forward;
use crate::error::Halting;
use crate::runtime::Lease;
use crate::store::Resources;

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
pub struct Hints(Arc<dyn Lookup + Send + Sync>);

impl Hints {
    /// The hint for a position of the puzzle, without a search.
    pub fn at(&self, position: &Position) -> Hint {
        if position.hero_has_left() {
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

/// Hides the width of the keys.
trait Lookup {
    fn look_up(&self, position: &Position) -> Option<Hint>;
}

struct Distances<K> {
    space: Space<K>,
    to_finish: HashMap<K, u32>,
}

impl<K: Key> Lookup for Distances<K> {
    fn look_up(&self, position: &Position) -> Option<Hint> {
        let board = self.space.board();
        let standing = board.standing(position)?;
        let key = self.space.encode(&standing);
        let distance = *self.to_finish.get(&key)?;
        let mut nearer = None;
        self.space.each_neighbour(key, |shift, neighbour, _| {
            nearer =
                nearer.or(self.to_finish.get(&neighbour).filter(|&&other| other < distance).map(|_| shift));
        });
        let next = board.narrate_from(standing, nearer).next().flatten();
        Some(next.map_or(Hint::Solved, |next| Hint::Play {
            next,
            moves_left: distance as usize + board.closing_moves(),
        }))
    }
}

pub fn tabulate<K: Key>(resources: Resources, space: &Space<K>) -> Halting<Hints> {
    let (to_finish, _lease) = distances(resources, space, &|_| true)?;
    Ok(Hints(Arc::new(Distances { space: space.clone(), to_finish })))
}

/// A map that doubles holds both its tables for a moment, and the new one may be half empty.
pub(super) const fn bytes_per_entry<K>() -> usize {
    7 * (size_of::<(K, u32)>() + 1) / 2
}

/// The distance from each position of the start's component to a finished one. See [`Forward::run`].
pub(super) fn distances<K: Key>(
    resources: Resources,
    space: &Space<K>,
    goes_on: &dyn Fn(u64) -> bool,
) -> Halting<(HashMap<K, u32>, Lease)> {
    let mut bfs = Forward::run(resources, space, goes_on)?.reversed(resources, space)?;
    let to_finish = Mutex::new(HashMap::new());
    let mut lease = resources.memory.charge(0);
    loop {
        lease.resize(bfs.visited() as usize * bytes_per_entry::<K>())?;
        let distance = bfs.depth() as u32;
        bfs.each_batch(|keys| to_finish.lock().extend(keys.iter().map(|&key| (key, distance))))?;
        if bfs.advance(None)?.is_break() {
            return Ok((to_finish.into_inner(), lease));
        }
    }
}
