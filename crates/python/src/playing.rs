//! What a game needs: positions, their legal moves, and checking a player's moves.

use std::collections::BTreeMap;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyString;
use slidebox_core::{Metric, Move, Terrain};

use crate::position::Position;
use crate::puzzle::Puzzle;
use crate::record::record;
use crate::wording::invalid;

/// A position as it is pickled.
type Parts = Vec<(bool, Option<(usize, usize)>)>;

#[pymethods]
impl Position {
    /// Whether the goal is met, or the hero or every piece with a door has left.
    #[getter]
    fn solved(&self) -> bool {
        self.inner.is_solved(&self.puzzle)
    }

    /// The position as an integer below 2**128, which `Puzzle.position` turns back. Equal positions have one key. It is
    /// `None` on a board too large for that.
    #[getter]
    fn key(&self) -> Option<u128> {
        Some(self.puzzle.codec()?.pack(&self.inner).0)
    }

    /// Its rows. Each cell is a label, or else the symbol that a board file has there.
    #[getter]
    fn grid(&self) -> Vec<Vec<&str>> {
        slidebox_draw::grid(&self.puzzle, &self.inner, Terrain::symbol)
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
        Ok((this.get_type().getattr("_restore")?, (puzzle.into(), inner.to_parts())))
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
