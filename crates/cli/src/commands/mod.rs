//! One module for each subcommand, and the loops over boards that they share.

mod answer;
mod boards;
mod count;
mod graph;
mod hardest;
mod manual;
mod movit;
mod serve;
mod show;
mod solve;
mod verify;

use std::path::Path;
use std::{fs, io};

use slidebox_search::{Limit, Search};

use crate::args::{BoardArgs, Command, EngineFlags};
use crate::batch::{Batch, Job};
use crate::input::{self, Board};
use crate::interrupt;
use crate::output::Output;
use crate::output::failure::Failure;
use crate::output::meter::Meter;
use crate::output::status::Status;

/// Runs a command to its worst status. The only error is a failure to write.
pub fn run(command: &Command, output: &mut Output) -> io::Result<Status> {
    match command {
        Command::Solve(args) => {
            let job: Job = &|board, output, meter| solve::run(args, board, output, meter);
            let batch = Batch { input: &args.input, engine: &args.engine, job };
            // A list of solutions may never end, so it cannot wait for its turn.
            if (args.all || args.first.is_some()) && !args.engine.cluster.is_shared() {
                one_by_one(&batch, "\n", output)
            } else if args.output.is_some() {
                just_one(&batch, "--output", output)
            } else {
                search_all(&batch, output)
            }
        }
        Command::Count(args) => {
            let job: Job = &|board, output, meter| count::run(args, board, output, meter);
            let batch = Batch { input: &args.input, engine: &args.engine, job };
            if args.output.is_some() {
                just_one(&batch, "--output", output)
            } else {
                search_all(&batch, output)
            }
        }
        Command::Hardest(args) => {
            let engine = &args.resources.into();
            let job: Job = &|board, output, meter| hardest::run(engine, board, output, meter);
            one_by_one(&Batch { input: &args.input, engine, job }, "---\n", output)
        }
        Command::Graph(args) => graph::run(args, output),
        Command::Show(input) => {
            let job: Job = &|board, output, _| show::run(board, output);
            one_by_one(&Batch { input, engine: &EngineFlags::default(), job }, "---\n", output)
        }
        Command::Verify(args) => verify::run(args, output),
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

/// Writes a picture. If that fails, the result still stands but the command has not done all that was asked.
fn save(path: &Path, content: &str, status: Status, output: &mut Output) -> io::Result<Status> {
    if output.is_muted {
        return Ok(status);
    }
    match fs::write(path, content) {
        Ok(()) => Ok(status),
        Err(error) => output.fail(&Failure::about(&input::origin(path.as_os_str()), error)),
    }
}

/// A bad board gets its own error and the rest go on. Ctrl-C ends them all.
fn one_by_one(batch: &Batch, divider: &str, output: &mut Output) -> io::Result<Status> {
    let mut worst = Status::Complete;
    for entry in input::entries(&batch.input.boards, &batch.input.rules) {
        output.divide(divider);
        worst = worst.worst(batch.run_one(&entry, output, &Meter::new(output.flags, batch.engine))?);
        if interrupt::was_requested() {
            return Ok(Status::Limit(Limit::Interrupt));
        }
    }
    Ok(worst)
}

/// Hands `job` a search that heeds the flags and Ctrl-C, and reports to `meter`.
fn with_search<T>(board: &Board, flags: &EngineFlags, meter: &Meter, job: impl FnOnce(Search<'_>) -> T) -> T {
    let search = flags.search(&board.puzzle);
    if let Some(trial) = &meter.trial {
        return job(trial.confine(search));
    }
    interrupt::deferred(|cancel| {
        let result = job(search.cancel(cancel).on_progress(|progress| meter.searching(progress)));
        meter.clear();
        result
    })
}
