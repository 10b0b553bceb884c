//! Counts and lists the arrangements of a board's pieces, whether or not the start can reach them.

mod diagram;
pub mod patterns;

use std::ops::Range;

use num_bigint::BigUint;
use slidebox_core::engine::{Board, KeyBuf, Keys, PlacementId, Space, Words};

use self::diagram::Report;
pub use self::diagram::{Diagram, Filler, Node};
use crate::error::Halting;
use crate::runtime::{Budget, Lease};

type Poll<'a> = &'a dyn Fn() -> Halting<()>;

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

/// The keys of all the arrangements, of which there are `count`. Those that are near in the list differ little.
pub fn list(space: &Space, count: usize, memory: &Budget, poll: Poll) -> Halting<(Keys, Lease)> {
    let board = space.board();
    let key_bytes = 8 * space.width();
    let lease = memory.reserve(count.saturating_mul(key_bytes))?;
    let (diagram, root) = of_whole_board(board, &Group::all(board), memory, &mut |_, _| poll())?;
    let _lease = memory.reserve(diagram.nodes().len() * (size_of::<Option<Listed>>() + key_bytes))?;
    let mut lister = Lister {
        space,
        diagram: &diagram,
        poll,
        keys: space.keys(),
        sum: KeyBuf::from_elem(0, space.width()),
        placed: vec![0; board.classes.len()],
        listed: vec![None; diagram.nodes().len()],
    };
    lister.keys.reserve_exact(count);
    lister.visit(root)?;
    Ok((lister.keys, lease))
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

/// Where a node's completions were first listed, and the sum of the pieces before it there.
type Listed = (Range<usize>, KeyBuf);

/// A key is a sum over its pieces. So a node's completions are listed once, and after that copied with an offset.
struct Lister<'a> {
    space: &'a Space,
    diagram: &'a Diagram,
    poll: Poll<'a>,
    keys: Keys,
    /// The sum of the pieces on the path so far, and how many there are of each class.
    sum: KeyBuf,
    placed: Vec<usize>,
    listed: Vec<Option<Listed>>,
}

impl Lister<'_> {
    fn visit(&mut self, node: Node) -> Halting<()> {
        let first = self.keys.len();
        if node == Node::END {
            self.keys.push(&self.sum);
            return Ok(());
        }
        if let Some((indices, first_sum)) = &self.listed[node.0 as usize] {
            let mut offset = self.sum.clone();
            offset.subtract(first_sum);
            self.keys.repeat_with_offset(indices.clone(), &offset);
            return if first >> 20 == self.keys.len() >> 20 { Ok(()) } else { (self.poll)() };
        }
        for edge in self.diagram.edges(node) {
            match edge.placed {
                Some(id) => self.place(id, edge.to)?,
                None => self.visit(edge.to)?,
            }
        }
        self.listed[node.0 as usize] = Some((first..self.keys.len(), self.sum.clone()));
        Ok(())
    }

    fn place(&mut self, id: PlacementId, node: Node) -> Halting<()> {
        let class = self.space.board()[id].class;
        let weight = self.space.weight(id, self.placed[class]);
        self.sum.add(weight);
        self.placed[class] += 1;
        self.visit(node)?;
        self.placed[class] -= 1;
        self.sum.subtract(weight);
        Ok(())
    }
}
