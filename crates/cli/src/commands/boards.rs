//! `slidebox boards`

use std::io;

use serde::Serialize;
use slidebox_core::builtin;

use crate::output::status::Status;
use crate::output::{Output, Page, Record, terminal};

#[derive(Serialize)]
struct Listed<'a> {
    id: &'a str,
    name: &'a str,
    source: Option<&'a str>,
    rows: usize,
    cols: usize,
    pieces: usize,
}

pub fn run(output: &mut Output) -> io::Result<Status> {
    output.head(&(terminal::bold(&format!("{:<15} {:<5} {:>10}   name", "board", "size", "pieces")) + "\n"));
    for id in builtin::names() {
        let puzzle = builtin::puzzle(id).expect("built-in boards are valid");
        output.emit(&Listed {
            id,
            name: puzzle.name().unwrap_or(id),
            source: puzzle.source(),
            rows: puzzle.rows(),
            cols: puzzle.cols(),
            pieces: puzzle.pieces().len(),
        })?;
    }
    Ok(Status::Complete)
}

impl Record for Listed<'_> {
    fn text(&self, _: Page) -> String {
        let Self { id, name, rows, cols, pieces, .. } = self;
        format!("{id:<15} {rows:>2}x{cols:<2} {pieces:>10}   {name}\n")
    }
}
