//! Bitboard move generation, with no branch that depends on the position.
//!
//! Each placement records the cells that a step in each direction would newly cover, so a step is legal
//! when one AND is zero. A batch of positions goes through in rounds: the first finds the pieces that can
//! move at all, and each later one takes every piece that is still moving one placement further.

use std::mem;
use std::ops::Range;

use multiversion::multiversion;

use super::batch::{Batch, LANES, LaneMove};
use super::branchless::BranchlessVec;
use super::cell_set::CellSet;
use super::{Board, PlacementId, Reach};

/// The tables, indexed by placement.
pub(super) struct Bitboards<const W: usize> {
    cells: Vec<CellSet<W>>,
    /// The cells that each step would newly cover. For an impossible step, the piece's own.
    ahead: Vec<[CellSet<W>; 4]>,
    /// Where each step leads. An impossible step leads back.
    steps: Vec<[PlacementId; 4]>,
    junctions: Vec<Junction<W>>,
    first_of_class: Vec<PlacementId>,
    doorways: Vec<(PlacementId, usize, CellSet<W>)>,
    reach: Reach,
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
    /// Tables with only the steps that join two open placements.
    pub fn new(board: &Board, is_open: &dyn Fn(PlacementId) -> bool) -> Self {
        let cells_of = |id| board.covered(&[id]);
        let first_of = |id: PlacementId| board.classes[board[id].class].first();
        let each = || {
            board.each().map(|(id, place)| {
                (id, place.steps.map(|step| step.filter(|&to| is_open(id) && is_open(to))))
            })
        };
        let newly_covered = |id, step: Option<_>| match step {
            Some(to) => cells_of(to) - cells_of(id),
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
        Self {
            cells: each().map(|(id, _)| cells_of(id)).collect(),
            ahead: junctions.iter().map(|junction| junction.ahead).collect(),
            steps: each().map(|(id, steps)| steps.map(|step| step.unwrap_or(id))).collect(),
            junctions,
            first_of_class: each().map(|(id, _)| first_of(id)).collect(),
            doorways: (board.doorways().iter())
                .map(|doorway| (doorway.from, doorway.direction, CellSet::of(&doorway.clear)))
                .collect(),
            reach: board.reach,
        }
    }

    pub fn table_bytes(&self) -> usize {
        self.cells.len() * (13 * size_of::<CellSet<W>>() + 5 * size_of::<PlacementId>())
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

/// Buffers that are reused from batch to batch.
pub(super) struct MoveFinder<const W: usize> {
    occupied: [CellSet<W>; LANES],
    /// The pieces that can move, each with its own placement as the destination.
    movers: BranchlessVec<LaneMove>,
    rays: BranchlessVec<LaneMove>,
    floods: [BranchlessVec<Flood<W>>; 2],
    pub moves: BranchlessVec<LaneMove>,
}

impl<const W: usize> MoveFinder<W> {
    pub fn new() -> Self {
        let (piece, none) = (LaneMove::default(), CellSet::EMPTY);
        let flood = Flood { piece, others: none, pending: none, seen: none };
        Self {
            occupied: [none; LANES],
            movers: BranchlessVec::new(piece),
            rays: BranchlessVec::new(piece),
            floods: [flood; 2].map(BranchlessVec::new),
            moves: BranchlessVec::new(piece),
        }
    }

    /// Fills [`Self::moves`] with every move of the batch.
    pub fn find_all(&mut self, boards: &Bitboards<W>, batch: &Batch) {
        self.find(boards, batch, 1..batch.pieces() + 1, boards.reach);
    }

    /// A bit for each position from which the piece in slot `hero` can leave the board in one move.
    pub fn leaving(&mut self, boards: &Bitboards<W>, batch: &Batch, hero: usize) -> u64 {
        let approach = match boards.reach {
            Reach::Line(limit) => Reach::Line(limit - 1),
            Reach::Anywhere => Reach::Anywhere,
        };
        self.find(boards, batch, hero..hero + 1, approach);
        let mut leaving = 0;
        for &(threshold, way, clear) in &boards.doorways {
            let is_open =
                |lane: usize| clear.is_disjoint(self.occupied[lane] - boards.cells[batch.slot(hero)[lane]]);
            let standing = (0..batch.lanes).filter(|&lane| batch.slot(hero)[lane] == threshold);
            let arriving = (self.moves.iter())
                .filter(|play| play.to() == threshold && (approach == Reach::Anywhere || way == play.way()))
                .map(|play| play.lane());
            standing.chain(arriving).filter(|&lane| is_open(lane)).for_each(|lane| leaving |= 1 << lane);
        }
        leaving
    }

    fn find(&mut self, boards: &Bitboards<W>, batch: &Batch, slots: Range<usize>, reach: Reach) {
        let Self { occupied, movers, rays, floods, moves } = self;
        find_movers(boards, batch, slots, occupied, movers);
        moves.clear();
        match reach {
            Reach::Line(0) => {}
            Reach::Line(limit) => {
                step(boards, occupied, movers, moves);
                slide(boards, batch, occupied, limit, rays, moves);
            }
            Reach::Anywhere => flood(boards, occupied, movers, floods, moves),
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn find_movers<const W: usize>(
    boards: &Bitboards<W>,
    batch: &Batch,
    slots: Range<usize>,
    occupied: &mut [CellSet<W>; LANES],
    movers: &mut BranchlessVec<LaneMove>,
) {
    let (cells, ahead) = (&boards.cells[..], &boards.ahead[..]);
    let occupied = &mut occupied[..batch.lanes];
    for (lane, occupied) in occupied.iter_mut().enumerate() {
        let pieces = batch.slots[1..=batch.pieces()].iter().map(|slot| cells[slot[lane]]);
        *occupied = pieces.fold(CellSet::EMPTY, |all, cells| all | cells);
    }
    let mut movers = movers.refill(slots.len() * batch.lanes);
    for slot in slots {
        for (lane, (&occupied, &id)) in occupied.iter().zip(batch.slot(slot)).enumerate() {
            let [up, down, left, right] = &ahead[id];
            let is_free = |ahead: &CellSet<W>| ahead.is_disjoint(occupied);
            movers.push_if(
                LaneMove::new(id, slot, lane),
                is_free(up) | is_free(down) | is_free(left) | is_free(right),
            );
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn step<const W: usize>(
    boards: &Bitboards<W>,
    occupied: &[CellSet<W>; LANES],
    movers: &[LaneMove],
    moves: &mut BranchlessVec<LaneMove>,
) {
    let mut moves = moves.tail(4 * movers.len());
    for &mover in movers {
        let (at, occupied) = (mover.to(), occupied[mover.lane()]);
        let (ahead, steps) = (&boards.ahead[at], &boards.steps[at]);
        for way in 0..4 {
            moves.push_if(mover.redirected(steps[way], way), ahead[way].is_disjoint(occupied));
        }
    }
}

/// Adds to `moves`, which are single steps, their continuations of up to `limit` cells.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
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
            let others = occupied[play.lane()] - boards.cells[batch.origin(play)];
            let (at, way) = (play.to(), play.way());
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
        moves.append(longer);
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn flood<const W: usize>(
    boards: &Bitboards<W>,
    occupied: &[CellSet<W>; LANES],
    movers: &[LaneMove],
    floods: &mut [BranchlessVec<Flood<W>>; 2],
    moves: &mut BranchlessVec<LaneMove>,
) {
    let [floods, unfinished] = floods;
    let mut tail = unfinished.refill(movers.len());
    for &mover in movers {
        let first = boards.first_of_class[mover.to()];
        let others = occupied[mover.lane()] - boards.cells[mover.to()];
        let origin = CellSet::of(&[(mover.to().0 - first.0) as usize]);
        tail.push_if(
            Flood { piece: mover.redirected(first, 0), others, pending: origin, seen: origin },
            true,
        );
    }
    drop(tail);
    // The first round takes each piece to where it stands, which is no move.
    spread(&boards.junctions, unfinished, floods, moves);
    moves.clear();
    while !floods.is_empty() {
        spread(&boards.junctions, floods, unfinished, moves);
        mem::swap(floods, unfinished);
    }
}

/// Takes each flood to one of its pending placements.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn spread<const W: usize>(
    junctions: &[Junction<W>],
    floods: &[Flood<W>],
    unfinished: &mut BranchlessVec<Flood<W>>,
    moves: &mut BranchlessVec<LaneMove>,
) {
    let (mut moves, mut unfinished) = (moves.tail(floods.len()), unfinished.refill(floods.len()));
    for &Flood { piece, others, mut pending, seen } in floods {
        let to = PlacementId(piece.to().0 + pending.pop() as u32);
        moves.push_if(piece.redirected(to, 0), true);
        let found = junctions[to].open_neighbours(others) - seen;
        let (pending, seen) = (pending | found, seen | found);
        unfinished.push_if(Flood { piece, others, pending, seen }, pending != CellSet::EMPTY);
    }
}
