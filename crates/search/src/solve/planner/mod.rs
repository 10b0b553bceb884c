//! Finds some solution where a direct beam spends itself on moves that do not matter.
//!
//! Each round plans for the largest pieces in an [`abstraction`], and a beam makes as much of that plan real as
//! it can. A step that fails costs more in later plans, which then go round it.

mod abstraction;
mod refinement;


use fastrand::Rng;
use slidebox_core::engine::{Board, PlacementId, Shift, Space};

use self::abstraction::Abstraction;
use self::refinement::Refinement;
use super::beam::{Beam, Clearance, Finishing, Penalty, Weights};
use super::holes::Floor;
use crate::error::Halting;
use crate::heuristic::distances::Distances;
use crate::store::Resources;

const WEIGHTS: Weights = Weights {
    step: 30.0,
    lane: 0.3,
    lane_decay: 0.85,
    escape: 0.1,
    hole: 0.3,
    hole_decay: 0.92,
    bulk: 0.2,
    radius: 3, least_areas: [3, 2],
};
const PENALTIES: [Penalty; 3] = [Penalty::NONE, Penalty::new(3.0, 1.0), Penalty::new(1.0, 0.0)];
/// The layers that a beam may go without progress as it gathers holes, and as it looks for a roundabout way.
const GATHERING: usize = 60;
const EXPLORING: usize = 15;
/// An attempt is given up after this many rounds that bring the goal pieces no nearer than before.
const PATIENCE: usize = 40;

/// One attempt after another, each wider than the last.
pub struct Planner {
    floor: Floor,
    distances: Distances,
    /// How many pieces it plans for, besides those of the goal.
    obstacles: usize,
    width: usize,
    attempt: Attempt,
    has_restarted: bool,
}

struct Attempt {
    abstraction: Abstraction,
    /// The moves of each round.
    rounds: Vec<Vec<Shift>>,
    /// Where they end, ascending.
    position: Vec<PlacementId>,
    least_distance: u32,
    rounds_in_vain: usize,
    /// The rounds since one made a step.
    failures: usize,
}

impl Attempt {
    fn new(board: &Board, obstacles: usize) -> Self {
        Self {
            abstraction: Abstraction::new(board, obstacles),
            rounds: Vec::new(),
            position: board.sorted_start(),
            least_distance: u32::MAX,
            rounds_in_vain: 0,
            failures: 0,
        }
    }

    fn advance(&mut self, moves: Vec<Shift>) {
        Shift::apply_all(&moves, &mut self.position);
        self.rounds.push(moves);
    }

    /// Takes back the last step of the pattern, which has shut the holes in, and all the moves since.
    fn retreat(&mut self, board: &Board) {
        while let Some(moves) = self.rounds.pop() {
            moves.iter().rev().for_each(|shift| shift.reversed().apply(&mut self.position));
            if let Some(step) = moves.iter().rposition(|shift| self.abstraction.includes(board, shift.from)) {
                self.abstraction.note_failure(moves[step]);
                return self.advance(moves[..step].to_vec());
            }
        }
    }
}

impl Planner {
    pub fn new(board: &Board, obstacles: usize, width: usize) -> Self {
        Self {
            floor: Floor::new(board),
            distances: Distances::in_steps(board),
            obstacles,
            width,
            attempt: Attempt::new(board, obstacles),
            has_restarted: false,
        }
    }

    

    /// Whether several rounds in a row have brought the goal pieces no nearer, or its first attempt is over.
    pub fn is_stalled(&self) -> bool {
        self.has_restarted || self.attempt.rounds_in_vain > PATIENCE / 6
    }

    /// Plans and refines once, and gives the solution if that ends the attempt with one.
    pub fn round(
        &mut self,
        resources: Resources,
        space: &Space,
        rng: &mut Rng,
        work: &mut u64,
    ) -> Halting<Option<Vec<Shift>>> {
        let board = &**space.board();
        let attempt = &mut self.attempt;
        *work += Clearance::cost(board).1;
        let Some(plan) =
            attempt.abstraction.plan(resources.stop, (board, &self.floor), &attempt.position, work)?
        else {
            if crate::tuning::knob("TRACE", 0.0) < 0.0 { eprintln!("no plan"); }
            self.restart(board); return Ok(None); };
        // A plan with obstacles has other ways to try. One without has to get through where it is.
        let (beam, mut weights) = if self.obstacles == 0 && !attempt.failures.is_multiple_of(3) {
            let width = self.width << (2 + attempt.failures / 2).min(7);
            (Beam::exploring(width, EXPLORING, rng.u64(..)), Weights::EXPLORING)
        } else {
            (Beam { penalties: PENALTIES, ..Beam::new(self.width, GATHERING, rng.u64(..)) }, WEIGHTS)
        };
        if attempt.rounds_in_vain > 0 {
            weights.radius = rng.u16(1..=4);
        }
        let mut refinement = Refinement::new((board, &self.floor), &attempt.abstraction, &plan, &weights);
        let _lease =
            resources.memory.reserve(refinement.stages() * Clearance::cost(board).0 + space.table_bytes())?;
        let confined = space.confined(|id| refinement.is_open[id]);
        let result = beam.search(resources, &confined, &attempt.position, &mut refinement, Finishing::Ends)?;
        *work += result.work + refinement.stages() as u64 * Clearance::cost(board).1;

        let mut reached = attempt.position.clone();
        Shift::apply_all(&result.path, &mut reached);
        let done = refinement.progress(&reached).unwrap_or(0);
        if crate::tuning::knob("TRACE", 0.0) < 0.0 { eprintln!("o{} plan {} stages {} done {done} dist {} w {} work {} len {} died {} all {} next {:?}", self.obstacles, plan.len(), refinement.stages(), self.distances.total(&reached), beam.width, result.work, result.path.len(), result.died_out, result.kept_all, plan.get(done + 1).and_then(|it| Shift::between(&plan[done], it)).map(|it| (board[it.from].cells.len(), board[it.from].anchor.row, board[it.from].anchor.col, board[it.to].anchor.row, board[it.to].anchor.col))); }
        // Even without a step, holes and small pieces that have been gathered leave the board looser.
        if done > 0 || result.is_finished || self.obstacles > 0 {
            attempt.advance(result.path);
        }
        if result.is_finished {
            let path = attempt.rounds.concat();
            self.restart(board);
            return Ok(Some(path));
        }
        if done == 0 && result.kept_all && result.died_out {
            attempt.retreat(board);
        } else if done + 1 < refinement.stages()
            && let Some(step) = Shift::between(&plan[done], &plan[done + 1])
        {
            attempt.abstraction.note_failure(step);
        }
        let distance = self.distances.total(&attempt.position);
        attempt.failures = if done > 0 { 0 } else { attempt.failures + 1 };
        attempt.rounds_in_vain =
            if distance < attempt.least_distance { 0 } else { attempt.rounds_in_vain + 1 };
        attempt.least_distance = distance.min(attempt.least_distance);
        if attempt.rounds_in_vain > PATIENCE {
            self.restart(board);
        }
        Ok(None)
    }

    fn restart(&mut self, board: &Board) {
        self.width = self.width.saturating_mul(2);
        self.has_restarted = true;
        self.attempt = Attempt::new(board, self.obstacles);
    }
}
