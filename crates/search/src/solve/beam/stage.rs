//! Rates how near a piece is to having room for its next steps, by one table look-up for each other piece.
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

use slidebox_core::engine::{Atlas, PlacementId, Reach, Shift};

use super::{Floor, Rating, signature};
use crate::bounds::distances::{UNREACHABLE, spread};

/// Pieces of this many cells or more make the finest niche.
const LARGE: usize = 3;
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
}

impl Weights {
    /// For a beam that explores: it hardly cares where the holes are.
    pub const EXPLORING: Self = Self {
        step: 1.0,
        lane: 0.0,
        lane_decay: 0.0,
        escape: 0.0,
        hole: 0.0,
        hole_decay: 0.0,
        bulk: 0.0,
        radius: 0,
    };
}

/// What a piece at one placement adds to a rating.
#[derive(Clone, Copy)]
struct Share {
    cost: f32,
    fine: u32,
    local: u32,
}

/// The tables for one arrangement of the pieces that lead.
pub struct Stage {
    shares: Vec<Share>,
    /// Makes the costs of different stages comparable: with the holes in place, covered cells cost nothing.
    baseline: f32,
}

impl Stage {
    /// For the pieces at `leaders`. Each step of `lane` lists cells, each with the chance that it is needed.
    pub fn new(
        atlas: &Atlas,
        floor: &Floor,
        weights: &Weights,
        leaders: &[PlacementId],
        lane: &[Vec<(usize, f32)>],
    ) -> Self {
        let is_led = Floor::covered(atlas, leaders);
        let cells_of =
            |steps: usize| lane.iter().take(steps).flatten().map(|&(cell, _)| cell).collect::<Vec<_>>();
        let (need, escapes) =
            (need(atlas, lane, weights.lane_decay), escapes(atlas, &cells_of(usize::MAX), &is_led));
        let first = cells_of(1);
        let pull = pull(floor, &first, &is_led, weights.hole_decay);
        let nearby = floor.distances(&cells_of(STEPS_SEEN), &is_led);
        let bulk = |size: usize| 1.0 + weights.bulk * (size as f32).log2();

        let shares = (0..).zip(&atlas.placements).map(|(id, placement)| {
            let (cells, size) = (&placement.cells, placement.cells.len());
            let sum = |field: &[f32]| cells.iter().map(|&cell| field[cell]).sum::<f32>();
            let is_leader = leaders.contains(&id);
            let is_nearby = size > 1 && cells.iter().any(|&cell| nearby[cell] <= weights.radius);
            let cost = weights.lane * size as f32 * sum(&need)
                + weights.escape * ((size - 1) as f32).sqrt() * f32::from(escapes[id as usize].min(STUCK))
                + weights.hole * bulk(size) * sum(&pull);
            Share {
                cost: if is_leader { 0.0 } else { cost },
                fine: if is_leader || size >= LARGE { signature(id, 0) } else { 0 },
                local: if is_leader || is_nearby { signature(id, 1) } else { 0 },
            }
        });

        let is_led_class =
            |id| leaders.iter().any(|&leader| atlas.placement(leader).class == atlas.placement(id).class);
        let sizes =
            atlas.start.iter().filter(|&&id| !is_led_class(id)).map(|&id| atlas.placement(id).cells.len());
        let (bulks, cells) =
            sizes.fold((0.0, 0), |(bulks, cells), size| (bulks + bulk(size) * size as f32, cells + size));
        let elsewhere =
            (0..pull.len()).filter(|cell| !first.contains(cell)).map(|cell| pull[cell]).sum::<f32>();
        Self { shares: shares.collect(), baseline: weights.hole * elsewhere * bulks / cells.max(1) as f32 }
    }

    /// The memory of a stage, and the work of making one.
    pub fn price(atlas: &Atlas) -> (usize, u64) {
        (atlas.placements.len() * size_of::<Share>(), 8 * atlas.placements.len() as u64)
    }

    /// Adds this stage's cost and its two niches to `rating`.
    #[inline]
    pub fn refine(&self, ids: &[PlacementId], rating: Rating) -> Rating {
        let [mut fine, mut local, coarse] = rating.niches;
        let mut cost = rating.cost - self.baseline;
        for share in ids.iter().map(|&id| self.shares[id as usize]) {
            (cost, fine, local) =
                (cost + share.cost, fine.wrapping_add(share.fine), local.wrapping_add(share.local));
        }
        Rating { cost, niches: [fine, local, coarse], ..rating }
    }
}

/// The cells that a step newly covers.
pub fn entered(atlas: &Atlas, step: Shift) -> impl Iterator<Item = usize> {
    let own = &atlas.placement(step.from).cells;
    atlas.placement(step.to).cells.iter().copied().filter(|cell| own.binary_search(cell).is_err())
}

/// How soon and how surely the lane needs each cell.
fn need(atlas: &Atlas, lane: &[Vec<(usize, f32)>], decay: f32) -> Vec<f32> {
    let mut need = vec![0.0; atlas.floor.len()];
    for (steps, cells) in (0..).zip(lane) {
        for &(cell, chance) in cells {
            need[cell] += chance * decay.powi(steps);
        }
    }
    need
}

/// What a hole at each cell is worth to the `needed` cells, on average.
fn pull(floor: &Floor, needed: &[usize], is_blocked: &[bool], decay: f32) -> Vec<f32> {
    let mut pull = vec![0.0; is_blocked.len()];
    for &cell in needed {
        let distances = floor.distances(&[cell], is_blocked);
        for (pull, distance) in
            pull.iter_mut().zip(distances).filter(|&(_, distance)| distance != UNREACHABLE)
        {
            *pull += decay.powi(distance.into()) / (1.0 - decay) / needed.len() as f32;
        }
    }
    pull
}

/// The steps from each placement to one that is clear of `lane`.
fn escapes(atlas: &Atlas, lane: &[usize], is_blocked: &[bool]) -> Vec<u16> {
    let mut is_taken = is_blocked.to_vec();
    for &cell in lane {
        is_taken[cell] = true;
    }
    let avoids = |id, marked: &[bool]| !atlas.placement(id).cells.iter().any(|&cell| marked[cell]);
    let clear = (0..atlas.placements.len() as PlacementId).filter(|&id| avoids(id, &is_taken));
    spread(atlas, clear.collect(), Reach::Line(1), |id| avoids(id, is_blocked))
}
