//! The positions that a start can reach: their number, and their graph.

use std::ops::ControlFlow;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use slidebox_search::{BigUint, GraphItem, GraphScope, Limit};

use crate::options::Options;
use crate::puzzle::Puzzle;
use crate::record::record;
use crate::wording::ending;

/// About what a node and an edge take as Python objects.
const NODE_BYTES: u64 = 480;
const EDGE_BYTES: u64 = 160;

/// The sizes of the layers around the start.
#[pyclass(frozen, get_all, module = "slidebox")]
pub struct Count {
    /// "complete" or "limit".
    status: String,
    /// The limit that was reached.
    reason: Option<String>,
    /// The positions in all the layers.
    states: u64,
    /// The distance of the last layer from the start.
    depth: usize,
    /// The positions at each distance.
    layers: Vec<u64>,
    /// At a limit, the arrangements of the pieces if they are cheap to count. No more can be reached.
    arrangements: Option<BigUint>,
    /// At a limit, an estimate of all the positions that can be reached, where there are grounds for one.
    estimated_states: Option<f64>,
    /// The time that it took.
    seconds: f64,
}

record!(Count { status, reason, states, depth, layers, arrangements, estimated_states, seconds }, shows ["status", "states", "depth", "reason"]);

/// Counts the reachable positions, layer by layer.
#[pyfunction]
#[pyo3(signature = (puzzle, *, max_depth=None, **options))]
pub fn count(
    py: Python,
    puzzle: &Puzzle,
    max_depth: Option<usize>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Count> {
    let options = Options::new(options)?;
    let count = options.run(py, |search| search(&options.puzzle(puzzle)).count(max_depth))?;
    let (status, reason) = ending(count.stopped);
    let seconds = count.stats.elapsed.as_secs_f64();
    let positions = count.positions();
    let depth = count.depth();
    Ok(Count {
        status,
        reason,
        states: positions,
        depth,
        layers: count.layers,
        arrangements: count.arrangements,
        estimated_states: count.estimated_positions,
        seconds,
    })
}

/// The graph of positions. `to_networkx()` gives it to networkx.
#[pyclass(frozen, get_all, module = "slidebox")]
pub struct Graph {
    /// "complete", "unsolvable" for the shortest solutions of a puzzle with none, or "limit".
    status: String,
    /// The limit that was reached, before the graph was whole.
    reason: Option<String>,
    /// Each node's number, from 0 at the start, with its `board`, `depth`, `solved` and `to_goal`.
    nodes: Py<PyList>,
    /// Pairs of those numbers: a move from the first to the second, and unless `directed` the move back as well.
    edges: Py<PyList>,
    /// Whether edges go one way, as they do where several pieces leave by doors. Each move is then an edge of its own.
    directed: bool,
}

record!(Graph { status, reason, nodes, edges, directed }, shows ["status", "reason"], {
    /// The graph as a `networkx.DiGraph` if it is `directed`, and otherwise as a `networkx.Graph`.
    fn to_networkx<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let graph = py.import("networkx")?.call_method0(if self.directed { "DiGraph" } else { "Graph" })?;
        graph.call_method1("add_nodes_from", (&self.nodes,))?;
        graph.call_method1("add_edges_from", (&self.edges,))?;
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
    let mut room = Some(options.budget());
    let survey = options.run(py, |search| {
        search(puzzle).graph(scope, |item| {
            let bytes = match item {
                GraphItem::Node { id, depth, to_goal, is_solved, position, .. } => {
                    let board = slidebox_draw::one_line(puzzle, &position);
                    let bytes = NODE_BYTES + 2 * board.len() as u64;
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
    Ok(Graph { status, reason, nodes: listed.unbind(), edges, directed: GraphItem::are_directed(puzzle) })
}
