//! The move rule for one piece at a time, which turns changes of placement back into labelled moves.

use std::collections::VecDeque;
use std::iter::successors;
use std::ops::ControlFlow;

use super::atlas::{Atlas, Finish, PlacementId, Reach};
use crate::{Direction, MAX_CELLS, Move, Position};

/// One move, without its label or its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shift {
    /// Where the piece stood.
    pub from: PlacementId,
    /// Where it stops.
    pub to: PlacementId,
}

impl Shift {
    /// The move that joins the ascending placements of two neighbours, or `None` if they are the same.
    #[inline]
    pub fn between(before: &[PlacementId], after: &[PlacementId]) -> Option<Self> {
        let differs = |&slot: &usize| before[slot] != after[slot];
        let (first, last) = ((0..before.len()).find(differs)?, (0..before.len()).rfind(differs)?);
        let (from, to) = if before[first] < after[first] { (first, last) } else { (last, first) };
        Some(Self { from: before[from], to: after[to] })
    }

    /// The move that undoes it.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }

    /// Makes the move among ascending placements, and keeps them so.
    pub fn apply(self, ids: &mut [PlacementId]) {
        let slot_of = |id| ids.partition_point(|&other| other < id);
        let (from, to) = (slot_of(self.from), slot_of(self.to));
        ids[from] = self.to;
        if from < to { ids[from..to].rotate_left(1) } else { ids[to..=from].rotate_right(1) }
    }

    /// Makes each of the moves in turn.
    pub fn apply_all(path: &[Self], ids: &mut [PlacementId]) {
        for shift in path {
            shift.apply(ids);
        }
    }
}

impl Atlas {
    /// Visits the last step to each placement that one move from `origin` can reach over free placements.
    ///
    /// The steps form a tree of shortest paths, and each comes after the one that leads to it.
    #[inline]
    pub fn each_destination<B>(
        &self,
        origin: PlacementId,
        is_free: impl Fn(PlacementId) -> bool,
        mut visit: impl FnMut(Shift, Direction) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let step = |from, way: usize| {
            self.placement(from).steps[way].filter(|&to| is_free(to)).map(|to| Shift { from, to })
        };
        if let Reach::Line(limit) = self.reach {
            return Direction::ALL.into_iter().enumerate().try_for_each(|(way, direction)| {
                successors(step(origin, way), |last| step(last.to, way))
                    .take(limit)
                    .try_for_each(|step| visit(step, direction))
            });
        }
        // A class has at most one placement for each cell, and their ids are consecutive.
        let mut seen = [0_u64; MAX_CELLS / 64];
        let mut is_new = |id: PlacementId| {
            let (word, bit) = (&mut seen[id as usize % MAX_CELLS / 64], 1 << (id % 64));
            std::mem::replace(word, *word | bit) & bit == 0
        };
        is_new(origin);
        let (mut from, mut pending) = (origin, VecDeque::new());
        loop {
            for (way, direction) in Direction::ALL.into_iter().enumerate() {
                if let Some(step) = step(from, way).filter(|step| is_new(step.to)) {
                    visit(step, direction)?;
                    pending.push_back(step.to);
                }
            }
            let Some(next) = pending.pop_front() else { return ControlFlow::Continue(()) };
            from = next;
        }
    }

    /// Plays `shifts` from the start and then, if the puzzle has an exit, takes the hero out. `None` if a move
    /// cannot be played.
    pub fn narrate(&self, shifts: impl IntoIterator<Item = Shift>) -> Option<Vec<Move>> {
        self.narrate_from(self.start.clone(), shifts).collect()
    }

    /// As [`Self::narrate`], from where each piece is `standing`, and a move at a time.
    pub fn narrate_from(
        &self,
        mut standing: Vec<PlacementId>,
        shifts: impl IntoIterator<Item = Shift>,
    ) -> impl Iterator<Item = Option<Move>> {
        let exit = self.puzzle.hero().map(|_| None);
        shifts.into_iter().map(Some).chain(exit).map(move |shift| {
            let (piece, path) = if let Some(shift) = shift {
                let piece = standing.iter().position(|&id| id == shift.from)?;
                let path = self.route(shift, &self.blocked(&standing, piece))?;
                standing[piece] = shift.to;
                (piece, path)
            } else {
                let hero = self.puzzle.hero()?;
                (hero, self.way_out(&standing, hero)?)
            };
            Some(Move { piece: self.puzzle.pieces()[piece].label().to_owned(), path })
        })
    }

    /// The placements of the start, ascending.
    pub fn sorted_start(&self) -> Vec<PlacementId> {
        let mut ids = self.start.clone();
        ids.sort_unstable();
        ids
    }

    /// Where each piece of `position` stands, if each could ever stand there.
    pub fn standing(&self, position: &Position) -> Option<Vec<PlacementId>> {
        let pieces = self.puzzle.pieces().iter().enumerate();
        pieces.map(|(index, piece)| self.find(piece.class(), position.anchor(index))).collect()
    }

    /// The position with these ascending placements. The pieces of a class take theirs in reading order.
    pub fn position(&self, ids: &[PlacementId]) -> Position {
        let mut next: Vec<_> =
            self.classes.iter().map(|class| ids.partition_point(|&id| id < class.placements.start)).collect();
        let anchors = self.puzzle.pieces().iter().map(|piece| {
            next[piece.class()] += 1;
            self.placement(ids[next[piece.class()] - 1]).anchor
        });
        Position::new(anchors.collect())
    }

    /// Which cells are covered by pieces other than `piece`.
    fn blocked(&self, standing: &[PlacementId], piece: usize) -> Vec<bool> {
        let mut blocked = vec![false; self.floor.len()];
        for &id in standing.iter().filter(|&&id| id != standing[piece]) {
            self.placement(id).cells.iter().for_each(|&cell| blocked[cell] = true);
        }
        blocked
    }

    /// A path of the fewest steps that makes the move.
    fn route(&self, Shift { from, to }: Shift, blocked: &[bool]) -> Option<Vec<Direction>> {
        let is_free = |id| !self.placement(id).cells.iter().any(|&cell| blocked[cell]);
        let mut tree = Vec::new();
        let _ = self.each_destination(from, is_free, |step, direction| {
            tree.push((step, direction));
            if step.to == to { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let (mut at, mut path) = (to, Vec::new());
        for (step, direction) in tree.into_iter().rev() {
            if step.to == at {
                path.push(direction);
                at = step.from;
            }
        }
        path.reverse();
        (at == from).then_some(path)
    }

    fn way_out(&self, standing: &[PlacementId], hero: usize) -> Option<Vec<Direction>> {
        let Finish::Exit { doorways, .. } = &self.finish else { return None };
        let blocked = self.blocked(standing, hero);
        (doorways.iter())
            .filter(|doorway| !doorway.clear.iter().any(|&cell| blocked[cell]))
            .filter_map(|doorway| {
                let mut path = self.route(Shift { from: standing[hero], to: doorway.from }, &blocked)?;
                path.push(Direction::ALL[doorway.direction]);
                Some(path)
            })
            .filter(|path| match self.reach {
                Reach::Line(limit) => path.len() <= limit && path.iter().all(|&step| step == path[0]),
                Reach::Anywhere => true,
            })
            .min_by_key(Vec::len)
    }
}
