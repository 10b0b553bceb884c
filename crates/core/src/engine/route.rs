//! Moves of one piece at a time, with their paths, and so changes of placement as labelled moves.
//!
//! The bitboard rule needs a batch of whole positions and keeps no path. Whatever asks about one piece among
//! any set of blocked cells, as an abstraction or a replay does, walks the board's steps here.

use std::iter::successors;
use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::{Board, CellSet, PlacementId, Reach};
use crate::{Direction, MAX_CELLS, Move, Piece, Position};

/// One move, without its label or its path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
        let first = (0..before.len()).find(differs)?;
        let last = (0..before.len()).rfind(differs)?;
        let (from, to) = if before[first] < after[first] { (first, last) } else { (last, first) };
        Some(Self { from: before[from], to: after[to] })
    }

    /// The move that undoes it.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }

    /// The moves that undo `path`.
    pub fn reversed_path(path: &[Self]) -> Vec<Self> {
        path.iter().rev().map(|shift| shift.reversed()).collect()
    }

    /// Makes the move among ascending placements, and keeps them so.
    pub fn apply(self, ids: &mut [PlacementId]) {
        let slot_of = |id| ids.partition_point(|&other| other < id);
        let from = slot_of(self.from);
        let to = slot_of(self.to);
        ids[from] = self.to;
        if from < to { ids[from..to].rotate_left(1) } else { ids[to..=from].rotate_right(1) }
    }

    /// The placements after the move, with the piece in its old place in the order.
    #[inline]
    pub fn applied_to(self, ids: &[PlacementId]) -> impl Iterator<Item = PlacementId> + Clone {
        ids.iter().map(move |&id| if id == self.from { self.to } else { id })
    }

    /// Makes each of the moves in turn.
    pub fn apply_all(path: &[Self], ids: &mut [PlacementId]) {
        for shift in path {
            shift.apply(ids);
        }
    }
}

impl Board {
    /// The steps from `from` in one direction, for as long as they lead to free placements.
    #[inline]
    pub fn ray(
        &self,
        from: PlacementId,
        way: usize,
        is_free: impl Fn(PlacementId) -> bool,
    ) -> impl Iterator<Item = Shift> {
        let step = move |from| self[from].steps[way].filter(|&to| is_free(to)).map(|to| Shift { from, to });
        successors(step(from), move |last| step(last.to))
    }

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
        let ways = || Direction::ALL.into_iter().enumerate();
        if let Reach::Line(limit) = self.reach {
            return ways().try_for_each(|(way, direction)| {
                self.ray(origin, way, &is_free).take(limit).try_for_each(|step| visit(step, direction))
            });
        }
        // A class has at most one placement for each cell, and their ids are consecutive.
        let index = |id: PlacementId| id.0 as usize % MAX_CELLS;
        let mut seen: CellSet = CellSet::of(&[index(origin)]);
        let mut reached = SmallVec::<[_; 32]>::from_slice(&[origin]);
        let mut done = 0;
        while let Some(&from) = reached.get(done) {
            for (way, direction) in ways() {
                if let Some(to) = self[from].steps[way].filter(|&to| !seen.contains(index(to)) && is_free(to))
                {
                    visit(Shift { from, to }, direction)?;
                    seen.set(index(to), true);
                    reached.push(to);
                }
            }
            done += 1;
        }
        ControlFlow::Continue(())
    }

    /// Those steps, as a list.
    pub fn destinations(&self, origin: PlacementId, is_free: impl Fn(PlacementId) -> bool) -> Vec<Shift> {
        let mut steps = Vec::new();
        _ = self.each_destination(origin, is_free, |step, _| {
            steps.push(step);
            ControlFlow::<()>::Continue(())
        });
        steps
    }

    /// Visits every move of the pieces at `ids` that stays on the board, with the index of the piece that makes it.
    #[inline]
    pub(super) fn each_move(&self, ids: &[PlacementId], mut visit: impl FnMut(usize, Shift)) {
        _ = self.try_each_move(ids, |piece, shift| {
            visit(piece, shift);
            ControlFlow::<()>::Continue(())
        });
    }

    /// The same, until `visit` breaks.
    #[inline]
    pub fn try_each_move<B>(
        &self,
        ids: &[PlacementId],
        mut visit: impl FnMut(usize, Shift) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut others = self.covered(ids);
        for (piece, &from) in ids.iter().enumerate() {
            self.cover(from, &mut others, false);
            if self[from].steps.iter().flatten().any(|&to| self.fits(to, &others)) {
                let arrive = |Shift { to, .. }, _| visit(piece, Shift { from, to });
                self.each_destination(from, |id| self.fits(id, &others), arrive)?;
            }
            self.cover(from, &mut others, true);
        }
        ControlFlow::Continue(())
    }

    /// Whether one move can take a piece so, around the cells that others cover.
    #[inline]
    pub fn can_move(&self, Shift { from, to }: Shift, blocked: &CellSet) -> bool {
        let arrive =
            |step: Shift, _| if step.to == to { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        self.fits(to, blocked) && self.each_destination(from, |id| self.fits(id, blocked), arrive).is_break()
    }

    /// Plays `shifts` from the start and then, if pieces must leave, takes the last one out. `None` if a move
    /// cannot be played.
    pub fn narrate(&self, shifts: impl IntoIterator<Item = Shift>) -> Option<Vec<Move>> {
        let labelled =
            |(piece, path): (usize, _)| Move { piece: self.puzzle.pieces()[piece].label().to_owned(), path };
        self.routes(self.start.clone(), shifts).map(|route| route.map(labelled)).collect()
    }

    /// As [`Self::narrate`], from where each piece is `standing`. It gives the index and the path of one piece at a time.
    pub fn routes(
        &self,
        mut standing: Vec<PlacementId>,
        shifts: impl IntoIterator<Item = Shift>,
    ) -> impl Iterator<Item = Option<(usize, Vec<Direction>)>> {
        let exit = (self.leavers > 0).then_some(None);
        shifts.into_iter().map(Some).chain(exit).map(move |shift| {
            let Some(shift) = shift else {
                let last = standing.iter().position(|&id| self.must_leave(id))?;
                return Some((last, self.way_out(standing[last], &self.blocked(&standing, last))?));
            };
            let piece = standing.iter().position(|&id| id == shift.from)?;
            let blocked = self.blocked(&standing, piece);
            let path = if self.is_gone(shift.to) {
                self.way_out(shift.from, &blocked)?
            } else {
                self.route(shift, &blocked)?
            };
            standing[piece] = shift.to;
            Some((piece, path))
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
        self.standing_as(position, self.puzzle.pieces().iter().map(Piece::class))
    }

    /// The same for a position of another puzzle, whose pieces have these classes here.
    pub fn standing_as(
        &self,
        position: &Position,
        classes: impl Iterator<Item = usize>,
    ) -> Option<Vec<PlacementId>> {
        let mut standing = Vec::with_capacity(self.start.len());
        for (index, class) in classes.enumerate() {
            standing.push(match position.last_anchor(index) {
                Some(anchor) => self.find(class, anchor)?,
                None => self.next_gone(class, &standing)?,
            });
        }
        Some(standing)
    }

    /// The position with these ascending placements. The pieces of a class take theirs in reading order.
    pub fn position(&self, ids: &[PlacementId]) -> Position {
        let mut next: Vec<_> =
            self.classes.iter().map(|class| ids.partition_point(|&id| id < class.first())).collect();
        let anchors = self.puzzle.pieces().iter().map(|piece| {
            next[piece.class()] += 1;
            let id = ids[next[piece.class()] - 1];
            (!self.is_gone(id)).then_some(self[id].anchor)
        });
        Position::new(anchors)
    }

    /// Which cells are covered by pieces other than `piece`.
    fn blocked(&self, standing: &[PlacementId], piece: usize) -> CellSet {
        let mut blocked = self.covered(standing);
        self.cover(standing[piece], &mut blocked, false);
        blocked
    }

    /// A path of the fewest steps that makes the move.
    fn route(&self, Shift { from, to }: Shift, blocked: &CellSet) -> Option<Vec<Direction>> {
        let mut tree = SmallVec::<[_; 16]>::new();
        let _ = self.each_destination(
            from,
            |id| self.fits(id, blocked),
            |step, direction| {
                tree.push((step, direction));
                if step.to == to { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
        let mut at = to;
        let mut path = Vec::new();
        for (step, direction) in tree.into_iter().rev() {
            if step.to == at {
                path.push(direction);
                at = step.from;
            }
        }
        path.reverse();
        (at == from).then_some(path)
    }

    /// The shortest path by which the piece at `from` can leave in one move.
    pub(super) fn way_out(&self, from: PlacementId, blocked: &CellSet) -> Option<Vec<Direction>> {
        let reached = self.destinations(from, |id| self.fits(id, blocked));
        (self.doorways().iter())
            .filter(|doorway| self[doorway.from].class == self[from].class)
            .filter(|doorway| doorway.from == from || reached.iter().any(|step| step.to == doorway.from))
            .filter(|doorway| blocked.is_disjoint(CellSet::of(&doorway.clear)))
            .filter_map(|doorway| {
                let mut path = self.route(Shift { from, to: doorway.from }, blocked)?;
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
