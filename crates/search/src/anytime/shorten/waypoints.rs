//! Evaluates a position by its distance to the positions of a known path.
//!
//! Toward the goal, most pieces have nowhere to be. Toward a *waypoint* every piece has a destination, so
//! distance says far more. The cost is the least, over a window of waypoints, of the estimated distance there plus
//! the path's moves from there on. The window slides along as the beam advances.
#![expect(clippy::inline_always, reason = "only inlined code is compiled for the CPU chosen at run time")]

use fastrand::Rng;
use slidebox_core::engine::{Board, PlacementId, Reach, Shift};

use crate::anytime::beam::{Evaluation, Evaluator, log_uniform, signature};
use crate::heuristic::distances::slides_to;

/// The waypoints in view. Their distances lie side by side, so that they are added up together.
const WINDOW: usize = 32;
/// How many of them stay behind the beam's leader.
const BEHIND: usize = 8;
/// Distances are in this many parts of a move.
const UNIT: f32 = 8.0;

/// How to follow a path.
#[derive(Clone, Copy)]
pub struct Guidance {
    /// The moves between waypoints.
    pub stride: usize,
    /// The moves that it takes to put a domino where it belongs. The fewer, the more corners are cut.
    misplaced: f32,
    /// What a single cell weighs against a domino.
    single: f32,
}

impl Guidance {
    /// For a path of this length. The stride is anything from one move to so many that the whole path is in view.
    pub fn random(rng: &mut Rng, length: usize) -> Self {
        let stride = (2.0 + length as f32 / (WINDOW - BEHIND) as f32).powf(rng.f32().powi(2)) as usize;
        Self { stride, misplaced: log_uniform(rng, 4.0, 12.0), single: log_uniform(rng, 0.4, 1.8) }
    }
}

pub struct Waypoints<'a> {
    board: &'a Board,
    guidance: Guidance,
    /// Each with the moves of the path up to it.
    positions: Vec<(usize, Vec<PlacementId>)>,
    /// The first waypoint in view. Waypoint `n` has place `n % WINDOW`.
    first: usize,
    /// By placement, what a piece there adds to the distance to each waypoint in view.
    distances: Vec<[u16; WINDOW]>,
    /// The moves from each waypoint in view to the last one in view.
    onward: [u16; WINDOW],
    /// By placement; 0 for small pieces.
    signatures: Vec<u32>,
    /// The depth of the positions that are being evaluated.
    depth: usize,
    /// The moves of the path up to the farthest waypoint that the leader has aimed for.
    pub reached: usize,
}

impl<'a> Waypoints<'a> {
    /// Along `path`, which sets out from the ascending placements `start`.
    pub fn new(board: &'a Board, guidance: Guidance, start: &[PlacementId], path: &[Shift]) -> Self {
        let mut waypoints = vec![(0, start.to_vec())];
        let mut ids = start.to_vec();
        for stretch in path.chunks(guidance.stride) {
            Shift::apply_all(stretch, &mut ids);
            waypoints.push((waypoints[waypoints.len() - 1].0 + stretch.len(), ids.clone()));
        }
        let signatures = board.each().map(|(id, it)| if it.cells.len() > 2 { signature(id.0, 0) } else { 0 });
        let mut evaluator = Self {
            board,
            guidance,
            positions: waypoints,
            first: 0,
            distances: vec![[0; WINDOW]; board.placements.len()],
            onward: [0; WINDOW],
            signatures: signatures.collect(),
            depth: 1,
            reached: 0,
        };
        (0..WINDOW).for_each(|waypoint| evaluator.load(waypoint));
        evaluator
    }

    /// The memory that following a path of this length may take.
    pub fn bytes(board: &Board, length: usize) -> usize {
        board.placements.len() * size_of::<[u16; WINDOW + 2]>()
            + length * (size_of_val(&board.start[..]) + 32)
    }

    /// The moves of the path up to this position, if it is a waypoint.
    pub fn moves_to(&self, ids: &[PlacementId]) -> Option<usize> {
        self.positions.iter().rfind(|(_, waypoint)| waypoint == ids).map(|&(moves, _)| moves)
    }

    /// Past the end of the path, the last waypoint repeats.
    fn waypoint(&self, index: usize) -> &(usize, Vec<PlacementId>) {
        &self.positions[index.min(self.positions.len() - 1)]
    }

    fn load(&mut self, waypoint: usize) {
        let steps = slides_to(self.board, &self.waypoint(waypoint).1, 1, |_| true);
        // Where a move can cover many cells, only the first of them counts in full.
        let further = if self.board.reach == Reach::Line(1) { 1.0 } else { 0.5 };
        for ((distances, steps), placement) in
            self.distances.iter_mut().zip(steps).zip(&self.board.placements)
        {
            let weight = match placement.cells.len() {
                1 => self.guidance.single,
                size => (size as f32 / 2.0).sqrt(),
            };
            let moves = self.guidance.misplaced * weight * (1.0 + further * (f32::from(steps) - 1.0));
            distances[waypoint % WINDOW] = if steps == 0 { 0 } else { (UNIT * moves).ceil() as u16 };
        }
        for index in self.first..self.first + WINDOW {
            let moves = self.waypoint(self.first + WINDOW - 1).0 - self.waypoint(index).0;
            self.onward[index % WINDOW] = (UNIT * moves as f32) as u16;
        }
    }

    /// The most promising waypoint, and the estimated distance to it.
    #[inline(always)]
    fn aim(&self, totals: &[u16; WINDOW]) -> (usize, u16) {
        // The place goes below the total, so that one minimum finds both.
        let mut best = u32::MAX;
        for (place, &total) in totals.iter().enumerate() {
            best = best.min(u32::from(total) << 16 | place as u32);
        }
        let least = (best >> 16) as u16;
        let place = best as usize % WINDOW;
        (
            self.first + (place + WINDOW - self.first % WINDOW) % WINDOW,
            least.saturating_sub(self.onward[place]),
        )
    }
}

pub struct Summary {
    /// For each waypoint in view, the estimated moves to it and on from there.
    totals: [u16; WINDOW],
    fine: u32,
}

impl Evaluator for Waypoints<'_> {
    type Summary = Summary;

    #[inline(always)]
    fn summarise(&self, ids: &[PlacementId]) -> Summary {
        let mut totals = self.onward;
        for distances in ids.iter().map(|&id| &self.distances[id]) {
            for (total, distance) in totals.iter_mut().zip(distances) {
                *total = total.saturating_add(*distance);
            }
        }
        Summary { totals, fine: ids.iter().fold(0, |sum, &id| sum.wrapping_add(self.signatures[id])) }
    }

    /// A position that is a waypoint has a known solution, and the length of that is what it has to go.
    #[inline(always)]
    fn after(&self, summary: &Summary, _: &[PlacementId], shift: Shift) -> Option<Evaluation> {
        let from = &self.distances[shift.from];
        let to = &self.distances[shift.to];
        let mut totals = summary.totals;
        for place in 0..WINDOW {
            totals[place] = totals[place].saturating_sub(from[place]).saturating_add(to[place]);
        }
        let (waypoint, distance) = self.aim(&totals);
        let onward = self.waypoint(usize::MAX).0 - self.waypoint(waypoint).0;
        let fine =
            summary.fine.wrapping_add(self.signatures[shift.to]).wrapping_sub(self.signatures[shift.from]);
        Some(Evaluation {
            cost: onward as f32 + f32::from(distance) / UNIT,
            to_go: if distance == 0 { (self.depth + onward) as u32 } else { u32::MAX },
            niches: [fine, 0, signature(waypoint as u32, 3)],
        })
    }

    fn work(&self) -> u64 {
        2
    }

    fn follow(&mut self, depth: usize, leader: &[PlacementId]) -> u64 {
        let (waypoint, _) = self.aim(&self.summarise(leader).totals);
        self.depth = depth + 1;
        self.reached = self.reached.max(self.waypoint(waypoint).0);
        let mut work = 0;
        while self.first + BEHIND < waypoint && self.first + WINDOW < self.positions.len() {
            self.first += 1;
            self.load(self.first + WINDOW - 1);
            work += 2 * self.distances.len() as u64;
        }
        work
    }
}
