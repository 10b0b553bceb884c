//! Shortens a solution: by merging its moves, and by a beam that follows it and cuts its corners.

mod merge;
mod waypoints;

use fastrand::Rng;
use slidebox_core::engine::{Shift, Space};

pub use self::merge::merge;
use self::waypoints::{Guidance, Waypoints};
use super::beam::{Beam, Penalty};
use crate::error::Halting;
use crate::store::Resources;

const PENALTIES: [Penalty; 3] = [Penalty::new(1.0, 0.1), Penalty::NONE, Penalty::new(1.0, 0.01)];
const PATIENCE: usize = 30;

/// Follows a solution with a beam of this width and with random settings, and gives one that is no longer.
pub fn shorten(
    resources: Resources,
    space: &Space,
    path: &[Shift],
    width: usize,
    rng: &mut Rng,
    work: &mut u64,
) -> Halting<Vec<Shift>> {
    let board = space.board();
    let _lease = resources.memory.reserve(Waypoints::bytes(board, path.len()))?;
    let guidance = Guidance::random(rng, path.len());

    let mut shorter = Vec::new();
    let mut rest = path;
    let mut position = board.sorted_start();
    // Where the beam loses the way, the path takes over from the last waypoint that it met.
    while !rest.is_empty() {
        let beam = Beam {
            width,
            penalties: PENALTIES,
            seeks_novelty: false,
            patience: guidance.stride + PATIENCE,
            max_depth: rest.len(),
        };
        let mut waypoints = Waypoints::new(board, guidance, &position, rest);
        let result = beam.search(resources, space, &position, &mut waypoints)?;
        *work += result.work + 64 * board.placements.len() as u64;
        Shift::apply_all(&result.path, &mut position);
        shorter.extend(result.path);
        let Some(met) = waypoints.moves_to(&position).filter(|_| !result.is_finished) else { break };
        let resumed = (waypoints.reached.max(met) + guidance.stride).min(rest.len());
        Shift::apply_all(&rest[met..resumed], &mut position);
        shorter.extend(&rest[met..resumed]);
        rest = &rest[resumed..];
    }
    let is_better = shorter.len() <= path.len() && space.is_finished(&space.encode(&position));
    merge(space, if is_better { shorter } else { path.to_vec() }, resources.stop)
}
