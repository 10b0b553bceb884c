//! The best move from one position, and the table of every position's distance to the goal.

use std::sync::Arc;

use pyo3::exceptions::{PyOverflowError, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use slidebox_core::{Key, Move};
use slidebox_search::{HeuristicCache, Outcome};

use crate::game::Game;
use crate::options::Options;
use crate::position::Position;
use crate::puzzle::Puzzle;
use crate::record::record;
use crate::wording::{describe, ending, invalid};

/// What to do in a position.
#[pyclass(frozen, get_all, module = "slidebox")]
pub struct Hint {
    /// As for a `Solution` from this position.
    status: String,
    /// The first move of a shortest solution, unless it is solved or cannot be.
    next: Option<String>,
    /// The length of that solution, unless there is none.
    moves_left: Option<usize>,
    /// Each move that begins a shortest solution, where every distance is known.
    best_moves: Option<Vec<String>>,
}

record!(Hint { status, next, moves_left, best_moves }, shows ["next", "moves_left"]);

impl From<Outcome<slidebox_search::Hint>> for Hint {
    fn from(outcome: Outcome<slidebox_search::Hint>) -> Self {
        Self {
            status: outcome.status().to_owned(),
            next: outcome.next().map(Move::to_string),
            moves_left: outcome.moves_left(),
            best_moves: outcome.best_moves().map(|moves| moves.iter().map(Move::to_string).collect()),
        }
    }
}

/// The best next move. On a small puzzle, only the first hint of a game takes a search.
#[pyfunction]
#[pyo3(signature = (position, **options))]
pub fn hint(py: Python, position: &Position, options: Option<&Bound<PyDict>>) -> PyResult<Hint> {
    search_for_hint(py, position, &Options::new(options)?.sharing(&position.puzzle.cache))
}

fn search_for_hint(py: Python, position: &Position, options: &Options) -> PyResult<Hint> {
    let puzzle = options.game(&position.puzzle);
    Ok(options.run(py, |search| search(&puzzle).hint(&position.inner))?.outcome.into())
}

/// The distance to the goal of every position that the start can reach.
///
/// `keys`, `lengths` and `grids` have a row for each position, in order of key. Pass them to `numpy.asarray`.
#[pyclass(frozen, module = "slidebox")]
pub struct Hints {
    /// "complete" or "limit".
    #[pyo3(get)]
    status: String,
    /// The limit that was reached.
    #[pyo3(get)]
    reason: Option<String>,
    puzzle: Arc<Game>,
    table: Option<slidebox_search::Hints>,
    options: Options,
}

#[pymethods]
impl Hints {
    /// The hint for any position of the same pieces, walls and goal. It takes a search only for one that the start cannot reach.
    fn at(&self, py: Python, position: &Position) -> PyResult<Hint> {
        let table = self.table()?;
        let puzzle = self.options.game(&position.puzzle);
        if let Some(hint) = table.at_position_of(&puzzle, &position.inner) {
            return Ok(Outcome::from(hint).into());
        }
        // The puzzle that starts at a later position lacks the pieces that have left.
        let has_same_doors = puzzle.has_doors() && door_cells(&puzzle).eq(door_cells(&self.puzzle));
        if !table.has_rules_of(&puzzle) && !has_same_doors {
            return Err(invalid("the position belongs to another puzzle"));
        }
        search_for_hint(py, position, &self.options)
    }

    /// The high and the low 64 bits of each `Position.key`, as unsigned integers.
    #[getter]
    fn keys<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        if self.puzzle.codec().is_none() {
            return Err(PyOverflowError::new_err("the keys of this board have over 128 bits; use `grids`"));
        }
        self.array(py, "Q", &[2], |bytes, key, _, _| {
            bytes.extend(key.into_iter().flat_map(Key::to_words).flat_map(u64::to_ne_bytes));
        })
    }

    /// The length of each position's shortest solution, or -1 if it has none.
    #[getter]
    fn lengths<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.array(py, "i", &[], |bytes, _, _, length| {
            bytes.extend(length.map_or(-1, |it| it as i32).to_ne_bytes());
        })
    }

    /// Each position's rows and columns. A cell is 0 if it is empty, and otherwise its piece's place in `Puzzle.pieces`, from 1.
    #[getter]
    fn grids<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let puzzle = &self.puzzle;
        let place = |piece: &slidebox_core::Piece| {
            puzzle.pieces().iter().filter(|it| it.label() <= piece.label()).count()
        };
        let places: Vec<_> = puzzle.pieces().iter().map(place).collect();
        self.array(py, "B", &[puzzle.rows(), puzzle.cols()], |bytes, _, position, _| {
            bytes.extend(
                position.occupants(puzzle).iter().map(|cell| cell.map_or(0, |piece| places[piece] as u8)),
            );
        })
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        describe(this, &["status", "reason"])
    }
}

impl Hints {
    fn table(&self) -> PyResult<&slidebox_search::Hints> {
        self.table.as_ref().ok_or_else(|| PyRuntimeError::new_err("a limit was reached; use `hint` instead"))
    }

    /// A `memoryview` of items in this `struct` format, with a row of this shape for each position.
    fn array<'py>(
        &self,
        py: Python<'py>,
        format: &str,
        shape: &[usize],
        append: impl Fn(&mut Vec<u8>, Option<Key>, &slidebox_core::Position, Option<usize>) + Sync,
    ) -> PyResult<Bound<'py, PyAny>> {
        let table = self.table()?;
        let mut bytes = Vec::new();
        let mut rows = 0;
        py.detach(|| {
            table.for_each(|key, position, length| {
                append(&mut bytes, key, position, length);
                rows += 1;
            });
        });
        let view = py.import("builtins")?.call_method1("memoryview", (PyBytes::new(py, &bytes),))?;
        view.call_method1("cast", (format, [&[rows], shape].concat()))
    }
}

fn door_cells(puzzle: &slidebox_core::Puzzle) -> impl Iterator<Item = &slidebox_core::Cell> {
    puzzle.doors().iter().flat_map(|door| &door.cells)
}

/// Works out the distance to the goal of every reachable position, in about 20 bytes for each.
#[pyfunction]
#[pyo3(signature = (puzzle, **options))]
pub fn hints(py: Python, puzzle: &Puzzle, options: Option<&Bound<PyDict>>) -> PyResult<Hints> {
    let options = Options::new(options)?.sharing(&HeuristicCache::new());
    let puzzle = options.puzzle(puzzle);
    let answer = options.run(py, |search| search(&puzzle).hints())?.answer;
    let (status, reason) = ending(answer.as_ref().err().copied());
    Ok(Hints { status, reason, puzzle, table: answer.ok(), options })
}
