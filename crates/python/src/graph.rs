//! The graph of the positions that a start can reach.

use std::ops::ControlFlow;
use std::sync::Arc;

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use slidebox_search::{GraphItem, GraphScope, Limit};

use crate::options::Options;
use crate::position::Position;
use crate::puzzle::Puzzle;
use crate::record::record;
use crate::wording::{ending, invalid};

/// About what a node and an edge take as Python objects.
const NODE_BYTES: u64 = 480;
const EDGE_BYTES: u64 = 160;
const GONE: u16 = u16::MAX;

/// The graph of positions. `to_networkx()` gives it to networkx.
#[pyclass(frozen, module = "slidebox")]
pub struct Graph {
    /// "complete", "unsolvable" for the shortest solutions of a puzzle with none, or "limit".
    #[pyo3(get)]
    status: String,
    /// The limit that was reached, before the graph was whole.
    #[pyo3(get)]
    reason: Option<String>,
    /// Each node's number, from 0 at the start, with its `depth`, `solved`, `to_goal`, and `board`, which is only a picture.
    #[pyo3(get)]
    nodes: Py<PyList>,
    /// Pairs of those numbers: a move from the first to the second, and unless `directed` the move back as well.
    #[pyo3(get)]
    edges: Py<PyList>,
    /// Whether edges go one way, as they do where several pieces leave by doors. Each move is then an edge of its own.
    #[pyo3(get)]
    directed: bool,
    puzzle: Py<Puzzle>,
    /// For each node, the number of the cell where each piece stands, or `GONE`.
    anchors: Vec<u16>,
}

record!(Graph { status, reason, nodes, edges, directed, puzzle, anchors }, shows ["status", "reason"], {
    /// The position of the node with this number.
    fn position(&self, node: usize) -> PyResult<Position> {
        let puzzle = &self.puzzle.get().inner;
        let anchors = self.anchors.chunks(puzzle.pieces().len()).nth(node);
        let anchors = anchors.ok_or_else(|| PyIndexError::new_err(format!("there is no node {node}")))?;
        let part = |&cell: &u16| {
            let number = usize::from(cell);
            (cell == GONE, (cell != GONE).then(|| (number / puzzle.cols(), number % puzzle.cols())))
        };
        let parts: Vec<_> = anchors.iter().map(part).collect();
        Ok(Position { puzzle: Arc::clone(puzzle), inner: slidebox_core::Position::from_parts(&parts) })
    }

    /// The move from one node to another, in the labels of the first one's position.
    #[pyo3(name = "move")]
    fn move_between(&self, source: usize, target: usize) -> PyResult<String> {
        let Position { puzzle, inner } = self.position(source)?;
        let played = inner.move_to(&puzzle, &self.position(target)?.inner);
        played.map(|it| it.to_string()).ok_or_else(|| invalid(format!("no move leads from node {source} to node {target}")))
    }

    /// The graph as a `networkx.DiGraph` if it is `directed`, and otherwise as a `networkx.Graph`. Each edge has its `move`,
    /// which in the second case starts from the node with the smaller number.
    fn to_networkx<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let graph = py.import("networkx")?.call_method0(if self.directed { "DiGraph" } else { "Graph" })?;
        graph.call_method1("add_nodes_from", (&self.nodes,))?;
        let edges = PyList::empty(py);
        for edge in self.edges.bind(py) {
            let (source, target) = edge.extract()?;
            let facts = PyDict::new(py);
            facts.set_item(pyo3::intern!(py, "move"), self.move_between(source, target)?)?;
            edges.append((source, target, facts))?;
        }
        graph.call_method1("add_edges_from", (edges,))?;
        Ok(graph)
    }
});

/// The reachable positions and the moves between them, or only those of shortest solutions. `memory` also caps
/// the size of the result.
#[pyfunction]
#[pyo3(signature = (puzzle, *, shortest=false, **options))]
pub fn graph(
    py: Python,
    puzzle: &Puzzle,
    shortest: bool,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Graph> {
    let options = Options::new(options)?;
    let puzzle = &options.puzzle(puzzle);
    let scope = if shortest { GraphScope::Shortest } else { GraphScope::Reachable };
    let mut nodes = Vec::new();
    let mut edges = Vec::new();
    let mut anchors = Vec::new();
    let mut room = Some(options.budget());
    let survey = options.run(py, |search| {
        search(puzzle).graph(scope, |item| {
            let bytes = match item {
                GraphItem::Node { id, depth, to_goal, is_solved, position, .. } => {
                    let board = slidebox_draw::one_line(puzzle, &position);
                    let bytes = NODE_BYTES + 2 * board.len() as u64;
                    let number = |(_, anchor): (bool, Option<(usize, usize)>)| {
                        anchor.map_or(GONE, |(row, col)| (row * puzzle.cols() + col) as u16)
                    };
                    anchors.extend(position.to_parts().into_iter().map(number));
                    nodes.push((id, board, depth, is_solved, to_goal));
                    bytes
                }
                GraphItem::Edge(one, other) => {
                    edges.push((one, other));
                    EDGE_BYTES
                }
            };
            room = room.and_then(|room| room.checked_sub(bytes));
            room.map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
        })
    })?;
    let (status, reason) = ending(survey.answer.err().or(room.is_none().then_some(Limit::Memory)));
    let status = if reason.is_none() && nodes.is_empty() { "unsolvable".to_owned() } else { status };
    let listed = PyList::empty(py);
    for (id, board, depth, is_solved, to_goal) in nodes {
        let facts = PyDict::new(py);
        facts.set_item(pyo3::intern!(py, "board"), board)?;
        facts.set_item(pyo3::intern!(py, "depth"), depth)?;
        facts.set_item(pyo3::intern!(py, "solved"), is_solved)?;
        // networkx cannot write `None` to a file.
        to_goal.into_iter().try_for_each(|moves| facts.set_item(pyo3::intern!(py, "to_goal"), moves))?;
        listed.append((id, facts))?;
        py.check_signals()?;
    }
    let edges = PyList::new(py, edges)?.unbind();
    let directed = GraphItem::are_directed(puzzle);
    let puzzle = Py::new(py, Puzzle::from(puzzle))?;
    Ok(Graph { status, reason, nodes: listed.unbind(), edges, directed, puzzle, anchors })
}
