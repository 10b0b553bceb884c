//! A puzzle, and what can be asked of one.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::num::NonZeroUsize;
use std::sync::Arc;

use pyo3::prelude::*;
use slidebox_core::text::{counted, nearest};
use slidebox_core::{Cell, Format, Key, Piece, Target, builtin};

use crate::game::Game;
use crate::position::Position;
use crate::reading::{Noted, ReadOptions};
use crate::wording::{describe, invalid, keyword};

/// Rows and columns.
type Cells = Vec<(usize, usize)>;
/// The cells that pieces cover, by label.
type Places = BTreeMap<String, Cells>;
/// A puzzle as it is pickled: its board file and its note.
type Parts = (String, Option<String>);

/// A board, its pieces, and what it takes to solve it. `str` gives its board file.
#[pyclass(frozen, eq, hash, module = "slidebox")]
pub struct Puzzle {
    pub inner: Arc<Game>,
    /// What was assumed, where its text could be read in another way.
    #[pyo3(get)]
    note: Option<String>,
}

impl From<Noted> for Puzzle {
    fn from((puzzle, notes): Noted) -> Self {
        let sentences: Vec<_> = notes.iter().map(|note| note.worded(keyword)).collect();
        Self { inner: Game::new(puzzle), note: (!sentences.is_empty()).then(|| sentences.join(" ")) }
    }
}

impl From<slidebox_core::Puzzle> for Puzzle {
    fn from(puzzle: slidebox_core::Puzzle) -> Self {
        Self { inner: Game::new(puzzle), note: None }
    }
}

impl From<&Arc<Game>> for Puzzle {
    fn from(game: &Arc<Game>) -> Self {
        Self { inner: Arc::clone(game), note: None }
    }
}

impl PartialEq for Puzzle {
    fn eq(&self, other: &Self) -> bool {
        self.inner == other.inner
    }
}

impl Hash for Puzzle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.inner.start().hash(state);
    }
}

#[pymethods]
impl Puzzle {
    /// Reads one board in any format, from text, bytes or a `pathlib.Path`. The last two may hold a screenshot.
    ///
    /// `format` is one of `formats()`, and is otherwise told by the content. `goal` is a second source, for formats
    /// that keep the goal apart. `blank_first` and `snail` choose the goal of numbered tiles, and `pair` takes the
    /// second of two grids or lines as the goal. `red` reads a grid as Rush Hour, and names its red car. `floor` names
    /// the symbol of the empty cells.
    #[staticmethod]
    #[pyo3(signature = (source, *, format=None, goal=None, blank_first=false, snail=false, pair=false, red=None, floor=None))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn parse(
        source: &Bound<PyAny>,
        format: Option<String>,
        goal: Option<&Bound<PyAny>>,
        blank_first: bool,
        snail: bool,
        pair: bool,
        red: Option<String>,
        floor: Option<String>,
    ) -> PyResult<Self> {
        ReadOptions { format, goal, blank_first, snail, pair, red, floor }.read_one(source).map(Self::from)
    }

    /// Reads every board of a source, as `parse` reads one.
    #[staticmethod]
    #[pyo3(signature = (source, *, format=None, goal=None, blank_first=false, snail=false, pair=false, red=None, floor=None))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn parse_all(
        source: &Bound<PyAny>,
        format: Option<String>,
        goal: Option<&Bound<PyAny>>,
        blank_first: bool,
        snail: bool,
        pair: bool,
        red: Option<String>,
        floor: Option<String>,
    ) -> PyResult<Vec<Self>> {
        let puzzles = ReadOptions { format, goal, blank_first, snail, pair, red, floor }.read_all(source)?;
        Ok(puzzles.into_iter().map(Self::from).collect())
    }

    /// One of `boards()`.
    #[staticmethod]
    fn builtin(name: String) -> PyResult<Self> {
        builtin::puzzle(&name).map(Self::from).ok_or_else(|| match nearest(&name, builtin::names()) {
            Some(near) => invalid(format!("no built-in board is called {name:?}; did you mean {near:?}?")),
            None => invalid(format!("no built-in board is called {name:?}; `boards()` lists them")),
        })
    }

    /// Its title.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.inner.name()
    }

    /// What counts as one move: "steps", "slides" or "moves".
    #[getter]
    fn metric(&self) -> &str {
        self.inner.metric().name()
    }

    /// The grid's height.
    #[getter]
    fn rows(&self) -> usize {
        self.inner.rows()
    }

    /// The grid's width.
    #[getter]
    fn cols(&self) -> usize {
        self.inner.cols()
    }

    /// The position before any move.
    #[getter]
    fn start(&self) -> Position {
        Position { puzzle: Arc::clone(&self.inner), inner: self.inner.start() }
    }

    /// The rows and columns that each piece covers at the start, by label.
    #[getter]
    pub fn pieces(&self) -> Places {
        self.inner.pieces().iter().map(|piece| place(piece, piece.anchor())).collect()
    }

    /// The goals, any one of which solves it. Each has the cells that its pieces must cover, as in `pieces`.
    #[getter]
    fn goals(&self) -> Vec<Places> {
        let place = |target: &Target| place(&self.inner.pieces()[target.piece], target.anchor);
        self.inner.goals().iter().map(|targets| targets.iter().map(place).collect()).collect()
    }

    /// By mark, the cells of each door and the labels of the pieces that leave by it. An exit is the hero's door, "@".
    #[getter]
    fn doors(&self) -> BTreeMap<&str, (Cells, Vec<&str>)> {
        let label = |&piece: &usize| self.inner.pieces()[piece].label();
        let doors = self.inner.doors().iter();
        doors
            .map(|door| (&door.mark[..], (pairs(&door.cells), door.pieces.iter().map(label).collect())))
            .collect()
    }

    /// The puzzle as data, like the `level` in the command's JSON. `parse` reads that JSON back.
    #[getter]
    fn level<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("json")?
            .call_method1("loads", (serde_json::to_string(&self.inner.to_level()).map_err(invalid)?,))
    }

    /// The position that has this `key`.
    fn position(&self, key: u128) -> PyResult<Position> {
        let inner = self.inner.codec().and_then(|codec| codec.unpack(Key(key)));
        let inner =
            inner.ok_or_else(|| invalid(format!("{key} is the key of no position of this puzzle")))?;
        Ok(Position { puzzle: Arc::clone(&self.inner), inner })
    }

    /// The same puzzle in another metric, and with a cap on the cells of a slide if one is given.
    #[pyo3(signature = (metric, max_slide=None))]
    fn with_metric(&self, metric: String, max_slide: Option<NonZeroUsize>) -> PyResult<Self> {
        let puzzle = slidebox_core::Puzzle::clone(&self.inner).with_metric(metric.parse().map_err(invalid)?);
        let puzzle = if max_slide.is_some() { puzzle.with_max_slide(max_slide) } else { puzzle };
        Ok(Self { inner: Game::new(puzzle), note: self.note.clone() })
    }

    fn __str__(&self) -> String {
        self.inner.to_string()
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        describe(this, &["name", "rows", "cols", "metric"])
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyAny>, Parts)> {
        Ok((this.get_type().getattr("_restore")?, (this.get().__str__(), this.get().note.clone())))
    }

    #[staticmethod]
    #[pyo3(name = "_restore")]
    fn restore(text: &str, note: Option<String>) -> PyResult<Self> {
        Ok(Self { inner: Game::new(slidebox_core::Puzzle::parse(text).map_err(invalid)?), note })
    }

    #[pyo3(name = "_repr_svg_")]
    pub fn picture(&self) -> String {
        let puzzle = &self.inner;
        slidebox_draw::still(
            puzzle.name().unwrap_or_default(),
            &counted(puzzle.pieces().len(), "piece"),
            puzzle,
        )
    }
}

/// The names of the built-in boards.
#[pyfunction]
pub fn boards() -> Vec<&'static str> {
    builtin::names().collect()
}

/// The names of the formats that can be read.
#[pyfunction]
pub fn formats() -> Vec<&'static str> {
    Format::ALL.iter().map(|format| format.name()).collect()
}

fn place(piece: &Piece, anchor: Cell) -> (String, Cells) {
    let cells = piece.cells_at(anchor).expect("a puzzle's starts and goals are on its grid");
    (piece.label().to_owned(), pairs(&cells))
}

fn pairs(cells: &[Cell]) -> Cells {
    cells.iter().map(|cell| (cell.row, cell.col)).collect()
}
