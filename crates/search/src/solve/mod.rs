//! Finds solutions, and proves them shortest.

mod anytime;
mod at_start;
mod beam;
mod bounds;
mod nodes;
mod planner;
mod proof;
mod schedule;
mod shorten;
mod solutions;
mod textbook;
mod tiles;

use slidebox_core::engine::{Key, Space};

use self::anytime::Anytime;
pub(crate) use self::at_start::is_plainly_unsolvable;
use self::at_start::{heuristic_at_start, least_depth};
use self::bounds::Bounds;
pub use self::solutions::{Solution, Solutions};
use crate::bfs::{Backtrace, Paths};
use crate::error::{Halting, catch_limit};
use crate::options::Strategy;
use crate::runtime::Peers;
use crate::store::Resources;
use crate::{Algorithm, Error, Limit, Outcome};

pub(crate) fn solve<K: Key>(
    resources: Resources,
    peers: &Peers,
    space: &Space<K>,
    strategy: Strategy,
    paths: Paths,
) -> Result<Outcome<Solutions>, Error> {
    let mut bounds = Bounds::new(space.board(), resources.disk, resources.monitor);
    if !is_plainly_unsolvable(space.board()) {
        bounds.raise_lower(least_depth(space));
    } else if !peers.is_cluster() && resources.disk.save_path.is_none() {
        // Otherwise it must first be checked that the other processes, or the save, have the same puzzle.
        return Ok(Outcome::Unsolvable);
    }
    let outcome = match strategy.algorithm {
        Algorithm::Auto | Algorithm::Bfs => by_proof(resources, peers, space, strategy, paths, &mut bounds),
        Algorithm::Beam if !space.is_finished(space.start()) => {
            by_beams(resources, space, strategy, &mut bounds)
        }
        algorithm => by_textbook(resources, space, algorithm, &mut bounds),
    };
    Ok(catch_limit(outcome)?.unwrap_or_else(|limit| bounds.unproven(Some(limit))))
}

fn by_proof<K: Key>(
    resources: Resources,
    peers: &Peers,
    space: &Space<K>,
    strategy: Strategy,
    paths: Paths,
    bounds: &mut Bounds,
) -> Halting<Outcome<Solutions>> {
    let mut anytime = Anytime::new(resources, space);
    let proof = peers.announce(proof::prove(resources, peers, space, strategy, paths, &mut anytime, bounds));
    let limit = match catch_limit(proof)? {
        Ok(solutions) => return Ok(solutions.map_or(Outcome::Unsolvable, Outcome::Optimal)),
        Err(limit) => limit,
    };
    // The proof has given its memory back, so beams have all of it.
    if limit == Limit::Memory && strategy.algorithm == Algorithm::Auto && peers.count() == 1 {
        anytime.revive();
        let goes_on =
            |anytime: &Anytime<K>, _: &Bounds| resources.stop.timeout.is_some() || anytime.is_paying();
        let rest = anytime.place_tiles(bounds).and_then(|()| anytime.run(bounds, u64::MAX, goes_on));
        if catch_limit(rest)? == Err(Limit::Interrupt) {
            return Err(Limit::Interrupt.into());
        }
    }
    Err(limit.into())
}

fn by_beams<K: Key>(
    resources: Resources,
    space: &Space<K>,
    strategy: Strategy,
    bounds: &mut Bounds,
) -> Halting<Outcome<Solutions>> {
    let mut anytime = Anytime::new(resources, space);
    bounds.raise_lower(heuristic_at_start(resources, space)?);
    if let Some(width) = strategy.width {
        anytime.run_beam(bounds, width.get())?;
    } else {
        anytime.place_tiles(bounds)?;
        let goes_on = |anytime: &Anytime<K>, bounds: &Bounds| {
            bounds.upper().is_none() || anytime.is_paying() || strategy.effort.is_some()
        };
        anytime.run(bounds, strategy.effort.unwrap_or(u64::MAX), goes_on)?;
    }
    Ok(bounds.unproven(anytime.exhaustion.filter(|_| bounds.upper().is_none())))
}

fn by_textbook<K: Key>(
    resources: Resources,
    space: &Space<K>,
    algorithm: Algorithm,
    bounds: &mut Bounds,
) -> Halting<Outcome<Solutions>> {
    let Resources { memory, stop, monitor, .. } = resources;
    let Some(path) = textbook::best_first(space, algorithm, bounds, memory, stop, monitor)? else {
        return Ok(Outcome::Unsolvable);
    };
    if algorithm == Algorithm::AStar || path.len() == 1 {
        return Solutions::along(space, &Backtrace::of_path(&path, memory), Paths::One, memory, stop)
            .map(Outcome::Optimal);
    }
    bounds.offer(&space.shifts(&path))?;
    bounds.raise_lower(heuristic_at_start(resources, space)?);
    Ok(bounds.unproven(None))
}
