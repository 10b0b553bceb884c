//! What can be said of the start without searching from it.

use slidebox_bfs::Halting;
use slidebox_bfs::runtime::Peers;
use slidebox_bfs::store::DEAD_END;
use slidebox_core::engine::{Board, Finish, Space};

use super::tables::Tables;
use crate::heuristic::distances::Distances;
use crate::heuristic::holes::count_holes;
use crate::heuristic::{PatternCache, parity_forbids};
use crate::policy::tables::{Work, affordable};
use crate::request::Request;
use crate::solution::Bounds;
use crate::tuning::Technique;

/// The work that a search which proves nothing spends on its lower bound: a few milliseconds' worth.
const WORK: u64 = 20_000;
/// The same for counting holes, in the units of [`effort`](crate::policy::effort).
const COUNTING_WORK: u64 = 1 << 18;
/// With more placements than this, even choosing the patterns would take longer.
const MOST_PLACEMENTS: usize = 2000;

/// The moves that the goal pieces would need on the empty board, and at least one unless the start is finished.
pub fn least_depth(space: &Space) -> usize {
    let distance = Distances::in_moves(space.board()).total(&space.board().sorted_start());
    distance.max((!space.is_finished(&space.start())).into()) as usize
}

/// Why there is no solution, if the walls, the floor or parity show that.
pub fn obstruction(board: &Board) -> Option<String> {
    if let Some(piece) = board.trapped_piece() {
        let label = board.puzzle.pieces()[piece].label();
        let way = if board.puzzle.has_doors() { "any of its doors" } else { "the exit" };
        return Some(format!("Even alone on the board, piece `{label}` could not get out by {way}."));
    }
    let reason = match &board.finish {
        Finish::Goal(goals) if goals.iter().all(|goal| parity_forbids(board, goal)) => {
            "Parity rules it out: only half of all orders of the tiles can reach a given goal."
        }
        _ if board.puzzle.is_full() && !board.puzzle.start().is_solved(&board.puzzle) => {
            "Nothing can move, because the board has no floor."
        }
        finish
            if matches!(finish, Finish::Never)
                || Distances::in_steps(board).is_cut_off(&board.sorted_start()) =>
        {
            "Even alone on the board, a piece could not reach its goal."
        }
        _ => return None,
    };
    Some(reason.to_owned())
}

pub fn is_plainly_unsolvable(board: &Board) -> bool {
    obstruction(board).is_some()
}

/// For the algorithms that have no portfolio of methods.
pub fn count_holes_briefly(request: Request, bounds: &mut Bounds) -> Halting<()> {
    let Request { space, tuning, resources, .. } = request;
    let board = space.board();
    if tuning.uses(Technique::Counting) && board.is_reversible() {
        bounds.heed(count_holes(board, COUNTING_WORK, resources.memory, resources.stop)?);
    }
    Ok(())
}

/// The h-value that small databases give the start.
pub fn heuristic_at_start(request: Request) -> Halting<usize> {
    let Request { space, tuning, resources, .. } = request;
    if space.board().placements.len() > MOST_PLACEMENTS || !space.board().is_reversible() {
        return Ok(0);
    }
    let cache = PatternCache::new();
    let work = affordable(tuning, WORK, resources.memory.limit());
    let alone = Peers::new(None, resources.stop);
    let heuristic =
        Tables::new(resources, space, tuning, &cache).improve(Work { own: work, shared: work }, &alone)?;
    let value = heuristic.map(|heuristic| heuristic.at_start());
    Ok(value.filter(|&value| value != DEAD_END).map_or(0, usize::from))
}
