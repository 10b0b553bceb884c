//! Shortens a solution: by merging its moves, and by a beam that follows it and cuts its corners.

mod merge;
mod waypoints;

use fastrand::Rng;
use slidebox_bfs::Halting;
use slidebox_bfs::runtime::Runtime;
use slidebox_core::engine::{PlacementId, Shift, Space};

pub use self::merge::merge;
use self::waypoints::{Guidance, Waypoints};
use super::beam::{Beam, Finishing, Penalty};

const PENALTIES: [Penalty; 3] = [Penalty::new(1.5, 0.1), Penalty::NONE, Penalty::new(1.0, 0.01)];
const COHESION: f32 = 0.5;
const PATIENCE: usize = 30;
/// The share of beams that follow the solution from its end.
const BACKWARD_SHARE: f64 = 0.4;

/// Follows a solution with a beam of this width and with random settings, and gives one that is no longer.
pub fn shorten(
    runtime: Runtime,
    space: &Space,
    path: &[Shift],
    width: usize,
    rng: &mut Rng,
    work: &mut u64,
) -> Halting<Vec<Shift>> {
    let board = space.board();
    let _lease = runtime.memory.reserve(Waypoints::bytes(board, path.len()))?;
    let guidance = Guidance::random(rng, path.len());
    let beam = Beam {
        penalties: PENALTIES,
        cohesion: COHESION,
        ..Beam::new(width, guidance.stride + PATIENCE, rng.u64(..))
    };
    let mut follower = Follower { runtime, space, guidance, beam, work };
    let start = board.sorted_start();
    // A beam cuts other corners from the other end.
    let shorter = if rng.f64() >= BACKWARD_SHARE {
        follower.follow(start, path, Finishing::Ends)?
    } else {
        let mut end = start;
        Shift::apply_all(path, &mut end);
        Shift::reversed_path(&follower.follow(end, &Shift::reversed_path(path), Finishing::GoesOn)?)
    };
    merge(space, shorter, runtime.stop)
}

struct Follower<'a> {
    runtime: Runtime<'a>,
    space: &'a Space,
    guidance: Guidance,
    beam: Beam,
    work: &'a mut u64,
}

impl Follower<'_> {
    /// A path from `position` that is no longer than `path`, and ends where that does or else finishes the puzzle.
    fn follow(
        &mut self,
        mut position: Vec<PlacementId>,
        path: &[Shift],
        finishing: Finishing,
    ) -> Halting<Vec<Shift>> {
        let board = self.space.board();
        let mut shorter = Vec::new();
        let mut rest = path;
        // Where the beam loses the way, the path takes over from the last waypoint that it met.
        while !rest.is_empty() {
            let beam = Beam { max_depth: rest.len(), ..self.beam };
            let mut waypoints = Waypoints::new(board, self.guidance, &position, rest);
            let result = beam.search(self.runtime, self.space, &position, &mut waypoints, finishing)?;
            *self.work += result.work + 64 * board.placements.len() as u64;
            Shift::apply_all(&result.path, &mut position);
            shorter.extend(result.path);
            if result.is_finished && finishing == Finishing::Ends {
                break;
            }
            let Some(met) = waypoints.moves_to(&position) else { return Ok(path.to_vec()) };
            let resumed = (waypoints.reached.max(met) + self.guidance.stride).min(rest.len());
            Shift::apply_all(&rest[met..resumed], &mut position);
            shorter.extend(&rest[met..resumed]);
            rest = &rest[resumed..];
        }
        Ok(if shorter.len() <= path.len() { shorter } else { path.to_vec() })
    }
}
