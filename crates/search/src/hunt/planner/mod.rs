//! One attempt at finding any solution by planning for the heavy pieces first.
//!
//! A plan among [`Sketch`]es says which heavy piece steps next, and an [`Errand`] makes room for the step.
//! Every try at a stage raises its price, so a new plan goes round what has failed or has led in a circle.
//! Sketches cannot see holes that light pieces have trapped, so after a run of failures the planner goes back
//! to one of its *milestones*, the positions after each step that it has made.

mod errand;
mod milestones;
mod pools;
mod puddles;
mod site;
mod sketch;

use std::cmp::Reverse;

use fastrand::Rng;
use slidebox_core::engine::{Atlas, Key, PlacementId, Shift, Space};

use self::errand::{Errand, Outcome};
use self::milestones::Milestones;
use self::site::Brief;
use self::sketch::{Draft, Drafter, Sketch, Stage, Surcharges};
use crate::bounds::distances::{Distances, ends};
use crate::context::Context;
use crate::error::Halting;
use crate::hunt::attempt::{Sighting, draw};

/// The sketches that one plan may take.
const DRAFT_ALLOWANCE: usize = 100_000;
/// The positions that the briefest errands may visit. Many short tries do better than a few long ones.
const ERRAND_ALLOWANCE: usize = 5000;
/// The failures without progress after which a planner goes back to a milestone.
const PATIENCE: usize = 12;

enum Task {
    Draft(Box<Drafter>),
    Errand { errand: Box<Errand>, step: Shift, allowance: usize },
}

pub struct Planner<K> {
    /// By class.
    is_heavy: Vec<bool>,
    is_goal: Vec<bool>,
    /// One errand in this many may move the other heavy pieces.
    strictness: u32,
    distances: Distances,
    /// The way from the start to the first milestone, with it.
    approach: Vec<K>,
    milestones: Milestones,
    plan: Vec<Stage>,
    surcharges: Surcharges,
    task: Option<Task>,
    failures: usize,
    /// The failures that are left before it goes back to a milestone.
    patience: usize,
    visited: usize,
    visited_at_progress: usize,
    rng: Rng,
    max_bytes: usize,
}

impl<K: Key> Planner<K> {
    /// A planner that sets out from the end of `path` and stops with a memory limit at about `max_bytes`.
    pub fn new(
        context: &Context,
        space: &Space<K>,
        path: &[K],
        rng: &mut Rng,
        max_bytes: usize,
    ) -> Halting<Self> {
        let (atlas, ids) = (space.atlas(), space.decode(path[path.len() - 1]));
        let mut distances = Distances::in_steps(atlas);
        let mut is_goal = vec![false; atlas.classes.len()];
        for end in ends(atlas) {
            is_goal[atlas.placement(end).class] = true;
        }
        Ok(Self {
            is_heavy: heavy_classes(atlas, &is_goal, draw(rng, &[2, 2, 2, 4])),
            is_goal,
            strictness: draw(rng, &[1, 1, 4, 8]),
            approach: path.to_vec(),
            milestones: Milestones::new(context, distances.total(&ids), ids, max_bytes / 4)?,
            distances,
            plan: Vec::new(),
            surcharges: Surcharges::default(),
            task: None,
            failures: 0,
            patience: PATIENCE,
            visited: 0,
            visited_at_progress: 0,
            rng: rng.fork(),
            max_bytes: max_bytes / 4 * 3,
        })
    }

    pub fn visited(&self) -> usize {
        self.visited
    }

    pub fn visited_in_vain(&self) -> usize {
        self.visited - self.visited_at_progress
    }

    /// The least distance reached, and a path that reaches it.
    pub fn foothold(&self, space: &Space<K>) -> (u32, Vec<K>) {
        let mut path = self.approach.clone();
        let mut ids = space.decode(path[path.len() - 1]);
        // A step is a move in every metric. Polishing joins them later.
        for shift in self.milestones.way_to_nearest() {
            let slot = ids.partition_point(|&id| id < shift.from);
            ids[slot] = shift.to;
            path.push(space.encode_in_place(&mut ids));
        }
        (self.milestones.least_distance(), path)
    }

    /// Does a little work. After a limit the planner is of no more use.
    pub fn advance(&mut self, context: &Context, space: &Space<K>) -> Halting<Sighting<K>> {
        let atlas = space.atlas();
        if self.milestones.least_distance() == 0 {
            // At an exit the doorway may still be blocked, which is work for a scout.
            let ((_, path), mut finished) = (self.foothold(space), Vec::new());
            space.select_finished(&path[path.len() - 1..], &mut finished);
            return Ok(if finished.is_empty() { Sighting::DeadEnd } else { Sighting::Solution(path) });
        }
        match self.task.take() {
            None => self.task = Some(self.next_task(context, atlas)?),
            Some(Task::Draft(mut drafter)) => match drafter.advance(atlas, &self.surcharges)? {
                Draft::Unfinished if drafter.visited() < DRAFT_ALLOWANCE => {
                    self.task = Some(Task::Draft(drafter));
                }
                Draft::Plan(plan) => (self.plan, self.visited) = (plan, self.visited + drafter.visited()),
                Draft::Unfinished | Draft::Impossible => return Ok(Sighting::DeadEnd),
            },
            Some(Task::Errand { mut errand, step, allowance }) => match errand.advance(atlas) {
                Ok(Outcome::Unfinished) if errand.visited() < allowance => {
                    self.task = Some(Task::Errand { errand, step, allowance });
                }
                outcome => {
                    self.visited += errand.visited();
                    self.conclude(&errand.way(atlas), step, matches!(outcome, Ok(Outcome::Done)))?;
                }
            },
        }
        Ok(Sighting::Nothing)
    }

    /// The next stage of the plan if the position is as it foresaw, or else a new plan.
    fn next_task(&mut self, context: &Context, atlas: &Atlas) -> Halting<Task> {
        let ids = self.milestones.position();
        let sketch = Sketch::new(atlas, ids, &self.is_heavy);
        let mut movers = self.plan.iter().rev().map(|(_, shift)| shift.from);
        let lead = movers.find(|&id| self.is_goal[atlas.placement(id).class]);
        let Some((stage, lead)) =
            self.plan.last().copied().filter(|&(hash, _)| hash == sketch.hash()).zip(lead)
        else {
            return Ok(Task::Draft(Box::new(Drafter::new(context, atlas, sketch, self.max_bytes)?)));
        };
        self.surcharges.note_try(stage);
        let step = stage.1;
        let fixed = if self.rng.u32(..self.strictness) == 0 { &[step.from] } else { &sketch.heavy[..] };
        let (lane, course) = (self.track(step.from), self.track(lead));
        self.plan.pop();
        let errand = Errand::new(
            context,
            atlas,
            ids,
            &Brief { step, fixed, course: &course, lane: &lane },
            &mut self.rng,
            self.max_bytes,
        )?;
        let allowance = ERRAND_ALLOWANCE << (self.failures + 1).trailing_zeros().min(3);
        Ok(Task::Errand { errand: Box::new(errand), step, allowance })
    }

    /// The places of the piece at `from` in the rest of the plan, beginning with that one.
    fn track(&self, from: PlacementId) -> Vec<PlacementId> {
        let mut track = vec![from];
        for (_, shift) in self.plan.iter().rev() {
            if track.last() == Some(&shift.from) {
                track.push(shift.to);
            }
        }
        track
    }

    /// Follows the `way` of an errand for `step`. Even that of a failed one leaves the board looser.
    fn conclude(&mut self, way: &[Shift], step: Shift, is_done: bool) -> Halting<()> {
        self.milestones.follow(way);
        let distance = self.distances.total(self.milestones.position());
        let is_progress = distance < self.milestones.least_distance();
        if is_progress {
            (self.visited_at_progress, self.patience) = (self.visited, PATIENCE);
        }
        if is_done || is_progress {
            return self.milestones.mark(distance, self.plan.len() as u32);
        }
        self.surcharges.note_failure(step);
        self.plan.clear();
        self.failures += 1;
        self.patience -= 1;
        if self.patience == 0 {
            self.patience = PATIENCE;
            self.surcharges = Surcharges::default();
            self.milestones.go_back()?;
        }
        Ok(())
    }
}

/// Marks the classes of the goal, and those of at most `count` of the largest other pieces.
fn heavy_classes(atlas: &Atlas, is_goal: &[bool], count: usize) -> Vec<bool> {
    let mut others: Vec<_> =
        atlas.start.iter().map(|&id| atlas.placement(id)).filter(|piece| !is_goal[piece.class]).collect();
    others.sort_by_key(|piece| Reverse(piece.cells.len()));
    let light_size = others.get(count).map_or(1, |piece| piece.cells.len());
    let mut is_heavy = is_goal.to_vec();
    for piece in others {
        is_heavy[piece.class] = piece.cells.len() > light_size;
    }
    is_heavy
}
