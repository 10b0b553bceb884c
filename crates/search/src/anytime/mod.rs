//! An anytime search: some solution first, and then ever shorter ones.
//!
//! No one method suits every board, so a [`Portfolio`] of them takes [turns](turn), several at once.

mod beam;
mod clearing;
mod homing;
mod permuting;
mod receiver;
mod runner;
mod shorten;
pub mod tiles;
mod turn;

use fastrand::Rng;
use slidebox_bfs::store::Resources;
use slidebox_bfs::{Halt, Halting, catch_limit};
use slidebox_core::engine::{Shift, Space};

use self::beam::{Direct, branching};
use self::clearing::{Clearing, Verdict};
use self::homing::is_loose;
use self::permuting::is_permutation_puzzle;
use self::receiver::Receiver;
use self::runner::Runner;
use self::tiles::Tiles;
use self::turn::{Approach, Experience, Family, Turn};
use crate::policy::pace::Pace;
use crate::policy::pool::Pool;
use crate::policy::portfolio::{Method, Portfolio, Traits};
use crate::solution::Bounds;
use crate::tuning::{Technique, Tuning};
use crate::{Activity, Limit};

/// The most pieces and moves in one layer of the first beams, which are narrower on the largest boards.
const FIRST_PIECES: usize = 4096;
const FIRST_MOVES: usize = 3200;

const JAMMED: &str =
    "Letting a piece out never spoils a level, and once all that can have left, no moves free another.";

/// The units of work that expanding a position of a plain search takes.
const WORK_PER_POSITION: u64 = 10;

pub struct Anytime<'a> {
    runner: Runner<'a>,
    tuning: &'a Tuning,
    pub bounds: Bounds<'a>,
    /// Why no wider beam is to be tried.
    pub stopped_by: Option<Limit>,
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
    pub fn new(resources: Resources<'a>, space: &'a Space, tuning: &'a Tuning) -> Self {
        let board = space.board();
        let tiles = Tiles::recognise(board);
        let branching = branching(space);
        let traits = Traits {
            branching,
            placements: board.placements.len(),
            is_loose: is_loose(board),
            is_permutation_puzzle: tiles.is_none() && is_permutation_puzzle(board),
            is_tiles: tiles.is_some(),
            is_reversible: board.is_reversible(),
        };
        let clears = !board.is_reversible() && tuning.uses(Technique::Clearing);
        let most_width = (FIRST_PIECES / board.start.len()).min(FIRST_MOVES.div_ceil(branching));
        let pace = Pace::new(tuning.first_width.min(most_width));
        Self {
            runner: Runner { runtime: resources.runtime(), space, tiles, branching },
            tuning,
            bounds: Bounds::new(board, resources.disk, resources.monitor),
            stopped_by: None,
            clearing: clears.then(|| Clearing::new(resources, space)),
            traits,
            portfolio: Portfolio::new(traits, tuning),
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
            self.portfolio = Portfolio::new(self.traits, self.tuning);
        }
    }

    pub fn tiles(&self) -> Option<&Tiles> {
        self.runner.tiles.as_ref()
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
        let waits = self.traits.is_loose && self.tuning.uses(Technique::Homing);
        let is_due = !waits || self.portfolio.work() > 0;
        let applies = is_due && self.bounds.incumbent().is_none() && self.tuning.uses(Technique::Placing);
        let Some(path) = self.runner.tiles.as_ref().filter(|_| applies).and_then(Tiles::place) else {
            return Ok(());
        };
        self.hunt(|_, receiver| receiver.merge_and_offer(&path)).map(drop)
    }

    /// Goes on clearing a board with doors, until that has had as much work as the other methods and `more`.
    pub fn clear(&mut self, more: u64) -> Halting<()> {
        let Some(mut clearing) = self.clearing.take().filter(|_| self.bounds.incumbent().is_none()) else {
            return Ok(());
        };
        let monitor = self.runner.runtime.monitor;
        let allowance = more.saturating_add(self.portfolio.work());
        match catch_limit(monitor.during(Activity::Hunting, || clearing.run(allowance)))? {
            Ok(Verdict::Cleared(moves)) => {
                self.bounds.offer(&self.runner.space.board().path_of(&moves).unwrap_or_default())?;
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
        self.hunt(|runner, receiver| {
            let settings = Direct::standard(runner.space.board(), false);
            let result = runner.direct(settings, &[], width, usize::MAX)?;
            if result.is_finished { receiver.merge_and_offer(&result.path).map(drop) } else { Ok(()) }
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
        let were_cramped = self.hunt(|runner, receiver| run_side_by_side(runner, receiver, &mut turns))?;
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
        let assignment = self.portfolio.assign(method, self.bounds.incumbent().map(<[_]>::len));
        let mut turn = Turn::new(assignment, self.rng.fork(), &self.experience);
        let origin = method.improves().then(|| self.pool.choose()).flatten();
        turn.best = origin.map(|index| self.pool.path(index).to_vec());
        if method == Method::Branching && origin.is_none() {
            turn.nearest = self.nearest.clone();
        }
        (turn, origin)
    }

    fn absorb(&mut self, turn: Turn, origin: Option<usize>, was_cramped: bool) {
        let method = turn.assignment.method;
        let Turn { work, experience, nearest, best, hole_count, is_exhausted, .. } = turn;
        if let Some(count) = hole_count {
            self.bounds.heed(count);
        }
        let record = self.portfolio.record(method);
        record.work += work;
        record.is_retired |= is_exhausted || was_cramped;
        let to_go = if best.is_some() { 0 } else { nearest.to_go };
        record.to_go = record.to_go.into_iter().chain([to_go]).min();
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

    /// Does `work`, whose solutions go to the bounds.
    fn hunt<T>(&mut self, work: impl FnOnce(&Runner, &Receiver) -> T) -> T {
        let Runner { runtime, space, .. } = self.runner;
        let receiver = Receiver::new(space, runtime.stop, &mut self.bounds);
        runtime.monitor.during(Activity::Hunting, || work(&self.runner, &receiver))
    }
}

/// Says of each turn whether it ran out of memory.
fn run_side_by_side(runner: &Runner, receiver: &Receiver, turns: &mut [Turn]) -> Halting<Vec<bool>> {
    let positions = turns.iter().map(|turn| turn.assignment.allowance / WORK_PER_POSITION).sum();
    runner.runtime.workers.map(turns, positions, |turn| match turn.run(runner, receiver) {
        Err(Halt::Limit(Limit::Memory)) => Ok(true),
        other => other.map(|()| false),
    })
}
