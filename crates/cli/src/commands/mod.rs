//! One module for each subcommand, and the loop over boards that they share.

mod answer;
mod boards;
mod count;
mod show;
mod solve;
mod verify;

use std::io;

use slidebox_search::{Limit, Search};

use crate::{
    args::{BoardArgs, Command, EngineFlags},
    input::{self, Board},
    interrupt,
    meter::Meter,
    output::Output,
    status::Status,
};

/// Runs a command to its worst status. The only error is a failure to write.
pub fn run(command: &Command, output: &mut Output) -> io::Result<Status> {
    match command {
        Command::Solve(args) => {
            each_board(&args.input, "\n", output, |board, output| solve::run(args, board, output))
        }
        Command::Count(args) => {
            each_board(&args.input, "\n", output, |board, output| count::run(args, board, output))
        }
        Command::Show(args) => each_board(args, "---\n", output, show::run),
        Command::Verify(args) => verify::run(args, output),
        Command::Boards => boards::run(output),
    }
}

/// A bad board gets its own error and the rest go on. Ctrl-C ends them all.
fn each_board(
    args: &BoardArgs,
    divider: &'static str,
    output: &mut Output,
    job: impl Fn(&Board, &mut Output) -> io::Result<Status>,
) -> io::Result<Status> {
    let mut worst = Status::Complete;
    for board in args.boards.iter().flat_map(|argument| input::boards(argument, &args.rules)) {
        output.divide(divider);
        worst = worst.worst(match board {
            Ok(board) => job(&board, output)?,
            Err(failure) => output.fail(&failure)?,
        });
        if interrupt::was_requested() {
            return Ok(Status::Limit(Limit::Interrupt));
        }
    }
    Ok(worst)
}

/// Hands `job` a search that heeds the flags and Ctrl-C, and reports to `meter`.
fn with_search<T>(board: &Board, flags: &EngineFlags, meter: &Meter, job: impl FnOnce(Search<'_>) -> T) -> T {
    interrupt::deferred(|cancel| {
        let result =
            job(flags.search(&board.puzzle).cancel(cancel).on_progress(|progress| meter.searching(progress)));
        meter.clear();
        result
    })
}
