//! The `slidebox` command: flags in, results out. The rules and the search live in the libraries.

mod allocator;
mod args;
mod batch;
mod commands;
mod input;
mod interrupt;
mod output;

use std::io::Write;
use std::process::ExitCode;
use std::{env, io};

use clap::Parser;
use slidebox_search::Limit;

use crate::args::{Cli, OutputFlags};
use crate::output::Output;
use crate::output::failure::Failure;
use crate::output::status::Status;

fn main() -> ExitCode {
    allocator::install();
    interrupt::install();
    let status = match Cli::try_parse() {
        Ok(cli) => run(&cli),
        // A program that asked for JSON gets it even when its other flags are wrong.
        Err(usage) if usage.use_stderr() && env::args_os().any(|arg| arg == "--json") => {
            Output::new(OutputFlags { json: true, ..OutputFlags::default() }).fail(&Failure::from(usage))
        }
        Err(usage) if usage.use_stderr() => usage.exit(),
        Err(help) => help.print().map(|()| Status::Complete),
    };
    let code = match status.and_then(|status| io::stdout().flush().map(|()| status)) {
        Ok(Status::Limit(Limit::Interrupt)) | Err(_) if interrupt::was_requested() => interrupt::exit_code(),
        Ok(status) => status.exit_code(),
        // The reader has all that it wanted.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => 0,
        Err(error) => {
            Output::new(OutputFlags::default())
                .fail(&Failure::new(format!("cannot write the result: {error}")))
                .ok();
            Status::Error.exit_code()
        }
    };
    interrupt::die_if_typed();
    ExitCode::from(code)
}

fn run(cli: &Cli) -> io::Result<Status> {
    if let Some((budget, threads)) = cli.command.memory_limit() {
        allocator::confine(budget, threads);
    }
    let mut output = if cli.command.is_follower() { Output::muted() } else { Output::new(cli.flags) };
    if cli.flags.csv && !output.is_muted {
        let Some(columns) = cli.command.columns() else {
            return Output::default().fail(&Failure::new("this command has no table to write as --csv"));
        };
        output.begin_csv(columns);
    }
    let status = commands::run(&cli.command, &mut output);
    output.print_notes();
    status
}
