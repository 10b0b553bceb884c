//! One method's turn in a round: it runs beams until it has done its work.
//!
//! A turn learns nothing from those that run beside it, so what it finds does not depend on their timing.

use fastrand::Rng;
use slidebox_core::engine::{Shift, Space};

use super::beam::{Beam, BeamResult, Direct, log_uniform};
use super::holes::{HoleCount, count_holes};
use super::homing::bring_home;
use super::shorten::{merge, shorten};
use super::tiles::Tiles;
use crate::error::Halting;
use crate::policy::pace::Pace;
use crate::policy::portfolio::{Method, TURNS};
use crate::store::Resources;
use crate::tuning::Technique;
use crate::{Limit, Solution};

/// The beams of a round may take one part in this many of the budget. More would be taken from the proof.
const BUDGET_SHARE: u64 = 2;
/// A beam may go this many times as deep as the solution to beat, since a longer one may shorten to a better one.
const OVERSHOOT: f64 = 1.2;
/// One part in this many of a turn goes to each beam that shortens: in a turn for that, and on a new solution.
const SHORTENING_PARTS: u64 = 2;
const POLISHING_PARTS: u64 = 16;

/// What all the turns of a round share.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub resources: Resources<'a>,
    pub space: &'a Space,
    pub tiles: Option<&'a Tiles>,
    /// About how many moves a position has.
    pub branching: usize,
    /// It takes each solution at once, so that none is lost to a limit.
    pub receive: &'a (dyn Fn(&[Shift]) -> Halting<()> + Sync),
    /// The length of the incumbent when the round began.
    pub incumbent: Option<usize>,
}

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
    to_go: u32,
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
    pub method: Method,
    pub allowance: u64,
    pub work: u64,
    /// About how many direct beams it divides its work among.
    parts: u64,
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
    pub fn new(
        method: Method,
        allowance: u64,
        most_parts: u8,
        mut rng: Rng,
        experience: &Experience,
    ) -> Self {
        let parts = log_uniform(&mut rng, 1.0, most_parts.into()) as u64;
        Self {
            method,
            allowance,
            work: 0,
            parts,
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
        3 * self.work <= 2 * self.allowance
    }

    fn work_left(&self) -> u64 {
        self.allowance.saturating_sub(self.work)
    }

    pub fn run(&mut self, context: Context) -> Halting<()> {
        while self.has_work_left() && !self.is_exhausted {
            let found = match self.method {
                Method::Direct | Method::Novelty => {
                    self.run_direct(context, Vec::new(), context.incumbent)?
                }
                Method::Counting => return self.count(context),
                Method::Homing => {
                    bring_home(context.space.board(), context.resources.stop, &mut self.rng, &mut self.work)?
                }
                Method::Branching => self.branch(context)?,
                Method::Shortening => {
                    let path = self.best.clone().unwrap_or_default();
                    let shorter = self.shorten(context, &path, self.allowance / SHORTENING_PARTS)?;
                    self.best = Some(shorter);
                    None
                }
            };
            if let Some(path) = found {
                self.polish(context, &path)?;
                // Other methods can take it from here.
                if context.incumbent.is_none() {
                    break;
                }
            }
        }
        Ok(())
    }

    fn count(&mut self, context: Context) -> Halting<()> {
        let count = count_holes(context.resources, context.space.board(), self.allowance)?;
        self.hole_count = Some(count);
        self.work += count.work;
        self.is_exhausted = count.is_final;
        Ok(())
    }

    fn branch(&mut self, context: Context) -> Halting<Option<Vec<Shift>>> {
        // Half the time, an approach is carried on from its very end.
        let (base, percent) = match &self.best {
            Some(solution) => (solution, self.rng.usize(5..75)),
            None => (&self.nearest.path, self.rng.usize(50..150).min(100)),
        };
        let prefix = base[..base.len() * percent / 100].to_vec();
        self.run_direct(context, prefix, self.best.as_ref().map(Vec::len))
    }

    /// Runs a direct beam from the end of `prefix`, for a solution of less than about the length `to_beat`.
    fn run_direct(
        &mut self,
        context: Context,
        prefix: Vec<Shift>,
        to_beat: Option<usize>,
    ) -> Halting<Option<Vec<Shift>>> {
        let moves = prefix.len();
        let percent_left = to_beat.map_or(100, |length| 100 - 100 * moves / length.max(1));
        let max_depth =
            to_beat.map_or(usize::MAX, |length| ((length - moves) as f64 * OVERSHOOT) as usize + 1);
        let seeks_novelty = match self.method {
            Method::Branching => self.rng.bool() && context.resources.tuning.uses(Technique::Novelty),
            method => method == Method::Novelty,
        };
        let work =
            self.work_left().min(self.allowance / if context.tiles.is_some() { 1 } else { self.parts });
        let family = &mut self.experience.families[usize::from(seeks_novelty)];
        let width = context.affordable(family.pace.width_for(work, percent_left))?;
        // The record drifts with luck and with width, so the standard settings keep their share.
        let board = context.space.board();
        let settings = match self.rng.u8(..3) {
            0 => Direct::standard(board, seeks_novelty).mutated(&mut self.rng),
            1 => family.settings.mutated(&mut self.rng),
            _ => Direct::random(board, seeks_novelty, &mut self.rng),
        };
        let result = context.direct(settings, &prefix, width, max_depth)?;
        self.work += result.work;
        family.pace.observe(width, percent_left, result.work);
        self.is_exhausted =
            self.method != Method::Branching && result.kept_all && (result.died_out || result.is_finished);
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
    fn shorten(&mut self, context: Context, path: &[Shift], work: u64) -> Halting<Vec<Shift>> {
        let width = context.affordable(self.experience.shortening.width_for(work, path.len()))?;
        let mut work = 0;
        let shorter = shorten(context.resources, context.space, path, width, &mut self.rng, &mut work)?;
        self.work += work;
        self.experience.shortening.observe(width, path.len(), work);
        context.offer(&shorter)?;
        Ok(shorter)
    }

    /// Shortens a new solution for as long as that pays, with beams much narrower than the one that found it.
    fn polish(&mut self, context: Context, path: &[Shift]) -> Halting<()> {
        let mut path = context.merge_and_offer(path)?;
        let applies = context.tiles.is_none()
            && context.space.board().is_reversible()
            && context.resources.tuning.uses(Technique::Shortening);
        let most_work = self.work + self.allowance / 2;
        let mut pays = applies;
        while pays && self.work < most_work {
            let shorter = self.shorten(context, &path, self.allowance / POLISHING_PARTS)?;
            pays = shorter.len() + path.len() / 50 < path.len();
            path = shorter;
        }
        if self.best.as_ref().is_none_or(|best| path.len() <= best.len()) {
            self.best = Some(path);
        }
        Ok(())
    }
}

impl Context<'_> {
    /// As much of `width` as the memory allows. With no solution yet, it takes wider beams to find one.
    fn affordable(self, width: usize) -> Halting<usize> {
        let bytes = Beam::bytes_per_position(self.space.board().start.len(), self.branching);
        let most = self.resources.memory.limit() / BUDGET_SHARE / (TURNS * bytes) as u64;
        let most = usize::try_from(most).unwrap_or(usize::MAX).max(1);
        if width > most && self.incumbent.is_none() { Err(Limit::Memory.into()) } else { Ok(width.min(most)) }
    }

    /// Runs a direct beam from the end of `prefix`.
    pub fn direct(
        self,
        settings: Direct,
        prefix: &[Shift],
        width: usize,
        max_depth: usize,
    ) -> Halting<BeamResult> {
        let mut start = self.space.board().sorted_start();
        Shift::apply_all(prefix, &mut start);
        match self.tiles.filter(|tiles| tiles.are_distinct()) {
            Some(tiles) => tiles.search(self.resources, self.space, &start, width, settings.seed),
            None => settings.search(self.resources, self.space, &start, width, max_depth),
        }
    }

    /// If a limit comes while it is being merged, the path is offered as it is.
    pub fn merge_and_offer(self, path: &[Shift]) -> Halting<Vec<Shift>> {
        let merged = merge(self.space, path.to_vec(), self.resources.stop);
        self.offer(merged.as_deref().unwrap_or(path))?;
        merged
    }

    fn offer(self, path: &[Shift]) -> Halting<()> {
        let board = self.space.board();
        debug_assert!(Solution::replayed(board, path).is_some(), "a wrong path for\n{}", board.puzzle);
        (self.receive)(path)
    }
}
