//! Standard output. Every result is a [`Record`], which goes out whole and at once, as JSON or as text.

pub mod failure;
pub mod graph_file;
pub mod meter;
pub mod stats;
pub mod status;
pub mod terminal;

use std::collections::BTreeSet;
use std::io::{self, Write};

use anstream::AutoStream;
use serde::Serialize;

use self::failure::Failure;
use self::status::Status;
use self::terminal::Row;
use crate::args::OutputFlags;

const DEFAULT_WIDTH: usize = 80;

/// One result. Its fields are its JSON form.
pub trait Record: Serialize {
    /// The result for a person, in whole lines. Colour is stripped later where it is not wanted.
    fn text(&self, page: Page) -> String;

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
    note: Option<&'a str>,
}

/// What the text of a record may use.
#[derive(Clone, Copy)]
pub struct Page {
    pub width: usize,
    pub pictures: bool,
}

/// What would have been written, had it been this board's turn.
#[derive(Default)]
pub struct Transcript {
    results: String,
    diagnostics: String,
    notes: BTreeSet<String>,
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
    pub note: Option<String>,
    /// Those of all boards so far, which text gives once, at the end.
    notes: BTreeSet<String>,
    is_table: bool,
    has_written: bool,
    /// What goes before the next text.
    divider: String,
    /// If present, this takes the place of the real streams.
    transcript: Option<Transcript>,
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
        Self { is_table: self.is_table, transcript: Some(Transcript::default()), ..Self::new(self.flags) }
    }

    pub fn into_transcript(self) -> Transcript {
        Transcript { notes: self.notes, ..self.transcript.unwrap_or_default() }
    }

    pub fn play(&mut self, transcript: &Transcript) -> io::Result<()> {
        self.write(&transcript.results)?;
        self.remark(&transcript.diagnostics);
        self.notes.extend(transcript.notes.iter().cloned());
        Ok(())
    }

    pub fn print_notes(&mut self) {
        for note in std::mem::take(&mut self.notes) {
            let words = ["note:"].into_iter().chain(note.split(' ')).map(str::to_owned);
            self.remark(&terminal::wrapped(words, width()));
        }
    }

    /// From here on, text has a row for each result.
    pub fn begin_table(&mut self) {
        self.is_table = !self.flags.json;
        self.divider = if self.is_table { Row::heading() } else { String::new() };
    }

    /// Sets the next text apart from any that came before.
    pub fn divide(&mut self, divider: &str) {
        if self.has_written && !self.flags.json {
            divider.clone_into(&mut self.divider);
        }
    }

    pub fn emit(&mut self, record: &impl Record) -> io::Result<()> {
        if self.is_muted {
            record.warning().into_iter().for_each(|warning| self.remark(&format!("{warning}\n")));
            return Ok(());
        }
        let text = match record.row().filter(|_| self.is_table) {
            _ if self.flags.json => {
                serde_json::to_string(&Noted { record, note: self.note.as_deref() })? + "\n"
            }
            Some(row) => row.to_string(),
            None => record.text(Page { width: width(), pictures: !self.flags.quiet }),
        };
        self.keep_note();
        self.write(&text)
    }

    pub fn fail(&mut self, failure: &Failure) -> io::Result<Status> {
        if !self.is_table {
            self.remark(&failure.text(Page { width: DEFAULT_WIDTH, pictures: false }));
        }
        if self.is_table || self.flags.json {
            self.emit(failure)?;
        }
        self.keep_note();
        Ok(Status::Error)
    }

    fn keep_note(&mut self) {
        if !self.flags.json {
            self.notes.extend(self.note.take());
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
        let text = std::mem::take(&mut self.divider) + text;
        self.has_written = true;
        match &mut self.transcript {
            Some(transcript) => transcript.results += &text,
            None if self.flags.json => write_flushed(io::stdout().lock(), &text)?,
            None => write_flushed(AutoStream::auto(io::stdout().lock()), &text)?,
        }
        Ok(())
    }
}

fn write_flushed(mut stream: impl Write, text: &str) -> io::Result<()> {
    stream.write_all(text.as_bytes())?;
    stream.flush()
}

fn width() -> usize {
    let measured = terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0);
    measured.or_else(|| std::env::var("COLUMNS").ok()?.parse().ok()).map_or(DEFAULT_WIDTH, usize::from)
}
