//! Move generation for a board of up to 320 cells, by tables of placements.
//!
//! Each placement records the cells that a step in each direction would newly cover, so a step is legal
//! when one AND is zero. A batch of positions goes through in rounds: the first finds the pieces that can
//! move at all, and each later one takes every piece that is still moving one placement further.

mod pruning;

use std::mem;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use self::pruning::{Descriptions, Last};
use super::{MoveFinder, MoveTables};
use crate::engine::batch::{Batch, LANES, LaneMove};
use crate::engine::pruning::{MoveOrder, Ranking};
use crate::engine::{Board, BranchlessVec, CellSet, LastMove, PlacementId, Reach, Simd};

/// The tables, indexed by placement.
pub(super) struct Bitboards<const W: usize> {
    cells: Vec<CellSet<W>>,
    /// The cells that each step would newly cover. For an impossible step, the piece's own, or all if it has left.
    ahead: Vec<[CellSet<W>; 4]>,
    /// Where each step leads. An impossible step leads back.
    steps: Vec<[PlacementId; 4]>,
    junctions: Vec<Junction<W>>,
    first_of_class: Vec<PlacementId>,
    /// The direction of each doorway from it, and the cells that must be clear.
    doorways: Vec<Vec<(usize, CellSet<W>)>>,
    reach: Reach,
    /// By [`Ranking`].
    descriptions: [OnceLock<Descriptions<W>>; Ranking::COUNT],
}

/// A placement's steps, as a flood needs them.
#[repr(align(64))]
struct Junction<const W: usize> {
    ahead: [CellSet<W>; 4],
    /// Where each step leads, as a set of the class's placements.
    neighbours: [CellSet<W>; 4],
}

impl<const W: usize> Junction<W> {
    #[inline(always)]
    fn open_neighbours(&self, occupied: CellSet<W>) -> CellSet<W> {
        let mut open = CellSet::EMPTY;
        for way in 0..4 {
            open = open | self.neighbours[way].only_if(self.ahead[way].is_disjoint(occupied));
        }
        open
    }
}

impl<const W: usize> Bitboards<W> {
    pub fn new(board: &Board) -> Self {
        let cells_of = |id| board.covered(&[id]);
        let first_of = |id: PlacementId| board.classes[board[id].class].first();
        let each = || board.each().map(|(id, placement)| (id, placement.steps));
        let newly_covered = |id, step: Option<_>| match step {
            Some(to) => cells_of(to) - cells_of(id),
            None if board.is_gone(id) => CellSet([u64::MAX; W]),
            None => cells_of(id),
        };
        let as_set =
            |step: Option<PlacementId>| CellSet::of(&step.map(|to| (to.0 - first_of(to).0) as usize));
        let junctions: Vec<_> = each()
            .map(|(id, steps)| Junction {
                ahead: steps.map(|step| newly_covered(id, step)),
                neighbours: steps.map(as_set),
            })
            .collect();
        let mut doorways = vec![Vec::new(); board.placements.len()];
        for doorway in board.doorways() {
            doorways[doorway.from].push((doorway.direction, CellSet::of(&doorway.clear)));
        }
        Self {
            cells: each().map(|(id, _)| cells_of(id)).collect(),
            descriptions: Default::default(),
            ahead: junctions.iter().map(|junction| junction.ahead).collect(),
            steps: each().map(|(id, steps)| steps.map(|step| step.unwrap_or(id))).collect(),
            junctions,
            first_of_class: each().map(|(id, _)| first_of(id)).collect(),
            doorways,
            reach: board.reach,
        }
    }
}

impl<const W: usize> MoveTables for Bitboards<W> {
    fn finder(self: Arc<Self>, simd: Simd) -> Box<dyn MoveFinder> {
        let piece = LaneMove::default();
        let none = CellSet::EMPTY;
        let floods = [Flood { piece, others: none, pending: none, seen: none }; 2].map(BranchlessVec::new);
        let [movable, spare, moves] = [piece; 3].map(BranchlessVec::new);
        let lasts = [Last::UNKNOWN; LANES];
        Box::new(Finder { boards: self, simd, occupied: [none; LANES], lasts, movable, spare, floods, moves })
    }
}

/// One piece exploring the placements that free paths join to its own.
#[derive(Clone, Copy)]
struct Flood<const W: usize> {
    /// The piece, with the first placement of its class as the destination.
    piece: LaneMove,
    others: CellSet<W>,
    pending: CellSet<W>,
    seen: CellSet<W>,
}

struct Finder<const W: usize> {
    boards: Arc<Bitboards<W>>,
    simd: Simd,
    occupied: [CellSet<W>; LANES],
    lasts: [Last<W>; LANES],
    /// The pieces that can move, each with its own placement as the destination.
    movable: BranchlessVec<LaneMove>,
    /// Room for one stage's results.
    spare: BranchlessVec<LaneMove>,
    floods: [BranchlessVec<Flood<W>>; 2],
    moves: BranchlessVec<LaneMove>,
}

impl<const W: usize> MoveFinder for Finder<W> {
    fn find_all(&mut self, batch: &Batch) -> &[LaneMove] {
        self.occupy(batch);
        self.find(batch, 1..batch.slots.len() - 1, self.boards.reach, false);
        &self.moves
    }

    fn find_pruned(&mut self, batch: &Batch, order: &MoveOrder, last_moves: &[LastMove]) -> &[LaneMove] {
        self.occupy(batch);
        let Self { boards, simd, occupied, lasts, .. } = self;
        simd.run(
            #[inline(always)]
            || boards.descriptions(order).load(boards, last_moves, occupied, lasts),
        );
        self.find(batch, 1..batch.slots.len() - 1, self.boards.reach, self.boards.reach == Reach::Anywhere);
        let Self { boards, simd, occupied, lasts, spare, moves, .. } = self;
        simd.run(
            #[inline(always)]
            || boards.descriptions(order).filter((boards, order), (batch, occupied, lasts), moves, spare),
        );
        spare
    }

    fn leaving(&mut self, batch: &Batch, slots: &[usize]) -> Vec<u64> {
        let approach = match self.boards.reach {
            Reach::Line(limit) => Reach::Line(limit - 1),
            Reach::Anywhere => Reach::Anywhere,
        };
        self.occupy(batch);
        let leaving = |&slot: &usize| {
            self.find(batch, slot..slot + 1, approach, false);
            let Bitboards { cells, doorways, .. } = &*self.boards;
            let standing = (0..).zip(batch.slot(slot)).map(|(lane, &id)| (lane, id, None));
            let way = |play: &LaneMove| (approach != Reach::Anywhere).then_some(play.way());
            let arriving = self.moves.iter().map(|play| (play.lane(), play.to(), way(play)));
            let mut lanes = 0;
            for (lane, at, heading) in standing.chain(arriving) {
                for &(way, clear) in &doorways[at] {
                    let others = self.occupied[lane] - cells[batch.slots[slot][lane]];
                    lanes |=
                        u64::from(heading.is_none_or(|it| it == way) && clear.is_disjoint(others)) << lane;
                }
            }
            lanes
        };
        slots.iter().map(leaving).collect()
    }
}

impl<const W: usize> Finder<W> {
    // Each stage is compiled as a function of its own, so that its loops have the registers to themselves.
    fn occupy(&mut self, batch: &Batch) {
        let cells = &self.boards.cells[..];
        let occupied = &mut self.occupied[..batch.lanes];
        self.simd.run(
            #[inline(always)]
            || {
                for (lane, occupied) in occupied.iter_mut().enumerate() {
                    let pieces = batch.slots[1..batch.slots.len() - 1].iter().map(|slot| cells[slot[lane]]);
                    *occupied = pieces.fold(CellSet::EMPTY, |all, cells| all | cells);
                }
            },
        );
    }

    /// Sets `moves` to those of the pieces in `slots`, perhaps without the piece that has just moved.
    fn find(&mut self, batch: &Batch, slots: Range<usize>, reach: Reach, skips_last: bool) {
        let Self { boards, simd, occupied, lasts, movable, spare, floods, moves } = self;
        simd.run(
            #[inline(always)]
            || find_movers(boards, batch, slots, occupied, movable),
        );
        if skips_last {
            let mut others = spare.refill(movable.len());
            for &piece in &**movable {
                others.push_if(piece, piece.to() != lasts[piece.lane()].arrival);
            }
            drop(others);
            mem::swap(movable, spare);
        }
        moves.clear();
        match reach {
            Reach::Line(0) => {}
            Reach::Line(limit) => {
                simd.run(
                    #[inline(always)]
                    || step(boards, occupied, movable, moves),
                );
                simd.run(
                    #[inline(always)]
                    || slide(boards, batch, occupied, limit, spare, moves),
                );
            }
            Reach::Anywhere => flood(*simd, boards, occupied, movable, floods, moves),
        }
    }
}

#[inline(always)]
fn find_movers<const W: usize>(
    boards: &Bitboards<W>,
    batch: &Batch,
    slots: Range<usize>,
    occupied: &[CellSet<W>; LANES],
    movable: &mut BranchlessVec<LaneMove>,
) {
    let ahead = &boards.ahead[..];
    let mut movable = movable.refill(slots.len() * batch.lanes);
    for slot in slots {
        for (lane, &id) in (0..LANES).zip(batch.slot(slot)) {
            let [up, down, left, right] = &ahead[id];
            let is_free = |ahead: &CellSet<W>| ahead.is_disjoint(occupied[lane]);
            movable.push_if(
                LaneMove::new(id, slot, lane),
                is_free(up) | is_free(down) | is_free(left) | is_free(right),
            );
        }
    }
}

#[inline(always)]
fn step<const W: usize>(
    boards: &Bitboards<W>,
    occupied: &[CellSet<W>; LANES],
    movable: &[LaneMove],
    moves: &mut BranchlessVec<LaneMove>,
) {
    let mut moves = moves.tail(4 * movable.len());
    for &mover in movable {
        let at = mover.to();
        let occupied = occupied[mover.lane()];
        let ahead = &boards.ahead[at];
        let steps = &boards.steps[at];
        for way in 0..4 {
            moves.push_if(mover.redirected(steps[way], way), ahead[way].is_disjoint(occupied));
        }
    }
}

/// Adds to `moves`, which are single steps, their continuations of up to `limit` cells.
#[inline(always)]
fn slide<const W: usize>(
    boards: &Bitboards<W>,
    batch: &Batch,
    occupied: &[CellSet<W>; LANES],
    limit: usize,
    longer: &mut BranchlessVec<LaneMove>,
    moves: &mut BranchlessVec<LaneMove>,
) {
    let mut first = 0;
    for _ in 1..limit {
        let shorter = &moves[first..];
        let mut tail = longer.refill(shorter.len());
        for &play in shorter {
            let others = occupied[play.lane()] - boards.cells[batch.slots[play.slot()][play.lane()]];
            let at = play.to();
            let way = play.way();
            let to = boards.steps[at][way];
            tail.push_if(
                play.redirected(to, 0),
                (to != play.to()) & boards.ahead[at][way].is_disjoint(others),
            );
        }
        drop(tail);
        if longer.is_empty() {
            break;
        }
        first = moves.len();
        moves.grow(longer.len()).copy_from_slice(longer);
    }
}

fn flood<const W: usize>(
    simd: Simd,
    boards: &Bitboards<W>,
    occupied: &[CellSet<W>; LANES],
    movable: &[LaneMove],
    floods: &mut [BranchlessVec<Flood<W>>; 2],
    moves: &mut BranchlessVec<LaneMove>,
) {
    let [floods, unfinished] = floods;
    floods.clear();
    simd.run(
        #[inline(always)]
        || begin_floods(boards, occupied, movable, floods),
    );
    while !floods.is_empty() {
        simd.run(
            #[inline(always)]
            || spread(&boards.junctions, floods, unfinished, moves),
        );
        mem::swap(floods, unfinished);
    }
}

#[inline(always)]
fn begin_floods<const W: usize>(
    boards: &Bitboards<W>,
    occupied: &[CellSet<W>; LANES],
    movable: &[LaneMove],
    floods: &mut BranchlessVec<Flood<W>>,
) {
    for (flood, &mover) in floods.grow(movable.len()).iter_mut().zip(movable) {
        let at = mover.to();
        let first = boards.first_of_class[at];
        let others = occupied[mover.lane()] - boards.cells[at];
        let pending = boards.junctions[at].open_neighbours(others);
        let seen = pending | CellSet::only((at.0 - first.0) as usize);
        *flood = Flood { piece: mover.redirected(first, 0), others, pending, seen };
    }
}

/// Takes each flood to one of its pending placements.
#[inline(always)]
fn spread<const W: usize>(
    junctions: &[Junction<W>],
    floods: &[Flood<W>],
    unfinished: &mut BranchlessVec<Flood<W>>,
    moves: &mut BranchlessVec<LaneMove>,
) {
    let mut moves = moves.tail(floods.len());
    let mut unfinished = unfinished.refill(floods.len());
    for &Flood { piece, others, mut pending, seen } in floods {
        let to = PlacementId(piece.to().0 + pending.pop() as u32);
        moves.push_if(piece.redirected(to, 0), true);
        let found = junctions[to].open_neighbours(others) - seen;
        let pending = pending | found;
        let seen = seen | found;
        unfinished.push_if(Flood { piece, others, pending, seen }, pending != CellSet::EMPTY);
    }
}
