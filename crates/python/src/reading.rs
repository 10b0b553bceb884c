//! From a string, bytes or a path to puzzles.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use pyo3::create_exception;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};
use slidebox_core::{BoardText, BoardTexts, Note, Puzzle, Reading};
use slidebox_picture::is_picture;

use crate::wording::{invalid, keyword};

create_exception!(
    slidebox,
    BoardError,
    PyValueError,
    "A board cannot be read. `line` and `column` count from 1."
);

/// Those that files of boards usually have.
const EXTENSIONS: [&str; 9] = ["board", "txt", "json", "jsonl", "csv", "png", "jpg", "jpeg", "webp"];

/// The keywords of `parse`.
pub struct ReadOptions<'a, 'py> {
    pub format: Option<String>,
    pub goal: Option<&'a Bound<'py, PyAny>>,
    pub blank_first: bool,
    pub snail: bool,
    pub pair: bool,
    pub red: Option<String>,
    pub floor: Option<String>,
}

enum Content {
    Texts(Box<BoardTexts<Reader>>),
    Picture(Box<Noted>),
}

/// A puzzle, and what was assumed in reading it.
pub type Noted = (Puzzle, Vec<Note>);
type Reader = BufReader<Box<dyn Read + Send>>;

impl<'py> ReadOptions<'_, 'py> {
    pub fn read_one(&self, source: &Bound<'py, PyAny>) -> PyResult<Noted> {
        let mut texts = match self.content(source)? {
            Content::Texts(texts) => texts,
            Content::Picture(puzzle) => return Ok(*puzzle),
        };
        let first = texts.next().ok_or_else(|| fault(source, "there is no board here", 1, 1))?;
        let puzzle = read(source, self.goal, &first)?;
        texts.next().map_or(Ok(puzzle), |next| {
            Err(fault(source, "a second board starts here; use `parse_all`", next.line(), 1))
        })
    }

    pub fn read_all(&self, source: &Bound<'py, PyAny>) -> PyResult<Vec<Noted>> {
        let read = |text| source.py().check_signals().and_then(|()| read(source, self.goal, &text));
        match self.content(source)? {
            Content::Texts(texts) => texts.map(read).collect(),
            Content::Picture(puzzle) => Ok(vec![*puzzle]),
        }
    }

    fn content(&self, source: &Bound<'py, PyAny>) -> PyResult<Content> {
        for source in [Some(source), self.goal].into_iter().flatten() {
            refuse_file_name(source)?;
        }
        let mut reader = BufReader::new(open(source)?);
        // A failure to read comes again, and is reported then.
        if !reader.fill_buf().is_ok_and(is_picture) {
            return Ok(Content::Texts(Box::new(self.texts(reader)?)));
        }
        let has_value =
            [self.format.is_some(), self.goal.is_some(), self.red.is_some(), self.floor.is_some()];
        if has_value.contains(&true) || self.blank_first || self.snail || self.pair {
            return Err(invalid("this is a picture, so the options for reading a text do not apply"));
        }
        let reading = source.py().detach(|| slidebox_picture::read_file(reader));
        let reading = reading.map_err(|refusal| error_at(source, &refusal.with_advice(), 1, 1))?;
        Ok(Content::Picture(Box::new((reading.puzzle, vec![reading.note]))))
    }

    fn texts(&self, reader: Reader) -> PyResult<BoardTexts<Reader>> {
        let format = self.format.as_ref().map(|name| name.parse().map_err(invalid)).transpose()?;
        let mut texts = BoardTexts::new(reader);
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

fn open(source: &Bound<PyAny>) -> PyResult<Box<dyn Read + Send>> {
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

fn read(source: &Bound<PyAny>, goal: Option<&Bound<PyAny>>, text: &BoardText) -> PyResult<Noted> {
    let Reading { puzzle, notes, .. } = text.read().map_err(|error| {
        let with_keyword =
            error.option().map(|option| format!(" with `{}`", keyword(option))).unwrap_or_default();
        let cause = error.cause() + &with_keyword;
        match goal.filter(|_| error.is_in_goal()) {
            Some(goal) => fault(goal, &format!("in the goal, {cause}"), error.line(), error.column()),
            None => fault(source, &cause, error.line(), error.column()),
        }
    })?;
    Ok((puzzle, notes))
}

fn fault(source: &Bound<PyAny>, cause: &str, line: usize, column: usize) -> PyErr {
    error_at(source, &format!("line {line}, column {column}: {cause}"), line, column)
}

fn error_at(source: &Bound<PyAny>, message: &str, line: usize, column: usize) -> PyErr {
    let file = if is_path(source) { format!("{source}, ") } else { String::new() };
    let error = BoardError::new_err(format!("{file}{message}"));
    let value = error.value(source.py());
    value.setattr("line", line).and_then(|()| value.setattr("column", column)).err().unwrap_or(error)
}
