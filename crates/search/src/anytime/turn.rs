//! One method's turn in a round: it runs beams until it has done its work.
//!
//! A turn learns nothing from those that run beside it, so what it finds does not depend on their timing.

use fastrand::Rng;
use slidebox_bfs::Halting;
use slidebox_bfs::runtime::Runtime;
use slidebox_core::engine::Shift;

use super::beam::{Direct, log_uniform};
use super::homing::bring_home;
use super::permuting::permute;
use super::receiver::Receiver;
use super::runner::Runner;
use super::shorten::shorten;
use crate::heuristic::holes::{HoleCount, count_holes};
use crate::policy::pace::{Pace, wide_enough};
use crate::policy::portfolio::{Assignment, Method};

/// A beam may go this many times as deep as the solution to beat, since a longer one may shorten to a better one.
const OVERSHOOT: f64 = 1.2;
/// One part in this many of a turn goes to each beam that shortens: in a turn for that, and on a new solution.
const SHORTENING_PARTS: u64 = 2;
const POLISHING_PARTS: u64 = 16;
/// Where wide beams find nothing, a long stretch without progress may lie ahead. So in most turns the novelty
/// beams then stay this narrow, and are this many times as patient.
const PERSISTENT_WIDTH: usize = 192;
const PERSISTENCE: usize = 6;
const PERSISTENT_SHARE: f32 = 0.65;

/// What a turn hands on to the later ones.
#[derive(Clone, Copy)]
pub struct Experience {
    /// Direct beams that seek no novelty, and those that do.
    pub families: [Family; 2],
    pub shortening: Pace,
}

#[derive(Clone, Copy)]
pub struct Family {
    pace: Pace,
    /// The settings that have done best, and what their beam had left to go and how many moves it had made.
    settings: Direct,
    record: (u32, usize),
}

impl Family {
    pub fn new(pace: Pace, settings: Direct) -> Self {
        Self { pace, settings, record: (u32::MAX, 0) }
    }
}

impl Experience {
    /// Takes in what another turn of the round has learned.
    pub fn merge(&mut self, other: &Self) {
        self.shortening = self.shortening.or_later(other.shortening);
        for (own, other) in self.families.iter_mut().zip(other.families) {
            let better = if other.record < own.record { other } else { *own };
            *own = Family { pace: own.pace.or_later(other.pace), ..better };
        }
    }
}

/// A path that ends short of the goal.
#[derive(Clone)]
pub struct Approach {
    pub to_go: u32,
    path: Vec<Shift>,
}

impl Approach {
    pub const NONE: Self = Self { to_go: u32::MAX, path: Vec::new() };

    /// A tie goes to the newer, since the older has been tried.
    pub fn yield_to(&mut self, other: Self) {
        if other.to_go <= self.to_go {
            *self = other;
        }
    }
}

pub struct Turn {
    pub assignment: Assignment,
    pub work: u64,
    /// About how many direct beams it divides its work among.
    parts: u64,
    /// Whether its beams go deep and not wide, while there is no solution.
    persists: bool,
    pub rng: Rng,
    pub experience: Experience,
    pub nearest: Approach,
    /// The solution that it was given to improve, or the best that it has found.
    pub best: Option<Vec<Shift>>,
    pub hole_count: Option<HoleCount>,
    /// Whether more turns of this method would find nothing more.
    pub is_exhausted: bool,
}

impl Turn {
    pub fn new(assignment: Assignment, mut rng: Rng, experience: &Experience) -> Self {
        let parts = log_uniform(&mut rng, 1.0, assignment.most_parts.into()) as u64;
        Self {
            assignment,
            work: 0,
            parts,
            persists: rng.f32() < PERSISTENT_SHARE,
            rng,
            experience: *experience,
            nearest: Approach::NONE,
            best: None,
            hole_count: None,
            is_exhausted: false,
        }
    }

    /// What is left after this is not worth another beam.
    fn has_work_left(&self) -> bool {
        3 * self.work <= 2 * self.assignment.allowance
    }

    fn work_left(&self) -> u64 {
        self.assignment.allowance.saturating_sub(self.work)
    }

    pub fn run(&mut self, runner: &Runner, receiver: &Receiver) -> Halting<()> {
        let Assignment { method, allowance, incumbent, .. } = self.assignment;
        while self.has_work_left() && !self.is_exhausted {
            let found = match method {
                Method::Direct | Method::Novelty => self.run_direct(runner, Vec::new(), incumbent)?,
                Method::Counting => return self.count(runner),
                Method::Homing => {
                    bring_home(runner.space.board(), runner.runtime.stop, &mut self.rng, &mut self.work)?
                }
                Method::Permuting => {
                    permute(runner.runtime, runner.space, self.work_left(), &mut self.rng, &mut self.work)?
                }
                Method::Branching => self.branch(runner)?,
                Method::Shortening => {
                    let path = self.best.clone().unwrap_or_default();
                    self.best = Some(self.shorten(runner, receiver, &path, allowance / SHORTENING_PARTS)?);
                    None
                }
            };
            if let Some(path) = found {
                self.polish(runner, receiver, &path)?;
                // Other methods can take it from here.
                if incumbent.is_none() {
                    break;
                }
            }
        }
        Ok(())
    }

    fn count(&mut self, runner: &Runner) -> Halting<()> {
        let Runtime { memory, stop, .. } = runner.runtime;
        let count = count_holes(runner.space.board(), self.assignment.allowance, memory, stop)?;
        self.hole_count = Some(count);
        self.work += count.work;
        self.is_exhausted = count.is_final;
        Ok(())
    }

    fn branch(&mut self, runner: &Runner) -> Halting<Option<Vec<Shift>>> {
        // Half the time, an approach is carried on from its very end.
        let (base, percent) = match &self.best {
            Some(solution) => (solution, self.rng.usize(5..75)),
            None => (&self.nearest.path, self.rng.usize(50..150).min(100)),
        };
        let prefix = base[..base.len() * percent / 100].to_vec();
        self.run_direct(runner, prefix, self.best.as_ref().map(Vec::len))
    }

    /// It is the family that has come nearer, or either if they are level.
    fn prefers_novelty(&mut self) -> bool {
        let [plain, novelty] = self.experience.families.map(|family| family.record.0);
        if plain == novelty { self.rng.bool() } else { novelty < plain }
    }

    /// Runs a direct beam from the end of `prefix`, for a solution of less than about the length `to_beat`.
    fn run_direct(
        &mut self,
        runner: &Runner,
        prefix: Vec<Shift>,
        to_beat: Option<usize>,
    ) -> Halting<Option<Vec<Shift>>> {
        let moves = prefix.len();
        let percent_left = to_beat.map_or(100, |length| 100 - 100 * moves / length.max(1));
        let max_depth =
            to_beat.map_or(usize::MAX, |length| ((length - moves) as f64 * OVERSHOOT) as usize + 1);
        let seeks_novelty = match self.assignment.method {
            Method::Branching => self.assignment.may_seek_novelty && self.prefers_novelty(),
            method => method == Method::Novelty,
        };
        let work = self.work_left().min(self.assignment.allowance / self.parts);
        let family = &mut self.experience.families[usize::from(seeks_novelty)];
        let width = runner
            .affordable(family.pace.width_for(work, percent_left), self.assignment.incumbent.is_some())?;
        let persists = seeks_novelty && to_beat.is_none() && width > PERSISTENT_WIDTH && self.persists;
        // The record drifts with luck and with width, so the standard settings keep their share.
        let board = runner.space.board();
        let settings = match self.rng.u8(..3) {
            1 if !persists => family.settings.mutated(&mut self.rng),
            2 if !persists => Direct::random(board, seeks_novelty, &mut self.rng),
            _ => Direct::standard(board, seeks_novelty).mutated(&mut self.rng),
        };
        let result = if persists {
            runner.direct(settings.persistent(PERSISTENCE), &prefix, PERSISTENT_WIDTH, max_depth)?
        } else {
            let result = runner.direct(settings, &prefix, width, max_depth)?;
            family.pace.observe(width, percent_left, result.work);
            // Novelty beams stay narrow, since they also serve where depth matters more than width.
            if !seeks_novelty && to_beat.is_none() && !result.is_finished {
                family.pace.least_width = wide_enough(runner.branching).min(runner.most_width());
            }
            result
        };
        self.work += result.work;
        self.is_exhausted = self.assignment.method != Method::Branching
            && result.kept_all
            && (result.died_out || result.is_finished);
        let path = [prefix, result.path].concat();
        // Until there is a solution, a tie goes to the later settings, so that they keep drifting.
        let record = (result.to_go, if result.is_finished { path.len() } else { 0 });
        if record <= family.record {
            family.settings = settings;
            family.record = record;
        }
        if result.is_finished {
            return Ok(Some(path));
        }
        self.nearest.yield_to(Approach { to_go: result.to_go, path });
        Ok(None)
    }

    /// Follows `path` with one beam that takes about this much work.
    fn shorten(
        &mut self,
        runner: &Runner,
        receiver: &Receiver,
        path: &[Shift],
        work: u64,
    ) -> Halting<Vec<Shift>> {
        let width = runner.affordable(
            self.experience.shortening.width_for(work, path.len()),
            self.assignment.incumbent.is_some(),
        )?;
        let mut work = 0;
        let shorter = shorten(runner.runtime, runner.space, path, width, &mut self.rng, &mut work)?;
        self.work += work;
        self.experience.shortening.observe(width, path.len(), work);
        receiver.offer(&shorter)?;
        Ok(shorter)
    }

    /// Shortens a new solution for as long as that pays, with beams much narrower than the one that found it.
    fn polish(&mut self, runner: &Runner, receiver: &Receiver, path: &[Shift]) -> Halting<()> {
        let mut path = receiver.merge_and_offer(path)?;
        let most_work = self.work + self.assignment.allowance / 2;
        let mut pays = self.assignment.polishes;
        while pays && self.work < most_work {
            let shorter =
                self.shorten(runner, receiver, &path, self.assignment.allowance / POLISHING_PARTS)?;
            pays = shorter.len() + path.len() / 50 < path.len();
            path = shorter;
        }
        if self.best.as_ref().is_none_or(|best| path.len() <= best.len()) {
            self.best = Some(path);
        }
        Ok(())
    }
}
