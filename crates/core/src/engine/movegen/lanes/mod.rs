//! Move generation for a grid of one word, with each position in a vector lane.
//!
//! It takes one slot at a time. Where that piece *fits* is the free cells, shifted by each of its own cells and
//! intersected. A step is a shift of where it has got to, masked by where it fits, and steps repeat until no lane
//! gets further. It is all plain array code, which the compiler vectorises.

mod pruning;

use std::sync::{Arc, OnceLock};
use std::{array, mem};

use num_traits::{PrimInt, WrappingNeg, WrappingSub};

use self::pruning::{Description, Masks};
use super::{MoveFinder, MoveTables};
use crate::Cell;
use crate::engine::batch::{Batch, LANES, LaneMove};
use crate::engine::pruning::{MoveOrder, Ranking};
use crate::engine::{Board, BranchlessVec, LastMove, PlacementId, Reach, Simd};

/// The positions that flood together, in registers. With more, each waits longer for the one that goes farthest.
const WIDTH: usize = 32;
type Lanes<W> = [W; WIDTH];

/// A set of cells. A vector holds twice as many of half the size.
pub(super) trait Word: PrimInt + WrappingNeg + WrappingSub + Default + Send + Sync + 'static {
    const BITS: usize = 8 * size_of::<Self>();

    #[inline(always)]
    fn lowest(self) -> Self {
        self & self.wrapping_neg()
    }

    /// Itself if `test` is empty, or else empty. An `if` would keep a loop from being vectorised.
    #[inline(always)]
    fn unless(self, test: Self) -> Self {
        self & if test.is_zero() { Self::max_value() } else { Self::zero() }
    }
}

impl Word for u32 {}
impl Word for u64 {}

/// The rectangle around the floor, with a bit for each cell in reading order.
pub(super) struct Grid<W> {
    cols: usize,
    /// By placement.
    cells: Vec<W>,
    /// By placement.
    classes: Vec<usize>,
    shapes: Vec<Shape<W>>,
    /// By class and anchor.
    placements: Vec<[PlacementId; 64]>,
    reach: Reach,
    /// Each cell of the floor, and its bit.
    floor: Vec<(Cell, W)>,
    /// By [`Ranking`].
    descriptions: [OnceLock<Vec<Description<W>>>; Ranking::COUNT],
}

struct Shape<W> {
    /// The cells of each placement, by its id modulo 64, which needs no bounds check.
    cells: [W; 64],
    /// Its other cells, as bits above its anchor.
    offsets: Vec<usize>,
    /// The columns that it has to the left of its anchor.
    overhang: usize,
    /// By direction, the anchors that a step can arrive at on an otherwise empty board.
    arrivals: [W; 4],
    /// A move is one flood by each of these, which are `arrivals` with only some directions left in.
    floods: Vec<[W; 4]>,
    /// The threshold's anchor, the direction, and the cells that must be clear.
    doorways: Vec<(W, usize, W)>,
}

impl<W: Word> Grid<W> {
    /// `None` if it takes more than a word.
    pub fn new(board: &Board) -> Option<Self> {
        let Cell { row: top, .. } = *board.floor.first()?;
        let Cell { row: bottom, .. } = *board.floor.last()?;
        let left = board.floor.iter().map(|cell| cell.col).min()?;
        let cols = board.floor.iter().map(|cell| cell.col + 1 - left).max()?;
        if (bottom + 1 - top) * cols > W::BITS
            || board.classes.iter().any(|class| class.placements().len() > 64)
        {
            return None;
        }
        let none = W::zero();
        let one = W::one();
        let bit = |&cell: &usize| (board.floor[cell].row - top) * cols + board.floor[cell].col - left;
        let bits = |cells: &[usize]| cells.iter().fold(none, |bits, cell| bits | one << bit(cell));
        let anchor = |id: PlacementId| bit(&board[id].cells[0]);
        let mut placements = vec![[PlacementId(0); 64]; board.classes.len()];
        for (id, placement) in board.each().filter(|&(id, _)| !board.is_gone(id)) {
            placements[placement.class][anchor(id)] = id;
        }
        let shapes = board.classes.iter().map(|class| {
            let arrivals: [W; 4] = array::from_fn(|way| {
                let steps = class.placements().filter_map(|id| board[id].steps[way]);
                steps.fold(none, |arrivals, to| arrivals | one << anchor(to))
            });
            let [up, down, left, right] = arrivals;
            let mut floods = match board.reach {
                Reach::Line(2..) => vec![[up, down, none, none], [none, none, left, right]],
                _ => vec![arrivals],
            };
            floods.retain(|&flood| flood != [none; 4]);
            let offsets =
                board[class.first()].cells[1..].iter().map(|cell| bit(cell) - anchor(class.first()));
            let first = &board[class.first()];
            let overhangs =
                first.cells.iter().map(|&cell| first.anchor.col.saturating_sub(board.floor[cell].col));
            let mut cells = [none; 64];
            class.placements().for_each(|id| cells[id.0 as usize % 64] = bits(&board[id].cells));
            let doorways = board.doorways().iter().filter(|it| class.has(it.from));
            Shape {
                doorways: doorways
                    .map(|it| (one << anchor(it.from), it.direction, bits(&it.clear)))
                    .collect(),
                cells,
                offsets: offsets.collect(),
                overhang: overhangs.max().unwrap_or(0),
                arrivals,
                floods,
            }
        });
        let cells = board.placements.iter().map(|placement| bits(&placement.cells)).collect();
        Some(Self {
            // A single row has no steps up or down, and a shift by a whole word would overflow.
            cols: cols % W::BITS,
            cells,
            classes: board.placements.iter().map(|placement| placement.class).collect(),
            shapes: shapes.collect(),
            placements,
            reach: board.reach,
            floor: (0..board.floor.len()).map(|cell| (board.floor[cell], bits(&[cell]))).collect(),
            descriptions: Default::default(),
        })
    }

    /// The anchors that the piece on `own` reaches in one to `limit` steps, or with a limit of 0 its own. The second
    /// result is some of those, which it reaches without covering any of `avoided`.
    #[inline(always)]
    fn flood(
        &self,
        shape: &Shape<W>,
        (own, occupied, avoided): (&Lanes<W>, &Lanes<W>, &Lanes<W>),
        (arrivals, limit): ([W; 4], usize),
    ) -> [Lanes<W>; 2] {
        let [up, down, left, right] = arrivals;
        let cols = self.cols;
        let mut reached = each(|lane| own[lane].lowest());
        let free = each(|lane| own[lane] | !occupied[lane]);
        // It never needs to come back to where it stands.
        let mut fits = each(|lane| free[lane] & !reached[lane]);
        let mut touches = *avoided;
        for &offset in &shape.offsets {
            fits = each(|lane| fits[lane] & free[lane] >> offset);
            touches = each(|lane| touches[lane] | avoided[lane] >> offset);
        }
        // A slide needs only half the shifts.
        let until_touching = if (up | down).is_zero() {
            spread(&mut reached, &fits, &touches, limit, |old| old >> 1 & left | old << 1 & right)
        } else if (left | right).is_zero() {
            spread(&mut reached, &fits, &touches, limit, |old| old >> cols & up | old << cols & down)
        } else {
            let steps = |old: W| old >> cols & up | old << cols & down | old >> 1 & left | old << 1 & right;
            spread(&mut reached, &fits, &touches, limit, steps)
        };
        [reached, each(|lane| until_touching[lane] & !touches[lane])]
    }
}

/// Takes `reached` up to `limit` steps on, over the anchors that it `fits`. It gives what was reached before any that `touches`.
#[inline(always)]
fn spread<W: Word>(
    reached: &mut Lanes<W>,
    fits: &Lanes<W>,
    touches: &Lanes<W>,
    limit: usize,
    steps: impl Fn(W) -> W,
) -> Lanes<W> {
    let mut until_touching = [W::zero(); WIDTH];
    for _ in 0..limit {
        let mut further = W::zero();
        for lane in 0..WIDTH {
            let old = reached[lane];
            reached[lane] = (old | steps(old)) & fits[lane];
            further = further | reached[lane] & !old;
            until_touching[lane] = until_touching[lane] | reached[lane].unless(old & touches[lane]);
        }
        if further.is_zero() {
            break;
        }
    }
    until_touching
}

impl<W: Word> MoveTables for Grid<W> {
    fn finder(self: Arc<Self>, simd: Simd) -> Box<dyn MoveFinder> {
        let none = LaneMove::default();
        let pending = [(none, W::zero()); 2].map(BranchlessVec::new);
        let moves = BranchlessVec::new(none);
        let occupied = [W::zero(); LANES];
        Box::new(Finder { grid: self, simd, own: Vec::new(), occupied, masks: Masks::new(), pending, moves })
    }
}

struct Finder<W> {
    grid: Arc<Grid<W>>,
    simd: Simd,
    /// By slot, the cells of that piece in each position.
    own: Vec<[W; LANES]>,
    occupied: [W; LANES],
    masks: Masks<W>,
    /// A piece, with its class for a destination, and the anchors of its destinations that have yet to be listed.
    pending: [BranchlessVec<(LaneMove, W)>; 2],
    moves: BranchlessVec<LaneMove>,
}

impl<W: Word> Finder<W> {
    #[inline(always)]
    fn occupy(&mut self, batch: &Batch) {
        self.own.resize(batch.slots.len() - 1, [W::zero(); LANES]);
        let mut occupied = [W::zero(); LANES];
        for (own, ids) in self.own.iter_mut().zip(&batch.slots).skip(1) {
            let cells = &self.grid.shapes[self.grid.classes[ids[0]]].cells;
            let parts = own.as_chunks_mut::<WIDTH>().0.iter_mut().zip(ids.as_chunks::<WIDTH>().0);
            for (own, ids) in parts.take(batch.lanes.div_ceil(WIDTH)) {
                (0..WIDTH).for_each(|lane| own[lane] = cells[ids[lane].0 as usize % 64]);
            }
        }
        for own in &self.own[1..] {
            (0..LANES).for_each(|lane| occupied[lane] = occupied[lane] | own[lane]);
        }
        self.occupied = occupied;
    }

    /// Sets `all` to where the piece in `slot` can go in each position, less what is pruned under a `ranking`.
    #[inline(always)]
    fn destinations(
        &self,
        (batch, slot): (&Batch, usize),
        steps: ([W; 4], usize),
        ranking: Option<Ranking>,
        all: &mut [W; LANES],
    ) {
        let shape = self.shape(batch, slot);
        let overhang = if matches!(ranking, Some(Ranking::Column)) { shape.overhang } else { 0 };
        for (part, all) in all.as_chunks_mut().0.iter_mut().enumerate().take(batch.lanes.div_ceil(WIDTH)) {
            let Masks { arrived, passed, shortcuts, lower } = &self.masks;
            let [own, occupied, arrived, passed, shortcuts, lower] =
                [&self.own[slot], &self.occupied, arrived, passed, shortcuts, lower]
                    .map(|words| &words.as_chunks::<WIDTH>().0[part]);
            let [reached, commuting] = self.grid.flood(shape, (own, occupied, passed), steps);
            let skipped = |lane: usize| {
                let is_last = W::max_value().unless(own[lane] ^ arrived[lane]);
                shortcuts[lane] & is_last | commuting[lane] & lower[lane] << overhang & !is_last
            };
            *all = if ranking.is_some() { each(|lane| reached[lane] & !skipped(lane)) } else { reached };
        }
    }

    #[inline(always)]
    fn shape(&self, batch: &Batch, slot: usize) -> &Shape<W> {
        &self.grid.shapes[self.grid.classes[batch.slots[slot][0]]]
    }

    #[inline(always)]
    fn find_destinations(&mut self, batch: &Batch, ranking: Option<Ranking>) {
        self.pending[0].clear();
        let limit = if let Reach::Line(limit) = self.grid.reach { limit } else { usize::MAX };
        let mut all = [W::zero(); LANES];
        for slot in 1..self.own.len() {
            let class = PlacementId(self.grid.classes[batch.slots[slot][0]] as u32);
            for nth in 0..self.shape(batch, slot).floods.len() {
                let steps = (self.shape(batch, slot).floods[nth], limit);
                self.destinations((batch, slot), steps, ranking, &mut all);
                let mut lanes = mask(batch, |lane| !all[lane].is_zero());
                for piece in self.pending[0].grow(lanes.count_ones() as usize) {
                    let lane = lanes.trailing_zeros() as usize % LANES;
                    *piece = (LaneMove::new(class, slot, lane), all[lane]);
                    lanes &= lanes.wrapping_sub(1);
                }
            }
        }
    }

    #[inline(always)]
    fn can_leave(&self, batch: &Batch, slot: usize) -> u64 {
        let Shape { arrivals, doorways, .. } = self.shape(batch, slot);
        let own = &self.own[slot];
        let mut all = [W::zero(); LANES];
        let mut flooded = None;
        let mut leaving = 0;
        for &(threshold, way, clear) in doorways {
            let approach = match self.grid.reach {
                Reach::Line(limit) => {
                    (array::from_fn(|it| if it == way { arrivals[it] } else { W::zero() }), limit - 1)
                }
                Reach::Anywhere => (*arrivals, usize::MAX),
            };
            if flooded.replace(approach) != Some(approach) {
                self.destinations((batch, slot), approach, None, &mut all);
            }
            let arrives = |lane: usize| (all[lane] | own[lane].lowest()) & threshold != W::zero();
            leaving |=
                mask(batch, |lane| arrives(lane) & (self.occupied[lane] & !own[lane] & clear == W::zero()));
        }
        leaving
    }

    fn list_moves(&mut self) -> &[LaneMove] {
        self.simd.run(
            #[inline(always)]
            || self.list_in_rounds(),
        );
        &self.moves
    }

    /// Each round lists one destination of every piece that has any left.
    #[inline(always)]
    fn list_in_rounds(&mut self) {
        self.moves.clear();
        let [pending, rest] = &mut self.pending;
        let placements = &self.grid.placements[..];
        while !pending.is_empty() {
            let mut tail = rest.refill(pending.len());
            for (play, &(piece, bits)) in self.moves.grow(pending.len()).iter_mut().zip(&**pending) {
                *play = piece.redirected(placements[piece.to()][bits.trailing_zeros() as usize % 64], 0);
                let rest = bits & bits.wrapping_sub(&W::one());
                tail.push_if((piece, rest), !rest.is_zero());
            }
            drop(tail);
            mem::swap(pending, rest);
        }
    }
}

impl<W: Word> MoveFinder for Finder<W> {
    fn find_all(&mut self, batch: &Batch) -> &[LaneMove] {
        self.simd.run(
            #[inline(always)]
            || {
                self.occupy(batch);
                self.find_destinations(batch, None);
            },
        );
        self.list_moves()
    }

    fn find_pruned(&mut self, batch: &Batch, order: &MoveOrder, last_moves: &[LastMove]) -> &[LaneMove] {
        self.simd.run(
            #[inline(always)]
            || {
                self.occupy(batch);
                let descriptions = self.grid.descriptions(order);
                self.masks.load(descriptions, last_moves, &self.occupied);
                self.find_destinations(batch, Some(order.ranking));
            },
        );
        self.list_moves()
    }

    fn leaving(&mut self, batch: &Batch, slots: &[usize]) -> Vec<u64> {
        let mut leaving = vec![0; slots.len()];
        self.simd.run(
            #[inline(always)]
            || {
                self.occupy(batch);
                for (lanes, &slot) in leaving.iter_mut().zip(slots) {
                    *lanes = self.can_leave(batch, slot);
                }
            },
        );
        leaving
    }
}

#[inline(always)]
fn each<W: Word>(of_lane: impl Fn(usize) -> W) -> Lanes<W> {
    let mut lanes = [W::zero(); WIDTH];
    lanes.iter_mut().enumerate().for_each(|(lane, word)| *word = of_lane(lane));
    lanes
}

/// A bit for each position that passes the test.
#[inline(always)]
fn mask(batch: &Batch, test: impl Fn(usize) -> bool) -> u64 {
    (0..LANES).fold(0, |mask, lane| mask | u64::from(test(lane)) << lane) & u64::MAX >> (LANES - batch.lanes)
}
