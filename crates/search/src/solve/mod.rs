//! Finds solutions, and proves them shortest.

mod anytime;
mod at_start;
mod beam;
mod investor;
mod nodes;
mod planner;
mod proof;
mod shorten;
mod solutions;
mod textbook;
mod tiles;
mod trail;

use slidebox_core::engine::{Key, Space};

use self::anytime::Anytime;
pub(crate) use self::at_start::is_hopeless;
use self::at_start::{bound_start, least_length};
pub use self::solutions::{Solution, Solutions};
pub(crate) use self::trail::{Breadth, Trail};
use crate::context::Context;
use crate::error::{Halting, catch_limit};
use crate::job::Job;
use crate::{Algorithm, Error, Limit, Outcome, Report};

pub(crate) struct SolveJob {
    pub breadth: Breadth,
}

impl SolveJob {
    fn by_levels<K: Key>(&self, space: &Space<K>, context: &Context) -> Result<Outcome<Solutions>, Error> {
        let mut anytime = Anytime::new(space, context.options.is_eager);
        let proof = context.tell_peers(proof::prove(context, space, self.breadth, &mut anytime));
        let mut limit = match catch_limit(proof)? {
            Ok(solutions) => return Ok(solutions.map_or(Outcome::Unsolvable, Outcome::Optimal)),
            Err(limit) => limit,
        };
        // The proof has given its memory back, so beams have all of it.
        if limit == Limit::Memory && context.options.algorithm == Algorithm::Auto && context.processes() == 1
        {
            anytime.revive();
            let goes_on = |anytime: &Anytime<K>| context.options.timeout.is_some() || anytime.is_paying();
            let rest = anytime.place_tiles(context).and_then(|()| anytime.run(context, u64::MAX, goes_on));
            if catch_limit(rest)? == Err(Limit::Interrupt) {
                limit = Limit::Interrupt;
            }
        }
        Ok(unproven(context, anytime.incumbent.solution().cloned(), Some(limit)))
    }
}

fn by_beams<K: Key>(space: &Space<K>, context: &Context) -> Result<Outcome<Solutions>, Error> {
    let (mut anytime, options) = (Anytime::new(space, context.options.is_eager), context.options);
    let search = bound_start(space, context).and_then(|()| {
        if let Some(width) = options.width {
            return anytime.run_beam(context, width.get());
        }
        anytime.place_tiles(context)?;
        let goes_on = |anytime: &Anytime<K>| {
            anytime.incumbent.path().is_none() || anytime.is_paying() || options.effort.is_some()
        };
        anytime.run(context, options.effort.unwrap_or(u64::MAX), goes_on)
    });
    let solution = anytime.incumbent.solution().cloned();
    let stopped = catch_limit(search)?.err().or(anytime.exhaustion.filter(|_| solution.is_none()));
    Ok(unproven(context, solution, stopped))
}

/// The outcome of a search that ends without a proof. With no solution and no limit, its beams were too narrow.
fn unproven(context: &Context, solution: Option<Solution>, stopped: Option<Limit>) -> Outcome<Solutions> {
    let lower_bound = context.monitor.lower_bound();
    match solution {
        Some(solution) => Outcome::Feasible { solution, lower_bound, stopped },
        None => Outcome::Stopped { limit: stopped.unwrap_or(Limit::Width), lower_bound },
    }
}

/// What the path from a textbook algorithm shows.
fn judge<K: Key>(space: &Space<K>, context: &Context, path: Option<Vec<K>>) -> Halting<Outcome<Solutions>> {
    let Some(path) = path else { return Ok(Outcome::Unsolvable) };
    if context.options.algorithm == Algorithm::AStar || path.len() == 1 {
        return Solutions::along(context, space, &Trail::of_path(context, &path), Breadth::One)
            .map(Outcome::Optimal);
    }
    let solution = Solution::narrate(space.atlas(), space.shifts(&path));
    Ok(unproven(context, Some(solution), catch_limit(bound_start(space, context))?.err()))
}

impl Job for SolveJob {
    type Output = Report<Solutions>;

    fn run<K: Key>(self, space: &Space<K>, context: &Context) -> Result<Self::Output, Error> {
        let conclude = |path: Halting<_>| {
            let outcome = catch_limit(path.and_then(|path| judge(space, context, path)))?;
            Ok(outcome.unwrap_or_else(|limit| unproven(context, None, Some(limit))))
        };
        let is_hopeless = is_hopeless(space.atlas());
        if !is_hopeless {
            context.monitor.raise_lower_bound(least_length(space));
        }
        let outcome = match context.options.algorithm {
            // The processes of a cluster must first check that they have the same puzzle.
            _ if is_hopeless && !context.options.is_saved_or_shared() => Ok(Outcome::Unsolvable),
            Algorithm::Auto | Algorithm::Bfs => self.by_levels(space, context),
            Algorithm::Beam if space.is_finished(&space.atlas().sorted_start()) => {
                conclude(Ok(Some(vec![space.start()])))
            }
            Algorithm::Beam => by_beams(space, context),
            Algorithm::AStar => conclude(textbook::astar(context, space)),
            Algorithm::Greedy => conclude(textbook::greedy(context, space)),
            Algorithm::Dfs => conclude(textbook::dfs(context, space)),
        }?;
        Ok(Report { outcome, stats: context.stats() })
    }
}
