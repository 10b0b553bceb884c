//! Turns changes of placement back into moves with the puzzle's own labels.

use super::atlas::{Atlas, Finish, PlacementId, Reach};
use crate::{Direction, Move, Position};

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
}

impl Atlas {
    /// Plays `shifts` from the start and then, if the puzzle has an exit, takes the hero out.
    ///
    /// # Panics
    /// If the shifts are not a solution.
    pub fn narrate(&self, shifts: impl IntoIterator<Item = Shift>) -> Vec<Move> {
        self.narrate_from(self.start.clone(), shifts).collect()
    }

    /// As [`Self::narrate`], from where each piece is `standing`, and a move at a time.
    ///
    /// # Panics
    /// When it comes to a move that cannot be played.
    pub fn narrate_from(
        &self,
        mut standing: Vec<PlacementId>,
        shifts: impl IntoIterator<Item = Shift>,
    ) -> impl Iterator<Item = Move> {
        let named = |piece: usize, path| Move { piece: self.puzzle.pieces()[piece].label().to_owned(), path };
        shifts.into_iter().map(Some).chain([None]).filter_map(move |shift| {
            let Some(Shift { from, to }) = shift else {
                let hero = self.puzzle.hero()?;
                return Some(named(hero, self.way_out(&standing, hero).expect("the hero can leave")));
            };
            let piece = standing.iter().position(|&id| id == from).expect("a shift starts at a piece");
            let path =
                self.route(from, to, &self.blocked(&standing, piece)).expect("a shift is a legal move");
            standing[piece] = to;
            Some(named(piece, path))
        })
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

    /// A path of the fewest steps. Where a straight line is free, it is the only such path.
    fn route(&self, from: PlacementId, to: PlacementId, blocked: &[bool]) -> Option<Vec<Direction>> {
        let mut reached = vec![(from, Vec::new())];
        for index in 0.. {
            let (at, path) = reached.get(index)?.clone();
            if at == to {
                return Some(path);
            }
            for (step, direction) in self.placement(at).steps.into_iter().zip(Direction::ALL) {
                let free =
                    |&next: &PlacementId| !self.placement(next).cells.iter().any(|&cell| blocked[cell]);
                if let Some(next) = step.filter(free).filter(|next| reached.iter().all(|(id, _)| id != next))
                {
                    reached.push((next, [&path[..], &[direction]].concat()));
                }
            }
        }
        None
    }

    fn way_out(&self, standing: &[PlacementId], hero: usize) -> Option<Vec<Direction>> {
        let Finish::Exit { doorways, .. } = &self.finish else { return None };
        let blocked = self.blocked(standing, hero);
        (doorways.iter())
            .filter(|doorway| !doorway.clear.iter().any(|&cell| blocked[cell]))
            .filter_map(|doorway| {
                let mut path = self.route(standing[hero], doorway.from, &blocked)?;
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
