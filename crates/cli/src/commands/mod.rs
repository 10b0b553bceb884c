//! One module for each subcommand, and the loops over boards that they share.

mod answer;
mod boards;
mod booklet;
mod count;
mod generate;
mod graph;
mod hardest;
mod hint;
mod list;
mod list_lines;
mod manual;
mod movit;
mod sample;
mod serve;
mod show;
mod solve;
mod survey;
mod verify;

use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use slidebox_search::batch::Seat;
use slidebox_search::{Limit, Search};

use crate::args::{BoardArgs, Command, EngineFlags};
use crate::batch::{Batch, Job};
use crate::input::{self, Board, Entry};
use crate::output::failure::Failure;
use crate::output::meter::Meter;
use crate::output::status::Status;
use crate::output::tally::boards_done;
use crate::output::{Output, Record};
use crate::{allocator, interrupt};

/// Runs a command to its worst status. The only error is a failure to write.
pub fn run(command: &Command, output: &mut Output) -> io::Result<Status> {
    match command {
        Command::Solve(args) => {
            let job: Job = &|board, output, meter| solve::run(args, board, None, output, meter);
            let batch = Batch { input: &args.input, engine: &args.engine, job };
            // A list of solutions may never end, so it cannot wait for its turn.
            if (args.all || args.first.is_some()) && !args.engine.cluster.is_shared() {
                one_by_one(&batch, "\n", output)
            } else if let Some(path) = args.output.as_ref().filter(|path| args.sheet && is_page(path))
                && !args.engine.cluster.is_shared()
            {
                match input::check_output(path, &args.input.boards, &args.input.rules) {
                    Ok(()) => booklet::run(args, path, output),
                    Err(error) => output.fail(&unwritable(path, error)),
                }
            } else if let Some(path) = &args.output {
                into_file(&batch, path, output)
            } else {
                search_all(&batch, output)
            }
        }
        Command::Count(args) => {
            let job: Job = &|board, output, meter| count::run(args, board, output, meter);
            let batch = Batch { input: &args.input, engine: &args.engine, job };
            match &args.output {
                Some(path) => into_file(&batch, path, output),
                None => search_all(&batch, output),
            }
        }
        Command::Hardest(args) => {
            let engine = &args.resources.into();
            let job: Job = &|board, output, meter| hardest::run(args.all, engine, board, output, meter);
            one_by_one(&Batch { input: &args.input, engine, job }, "---\n", output)
        }
        Command::Survey(args) => {
            let engine = &args.resources.into();
            let job: Job = &|board, output, meter| survey::run(engine, board, output, meter);
            one_by_one(&Batch { input: &args.input, engine, job }, "---\n", output)
        }
        Command::Generate(args) => generate::run(args, output),
        Command::Sample(args) => sample::run(args, output),
        Command::Graph(args) => graph::run(args, output),
        Command::Show(args) => {
            let job: Job = &|board, output, _| show::run(args, board, output);
            let batch = Batch { input: &args.input, engine: &EngineFlags::default(), job };
            match &args.output {
                Some(path) => into_file(&batch, path, output),
                None => one_by_one(&batch, "---\n", output),
            }
        }
        Command::Verify(args) => verify::run(args, output),
        Command::Hint(args) => hint::run(args, output),
        Command::Movit(args) => movit::run(args, output),
        Command::Serve(args) => serve::run(args, output),
        Command::Boards => boards::run(output),
        Command::Completions { shell } => manual::completions(*shell),
        Command::Man => manual::page(),
    }
}

/// Runs a lone board with everything, and several as a batch.
fn search_all(batch: &Batch, output: &mut Output) -> io::Result<Status> {
    let BoardArgs { boards, rules } = batch.input;
    if batch.engine.cluster.is_shared() {
        return just_one(batch, "--hosts", output);
    }
    if batch.engine.work_dir.is_some() {
        return one_by_one(batch, "\n", output);
    }
    let mut entries = input::entries(boards, rules).peekable();
    let Some(first) = entries.next() else { return Ok(Status::Complete) };
    // A program that feeds one line at a time is waiting for the answer, so do not wait for its next.
    let is_fed = boards == &["-"] && output.flags.json && first.is_one_line();
    if is_fed || Path::new(&boards[0]).is_dir() || entries.peek().is_some() {
        batch.run(Box::new([first].into_iter().chain(entries)), output)
    } else {
        batch.run_one(&first, output, &Meter::new(output.flags, batch.engine))
    }
}

/// Runs a command that has room for one board, because of `flag`.
fn just_one(batch: &Batch, flag: &str, output: &mut Output) -> io::Result<Status> {
    match &input::entries(&batch.input.boards, &batch.input.rules).take(2).collect::<Vec<_>>()[..] {
        [entry] => batch.run_one(entry, output, &Meter::new(output.flags, batch.engine)),
        _ => output.fail(&Failure::new(format!("{flag} takes one board, and there are several"))),
    }
}

/// Runs a command that writes to `path`.
fn into_file(batch: &Batch, path: &Path, output: &mut Output) -> io::Result<Status> {
    match input::check_output(path, &batch.input.boards, &batch.input.rules) {
        Ok(()) => just_one(batch, "--output", output),
        Err(error) => output.fail(&unwritable(path, error)),
    }
}

/// Prints a result, having first drawn it if there is a `path`, so that a closed pipe does not cost the file. `save`
/// says how many pages it wrote. If it fails, the result still stands but the command has not done all that was asked.
fn emit_and_save(
    record: &impl Record,
    status: Status,
    path: Option<&Path>,
    save: impl FnOnce(&Path) -> io::Result<usize>,
    output: &mut Output,
) -> io::Result<Status> {
    let saved =
        path.filter(|_| !output.is_muted).map(|path| save(path).map_err(|error| unwritable(path, error)));
    let printed = output.emit(record);
    match saved {
        Some(Err(failure)) => return Ok(output.fail(&failure).unwrap_or(Status::Error)),
        Some(Ok(pages @ 2..)) if !output.flags.quiet => {
            output.remark(&format!(
                "The sheet has {pages} pages: the later files end in -page-2.svg and so on.\n"
            ));
        }
        _ => {}
    }
    printed.map(|()| status)
}

/// Whether a result that is not whole may go to `path`. It never takes the place of a file, and says so.
fn may_hold_a_part(path: &Path, output: &mut Output) -> bool {
    let is_taken = path.is_file();
    if is_taken && !output.is_muted {
        let name = input::origin(path.as_os_str());
        output.remark(&format!("{name} is left as it was, since this result is not whole.\n"));
    }
    !is_taken
}

fn is_page(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("html"))
}

fn unwritable(path: &Path, cause: impl std::fmt::Display) -> Failure {
    Failure::about(&input::origin(path.as_os_str()), cause)
}

/// A bad board gets its own error and the rest go on. A signal ends them all.
fn one_by_one(batch: &Batch, divider: &str, output: &mut Output) -> io::Result<Status> {
    each_entry(batch, input::entries(&batch.input.boards, &batch.input.rules), divider, output)
}

fn each_entry(
    batch: &Batch,
    entries: impl Iterator<Item = Entry>,
    divider: &str,
    output: &mut Output,
) -> io::Result<Status> {
    let boards = &batch.input.boards;
    let input_bytes = input::total_size(boards);
    let meter = Meter::new(output.flags, batch.engine);
    let mut entries = entries.peekable();
    let mut offset = 0;
    let mut worst = Status::Complete;
    for done in 0.. {
        let Some(entry) = entries.next() else { break };
        // Looking ahead in standard input could wait for ever.
        if done > 0 || boards.iter().all(|board| board != "-") && entries.peek().is_some() {
            meter.count(boards_done(done, offset, input_bytes));
            meter.clear();
        }
        offset = entry.offset;
        output.divide(divider);
        worst = worst.worst(batch.run_one(&entry, output, &meter.for_board(None))?);
        if interrupt::was_requested() {
            return Ok(Status::Limit(Limit::Interrupt));
        }
    }
    Ok(worst)
}

/// Lines of text as the comments of a board file.
fn comments(text: &str) -> String {
    text.lines().flat_map(|line| ["// ", line, "\n"]).collect()
}

/// Goes on with a stream of results for as long as they can be written.
fn while_written<T>(written: &io::Result<T>) -> ControlFlow<()> {
    if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

/// Hands `job` a search that heeds the flags and signals, and reports to `meter`.
fn with_search<T>(board: &Board, flags: &EngineFlags, meter: &Meter, job: impl FnOnce(Search<'_>) -> T) -> T {
    let search = meter.seat.iter().fold(flags.search(&board.puzzle), Search::seat);
    let result = job(search.cancel(interrupt::cancel()).on_progress(|progress| {
        let used = meter.seat.as_ref().map_or(progress.memory, Seat::batch_memory);
        allocator::observe(used, || flags.thread_count());
        meter.searching(progress, board.puzzle.metric());
    }));
    meter.clear();
    result
}
