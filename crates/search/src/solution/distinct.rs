//! Lists one solution of each set that are the same moves in another order.
//!
//! Two beginnings with the same moves reach the same position, and whatever completes one completes the other. So a
//! depth-first walk of the graph of solutions turns back at each multiset of moves that it has met before. It then
//! gives the first solution of each set, without walking through the others.

use hashbrown::HashTable;
use slidebox_core::engine::{Shift, mix};

use super::Solutions;
use crate::Limit;

/// The steps of the walk between two polls.
const POLL_INTERVAL: u64 = 1 << 10;

/// Is told the bytes that the walk holds, and may end it.
pub type Poll<'a> = &'a mut dyn FnMut(u64) -> Result<(), Limit>;

#[derive(Clone)]
pub struct DistinctWalk {
    /// Each multiset that has been met. The first is the empty one.
    prefixes: Vec<Prefix>,
    /// Their indices, by hash.
    met: HashTable<usize>,
    /// For each prefix of the path that is being walked, its index and the moves from there that have yet to be tried.
    stack: Vec<(usize, std::ops::Range<usize>)>,
    /// The moves of that path, each as an index into its layer.
    pub choices: Vec<usize>,
    steps: u64,
}

/// A multiset of moves, as another and one move more.
#[derive(Clone, Copy)]
struct Prefix {
    parent: usize,
    last: Shift,
    /// The sum of a hash of each move.
    hash: u64,
}

impl DistinctWalk {
    pub fn new(solutions: &Solutions) -> Self {
        Self {
            prefixes: vec![Prefix { parent: 0, last: Shift::default(), hash: 0 }],
            met: HashTable::new(),
            stack: vec![(0, solutions.choices_after(&[]))],
            choices: Vec::new(),
            steps: 0,
        }
    }

    /// Walks on to the next whole solution, and says whether there is one.
    pub fn advance(&mut self, solutions: &Solutions, poll: Poll) -> Result<bool, Limit> {
        loop {
            self.steps += 1;
            if self.steps.is_multiple_of(POLL_INTERVAL) {
                // A list that doubles holds both its buffers for a moment.
                poll(3 * (size_of_val(&self.prefixes[..]) + self.met.allocation_size()) as u64)?;
            }
            self.choices.truncate(self.stack.len().saturating_sub(1));
            let Some((parent, untried)) = self.stack.last_mut() else { return Ok(false) };
            let parent = *parent;
            let is_whole = self.choices.len() == solutions.path_length();
            if is_whole {
                self.stack.pop();
                if self.meet(parent, solutions.closing_move(&self.choices)).is_some() {
                    return Ok(true);
                }
            } else if let Some(choice) = untried.next() {
                self.choices.push(choice);
                if let Some(prefix) = self.meet(parent, solutions.last_move(&self.choices)) {
                    self.stack.push((prefix, solutions.choices_after(&self.choices)));
                }
            } else {
                self.stack.pop();
            }
        }
    }

    /// The index of the multiset that `last` adds to another, if that is new.
    fn meet(&mut self, parent: usize, last: Shift) -> Option<usize> {
        let own = mix(mix(u64::from(last.from.0) << 32 | u64::from(last.to.0)));
        let prefix = Prefix { parent, last, hash: self.prefixes[parent].hash.wrapping_add(own) };
        let prefixes = &self.prefixes;
        let is_same =
            |&index: &usize| prefixes[index].hash == prefix.hash && self.are_same(prefixes[index], prefix);
        if self.met.find(prefix.hash, is_same).is_some() {
            return None;
        }
        self.met.insert_unique(prefix.hash, prefixes.len(), |&index| prefixes[index].hash);
        self.prefixes.push(prefix);
        Some(self.prefixes.len() - 1)
    }

    /// Compares the moves that two prefixes have made since their paths parted.
    fn are_same(&self, mut one: Prefix, mut other: Prefix) -> bool {
        let mut moves = [vec![one.last], vec![other.last]];
        while one.parent != other.parent {
            if one.parent == 0 || other.parent == 0 {
                return false;
            }
            one = self.prefixes[one.parent];
            other = self.prefixes[other.parent];
            moves[0].push(one.last);
            moves[1].push(other.last);
        }
        for list in &mut moves {
            list.sort_unstable();
        }
        moves[0] == moves[1]
    }
}
