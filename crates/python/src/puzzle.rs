//! Reading puzzles, and what can be asked of one.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::hash::{Hash, Hasher};
use std::io::Read;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pyo3::create_exception;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};
use slidebox_core::text::{counted, nearest};
use slidebox_core::{BoardText, BoardTexts, Cell, Format, Key, Piece, Reading, Target, builtin};

use crate::game::Game;
use crate::position::Position;
use crate::wording::{describe, invalid, keyword};

create_exception!(
    slidebox,
    BoardError,
    PyValueError,
    "A board cannot be read. `line` and `column` count from 1."
);

/// Those that files of boards usually have.
const EXTENSIONS: [&str; 5] = ["board", "txt", "json", "jsonl", "csv"];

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
    /// Reads one board in any format, from text, bytes or a `pathlib.Path`.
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
        let mut texts = ReadOptions { format, goal, blank_first, snail, pair, red, floor }.texts(source)?;
        let first = texts.next().ok_or_else(|| fault(source, "there is no board here", 1, 1))?;
        let puzzle = read(source, goal, &first)?;
        texts.next().map_or(Ok(puzzle), |next| {
            Err(fault(source, "a second board starts here; use `parse_all`", next.line(), 1))
        })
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
        let texts = ReadOptions { format, goal, blank_first, snail, pair, red, floor }.texts(source)?;
        texts.map(|text| source.py().check_signals().and_then(|()| read(source, goal, &text))).collect()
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

/// The keywords of `parse`.
struct ReadOptions<'a, 'py> {
    format: Option<String>,
    goal: Option<&'a Bound<'py, PyAny>>,
    blank_first: bool,
    snail: bool,
    pair: bool,
    red: Option<String>,
    floor: Option<String>,
}

impl<'py> ReadOptions<'_, 'py> {
    fn texts(self, source: &Bound<'py, PyAny>) -> PyResult<BoardTexts<Box<dyn Read>>> {
        for source in [Some(source), self.goal].into_iter().flatten() {
            refuse_file_name(source)?;
        }
        let format = self.format.map(|name| name.parse().map_err(invalid)).transpose()?;
        let mut texts = BoardTexts::new(open(source)?);
        if let Some(format) = format {
            texts = texts.format(format);
        }
        if let Some(label) = &self.red {
            texts = texts.red(label);
        }
        if let Some(symbol) = &self.floor {
            texts = texts.floor(symbol);
        }
        match (self.goal, self.blank_first, self.snail, self.pair) {
            (None, false, false, false) => Ok(texts),
            (Some(goal), false, false, false) => Ok(texts.goal(open(goal)?)),
            (None, true, false, false) => Ok(texts.blank_first()),
            (None, false, true, false) => Ok(texts.snail()),
            (None, false, false, true) => Ok(texts.pair()),
            _ => Err(invalid("give only one of `goal`, `blank_first`, `snail` and `pair`")),
        }
    }
}

/// Nearly any word is a board of one row, and nobody means a file's name as one.
fn refuse_file_name(source: &Bound<PyAny>) -> PyResult<()> {
    let Ok(name) = source.extract::<String>() else { return Ok(()) };
    let path = Path::new(&name);
    let is_usual = |extension: &OsStr| EXTENSIONS.iter().any(|usual| extension.eq_ignore_ascii_case(usual));
    if name.contains('\n') || !(path.is_file() || path.extension().is_some_and(is_usual)) {
        return Ok(());
    }
    Err(fault(
        source,
        &format!("a string is taken as the board itself; to read a file, pass `Path({name:?})`"),
        1,
        1,
    ))
}

fn is_path(source: &Bound<PyAny>) -> bool {
    !source.is_instance_of::<PyString>() && !source.is_instance_of::<PyBytes>()
}

fn open(source: &Bound<PyAny>) -> PyResult<Box<dyn Read>> {
    if is_path(source) {
        let path: PathBuf = source.extract()?;
        let named =
            |error: std::io::Error| std::io::Error::new(error.kind(), format!("{}: {error}", path.display()));
        return Ok(Box::new(std::fs::File::open(&path).map_err(named)?));
    }
    let bytes = if source.is_instance_of::<PyString>() {
        source.extract::<String>()?.into()
    } else {
        source.extract::<Vec<u8>>()?
    };
    Ok(Box::new(std::io::Cursor::new(bytes)))
}

fn read(source: &Bound<PyAny>, goal: Option<&Bound<PyAny>>, text: &BoardText) -> PyResult<Puzzle> {
    let Reading { puzzle, notes, .. } = text.read().map_err(|error| {
        let with_keyword =
            error.option().map(|option| format!(" with `{}`", keyword(option))).unwrap_or_default();
        let cause = error.cause() + &with_keyword;
        match goal.filter(|_| error.is_in_goal()) {
            Some(goal) => fault(goal, &format!("in the goal, {cause}"), error.line(), error.column()),
            None => fault(source, &cause, error.line(), error.column()),
        }
    })?;
    let sentences: Vec<_> = notes.iter().map(|note| note.worded(keyword)).collect();
    let note = (!sentences.is_empty()).then(|| sentences.join(" "));
    Ok(Puzzle { inner: Game::new(puzzle), note })
}

fn fault(source: &Bound<PyAny>, cause: &str, line: usize, column: usize) -> PyErr {
    let file = if is_path(source) { format!("{source}, ") } else { String::new() };
    let error = BoardError::new_err(format!("{file}line {line}, column {column}: {cause}"));
    let value = error.value(source.py());
    value.setattr("line", line).and_then(|()| value.setattr("column", column)).err().unwrap_or(error)
}
