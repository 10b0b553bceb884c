//! The beam that heads straight for the goal, by the goal pieces' routes on the empty board.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use fastrand::Rng;
use slidebox_core::engine::{Board, PlacementId, Shift, Space};

use super::{
    Beam, BeamResult, Clearance, Evaluation, Evaluator, Floor, Penalty, Weights, branching, entered,
    signature,
};
use crate::error::Halting;
use crate::heuristic::distances::Distances;
use crate::store::Resources;

const WEIGHTS: Weights = Weights {
    step: 2.8,
    lane: 0.35,
    lane_decay: 0.5,
    escape: 0.0,
    hole: 0.35,
    hole_decay: 0.9,
    bulk: 0.45,
    radius: 1,
};
const PENALTIES: [Penalty; 3] = [Penalty::new(1.5, 0.4), Penalty::new(1.7, 2.5), Penalty::new(2.2, 0.012)];
/// The moves on offer along a stretch without progress. The more a board has at once, the sooner progress comes.
const PATIENCE: usize = 2000;
const LEAST_PATIENCE: usize = 40;
const NOVELTY_WIDTH: usize = 20;
/// With so many goal pieces that their clearances would take more memory than this, distances alone evaluate a position.
const MOST_CLEARANCE_BYTES: usize = 128 << 20;

/// How a direct beam weighs cost against diversity. No one setting suits every board.
#[derive(Clone, Copy)]
pub struct Direct {
    weights: Weights,
    penalties: [Penalty; 3],
}

impl Direct {
    pub const STANDARD: Self = Self { weights: WEIGHTS, penalties: PENALTIES };

    /// Anything from a greedy beam, which suits short solutions, to a diverse one, which suits mazes.
    pub fn random(rng: &mut Rng) -> Self {
        let mut direct = Self::STANDARD.mutated(rng);
        let diversity = (3.0 * rng.f32() - 1.5).exp2();
        direct.penalties[1..].iter_mut().for_each(|penalty| penalty.weight *= diversity);
        let Weights { lane, hole, hole_decay, radius, .. } = &mut direct.weights;
        *lane = *lane * diversity.sqrt();
        *hole = *hole * diversity.sqrt().min(1.0);
        *hole_decay -= rng.choice([0.0, 0.0, 0.07, 0.14]).unwrap_or(0.0);
        *radius = rng.choice([1, 1, 2, 3, 4]).unwrap_or(1);
        direct
    }

    /// Nearly the same, which is enough to lead to another solution.
    pub fn mutated(mut self, rng: &mut Rng) -> Self {
        let Weights { lane, hole, bulk, .. } = &mut self.weights;
        let penalties = self.penalties.iter_mut().flat_map(|it| [&mut it.weight, &mut it.memory]);
        for weight in penalties.chain([lane, hole, bulk]) {
            *weight *= (0.8 * (rng.f32() - 0.5)).exp2();
        }
        self
    }

    pub fn search(
        &self,
        resources: Resources,
        space: &Space,
        start: &[PlacementId],
        (width, max_depth): (usize, usize),
    ) -> Halting<BeamResult> {
        let patience = (PATIENCE / branching(space)).max(LEAST_PATIENCE);
        let beam = Beam { width, penalties: self.penalties, seeks_novelty: false, patience, max_depth };
        toward_goal(resources, space, start, beam, self.weights)
    }
}

/// Explores for this many layers with a narrow beam. Its solutions are very long, but merge well.
pub fn seek_novelty(resources: Resources, space: &Space, layers: usize) -> Halting<BeamResult> {
    let beam = Beam { max_depth: layers, ..Beam::exploring(NOVELTY_WIDTH, layers) };
    toward_goal(resources, space, &space.board().sorted_start(), beam, Weights::EXPLORING)
}

fn toward_goal(
    resources: Resources,
    space: &Space,
    start: &[PlacementId],
    beam: Beam,
    weights: Weights,
) -> Halting<BeamResult> {
    let board = space.board();
    let distances = Distances::in_steps(board);
    let (bytes, work) = Clearance::cost(board);
    let mut leaders = 0;
    distances.each_nearest(start, |id| leaders += board.classes[board[id].class].placements().len());
    let has_clearances = leaders * bytes <= MOST_CLEARANCE_BYTES;
    let _lease = resources.memory.reserve(if has_clearances { leaders * bytes } else { 0 })?;
    let clearances = board.placements.iter().filter(|_| has_clearances).map(|_| OnceLock::new()).collect();
    let mut evaluator = GoalEvaluator { board, floor: Floor::new(board), weights, distances, clearances };
    let result = beam.search(resources, space, start, &mut evaluator)?;
    let built = evaluator.clearances.iter().filter_map(OnceLock::get).count() as u64;
    Ok(BeamResult { work: result.work + built * work, ..result })
}

/// Evaluates a position by the goal pieces' distances, and by the room for the one that has farthest to go.
struct GoalEvaluator<'a> {
    board: &'a Board,
    floor: Floor,
    weights: Weights,
    distances: Distances,
    /// By the placement of that piece.
    clearances: Vec<OnceLock<Clearance>>,
}

impl GoalEvaluator<'_> {
    /// The lane of all the shortest routes from `leader`, with an even chance of each way at each fork.
    fn lane(&self, leader: PlacementId) -> Vec<Vec<(usize, f32)>> {
        let board = self.board;
        let mut lane = Vec::new();
        let mut chances = BTreeMap::from([(leader, 1.0)]);
        while !chances.is_empty() {
            let mut cells = BTreeMap::new();
            for (from, chance) in std::mem::take(&mut chances) {
                let steps = board[from].steps.into_iter().flatten();
                let onward: Vec<_> =
                    steps.filter(|&to| self.distances.of(to) < self.distances.of(from)).collect();
                for &to in &onward {
                    let chance = chance / onward.len() as f32;
                    *chances.entry(to).or_default() += chance;
                    entered(board, Shift { from, to })
                        .for_each(|cell| *cells.entry(cell).or_default() += chance);
                }
                let ahead =
                    board.doorways().iter().filter(|doorway| doorway.from == from).flat_map(|it| &it.clear);
                cells.extend(ahead.map(|&cell| (cell, chance)));
            }
            lane.push(cells.into_iter().collect());
        }
        lane
    }
}

impl Evaluator for GoalEvaluator<'_> {
    fn evaluate(&self, ids: &[PlacementId]) -> Option<Evaluation> {
        let mut steps = 0;
        let mut coarse = 0_u32;
        let mut farthest = (0, PlacementId(0));
        self.distances.each_nearest(ids, |id| {
            steps += u32::from(self.distances.of(id));
            coarse = coarse.wrapping_add(signature(id.0, 2));
            farthest = farthest.max((self.distances.of(id), id));
        });
        // At an exit, no steps to go is not yet the end.
        let evaluation =
            Evaluation { cost: self.weights.step * steps as f32, to_go: steps + 1, niches: [coarse; 3] };
        let leader = farthest.1;
        let build = || Clearance::new(self.board, &self.floor, &self.weights, &[leader], &self.lane(leader));
        let Some(clearance) = self.clearances.get(leader.0 as usize) else { return Some(evaluation) };
        Some(clearance.get_or_init(build).refine(ids, evaluation))
    }
}
