//! Pieces that leave while play goes on.
//!
//! Such a piece takes a placement of no cells, so that a position keeps its length and leaving is a [`Shift`] like any
//! other. A class has one for each of its pieces, after its real ones, and they are taken from the last down.
//!
//! The last piece to leave needs none: a search ends at the position that it leaves from. So a lone hero has none, and
//! every move of its puzzle can be undone.

use super::{Board, CellSet, PlacementId, Reach, Shift};
use crate::{Direction, Move};

impl Board {
    /// Whether every move between two positions can be undone.
    #[inline]
    pub fn is_reversible(&self) -> bool {
        self.leavers < 2
    }

    /// Whether `id` stands for a piece that has left.
    #[inline]
    pub fn is_gone(&self, id: PlacementId) -> bool {
        self.placements.get(id.0 as usize).is_some_and(|placement| placement.cells.is_empty())
    }

    /// Whether the piece at `id` has yet to leave.
    #[inline]
    pub fn must_leave(&self, id: PlacementId) -> bool {
        self.classes[self[id].class].has_door && !self.is_gone(id)
    }

    /// The placement that the next piece of `class` takes when it leaves the position `ids`.
    pub(super) fn next_gone(&self, class: usize, ids: &[PlacementId]) -> Option<PlacementId> {
        self.classes[class].gone().rev().find(|id| !ids.contains(id))
    }

    /// The moves by which a piece leaves the position `ids`, unless it is the last that has to.
    pub fn departures(&self, ids: &[PlacementId]) -> Vec<Shift> {
        let leavers = || ids.iter().copied().filter(|&id| self.must_leave(id));
        if self.is_reversible() || leavers().count() < 2 {
            return Vec::new();
        }
        let covered: CellSet = self.covered(ids);
        let departure = |from: PlacementId| {
            self.way_out(from, &(covered - self.covered(&[from])))?;
            Some(Shift { from, to: self.next_gone(self[from].class, ids)? })
        };
        leavers().filter_map(departure).collect()
    }

    /// The reverse of each departure that leads to the position `ids`.
    pub(super) fn returns(&self, ids: &[PlacementId]) -> Vec<Shift> {
        let covered: CellSet = self.covered(ids);
        let is_free = |id| self.fits(id, &covered);
        let mut returns = Vec::new();
        for doorway in &self.doorways {
            let class = &self.classes[self[doorway.from].class];
            let Some(from) = class.gone().find(|id| ids.contains(id)) else { continue };
            let threshold = Shift { from, to: doorway.from };
            let is_open = is_free(doorway.from) && doorway.clear.iter().all(|&cell| !covered.contains(cell));
            if !is_open {
                continue;
            }
            let back = |step: Shift| Shift { from, to: step.to };
            match self.reach {
                // Directions come in opposite pairs.
                Reach::Line(limit) => {
                    returns.extend(
                        self.ray(doorway.from, doorway.direction ^ 1, is_free).take(limit - 1).map(back),
                    );
                }
                Reach::Anywhere if returns.contains(&threshold) => continue,
                Reach::Anywhere => {
                    returns.extend(self.destinations(doorway.from, is_free).into_iter().map(back));
                }
            }
            returns.push(threshold);
        }
        returns.sort_unstable();
        returns.dedup();
        returns
    }

    /// The path to a finished position that a solution makes, with its moves cut up as this board's metric needs.
    pub fn path_of(&self, solution: &[Move]) -> Option<Vec<Shift>> {
        let mut standing = self.start.clone();
        let mut path = Vec::new();
        for played in solution {
            let piece = self.puzzle.piece_index(&played.piece)?;
            let parts: Vec<_> = match self.reach {
                Reach::Line(limit) => {
                    played.path.chunk_by(Direction::eq).flat_map(|line| line.chunks(limit)).collect()
                }
                Reach::Anywhere => vec![&played.path],
            };
            for steps in parts {
                let from = standing[piece];
                let stop = steps.iter().try_fold(from, |at, &step| self[at].steps[step as usize]);
                standing[piece] =
                    stop.or_else(|| self.next_gone(self[from].class, &standing)).unwrap_or(from);
                path.push(Shift { from, to: standing[piece] });
            }
        }
        path.truncate(path.len().saturating_sub(self.closing_moves()));
        Some(path)
    }
}
