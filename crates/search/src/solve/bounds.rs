//! What is known of the shortest length: a lower bound, and the incumbent, which is the best solution so far.
//!
//! The incumbent caps the proof, so nothing becomes it without being replayed by the plain rules.

use slidebox_core::engine::{Board, PlacementId, Shift};

use crate::error::Halting;
use crate::runtime::{Monitor, Peers};
use crate::store::disk::Disk;
use crate::store::version1::Best;
use crate::{Error, Limit, Outcome, Solution};

pub struct Bounds<'a> {
    board: &'a Board,
    disk: &'a Disk,
    monitor: &'a Monitor,
    lower: usize,
    incumbent: Option<(Vec<Shift>, Solution)>,
}

impl<'a> Bounds<'a> {
    pub fn new(board: &'a Board, disk: &'a Disk, monitor: &'a Monitor) -> Self {
        Self { board, disk, monitor, lower: 0, incumbent: None }
    }

    pub fn lower(&self) -> usize {
        self.lower
    }

    pub fn upper(&self) -> Option<usize> {
        self.incumbent.as_ref().map(|(_, solution)| solution.length())
    }

    /// The incumbent's moves, up to a finished position.
    pub fn incumbent(&self) -> Option<&[Shift]> {
        self.incumbent.as_ref().map(|(path, _)| &path[..])
    }

    /// Records that no finished position is nearer to the start than `depth`.
    pub fn raise_lower(&mut self, depth: usize) {
        if depth + self.board.closing_moves() > self.lower {
            self.lower = depth + self.board.closing_moves();
            self.monitor.show_lower_bound(self.lower);
        }
    }

    /// Takes `path` if it is a shorter solution, saves it if the search is saved, and says whether it did.
    pub fn offer(&mut self, path: &[Shift]) -> Halting<bool> {
        let is_better = self.adopt(path);
        if let Some(work_dir) = self.disk.work_dir.get().filter(|_| is_better) {
            work_dir.keep_best(self.disk, &to_best(path))?;
        }
        Ok(is_better)
    }

    /// Takes up the incumbent that an earlier run left in the work directory.
    pub fn restore(&mut self) -> Result<(), Error> {
        let Some(work_dir) = self.disk.work_dir.get() else { return Ok(()) };
        let Some((best, file)) = work_dir.best()? else { return Ok(()) };
        let cause = "its moves do not solve the board".to_owned();
        self.adopt(&to_path(&best)).then_some(()).ok_or(Error::Damaged { file, cause })
    }

    /// Gives every process of a cluster the best incumbent that any has.
    pub fn share(&mut self, peers: &Peers) -> Halting<()> {
        if peers.count() > 1 {
            for best in peers.gather(self.incumbent().map(to_best))?.iter().flatten() {
                self.offer(&to_path(best))?;
            }
        }
        Ok(())
    }

    /// The outcome of a search that ends without a proof. With no solution and no limit, its beams were too narrow.
    pub fn unproven<T>(&self, stopped: Option<Limit>) -> Outcome<T> {
        match &self.incumbent {
            Some((_, solution)) => {
                Outcome::Feasible { solution: solution.clone(), lower_bound: self.lower, stopped }
            }
            None => Outcome::Stopped { limit: stopped.unwrap_or(Limit::Width), lower_bound: self.lower },
        }
    }

    fn adopt(&mut self, path: &[Shift]) -> bool {
        if self.incumbent().is_some_and(|best| best.len() <= path.len()) {
            return false;
        }
        let Some(solution) = Solution::replayed(self.board, path) else { return false };
        self.monitor.show_incumbent(solution.moves());
        self.incumbent = Some((path.to_vec(), solution));
        true
    }
}

fn to_best(path: &[Shift]) -> Best {
    Best(path.iter().map(|shift| (shift.from.0, shift.to.0)).collect())
}

fn to_path(Best(moves): &Best) -> Vec<Shift> {
    moves.iter().map(|&(from, to)| Shift { from: PlacementId(from), to: PlacementId(to) }).collect()
}

#[cfg(test)]
mod tests {
    use slidebox_core::Puzzle;

    use super::*;

    #[test]
    fn only_a_path_that_replays_to_the_goal_is_taken() {
        let board = Board::new(&Puzzle::parse("metric: steps\nstart:\na..\ngoal:\n..a").unwrap());
        let disk = Disk::new(None, None, None);
        let monitor = Monitor::new();
        let mut bounds = Bounds::new(&board, &disk, &monitor);
        for wrong in [vec![], vec![(0, 1)], vec![(0, 2)], vec![(1, 2)], vec![(0, 1), (1, 99)]] {
            assert!(!bounds.offer(&to_path(&Best(wrong))).unwrap());
        }
        assert!(bounds.offer(&to_path(&Best(vec![(0, 1), (1, 2)]))).unwrap());
        assert_eq!(bounds.upper(), Some(2));
    }
}
