//! The arrangements of only some classes of piece: roughly how many there are, and exactly which are finished.

use fastrand::Rng;
use slidebox_core::engine::{Board, CellSet, Finish, PlacementId};

const SAMPLES: u32 = 48;

/// A board with some pieces on it.
struct Partial<'a> {
    board: &'a Board,
    blocked: CellSet,
    placed: Vec<PlacementId>,
}

impl<'a> Partial<'a> {
    /// The least that each way of finishing asks of the pieces of `classes`.
    fn finishes(board: &'a Board, classes: &[usize]) -> Vec<Self> {
        let with = |ids: &[PlacementId], clear: &[usize]| {
            let placed: Vec<_> =
                ids.iter().copied().filter(|&id| classes.contains(&board[id].class)).collect();
            Self { board, blocked: board.covered(&placed) | CellSet::of(clear), placed }
        };
        match &board.finish {
            Finish::Goal(goals) => goals.iter().map(|goal| with(goal, &[])).collect(),
            _ => board.doorways().iter().map(|door| with(&[door.from], &door.clear)).collect(),
        }
    }

    /// The class of each piece that is still to be placed.
    fn missing(&self, classes: &[usize]) -> Vec<usize> {
        let placed = |class| self.placed.iter().filter(|&&id| self.board[id].class == class).count();
        classes
            .iter()
            .flat_map(|&class| vec![class; self.board.classes[class].pieces - placed(class)])
            .collect()
    }

    /// Knuth's estimate: place the pieces at random, and multiply the choices that there were.
    fn estimate(&self, classes: &[usize]) -> f64 {
        let board = self.board;
        let missing = self.missing(classes);
        let mut rng = Rng::with_seed(1);
        let mut free = Vec::new();
        let mut sample = || {
            let mut blocked = self.blocked;
            let mut ways = 1.0;
            for (index, &class) in missing.iter().enumerate() {
                free.clear();
                free.extend(board.classes[class].placements().filter(|&id| board.fits(id, &blocked)));
                let orders = missing[..=index].iter().filter(|&&earlier| earlier == class).count();
                ways *= free.len() as f64 / orders as f64;
                // Drawn from a `u32`, so that every machine draws the same.
                board.cover(*free.get(rng.u32(..free.len().max(1) as u32) as usize)?, &mut blocked, true);
            }
            Some(ways)
        };
        (0..SAMPLES).filter_map(|_| sample()).sum::<f64>() / f64::from(SAMPLES)
    }

    /// Visits each way to add the `missing` pieces, from placement `first` on. `None` if patience runs out.
    fn complete(
        &mut self,
        missing: &[usize],
        first: PlacementId,
        patience: &mut u64,
        visit: &mut impl FnMut(&[PlacementId]) -> Option<()>,
    ) -> Option<()> {
        *patience = patience.checked_sub(1)?;
        let [class, rest @ ..] = missing else { return visit(&self.placed) };
        for id in self.board.classes[*class].placements().skip_while(|&id| id < first) {
            if self.board.fits(id, &self.blocked) {
                self.placed.push(id);
                self.board.cover(id, &mut self.blocked, true);
                let next = if rest.first() == Some(class) { id } else { PlacementId(0) };
                self.complete(rest, next, patience, visit)?;
                self.board.cover(id, &mut self.blocked, false);
                self.placed.pop();
            }
        }
        Some(())
    }
}

/// About how many ways there are to place the pieces of `classes`.
pub fn estimate_all(board: &Board, classes: &[usize]) -> f64 {
    Partial { board, blocked: CellSet::EMPTY, placed: Vec::new() }.estimate(classes)
}

/// About how many of those are at the goal, or have the hero on the threshold of a clear doorway.
pub fn estimate_finished(board: &Board, classes: &[usize]) -> f64 {
    Partial::finishes(board, classes).iter().map(|partial| partial.estimate(classes)).sum()
}

/// Visits each of those, some perhaps twice. `None` if `visit` says so, or after `patience` placings.
pub fn each_finished(
    board: &Board,
    classes: &[usize],
    mut patience: u64,
    mut visit: impl FnMut(&[PlacementId]) -> Option<()>,
) -> Option<()> {
    let mut complete = |mut partial: Partial| {
        partial.complete(&partial.missing(classes), PlacementId(0), &mut patience, &mut visit)
    };
    Partial::finishes(board, classes).into_iter().try_for_each(&mut complete)
}
