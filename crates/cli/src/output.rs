//! Standard output. Every result is a [`Record`], which goes out whole and at once, as JSON or as text.

use std::io::{self, Write};

use anstream::AutoStream;
use serde::Serialize;

use crate::{args::OutputFlags, failure::Failure, status::Status};

const DEFAULT_WIDTH: usize = 80;

/// One result. Its fields are its JSON form.
pub trait Record: Serialize {
    /// The result for a person, in whole lines. Colour is stripped later where it is not wanted.
    fn text(&self, page: Page) -> String;
}

/// What the text of a record may use.
#[derive(Clone, Copy)]
pub struct Page {
    pub width: usize,
    pub pictures: bool,
}

pub struct Output {
    pub flags: OutputFlags,
    has_written: bool,
    /// What goes before the next text.
    divider: &'static str,
}

impl Output {
    pub fn new(flags: OutputFlags) -> Self {
        Self { flags, has_written: false, divider: "" }
    }

    /// Sets the next text apart from any that came before.
    pub fn divide(&mut self, divider: &'static str) {
        self.divider = if self.has_written { divider } else { "" };
    }

    pub fn emit(&mut self, record: &impl Record) -> io::Result<()> {
        if self.flags.json {
            return write_json(record);
        }
        let mut text = record.text(Page { width: width(), pictures: !self.flags.quiet });
        text.insert_str(0, std::mem::take(&mut self.divider));
        self.has_written = true;
        write_flushed(AutoStream::auto(io::stdout().lock()), text.as_bytes())
    }

    pub fn fail(&self, failure: &Failure) -> io::Result<Status> {
        failure.print();
        if self.flags.json {
            write_json(failure)?;
        }
        Ok(Status::Error)
    }
}

fn write_json(record: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(record)?;
    line.push(b'\n');
    write_flushed(io::stdout().lock(), &line)
}

fn write_flushed(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    stream.write_all(bytes)?;
    stream.flush()
}

fn width() -> usize {
    let measured = terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0);
    measured.or_else(|| std::env::var("COLUMNS").ok()?.parse().ok()).map_or(DEFAULT_WIDTH, usize::from)
}
