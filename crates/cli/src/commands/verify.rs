//! `slidebox verify`

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use slidebox_core::{Metric, Move, Puzzle};
use slidebox_search::text;

use super::answer::JsonMove;
use crate::args::VerifyArgs;
use crate::input::{self, Board};
use crate::output::failure::Failure;
use crate::output::status::{Status, as_text};
use crate::output::{Output, Page, Record, terminal};

const MAX_MOVES_BYTES: u64 = 64 << 20;

#[derive(Serialize)]
struct Verdict<'a> {
    name: &'a str,
    #[serde(flatten)]
    status: Status,
    #[serde(serialize_with = "as_text")]
    metric: Metric,
    solved: bool,
    #[serde(flatten)]
    finding: Finding,
    message: String,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Finding {
    /// A replay proves nothing about shorter solutions, so the bound is always 0.
    Legal {
        length: usize,
        lengths: Lengths,
        lower_bound: usize,
    },
    Illegal {
        illegal_move: usize,
    },
}

#[derive(Serialize)]
struct Lengths {
    steps: usize,
    slides: usize,
    moves: usize,
}

pub fn run(args: &VerifyArgs, output: &mut Output) -> io::Result<Status> {
    let (board, attempts) = match read(args) {
        Ok(input) => input,
        Err(failure) => return output.fail(&failure),
    };
    output.note.clone_from(&board.note);
    attempts.iter().try_fold(Status::Feasible, |worst, moves| {
        let verdict = judge(&board, moves);
        output.emit(&verdict).map(|()| worst.worst(verdict.status))
    })
}

fn judge<'a>(Board { name, puzzle, .. }: &'a Board, moves: &[Move]) -> Verdict<'a> {
    let (solved, finding, message) = match puzzle.verify(moves) {
        Ok(replay) => {
            let metrics = [Metric::Steps, Metric::Slides, Metric::Moves];
            let [steps, slides, moves] = metrics.map(|metric| replay.length(metric));
            let length = replay.length(puzzle.metric());
            let finding =
                Finding::Legal { length, lengths: Lengths { steps, slides, moves }, lower_bound: 0 };
            let lengths = metrics.map(|metric| text::length(replay.length(metric), metric)).join(", ");
            let result = if replay.is_solved() { "solved in" } else { "legal, but not solved after" };
            (replay.is_solved(), finding, format!("{result} {lengths}"))
        }
        Err(error) => (false, Finding::Illegal { illegal_move: error.index + 1 }, error.to_string()),
    };
    let status = if solved { Status::Feasible } else { Status::Unsolvable };
    Verdict { name, status, metric: puzzle.metric(), solved, finding, message }
}

impl Record for Verdict<'_> {
    fn text(&self, _: Page) -> String {
        format!("{}: {}\n", self.name, terminal::bold(&self.message))
    }
}

/// The board, and each list of moves to try on it.
fn read(args: &VerifyArgs) -> Result<(Board, Vec<Vec<Move>>), Failure> {
    if args.board == "-" && args.moves == ["-"] {
        return Err(Failure::new("the board and the moves cannot both come from standard input"));
    }
    let board = input::only_board(&args.board, &args.rules)?;
    let text = moves_text(&args.moves)?;
    let text = text.trim_start_matches('\u{feff}').trim_start();
    // `{` is a fair label, but in a move no quote would follow it.
    let attempts = if text.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"')) {
        parse_json(text)
    } else {
        parse_words(&board.puzzle, text).map(|moves| vec![moves])
    };
    Ok((board, attempts.map_err(Failure::new)?))
}

fn moves_text(arguments: &[OsString]) -> Result<String, Failure> {
    match arguments {
        [source] if source == "-" || Path::new(source).exists() => {
            let failure = |cause: String| Failure::about(&input::origin(source), cause);
            let text = input::open(source)
                .and_then(|reader| io::read_to_string(reader.take(MAX_MOVES_BYTES + 1)))
                .map_err(|error| failure(error.to_string()))?;
            if text.len() as u64 > MAX_MOVES_BYTES {
                return Err(failure("holds more than 64 MiB of moves".to_owned()));
            }
            Ok(text)
        }
        words => Ok(words.join(" ".as_ref()).to_string_lossy().into_owned()),
    }
}

fn parse_words(puzzle: &Puzzle, text: &str) -> Result<Vec<Move>, String> {
    let words =
        text.split_whitespace().map(|word| word.trim_end_matches(',')).filter(|word| !word.is_empty());
    (1..)
        .zip(words)
        .map(|(number, word)| puzzle.parse_move(word).map_err(|error| format!("move {number}: {error}")))
        .collect()
}

/// Results without moves, such as the line that ends a stopped list, are passed over.
fn parse_json(text: &str) -> Result<Vec<Vec<Move>>, String> {
    #[derive(Deserialize)]
    struct Line {
        moves: Option<Vec<JsonMove>>,
    }
    let mut attempts = Vec::new();
    for line in serde_json::Deserializer::from_str(text).into_iter::<Line>() {
        let line = line.map_err(|error| format!("the moves are not `solve --json` output: {error}"))?;
        if let Some(moves) = line.moves {
            let moves =
                moves.iter().map(|JsonMove { piece, path }| format!("{piece}:{path}").parse::<Move>());
            attempts.push(moves.collect::<Result<_, _>>().map_err(|error| error.to_string())?);
        }
    }
    if attempts.is_empty() { Err("the JSON holds no `moves` to replay".to_owned()) } else { Ok(attempts) }
}
