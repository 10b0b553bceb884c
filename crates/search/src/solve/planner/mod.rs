//! Finds some solution where a direct beam drowns in moves that do not matter.
//!
//! Each round plans for the largest pieces in an [`abstraction`], and a beam makes as much of that plan real as
//! it can. A step that fails costs more in later plans, which then go round it.

mod abstraction;
mod refinement;
mod regions;

use fastrand::Rng;
use slidebox_core::engine::{Atlas, Key, PlacementId, Shift, Space};

use self::abstraction::Abstraction;
use self::refinement::Refinement;
use super::beam::{Beam, Floor, Penalty, Stage, Weights};
use crate::bounds::distances::Distances;
use crate::context::Context;
use crate::error::Halting;

const WEIGHTS: Weights = Weights {
    step: 30.0,
    lane: 0.3,
    lane_decay: 0.85,
    escape: 0.1,
    hole: 0.3,
    hole_decay: 0.92,
    bulk: 0.2,
    radius: 3,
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
    fn new(atlas: &Atlas, obstacles: usize) -> Self {
        Self {
            abstraction: Abstraction::new(atlas, obstacles),
            rounds: Vec::new(),
            position: atlas.sorted_start(),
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
    fn retreat(&mut self, atlas: &Atlas) {
        while let Some(moves) = self.rounds.pop() {
            moves.iter().rev().for_each(|shift| shift.reversed().apply(&mut self.position));
            if let Some(step) = moves.iter().rposition(|shift| self.abstraction.includes(atlas, shift.from)) {
                self.abstraction.note_failure(moves[step]);
                return self.advance(moves[..step].to_vec());
            }
        }
    }
}

impl Planner {
    pub fn new(atlas: &Atlas, obstacles: usize, width: usize) -> Self {
        Self {
            floor: Floor::new(atlas),
            distances: Distances::in_steps(atlas),
            obstacles,
            width,
            attempt: Attempt::new(atlas, obstacles),
            has_restarted: false,
        }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// Whether several rounds in a row have brought the goal pieces no nearer, or its first attempt is over.
    pub fn is_stalled(&self) -> bool {
        self.has_restarted || self.attempt.rounds_in_vain > PATIENCE / 6
    }

    /// Plans and refines once, and gives the solution if that ends the attempt with one.
    pub fn round<K: Key>(
        &mut self,
        context: &Context,
        space: &Space<K>,
        rng: &mut Rng,
        work: &mut u64,
    ) -> Halting<Option<Vec<Shift>>> {
        let (atlas, attempt) = (&**space.atlas(), &mut self.attempt);
        *work += Stage::price(atlas).1;
        let Some(plan) = attempt.abstraction.plan(context, (atlas, &self.floor), &attempt.position, work)?
        else {
            self.restart(atlas);
            return Ok(None);
        };
        // A plan with obstacles has other ways to try. One without has to get through where it is.
        let (beam, mut weights) = if self.obstacles == 0 && !attempt.failures.is_multiple_of(3) {
            let width = self.width << (2 + attempt.failures / 2).min(7);
            (Beam::exploring(width, EXPLORING), Weights::EXPLORING)
        } else {
            let (width, patience) = (self.width, GATHERING);
            (
                Beam { width, penalties: PENALTIES, seeks_novelty: false, patience, max_depth: usize::MAX },
                WEIGHTS,
            )
        };
        if attempt.rounds_in_vain > 0 {
            weights.radius = rng.u16(1..=4);
        }
        let mut refinement = Refinement::new((atlas, &self.floor), &attempt.abstraction, &plan, &weights);
        let _lease =
            context.memory.reserve(refinement.stages() * Stage::price(atlas).0 + space.table_bytes())?;
        let confined = space.confined(|id| refinement.is_open[id as usize]);
        let arrival = beam.search(context, &confined, &attempt.position, &mut refinement)?;
        *work += arrival.work + refinement.stages() as u64 * Stage::price(atlas).1;

        let mut reached = attempt.position.clone();
        Shift::apply_all(&arrival.path, &mut reached);
        let done = refinement.progress(&reached).unwrap_or(0);
        // Even without a step, holes and small pieces that have been gathered leave the board looser.
        if done > 0 || arrival.is_finished || self.obstacles > 0 {
            attempt.advance(arrival.path);
        }
        if arrival.is_finished {
            let path = attempt.rounds.concat();
            self.restart(atlas);
            return Ok(Some(path));
        }
        if done == 0 && arrival.kept_all && arrival.died_out {
            attempt.retreat(atlas);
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
            self.restart(atlas);
        }
        Ok(None)
    }

    fn restart(&mut self, atlas: &Atlas) {
        (self.width, self.has_restarted) = (self.width.saturating_mul(2), true);
        self.attempt = Attempt::new(atlas, self.obstacles);
    }
}
