//! What a game needs: positions, their legal moves, hints, and checking a player's moves.

use std::collections::BTreeMap;
use std::sync::Arc;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use slidebox_core::{Metric, Move};

use crate::options::Options;
use crate::position::Position;
use crate::puzzle::Puzzle;
use crate::record::record;
use crate::solving::{Solution, solve};
use crate::wording::{describe, ending, invalid};

/// A position as it is pickled.
type Parts = Vec<(bool, Option<(usize, usize)>)>;

#[pymethods]
impl Position {
    /// Whether the goal is met, or the hero or every piece with a door has left.
    #[getter]
    fn solved(&self) -> bool {
        self.inner.is_solved(&self.puzzle)
    }

    /// The moves that cost 1 in the puzzle's metric, such as "g:DL".
    fn legal_moves(&self) -> Vec<String> {
        self.inner.legal_moves(&self.puzzle).iter().map(Move::to_string).collect()
    }

    /// The position after these moves, given as a list or as text. An illegal one raises `ValueError`.
    fn play(&self, moves: &Bound<PyAny>) -> PyResult<Self> {
        let mut inner = self.inner.clone();
        for (number, played) in (1..).zip(read_moves(&self.puzzle, moves)?) {
            inner
                .try_play(&self.puzzle, &played)
                .map_err(|cause| invalid(format!("move {number}, `{played}`, is illegal: {cause}")))?;
        }
        Ok(Self { puzzle: Arc::clone(&self.puzzle), inner })
    }

    /// The puzzle that starts here.
    fn as_puzzle(&self) -> Puzzle {
        self.puzzle.starting_from(&self.inner).into()
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyAny>, (Puzzle, Parts))> {
        let Self { puzzle, inner } = this.get();
        let puzzle = slidebox_core::Puzzle::clone(puzzle).into();
        Ok((this.get_type().getattr("_restore")?, (puzzle, inner.to_parts())))
    }

    #[staticmethod]
    #[pyo3(name = "_restore")]
    fn restore(puzzle: &Puzzle, parts: Parts) -> Self {
        Self { puzzle: Arc::clone(&puzzle.inner), inner: slidebox_core::Position::from_parts(&parts) }
    }

    fn __repr__(&self) -> String {
        format!("<Position {}>", slidebox_draw::one_line(&self.puzzle, &self.inner))
    }

    #[pyo3(name = "_repr_svg_")]
    fn picture(&self) -> String {
        self.as_puzzle().picture()
    }
}

fn read_moves(puzzle: &slidebox_core::Puzzle, moves: &Bound<PyAny>) -> PyResult<Vec<Move>> {
    if moves.is_instance_of::<PyString>() {
        return puzzle.parse_moves(&moves.to_string()).map_err(invalid);
    }
    let words: Vec<String> = moves.extract()?;
    puzzle.parse_words(words.iter().map(String::as_str)).map_err(invalid)
}

/// What came of a list of moves.
#[pyclass(frozen, get_all, module = "slidebox")]
pub struct Verdict {
    /// Whether they are legal and solve the puzzle.
    solved: bool,
    /// Their length in the puzzle's metric, if they are legal.
    length: Option<usize>,
    /// Their length in each metric, if they are legal.
    lengths: Option<BTreeMap<String, usize>>,
    /// The number of the first illegal move, from 1.
    illegal_move: Option<usize>,
    /// Why it is illegal.
    message: Option<String>,
}

record!(Verdict { solved, length, lengths, illegal_move, message }, shows ["solved", "length", "message"], {
    fn __bool__(&self) -> bool {
        self.solved
    }
});

/// Replays moves, given as a list or as text, from the start.
#[pyfunction]
pub fn verify(puzzle: &Puzzle, moves: &Bound<PyAny>) -> PyResult<Verdict> {
    let replay = puzzle.inner.verify(&read_moves(&puzzle.inner, moves)?);
    let legal = replay.as_ref().ok();
    let illegal = replay.as_ref().err();
    let metrics = [Metric::Steps, Metric::Slides, Metric::Moves];
    Ok(Verdict {
        solved: legal.is_some_and(slidebox_core::Replay::is_solved),
        length: legal.map(|replay| replay.length(puzzle.inner.metric())),
        lengths: legal.map(|replay| metrics.map(|metric| (metric.to_string(), replay.length(metric))).into()),
        illegal_move: illegal.map(|error| error.index + 1),
        message: illegal.map(ToString::to_string),
    })
}

/// What to do in a position.
#[pyclass(frozen, get_all, module = "slidebox")]
pub struct Hint {
    /// As for a `Solution` from this position.
    status: String,
    /// The first move of a shortest solution, unless it is solved or cannot be.
    next: Option<String>,
    /// The length of that solution, unless there is none.
    moves_left: Option<usize>,
}

record!(Hint { status, next, moves_left }, shows ["next", "moves_left"]);

/// The best next move from one position, by a search of its own. For many positions of a small puzzle, `hints` is quicker.
#[pyfunction]
#[pyo3(signature = (position, **options))]
pub fn hint(py: Python, position: &Position, options: Option<&Bound<PyDict>>) -> PyResult<Hint> {
    if position.solved() {
        // A wrong keyword is wrong in every position.
        Options::new(options)?;
        return Ok(Hint { status: "optimal".to_owned(), next: None, moves_left: Some(0) });
    }
    let Solution { status, moves, .. } = solve(py, &position.as_puzzle(), options)?;
    Ok(Hint { status, moves_left: moves.as_ref().map(Vec::len), next: moves.into_iter().flatten().next() })
}

/// The best move from every position that the start can reach.
#[pyclass(frozen, module = "slidebox")]
pub struct Hints {
    /// "complete" or "limit".
    #[pyo3(get)]
    status: String,
    /// The limit that was reached.
    #[pyo3(get)]
    reason: Option<String>,
    puzzle: Arc<slidebox_core::Puzzle>,
    table: Option<slidebox_search::Hints>,
}

#[pymethods]
impl Hints {
    /// The hint for a position that was played from the puzzle's `start`. It needs no search.
    fn at(&self, position: &Position) -> PyResult<Hint> {
        let table = self.table.as_ref();
        let table = table.ok_or_else(|| {
            PyRuntimeError::new_err("a limit was reached; solve `position.as_puzzle()` instead")
        })?;
        if position.puzzle != self.puzzle {
            return Err(invalid("the position belongs to another puzzle"));
        }
        let (next, moves_left) = match table.at(&position.inner) {
            slidebox_search::Hint::Play { next, moves_left, .. } => {
                (Some(next.to_string()), Some(moves_left))
            }
            slidebox_search::Hint::Solved => (None, Some(0)),
            slidebox_search::Hint::Unsolvable => (None, None),
        };
        let status = if moves_left.is_some() { "optimal" } else { "unsolvable" }.to_owned();
        Ok(Hint { status, next, moves_left })
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        describe(this, &["status", "reason"])
    }
}

/// Works out the best move from every reachable position, in about 45 bytes for each.
#[pyfunction]
#[pyo3(signature = (puzzle, **options))]
pub fn hints(py: Python, puzzle: &Puzzle, options: Option<&Bound<PyDict>>) -> PyResult<Hints> {
    let options = Options::new(options)?;
    let answer = options.run(py, |search| search(&options.puzzle(puzzle)).hints())?.answer;
    let (status, reason) = ending(answer.as_ref().err().copied());
    Ok(Hints { status, reason, puzzle: Arc::clone(&puzzle.inner), table: answer.ok() })
}
