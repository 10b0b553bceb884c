//! Solves a loose board by bringing one piece after another to its target, and moving aside what is in its way.
//!
//! Where most of the floor is free, a position has too many moves for a beam, and nearly any order works.

use std::cmp::Reverse;

use fastrand::Rng;
use pathfinding::directed::dijkstra::dijkstra;
use slidebox_bfs::Halting;
use slidebox_bfs::runtime::Stop;
use slidebox_core::engine::{Board, CellSet, Finish, PlacementId, Reach, Shift};

use crate::heuristic::holes::Floor;

/// What a route pays for each cell of a piece that is in its way, and of one that is at its target. A step costs 1.
const BLOCKED: u32 = 40;
const DISTURBED: u32 = 400;
/// What a piece that is moved aside pays for stopping on a cell that the goal needs.
const SQUATTING: u32 = 8;
/// It gives up after this many turns for each target.
const TURNS: usize = 4;
/// The units of work for each placement that a route's search expands.
const WORK_PER_PLACEMENT: u64 = 25;

/// Whether the puzzle has a goal, and at least a third of its floor is free.
pub fn is_loose(board: &Board) -> bool {
    let covered: usize = board.classes.iter().map(|class| class.pieces * class.area).sum();
    matches!(board.finish, Finish::Goal(_)) && 3 * covered <= 2 * board.floor.len()
}

/// A solution for one of the goals, unless some piece cannot be moved aside.
pub fn bring_home(board: &Board, stop: &Stop, rng: &mut Rng, work: &mut u64) -> Halting<Option<Vec<Shift>>> {
    let Some(goal) = rng.choice(board.goals()) else { return Ok(None) };
    let mut homing = Homing::new(board, goal, rng);
    let result = homing.run(stop);
    *work += homing.work;
    Ok(result?.then_some(homing.path))
}

struct Homing<'a> {
    board: &'a Board,
    /// Each with its distance from the floor that the goal leaves free. The deepest must be filled first.
    targets: Vec<(u16, PlacementId)>,
    needed: CellSet,
    /// By cell, the piece that covers it.
    occupants: Vec<Option<PlacementId>>,
    /// By placement.
    is_target: Vec<bool>,
    path: Vec<Shift>,
    work: u64,
}

impl<'a> Homing<'a> {
    fn new(board: &'a Board, mut goal: Vec<PlacementId>, rng: &mut Rng) -> Self {
        let needed = board.covered(&goal);
        let spare: Vec<_> = (0..board.floor.len()).filter(|&cell| !needed.contains(cell)).collect();
        let depths = Floor::open_to(board, |_| true).distances(&spare, &CellSet::EMPTY);
        let depth = |id: PlacementId| board[id].cells.iter().map(|&cell| depths[cell]).min().unwrap_or(0);
        rng.shuffle(&mut goal);
        let mut targets: Vec<_> = goal.iter().map(|&id| (depth(id), id)).collect();
        targets.sort_by_key(|&(depth, id)| Reverse((depth, board[id].cells.len())));
        let mut homing = Self {
            board,
            targets,
            needed,
            occupants: vec![None; board.floor.len()],
            is_target: vec![false; board.placements.len()],
            path: Vec::new(),
            work: board.floor.len() as u64,
        };
        for id in goal {
            homing.is_target[id] = true;
        }
        for &id in &board.start {
            homing.cover(id, Some(id));
        }
        homing
    }

    /// Whether every target gets filled.
    fn run(&mut self, stop: &Stop) -> Halting<bool> {
        for _ in 0..=TURNS * self.targets.len() {
            stop.poll()?;
            let Some(target) = self.next_target() else { return Ok(true) };
            if self.fill(target).is_none() {
                break;
            }
        }
        Ok(false)
    }

    /// One of the deepest that are not filled, and if possible one that nothing stands on.
    fn next_target(&self) -> Option<PlacementId> {
        let mut unfilled = self.targets.iter().filter(|&&(_, id)| !self.stands(id)).peekable();
        let &&(deepest, first) = unfilled.peek()?;
        let mut due = unfilled.take_while(|&&(depth, _)| depth == deepest).map(|&(_, id)| id);
        Some(due.find(|&id| self.covering(id).next().is_none()).unwrap_or(first))
    }

    fn fill(&mut self, target: PlacementId) -> Option<()> {
        let toll = |id: PlacementId| -> u32 {
            let others = self.covering(id).filter(|&other| other != id || self.is_target[id]);
            others.map(|other| if self.is_target[other] { DISTURBED } else { BLOCKED }).sum()
        };
        let is_source = |id| self.stands(id) && !self.is_target[id];
        let (route, work) =
            cheapest_route(self.board, target, |id| Some(1 + toll(id)), |id| is_source(id).then_some(0));
        self.work += work;
        let route: Vec<_> = route?.into_iter().rev().collect();
        let lane = self.board.covered(&route);
        let mut blockers: Vec<_> = route.iter().flat_map(|&id| self.covering(id)).collect();
        blockers.sort_unstable();
        blockers.dedup();
        blockers.retain(|&id| id != route[0]);
        // One may have no way out until another has gone.
        while !blockers.is_empty() {
            let before = blockers.len();
            blockers.retain(|&id| self.move_aside(id, &lane).is_none());
            (blockers.len() < before).then_some(())?;
        }
        self.follow(&route);
        Some(())
    }

    fn move_aside(&mut self, piece: PlacementId, lane: &CellSet) -> Option<()> {
        let board = self.board;
        let is_free = |id| self.covering(id).all(|other| other == piece);
        let price = |id: PlacementId| if board.fits(id, &self.needed) { 0 } else { SQUATTING };
        let (route, work) = cheapest_route(
            board,
            piece,
            |id| is_free(id).then_some(1),
            |id| board.fits(id, lane).then(|| price(id)),
        );
        self.work += work;
        self.follow(&route?);
        Some(())
    }

    /// Moves a piece along a free route, in as few moves as the metric allows.
    fn follow(&mut self, route: &[PlacementId]) {
        let steps: Vec<_> = route.windows(2).map(|pair| Shift { from: pair[0], to: pair[1] }).collect();
        let way = |step: &Shift| self.board[step.from].steps.iter().position(|&to| to == Some(step.to));
        let moves: Vec<_> = match self.board.reach {
            Reach::Anywhere => steps.chunks(usize::MAX).collect(),
            Reach::Line(cap) => {
                steps.chunk_by(|a, b| way(a) == way(b)).flat_map(|line| line.chunks(cap)).collect()
            }
        };
        self.path
            .extend(moves.iter().map(|steps| Shift { from: steps[0].from, to: steps[steps.len() - 1].to }));
        let end = route[route.len() - 1];
        self.cover(route[0], None);
        self.cover(end, Some(end));
    }

    /// The piece on each covered cell of a placement.
    fn covering(&self, id: PlacementId) -> impl Iterator<Item = PlacementId> {
        self.board[id].cells.iter().filter_map(|&cell| self.occupants[cell])
    }

    fn stands(&self, id: PlacementId) -> bool {
        self.occupants[self.board[id].cells[0]] == Some(id)
    }

    fn cover(&mut self, id: PlacementId, occupant: Option<PlacementId>) {
        for &cell in &self.board[id].cells {
            self.occupants[cell] = occupant;
        }
    }
}

/// The placements along the cheapest route from `start`, given the cost of entering each and of stopping there, and
/// the work of finding it.
fn cheapest_route(
    board: &Board,
    start: PlacementId,
    entering: impl Fn(PlacementId) -> Option<u32>,
    stopping: impl Fn(PlacementId) -> Option<u32>,
) -> (Option<Vec<PlacementId>>, u64) {
    let mut work = 0;
    // `None` is the end of every route.
    let successors = |&at: &Option<PlacementId>| {
        work += WORK_PER_PLACEMENT;
        let steps = at.into_iter().flat_map(|id| board[id].steps).flatten();
        let onward = steps.filter_map(|to| Some((Some(to), entering(to)?)));
        onward.chain(at.and_then(&stopping).map(|cost| (None, cost)))
    };
    let route = dijkstra(&Some(start), successors, Option::is_none);
    (route.map(|(route, _)| route.into_iter().flatten().collect()), work)
}
