//! The beam for boards whose pieces leave by doors. It goes by the pieces that are left, and by what is in their way.

use std::sync::OnceLock;

use pathfinding::directed::dijkstra::{build_path, dijkstra_all};
use slidebox_bfs::Halting;
use slidebox_bfs::runtime::Runtime;
use slidebox_core::engine::{Board, CellSet, Doorway, PlacementId, Shift, Space};

use super::{Beam, BeamResult, Evaluation, Evaluator, Finishing, Weights, signature};
use crate::heuristic::distances::Distances;

/// A piece is rated by its lanes to this many of its nearest doorways.
const MOST_LANES: usize = 3;
/// What a piece whose lanes are full of others costs, in units of [`Weights::lane`].
const BLOCKED: f32 = 10.0;
/// The units of work for each placement that the search for a piece's lanes meets.
const WORK_PER_PLACEMENT: u64 = 10;

pub fn toward_doors(
    runtime: Runtime,
    space: &Space,
    start: &[PlacementId],
    beam: Beam,
    weights: Weights,
) -> Halting<BeamResult> {
    let board = space.board();
    let words = board.floor.len().div_ceil(64);
    let _lease = runtime.memory.reserve(board.placements.len() * (48 + MOST_LANES * 8 * words))?;
    let toll = |cells: usize| BLOCKED * weights.lane * (1.0 - weights.lane_decay.powi(cells as i32));
    let mut evaluator = DoorEvaluator {
        board,
        weights,
        distances: Distances::in_moves(board),
        tolls: (0..=board.floor.len()).map(toll).collect(),
        words,
        lanes: board.placements.iter().map(|_| OnceLock::new()).collect(),
    };
    let result = beam.search(runtime, &space.eager(), start, &mut evaluator, Finishing::Ends)?;
    let built = evaluator.lanes.iter().filter_map(OnceLock::get).count();
    Ok(BeamResult { work: result.work + (built * board.floor.len()) as u64 * WORK_PER_PLACEMENT, ..result })
}

struct DoorEvaluator<'a> {
    board: &'a Board,
    weights: Weights,
    distances: Distances,
    /// By the cells of a lane that other pieces cover. The last to be cleared counts most.
    tolls: Vec<f32>,
    /// The words in a set of cells.
    words: usize,
    /// By placement, the cells that each of its lanes needs, end to end.
    lanes: Vec<OnceLock<Vec<u64>>>,
}

impl DoorEvaluator<'_> {
    /// Shortest ways out of the empty board.
    fn find_lanes(&self, from: PlacementId) -> Vec<u64> {
        let board = self.board;
        let tree = dijkstra_all(&from, |&id| board[id].steps.into_iter().flatten().map(|to| (to, 1)));
        let steps_to = |doorway: &Doorway| tree.get(&doorway.from).map_or(0, |&(_, steps)| steps);
        let is_reached = |doorway: &&Doorway| doorway.from == from || tree.contains_key(&doorway.from);
        let mut doorways: Vec<_> = board.doorways().iter().filter(is_reached).collect();
        doorways.sort_by_key(|doorway| steps_to(doorway));
        let lane = |doorway: &&Doorway| {
            let swept: CellSet =
                board.covered(&build_path(&doorway.from, &tree)) | CellSet::of(&doorway.clear);
            (swept - board.covered(&[from])).0.into_iter().take(self.words)
        };
        doorways.iter().take(MOST_LANES).flat_map(lane).collect()
    }

    /// The covered cells in the clearest lane of the piece at `id`.
    #[inline]
    fn blocked(&self, id: PlacementId, covered: &CellSet) -> usize {
        let lanes = self.lanes[id].get_or_init(|| self.find_lanes(id)).chunks_exact(self.words);
        let overlap = |lane: &[u64]| lane.iter().zip(&covered.0).map(|(a, b)| (a & b).count_ones()).sum();
        lanes.map(overlap).min().unwrap_or(0_u32) as usize
    }
}

impl Evaluator for DoorEvaluator<'_> {
    type Summary = CellSet;

    fn summarise(&self, ids: &[PlacementId]) -> CellSet {
        self.board.covered(ids)
    }

    fn after(&self, covered: &CellSet, ids: &[PlacementId], shift: Shift) -> Option<Evaluation> {
        let board = self.board;
        let mut covered = *covered;
        board.cover(shift.from, &mut covered, false);
        board.cover(shift.to, &mut covered, true);
        let mut to_go = 0;
        let mut tolls = 0.0;
        let mut gone = 0_u32;
        let mut large = 0_u32;
        for id in shift.applied_to(ids) {
            if board.is_gone(id) {
                gone = gone.wrapping_add(signature(id.0, 2));
                continue;
            }
            if board.must_leave(id) {
                to_go += u32::from(self.distances.of(id));
                tolls += self.tolls[self.blocked(id, &covered)];
            }
            if board[id].cells.len() >= self.weights.least_areas[0] {
                large = large.wrapping_add(signature(id.0, 0));
            }
        }
        let niches = [gone.wrapping_add(large), gone ^ 1, gone];
        Some(Evaluation { cost: self.weights.step * to_go as f32 + tolls, to_go, niches })
    }

    fn work(&self) -> u64 {
        (self.board.start.len() * self.words) as u64 / 2
    }
}
