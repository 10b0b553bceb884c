//! Evaluates how near a piece is to having room for its next steps, by one table look-up for each other piece.
//!
//! The cells that those steps need are its *lane*. A piece pays for standing in the lane, and for covering cells
//! near the first step, which draws the holes there:
//!
//! ```text
//!   . 2 .      `R` is to go up. Its first step needs the cells `1`, and its second those marked `2`.
//!   2 1 2
//!   1 R 1
//!   R R R
//! ```

use slidebox_core::engine::{Board, CellSet, PlacementId, Shift};

use super::{Evaluation, signature};
use crate::heuristic::distances::{UNREACHABLE, slides_to};
use crate::heuristic::holes::Floor;

/// The steps of the lane around which pieces make the middle niche.
const STEPS_SEEN: usize = 3;
/// A piece that needs more steps than this to leave the lane counts as stuck there.
const STUCK: u16 = 6;

/// What the parts of a position's cost weigh.
#[derive(Clone, Copy)]
pub struct Weights {
    /// Each step that remains.
    pub step: f32,
    /// A cell of the first step, times the size of the piece that covers it.
    pub lane: f32,
    /// What each later step of the lane weighs against the one before.
    pub lane_decay: f32,
    /// Each step that a piece needs to leave the lane.
    pub escape: f32,
    /// A hole that comes one cell nearer, beside the first step.
    pub hole: f32,
    /// What that weighs one cell further off.
    pub hole_decay: f32,
    /// How much more a large piece pays than single cells would, since holes pass it less easily.
    pub bulk: f32,
    /// The pieces within this many cells of the first steps make the middle niche.
    pub radius: u16,
    /// The least area of the pieces that make the finest niche, and of those that make the middle one.
    pub least_areas: [usize; 2],
    /// Pieces of at least this area count in the coarsest niche, beside the goal pieces.
    pub least_coarse_area: usize,
    /// Whether the coarsest niche is the goal pieces' total distance, and not their placements. Where they are many,
    /// their placements would give each position a niche of its own.
    pub groups_by_distance: bool,
}

/// What a piece at one placement adds to an evaluation.
#[derive(Clone, Copy)]
struct Share {
    cost: f32,
    fine: u32,
    local: u32,
    coarse: u32,
    /// Whether no gate lies between it and the next steps.
    is_relevant: bool,
}

/// The tables for one placement of the piece that leads.
pub struct Clearance {
    shares: Vec<Share>,
    /// Makes the costs of different placements comparable: with the holes in place, covered cells cost nothing.
    baseline: f32,
}

impl Clearance {
    /// For the piece at `leader`. Each step of `lane` lists cells, each with the chance that it is needed.
    pub fn new(
        board: &Board,
        floor: &Floor,
        weights: &Weights,
        leader: PlacementId,
        lane: &[Vec<(usize, f32)>],
    ) -> Self {
        let blocked = board.covered(&[leader]);
        let cells_of =
            |steps: usize| lane.iter().take(steps).flatten().map(|&(cell, _)| cell).collect::<Vec<_>>();
        let need = need(board, lane, weights.lane_decay);
        let escapes = escapes(board, &cells_of(usize::MAX), &blocked);
        let first = cells_of(1);
        let attraction = attraction(floor, &first, &blocked, weights.hole_decay);
        let nearby = floor.distances(&cells_of(STEPS_SEEN), &blocked);
        let room = floor.distances(&cells_of(STEPS_SEEN), &CellSet::EMPTY);
        let [large, near] = weights.least_areas;
        let bulk = |size: usize| 1.0 + weights.bulk * (size as f32).log2();

        let shares = board.each().map(|(id, placement)| {
            let cells = &placement.cells;
            let size = placement.cells.len();
            let sum = |field: &[f32]| cells.iter().map(|&cell| field[cell]).sum::<f32>();
            let is_leader = id == leader;
            let is_nearby = size >= near && cells.iter().any(|&cell| nearby[cell] <= weights.radius);
            let cost = weights.lane * size as f32 * sum(&need)
                + weights.escape * ((size - 1) as f32).sqrt() * f32::from(escapes[id].min(STUCK))
                + weights.hole * bulk(size) * sum(&attraction);
            Share {
                is_relevant: is_leader || cells.iter().any(|&cell| room[cell] != UNREACHABLE),
                cost: if is_leader { 0.0 } else { cost },
                fine: if is_leader || size >= large { signature(id.0, 0) } else { 0 },
                local: if is_leader || is_nearby { signature(id.0, 1) } else { 0 },
                coarse: if !is_leader && size >= weights.least_coarse_area { signature(id.0, 3) } else { 0 },
            }
        });

        let is_led_class = |id| board[leader].class == board[id].class;
        let sizes = board.start.iter().filter(|&&id| !is_led_class(id)).map(|&id| board[id].cells.len());
        let (bulks, cells) =
            sizes.fold((0.0, 0), |(bulks, cells), size| (bulks + bulk(size) * size as f32, cells + size));
        let elsewhere = (0..attraction.len())
            .filter(|cell| !first.contains(cell))
            .map(|cell| attraction[cell])
            .sum::<f32>();
        Self { shares: shares.collect(), baseline: weights.hole * elsewhere * bulks / cells.max(1) as f32 }
    }

    /// The memory of these tables, and the work of making them.
    pub fn cost(board: &Board) -> (usize, u64) {
        (board.placements.len() * size_of::<Share>(), 8 * board.placements.len() as u64)
    }

    /// Adds their cost and their niches to `evaluation`.
    #[inline]
    pub fn refine(&self, ids: impl Iterator<Item = PlacementId>, evaluation: Evaluation) -> Evaluation {
        let [mut fine, mut local, mut coarse] = evaluation.niches;
        let mut cost = evaluation.cost - self.baseline;
        for share in ids.map(|id| self.shares[id]) {
            cost += share.cost;
            fine = fine.wrapping_add(share.fine);
            local = local.wrapping_add(share.local);
            coarse = coarse.wrapping_add(share.coarse);
        }
        Evaluation { cost, niches: [fine, local, coarse], ..evaluation }
    }

    /// Whether the piece at `id` could make any difference to the next steps.
    #[inline]
    pub fn is_relevant(&self, id: PlacementId) -> bool {
        self.shares[id].is_relevant
    }

    /// What a refined `evaluation` becomes when a piece that does not lead makes a move.
    #[inline]
    pub fn update(&self, evaluation: Evaluation, shift: Shift) -> Evaluation {
        let from = self.shares[shift.from];
        let to = self.shares[shift.to];
        let [fine, local, coarse] = evaluation.niches;
        let fine = fine.wrapping_add(to.fine).wrapping_sub(from.fine);
        let local = local.wrapping_add(to.local).wrapping_sub(from.local);
        let coarse = coarse.wrapping_add(to.coarse).wrapping_sub(from.coarse);
        Evaluation {
            cost: evaluation.cost + (to.cost - from.cost),
            niches: [fine, local, coarse],
            ..evaluation
        }
    }
}

/// How soon and how surely the lane needs each cell.
fn need(board: &Board, lane: &[Vec<(usize, f32)>], decay: f32) -> Vec<f32> {
    let mut need = vec![0.0; board.floor.len()];
    for (steps, cells) in (0..).zip(lane) {
        for &(cell, chance) in cells {
            need[cell] += chance * decay.powi(steps);
        }
    }
    need
}

/// What a hole at each cell is worth to the `needed` cells, on average.
fn attraction(floor: &Floor, needed: &[usize], blocked: &CellSet, decay: f32) -> Vec<f32> {
    let mut attraction = vec![0.0; floor.neighbours.len()];
    for &cell in needed {
        let distances = floor.distances(&[cell], blocked);
        for (attraction, distance) in
            attraction.iter_mut().zip(distances).filter(|&(_, distance)| distance != UNREACHABLE)
        {
            *attraction += decay.powi(distance.into()) / (1.0 - decay) / needed.len() as f32;
        }
    }
    attraction
}

/// The steps from each placement to one that is clear of `lane`.
fn escapes(board: &Board, lane: &[usize], blocked: &CellSet) -> Vec<u16> {
    let taken = *blocked | CellSet::of(lane);
    let clear: Vec<_> = board.each().map(|(id, _)| id).filter(|&id| board.fits(id, &taken)).collect();
    slides_to(board, &clear, 1, |id| board.fits(id, blocked))
}
