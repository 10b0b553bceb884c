//! Refines a plan into moves: a beam that makes room for each of its steps in turn.

use hashbrown::HashMap;
use slidebox_core::engine::{Board, PlacementId, Shift};

use super::abstraction::Abstraction;
use crate::solve::beam::{Clearance, Evaluation, Evaluator, Weights, signature};
use crate::solve::holes::{Floor, entered};

/// The most steps that one beam takes on.
const HORIZON: usize = 32;

/// Evaluates a position by how far along the plan it is, and by the room for the next step.
pub struct Refinement {
    stages: Vec<Clearance>,
    /// By the sum of a pattern's signatures, its place in the plan.
    index: HashMap<u32, usize>,
    /// By placement; 0 outside the pattern.
    signatures: Vec<u32>,
    step_cost: f32,
    /// Whether the last stage still has the doorway to clear.
    ends_at_exit: bool,
    /// By placement, whether a piece may move there. Other rooms stay still, since they would only multiply
    /// the positions.
    pub is_open: Vec<bool>,
}

impl Refinement {
    /// For as much of `plan` as takes place in one room and comes to no pattern twice.
    pub fn new(
        (board, floor): (&Board, &Floor),
        abstraction: &Abstraction,
        plan: &[Vec<PlacementId>],
        weights: &Weights,
    ) -> Self {
        let steps = plan.windows(2).filter_map(|pair| Shift::between(&pair[0], &pair[1]));
        let mut lane: Vec<Vec<_>> =
            steps.map(|step| entered(board, step).map(|cell| (cell, 1.0)).collect()).collect();
        let doorway = board.doorways().iter().find(|doorway| plan[plan.len() - 1].contains(&doorway.from));
        lane.extend(doorway.map(|doorway| doorway.clear.iter().map(|&cell| (cell, 1.0)).collect()));
        let ungated = |step: &Vec<(usize, f32)>| -> Vec<_> {
            step.iter().map(|&(cell, _)| cell).filter(|&cell| !floor.gates.contains(cell)).collect()
        };
        let first = lane.iter().map(ungated).find(|cells| !cells.is_empty()).unwrap_or_default();
        let room = floor.distances(&first, &floor.gates);
        let is_in_room = |cell: &usize| room[*cell] != u16::MAX;

        let ids = || board.each().map(|(id, _)| id);
        let is_free = |id| !abstraction.includes(board, id);
        let mut refinement = Self {
            stages: Vec::new(),
            index: HashMap::new(),
            signatures: ids().map(|id| if is_free(id) { 0 } else { signature(id.0, 2) }).collect(),
            step_cost: weights.step,
            ends_at_exit: false,
            is_open: ids().map(|id| is_free(id) && board[id].cells.iter().any(is_in_room)).collect(),
        };
        for (nth, pattern) in plan.iter().enumerate().take(HORIZON + 1) {
            if refinement.index.try_insert(refinement.signature(pattern), nth).is_err() {
                break;
            }
            refinement.stages.push(Clearance::new(board, floor, weights, pattern, &lane[nth..]));
            for &id in pattern {
                refinement.is_open[id] = true;
            }
            if lane.get(nth).is_some_and(|step| !ungated(step).iter().all(is_in_room)) {
                break;
            }
            refinement.ends_at_exit = nth + 1 == plan.len() && lane.len() == plan.len();
        }
        refinement
    }

    pub fn stages(&self) -> usize {
        self.stages.len()
    }

    /// How many steps of the plan the position has made.
    pub fn progress(&self, ids: &[PlacementId]) -> Option<usize> {
        self.index.get(&self.signature(ids)).copied()
    }

    fn signature(&self, ids: &[PlacementId]) -> u32 {
        ids.iter().fold(0, |sum, &id| sum.wrapping_add(self.signatures[id]))
    }
}

pub struct Summary {
    pattern: u32,
    done: usize,
    evaluation: Evaluation,
}

impl Refinement {
    /// For a position whose pattern has this sum of signatures, if that is part of the plan.
    fn evaluate(&self, pattern: u32, ids: impl Iterator<Item = PlacementId>) -> Option<Summary> {
        let done = *self.index.get(&pattern)?;
        let to_go = (self.stages.len() - 1 - done) as u32 + u32::from(self.ends_at_exit);
        let niches = [signature(done as u32, 3); 3];
        let plain = Evaluation { cost: self.step_cost * to_go as f32, to_go, niches };
        Some(Summary { pattern, done, evaluation: self.stages[done].refine(ids, plain) })
    }
}

impl Evaluator for Refinement {
    type Summary = Summary;

    fn summarise(&self, ids: &[PlacementId]) -> Summary {
        self.evaluate(self.signature(ids), ids.iter().copied()).expect("a beam keeps to the plan")
    }

    #[inline]
    fn after(&self, summary: &Summary, ids: &[PlacementId], shift: Shift) -> Option<Evaluation> {
        let change = self.signatures[shift.to].wrapping_sub(self.signatures[shift.from]);
        if change == 0 {
            return Some(self.stages[summary.done].update(summary.evaluation, shift));
        }
        Some(self.evaluate(summary.pattern.wrapping_add(change), shift.applied_to(ids))?.evaluation)
    }
}
