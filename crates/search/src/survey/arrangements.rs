//! Counts and lists the arrangements of a board's pieces, by frontier-based search.
//!
//! The board is filled in reading order. What can follow a partial fill depends only on the cells that are taken and
//! the pieces that are placed, so the fills form a small acyclic graph, with a path for each arrangement.

use hashbrown::HashMap;
use num_bigint::BigUint;
use slidebox_core::engine::{Board, CellSet, Key, PlacementId, Space};

use crate::Limit;
use crate::error::Halting;
use crate::runtime::{Budget, Lease};

type Poll<'a> = &'a dyn Fn() -> Halting<()>;
/// A poll that hears how many partial fills have been looked at, and how many arrangements they have shown.
type Report<'a> = &'a mut dyn FnMut(usize, u64) -> Halting<()>;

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
    let Diagram { nodes, edges, root, .. } = &Diagram::new(board, &merged, memory, report)?;
    let mut paths = vec![BigUint::from(1_u8)];
    for node in &nodes[1..] {
        paths.push(edges[node.range()].iter().map(|edge| &paths[edge.to as usize]).sum());
    }
    Ok(root.map_or(BigUint::ZERO, |root| &paths[root as usize] * dealings))
}

/// The keys of all the arrangements, of which there are `count`. Those that are near in the list differ little.
pub fn list<K: Key>(space: &Space<K>, count: usize, memory: &Budget, poll: Poll) -> Halting<(Vec<K>, Lease)> {
    let board = space.board();
    let lease = memory.reserve(count.saturating_mul(size_of::<K>()))?;
    let diagram = &Diagram::new(board, &Group::all(board), memory, &mut |_, _| poll())?;
    let _lease = memory.reserve(diagram.nodes.len() * size_of::<Option<(Span, K)>>())?;
    let mut lister = Lister {
        space,
        diagram,
        poll,
        keys: Vec::with_capacity(count),
        placed: vec![0; board.classes.len()],
        listed: vec![None; diagram.nodes.len()],
    };
    diagram.root.iter().try_for_each(|&root| lister.visit(root as usize, &K::ZERO))?;
    Ok((lister.keys, lease))
}

/// The fills that can be completed. Each comes after those that it leads to, and the first has every piece placed.
struct Diagram {
    nodes: Vec<Span>,
    edges: Vec<Edge>,
    root: Option<u32>,
    lease: Lease,
}

#[derive(Clone, Copy)]
struct Span(u32, u32);

impl Span {
    fn range(self) -> std::ops::Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

/// What goes on the first free cell: a piece, or nothing.
struct Edge {
    placed: Option<PlacementId>,
    to: u32,
}

impl Diagram {
    fn new(board: &Board, groups: &[Group], memory: &Budget, report: Report) -> Halting<Self> {
        let empty = Self { nodes: vec![Span(0, 0)], edges: Vec::new(), root: None, lease: memory.charge(0) };
        match board.floor.len() + board.start.len() {
            ..=64 => Filler::<1>::run(board, groups, empty, report),
            65..=192 => Filler::<3>::run(board, groups, empty, report),
            _ => Filler::<20>::run(board, groups, empty, report),
        }
    }
}

/// Builds a diagram depth first. Its state has a bit for each cell that is taken, then one for each piece placed.
struct Filler<'a, const W: usize> {
    board: &'a Board,
    /// For each cell, the placements anchored there, with the bits of their group's pieces.
    anchored: &'a [Vec<(PlacementId, Span)>],
    /// For each cell, the pieces that can only be placed before it.
    overdue: Vec<CellSet<W>>,
    state: CellSet<W>,
    known: HashMap<CellSet<W>, Option<u32>>,
    /// The edges of the nodes that are being built.
    pending: Vec<Edge>,
    diagram: Diagram,
    /// The paths from each node, or as many as fit.
    paths: Vec<u64>,
    report: Report<'a>,
}

impl<const W: usize> Filler<'_, W> {
    fn run(board: &Board, groups: &[Group], diagram: Diagram, report: Report) -> Halting<Diagram> {
        let cells = board.floor.len();
        let mut anchored = vec![Vec::new(); cells];
        let mut overdue = vec![CellSet::EMPTY; cells + 1];
        let mut bits = Span(0, cells as u32);
        for Group { pieces, placements } in groups {
            bits = Span(bits.1, bits.1 + *pieces as u32);
            for &id in placements {
                anchored[board[id].cells[0]].push((id, bits));
            }
            let last = placements.last().map_or(0, |&id| board[id].cells[0]);
            overdue[last + 1..].iter_mut().for_each(|set| bits.range().for_each(|bit| set.set(bit, true)));
        }
        let anchored = &anchored;
        let state = CellSet::EMPTY;
        let known = HashMap::new();
        let pending = Vec::new();
        let mut filler =
            Filler::<W> { board, anchored, overdue, state, known, pending, diagram, paths: vec![1], report };
        let covered: usize = board.start.iter().map(|&id| board[id].cells.len()).sum();
        let root = filler.visit(0, cells - covered, board.start.len())?;
        Ok(Diagram { root, ..filler.diagram })
    }

    /// The node of the current state, whose cells before `from` are taken, if it can be completed.
    fn visit(&mut self, from: usize, holes: usize, unplaced: usize) -> Halting<Option<u32>> {
        if unplaced == 0 {
            return Ok(Some(0));
        }
        let cell = (from..self.anchored.len()).find(|&cell| !self.state.contains(cell));
        let Some(cell) = cell.filter(|&cell| self.is_on_time(cell)) else { return Ok(None) };
        if let Some(&node) = self.known.get(&self.state) {
            return Ok(node);
        }
        let first_edge = self.pending.len();
        for &(id, bits) in &self.anchored[cell] {
            let cells = &self.board[id].cells;
            if let Some(piece) = bits.range().find(|&bit| !self.state.contains(bit))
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
        self.close(first_edge)
    }

    // These two keep their copies of the state off the frames of the recursion, which is as deep as the board is large.
    #[inline(never)]
    fn is_on_time(&self, cell: usize) -> bool {
        self.overdue[cell] - self.state == CellSet::EMPTY
    }

    #[inline(never)]
    fn close(&mut self, first_edge: usize) -> Halting<Option<u32>> {
        let Diagram { nodes, edges, lease, .. } = &mut self.diagram;
        if self.known.len().is_multiple_of(4096) {
            (self.report)(self.known.len(), paths_along(&self.pending, &self.paths))?;
            if edges.len() >= 1 << 31 {
                return Err(Limit::Memory.into());
            }
            // Each list may double, and a node's count of paths is yet to come.
            let per_node = 3 * size_of::<(Span, u64)>() + 64;
            lease.resize(
                3 * (self.known.allocation_size() + size_of_val(&edges[..])) + nodes.len() * per_node,
            )?;
        }
        let node = (self.pending.len() > first_edge).then(|| {
            let start = edges.len() as u32;
            self.paths.push(paths_along(&self.pending[first_edge..], &self.paths));
            edges.extend(self.pending.drain(first_edge..));
            nodes.push(Span(start, edges.len() as u32));
            nodes.len() as u32 - 1
        });
        self.known.insert(self.state, node);
        Ok(node)
    }
}

fn paths_along(edges: &[Edge], paths: &[u64]) -> u64 {
    edges.iter().fold(0, |sum, edge| sum.saturating_add(paths[edge.to as usize]))
}

/// A key is a sum over its pieces. So a node's completions are listed once, and after that copied with an offset.
struct Lister<'a, K> {
    space: &'a Space<K>,
    diagram: &'a Diagram,
    poll: Poll<'a>,
    keys: Vec<K>,
    /// The pieces of each class on the path so far.
    placed: Vec<usize>,
    /// Where each node's completions were first listed, and the sum of the pieces before it there.
    listed: Vec<Option<(Span, K)>>,
}

impl<K: Key> Lister<'_, K> {
    fn visit(&mut self, node: usize, sum: &K) -> Halting<()> {
        if node == 0 || self.listed[node].is_some() {
            return self.copy(node, sum);
        }
        let start = self.keys.len() as u32;
        for edge in &self.diagram.edges[self.diagram.nodes[node].range()] {
            match edge.placed {
                Some(id) => self.place(id, edge.to as usize, sum)?,
                None => self.visit(edge.to as usize, sum)?,
            }
        }
        self.listed[node] = Some((Span(start, self.keys.len() as u32), *sum));
        Ok(())
    }

    #[inline(never)]
    fn place(&mut self, id: PlacementId, node: usize, sum: &K) -> Halting<()> {
        let class = self.space.board()[id].class;
        let sum = sum.plus(self.space.weight(id, self.placed[class]));
        self.placed[class] += 1;
        self.visit(node, &sum)?;
        self.placed[class] -= 1;
        Ok(())
    }

    #[inline(never)]
    fn copy(&mut self, node: usize, sum: &K) -> Halting<()> {
        let Some((span, first_sum)) = self.listed[node] else {
            self.keys.push(*sum);
            return Ok(());
        };
        let start = self.keys.len();
        let offset = sum.minus(first_sum);
        self.keys.extend_from_within(span.range());
        self.keys[start..].iter_mut().for_each(|key| *key = key.plus(offset));
        if start >> 20 == self.keys.len() >> 20 { Ok(()) } else { (self.poll)() }
    }
}
