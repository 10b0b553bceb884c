//! What a breadth-first search explores, and what it looks for.

use std::mem;

use slidebox_core::engine::{Expander, Key, Reach, Space};

use crate::runtime::Monitor;

/// A search problem: a graph whose edges go both ways, and what to record of it.
pub trait Problem<K>: Send + Sync {
    /// The successor function, for one thread to keep.
    fn expander(&self) -> Box<dyn Expander<K>>;

    /// Records keys that have just joined a layer.
    fn tally(&self, keys: &[K], tally: &mut Tally<K>);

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
pub struct Tally<K> {
    pub positions: u64,
    pub finished: Vec<K>,
}

impl<K> Tally<K> {
    pub const EMPTY: Self = Self { positions: 0, finished: Vec::new() };

    /// Empties each worker's tally into one.
    pub fn sum<'a>(tallies: impl Iterator<Item = &'a mut Self>) -> Self
    where
        K: 'a,
    {
        tallies.fold(Self::EMPTY, |mut all, one| {
            all.positions += mem::take(&mut one.positions);
            all.finished.append(&mut one.finished);
            all
        })
    }
}

/// The problem of searching a puzzle's own positions.
#[derive(Clone)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub struct Positions<K> {
    pub space: Space<K>,
    pub needs_paths: bool,
    /// Looks for finished positions in each layer.
    pub tests_goal: bool,
    /// Counts a position and its mirror image as two, even where they share a key.
    pub counts_images: bool,
    pub is_bipartite: bool,
    /// The depth at which the search will stop.
    pub max_depth: usize,
}

impl<K: Key> Positions<K> {
    pub fn counting(space: &Space<K>) -> Self {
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

    pub fn solving(space: &Space<K>) -> Self {
        Self { needs_paths: true, tests_goal: true, counts_images: false, ..Self::counting(space) }
    }

    /// Lets mirror images share a key, if that cannot change the answer.
    pub fn using_symmetry(self, is_allowed: bool, monitor: &Monitor) -> Self {
        let space =
            is_allowed.then(|| self.space.with_symmetry(self.counts_images, self.tests_goal)).flatten();
        Self { space: space.inspect(|_| monitor.note("mirror symmetry")).unwrap_or(self.space), ..self }
    }

    /// Makes `seeds` canonical and distinct, and works out whether the search from them is bipartite. A single
    /// step flips the parity of the anchors' coordinates, so it is if moves are steps and the seeds have one parity.
    pub fn prepare(&mut self, seeds: &mut Vec<K>) {
        let space = &self.space;
        let board = self.space.board();
        let mut images = space.images(seeds);
        for (seed, image) in seeds.iter_mut().zip(&mut images).filter(|(seed, image)| seed > image) {
            mem::swap(seed, image);
        }
        seeds.sort_unstable();
        seeds.dedup();
        if board.reach == Reach::Line(1) {
            let mut is_seen = [false; 2];
            for keys in [&*seeds, &images] {
                space.decode_each(keys, |_, ids| {
                    is_seen[ids
                        .iter()
                        .map(|&id| board[id].anchor.row + board[id].anchor.col)
                        .sum::<usize>()
                        % 2] = true;
                });
            }
            self.is_bipartite = is_seen != [true; 2];
        }
    }
}

impl<K: Key> Problem<K> for Positions<K> {
    fn expander(&self) -> Box<dyn Expander<K>> {
        self.space.expander()
    }

    fn tally(&self, keys: &[K], tally: &mut Tally<K>) {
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
