//! `slidebox man` and `slidebox completions`, both made from the definitions of the flags.

use std::io::{self, Write};

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use crate::args::Cli;
use crate::output::status::Status;

const DESCRIPTION: &str = "Slidebox finds provably shortest solutions of sliding-block puzzles, lists them, and counts \
    the reachable positions. Results go to standard output, and progress to standard error. \
    To write a board of your own, start from the output of `slidebox show klotski`.";

const EXIT_CODES: [(&str, &str); 5] = [
    ("0", "Solved or counted, or stopped at the depth asked for."),
    ("1", "There is no solution, or the moves do not solve the board."),
    ("2", "Bad input or usage."),
    ("3", "Stopped by a limit of time, memory or disk, or by another process."),
    ("129, 130, 143", "Stopped by SIGHUP, Ctrl-C or SIGTERM."),
];

pub fn completions(shell: Shell) -> io::Result<Status> {
    // The generator panics if a write fails, as one to a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "slidebox", &mut script);
    io::stdout().write_all(&script).map(|()| Status::Complete)
}

/// One page, with a section for each command.
pub fn page() -> io::Result<Status> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let man = Man::new(root.clone());
    let out = &mut io::stdout().lock();
    man.render_title(out)?;
    man.render_name_section(out)?;
    man.render_synopsis_section(out)?;
    let mut description = Roff::new();
    description.control("SH", ["DESCRIPTION"]).text([roman(DESCRIPTION)]).to_writer(out)?;
    root.get_subcommands().try_for_each(|command| describe(command, out))?;
    let mut closing = Roff::new();
    closing.control("SH", ["EXIT STATUS"]);
    for (code, meaning) in EXIT_CODES {
        closing.control("TP", []).text([roman(code)]).text([roman(meaning)]);
    }
    closing.to_writer(out).map(|()| Status::Complete)
}

fn describe(command: &Command, out: &mut impl Write) -> io::Result<()> {
    let mut opening = Roff::new();
    opening.control("SH", [&format!("SLIDEBOX {}", command.get_name().to_uppercase())[..]]);
    opening.text([bold(command.clone().render_usage().to_string())]).control("PP", []);
    opening.text(command.get_about().map(|about| roman(format!("{about}."))).as_slice()).to_writer(out)?;

    let mut sections = Vec::new();
    Man::new(command.clone()).render_options_section(&mut sections)?;
    out.write_all(String::from_utf8_lossy(&sections).replace("\n.SH ", "\n.SS ").as_bytes())?;

    let Some(examples) = command.get_after_help() else { return Ok(()) };
    let mut closing = Roff::new();
    closing.control("SS", ["EXAMPLES"]).control("nf", []);
    for example in examples.to_string().lines().skip(1) {
        closing.text([roman(example.trim())]);
    }
    closing.control("fi", []).to_writer(out)
}
