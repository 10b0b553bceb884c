//! The arrangements of a board's pieces as the paths of a small acyclic graph: frontier-based search.
//!
//! The board is filled in reading order. What can follow a partial fill depends only on the cells that are taken and
//! the pieces that are placed, so fills with the same future are one node.

use std::ops::Range;

use hashbrown::HashMap;
use slidebox_core::engine::{Board, CellSet, PlacementId};

use super::Group;
use crate::Limit;
use crate::error::Halting;
use crate::runtime::{Budget, Lease};

/// A poll that hears how many partial fills have been looked at, and how many arrangements they have shown.
pub type Report<'a> = &'a mut dyn FnMut(usize, u64) -> Halting<()>;

/// A fill that can be completed. Each comes after those that it leads to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Node(pub u32);

impl Node {
    /// Every piece is placed.
    pub const END: Self = Self(0);
}

/// What goes on the first free cell: a piece, or nothing.
pub struct Edge {
    pub placed: Option<PlacementId>,
    pub to: Node,
}

struct Fill {
    /// Its first free cell.
    cell: u32,
    edges: Range<u32>,
    /// Or as many as fit.
    paths: u64,
}

pub struct Diagram {
    fills: Vec<Fill>,
    edges: Vec<Edge>,
    lease: Lease,
}

impl Diagram {
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node> + use<> {
        (0..self.fills.len() as u32).map(Node)
    }

    /// The cell that a node's edges fill.
    pub fn cell(&self, node: Node) -> usize {
        self.fills[node.0 as usize].cell as usize
    }

    pub fn edges(&self, node: Node) -> &[Edge] {
        let Range { start, end } = self.fills[node.0 as usize].edges;
        &self.edges[start as usize..end as usize]
    }

    /// The ways to complete a fill, or `u64::MAX` if there are more.
    pub fn paths(&self, node: Node) -> u64 {
        self.fills[node.0 as usize].paths
    }

    /// Visits each way to go on from `node` up to the cell `end`, with its placements after those in `ids`.
    pub fn each_path(
        &self,
        node: Node,
        end: usize,
        ids: &mut Vec<PlacementId>,
        visit: &mut dyn FnMut(&[PlacementId]),
    ) {
        if self.cell(node) >= end {
            return visit(ids);
        }
        let before = ids.len();
        for edge in self.edges(node) {
            ids.extend(edge.placed);
            self.each_path(edge.to, end, ids, visit);
            ids.truncate(before);
        }
    }

    fn paths_along(&self, edges: &[Edge]) -> u64 {
        edges.iter().fold(0, |sum, edge| sum.saturating_add(self.paths(edge.to)))
    }
}

/// Builds a diagram depth first. Its state has a bit for each cell that is taken, then one for each piece placed.
pub struct Filler<'a> {
    board: &'a Board,
    /// For each group, the bits of its pieces and the area of each.
    groups: Vec<(Range<usize>, usize)>,
    /// For each cell, the placements anchored there, with their groups.
    anchored: Vec<Vec<(PlacementId, usize)>>,
    /// For each cell, the pieces that can only be placed before it.
    overdue: Vec<State>,
    state: State,
    known: Known,
    /// The edges of the nodes that are being built.
    pending: Vec<Edge>,
    diagram: Diagram,
    report: Report<'a>,
}

/// Room for any board's cells and pieces.
type State = CellSet<20>;

/// The node of each state that has been looked at, if it can be completed. Most boards need few of a state's words.
enum Known {
    Small(HashMap<[u64; 3], Option<Node>>),
    Large(HashMap<State, Option<Node>>),
}

impl Known {
    fn get(&self, state: &State) -> Option<&Option<Node>> {
        match self {
            Self::Small(nodes) => nodes.get(&state.0[..3]),
            Self::Large(nodes) => nodes.get(state),
        }
    }

    fn insert(&mut self, state: &State, node: Option<Node>) {
        match self {
            Self::Small(nodes) => nodes.insert([state.0[0], state.0[1], state.0[2]], node),
            Self::Large(nodes) => nodes.insert(*state, node),
        };
    }

    /// How many states it has, and their memory.
    fn size(&self) -> (usize, usize) {
        match self {
            Self::Small(nodes) => (nodes.len(), nodes.allocation_size()),
            Self::Large(nodes) => (nodes.len(), nodes.allocation_size()),
        }
    }
}

impl<'a> Filler<'a> {
    pub fn new(board: &'a Board, groups: &[Group], memory: &Budget, report: Report<'a>) -> Self {
        let cells = board.floor.len();
        let mut anchored = vec![Vec::new(); cells];
        let mut overdue = vec![State::EMPTY; cells + 1];
        let mut bits = cells..cells;
        let mut listed = Vec::new();
        for (group, Group { pieces, placements }) in groups.iter().enumerate() {
            bits = bits.end..bits.end + pieces;
            for &id in placements {
                anchored[board[id].cells[0]].push((id, group));
            }
            let last = &board[*placements.last().expect("a piece stands somewhere")].cells;
            overdue[last[0] + 1..].iter_mut().for_each(|set| bits.clone().for_each(|bit| set.set(bit, true)));
            listed.push((bits.clone(), last.len()));
        }
        let end = Fill { cell: u32::MAX, edges: 0..0, paths: 1 };
        Self {
            board,
            groups: listed,
            anchored,
            overdue,
            state: State::EMPTY,
            known: if bits.end <= 3 * 64 {
                Known::Small(HashMap::new())
            } else {
                Known::Large(HashMap::new())
            },
            pending: Vec::new(),
            diagram: Diagram { fills: vec![end], edges: Vec::new(), lease: memory.charge(0) },
            report,
        }
    }

    /// The node whose paths put so many pieces of each group on the cells from `first` on, if they fit.
    pub fn fill(&mut self, first: usize, pieces: &[usize]) -> Halting<Option<Node>> {
        self.state = State::EMPTY;
        (0..first).for_each(|cell| self.state.set(cell, true));
        let mut covered = first;
        for ((bits, area), count) in self.groups.iter().zip(pieces) {
            (bits.start..bits.end - count).for_each(|bit| self.state.set(bit, true));
            covered += count * area;
        }
        let Some(holes) = self.anchored.len().checked_sub(covered) else { return Ok(None) };
        self.visit(first, holes, pieces.iter().sum())
    }

    pub fn diagram(&self) -> &Diagram {
        &self.diagram
    }

    pub fn into_diagram(self) -> Diagram {
        self.diagram
    }

    /// The node of the current state, whose cells before `from` are taken, if it can be completed.
    fn visit(&mut self, from: usize, holes: usize, unplaced: usize) -> Halting<Option<Node>> {
        if unplaced == 0 {
            return Ok(Some(Node::END));
        }
        let cell = (from..self.anchored.len()).find(|&cell| !self.state.contains(cell));
        let Some(cell) = cell.filter(|&cell| self.is_on_time(cell)) else { return Ok(None) };
        if let Some(&node) = self.known.get(&self.state) {
            return Ok(node);
        }
        let first_edge = self.pending.len();
        for nth in 0..self.anchored[cell].len() {
            let (id, group) = self.anchored[cell][nth];
            let cells = &self.board[id].cells;
            if let Some(piece) = self.groups[group].0.clone().find(|&bit| !self.state.contains(bit))
                && !cells.iter().any(|&cell| self.state.contains(cell))
            {
                cells.iter().chain([&piece]).for_each(|&bit| self.state.set(bit, true));
                let next = self.visit(cell + 1, holes, unplaced - 1)?;
                cells.iter().chain([&piece]).for_each(|&bit| self.state.set(bit, false));
                self.pending.extend(next.map(|to| Edge { placed: Some(id), to }));
            }
        }
        if holes > 0 {
            self.state.set(cell, true);
            let next = self.visit(cell + 1, holes - 1, unplaced)?;
            self.state.set(cell, false);
            self.pending.extend(next.map(|to| Edge { placed: None, to }));
        }
        self.close(cell, first_edge)
    }

    // These two keep their copies of the state off the frames of the recursion, which is as deep as the board is large.
    #[inline(never)]
    fn is_on_time(&self, cell: usize) -> bool {
        self.overdue[cell] - self.state == State::EMPTY
    }

    #[inline(never)]
    fn close(&mut self, cell: usize, first_edge: usize) -> Halting<Option<Node>> {
        let diagram = &mut self.diagram;
        let (states, state_bytes) = self.known.size();
        if states.is_multiple_of(4096) {
            (self.report)(states, diagram.paths_along(&self.pending))?;
            if diagram.edges.len() >= 1 << 31 {
                return Err(Limit::Memory.into());
            }
            // Each list may double, and a node's exact count of paths is yet to come.
            let lists = state_bytes + size_of_val(&diagram.edges[..]) + size_of_val(&diagram.fills[..]);
            diagram.lease.resize(3 * lists + 64 * diagram.fills.len())?;
        }
        let node = (self.pending.len() > first_edge).then(|| {
            let paths = diagram.paths_along(&self.pending[first_edge..]);
            let start = diagram.edges.len() as u32;
            diagram.edges.extend(self.pending.drain(first_edge..));
            diagram.fills.push(Fill { cell: cell as u32, edges: start..diagram.edges.len() as u32, paths });
            Node(diagram.fills.len() as u32 - 1)
        });
        self.known.insert(&self.state, node);
        Ok(node)
    }
}
