//! Chooses among proofs, beams and the textbook algorithms, and says what they have shown.

mod textbook;

use slidebox_bfs::{Error, Halting, catch_limit};

use self::textbook::best_first;
use crate::anytime::Anytime;
use crate::options::Strategy;
use crate::proof::at_start::{count_holes_briefly, heuristic_at_start, is_plainly_unsolvable, least_depth};
use crate::proof::prove;
use crate::request::Request;
use crate::solution::{Bounds, Solutions};
use crate::{Algorithm, Limit, Outcome};

pub fn solve(request: Request) -> Result<Outcome<Solutions>, Error> {
    let Request { space, paths, strategy, tuning, resources, .. } = request;
    let mut anytime = Anytime::new(resources, space, tuning);
    if !is_plainly_unsolvable(space.board()) {
        anytime.bounds.raise_lower(least_depth(space));
    } else if request.is_alone_and_unsaved() {
        // Otherwise it must first be checked that the other processes, or the save, have the same puzzle.
        return Ok(Outcome::Unsolvable);
    }
    let proven = match strategy.algorithm {
        Algorithm::Auto | Algorithm::Bfs => by_proof(request, &mut anytime),
        Algorithm::Beam if !space.is_finished(&space.start()) => by_beams(request, &mut anytime),
        _ => by_best_first(request, &mut anytime.bounds),
    };
    match catch_limit(proven)? {
        Ok(Some(solutions)) => Ok(Outcome::Optimal(solutions)),
        Ok(None) => Ok(anytime.bounds.outcome(paths, None)),
        Err(limit) => Ok(anytime.bounds.outcome(paths, Some(limit))),
    }
}

/// Each of these gives the shortest solutions, or leaves what it knows in the bounds.
fn by_proof(request: Request, anytime: &mut Anytime) -> Halting<Option<Solutions>> {
    let limit = match catch_limit(request.peers.announce(prove(request, anytime)))? {
        Ok(solutions) => return Ok(solutions),
        Err(limit) => limit,
    };
    if request.strategy.algorithm != Algorithm::Auto {
        return Err(limit.into());
    }
    // Tables may have taken all the time or the memory, and placing tiles takes next to none.
    catch_limit(anytime.place_tiles())?.ok();
    // The proof has given its memory back, so beams have all of it.
    if limit == Limit::Memory && request.peers.count() == 1 {
        anytime.retry_after_memory_limit();
        let goes_on = |anytime: &Anytime| request.strategy.has_deadline || anytime.is_improving();
        if catch_limit(anytime.run(u64::MAX, goes_on))? == Err(Limit::Interrupt) {
            return Err(Limit::Interrupt.into());
        }
    }
    Err(limit.into())
}

fn by_beams(request: Request, anytime: &mut Anytime) -> Halting<Option<Solutions>> {
    let Strategy { width, effort, .. } = request.strategy;
    anytime.bounds.raise_lower(heuristic_at_start(request)?);
    if let Some(width) = width {
        count_holes_briefly(request, &mut anytime.bounds)?;
        if !anytime.bounds.are_closed() {
            anytime.run_beam(width.get())?;
        }
    } else {
        anytime.place_tiles()?;
        anytime.clear(request.tuning.head_start)?;
        let goes_on = |it: &Anytime| it.bounds.upper().is_none() || it.is_improving() || effort.is_some();
        anytime.run(effort.unwrap_or(u64::MAX), goes_on)?;
    }
    let limit = anytime.stopped_by.filter(|_| anytime.bounds.upper().is_none());
    limit.map_or(Ok(None), |limit| Err(limit.into()))
}

fn by_best_first(request: Request, bounds: &mut Bounds) -> Halting<Option<Solutions>> {
    count_holes_briefly(request, bounds)?;
    let path = if bounds.are_closed() { None } else { best_first(request, bounds)? };
    let Some(path) = path else {
        bounds.rule_out_shorter();
        return Ok(None);
    };
    bounds.offer(&request.space.shifts(path.as_slice()))?;
    if request.strategy.algorithm == Algorithm::AStar {
        bounds.rule_out_shorter();
    } else if !bounds.are_closed() {
        bounds.raise_lower(heuristic_at_start(request)?);
    }
    Ok(None)
}
