//! Counts, draws and lists the arrangements of a board's pieces, whether or not the start can reach them.

mod diagram;
mod listing;

use fastrand::Rng;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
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

/// All the arrangements of a board's pieces, in a form that can be counted and drawn from.
pub struct Arrangements {
    diagram: Diagram,
    root: Node,
    /// Groups that differ only in their labels are placed as the first of their set, and then dealt out.
    alike: Vec<Vec<Group>>,
    /// The ways to deal them.
    dealings: BigUint,
    /// By node.
    paths: Vec<BigUint>,
}

impl Arrangements {
    /// It fails if `report` gives up.
    pub fn new(board: &Board, memory: &Budget, report: Report) -> Halting<Self> {
        let mut alike = Vec::<Vec<Group>>::new();
        let cells = |id: &PlacementId| &board[*id].cells;
        for group in Group::all(board) {
            let is_like =
                |other: &Group| other.placements.iter().map(cells).eq(group.placements.iter().map(cells));
            match alike.iter_mut().find(|set| is_like(&set[0])) {
                Some(set) => set.push(group),
                None => alike.push(vec![group]),
            }
        }
        let mut merged = Vec::new();
        let mut dealings = BigUint::from(1_u8);
        for set in &alike {
            let mut pieces = 0;
            for nth in set.iter().flat_map(|group| 1..=group.pieces) {
                pieces += 1;
                dealings = dealings * pieces / nth;
            }
            merged.push(Group { pieces, placements: set[0].placements.clone() });
        }
        let factor = u64::try_from(&dealings).unwrap_or(u64::MAX);
        let report = &mut |states, paths: u64| report(states, paths.saturating_mul(factor));
        let (diagram, root) = of_whole_board(board, &merged, memory, report)?;
        let mut paths = vec![BigUint::from(1_u8)];
        for node in diagram.nodes().skip(1) {
            paths.push(diagram.edges(node).iter().map(|edge| &paths[edge.to.0 as usize]).sum());
        }
        Ok(Self { diagram, root, alike, dealings, paths })
    }

    pub fn count(&self) -> BigUint {
        &self.paths[self.root.0 as usize] * &self.dealings
    }

    /// The placements of one of them. Each is as likely as any other.
    pub fn draw(&self, rng: &mut Rng) -> Vec<PlacementId> {
        let paths = |node: Node| self.paths[node.0 as usize].to_f64().unwrap_or(f64::MAX);
        let mut placed = Vec::new();
        let mut node = self.root;
        while let [others @ .., last] = self.diagram.edges(node) {
            let mut rest = rng.f64() * paths(node);
            let edge = others.iter().find(|edge| {
                rest -= paths(edge.to);
                rest < 0.0
            });
            let edge = edge.unwrap_or(last);
            placed.extend(edge.placed);
            node = edge.to;
        }
        rng.shuffle(&mut placed);
        let mut ids = Vec::new();
        for set in &self.alike {
            let mut undealt = placed.iter().filter_map(|id| set[0].placements.binary_search(id).ok());
            for group in set {
                ids.extend(undealt.by_ref().take(group.pieces).map(|place| group.placements[place]));
            }
        }
        ids
    }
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
