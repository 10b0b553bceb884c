//! Shortens a path by joining two moves of one piece into one, or into none.
//!
//! A search that seeks novelty moves many pieces for no reason, and the moves of one piece lie far apart, where no
//! beam would connect them. Leaving a piece where it was and replaying the moves in between finds them at any
//! distance.

use slidebox_bfs::Halting;
use slidebox_bfs::runtime::Stop;
use slidebox_core::engine::{Board, CellSet, PlacementId, Shift, Space};

/// Merges the moves of a path to a finished position until no more can be. Where pieces leave it does nothing, since
/// they must keep their order.
pub fn merge(space: &Space, mut path: Vec<Shift>, stop: &Stop) -> Halting<Vec<Shift>> {
    let board = space.board();
    if !board.is_reversible() {
        return Ok(path);
    }
    let is_finished = |ids: &[PlacementId]| space.finishes(ids);
    let mut end = board.sorted_start();
    Shift::apply_all(&path, &mut end);
    loop {
        let mut pass = Pass {
            shifts: path.iter().copied().map(Some).collect(),
            occupancy: Occupancy { board, covered: board.covered(&board.start) },
            end: &mut end,
            is_finished: &is_finished,
        };
        for now in 0..path.len() {
            stop.poll()?;
            while pass.shifts[now].is_some_and(|shift| pass.absorb(now, shift)) {}
            pass.shifts[now].into_iter().for_each(|shift| pass.occupancy.force(shift));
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
    occupancy: Occupancy<'a>,
    /// The last position.
    end: &'a mut Vec<PlacementId>,
    is_finished: &'a dyn Fn(&[PlacementId]) -> bool,
}

impl Pass<'_> {
    /// Tries to do without `first`, the move at time `now`, as a move of its own.
    fn absorb(&mut self, now: usize, first: Shift) -> bool {
        let sequel = (now + 1..self.shifts.len())
            .find_map(|time| Some((time, self.shifts[time].filter(|shift| shift.from == first.to)?.to)));
        let Some((end, to)) = sequel else { return self.leave_undone(now, first) };
        let mut waited = self.occupancy.clone();
        // The piece can wait where it is until this time.
        let latest = self.replay(&mut waited, now + 1, end);
        let joined = Shift { from: first.from, to };
        let is_possible = |time: usize, mut occupancy: Occupancy| {
            (occupancy.play(joined) && self.replay(&mut occupancy, time, end) == end).then_some(time)
        };
        let Some(time) = is_possible(latest, waited).or_else(|| is_possible(now + 1, self.occupancy.clone()))
        else {
            return false;
        };
        self.shifts[now..time].rotate_left(1);
        self.shifts[time - 1] = Some(joined).filter(|_| joined.from != joined.to);
        self.shifts[end] = None;
        true
    }

    /// Drops a piece's last move, if the others can be played and finish the puzzle without it.
    fn leave_undone(&mut self, now: usize, shift: Shift) -> bool {
        // No key holds two pieces at one placement.
        if self.end.contains(&shift.from) {
            return false;
        }
        let mut end = self.end.clone();
        shift.reversed().apply(&mut end);
        let last = self.shifts.len();
        let is_needless =
            (self.is_finished)(&end) && self.replay(&mut self.occupancy.clone(), now + 1, last) == last;
        if is_needless {
            self.shifts[now] = None;
            *self.end = end;
        }
        is_needless
    }

    /// Plays the moves from time `begin`, and gives the time of the first that is illegal, or else `end`.
    fn replay(&self, occupancy: &mut Occupancy, begin: usize, end: usize) -> usize {
        (begin..end)
            .find(|&time| self.shifts[time].is_some_and(|shift| !occupancy.play(shift)))
            .unwrap_or(end)
    }
}

#[derive(Clone)]
struct Occupancy<'a> {
    board: &'a Board,
    covered: CellSet,
}

impl Occupancy<'_> {
    /// Makes the move if it is legal. Staying in place is.
    fn play(&mut self, Shift { from, to }: Shift) -> bool {
        self.board.cover(from, &mut self.covered, false);
        let is_legal = from == to || self.board.can_move(Shift { from, to }, &self.covered);
        self.board.cover(if is_legal { to } else { from }, &mut self.covered, true);
        is_legal
    }

    fn force(&mut self, shift: Shift) {
        self.board.cover(shift.from, &mut self.covered, false);
        self.board.cover(shift.to, &mut self.covered, true);
    }
}
