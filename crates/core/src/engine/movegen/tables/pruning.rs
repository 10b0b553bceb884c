//! [Move pruning](crate::engine::pruning) as a test of each move that has been found.

use std::hint::select_unpredictable;

use super::Bitboards;
use crate::engine::batch::{Batch, LANES, LaneMove};
use crate::engine::pruning::MoveOrder;
use crate::engine::{BranchlessVec, CellSet, LastMove, PlacementId, Reach, Shift};

/// What the rules need to know of the moves of a board.
pub struct Descriptions<const W: usize> {
    /// By [`LastMove`].
    moves: Vec<Description<W>>,
}

#[derive(Clone, Copy)]
struct Description<const W: usize> {
    paths: [CellSet<W>; 2],
    from: u16,
    to: u16,
    rank: u16,
}

/// The last move of one position.
#[derive(Clone, Copy)]
pub struct Last<const W: usize> {
    pub arrival: PlacementId,
    rank: u16,
    /// Cells that include one of its paths.
    passed: CellSet<W>,
    origin: PlacementId,
}

impl<const W: usize> Last<W> {
    pub const UNKNOWN: Self =
        Self { arrival: PlacementId(u32::MAX), rank: 0, passed: CellSet::EMPTY, origin: PlacementId(0) };
}

impl<const W: usize> Bitboards<W> {
    #[inline(never)]
    pub(super) fn descriptions(&self, order: &MoveOrder) -> &Descriptions<W> {
        self.descriptions[order.ranking as usize].get_or_init(|| Descriptions::new(self, order))
    }
}

impl<const W: usize> Descriptions<W> {
    const ALL: CellSet<W> = CellSet([u64::MAX; W]);

    fn new(boards: &Bitboards<W>, order: &MoveOrder) -> Self {
        let unknown = Description { paths: [Self::ALL; 2], from: 0, to: 0, rank: 0 };
        let describe = |Shift { from, to }, paths| Description {
            paths,
            from: from.0 as u16,
            to: to.0 as u16,
            rank: order.ranks[to],
        };
        Self { moves: order.tabulate(&boards.cells, Self::ALL, unknown, describe) }
    }

    #[inline(always)]
    pub fn load(
        &self,
        boards: &Bitboards<W>,
        last_moves: &[LastMove],
        occupied: &[CellSet<W>; LANES],
        lasts: &mut [Last<W>; LANES],
    ) {
        for ((last, &last_move), &occupied) in lasts.iter_mut().zip(last_moves).zip(occupied) {
            let Description { paths, from, to, rank } = self.moves[usize::from(last_move.0)];
            let arrival = PlacementId(to.into());
            let others = occupied - boards.cells[arrival];
            let if_clear =
                |path: CellSet<W>, otherwise| select_unpredictable(path.is_disjoint(others), path, otherwise);
            let passed = if_clear(paths[0], if_clear(paths[1], Self::ALL));
            let known = Last { arrival, rank, passed, origin: PlacementId(from.into()) };
            *last = if last_move == LastMove::UNKNOWN { Last::UNKNOWN } else { known };
        }
    }

    /// Sets `kept` to the moves that are not to be skipped.
    #[inline(always)]
    pub fn filter(
        &self,
        (boards, order): (&Bitboards<W>, &MoveOrder),
        (batch, occupied, lasts): (&Batch, &[CellSet<W>; LANES], &[Last<W>; LANES]),
        moves: &[LaneMove],
        kept: &mut BranchlessVec<LaneMove>,
    ) {
        let descriptions = &self.moves[..];
        let cells = &boards.cells[..];
        let is_straight = boards.reach != Reach::Anywhere;
        let mut kept = kept.refill(moves.len());
        for &play in moves {
            let shift = batch.shift(play);
            let last = &lasts[play.lane()];
            let describe = |shift| &descriptions[usize::from(order.number(shift).0)];
            let own = describe(shift);
            let blocked = (occupied[play.lane()] - cells[shift.from]) | last.passed;
            let commutes = own.paths[0].is_disjoint(blocked) | own.paths[1].is_disjoint(blocked);
            // Where a move may turn corners, the last piece has not been looked at.
            let is_shortcut = is_straight
                && shift.from == last.arrival
                && (shift.to == last.origin
                    || describe(Shift { from: last.origin, ..shift }).paths[0] != Self::ALL);
            kept.push_if(play, !(is_shortcut | (commutes & (own.rank < last.rank))));
        }
    }
}
