//! The beam that heads straight for the goal, by the goal pieces' routes on the empty board.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use slidebox_bfs::Halting;
use slidebox_bfs::runtime::Runtime;
use slidebox_core::engine::{Board, PlacementId, Shift, Space};
use smallvec::SmallVec;

use super::{Beam, BeamResult, Clearance, Evaluation, Evaluator, Finishing, Weights, signature};
use crate::heuristic::distances::Distances;
use crate::heuristic::holes::{Floor, entered};

/// With so many goal pieces that their clearances would take more memory than this, distances alone evaluate a position.
const MOST_CLEARANCE_BYTES: usize = 128 << 20;

pub fn toward_goal(
    runtime: Runtime,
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
    let _lease = runtime.memory.reserve(if has_clearances { leaders * bytes } else { 0 })?;
    let clearances = board.placements.iter().filter(|_| has_clearances).map(|_| OnceLock::new()).collect();
    let roles = roles(board, &distances);
    let mut evaluator =
        GoalEvaluator { board, floor: Floor::new(board), weights, distances, roles, clearances };
    let result = beam.search(runtime, space, start, &mut evaluator, Finishing::Ends)?;
    let built = evaluator.clearances.iter().filter_map(OnceLock::get).count() as u64;
    Ok(BeamResult { work: result.work + built * work, ..result })
}

/// What the goal asks of a class.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Nothing,
    /// A target for each of its pieces.
    All,
    /// Fewer targets than that, for whichever are nearest.
    Nearest,
}

/// By placement.
fn roles(board: &Board, distances: &Distances) -> Vec<Role> {
    let mut targets = vec![0; board.classes.len()];
    distances.each_nearest(&board.sorted_start(), |id| targets[board[id].class] += 1);
    let role = |class: usize| match targets[class] {
        0 => Role::Nothing,
        count if count == board.classes[class].pieces => Role::All,
        _ => Role::Nearest,
    };
    board.placements.iter().map(|placement| role(placement.class)).collect()
}

/// Evaluates a position by the goal pieces' distances, and by the room for the one that has farthest to go.
struct GoalEvaluator<'a> {
    board: &'a Board,
    floor: Floor,
    weights: Weights,
    distances: Distances,
    roles: Vec<Role>,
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

struct Summary {
    evaluation: Evaluation,
    /// The goal piece that has farthest to go.
    leader: PlacementId,
}

impl Evaluator for GoalEvaluator<'_> {
    type Summary = Summary;

    fn summarise(&self, ids: &[PlacementId]) -> Summary {
        let mut steps = 0;
        let mut coarse = 0_u32;
        let mut farthest = (0, PlacementId(0));
        self.distances.each_nearest(ids, |id| {
            steps += u32::from(self.distances.of(id));
            coarse = coarse.wrapping_add(signature(id.0, 2));
            farthest = farthest.max((self.distances.of(id), id));
        });
        if self.weights.groups_by_distance {
            coarse = signature(steps + 1, 2);
        }
        // At an exit, no steps to go is not yet the end.
        let plain =
            Evaluation { cost: self.weights.step * steps as f32, to_go: steps + 1, niches: [coarse; 3] };
        let leader = farthest.1;
        let build = || Clearance::new(self.board, &self.floor, &self.weights, leader, &self.lane(leader));
        let clearance = self.clearances.get(leader.0 as usize).map(|clearance| clearance.get_or_init(build));
        let evaluation = clearance.map_or(plain, |clearance| clearance.refine(ids.iter().copied(), plain));
        Summary { evaluation, leader }
    }

    #[inline]
    fn after(&self, summary: &Summary, ids: &[PlacementId], shift: Shift) -> Option<Evaluation> {
        let Summary { mut evaluation, leader } = *summary;
        let role = self.roles[shift.from];
        if role != Role::Nothing {
            let rank = |id| (self.distances.of(id), id);
            if role == Role::Nearest || shift.from == leader || rank(shift.to) > rank(leader) {
                let ids: SmallVec<[_; 64]> = shift.applied_to(ids).collect();
                return Some(self.summarise(&ids).evaluation);
            }
            let steps = i32::from(self.distances.of(shift.to)) - i32::from(self.distances.of(shift.from));
            let to_go = evaluation.to_go.wrapping_add_signed(steps);
            let [before, after] = if self.weights.groups_by_distance {
                [evaluation.to_go, to_go]
            } else {
                [shift.from.0, shift.to.0]
            };
            let change = signature(after, 2).wrapping_sub(signature(before, 2));
            evaluation.cost += self.weights.step * steps as f32;
            evaluation.to_go = to_go;
            evaluation.niches = evaluation.niches.map(|niche| niche.wrapping_add(change));
        }
        let clearance = self.clearances.get(leader.0 as usize).and_then(OnceLock::get);
        let Some(clearance) = clearance else { return Some(evaluation) };
        // Pieces in other rooms stay still, since they would only multiply the positions.
        let may_move = role != Role::Nothing || shift.from == shift.to || clearance.is_relevant(shift.from);
        may_move.then(|| clearance.update(evaluation, shift))
    }
}
