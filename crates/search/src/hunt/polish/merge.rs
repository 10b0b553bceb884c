//! Shortens a path by joining two moves of one piece into one, or into none.
//!
//! A search that wanders moves many pieces for no reason, and the moves of one piece lie far apart, where no
//! search for shortcuts would reach. Leaving a piece where it was and replaying the moves in between finds
//! them at any distance.

use slidebox_core::engine::{Atlas, Key, PlacementId, Reach, Shift, Space};

/// One pass over a path, a move at a time.
pub struct Merge {
    /// `None` where a move has been dropped.
    shifts: Vec<Option<Shift>>,
    next: usize,
    /// The cells that are covered before the next move.
    covered: Vec<bool>,
    last_position: Vec<PlacementId>,
}

impl Merge {
    pub fn new<K: Key>(space: &Space<K>, path: &[K]) -> Self {
        let (mut shifts, mut last_position) = (Vec::new(), Vec::new());
        space.decode_each(path, |_, ids| {
            shifts.extend((!last_position.is_empty()).then(|| Shift::between(&last_position, ids)));
            ids.clone_into(&mut last_position);
        });
        let atlas = space.atlas();
        let mut covered = vec![false; atlas.floor.len()];
        atlas.start.iter().for_each(|&id| cover(atlas, &mut covered, id, true));
        Self { shifts, next: 0, covered, last_position }
    }

    /// Deals with one move. After the last, gives the new path.
    pub fn advance<K: Key>(&mut self, space: &Space<K>) -> Option<Vec<K>> {
        let Some(&shift) = self.shifts.get(self.next) else { return Some(self.path(space)) };
        if let Some(shift) = shift {
            if self.absorb(space, shift) {
                return None;
            }
            cover(space.atlas(), &mut self.covered, shift.from, false);
            cover(space.atlas(), &mut self.covered, shift.to, true);
        }
        self.next += 1;
        None
    }

    /// Tries to do without `first`, the next move, as a move of its own.
    fn absorb<K: Key>(&mut self, space: &Space<K>, first: Shift) -> bool {
        let (atlas, now) = (space.atlas(), self.next);
        let sequel = (now + 1..self.shifts.len())
            .find_map(|time| Some((time, self.shifts[time].filter(|shift| shift.from == first.to)?.to)));
        let mut covered = self.covered.clone();
        let end = sequel.map_or(self.shifts.len(), |(time, _)| time);
        // The piece can wait where it is until this time.
        let latest = self.replay(atlas, &mut covered, now + 1, end);
        let Some((_, to)) = sequel else { return latest == end && self.leave_undone(space, first) };
        let joined = Shift { from: first.from, to };
        let is_possible = |(time, mut covered): (usize, Vec<bool>)| {
            (play(atlas, &mut covered, joined) && self.replay(atlas, &mut covered, time, end) == end)
                .then_some(time)
        };
        let Some(time) =
            is_possible((latest, covered)).or_else(|| is_possible((now + 1, self.covered.clone())))
        else {
            return false;
        };
        self.shifts[now..time].rotate_left(1);
        self.shifts[time - 1] = Some(joined).filter(|_| joined.from != joined.to);
        self.shifts[end] = None;
        true
    }

    /// Drops a piece's last move, if the puzzle is finished without it.
    fn leave_undone<K: Key>(&mut self, space: &Space<K>, shift: Shift) -> bool {
        let undone = |&id| if id == shift.to { shift.from } else { id };
        let mut position: Vec<_> = self.last_position.iter().map(undone).collect();
        let mut finished = Vec::new();
        space.select_finished(&[space.encode_in_place(&mut position)], &mut finished);
        if !finished.is_empty() {
            (self.shifts[self.next], self.last_position) = (None, position);
        }
        !finished.is_empty()
    }

    /// Plays the moves from time `begin`, and gives the time of the first that is illegal, or else `end`.
    fn replay(&self, atlas: &Atlas, covered: &mut [bool], begin: usize, end: usize) -> usize {
        (begin..end)
            .find(|&time| self.shifts[time].is_some_and(|shift| !play(atlas, covered, shift)))
            .unwrap_or(end)
    }

    fn path<K: Key>(&self, space: &Space<K>) -> Vec<K> {
        let mut ids = space.decode(space.start());
        let later = self.shifts.iter().flatten().map(|shift| {
            let slot = ids.partition_point(|&id| id < shift.from);
            ids[slot] = shift.to;
            space.encode_in_place(&mut ids)
        });
        std::iter::once(space.start()).chain(later).collect()
    }
}

fn cover(atlas: &Atlas, covered: &mut [bool], id: PlacementId, is_covered: bool) {
    atlas.placement(id).cells.iter().for_each(|&cell| covered[cell] = is_covered);
}

/// Makes the move if it is legal. Staying in place is.
fn play(atlas: &Atlas, covered: &mut [bool], Shift { from, to }: Shift) -> bool {
    cover(atlas, covered, from, false);
    let is_free = |id: &PlacementId| !atlas.placement(*id).cells.iter().any(|&cell| covered[cell]);
    let step = |at: PlacementId, way: usize| atlas.placement(at).steps[way].filter(is_free);
    let can_arrive = || match atlas.reach {
        Reach::Line(limit) => (0..4).any(|way| {
            std::iter::successors(Some(from), |&at| step(at, way)).take(limit + 1).any(|at| at == to)
        }),
        Reach::Anywhere => {
            let (mut reached, mut done) = (vec![from], 0);
            while let Some(&at) = reached.get(done).filter(|&&at| at != to) {
                for next in (0..4).filter_map(|way| step(at, way)) {
                    if !reached.contains(&next) {
                        reached.push(next);
                    }
                }
                done += 1;
            }
            done < reached.len()
        }
    };
    let is_legal = is_free(&to) && can_arrive();
    cover(atlas, covered, if is_legal { to } else { from }, true);
    is_legal
}
