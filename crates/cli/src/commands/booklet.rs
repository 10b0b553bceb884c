//! `solve --sheet --output FILE.html` on several boards: all the levels, and then their solutions. A lone board writes its own sheet.

use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use slidebox_core::{Move, Puzzle};
use slidebox_draw::{gallery, sheet};

use super::{each_entry, may_hold_a_part, solve, unwritable};
use crate::args::SolveArgs;
use crate::batch::{Batch, Job};
use crate::input;
use crate::output::status::Status;
use crate::output::{Output, file};

/// A level, and the best solution that was found.
pub struct Entry {
    pub name: String,
    pub status: Status,
    pub summary: String,
    pub puzzle: Puzzle,
    pub moves: Option<Vec<Move>>,
}

impl Entry {
    fn title(&self, number: usize) -> String {
        let remark = match (&self.moves, self.status) {
            (Some(_), _) => "",
            (None, Status::Unsolvable) => " (no solution)",
            (None, _) => " (not solved)",
        };
        format!("{number}. {}{remark}", self.name)
    }
}

pub type Entries = Mutex<Vec<Entry>>;

pub fn run(args: &SolveArgs, path: &Path, output: &mut Output) -> io::Result<Status> {
    let mut boards = input::entries(&args.input.boards, &args.input.rules).peekable();
    let first = boards.next();
    let is_pack = boards.peek().is_some();
    if is_pack {
        output.begin_table();
    }
    let entries = Entries::default();
    let job: Job =
        &|board, output, meter| solve::run(args, board, is_pack.then_some(&entries), output, meter);
    let batch = Batch { input: &args.input, engine: &args.engine, job };
    let status = each_entry(&batch, first.into_iter().chain(boards), "", output)?;
    let entries = entries.into_inner().unwrap_or_else(PoisonError::into_inner);
    let is_whole = !matches!(status, Status::Error | Status::Limit(_));
    if entries.is_empty() || !is_whole && !may_hold_a_part(path, output) {
        return Ok(status);
    }
    let titles: Vec<_> = (1..).zip(&entries).map(|(number, entry)| entry.title(number)).collect();
    let levels: Vec<_> =
        titles.iter().zip(&entries).map(|(title, entry)| (&title[..], &entry.puzzle)).collect();
    let solved =
        titles.iter().zip(&entries).filter_map(|(title, entry)| Some((title, entry, entry.moves.as_ref()?)));
    let solutions =
        solved.flat_map(|(title, entry, moves)| sheet(title, &entry.summary, &entry.puzzle, moves));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let title = if is_whole { stem.into_owned() } else { format!("{stem} (incomplete)") };
    match file::write(path, slidebox_web::booklet(&title, gallery(&title, &levels), solutions)) {
        Ok(()) => Ok(status),
        Err(error) => output.fail(&unwritable(path, error)),
    }
}
