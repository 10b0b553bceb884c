//! How a direct beam weighs cost against diversity. No one setting suits every board, so most are drawn at random.

use fastrand::Rng;
use slidebox_bfs::Halting;
use slidebox_bfs::runtime::Runtime;
use slidebox_core::engine::{Board, PlacementId, Space};

use super::direct::toward_goal;
use super::doors::toward_doors;
use super::{Beam, BeamResult, Penalty, Weights, branching};

/// These suit tight boards, where the holes have to be gathered for each step.
const PLAIN: Direct = Direct {
    weights: Weights {
        step: 4.0,
        lane: 0.38,
        lane_decay: 0.52,
        escape: 0.0,
        hole: 0.37,
        hole_decay: 0.88,
        bulk: 0.75,
        radius: 1,
        least_areas: [3, 2],
        least_coarse_area: usize::MAX,
        groups_by_distance: false,
    },
    penalties: [Penalty::new(2.8, 0.7), Penalty::new(2.3, 1.2), Penalty::new(3.6, 0.02)],
    novelty: Penalty::NONE,
    cohesion: 1.5,
    persistence: 1,
    seed: 0,
};
/// Novelty finds ways for the holes by itself, so they are drawn less.
const SEEKING_NOVELTY: Direct = Direct {
    weights: Weights {
        step: 7.0,
        lane: 0.7,
        lane_decay: 0.3,
        hole: 0.13,
        hole_decay: 0.81,
        bulk: 0.9,
        ..PLAIN.weights
    },
    penalties: [Penalty::new(2.5, 0.9), Penalty::new(2.1, 0.65), Penalty::new(2.7, 0.012)],
    novelty: Penalty::new(5.0, 0.2),
    cohesion: 1.4,
    persistence: 1,
    seed: 0,
};
/// A random weight is within this factor of the standard one, and a mutated weight within that of its parent.
const SPREAD: f32 = 2.2;
const MUTATION: f32 = 1.3;
/// The share of random settings that care little for diversity.
const GREEDY_SHARE: f32 = 0.25;
/// The share that care much where the large pieces are.
const CROWDING_SHARE: f64 = 0.15;
/// The share that let holes scatter, as they must where pieces pass one another in corridors.
const SCATTERING_SHARE: f32 = 0.2;
/// At most this many pieces can stand out by their size.
const MOST_OUTSIZED: usize = 5;
const MANY_AIMED: f32 = 5.0;
const MOST_AIMED: usize = 9;
/// The moves on offer along a stretch without progress. The more a board has at once, the sooner progress comes.
const PATIENCE: usize = 3000;
const LEAST_PATIENCE: usize = 80;

#[derive(Clone, Copy)]
pub struct Direct {
    weights: Weights,
    penalties: [Penalty; 3],
    novelty: Penalty,
    cohesion: f32,
    /// Multiplies the usual patience.
    persistence: usize,
    pub seed: u64,
}

impl Direct {
    pub fn standard(board: &Board, seeks_novelty: bool) -> Self {
        let mut direct = if seeks_novelty { SEEKING_NOVELTY } else { PLAIN };
        // The more pieces the goal is about, the more their distances say.
        let aimed = board.goals().iter().map(Vec::len).max().unwrap_or(1).min(MOST_AIMED) as f32;
        direct.weights.groups_by_distance = seeks_novelty && aimed >= MANY_AIMED;
        if seeks_novelty {
            direct.weights.least_coarse_area = least_outsized_area(board);
        }
        direct.weights.step *= aimed.sqrt();
        direct.weights.hole /= aimed.sqrt();
        direct.cohesion = if board.is_reversible() { direct.cohesion / aimed } else { 0.0 };
        direct
    }

    /// Anything from a greedy beam, which suits short solutions, to a diverse one, which suits mazes.
    pub fn random(board: &Board, seeks_novelty: bool, rng: &mut Rng) -> Self {
        let mut direct = Self::standard(board, seeks_novelty).varied(SPREAD, rng);
        if rng.f32() < GREEDY_SHARE {
            let greed = log_uniform(rng, 1.5, 6.0);
            for penalty in direct.penalties.iter_mut().chain([&mut direct.novelty]) {
                penalty.weight /= greed;
            }
        }
        if rng.f32() < SCATTERING_SHARE {
            direct.cohesion = 0.0;
        }
        if rng.f64() < CROWDING_SHARE {
            // Holes travel best among small pieces, so this pushes the large ones away.
            direct.weights.bulk *= log_uniform(rng, 2.0, 5.0);
            let boost = log_uniform(rng, 1.0, 4.0);
            direct.weights.hole *= boost;
            direct.weights.step *= 2.0 * boost;
        }
        let mut areas: Vec<_> = board.classes.iter().map(|class| class.area.max(2)).collect();
        areas.sort_unstable();
        areas.dedup();
        let area = |rank: usize| areas[rank.min(areas.len() - 1)];
        direct.weights.least_areas = [area(pick(rng, [1, 2, 2, 3])), area(pick(rng, [0, 1, 1]))];
        direct.weights.radius = pick(rng, [1, 1, 1, 1, 2, 3]);
        direct.weights.escape = pick(rng, [0.0, 0.0, 0.1]);
        direct.weights.hole_decay = 1.0 - log_uniform(rng, 0.07, 0.22);
        direct
    }

    /// Nearly the same, which is enough to lead to another solution.
    pub fn mutated(self, rng: &mut Rng) -> Self {
        self.varied(MUTATION, rng)
    }

    /// The same, but `persistence` times as patient.
    pub fn persistent(self, persistence: usize) -> Self {
        Self { persistence, ..self }
    }

    fn varied(mut self, factor: f32, rng: &mut Rng) -> Self {
        let Weights { step, lane, hole, bulk, .. } = &mut self.weights;
        let penalties = self.penalties.iter_mut().chain([&mut self.novelty]);
        let penalties = penalties.flat_map(|penalty| [&mut penalty.weight, &mut penalty.memory]);
        for weight in penalties.chain([step, lane, hole, bulk, &mut self.cohesion]) {
            *weight *= log_uniform(rng, factor.recip(), factor);
        }
        Self { seed: rng.u64(..), ..self }
    }

    pub fn search(
        &self,
        runtime: Runtime,
        space: &Space,
        start: &[PlacementId],
        width: usize,
        max_depth: usize,
    ) -> Halting<BeamResult> {
        let Self { weights, penalties, novelty, cohesion, persistence, seed } = *self;
        let patience = persistence * (PATIENCE / branching(space)).max(LEAST_PATIENCE);
        let beam = Beam { penalties, novelty, cohesion, max_depth, ..Beam::new(width, patience, seed) };
        let search = if space.board().is_reversible() { toward_goal } else { toward_doors };
        search(runtime, space, start, beam, weights)
    }
}

/// Pieces that are over twice as large as nearly all others seldom move, and each move changes what the others can do.
/// So a beam counts the novelty of the others afresh.
fn least_outsized_area(board: &Board) -> usize {
    let mut areas: Vec<_> = board.start.iter().map(|&id| board[id].cells.len()).collect();
    areas.sort_unstable();
    areas.iter().nth_back(MOST_OUTSIZED).map_or(usize::MAX, |area| 2 * area + 1)
}

/// A number whose logarithm is evenly spread.
pub fn log_uniform(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low * (high / low).powf(rng.f32())
}

fn pick<T: Copy, const N: usize>(rng: &mut Rng, choices: [T; N]) -> T {
    choices[rng.usize(..N)]
}
