//! The abstraction that keeps a pattern of pieces, and of the others only which cells they occupy.
//!
//! Taking pieces off a tight board leaves so much room that the rest go straight home. Here the others keep the
//! cells that they cover and forget only how those are cut into pieces: wherever a piece of one of their shapes
//! could be standing, that piece may move. Every real move is such a move, so distances are admissible, and
//! they count the work of bringing the holes to where they are needed.

use std::ops::ControlFlow;
use std::sync::Arc;

use slidebox_core::engine::{Batch, Board, CellSet, Finish, LANES, PlacementId};

/// The pattern's placements, ascending.
type Pattern = smallvec::SmallVec<[PlacementId; 16]>;

/// The most bits in an abstract position, which leaves room for its distance.
pub const POSITION_BITS: u32 = u128::BITS - u16::BITS;

/// An abstract position has the occupied cells in the low bits of its key, and the pattern above them.
pub struct Occupancy {
    board: Arc<Board>,
    /// By placement.
    cells: Vec<CellSet<2>>,
    is_in_pattern: Vec<bool>,
    pattern_pieces: u32,
    id_bits: u32,
    /// Each placement outside the pattern, with its cells and those that it could step onto.
    others: Vec<(PlacementId, CellSet<2>, CellSet<2>)>,
}

impl Occupancy {
    /// `None` if the pattern has every piece, or a position would not fit a key.
    pub fn new(board: &Arc<Board>, classes: &[usize]) -> Option<Self> {
        let pattern_pieces = classes.iter().map(|&class| board.classes[class].pieces as u32).sum();
        let id_bits = board.placements.len().next_power_of_two().ilog2();
        let bits = board.floor.len() as u32 + pattern_pieces * id_bits;
        if classes.len() == board.classes.len() || bits > POSITION_BITS {
            return None;
        }
        let cells: Vec<_> = board.each().map(|(id, _)| board.covered(&[id])).collect();
        let is_in_pattern: Vec<_> =
            board.placements.iter().map(|place| classes.contains(&place.class)).collect();
        let around = |id: PlacementId| {
            board[id].steps.iter().flatten().fold(CellSet::EMPTY, |all, &to| all | cells[to])
        };
        let others = board
            .each()
            .filter(|&(id, _)| !is_in_pattern[id])
            .map(|(id, _)| (id, cells[id], around(id)))
            .collect();
        Some(Self { board: Arc::clone(board), cells, is_in_pattern, pattern_pieces, id_bits, others })
    }

    /// About how many ways there are to spread the start's holes among the other pieces.
    pub fn hole_arrangements(&self) -> f64 {
        let range = self.others.iter().fold(CellSet::EMPTY, |range, &(_, cells, _)| range | cells);
        let pattern: Vec<_> = self.board.start.iter().copied().filter(|&id| self.is_in_pattern[id]).collect();
        let room = range - self.covered(&pattern);
        let holes = range - self.covered(&self.board.start);
        (0..holes.count()).map(|nth| f64::from(room.count() - nth) / f64::from(nth + 1)).product()
    }

    /// The abstract position of each position. Lanes past the last have no meaning.
    pub fn project(&self, batch: &Batch) -> [u128; LANES] {
        let mut keys = [0; LANES];
        let mut shift = self.board.floor.len() as u32;
        for ids in batch.slots[1..=self.board.start.len()].iter().rev() {
            let lanes = keys.iter_mut().zip(&ids[..batch.lanes]);
            let cells = |id: PlacementId| self.encode(self.cells[id], [].iter());
            // A slot holds pieces of one class.
            if self.is_in_pattern[ids[0]] {
                lanes.for_each(|(key, &id)| *key |= cells(id) | u128::from(id.0) << shift);
                shift += self.id_bits;
            } else {
                lanes.for_each(|(key, &id)| *key |= cells(id));
            }
        }
        keys
    }

    /// Whether it is at the goal, or has the hero on the threshold of a clear doorway.
    pub fn is_finished(&self, key: u128) -> bool {
        let (occupied, pattern) = self.decode(key);
        match &self.board.finish {
            Finish::Goal(goals) => goals.iter().any(|goal| goal.iter().all(|id| pattern.contains(id))),
            _ => self.board.doorways().iter().any(|door| {
                pattern.contains(&door.from)
                    && (occupied - self.cells[door.from]).is_disjoint(CellSet::of(&door.clear))
            }),
        }
    }

    /// Appends the neighbours of a position.
    pub fn expand(&self, key: u128, out: &mut Vec<u128>) {
        let (occupied, pattern) = self.decode(key);
        for (slot, &from) in pattern.iter().enumerate() {
            self.each_move(from, occupied, |to, occupied| {
                let mut moved = pattern.clone();
                moved[slot] = to;
                moved.sort_unstable();
                out.push(self.encode(occupied, moved.iter()));
            });
        }
        let rest = occupied - self.covered(&pattern);
        let same_pattern = self.encode(CellSet::EMPTY, pattern.iter());
        for &(from, cells, around) in &self.others {
            if cells - rest == CellSet::EMPTY && around - occupied != CellSet::EMPTY {
                self.each_move(from, occupied, |_, occupied| {
                    out.push(same_pattern | self.encode(occupied, [].iter()));
                });
            }
        }
    }

    /// Visits where the piece at `from` can go, with the cells that are then occupied.
    fn each_move(
        &self,
        from: PlacementId,
        occupied: CellSet<2>,
        mut visit: impl FnMut(PlacementId, CellSet<2>),
    ) {
        let others = occupied - self.cells[from];
        let _ = self.board.each_destination(
            from,
            |to| self.cells[to].is_disjoint(others),
            |step, _| {
                visit(step.to, others | self.cells[step.to]);
                ControlFlow::<()>::Continue(())
            },
        );
    }

    fn covered(&self, ids: &[PlacementId]) -> CellSet<2> {
        ids.iter().fold(CellSet::EMPTY, |all, &id| all | self.cells[id])
    }

    #[inline]
    fn encode<'a>(
        &self,
        CellSet([low, high]): CellSet<2>,
        pattern: impl Iterator<Item = &'a PlacementId>,
    ) -> u128 {
        let pattern = pattern.fold(0, |key, id| key << self.id_bits | u128::from(id.0));
        pattern << self.board.floor.len() | u128::from(high) << 64 | u128::from(low)
    }

    fn decode(&self, key: u128) -> (CellSet<2>, Pattern) {
        let floor = self.board.floor.len();
        let id_mask = (1 << self.id_bits) - 1;
        let id = |nth| PlacementId((key >> floor >> (nth * self.id_bits)) as u32 & id_mask);
        let occupied = key & ((1 << floor) - 1);
        (
            CellSet([occupied as u64, (occupied >> 64) as u64]),
            (0..self.pattern_pieces).rev().map(id).collect(),
        )
    }
}
