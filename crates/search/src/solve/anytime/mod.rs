//! An anytime search: some solution first, and then ever shorter ones.
//!
//! No one method suits every board, so a [`portfolio`] of them takes turns, and each widens its beams as it goes.

mod effort;
mod incumbent;
mod portfolio;

use fastrand::Rng;
use slidebox_core::engine::{Key, Shift, Space};

pub use self::effort::Effort;
pub use self::incumbent::Incumbent;
use self::portfolio::{Method, Portfolio, Record};
use super::beam::{Arrival, Direct, branching, wander};
use super::planner::Planner;
use super::shorten::{merge, shorten};
use super::tiles::Tiles;
use crate::context::Context;
use crate::error::{Halt, Halting};
use crate::{Activity, Limit, Solution};

const FIRST_WIDTH: usize = 64;
/// The most pieces and moves in one layer of the first beams, which are narrower on the largest boards.
const FIRST_PIECES: usize = 4096;
const FIRST_MOVES: usize = 3200;
/// The moves in one layer of a planner's first beam.
const PLANNER_MOVES: usize = 10_000;
/// Narrower direct beams than this seldom find the best solution, so they are soon left behind.
const SERIOUS_WIDTH: usize = 1024;
/// The moves on offer along a wandering beam, for each position that another beam would be wide.
const WANDERING_REACH: usize = 1024;
/// The pieces that [`Method::Planning`] plans for, besides those of the goal.
const OBSTACLES: usize = 2;
/// Widening pays until it has done this many times the work that found the incumbent, and at least this much.
const PERSEVERANCE: u64 = 16;
const LEAST_WORK: u64 = 1 << 27;

pub struct Anytime<K> {
    pub incumbent: Incumbent,
    /// Why no wider beam is to be tried.
    pub exhaustion: Option<Limit>,
    /// Not folded.
    space: Space<K>,
    tiles: Option<Tiles>,
    /// Without obstacles and with them.
    planners: [Option<Planner>; 2],
    portfolio: Portfolio,
    /// The settings whose direct beam has done best, and its length.
    favourite: (Direct, usize),
    rng: Rng,
    work_at_improvement: u64,
}

impl<K: Key> Anytime<K> {
    pub fn new(space: &Space<K>, is_eager: bool) -> Self {
        let (branching, pieces) = (branching(space), space.atlas().start.len());
        let first_width = FIRST_WIDTH.min(FIRST_PIECES / pieces).min(FIRST_MOVES.div_ceil(branching));
        let tiles = Tiles::recognise(space.atlas());
        let portfolio = Portfolio::new(branching, |method| Record {
            work: 0,
            best: None,
            is_stalled: false,
            width: match method {
                _ if is_eager => 1,
                Method::Routing | Method::Planning => PLANNER_MOVES.div_ceil(branching),
                _ => first_width,
            },
            is_retired: tiles.is_some()
                && !matches!(method, Method::Direct | Method::Branching | Method::Shortening),
        });
        Self {
            incumbent: Incumbent::default(),
            exhaustion: None,
            space: space.clone(),
            tiles,
            planners: [None, None],
            portfolio,
            favourite: (Direct::STANDARD, usize::MAX),
            rng: Rng::with_seed(0),
            work_at_improvement: 0,
        }
    }

    /// Makes this search differ from those of the other processes of a cluster.
    pub fn reseed(&mut self, rank: usize) {
        self.rng.seed(rank as u64);
    }

    /// Lets the methods that ran out of memory try again.
    pub fn revive(&mut self) {
        if self.exhaustion.take_if(|limit| *limit == Limit::Memory).is_some() {
            self.portfolio = Self::new(&self.space, false).portfolio;
        }
    }

    /// Whether wider beams are still likely to find a shorter solution, or a first one.
    pub fn is_paying(&self) -> bool {
        self.portfolio.work() < LEAST_WORK.max(PERSEVERANCE * self.work_at_improvement)
    }

    /// Solves a rectangle of tiles, which takes next to no search. It does nothing once there is a solution.
    pub fn place_tiles(&mut self, context: &Context) -> Halting<()> {
        let tiles = self.tiles.as_ref().filter(|_| self.incumbent.path().is_none());
        let Some(path) = tiles.and_then(Tiles::place) else { return Ok(()) };
        self.merge_and_offer(context, &path).map(drop)
    }

    /// Runs one direct beam of this width.
    pub fn run_beam(&mut self, context: &Context, width: usize) -> Halting<()> {
        let arrival = self.direct(context, &[], width, false)?;
        if arrival.is_finished { self.merge_and_offer(context, &arrival.path).map(drop) } else { Ok(()) }
    }

    /// Works until it has done `allowance` in all, or `goes_on` says no, or there is nothing more to find.
    pub fn run(&mut self, context: &Context, allowance: u64, goes_on: impl Fn(&Self) -> bool) -> Halting<()> {
        while self.portfolio.work() < allowance && self.exhaustion != Some(Limit::Width) && goes_on(self) {
            if self.incumbent.solution().is_some_and(|best| best.length() <= context.monitor.lower_bound()) {
                break;
            }
            let Some(method) = self.portfolio.next(self.incumbent.path().map(<[_]>::len)) else { break };
            match context.monitor.during(Activity::Hunting, || self.take_turn(context, method)) {
                Err(Halt::Limit(Limit::Memory)) => {
                    self.portfolio.record(method).is_retired = true;
                    self.exhaustion = Some(Limit::Memory);
                }
                other => other?,
            }
        }
        Ok(())
    }

    fn take_turn(&mut self, context: &Context, method: Method) -> Halting<()> {
        let width = self.portfolio.record(method).width;
        // Layers that would crowd out the proof, or have to go to disk, are not worth having.
        let layers = self.incumbent.path().map_or(500, |best| best.len().min(500));
        if !context.memory.is_within((width as u64).saturating_mul((layers * size_of::<K>()) as u64), 4) {
            return Err(Limit::Memory.into());
        }
        let found = match method {
            Method::Direct => {
                let arrival = self.direct(context, &[], width, true)?;
                self.exhaustion = (arrival.kept_all && (arrival.died_out || arrival.is_finished))
                    .then_some(Limit::Width)
                    .or(self.exhaustion);
                let record = self.portfolio.record(method);
                record.width = if width < SERIOUS_WIDTH { 3 * width } else { width + width / 3 };
                record.work += arrival.work;
                arrival.is_finished.then_some(arrival.path)
            }
            Method::Branching => {
                let best = self.incumbent.path().unwrap_or_default();
                let prefix = best[..best.len() * self.rng.usize(1..7) / 10].to_vec();
                let arrival = self.direct(context, &prefix, width, true)?;
                let record = self.portfolio.record(method);
                record.width = if width < SERIOUS_WIDTH / 2 { 2 * width } else { width + width / 8 };
                record.work += arrival.work;
                arrival.is_finished.then(|| [prefix, arrival.path].concat())
            }
            Method::Wandering => {
                // It goes further each time, and no wider.
                let arrival =
                    wander(context, &self.space, WANDERING_REACH * width / self.portfolio.branching)?;
                let record = self.portfolio.record(method);
                record.width = 2 * width;
                record.work += arrival.work;
                // On a board where narrow beams soon die out, going further is no help.
                record.is_retired = arrival.died_out;
                arrival.is_finished.then_some(arrival.path)
            }
            Method::Routing | Method::Planning => {
                let has_obstacles = method == Method::Planning;
                let planner = self.planners[usize::from(has_obstacles)].get_or_insert_with(|| {
                    Planner::new(self.space.atlas(), if has_obstacles { OBSTACLES } else { 0 }, width)
                });
                let record = self.portfolio.record(method);
                let found = planner.round(context, &self.space, &mut self.rng, &mut record.work)?;
                (record.width, record.is_stalled) = (planner.width(), planner.is_stalled());
                found
            }
            Method::Shortening => return self.shorten_incumbent(context, width),
        };
        found.map_or(Ok(()), |path| self.polish(context, method, &path, width))
    }

    /// Runs a direct beam from the end of `prefix`.
    fn direct(
        &mut self,
        context: &Context,
        prefix: &[Shift],
        width: usize,
        is_varied: bool,
    ) -> Halting<Arrival> {
        let mut start = self.space.atlas().sorted_start();
        Shift::apply_all(prefix, &mut start);
        if let Some(tiles) = self.tiles.as_ref().filter(|tiles| tiles.are_distinct()) {
            return tiles.search(context, &self.space, &start, width, is_varied.then_some(&mut self.rng));
        }
        let direct = match (is_varied, self.rng.bool()) {
            (false, _) => Direct::STANDARD,
            (true, false) => Direct::random(&mut self.rng),
            (true, true) => self.favourite.0.mutated(&mut self.rng),
        };
        // A solution that is somewhat longer than the incumbent may shorten to a better one.
        let max_depth = self.incumbent.path().map_or(usize::MAX, |best| (best.len() - prefix.len()) * 9 / 8);
        let arrival = direct.search(context, &self.space, &start, (width, max_depth))?;
        let length = prefix.len() + arrival.path.len();
        if arrival.is_finished && length < self.favourite.1 {
            self.favourite = (direct, length);
        }
        Ok(arrival)
    }

    fn shorten_incumbent(&mut self, context: &Context, width: usize) -> Halting<()> {
        let path = self.incumbent.path().unwrap_or_default().to_vec();
        let record = self.portfolio.record(Method::Shortening);
        let shorter = shorten(context, &self.space, &path, width, &mut self.rng, &mut record.work)?;
        record.best = Some(shorter.len()).filter(|&length| length < path.len());
        if record.best.is_none() {
            record.width += width.div_ceil(4);
        }
        self.offer(context, &shorter)
    }

    /// Shortens a new solution for as long as that pays, with beams much narrower than the one that found it.
    fn polish(&mut self, context: &Context, method: Method, path: &[Shift], width: usize) -> Halting<()> {
        let (mut path, width) = (self.merge_and_offer(context, path)?, (width / 8).max(FIRST_WIDTH));
        let is_hopeful = |length: usize, best: Option<&[Shift]>| {
            best.is_none_or(|best| length <= best.len() + best.len() / 2)
        };
        let mut failures = 0;
        while failures < 2 && self.tiles.is_none() && is_hopeful(path.len(), self.incumbent.path()) {
            let work = &mut self.portfolio.record(method).work;
            let shorter = shorten(context, &self.space, &path, width, &mut self.rng, work)?;
            self.offer(context, &shorter)?;
            failures += usize::from(shorter.len() + path.len() / 50 >= path.len());
            path = shorter;
        }
        let best = &mut self.portfolio.record(method).best;
        *best = best.iter().copied().chain([path.len()]).min();
        Ok(())
    }

    /// If a limit comes while it is being merged, the path is offered as it is.
    fn merge_and_offer(&mut self, context: &Context, path: &[Shift]) -> Halting<Vec<Shift>> {
        let merged = merge(context, &self.space, path.to_vec());
        self.offer(context, merged.as_deref().unwrap_or(path))?;
        merged
    }

    fn offer(&mut self, context: &Context, path: &[Shift]) -> Halting<()> {
        let atlas = self.space.atlas();
        debug_assert!(Solution::replayed(atlas, path).is_some(), "a wrong path for\n{}", atlas.puzzle);
        if self.incumbent.offer(context, atlas, path)? {
            self.work_at_improvement = self.portfolio.work();
        }
        Ok(())
    }
}
