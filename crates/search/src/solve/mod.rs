//! Finds solutions, and proves them shortest.

mod investor;
mod proof;
mod solutions;
pub(crate) mod textbook;
mod trail;

use slidebox_core::engine::{Atlas, Finish, Key, Space};

pub use self::solutions::{Solution, Solutions};
pub(crate) use self::trail::{Breadth, Trail};
use crate::bounds::parity_forbids;
use crate::context::Context;
use crate::error::{Halting, catch_limit};
use crate::hunt::Hunt;
use crate::job::Job;
use crate::{Algorithm, Error, Limit, Outcome, Report};

pub(crate) struct SolveJob {
    pub breadth: Breadth,
}

impl SolveJob {
    fn by_levels<K: Key>(&self, space: &Space<K>, context: &Context) -> Result<Outcome<Solutions>, Error> {
        let mut hunt = Hunt::new(space);
        let proof = context.tell_peers(proof::prove(context, space, self.breadth, &mut hunt));
        let mut limit = match catch_limit(proof)? {
            Ok(solutions) => return Ok(solutions.map_or(Outcome::Unsolvable, Outcome::Optimal)),
            Err(limit) => limit,
        };
        if limit == Limit::Memory && catch_limit(hunt.carry_on(context))? == Err(Limit::Interrupt) {
            limit = Limit::Interrupt;
        }
        let lower_bound = context.monitor.lower_bound();
        Ok(match hunt.best() {
            Some(path) => Outcome::Feasible {
                solution: Solution::through(space, path),
                lower_bound,
                stopped: Some(limit),
            },
            None => Outcome::Stopped { limit, lower_bound },
        })
    }
}

/// What the path from a textbook algorithm shows.
fn judge<K: Key>(space: &Space<K>, context: &Context, path: Option<Vec<K>>) -> Halting<Outcome<Solutions>> {
    let Some(path) = path else { return Ok(Outcome::Unsolvable) };
    if context.options.algorithm == Algorithm::AStar || path.len() == 1 {
        return Solutions::along(context, space, &Trail::of_path(context, &path), Breadth::One)
            .map(Outcome::Optimal);
    }
    let lower_bound = context.monitor.lower_bound().max(1 + space.atlas().closing_moves());
    Ok(Outcome::Feasible { solution: Solution::through(space, &path), lower_bound, stopped: None })
}

/// Whether it is plain, without a search, that there is no solution.
pub(crate) fn is_hopeless(atlas: &Atlas) -> bool {
    matches!(atlas.finish, Finish::Never) || parity_forbids(atlas)
}

impl Job for SolveJob {
    type Output = Report<Solutions>;

    fn run<K: Key>(self, space: &Space<K>, context: &Context) -> Result<Self::Output, Error> {
        let conclude = |path: Halting<_>| {
            let outcome = catch_limit(path.and_then(|path| judge(space, context, path)))?;
            Ok(outcome.unwrap_or_else(|limit| Outcome::Stopped {
                limit,
                lower_bound: context.monitor.lower_bound(),
            }))
        };
        let outcome = match context.options.algorithm {
            // The processes of a cluster must first check that they have the same puzzle.
            _ if is_hopeless(space.atlas()) && !context.options.is_saved_or_shared() => {
                Ok(Outcome::Unsolvable)
            }
            Algorithm::Auto | Algorithm::Bfs => self.by_levels(space, context),
            Algorithm::AStar => conclude(textbook::astar(context, space)),
            Algorithm::Greedy => conclude(textbook::greedy(context, space)),
            Algorithm::Dfs => conclude(textbook::dfs(context, space)),
        }?;
        Ok(Report { outcome, stats: context.stats() })
    }
}
