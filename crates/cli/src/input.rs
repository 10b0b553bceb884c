//! From a `BOARD` argument to puzzles.

use std::{
    ffi::OsStr,
    fs::File,
    io::{self, BufRead, BufReader},
    iter,
    path::Path,
};

use slidebox_core::{BoardTexts, Puzzle, nearest, printable};

use crate::{args::RuleFlags, builtin, failure::Failure};

pub struct Board {
    /// The puzzle's own name, or else where it came from.
    pub name: String,
    pub puzzle: Puzzle,
}

/// The boards that `argument` names, read one at a time. Yields at least one item.
pub fn boards<'a>(
    argument: &OsStr,
    rules: &'a RuleFlags,
) -> Box<dyn Iterator<Item = Result<Board, Failure>> + 'a> {
    let origin = origin(argument);
    let mut texts = match open_board(argument) {
        Ok(reader) => BoardTexts::new(reader).peekable(),
        Err(cause) => return Box::new(iter::once(Err(Failure::about(&origin, cause)))),
    };
    if texts.peek().is_none() {
        let cause = "there is no board here; write `start:` and then its rows";
        return Box::new(iter::once(Err(Failure::about(&origin, cause))));
    }
    Box::new(texts.map(move |text| {
        let text = text.map_err(|error| Failure::about(&origin, error))?;
        let puzzle = text.parse().map_err(|error| Failure::pointing(&origin, &text, &error))?;
        let name = match (puzzle.name(), text.first_line()) {
            (Some(name), _) => name.to_owned(),
            (None, 1) => origin.clone(),
            (None, line) => format!("{origin}:{line}"),
        };
        Ok(Board { name, puzzle: rules.apply(puzzle) })
    }))
}

/// What to call `argument` in messages.
pub fn origin(argument: &OsStr) -> String {
    if argument == "-" { "<stdin>".to_owned() } else { printable(&argument.to_string_lossy()) }
}

/// Opens a file, or standard input for `-`.
pub fn open(argument: &OsStr) -> io::Result<Box<dyn BufRead>> {
    Ok(if argument == "-" {
        Box::new(io::stdin().lock())
    } else {
        Box::new(BufReader::new(File::open(argument)?))
    })
}

/// A file comes before a built-in board of the same name.
fn open_board(argument: &OsStr) -> Result<Box<dyn BufRead>, String> {
    let name = argument.to_string_lossy();
    if let Some(text) = builtin::text(&name).filter(|_| !Path::new(argument).is_file()) {
        return Ok(Box::new(text.as_bytes()));
    }
    open(argument).map_err(|error| {
        if error.kind() != io::ErrorKind::NotFound {
            return error.to_string();
        }
        match nearest(&name, builtin::BOARDS.iter().map(|&(name, _)| name)) {
            Some(near) => format!("no such file or built-in board; did you mean `{near}`?"),
            None => "no such file or built-in board; `slidebox boards` lists those".to_owned(),
        }
    })
}
