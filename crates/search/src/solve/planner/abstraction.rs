//! Plans the steps of a few pieces, with the others reduced to the number of holes that they leave.
//!
//! The abstraction is that of [`holes`](crate::solve::holes), with a guess wherever holes could divide in several ways.



use hashbrown::HashMap;
use pathfinding::directed::astar::astar;
use slidebox_core::engine::{Board, PlacementId, Shift};


use crate::error::Halting;
use crate::heuristic::distances::Distances;
use crate::runtime::Stop;
use crate::solve::holes::{AbstractPosition, Floor, Regions, entered, pattern_classes};

const STEP: u32 = 4;
/// What a step that took all of its region would cost on top.
const TIGHTNESS: f32 = 80.0;
/// What a step costs more for each time that a beam has failed to make it.
const FAILURE: u32 = 40;
/// The weight of the heuristic in weighted A*. Where one takes too long, the next is tried.
const WEIGHTS: [u32; 3] = [24, 100, 1200];
/// The pieces that one search may try to move.
const MOST_TRIES: usize = 4500;



pub struct Abstraction {
    /// By class.
    is_in_pattern: Vec<bool>,
    /// A step that has failed is likely to fail again, wherever the rest of the pattern stands.
    failures: HashMap<Shift, u32>,
}

impl Abstraction {
    /// The pattern is the classes of the goal, and those of at most `obstacles` of the largest other pieces.
    pub fn new(board: &Board, obstacles: usize) -> Self {
        Self { is_in_pattern: pattern_classes(board, obstacles), failures: HashMap::new() }
    }

    pub fn includes(&self, board: &Board, id: PlacementId) -> bool {
        self.is_in_pattern[board[id].class]
    }

    pub fn note_failure(&mut self, step: Shift) {
        *self.failures.entry(step).or_default() += 1;
    }

    /// The pattern's placements before each step to the goal and after the last, if a plan is found soon.
    pub fn plan(
        &self,
        stop: &Stop,
        (board, floor): (&Board, &Floor),
        ids: &[PlacementId],
        work: &mut u64,
    ) -> Halting<Option<Vec<Vec<PlacementId>>>> {
        let start = AbstractPosition::of(board, floor, &self.is_in_pattern, ids);
        let distances = Distances::in_steps(board).among(board, &start.pattern);
        for weight in WEIGHTS {
            let mut tries = 0;
            let successors = |position: &AbstractPosition| {
                tries += position.pattern.len();
                let goes_on = tries <= MOST_TRIES && stop.poll().is_ok();
                let successors = if goes_on { self.successors(board, floor, position) } else { Vec::new() };
                *work += successors.len() as u64 * board.floor.len() as u64;
                successors
            };
            let distance = |position: &AbstractPosition| distances.total(&position.pattern);
            let plan = astar(&start, successors, |it| weight * distance(it), |it| distance(it) == 0);
            stop.poll()?;
            if let Some((plan, _)) = plan {
                return Ok(Some(plan.into_iter().map(|position| position.pattern).collect()));
            }
        }
        Ok(None)
    }

    fn successors(
        &self,
        board: &Board,
        floor: &Floor,
        position: &AbstractPosition,
    ) -> Vec<(AbstractPosition, u32)> {
        let before = Regions::between(board, floor, &position.pattern);
        let take = |(step, _): (Shift, usize)| {
            let spare = before.spend(&position.holes, entered(board, step))?;
            let mut pattern = position.pattern.clone();
            step.apply(&mut pattern);
            let holes = Regions::between(board, floor, &pattern).inherit(&before, spare);
            let failures = self.failures.get(&step).unwrap_or(&0);
            let cost = STEP + (TIGHTNESS * before.tightness(board, step)) as u32 + FAILURE * failures;
            Some((AbstractPosition { pattern, holes }, cost))
        };
        position.steps(board).filter_map(take).collect()
    }
}
