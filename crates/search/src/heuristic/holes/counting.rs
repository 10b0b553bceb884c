//! Searches the abstraction exactly, for a lower bound or for a proof that there is no solution.
//!
//! A step of a piece outside the pattern moves each of its cells to the one beside it, in the same region, and so
//! changes no region's holes. A step of the pattern is followed here with every division of the holes that it could
//! leave. So every solution is one of the abstraction, with no more moves.

use std::collections::VecDeque;

use hashbrown::HashSet;
use slidebox_bfs::Halting;
use slidebox_bfs::runtime::{Budget, Lease, Stop};
use slidebox_core::engine::{Board, Doorway, Finish, PlacementId, Reach};

use super::{AbstractPosition, Floor, Regions, entered, pattern_classes};

/// No pattern has more pieces than this besides those of the goal.
const MOST_OBSTACLES: usize = 4;
/// The units of work for hashing and storing an abstract position.
const WORK_PER_POSITION: u64 = 30;

/// What counting holes has shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HoleCount {
    /// No finished position is nearer to the start than this. `None` means that there is none.
    pub least_depth: Option<usize>,
    /// Whether more work would show no more.
    pub is_final: bool,
    pub work: u64,
}

/// Searches ever larger patterns, for about `allowance` in all.
pub fn count_holes(board: &Board, allowance: u64, memory: &Budget, stop: &Stop) -> Halting<HoleCount> {
    let mut patterns: Vec<_> =
        (0..=MOST_OBSTACLES).map(|obstacles| pattern_classes(board, obstacles)).collect();
    patterns.dedup();
    // With every piece in the pattern, it would be the puzzle itself.
    patterns.retain(|is_in_pattern| is_in_pattern.contains(&false));
    let mut count = HoleCount { least_depth: Some(0), is_final: true, work: 0 };
    for is_in_pattern in patterns {
        let floor = Floor::open_to(board, |class| !is_in_pattern[class]);
        let start = AbstractPosition::of(board, &floor, &is_in_pattern, &board.sorted_start());
        let mut search = Search::new(board, floor, allowance.saturating_sub(count.work), memory, stop);
        let found = search.run(start)?;
        let least_depth = found.least_depth.and(found.least_depth.max(count.least_depth));
        count = HoleCount { least_depth, work: count.work + found.work, ..found };
        if least_depth.is_none() || !found.is_final {
            break;
        }
    }
    Ok(count)
}

/// An abstract position, with the move that could go on for nothing: its piece, and for a slide its direction.
#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    position: AbstractPosition,
    moving: Option<(PlacementId, usize)>,
}

/// Breadth-first search over steps that cost one move or none.
struct Search<'a> {
    stop: &'a Stop<'a>,
    board: &'a Board,
    floor: Floor,
    allowance: u64,
    work: u64,
    /// In order of their moves from the start.
    open: VecDeque<(State, usize)>,
    closed: HashSet<State>,
    lease: Lease,
}

impl<'a> Search<'a> {
    fn new(board: &'a Board, floor: Floor, allowance: u64, memory: &Budget, stop: &'a Stop<'a>) -> Self {
        let lease = memory.charge(0);
        Self { stop, board, floor, allowance, work: 0, open: VecDeque::new(), closed: HashSet::new(), lease }
    }

    fn run(&mut self, start: AbstractPosition) -> Halting<HoleCount> {
        let bytes_per_state = 3 * size_of::<State>() + 64 + size_of_val(&start.pattern[..]);
        self.open.push_back((State { position: start, moving: None }, 0));
        while let Some((state, moves)) = self.open.pop_front() {
            if !self.closed.insert(state.clone()) {
                continue;
            }
            self.stop.poll()?;
            self.lease.resize((self.open.len() + self.closed.len()) * bytes_per_state)?;
            let regions = Regions::between(self.board, &self.floor, &state.position.pattern);
            let is_finished = self.is_finished(&state.position, &regions);
            if is_finished || !self.expand(&state, &regions, moves) {
                let depth = moves.saturating_sub(self.board.leaves_in_passing().into());
                return Ok(HoleCount { least_depth: Some(depth), is_final: is_finished, work: self.work });
            }
        }
        Ok(HoleCount { least_depth: None, is_final: true, work: self.work })
    }

    fn is_finished(&self, position: &AbstractPosition, regions: &Regions) -> bool {
        let stands = |id: &PlacementId| position.pattern.contains(id);
        let is_open = |doorway: &Doorway| {
            let own = &self.board[doorway.from].cells;
            let needed = doorway.clear.iter().copied().filter(|cell| !own.contains(cell));
            stands(&doorway.from) && regions.spend(&position.holes, needed).is_some()
        };
        match &self.board.finish {
            Finish::Never => false,
            Finish::Goal(goals) => goals.iter().any(|goal| goal.iter().all(stands)),
            Finish::Exit => self.board.doorways().iter().any(is_open),
        }
    }

    /// Opens the successors of `state`, and says whether the allowance was enough for that.
    fn expand(&mut self, state: &State, regions: &Regions, moves: usize) -> bool {
        let board = self.board;
        for (step, way) in state.position.steps(board) {
            let Some(spare) = regions.spend(&state.position.holes, entered(board, step)) else { continue };
            let mut pattern = state.position.pattern.clone();
            step.apply(&mut pattern);
            // Letting a slide go on past its cap only lowers the bound.
            let moving_at = |id| match board.reach {
                Reach::Line(1) => None,
                Reach::Line(_) => Some((id, way)),
                Reach::Anywhere => Some((id, 0)),
            };
            let goes_on = state.moving.is_some() && state.moving == moving_at(step.from);
            self.work += board.floor.len() as u64;
            for holes in Regions::between(board, &self.floor, &pattern).divisions(regions, spare) {
                let position = AbstractPosition { pattern: pattern.clone(), holes };
                let successor = State { position, moving: moving_at(step.to) };
                if goes_on {
                    self.open.push_front((successor, moves));
                } else {
                    self.open.push_back((successor, moves + 1));
                }
                self.work += WORK_PER_POSITION;
                if self.work > self.allowance {
                    return false;
                }
            }
        }
        true
    }
}
