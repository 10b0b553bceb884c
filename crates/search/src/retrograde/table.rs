//! The distance to the goal of every position that one start reaches.

use parking_lot::Mutex;
use slidebox_bfs::runtime::Lease;
use slidebox_bfs::store::{Positions, Resources};
use slidebox_bfs::{Bfs, Halting, KeyIndex};
use slidebox_core::Puzzle;
use slidebox_core::engine::{Board, KeyWords, Keys, Space};

use super::Forward;
use super::rules::{Classes, Rules};
use crate::Limit;

/// Either all of its positions have a solution, or none has: a move can be undone, or else it lets a piece out, which
/// never spoils a level.
pub struct DistanceTable {
    pub space: Space,
    pub(super) rules: Rules,
    pub(super) classes: Classes,
    /// The nearest to the goal come first.
    pub(super) positions: KeyIndex,
    /// By distance, how many are no farther. It is empty if there is no solution.
    pub(super) ends: Vec<usize>,
}

impl DistanceTable {
    /// It ends with the memory limit if `goes_on` refuses the number of positions found.
    pub fn new(resources: Resources, space: &Space, goes_on: &dyn Fn(u64) -> bool) -> Halting<(Self, Lease)> {
        let bytes_per_key = KeyIndex::bytes_per_expected_key(space.width());
        let fits = |positions: u64| {
            u32::try_from(positions).is_ok()
                && resources.memory.is_within(positions * bytes_per_key as u64, 1)
        };
        let forward = Forward::run(resources, space, &|positions| fits(positions) && goes_on(positions))?;
        let size = forward.is_whole.then(|| forward.bfs.visited() as usize).ok_or(Limit::Memory)?;
        let is_solvable = !forward.finished.is_empty();
        let mut bfs = if is_solvable {
            forward.reversed(resources, space)?
        } else {
            drop(forward);
            Bfs::new(resources, Positions::counting(space), &Keys::of(&space.start()))?
        };

        let lease = resources.memory.reserve(size * bytes_per_key)?;
        let positions = Mutex::new(KeyIndex::with_capacity(space.width(), size));
        let mut ends = Vec::new();
        loop {
            bfs.each_batch(|keys| positions.lock().insert_all(keys))?;
            ends.extend(is_solvable.then(|| bfs.visited() as usize));
            if bfs.advance(None)?.is_break() {
                break;
            }
        }
        let (rules, classes) = Rules::of(&space.board().puzzle);
        Ok((Self { space: space.clone(), rules, classes, positions: positions.into_inner(), ends }, lease))
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn has_rules_of(&self, puzzle: &Puzzle) -> bool {
        Rules::of(puzzle).0 == self.rules
    }

    pub fn bytes(&self) -> u64 {
        // The board's own tables count too, or a cache could hold thousands of small ones.
        (self.positions.bytes() + Board::most_bytes(&self.space.board().puzzle) * 4) as u64
    }

    /// Its keys, ascending. Their own order depends on the threads.
    pub fn sorted_keys(&self) -> Keys {
        let mut keys = self.positions.keys().clone();
        keys.sort();
        keys
    }

    /// The length of a shortest solution, if the position is in the table and has one.
    pub fn length(&self, key: &KeyWords) -> Option<usize> {
        Some(self.distance(self.positions.number(key)?)? + self.space.board().closing_moves())
    }

    /// The moves to a finished position, from the one with this number.
    pub(super) fn distance(&self, number: usize) -> Option<usize> {
        (!self.ends.is_empty()).then(|| self.ends.partition_point(|&end| end <= number))
    }
}
