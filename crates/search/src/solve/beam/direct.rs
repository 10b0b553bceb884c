//! The beam that heads straight for the goal, by the goal pieces' routes on the empty board.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use fastrand::Rng;
use slidebox_core::engine::{Atlas, Finish, Key, PlacementId, Shift, Space};

use super::{Arrival, Beam, Floor, Penalty, Rater, Rating, Stage, Weights, branching, entered, signature};
use crate::bounds::distances::Distances;
use crate::context::Context;
use crate::error::Halting;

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
const WANDERING_WIDTH: usize = 20;
/// With so many goal pieces that their stages would take more memory than this, distances alone rate a position.
const MOST_STAGE_BYTES: usize = 128 << 20;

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
        (*lane, *hole) = (*lane * diversity.sqrt(), *hole * diversity.sqrt().min(1.0));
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

    pub fn search<K: Key>(
        &self,
        context: &Context,
        space: &Space<K>,
        start: &[PlacementId],
        (width, max_depth): (usize, usize),
    ) -> Halting<Arrival> {
        let patience = (PATIENCE / branching(space)).max(LEAST_PATIENCE);
        let beam = Beam { width, penalties: self.penalties, seeks_novelty: false, patience, max_depth };
        approach(context, space, start, beam, self.weights)
    }
}

/// Explores for this many layers with a narrow beam. Its solutions are very long, but merge well.
pub fn wander<K: Key>(context: &Context, space: &Space<K>, layers: usize) -> Halting<Arrival> {
    let beam = Beam { max_depth: layers, ..Beam::exploring(WANDERING_WIDTH, layers) };
    approach(context, space, &space.atlas().sorted_start(), beam, Weights::EXPLORING)
}

fn approach<K: Key>(
    context: &Context,
    space: &Space<K>,
    start: &[PlacementId],
    beam: Beam,
    weights: Weights,
) -> Halting<Arrival> {
    let atlas = space.atlas();
    let (distances, (bytes, work)) = (Distances::in_steps(atlas), Stage::price(atlas));
    let mut leaders = 0;
    distances.each_nearest(start, |id| {
        leaders += atlas.classes[atlas.placement(id).class].placements.len();
    });
    let has_stages = leaders * bytes <= MOST_STAGE_BYTES;
    let _lease = context.memory.reserve(if has_stages { leaders * bytes } else { 0 })?;
    let stages = atlas.placements.iter().filter(|_| has_stages).map(|_| OnceLock::new()).collect();
    let mut rater = Approach { atlas, floor: Floor::new(atlas), weights, distances, stages };
    let arrival = beam.search(context, space, start, &mut rater)?;
    let built = rater.stages.iter().filter_map(OnceLock::get).count() as u64;
    Ok(Arrival { work: arrival.work + built * work, ..arrival })
}

/// Rates a position by the goal pieces' distances, and by the room for the one that has farthest to go.
struct Approach<'a> {
    atlas: &'a Atlas,
    floor: Floor,
    weights: Weights,
    distances: Distances,
    /// By the placement of that piece.
    stages: Vec<OnceLock<Stage>>,
}

impl Approach<'_> {
    /// The lane of all the shortest routes from `leader`, with an even chance of each way at each fork.
    fn lane(&self, leader: PlacementId) -> Vec<Vec<(usize, f32)>> {
        let (atlas, mut lane) = (self.atlas, Vec::new());
        let mut chances = BTreeMap::from([(leader, 1.0)]);
        while !chances.is_empty() {
            let mut cells = BTreeMap::new();
            for (from, chance) in std::mem::take(&mut chances) {
                let steps = atlas.placement(from).steps.into_iter().flatten();
                let onward: Vec<_> =
                    steps.filter(|&to| self.distances.of(to) < self.distances.of(from)).collect();
                for &to in &onward {
                    let chance = chance / onward.len() as f32;
                    *chances.entry(to).or_default() += chance;
                    entered(atlas, Shift { from, to })
                        .for_each(|cell| *cells.entry(cell).or_default() += chance);
                }
                if let Finish::Exit { doorways, .. } = &atlas.finish {
                    let ahead =
                        doorways.iter().filter(|doorway| doorway.from == from).flat_map(|it| &it.clear);
                    cells.extend(ahead.map(|&cell| (cell, chance)));
                }
            }
            lane.push(cells.into_iter().collect());
        }
        lane
    }
}

impl Rater for Approach<'_> {
    fn rate(&self, ids: &[PlacementId]) -> Option<Rating> {
        let (mut steps, mut coarse, mut farthest) = (0, 0_u32, (0, 0));
        self.distances.each_nearest(ids, |id| {
            steps += u32::from(self.distances.of(id));
            coarse = coarse.wrapping_add(signature(id, 2));
            farthest = farthest.max((self.distances.of(id), id));
        });
        // At an exit, no steps to go is not yet the end.
        let rating = Rating { cost: self.weights.step * steps as f32, to_go: steps + 1, niches: [coarse; 3] };
        let leader = farthest.1;
        let build = || Stage::new(self.atlas, &self.floor, &self.weights, &[leader], &self.lane(leader));
        Some(
            self.stages
                .get(leader as usize)
                .map_or(rating, |stage| stage.get_or_init(build).refine(ids, rating)),
        )
    }
}
