//! What is known of the shortest length: a lower bound, and the incumbent, which is the best solution so far.
//!
//! The incumbent caps the proof, so nothing becomes it without being replayed by the plain rules.

use std::sync::Arc;

use slidebox_bfs::runtime::{Monitor, Peers};
use slidebox_bfs::store::disk::Disk;
use slidebox_bfs::store::version1::Best;
use slidebox_bfs::{Error, Halting, Paths};
use slidebox_core::engine::{Board, PlacementId, Shift};

use crate::heuristic::holes::HoleCount;
use crate::{Limit, Outcome, Solution, Solutions};

const TOO_FEW_HOLES: &str = "There are too few holes: however the other pieces were shaped, the largest could not \
                             get to where they must.";

pub struct Bounds<'a> {
    board: &'a Arc<Board>,
    disk: &'a Disk,
    monitor: &'a Monitor,
    lower: usize,
    is_unsolvable: bool,
    incumbent: Option<(Vec<Shift>, Solution)>,
}

impl<'a> Bounds<'a> {
    pub fn new(board: &'a Arc<Board>, disk: &'a Disk, monitor: &'a Monitor) -> Self {
        Self { board, disk, monitor, lower: 0, is_unsolvable: false, incumbent: None }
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

    /// Records that nothing is shorter than the incumbent, and so that there is no solution if there is none.
    pub fn rule_out_shorter(&mut self) {
        match self.incumbent() {
            Some(path) => self.raise_lower(path.len()),
            None => self.is_unsolvable = true,
        }
    }

    /// Records what counting holes has shown.
    pub fn heed(&mut self, count: HoleCount) {
        if let Some(depth) = count.least_depth {
            self.raise_lower(depth);
        } else {
            self.rule_out_shorter();
            self.monitor.show_obstruction(TOO_FEW_HOLES);
        }
    }

    /// Whether the incumbent is known to be shortest, or it is known that there is no solution.
    pub fn are_closed(&self) -> bool {
        self.is_unsolvable || self.upper().is_some_and(|upper| upper <= self.lower)
    }

    /// Takes `path` if it is a better solution, and saves it if the search is saved.
    pub fn offer(&mut self, path: &[Shift]) -> Halting<()> {
        let is_better = self.adopt(path);
        match self.disk.work_dir.get() {
            Some(work_dir) if is_better => work_dir.keep_best(self.disk, &to_best(path)),
            _ => Ok(()),
        }
    }

    /// Takes up the incumbent that an earlier run left in the work directory.
    pub fn restore(&mut self) -> Result<(), Error> {
        let Some(work_dir) = self.disk.work_dir.get() else { return Ok(()) };
        let Some((best, file)) = work_dir.best()? else { return Ok(()) };
        let cause = "its moves do not solve the board".to_owned();
        self.adopt(&to_path(&best)).then_some(()).ok_or(Error::Damaged { file, cause })
    }

    /// Gives every process of a cluster the best bounds that any has.
    pub fn share(&mut self, peers: &Peers) -> Halting<()> {
        if peers.count() == 1 {
            return Ok(());
        }
        let least_depth =
            (!self.is_unsolvable).then(|| self.lower.saturating_sub(self.board.closing_moves()));
        for (best, least_depth) in peers.gather((self.incumbent().map(to_best), least_depth))? {
            self.heed(HoleCount { least_depth, is_final: false, work: 0 });
            best.map_or(Ok(()), |best| self.offer(&to_path(&best)))?;
        }
        Ok(())
    }

    /// What the bounds show, once a search has ended. With no solution and no limit, its beams were too narrow.
    pub fn outcome(&self, paths: Paths, stopped: Option<Limit>) -> Outcome<Solutions> {
        match &self.incumbent {
            Some((path, _)) if self.are_closed() && paths == Paths::One => {
                Outcome::Optimal(Solutions::only(self.board, path))
            }
            Some((_, solution)) => {
                Outcome::Feasible { solution: solution.clone(), lower_bound: self.lower, stopped }
            }
            None if self.is_unsolvable => Outcome::Unsolvable,
            None => Outcome::Stopped { limit: stopped.unwrap_or(Limit::Width), lower_bound: self.lower },
        }
    }

    fn adopt(&mut self, path: &[Shift]) -> bool {
        // Solutions come from several threads, so ties must not go to the first.
        if self.incumbent().is_some_and(|best| (best.len(), best) <= (path.len(), path)) {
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
        let board = Arc::new(Board::new(&Puzzle::parse("metric: steps\nstart:\na..\ngoal:\n..a").unwrap()));
        let disk = Disk::new(None, None, None);
        let monitor = Monitor::new();
        let mut bounds = Bounds::new(&board, &disk, &monitor);
        for wrong in [vec![], vec![(0, 1)], vec![(0, 2)], vec![(1, 2)], vec![(0, 1), (1, 99)]] {
            bounds.offer(&to_path(&Best(wrong))).unwrap();
            assert_eq!(bounds.upper(), None);
        }
        bounds.offer(&to_path(&Best(vec![(0, 1), (1, 2)]))).unwrap();
        assert_eq!(bounds.upper(), Some(2));
    }
}
