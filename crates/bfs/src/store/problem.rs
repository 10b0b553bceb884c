//! What a breadth-first search explores, and what it looks for.

use std::mem;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use slidebox_core::engine::{Expander, KeySlice, Keys, Reach, Space};

use super::Predecessors;
use crate::error::Halting;
use crate::runtime::{Monitor, Workers};

/// A search problem: a graph, and what to record of it.
pub trait Problem: Send + Sync {
    /// The successor function, for one thread to keep.
    fn expander(&self) -> Box<dyn Expander>;

    /// The same for predecessors.
    fn reverse_expander(&self) -> Box<dyn Expander> {
        self.expander()
    }

    /// Whether every edge goes both ways. If not, a neighbour may lie in any earlier layer, so all are kept and searched.
    fn is_reversible(&self) -> bool {
        true
    }

    /// Records keys that have just joined a layer.
    fn tally(&self, keys: KeySlice, tally: &mut Tally);

    /// How many times as long as a puzzle's own position one of these takes to expand.
    fn weight(&self) -> u64 {
        1
    }

    /// Whether every layer is kept, so that paths can be traced.
    fn needs_paths(&self) -> bool {
        false
    }

    /// Whether no edge stays within a layer.
    fn is_bipartite(&self) -> bool {
        false
    }
}

/// What a new layer holds.
pub struct Tally {
    pub positions: u64,
    pub finished: Keys,
}

impl Tally {
    /// For keys of `width` words.
    pub fn new(width: usize) -> Self {
        Self { positions: 0, finished: Keys::new(width) }
    }

    /// Empties a worker's tally into this one.
    pub fn absorb(&mut self, other: &mut Self) {
        self.positions += mem::take(&mut other.positions);
        self.finished.append(other.finished.take().as_slice());
    }
}

/// The problem of searching a puzzle's own positions.
#[derive(Clone)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub struct Positions {
    pub space: Space,
    pub needs_paths: bool,
    /// Looks for finished positions in each layer.
    pub tests_goal: bool,
    /// Counts a position and its mirror image as two, even where they share a key.
    pub counts_images: bool,
    pub is_bipartite: bool,
    /// The depth at which the search will stop.
    pub max_depth: usize,
}

impl Positions {
    pub fn counting(space: &Space) -> Self {
        let space = space.clone();
        Self {
            space,
            needs_paths: false,
            tests_goal: false,
            counts_images: true,
            is_bipartite: false,
            max_depth: usize::MAX,
        }
    }

    pub fn solving(space: &Space) -> Self {
        Self { needs_paths: true, tests_goal: true, counts_images: false, ..Self::counting(space) }
    }

    /// Lets mirror images share a key, if that cannot change the answer.
    pub fn using_symmetry(self, is_allowed: bool, monitor: &Monitor) -> Self {
        let space =
            is_allowed.then(|| self.space.with_symmetry(self.counts_images, self.tests_goal)).flatten();
        Self { space: space.inspect(|_| monitor.note("mirror symmetry")).unwrap_or(self.space), ..self }
    }

    /// Gives `seeds` canonical and distinct, and works out whether the search from them is bipartite. A single
    /// step flips the parity of the anchors' coordinates, so it is if moves are steps and the seeds have one parity.
    pub fn prepare(&mut self, seeds: &Keys, workers: &Workers) -> Halting<Keys> {
        let space = &self.space;
        let board = self.space.board();
        let has_steps = board.reach == Reach::Line(1) && board.is_reversible();
        let is_seen = [false, false].map(AtomicBool::new);
        let parts = workers.map_keys(seeds.as_slice(), |seeds| {
            for keys in [seeds, space.images(seeds).as_slice()].into_iter().filter(|_| has_steps) {
                space.decode_each(keys, |_, ids| {
                    let coordinates = ids.iter().map(|&id| board[id].anchor.row + board[id].anchor.col);
                    let is_seen = &is_seen[coordinates.sum::<usize>() % 2];
                    if !is_seen.load(Relaxed) {
                        is_seen.store(true, Relaxed);
                    }
                });
            }
            space.canonical(seeds)
        })?;
        self.is_bipartite = has_steps && is_seen.map(AtomicBool::into_inner) != [true; 2];
        let mut canonical = Keys::concat(seeds.width(), &parts);
        workers.sort_distinct(&mut canonical)?;
        Ok(canonical)
    }
}

impl Problem for Positions {
    fn expander(&self) -> Box<dyn Expander> {
        self.space.expander()
    }

    fn reverse_expander(&self) -> Box<dyn Expander> {
        if self.is_reversible() {
            self.expander()
        } else {
            Box::new(Predecessors { space: self.space.clone(), among: None })
        }
    }

    fn is_reversible(&self) -> bool {
        self.space.board().is_reversible()
    }

    fn tally(&self, keys: KeySlice, tally: &mut Tally) {
        tally.positions += if self.counts_images { self.space.positions(keys) } else { keys.len() as u64 };
        if self.tests_goal {
            self.space.select_finished(keys, &mut tally.finished);
        }
    }

    fn needs_paths(&self) -> bool {
        self.needs_paths
    }

    fn is_bipartite(&self) -> bool {
        self.is_bipartite
    }
}
