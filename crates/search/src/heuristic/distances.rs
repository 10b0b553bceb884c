//! How far the goal pieces are from their places, with no other piece in the way.
//!
//! A class with `k` targets must bring `k` different pieces to them, so the sum of its `k` smallest
//! distances to any target is a lower bound. One move changes that sum by at most one. Of several goals, it
//! takes the targets of all and the least `k`. Where several pieces leave, each has a step more to go than its threshold.

use slidebox_bfs::arrangements::Group;
use slidebox_core::engine::{Board, PlacementId, Reach};
use smallvec::SmallVec;

/// The distance of a placement that walls cut off.
pub const UNREACHABLE: u16 = u16::MAX;

pub struct Distances {
    /// From each placement to the nearest target of its class.
    to_target: Vec<u16>,
    quotas: Vec<Quota>,
    /// The part of their sum that comes after the finished position.
    closing: u32,
}

/// A class that must bring `count` of the pieces in `slots` to a target.
struct Quota {
    slots: std::ops::Range<usize>,
    count: usize,
}

impl Distances {
    /// A consistent heuristic for the moves to a finished position.
    pub fn in_moves(board: &Board) -> Self {
        let (stride, most) = if let Reach::Line(limit) = board.reach { (limit, UNREACHABLE) } else { (1, 1) };
        let mut to_target = slides_to(board, &board.targets(), stride, |_| true);
        for moves in to_target.iter_mut().filter(|moves| (1..UNREACHABLE).contains(moves)) {
            *moves = most.min(*moves) - u16::from(board.leaves_in_passing());
        }
        Self::new(board, &board.goals(), to_target)
    }

    /// A guide for beams and plans.
    pub fn in_steps(board: &Board) -> Self {
        let goals = guiding_goals(board);
        Self::new(board, &goals, slides_to(board, &goals.concat(), 1, |_| true))
    }

    /// Rows plus columns, straight through walls.
    pub fn manhattan(board: &Board) -> Self {
        let goals = guiding_goals(board);
        let targets: Vec<_> = goals.iter().flatten().map(|&id| &board[id]).collect();
        let to_target = board.placements.iter().map(|from| {
            let own = targets.iter().filter(|to| to.class == from.class);
            let cells = own
                .map(|to| to.anchor.row.abs_diff(from.anchor.row) + to.anchor.col.abs_diff(from.anchor.col));
            cells.min().map_or(UNREACHABLE, |cells| cells as u16)
        });
        Self::new(board, &goals, to_target.collect())
    }

    fn new(board: &Board, goals: &[Vec<PlacementId>], mut to_target: Vec<u16>) -> Self {
        let several_leave = !board.is_reversible();
        let mut quotas = Vec::new();
        let mut first = 0;
        for class in &board.classes {
            let before = |goal: &[PlacementId]| goal.partition_point(|&id| id < class.first());
            let targets =
                goals.iter().map(|goal| goal[before(goal)..].iter().take_while(|&&id| class.has(id)).count());
            let count =
                if several_leave && class.has_door { class.pieces } else { targets.min().unwrap_or(0) };
            quotas.extend((count > 0).then_some(Quota { slots: first..first + class.pieces, count }));
            first += class.pieces;
        }
        for (id, _) in board.each().filter(|_| several_leave) {
            to_target[id] = if board.is_gone(id) { 0 } else { to_target[id].saturating_add(1) };
        }
        Self { to_target, quotas, closing: several_leave.into() }
    }

    /// Whether walls keep some class from bringing enough of the pieces at `ids` to a target.
    pub fn is_cut_off(&self, ids: &[PlacementId]) -> bool {
        let can_arrive = |id: &&PlacementId| self.to_target[**id] != UNREACHABLE;
        self.quotas
            .iter()
            .any(|quota| ids[quota.slots.clone()].iter().filter(can_arrive).count() < quota.count)
    }

    /// The distance of the piece at `id`.
    #[inline]
    pub fn of(&self, id: PlacementId) -> u16 {
        self.to_target[id]
    }

    /// Visits the pieces that are bound for the targets among the placements `ids`, which are in order of class.
    #[inline]
    pub fn each_nearest(&self, ids: &[PlacementId], mut visit: impl FnMut(PlacementId)) {
        for Quota { slots, count } in &self.quotas {
            let class = &ids[slots.clone()];
            if *count == class.len() {
                class.iter().copied().for_each(&mut visit);
            } else {
                let mut ranked = SmallVec::<[_; 64]>::from_slice(class);
                ranked.sort_by_key(|&id| self.of(id));
                ranked[..*count].iter().copied().for_each(&mut visit);
            }
        }
    }

    /// The distance of that position.
    pub fn total(&self, ids: &[PlacementId]) -> u32 {
        let mut total = 0;
        self.each_nearest(ids, |id| total += u32::from(self.of(id)));
        total.saturating_sub(self.closing)
    }
}

/// All the goals, if they differ only in where one piece ends. Other goals would mix into places that meet none, so
/// of those it is the nearest alone.
fn guiding_goals(board: &Board) -> Vec<Vec<PlacementId>> {
    let goals = board.goals();
    let start = board.sorted_start();
    let is_like_first =
        |goal: &Vec<_>| matches!(goal[..], [id] if board[id].class == board[goals[0][0]].class);
    if goals.len() == 1 || !board.is_reversible() || goals.iter().all(is_like_first) {
        return goals;
    }
    let from_start = slides_to(board, &start, 1, |_| true);
    let groups = Group::all(board);
    let mut group_of = vec![0; board.placements.len()];
    for (index, group) in groups.iter().enumerate() {
        group.placements.iter().for_each(|&id| group_of[id] = index);
    }
    let remoteness = |goal: &Vec<PlacementId>| {
        let mut needed = vec![0; groups.len()];
        for &id in goal {
            needed[group_of[id]] += 1;
        }
        let is_cut_off = groups.iter().zip(needed).any(|(group, needed)| group.pieces < needed);
        (is_cut_off, goal.iter().map(|&id| u32::from(from_start[id])).sum::<u32>())
    };
    goals.into_iter().min_by_key(remoteness).into_iter().collect()
}

/// The slides of at most `stride` cells from each placement to the nearest of `sources`, over open placements.
pub fn slides_to(
    board: &Board,
    sources: &[PlacementId],
    stride: usize,
    is_open: impl Fn(PlacementId) -> bool,
) -> Vec<u16> {
    let is_open = &is_open;
    distances_from(board.placements.len(), sources.iter().map(|id| id.0 as usize).collect(), |from| {
        let rays = (0..4).flat_map(move |way| board.ray(PlacementId(from as u32), way, is_open).take(stride));
        rays.map(|step| step.to.0 as usize)
    })
}

/// The distance of each of `count` vertices of a small graph from the nearest of those in `reached`.
pub fn distances_from<I: Iterator<Item = usize>>(
    count: usize,
    mut reached: Vec<usize>,
    neighbours: impl Fn(usize) -> I,
) -> Vec<u16> {
    let mut distances = vec![UNREACHABLE; count];
    let mut done = 0;
    for &source in &reached {
        distances[source] = 0;
    }
    while let Some(&from) = reached.get(done) {
        neighbours(from).for_each(|to| {
            if distances[to] == UNREACHABLE {
                distances[to] = distances[from] + 1;
                reached.push(to);
            }
        });
        done += 1;
    }
    distances
}

#[cfg(test)]
mod tests {
    use slidebox_core::Puzzle;

    use super::*;

    #[test]
    fn the_guiding_goal_is_the_nearest_that_walls_allow() {
        let goals = ["....#ab.", "ab..#...", ".a.b#..."].map(|goal| format!("goal:\n{goal}\n")).concat();
        let board = Board::new(&Puzzle::parse(&format!("match: shape\nstart:\n..ab#c..\n{goals}")).unwrap());
        let cells = |goal: &Vec<PlacementId>| goal.iter().map(|&id| board[id].anchor.col).collect::<Vec<_>>();
        assert_eq!(guiding_goals(&board).iter().map(cells).collect::<Vec<_>>(), [[1, 3]]);
    }
}
