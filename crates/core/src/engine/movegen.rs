//! Bitboard move generation, with no branch that depends on the position.
//!
//! Each placement records the cells that a step in each direction would newly cover, so a step is legal
//! when one AND is zero. A batch of positions goes through in rounds: the first finds the pieces that can
//! move at all, and each later one takes every piece that is still moving one placement further.

use std::mem;
use std::ops::RangeInclusive;

use super::atlas::{Atlas, Finish, PlacementId, Reach};
use super::batch::{Batch, Hop, LANES};
use super::cell_set::CellSet;
use super::pile::Pile;

/// The tables, indexed by placement.
pub(super) struct Bitboards<const W: usize> {
    cells: Vec<CellSet<W>>,
    /// The cells that each step would newly cover. For an impossible step, the piece's own.
    ahead: Vec<[CellSet<W>; 4]>,
    /// Where each step leads. An impossible step leads back.
    steps: Vec<[PlacementId; 4]>,
    /// Where each step leads, as a set of the class's placements.
    neighbours: Vec<[CellSet<W>; 4]>,
    first_of_class: Vec<PlacementId>,
    doorways: Vec<(PlacementId, usize, CellSet<W>)>,
    reach: Reach,
}

impl<const W: usize> Bitboards<W> {
    pub fn new(atlas: &Atlas) -> Self {
        let cells_of = |id| CellSet::of(atlas.placement(id).cells.iter().copied());
        let first_of = |id| atlas.classes[atlas.placement(id).class].placements.start;
        let each = || (0..).zip(&atlas.placements);
        let doorways = match &atlas.finish {
            Finish::Exit { doorways, .. } => &doorways[..],
            _ => &[],
        };
        let newly_covered = |id, step: Option<_>| match step {
            Some(to) => cells_of(to).without(cells_of(id)),
            None => cells_of(id),
        };
        let as_set = |step: Option<PlacementId>| CellSet::of(step.map(|to| (to - first_of(to)) as usize));
        Self {
            cells: each().map(|(id, _)| cells_of(id)).collect(),
            ahead: each().map(|(id, place)| place.steps.map(|step| newly_covered(id, step))).collect(),
            steps: each().map(|(id, place)| place.steps.map(|step| step.unwrap_or(id))).collect(),
            neighbours: each().map(|(_, place)| place.steps.map(as_set)).collect(),
            first_of_class: each().map(|(id, _)| first_of(id)).collect(),
            doorways: (doorways.iter())
                .map(|doorway| (doorway.from, doorway.direction, CellSet::of(doorway.clear.iter().copied())))
                .collect(),
            reach: atlas.reach,
        }
    }

    pub fn table_bytes(&self) -> usize {
        self.cells.len() * (9 * size_of::<CellSet<W>>() + 5 * size_of::<PlacementId>())
    }

    #[inline(always)]
    fn open_neighbours(&self, at: PlacementId, occupied: CellSet<W>) -> CellSet<W> {
        let (ahead, neighbours) = (&self.ahead[at as usize], &self.neighbours[at as usize]);
        let mut open = CellSet::EMPTY;
        for way in 0..4 {
            open = open.union(neighbours[way].only_if(ahead[way].is_disjoint(occupied)));
        }
        open
    }
}

/// One piece exploring the placements that free paths join to its own.
#[derive(Clone, Copy)]
struct Flood<const W: usize> {
    /// The piece, with the first placement of its class as the destination.
    piece: Hop,
    others: CellSet<W>,
    pending: CellSet<W>,
    seen: CellSet<W>,
}

/// Buffers that are reused from batch to batch.
pub(super) struct MoveFinder<const W: usize> {
    occupied: [CellSet<W>; LANES],
    /// The pieces that can move, each with its own placement as the destination.
    movers: Pile<Hop>,
    rays: [Pile<Hop>; 2],
    floods: [Pile<Flood<W>>; 2],
    pub hops: Pile<Hop>,
}

impl<const W: usize> MoveFinder<W> {
    pub fn new() -> Self {
        let (piece, none) = (Hop::default(), CellSet::EMPTY);
        let flood = Flood { piece, others: none, pending: none, seen: none };
        Self {
            occupied: [none; LANES],
            movers: Pile::new(piece),
            rays: [piece; 2].map(Pile::new),
            floods: [flood; 2].map(Pile::new),
            hops: Pile::new(piece),
        }
    }

    /// Fills [`Self::hops`] with every move of the batch.
    #[inline(always)]
    pub fn find_all(&mut self, boards: &Bitboards<W>, batch: &Batch) {
        self.find(boards, batch, 1..=batch.pieces(), boards.reach);
    }

    /// A bit for each position from which the piece in slot `hero` can leave the board in one move.
    pub fn leaving(&mut self, boards: &Bitboards<W>, batch: &Batch, hero: usize) -> u64 {
        let approach = match boards.reach {
            Reach::Line(limit) => Reach::Line(limit - 1),
            Reach::Anywhere => Reach::Anywhere,
        };
        self.find(boards, batch, hero..=hero, approach);
        let mut leaving = 0;
        for &(threshold, way, clear) in &boards.doorways {
            let is_open = |lane: usize| {
                clear.is_disjoint(self.occupied[lane].without(boards.cells[batch.slot(hero)[lane] as usize]))
            };
            let standing = (0..batch.lanes).filter(|&lane| batch.slot(hero)[lane] == threshold);
            let arriving = (self.hops.iter())
                .filter(|hop| hop.to == threshold && (approach == Reach::Anywhere || way == hop.way.into()))
                .map(|hop| hop.lane());
            standing.chain(arriving).filter(|&lane| is_open(lane)).for_each(|lane| leaving |= 1 << lane);
        }
        leaving
    }

    #[inline(always)]
    fn find(&mut self, boards: &Bitboards<W>, batch: &Batch, slots: RangeInclusive<usize>, reach: Reach) {
        self.find_movers(boards, batch, slots);
        self.hops.clear();
        match reach {
            Reach::Line(0) => {}
            Reach::Line(limit) => self.slide(boards, batch, limit),
            Reach::Anywhere => self.flood(boards),
        }
    }

    #[inline(always)]
    fn find_movers(&mut self, boards: &Bitboards<W>, batch: &Batch, slots: RangeInclusive<usize>) {
        let (cells, ahead) = (&boards.cells[..], &boards.ahead[..]);
        self.occupied[..batch.lanes].fill(CellSet::EMPTY);
        for slot in 1..=batch.pieces() {
            for (occupied, &id) in self.occupied.iter_mut().zip(batch.slot(slot)) {
                *occupied = occupied.union(cells[id as usize]);
            }
        }
        let mut movers = self.movers.refill(batch.pieces() * batch.lanes);
        for slot in slots {
            for (lane, (&occupied, &id)) in self.occupied.iter().zip(batch.slot(slot)).enumerate() {
                let [up, down, left, right] = &ahead[id as usize];
                let is_free = |ahead: &CellSet<W>| ahead.is_disjoint(occupied);
                let can_move = is_free(up) | is_free(down) | is_free(left) | is_free(right);
                movers.push_if(Hop { to: id, slot: slot as u8, lane: lane as u8, way: 0 }, can_move);
            }
        }
    }

    #[inline(always)]
    fn slide(&mut self, boards: &Bitboards<W>, batch: &Batch, limit: usize) {
        let (cells, ahead, steps) = (&boards.cells[..], &boards.ahead[..], &boards.steps[..]);
        let mut hops = self.hops.tail(4 * self.movers.len());
        for &mover in &*self.movers {
            let (at, occupied) = (mover.to as usize, self.occupied[mover.lane()]);
            for way in 0..4 {
                let hop = Hop { to: steps[at][way], way: way as u16, ..mover };
                hops.push_if(hop, ahead[at][way].is_disjoint(occupied));
            }
        }
        drop(hops);
        let [rays, longer] = &mut self.rays;
        for length in 1..limit {
            let shorter = if length == 1 { &self.hops[..] } else { &rays[..] };
            let mut tail = longer.refill(shorter.len());
            for &hop in shorter {
                let others = self.occupied[hop.lane()].without(cells[batch.origin(hop) as usize]);
                let (at, way) = (hop.to as usize, usize::from(hop.way) % 4);
                let to = steps[at][way];
                tail.push_if(Hop { to, ..hop }, (to != hop.to) & ahead[at][way].is_disjoint(others));
            }
            drop(tail);
            if longer.is_empty() {
                break;
            }
            let mut hops = self.hops.tail(longer.len());
            longer.iter().for_each(|&hop| hops.push_if(hop, true));
            mem::swap(rays, longer);
        }
    }

    #[inline(always)]
    fn flood(&mut self, boards: &Bitboards<W>) {
        let [floods, unfinished] = &mut self.floods;
        let mut tail = floods.refill(self.movers.len());
        for &mover in &*self.movers {
            let first = boards.first_of_class[mover.to as usize];
            let others = self.occupied[mover.lane()].without(boards.cells[mover.to as usize]);
            let pending = boards.open_neighbours(mover.to, others);
            let seen = pending.union(CellSet::of([(mover.to - first) as usize]));
            tail.push_if(Flood { piece: Hop { to: first, ..mover }, others, pending, seen }, true);
        }
        drop(tail);
        while !floods.is_empty() {
            let (mut hops, mut tail) = (self.hops.tail(floods.len()), unfinished.refill(floods.len()));
            for &Flood { piece, others, mut pending, seen } in &**floods {
                let to = piece.to + pending.pop() as PlacementId;
                hops.push_if(Hop { to, ..piece }, true);
                let found = boards.open_neighbours(to, others).without(seen);
                let (pending, seen) = (pending.union(found), seen.union(found));
                tail.push_if(Flood { piece, others, pending, seen }, pending != CellSet::EMPTY);
            }
            drop(tail);
            mem::swap(floods, unfinished);
        }
    }
}
