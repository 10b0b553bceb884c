//! Single positions with exact lengths: some at random, or the hardest.

use std::ops::ControlFlow;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use slidebox_core::Move;
use slidebox_search::Limit;

use crate::options::Options;
use crate::position::Position;
use crate::puzzle::Puzzle;
use crate::record::{record, sequence};
use crate::wording::ending;

/// About what a sample takes as a Python object, and more for each piece.
const SAMPLE_BYTES: u64 = 500;
const PIECE_BYTES: u64 = 24;

/// A position that was drawn at random.
#[pyclass(frozen, get_all, module = "slidebox")]
pub struct Sample {
    /// The position.
    position: Py<Position>,
    /// The length of its shortest solution, if it has one.
    length: Option<usize>,
    /// Each move that begins a shortest solution.
    best_moves: Vec<String>,
}

record!(Sample { position, length, best_moves }, shows ["length", "best_moves"]);

/// The positions that were drawn. It can be indexed and iterated over.
#[pyclass(frozen, module = "slidebox")]
pub struct Samples {
    /// "complete" or "limit".
    #[pyo3(get)]
    status: String,
    /// The limit that was reached, before they were as many as were asked for.
    #[pyo3(get)]
    reason: Option<String>,
    found: Py<PyList>,
}

sequence!(Samples { status, reason, found });

/// Draws `n` positions uniformly from all that the start reaches, so one may come twice. The same seed gives the same ones.
/// `memory` also caps the size of the result.
#[pyfunction]
#[pyo3(signature = (puzzle, n=1, *, seed=0, **options))]
pub fn sample(
    py: Python,
    puzzle: &Puzzle,
    n: usize,
    seed: u64,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Samples> {
    let options = Options::new(options)?;
    let puzzle = options.puzzle(puzzle);
    let most = options.budget() / (SAMPLE_BYTES + PIECE_BYTES * puzzle.pieces().len() as u64);
    let count = n.min(most.try_into().unwrap_or(n));
    let mut drawn = Vec::new();
    let survey = options.run(py, |search| {
        search(&puzzle).sample(count, seed, |sample| {
            drawn.push(sample);
            ControlFlow::Continue(())
        })
    })?;
    let (status, reason) = ending(survey.answer.err().or((count < n).then_some(Limit::Memory)));
    let found = PyList::empty(py);
    for slidebox_search::Sample { position, length, best_moves, .. } in drawn {
        let position = Py::new(py, Position { puzzle: Arc::clone(&puzzle), inner: position })?;
        found.append(Sample {
            position,
            length,
            best_moves: best_moves.iter().map(Move::to_string).collect(),
        })?;
        py.check_signals()?;
    }
    Ok(Samples { status, reason, found: found.unbind() })
}

/// The reachable position that is farthest from being solved.
#[pyclass(frozen, get_all, module = "slidebox")]
pub struct Hardest {
    /// "complete", "unsolvable" or "limit".
    status: String,
    /// The limit that was reached.
    reason: Option<String>,
    /// The position. Of several, it is always the same one.
    position: Option<Py<Position>>,
    /// The length of its shortest solution.
    length: Option<usize>,
    /// How many positions have that length, this one included.
    ties: Option<u64>,
}

record!(Hardest { status, reason, position, length, ties }, shows ["status", "length", "ties", "reason"]);

/// Finds the reachable position whose shortest solution is longest.
#[pyfunction]
#[pyo3(signature = (puzzle, **options))]
pub fn hardest(py: Python, puzzle: &Puzzle, options: Option<&Bound<PyDict>>) -> PyResult<Hardest> {
    let options = Options::new(options)?;
    let puzzle = options.puzzle(puzzle);
    let answer = options.run(py, |search| search(&puzzle).hardest())?.answer;
    let (status, reason) = ending(answer.as_ref().err().copied());
    let status = if matches!(answer, Ok(None)) { "unsolvable".to_owned() } else { status };
    let found = answer.ok().flatten();
    Ok(Hardest {
        status,
        reason,
        length: found.as_ref().map(|it| it.length),
        ties: found.as_ref().map(|it| it.ties),
        position: found.map(|it| Py::new(py, Position { puzzle, inner: it.position })).transpose()?,
    })
}
