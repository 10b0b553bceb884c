//! The shortest solution so far. It caps the proof, so nothing becomes the incumbent without being replayed.

use slidebox_core::engine::{Atlas, PlacementId, Shift};

use crate::context::Context;
use crate::error::Halting;
use crate::{Error, Solution};

/// A path as it is saved and sent: where each move starts and stops.
type Moves = Vec<(PlacementId, PlacementId)>;

#[derive(Default)]
pub struct Incumbent(Option<(Vec<Shift>, Solution)>);

impl Incumbent {
    /// Its moves, up to a finished position.
    pub fn path(&self) -> Option<&[Shift]> {
        self.0.as_ref().map(|(path, _)| &path[..])
    }

    pub fn solution(&self) -> Option<&Solution> {
        self.0.as_ref().map(|(_, solution)| solution)
    }

    /// Takes `path` if it is a shorter solution, saves it if the search is saved, and says whether it did.
    pub fn offer(&mut self, context: &Context, atlas: &Atlas, path: &[Shift]) -> Halting<bool> {
        let is_better = self.adopt(context, atlas, path);
        if let Some(work_dir) = context.disk.work_dir.get().filter(|_| is_better) {
            work_dir.keep_best(&context.disk, &self.moves())?;
        }
        Ok(is_better)
    }

    /// Takes up the one that an earlier run left in the work directory.
    pub fn restore(&mut self, context: &Context, atlas: &Atlas) -> Result<(), Error> {
        let Some(work_dir) = context.disk.work_dir.get() else { return Ok(()) };
        let Some((moves, file)) = work_dir.best()? else { return Ok(()) };
        let cause = "its moves do not solve the board".to_owned();
        self.adopt(context, atlas, &shifts(moves)).then_some(()).ok_or(Error::Damaged { file, cause })
    }

    /// Gives every process of a cluster the best that any has.
    pub fn share(&mut self, context: &Context, atlas: &Atlas) -> Halting<()> {
        for moves in context.gather(self.path().map(|_| self.moves()))?.into_iter().flatten() {
            self.offer(context, atlas, &shifts(moves))?;
        }
        Ok(())
    }

    fn adopt(&mut self, context: &Context, atlas: &Atlas, path: &[Shift]) -> bool {
        if self.path().is_some_and(|best| best.len() <= path.len()) {
            return false;
        }
        let Some(solution) = Solution::replayed(atlas, path) else { return false };
        context.monitor.set_best_length(solution.length());
        self.0 = Some((path.to_vec(), solution));
        true
    }

    fn moves(&self) -> Moves {
        self.path().into_iter().flatten().map(|shift| (shift.from, shift.to)).collect()
    }
}

fn shifts(moves: Moves) -> Vec<Shift> {
    moves.into_iter().map(|(from, to)| Shift { from, to }).collect()
}

#[cfg(test)]
mod tests {
    use slidebox_core::Puzzle;

    use super::*;
    use crate::options::Options;

    #[test]
    fn only_a_path_that_replays_to_the_goal_is_taken() {
        let atlas = Atlas::new(&Puzzle::parse("metric: steps\nstart:\na..\ngoal:\n..a").unwrap());
        let options = Options::default();
        let (context, mut incumbent) = (Context::new(&options), Incumbent::default());
        for wrong in [vec![], vec![(0, 1)], vec![(0, 2)], vec![(1, 2)], vec![(0, 1), (1, 99)]] {
            assert!(!incumbent.offer(&context, &atlas, &shifts(wrong)).unwrap());
        }
        assert!(incumbent.offer(&context, &atlas, &shifts(vec![(0, 1), (1, 2)])).unwrap());
        assert_eq!(incumbent.solution().map(Solution::length), Some(2));
    }
}
