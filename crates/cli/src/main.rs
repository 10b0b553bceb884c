//! The `slidebox` command: flags in, results out. The rules and the search live in the libraries.

mod allocator;
mod args;
mod batch;
mod commands;
mod input;
mod interrupt;
mod output;
mod trial;

use std::process::ExitCode;
use std::{env, io};

use clap::Parser;

use crate::args::{Cli, OutputFlags};
use crate::output::Output;
use crate::output::failure::Failure;
use crate::output::status::Status;

fn main() -> ExitCode {
    let status = match Cli::try_parse() {
        Ok(cli) => run(&cli),
        // A program that asked for JSON gets it even when its other flags are wrong.
        Err(usage) if usage.use_stderr() && env::args_os().any(|arg| arg == "--json") => {
            Output::new(OutputFlags { json: true, ..OutputFlags::default() }).fail(&Failure::from(usage))
        }
        Err(usage) => usage.exit(),
    };
    ExitCode::from(match status {
        Ok(status) => status.exit_code(),
        // The reader has all that it wanted.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => 0,
        Err(error) => {
            Output::new(OutputFlags::default())
                .fail(&Failure::new(format!("cannot write the result: {error}")))
                .ok();
            Status::Error.exit_code()
        }
    })
}

fn run(cli: &Cli) -> io::Result<Status> {
    if cli.command.has_memory_limit() {
        allocator::release_promptly();
    }
    let mut output = if cli.command.is_follower() { Output::muted() } else { Output::new(cli.flags) };
    let status = commands::run(&cli.command, &mut output);
    output.print_notes();
    status
}
