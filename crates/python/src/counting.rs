//! The number of positions that a start can reach.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use slidebox_search::BigUint;

use crate::options::Options;
use crate::puzzle::Puzzle;
use crate::record::record;
use crate::wording::ending;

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
