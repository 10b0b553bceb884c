//! Counts and lists the arrangements of a board's pieces, whether or not the start can reach them.

mod diagram;
mod listing;

use num_bigint::BigUint;
use slidebox_core::engine::{Board, PlacementId};

use self::diagram::Report;
pub use self::diagram::{Diagram, Filler, Node};
pub use self::listing::list;
use crate::error::Halting;
use crate::runtime::Budget;

/// Pieces of one class, and the placements that they can reach on the empty board. Two cars in different lanes
/// are interchangeable, but each keeps to its lane.
pub struct Group {
    pub pieces: usize,
    /// Ascending.
    pub placements: Vec<PlacementId>,
}

impl Group {
    pub fn all(board: &Board) -> Vec<Self> {
        let mut groups = Vec::new();
        let mut is_seen = vec![false; board.placements.len()];
        for start in board.sorted_start() {
            let mut placements = Vec::new();
            let mut pending = vec![start];
            while let Some(id) = pending.pop() {
                if !std::mem::replace(&mut is_seen[id], true) {
                    placements.push(id);
                    pending.extend(board[id].steps.iter().flatten());
                }
            }
            placements.sort_unstable();
            let mut group = Self { pieces: 0, placements };
            group.pieces = group.count_in(&board.start);
            groups.extend((group.pieces > 0).then_some(group));
        }
        groups
    }

    /// How many of `ids` it has.
    pub fn count_in(&self, ids: &[PlacementId]) -> usize {
        ids.iter().filter(|id| self.placements.binary_search(id).is_ok()).count()
    }
}

/// The number of arrangements, unless `report` gives up.
pub fn count(board: &Board, memory: &Budget, report: Report) -> Halting<BigUint> {
    // Groups that differ only in their labels are placed as one, and then dealt out.
    let mut merged = Vec::<Group>::new();
    let mut dealings = BigUint::from(1_u8);
    let cells = |id: &PlacementId| &board[*id].cells;
    for group in Group::all(board) {
        let is_like =
            |other: &&mut Group| other.placements.iter().map(cells).eq(group.placements.iter().map(cells));
        match merged.iter_mut().find(is_like) {
            Some(like) => (1..=group.pieces).for_each(|nth| {
                like.pieces += 1;
                dealings = &dealings * like.pieces / nth;
            }),
            None => merged.push(group),
        }
    }
    let factor = u64::try_from(&dealings).unwrap_or(u64::MAX);
    let report = &mut |states, paths: u64| report(states, paths.saturating_mul(factor));
    let (diagram, root) = of_whole_board(board, &merged, memory, report)?;
    let mut paths = vec![BigUint::from(1_u8)];
    for node in diagram.nodes().skip(1) {
        paths.push(diagram.edges(node).iter().map(|edge| &paths[edge.to.0 as usize]).sum());
    }
    Ok(&paths[root.0 as usize] * dealings)
}

fn of_whole_board(
    board: &Board,
    groups: &[Group],
    memory: &Budget,
    report: Report,
) -> Halting<(Diagram, Node)> {
    let pieces: Vec<_> = groups.iter().map(|group| group.pieces).collect();
    let mut filler = Filler::new(board, groups, memory, report);
    let root = filler.fill(0, &pieces)?.expect("the start is an arrangement");
    Ok((filler.into_diagram(), root))
}
