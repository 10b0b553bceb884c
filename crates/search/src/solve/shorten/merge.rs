//! Shortens a path by joining two moves of one piece into one, or into none.
//!
//! A search that wanders moves many pieces for no reason, and the moves of one piece lie far apart, where no
//! beam would connect them. Leaving a piece where it was and replaying the moves in between finds them at any
//! distance.

use std::ops::ControlFlow;

use slidebox_core::engine::{Atlas, Key, PlacementId, Shift, Space};

use crate::context::Context;
use crate::error::Halting;
use crate::solve::beam::Floor;

/// Merges the moves of a path to a finished position until no more can be.
pub fn merge<K: Key>(context: &Context, space: &Space<K>, mut path: Vec<Shift>) -> Halting<Vec<Shift>> {
    let (atlas, is_finished) = (space.atlas(), |ids: &[PlacementId]| space.is_finished(ids));
    let mut end = atlas.sorted_start();
    Shift::apply_all(&path, &mut end);
    loop {
        let mut pass = Pass {
            shifts: path.iter().copied().map(Some).collect(),
            board: Board { atlas, is_covered: Floor::covered(atlas, &atlas.start) },
            end: &mut end,
            is_finished: &is_finished,
        };
        for now in 0..path.len() {
            context.poll()?;
            while pass.shifts[now].is_some_and(|shift| pass.absorb(now, shift)) {}
            pass.shifts[now].into_iter().for_each(|shift| pass.board.force(shift));
        }
        let merged: Vec<_> = pass.shifts.into_iter().flatten().collect();
        if std::mem::replace(&mut path, merged).len() == path.len() {
            return Ok(path);
        }
    }
}

/// One pass over a path, a move at a time.
struct Pass<'a> {
    /// `None` where a move has been dropped.
    shifts: Vec<Option<Shift>>,
    /// As it is before the current move.
    board: Board<'a>,
    /// The last position.
    end: &'a mut Vec<PlacementId>,
    is_finished: &'a dyn Fn(&[PlacementId]) -> bool,
}

impl Pass<'_> {
    /// Tries to do without `first`, the move at time `now`, as a move of its own.
    fn absorb(&mut self, now: usize, first: Shift) -> bool {
        let sequel = (now + 1..self.shifts.len())
            .find_map(|time| Some((time, self.shifts[time].filter(|shift| shift.from == first.to)?.to)));
        let (mut waited, end) = (self.board.clone(), sequel.map_or(self.shifts.len(), |(time, _)| time));
        // The piece can wait where it is until this time.
        let latest = self.replay(&mut waited, now + 1, end);
        let Some((_, to)) = sequel else { return latest == end && self.leave_undone(now, first) };
        let joined = Shift { from: first.from, to };
        let is_possible = |time: usize, mut board: Board| {
            (board.play(joined) && self.replay(&mut board, time, end) == end).then_some(time)
        };
        let Some(time) = is_possible(latest, waited).or_else(|| is_possible(now + 1, self.board.clone()))
        else {
            return false;
        };
        self.shifts[now..time].rotate_left(1);
        self.shifts[time - 1] = Some(joined).filter(|_| joined.from != joined.to);
        self.shifts[end] = None;
        true
    }

    /// Drops a piece's last move, if the puzzle is finished without it.
    fn leave_undone(&mut self, now: usize, shift: Shift) -> bool {
        let mut end = self.end.clone();
        shift.reversed().apply(&mut end);
        let is_needless = (self.is_finished)(&end);
        if is_needless {
            (self.shifts[now], *self.end) = (None, end);
        }
        is_needless
    }

    /// Plays the moves from time `begin`, and gives the time of the first that is illegal, or else `end`.
    fn replay(&self, board: &mut Board, begin: usize, end: usize) -> usize {
        (begin..end).find(|&time| self.shifts[time].is_some_and(|shift| !board.play(shift))).unwrap_or(end)
    }
}

#[derive(Clone)]
struct Board<'a> {
    atlas: &'a Atlas,
    is_covered: Vec<bool>,
}

impl Board<'_> {
    /// Makes the move if it is legal. Staying in place is.
    fn play(&mut self, Shift { from, to }: Shift) -> bool {
        self.cover(from, false);
        let is_free = |id| !self.atlas.placement(id).cells.iter().any(|&cell| self.is_covered[cell]);
        let arrive =
            |step: Shift, _| if step.to == to { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let is_legal =
            from == to || is_free(to) && self.atlas.each_destination(from, is_free, arrive).is_break();
        self.cover(if is_legal { to } else { from }, true);
        is_legal
    }

    fn force(&mut self, shift: Shift) {
        self.cover(shift.from, false);
        self.cover(shift.to, true);
    }

    fn cover(&mut self, id: PlacementId, is_covered: bool) {
        self.atlas.placement(id).cells.iter().for_each(|&cell| self.is_covered[cell] = is_covered);
    }
}
