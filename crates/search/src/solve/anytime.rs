//! An anytime search: some solution first, and then ever shorter ones.
//!
//! No one method suits every board, so a [`Portfolio`] of them takes [turns](super::turn), several at once.

use std::num::NonZeroUsize;

use fastrand::Rng;
use parking_lot::Mutex;
use slidebox_core::engine::{Shift, Space};

use super::Bounds;
use super::beam::{Direct, branching};
use super::clearing::{Clearing, Verdict};
use super::homing::is_loose;
use super::tiles::Tiles;
use super::turn::{Approach, Context, Experience, Family, Turn};
use crate::error::{Halt, Halting, catch_limit};
use crate::policy::pace::Pace;
use crate::policy::pool::Pool;
use crate::policy::portfolio::{Method, Portfolio, Traits};
use crate::runtime::Workers;
use crate::store::Resources;
use crate::tuning::Technique;
use crate::{Activity, Limit};

/// The most pieces and moves in one layer of the first beams, which are narrower on the largest boards.
const FIRST_PIECES: usize = 4096;
const FIRST_MOVES: usize = 3200;

const JAMMED: &str =
    "Letting a piece out never spoils a level, and once all that can have left, no moves free another.";

/// The units of work that expanding a position of a plain search takes.
const WORK_PER_POSITION: u64 = 10;

pub struct Anytime<'a> {
    resources: Resources<'a>,
    pub bounds: Bounds<'a>,
    /// Why no wider beam is to be tried.
    pub stopped_by: Option<Limit>,
    /// Without symmetry.
    space: &'a Space,
    tiles: Option<Tiles>,
    /// Until it has an answer, or there is no need of one.
    clearing: Option<Clearing<'a>>,
    traits: Traits,
    portfolio: Portfolio,
    pool: Pool<Shift>,
    experience: Experience,
    /// Until there is a solution.
    nearest: Approach,
    rng: Rng,
}

impl<'a> Anytime<'a> {
    pub fn new(resources: Resources<'a>, space: &'a Space) -> Self {
        let board = space.board();
        let tiles = Tiles::recognise(board);
        let branching = branching(space);
        let traits = Traits {
            branching,
            placements: board.placements.len(),
            is_loose: is_loose(board),
            is_tiles: tiles.is_some(),
            is_reversible: board.is_reversible(),
        };
        let clears = !board.is_reversible() && resources.tuning.uses(Technique::Clearing);
        let most_width = (FIRST_PIECES / board.start.len()).min(FIRST_MOVES.div_ceil(branching));
        let pace = Pace::new(resources.tuning.first_width.min(most_width));
        Self {
            resources,
            bounds: Bounds::new(board, resources.disk, resources.monitor),
            stopped_by: None,
            space,
            tiles,
            clearing: clears.then(|| Clearing::new(resources, space)),
            traits,
            portfolio: Portfolio::new(traits, resources.tuning),
            pool: Pool::new(),
            experience: Experience {
                families: [false, true]
                    .map(|seeks_novelty| Family::new(pace, Direct::standard(board, seeks_novelty))),
                shortening: pace,
            },
            nearest: Approach::NONE,
            rng: Rng::with_seed(0),
        }
    }

    /// Makes this search differ from those of the other processes of a cluster.
    pub fn reseed(&mut self, rank: usize) {
        self.rng.seed(rank as u64);
    }

    /// Lets the methods that ran out of memory try again.
    pub fn retry_after_memory_limit(&mut self) {
        if self.stopped_by.take_if(|limit| *limit == Limit::Memory).is_some() {
            self.portfolio = Portfolio::new(self.traits, self.resources.tuning);
        }
    }

    pub fn tiles(&self) -> Option<&Tiles> {
        self.tiles.as_ref()
    }

    pub fn branching(&self) -> usize {
        self.traits.branching
    }

    pub fn is_improving(&self) -> bool {
        self.portfolio.is_improving()
    }

    /// Solves a rectangle of tiles, which takes next to no search. It does nothing once there is a solution.
    pub fn place_tiles(&mut self) -> Halting<()> {
        // Placing uses one hole, so on a loose board it waits for other methods to fail.
        let waits = self.traits.is_loose && self.resources.tuning.uses(Technique::Homing);
        let is_due = !waits || self.portfolio.work() > 0;
        let applies =
            is_due && self.bounds.incumbent().is_none() && self.resources.tuning.uses(Technique::Placing);
        let Some(path) = self.tiles.as_ref().filter(|_| applies).and_then(Tiles::place) else {
            return Ok(());
        };
        self.in_context(|context| context.merge_and_offer(&path)).map(drop)
    }

    /// Goes on clearing a board with doors, until that has had as much work as the other methods and `more`.
    pub fn clear(&mut self, more: u64) -> Halting<()> {
        let Some(mut clearing) = self.clearing.take().filter(|_| self.bounds.incumbent().is_none()) else {
            return Ok(());
        };
        let monitor = self.resources.monitor;
        let allowance = more.saturating_add(self.portfolio.work());
        match catch_limit(monitor.during(Activity::Hunting, || clearing.run(allowance)))? {
            Ok(Verdict::Cleared(moves)) => {
                self.bounds.offer(&self.space.board().path_of(&moves).unwrap_or_default())?;
            }
            Ok(Verdict::Unsolvable) => {
                self.bounds.rule_out_shorter();
                monitor.show_obstruction(JAMMED);
            }
            Ok(Verdict::NotYet) => self.clearing = Some(clearing),
            // Beams need less.
            Err(Limit::Memory | Limit::Disk) => {}
            Err(limit) => return Err(limit.into()),
        }
        Ok(())
    }

    /// Runs one direct beam of this width.
    pub fn run_beam(&mut self, width: usize) -> Halting<()> {
        self.in_context(|context| {
            let settings = Direct::standard(context.space.board(), false);
            let result = context.direct(settings, &[], width, usize::MAX)?;
            if result.is_finished { context.merge_and_offer(&result.path).map(drop) } else { Ok(()) }
        })
    }

    /// Works until it has done about `allowance` in all, or `goes_on` says no, or there is nothing more to find.
    pub fn run(&mut self, allowance: u64, goes_on: impl Fn(&Self) -> bool) -> Halting<()> {
        while self.portfolio.is_due(allowance) && goes_on(self) {
            let is_over = self.bounds.are_closed() || self.stopped_by == Some(Limit::Width);
            if is_over || !self.run_round()? {
                break;
            }
            self.place_tiles()?;
            self.clear(0)?;
        }
        Ok(())
    }

    /// Says whether any method had a turn.
    fn run_round(&mut self) -> Halting<bool> {
        // It may have come from a saved search, from another process, or from placing.
        let incumbent = self.bounds.incumbent().map(<[_]>::to_vec);
        let length = incumbent.as_ref().map(Vec::len);
        self.pool.offer_best(incumbent);

        let methods = self.portfolio.next_round(length);
        let (mut turns, origins): (Vec<_>, Vec<_>) = methods.iter().map(|&it| self.prepare(it)).unzip();
        let were_cramped = self.in_context(|context| run_side_by_side(context, &mut turns))?;
        for ((turn, origin), was_cramped) in turns.into_iter().zip(origins).zip(were_cramped) {
            self.absorb(turn, origin, was_cramped);
        }
        self.pool.trim();
        if self.bounds.incumbent().map(<[_]>::len) != length {
            self.portfolio.note_improvement();
        }
        Ok(!methods.is_empty())
    }

    /// A turn, and the place in the pool of the solution that it is to improve.
    fn prepare(&mut self, method: Method) -> (Turn, Option<usize>) {
        let most_parts = method.most_parts(self.bounds.incumbent().is_some());
        let allowance = self.portfolio.turn_work();
        let mut turn = Turn::new(method, allowance, most_parts, self.rng.fork(), &self.experience);
        let origin = method.improves().then(|| self.pool.choose()).flatten();
        turn.best = origin.map(|index| self.pool.path(index).to_vec());
        if method == Method::Branching && origin.is_none() {
            turn.nearest = self.nearest.clone();
        }
        (turn, origin)
    }

    fn absorb(&mut self, turn: Turn, origin: Option<usize>, was_cramped: bool) {
        let Turn { method, work, experience, nearest, best, hole_count, is_exhausted, .. } = turn;
        if let Some(count) = hole_count {
            self.bounds.heed(count);
        }
        let record = self.portfolio.record(method);
        record.work += work;
        record.is_retired |= is_exhausted || was_cramped;
        record.best = record.best.into_iter().chain(best.as_ref().map(Vec::len)).min();
        if is_exhausted && matches!(method, Method::Direct | Method::Novelty) {
            self.stopped_by = Some(Limit::Width);
        } else if was_cramped {
            self.stopped_by.get_or_insert(Limit::Memory);
        }
        self.experience.merge(&experience);
        self.nearest.yield_to(nearest);
        if let Some(path) = best {
            self.pool.add(path, origin);
        }
    }

    fn in_context<T>(&mut self, work: impl FnOnce(Context) -> T) -> T {
        let Self { resources, space, traits: Traits { branching, .. }, .. } = *self;
        let incumbent = self.bounds.incumbent().map(<[_]>::len);
        let bounds = Mutex::new(&mut self.bounds);
        let receive = &|path: &[Shift]| bounds.lock().offer(path);
        let context = Context { resources, space, tiles: self.tiles.as_ref(), branching, receive, incumbent };
        resources.monitor.during(Activity::Hunting, || work(context))
    }
}

/// Divides the threads among the turns, and says of each whether it ran out of memory.
fn run_side_by_side(context: Context, turns: &mut [Turn]) -> Halting<Vec<bool>> {
    let Resources { memory, stop, workers, tuning, .. } = context.resources;
    let threads = NonZeroUsize::new(workers.threads() / turns.len().max(1)).or(Some(NonZeroUsize::MIN));
    let positions = turns.iter().map(|turn| turn.allowance / WORK_PER_POSITION).sum();
    workers.map_mut(turns, positions, |turn| {
        let workers = &Workers::new(threads, memory, stop, tuning.positions_per_worker);
        match turn.run(Context { resources: Resources { workers, ..context.resources }, ..context }) {
            Err(Halt::Limit(Limit::Memory)) => Ok(true),
            other => other.map(|()| false),
        }
    })
}
