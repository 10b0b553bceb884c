//! Standard output. Every result is a [`Record`], which goes out whole and at once, as JSON, CSV or text.

pub mod advice;
mod bar;
pub mod csv;
pub mod failure;
pub mod file;
pub mod graph_file;
pub mod meter;
mod numbered_texts;
pub mod pages;
pub mod stats;
pub mod status;
pub mod tally;
pub mod terminal;

use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use anstream::AutoStream;
use serde::Serialize;
use serde_json::Value;
use slidebox_core::{LevelData, Note, Puzzle, ReadOption};

use self::failure::Failure;
use self::status::Status;
use self::terminal::Row;
use crate::args::OutputFlags;

const DEFAULT_WIDTH: usize = 80;
const DEFAULT_HEIGHT: usize = 24;

/// One result. Its fields are its JSON form.
pub trait Record: Serialize {
    /// Whether it has a field `level` of its own.
    const HAS_LEVEL: bool = false;

    /// The result for a person, in whole lines. Colour is stripped later where it is not wanted.
    fn text(&self, page: Page) -> String;

    /// That text in parts, for a result that may be too long to hold at once.
    fn parts(&self, page: Page) -> impl Iterator<Item = String> {
        std::iter::once(self.text(page))
    }

    /// The result in the table of a batch.
    fn row(&self) -> Option<Row<'_>> {
        None
    }

    /// What to say of it even where results are not printed.
    fn warning(&self) -> Option<&str> {
        None
    }
}

#[derive(Serialize)]
struct Noted<'a, R> {
    #[serde(flatten)]
    record: &'a R,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<LevelData<'a>>,
}

/// What the text of a record may use.
#[derive(Clone, Copy)]
pub struct Page {
    pub width: usize,
    /// Present on a terminal.
    pub height: Option<usize>,
    pub pictures: bool,
}

impl Page {
    fn new(flags: OutputFlags) -> Self {
        // Asking takes system calls, and a sample has a million results.
        static SIZE: OnceLock<(usize, Option<usize>)> = OnceLock::new();
        let (width, height) = *SIZE.get_or_init(Self::size);
        Self { width, height, pictures: !flags.quiet }
    }

    fn size() -> (usize, Option<usize>) {
        let size = terminal_size::terminal_size_of(io::stdout());
        let width = size.map(|(width, _)| width.0).or_else(|| std::env::var("COLUMNS").ok()?.parse().ok());
        let height =
            io::stdout().is_terminal().then(|| size.map_or(DEFAULT_HEIGHT, |(_, height)| height.0.into()));
        (width.map_or(DEFAULT_WIDTH, usize::from), height)
    }
}

/// What would have been written, had it been this board's turn.
#[derive(Default)]
pub struct Transcript {
    results: String,
    diagnostics: String,
    notes: Vec<Note>,
}

impl Transcript {
    pub fn has_diagnostics(&self) -> bool {
        !self.diagnostics.is_empty()
    }
}

#[derive(Default)]
pub struct Output {
    pub flags: OutputFlags,
    /// Whether results are left out, because another process prints them.
    pub is_muted: bool,
    /// What was assumed in reading the board at hand. JSON has it in each result.
    pub notes: Vec<Note>,
    /// That board, if it was read from a picture. JSON has it in each result, and text draws it before the first.
    pub pictured: Option<Puzzle>,
    /// The notes of all boards so far, which text gives once, at the end.
    kept_notes: Vec<Note>,
    is_table: bool,
    /// Those of the CSV, if that is what is written.
    columns: Option<&'static str>,
    has_written: bool,
    /// What goes before the next text.
    divider: String,
    /// If present, this takes the place of the real streams.
    transcript: Option<Transcript>,
    /// If present, results wait here to go out together.
    held: Option<String>,
}

impl Output {
    pub fn new(flags: OutputFlags) -> Self {
        Self { flags, ..Self::default() }
    }

    pub fn muted() -> Self {
        Self { is_muted: true, ..Self::new(OutputFlags { quiet: true, ..OutputFlags::default() }) }
    }

    /// An output like this one that only records.
    pub fn recording(&self) -> Self {
        Self {
            is_table: self.is_table,
            columns: self.columns,
            transcript: Some(Transcript::default()),
            ..Self::new(self.flags)
        }
    }

    pub fn into_transcript(self) -> Transcript {
        Transcript { notes: self.kept_notes, ..self.transcript.unwrap_or_default() }
    }

    pub fn play(&mut self, transcript: &Transcript) -> io::Result<()> {
        self.write(&transcript.results)?;
        self.remark(&transcript.diagnostics);
        self.keep(transcript.notes.iter().cloned());
        Ok(())
    }

    /// Keeps results back until [`Self::release`], which spares a system call for each.
    pub fn hold(&mut self) {
        self.held.get_or_insert_default();
    }

    pub fn release(&mut self) -> io::Result<()> {
        self.held.take().filter(|text| !text.is_empty()).map_or(Ok(()), |text| self.send(&text))
    }

    pub fn print_notes(&mut self) {
        for note in std::mem::take(&mut self.kept_notes) {
            self.print_note(&note.worded(advice::flag));
        }
    }

    /// Says which goal a list of tile puzzles has, in place of the note on what each was taken to have.
    pub fn settle_tile_goal(&mut self, finding: &str) {
        self.kept_notes.retain(|note| note.options().all(|option| option != ReadOption::BlankFirst));
        self.print_note(finding);
    }

    fn print_note(&mut self, text: &str) {
        let words = ["note:"].into_iter().chain(text.split(' ')).map(str::to_owned);
        self.remark(&terminal::wrapped(words, Page::new(self.flags).width));
    }

    /// From here on, text has a row for each result.
    pub fn begin_table(&mut self) {
        if self.is_text() {
            (self.is_table, self.divider) = (true, Row::heading(Page::new(self.flags)));
        }
    }

    pub fn begin_csv(&mut self, columns: &'static str) {
        (self.columns, self.divider) = (Some(columns), format!("{columns}\n"));
    }

    fn is_text(&self) -> bool {
        !self.flags.json && self.columns.is_none()
    }

    /// Puts a heading over the next text.
    pub fn head(&mut self, heading: &str) {
        if self.is_text() {
            heading.clone_into(&mut self.divider);
        }
    }

    /// Sets the next text apart from any that came before.
    pub fn divide(&mut self, divider: &str) {
        if self.has_written {
            self.head(divider);
        }
    }

    fn noted<'a, R: Record>(&'a self, record: &'a R) -> Noted<'a, R> {
        let level = self.pictured.as_ref().filter(|_| !R::HAS_LEVEL).map(Puzzle::to_level);
        Noted { record, note: advice::notes(&self.notes), level }
    }

    fn draw_pictured(&mut self) -> io::Result<()> {
        let Some(puzzle) = self.pictured.take_if(|_| !self.flags.json) else { return Ok(()) };
        let rows = slidebox_draw::grid(&puzzle, &puzzle.start(), |_| ".");
        let rows: Vec<_> = rows.iter().map(|row| row.join(" ")).collect();
        let drawing = format!("// The picture was read as:\n//   {}\n", rows.join("\n//   "));
        if self.is_text() {
            return self.write(&drawing);
        }
        self.remark(&drawing);
        Ok(())
    }

    pub fn emit(&mut self, record: &impl Record) -> io::Result<()> {
        if self.is_muted {
            record.warning().into_iter().for_each(|warning| self.remark(&format!("{warning}\n")));
            return Ok(());
        }
        self.keep_notes();
        self.draw_pictured()?;
        let noted = self.noted(record);
        match (self.columns, self.is_table.then(|| record.row()).flatten()) {
            _ if self.flags.json => self.write(&(serde_json::to_string(&noted)? + "\n")),
            (Some(columns), _) => self.write(&csv::row(columns, &serde_json::to_value(&noted)?)),
            (None, Some(row)) => self.write(&row.text(Page::new(self.flags))),
            (None, None) => record.parts(Page::new(self.flags)).try_for_each(|part| self.write(&part)),
        }
    }

    /// The line of JSON or CSV for `record`, cut where the values of these `fields` go. Text has no such line.
    pub fn template(&self, record: &impl Record, fields: &[&str]) -> io::Result<Option<Vec<String>>> {
        let value = serde_json::to_value(self.noted(record))?;
        let (opening, names, closing): (_, Vec<&str>, _) = match (&value, self.columns) {
            (Value::Object(object), _) if self.flags.json => {
                ("{", object.keys().map(String::as_str).collect(), "}\n")
            }
            (_, Some(columns)) => ("", columns.split(',').collect(), "\n"),
            _ => return Ok(None),
        };
        let mut parts = Vec::new();
        let mut part = opening.to_owned();
        for (nth, name) in names.into_iter().enumerate() {
            part += if nth > 0 { "," } else { "" };
            if self.flags.json {
                part.extend(["\"", name, "\":"]);
            }
            if fields.contains(&name) {
                parts.push(std::mem::take(&mut part));
            } else {
                part += &if self.flags.json { value[name].to_string() } else { csv::cell(&value[name]) };
            }
        }
        parts.push(part + closing);
        Ok(Some(parts))
    }

    /// Writes whole lines that have no colour, after a record that [`Self::emit`] has written.
    pub fn write_more(lines: &str) -> io::Result<()> {
        write_flushed(io::stdout().lock(), lines)
    }

    /// As [`Self::emit`], but text goes to standard error, since standard output is a file of boards.
    pub fn emit_or_remark(&mut self, record: &impl Record) -> io::Result<()> {
        if !self.is_text() {
            return self.emit(record);
        }
        self.remark(&record.text(Page::new(self.flags)));
        Ok(())
    }

    pub fn fail(&mut self, failure: &Failure) -> io::Result<Status> {
        if !self.is_table {
            self.remark(&failure.text(Page::new(self.flags)));
        }
        if self.is_table || !self.is_text() {
            self.emit(failure)?;
        }
        self.keep_notes();
        Ok(Status::Error)
    }

    fn keep_notes(&mut self) {
        if self.is_text() {
            let notes = std::mem::take(&mut self.notes);
            self.keep(notes);
        }
    }

    fn keep(&mut self, notes: impl IntoIterator<Item = Note>) {
        for note in notes {
            if !self.kept_notes.contains(&note) {
                self.kept_notes.push(note);
            }
        }
    }

    /// Writes to standard error. If that is closed there is nobody left to tell.
    pub fn remark(&mut self, text: &str) {
        match &mut self.transcript {
            Some(transcript) => transcript.diagnostics += text,
            None if text.is_empty() => {}
            None => drop(anstream::stderr().write_all(text.as_bytes())),
        }
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        self.has_written = true;
        let divider = std::mem::take(&mut self.divider);
        match self.transcript.as_mut().map(|transcript| &mut transcript.results).or(self.held.as_mut()) {
            Some(waiting) => waiting.extend([&divider, text]),
            None => self.send(&(divider + text))?,
        }
        Ok(())
    }

    fn send(&self, text: &str) -> io::Result<()> {
        if self.is_text() {
            write_flushed(AutoStream::auto(io::stdout().lock()), text)
        } else {
            write_flushed(io::stdout().lock(), text)
        }
    }
}

fn write_flushed(mut stream: impl Write, text: &str) -> io::Result<()> {
    stream.write_all(text.as_bytes())?;
    stream.flush()
}
