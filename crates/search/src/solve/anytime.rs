//! An anytime search: some solution first, and then ever shorter ones.
//!
//! No one method suits every board, so a [`Portfolio`] of them takes turns, and each widens its beams as it goes.

use fastrand::Rng;
use slidebox_core::engine::{Shift, Space};

use super::Bounds;
use super::beam::{BeamResult, Direct, branching, seek_novelty};
use super::planner::Planner;
use super::shorten::{merge, shorten};
use super::tiles::Tiles;
use crate::error::{Halt, Halting};
use crate::policy::effort::Effort;
use crate::policy::portfolio::{Method, Portfolio, Record};
use crate::runtime::Peers;
use crate::store::Resources;
use crate::tuning::Technique;
use crate::{Activity, Limit, Solution};

/// The most pieces and moves in one layer of the first beams, which are narrower on the largest boards.
const FIRST_PIECES: usize = 4096;
const FIRST_MOVES: usize = 3200;

/// Narrower direct beams than this seldom find the best solution, so they are soon left behind.
const SERIOUS_WIDTH: usize = 1024;
/// The moves on offer along a beam that seeks novelty, for each position that another beam would be wide.
const NOVELTY_REACH: usize = 1024;
/// The pieces that [`Method::Planning`] plans for, besides those of the goal.
const OBSTACLES: usize = 2;
/// Widening pays until it has done this many times the work that found the incumbent, and at least this much.
const STALL_FACTOR: u64 = 16;
const LEAST_WORK: u64 = 1 << 27;
/// Tiles are placed once a proof has done this much work, which is about what placing a few dozen takes.
const TILES_HEAD_START: u64 = 1 << 20;

pub struct Anytime<'a> {
    resources: Resources<'a>,
    pub bounds: Bounds<'a>,
    /// Why no wider beam is to be tried.
    pub stopped_by: Option<Limit>,
    /// Without symmetry.
    space: &'a Space,
    tiles: Option<Tiles>,
    /// Without obstacles and with them.
    planners: [Option<Planner>; 2],
    portfolio: Portfolio,
    /// The settings whose direct beam has done best, and its length.
    best_settings: (Direct, usize),
    rng: Rng,
    work_at_improvement: u64,
}

impl<'a> Anytime<'a> {
    pub fn new(resources: Resources<'a>, space: &'a Space) -> Self {
        let branching = branching(space);
        let pieces = space.board().start.len();
        let tuning = resources.tuning;
        let first_width = tuning.first_width.min(FIRST_PIECES / pieces).min(FIRST_MOVES.div_ceil(branching));
        let tiles = Tiles::recognise(space.board());
        let portfolio = Portfolio::new(branching, |method| Record {
            work: 0,
            best: None,
            is_stalled: false,
            width: match method {
                Method::Routing | Method::Planning => tuning.planner_moves.div_ceil(branching),
                _ => first_width,
            },
            is_retired: !tuning.uses(method.technique())
                || tiles.is_some()
                    && !matches!(method, Method::Direct | Method::Branching | Method::Shortening),
        });
        Self {
            resources,
            bounds: Bounds::new(space.board(), resources.disk, resources.monitor),
            stopped_by: None,
            space,
            tiles,
            planners: [None, None],
            portfolio,
            best_settings: (Direct::STANDARD, usize::MAX),
            rng: Rng::with_seed(0),
            work_at_improvement: 0,
        }
    }

    /// Makes this search differ from those of the other processes of a cluster.
    pub fn reseed(&mut self, rank: usize) {
        self.rng.seed(rank as u64);
    }

    /// Lets the methods that ran out of memory try again.
    pub fn retry_after_memory_limit(&mut self) {
        if self.stopped_by.take_if(|limit| *limit == Limit::Memory).is_some() {
            self.portfolio = Self::new(self.resources, self.space).portfolio;
        }
    }

    /// Whether wider beams are still likely to find a shorter solution, or a first one.
    pub fn is_improving(&self) -> bool {
        self.portfolio.work() < LEAST_WORK.max(STALL_FACTOR * self.work_at_improvement)
    }

    /// Catches up with a proof that is about to do `work`, by the share that `effort` grants.
    pub fn run_share(&mut self, effort: &mut Effort, work: u64, peers: &Peers) -> Halting<()> {
        let allowance = effort.grant(work, self.bounds.lower(), self.bounds.upper(), self.is_improving());
        if effort.proof_work() >= TILES_HEAD_START || allowance > 0 {
            self.place_tiles()?;
        }
        // The processes of a cluster take their turns together, so that none waits for another.
        self.run(peers.gather(allowance)?[0], |_| true)?;
        self.bounds.share(peers)
    }

    /// Solves a rectangle of tiles, which takes next to no search. It does nothing once there is a solution.
    pub fn place_tiles(&mut self) -> Halting<()> {
        let tiles = self.tiles.as_ref().filter(|_| self.bounds.incumbent().is_none());
        let tiles = tiles.filter(|_| self.resources.tuning.uses(Technique::Placing));
        let Some(path) = tiles.and_then(Tiles::place) else { return Ok(()) };
        self.merge_and_offer(&path).map(drop)
    }

    /// Runs one direct beam of this width.
    pub fn run_beam(&mut self, width: usize) -> Halting<()> {
        let result = self.direct(&[], width, false)?;
        if result.is_finished { self.merge_and_offer(&result.path).map(drop) } else { Ok(()) }
    }

    /// Works until it has done `allowance` in all, or `goes_on` says no, or there is nothing more to find.
    pub fn run(&mut self, allowance: u64, goes_on: impl Fn(&Self) -> bool) -> Halting<()> {
        while self.portfolio.work() < allowance && self.stopped_by != Some(Limit::Width) && goes_on(self) {
            if self.bounds.upper().is_some_and(|upper| upper <= self.bounds.lower()) {
                break;
            }
            let Some(method) = self.portfolio.next(self.bounds.incumbent().map(<[_]>::len)) else { break };
            match self.resources.monitor.during(Activity::Hunting, || self.take_turn(method)) {
                Err(Halt::Limit(Limit::Memory)) => {
                    self.portfolio.record(method).is_retired = true;
                    self.stopped_by = Some(Limit::Memory);
                }
                other => other?,
            }
        }
        Ok(())
    }

    fn take_turn(&mut self, method: Method) -> Halting<()> {
        let width = self.portfolio.record(method).width;
        // Layers that would take memory from the proof, or have to go to disk, are not worth having.
        let layers = self.bounds.incumbent().map_or(500, |best| best.len().min(500));
        let bytes = (width as u64).saturating_mul((layers * 8 * self.space.width()) as u64);
        if !self.resources.memory.is_within(bytes, 4) {
            return Err(Limit::Memory.into());
        }
        let found = match method {
            Method::Direct => {
                let result = self.direct(&[], width, true)?;
                self.stopped_by = (result.kept_all && (result.died_out || result.is_finished))
                    .then_some(Limit::Width)
                    .or(self.stopped_by);
                let record = self.portfolio.record(method);
                record.width = if width < SERIOUS_WIDTH { 3 * width } else { width + width / 3 };
                record.work += result.work;
                result.is_finished.then_some(result.path)
            }
            Method::Branching => {
                let best = self.bounds.incumbent().unwrap_or_default();
                let prefix = best[..best.len() * self.rng.usize(1..7) / 10].to_vec();
                let result = self.direct(&prefix, width, true)?;
                let record = self.portfolio.record(method);
                record.width = if width < SERIOUS_WIDTH / 2 { 2 * width } else { width + width / 8 };
                record.work += result.work;
                result.is_finished.then(|| [prefix, result.path].concat())
            }
            Method::Novelty => {
                // It goes further each time, and no wider.
                let layers = NOVELTY_REACH * width / self.portfolio.branching;
                let result = seek_novelty(self.resources, self.space, layers)?;
                let record = self.portfolio.record(method);
                record.width = 2 * width;
                record.work += result.work;
                // On a board where narrow beams soon die out, going further is no help.
                record.is_retired = result.died_out;
                result.is_finished.then_some(result.path)
            }
            Method::Routing | Method::Planning => {
                let has_obstacles = method == Method::Planning;
                let planner = self.planners[usize::from(has_obstacles)].get_or_insert_with(|| {
                    Planner::new(self.space.board(), if has_obstacles { OBSTACLES } else { 0 }, width)
                });
                let record = self.portfolio.record(method);
                let found = planner.round(self.resources, self.space, &mut self.rng, &mut record.work)?;
                record.width = planner.width();
                record.is_stalled = planner.is_stalled();
                found
            }
            Method::Shortening => return self.shorten_incumbent(width),
        };
        found.map_or(Ok(()), |path| self.shorten_new(method, &path, width))
    }

    /// Runs a direct beam from the end of `prefix`.
    fn direct(&mut self, prefix: &[Shift], width: usize, is_varied: bool) -> Halting<BeamResult> {
        let mut start = self.space.board().sorted_start();
        Shift::apply_all(prefix, &mut start);
        if let Some(tiles) = self.tiles.as_ref().filter(|tiles| tiles.are_distinct()) {
            let rng = is_varied.then_some(&mut self.rng);
            return tiles.search(self.resources, self.space, &start, width, rng);
        }
        let direct = match (is_varied, self.rng.bool()) {
            (false, _) => Direct::STANDARD,
            (true, false) => Direct::random(&mut self.rng),
            (true, true) => self.best_settings.0.mutated(&mut self.rng),
        };
        // A solution that is somewhat longer than the incumbent may shorten to a better one.
        let max_depth =
            self.bounds.incumbent().map_or(usize::MAX, |best| (best.len() - prefix.len()) * 9 / 8);
        let result = direct.search(self.resources, self.space, &start, (width, max_depth))?;
        let length = prefix.len() + result.path.len();
        if result.is_finished && length < self.best_settings.1 {
            self.best_settings = (direct, length);
        }
        Ok(result)
    }

    fn shorten_incumbent(&mut self, width: usize) -> Halting<()> {
        let path = self.bounds.incumbent().unwrap_or_default().to_vec();
        let record = self.portfolio.record(Method::Shortening);
        let shorter = shorten(self.resources, self.space, &path, width, &mut self.rng, &mut record.work)?;
        record.best = Some(shorter.len()).filter(|&length| length < path.len());
        if record.best.is_none() {
            record.width += width.div_ceil(4);
        }
        self.offer(&shorter)
    }

    /// Shortens a new solution for as long as that pays, with beams much narrower than the one that found it.
    fn shorten_new(&mut self, method: Method, path: &[Shift], width: usize) -> Halting<()> {
        let mut path = self.merge_and_offer(path)?;
        let width = (width / 8).max(self.resources.tuning.first_width);
        let is_hopeful = |length, best: Option<&[_]>| best.is_none_or(|best| length <= best.len() * 3 / 2);
        let mut failures = 0;
        let applies = self.tiles.is_none() && self.resources.tuning.uses(Technique::Shortening);
        while failures < 2 && applies && is_hopeful(path.len(), self.bounds.incumbent()) {
            let work = &mut self.portfolio.record(method).work;
            let shorter = shorten(self.resources, self.space, &path, width, &mut self.rng, work)?;
            self.offer(&shorter)?;
            failures += usize::from(shorter.len() + path.len() / 50 >= path.len());
            path = shorter;
        }
        let best = &mut self.portfolio.record(method).best;
        *best = best.iter().copied().chain([path.len()]).min();
        Ok(())
    }

    /// If a limit comes while it is being merged, the path is offered as it is.
    fn merge_and_offer(&mut self, path: &[Shift]) -> Halting<Vec<Shift>> {
        let merged = merge(self.space, path.to_vec(), self.resources.stop);
        self.offer(merged.as_deref().unwrap_or(path))?;
        merged
    }

    fn offer(&mut self, path: &[Shift]) -> Halting<()> {
        let board = self.space.board();
        debug_assert!(Solution::replayed(board, path).is_some(), "a wrong path for\n{}", board.puzzle);
        if self.bounds.offer(path)? {
            self.work_at_improvement = self.portfolio.work();
        }
        Ok(())
    }
}
