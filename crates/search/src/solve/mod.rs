//! Finds solutions, and proves them shortest.

mod anytime;
mod at_start;
mod beam;
mod bounds;
mod clearing;
mod deepening;
mod distinct;
pub(crate) mod holes;
mod homing;
mod proof;
mod shorten;
mod solutions;
pub(crate) mod tables;
mod textbook;
mod tiles;
mod turn;

use slidebox_core::engine::Space;

use self::anytime::Anytime;
use self::at_start::{count_holes_briefly, heuristic_at_start, least_depth};
pub(crate) use self::at_start::{is_plainly_unsolvable, obstruction};
use self::bounds::Bounds;
pub use self::distinct::DistinctSolutions;
pub use self::solutions::{IntoSolutions, Solution, Solutions};
use crate::bfs::Paths;
use crate::error::{Halting, catch_limit};
use crate::heuristic::HeuristicCache;
use crate::options::Strategy;
use crate::runtime::Peers;
use crate::store::Resources;
use crate::{Algorithm, Error, Limit, Outcome};

/// One request for solutions.
#[derive(Clone, Copy)]
pub(crate) struct Solver<'a> {
    pub resources: Resources<'a>,
    pub peers: &'a Peers<'a>,
    pub space: &'a Space,
    pub strategy: Strategy,
    pub paths: Paths,
    pub cache: Option<&'a HeuristicCache>,
}

impl Solver<'_> {
    pub fn solve(self) -> Result<Outcome<Solutions>, Error> {
        let mut anytime = Anytime::new(self.resources, self.space);
        if !is_plainly_unsolvable(self.space.board()) {
            anytime.bounds.raise_lower(least_depth(self.space));
        } else if self.is_alone_and_unsaved() {
            // Otherwise it must first be checked that the other processes, or the save, have the same puzzle.
            return Ok(Outcome::Unsolvable);
        }
        let proven = match self.strategy.algorithm {
            Algorithm::Auto | Algorithm::Bfs => self.by_proof(&mut anytime),
            Algorithm::Beam if !self.space.is_finished(&self.space.start()) => self.by_beams(&mut anytime),
            _ => self.by_best_first(&mut anytime.bounds),
        };
        match catch_limit(proven)? {
            Ok(Some(solutions)) => Ok(Outcome::Optimal(solutions)),
            Ok(None) => Ok(anytime.bounds.outcome(self.paths, None)),
            Err(limit) => Ok(anytime.bounds.outcome(self.paths, Some(limit))),
        }
    }

    fn is_alone_and_unsaved(self) -> bool {
        !self.peers.is_cluster() && self.resources.disk.save_path.is_none()
    }

    /// Each of these gives the shortest solutions, or leaves what it knows in the bounds.
    fn by_proof(self, anytime: &mut Anytime) -> Halting<Option<Solutions>> {
        let limit = match catch_limit(self.peers.announce(self.prove(anytime)))? {
            Ok(solutions) => return Ok(solutions),
            Err(limit) => limit,
        };
        if self.strategy.algorithm != Algorithm::Auto {
            return Err(limit.into());
        }
        // Tables may have taken all the time or the memory, and placing tiles takes next to none.
        catch_limit(anytime.place_tiles())?.ok();
        // The proof has given its memory back, so beams have all of it.
        if limit == Limit::Memory && self.peers.count() == 1 {
            anytime.retry_after_memory_limit();
            let goes_on = |anytime: &Anytime| self.resources.stop.timeout.is_some() || anytime.is_improving();
            if catch_limit(anytime.run(u64::MAX, goes_on))? == Err(Limit::Interrupt) {
                return Err(Limit::Interrupt.into());
            }
        }
        Err(limit.into())
    }

    fn by_beams(self, anytime: &mut Anytime) -> Halting<Option<Solutions>> {
        let Strategy { width, effort, .. } = self.strategy;
        anytime.bounds.raise_lower(heuristic_at_start(self.resources, self.space)?);
        if let Some(width) = width {
            count_holes_briefly(self.resources, self.space.board(), &mut anytime.bounds)?;
            if !anytime.bounds.are_closed() {
                anytime.run_beam(width.get())?;
            }
        } else {
            anytime.place_tiles()?;
            anytime.clear(self.resources.tuning.head_start)?;
            let goes_on = |it: &Anytime| it.bounds.upper().is_none() || it.is_improving() || effort.is_some();
            anytime.run(effort.unwrap_or(u64::MAX), goes_on)?;
        }
        let limit = anytime.stopped_by.filter(|_| anytime.bounds.upper().is_none());
        limit.map_or(Ok(None), |limit| Err(limit.into()))
    }

    fn by_best_first(self, bounds: &mut Bounds) -> Halting<Option<Solutions>> {
        count_holes_briefly(self.resources, self.space.board(), bounds)?;
        let path = if bounds.are_closed() { None } else { self.best_first(bounds)? };
        let Some(path) = path else {
            bounds.rule_out_shorter();
            return Ok(None);
        };
        bounds.offer(&self.space.shifts(path.as_slice()))?;
        if self.strategy.algorithm == Algorithm::AStar {
            bounds.rule_out_shorter();
        } else if !bounds.are_closed() {
            bounds.raise_lower(heuristic_at_start(self.resources, self.space)?);
        }
        Ok(None)
    }
}
