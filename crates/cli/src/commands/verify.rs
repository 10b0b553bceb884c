//! `slidebox verify`

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use slidebox_core::{Metric, Move, Puzzle};
use slidebox_search::text;

use super::answer::JsonMove;
use crate::args::VerifyArgs;
use crate::input::{self, Board, Entries};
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

/// The lists of moves to try on one board.
type Attempts = Vec<Vec<Move>>;

pub fn run(args: &VerifyArgs, output: &mut Output) -> io::Result<Status> {
    if args.moves.is_empty() {
        return match levels_with_moves(args) {
            Ok((entries, text)) => check_all(args, entries, || Ok(text), output),
            Err(failure) => output.fail(&failure),
        };
    }
    // Before a file of moves, further arguments are boards.
    let (boards, moves) = match &args.moves[..] {
        [boards @ .., last] if is_source(last) => (boards, std::slice::from_ref(last)),
        words => (&[][..], words),
    };
    let boards = [std::slice::from_ref(&args.board), boards].concat();
    if boards.contains(&"-".into()) && moves == ["-"] {
        return output.fail(&Failure::new("the board and the moves cannot both come from standard input"));
    }
    check_all(args, input::entries(&boards, &args.rules), || moves_text(moves), output)
}

/// The output of `generate --json`, as boards and as text.
fn levels_with_moves(args: &VerifyArgs) -> Result<(Entries, String), Failure> {
    let text = moves_text(std::slice::from_ref(&args.board))?;
    if !is_json(&text) {
        return Err(Failure::new(
            "give the moves after the board; only the output of `generate --json` has its own",
        ));
    }
    Ok((input::entries_in(&args.board, text.clone(), &args.rules), text))
}

fn check_all(
    args: &VerifyArgs,
    entries: Entries,
    moves: impl FnOnce() -> Result<String, Failure>,
    output: &mut Output,
) -> io::Result<Status> {
    let mut entries = entries.peekable();
    let Some(first) = entries.next() else { return Ok(Status::Feasible) };
    if entries.peek().is_none() {
        let read = |board: Board| Ok((for_one_board(&board.puzzle, &moves()?).map_err(Failure::new)?, board));
        return match first.parse(&args.rules).and_then(read) {
            Ok((attempts, board)) => check(&board, &attempts, output),
            Err(failure) => output.fail(&failure),
        };
    }
    let mut results = match moves().and_then(|text| for_a_batch(&text).map_err(Failure::new)) {
        Ok(results) => results.into_iter(),
        Err(failure) => return output.fail(&failure),
    };
    let mut worst = Status::Feasible;
    for entry in [first].into_iter().chain(entries) {
        worst = worst.worst(match (entry.parse(&args.rules), results.next()) {
            (_, None) => return output.fail(&Failure::new("there are more boards than results")),
            (Ok(board), Some(attempts)) if attempts.is_empty() => {
                output.remark(&format!("{}: its result has no moves to replay\n", board.name));
                Status::Feasible
            }
            (Ok(board), Some(attempts)) => check(&board, &attempts, output)?,
            (Err(failure), _) => output.fail(&failure)?,
        });
    }
    if results.next().is_some() {
        output.fail(&Failure::new("there are more results than boards"))
    } else {
        Ok(worst)
    }
}

fn check(board: &Board, attempts: &Attempts, output: &mut Output) -> io::Result<Status> {
    output.notes.clone_from(&board.notes);
    attempts.iter().try_fold(Status::Feasible, |worst, moves| {
        let verdict = judge(board, moves);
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
            let message = if replay.is_solved() {
                format!("solved in {lengths}")
            } else {
                format!("legal, but not solved after {lengths}; other moves may solve it")
            };
            (replay.is_solved(), finding, message)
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

fn is_source(argument: &OsString) -> bool {
    argument == "-" || Path::new(argument).exists()
}

pub fn moves_text(arguments: &[OsString]) -> Result<String, Failure> {
    match arguments {
        [source] if is_source(source) => {
            let failure = |cause: String| Failure::about(&input::origin(source), cause);
            let text = input::open(source)
                .and_then(|reader| {
                    io::read_to_string(DecodeReaderBytes::new(reader).take(MAX_MOVES_BYTES + 1))
                })
                .map_err(|error| failure(error.to_string()))?;
            if text.len() as u64 > MAX_MOVES_BYTES {
                return Err(failure("holds more than 64 MiB of moves".to_owned()));
            }
            Ok(text.trim_start_matches('\u{feff}').to_owned())
        }
        words => Ok(words.join(" ".as_ref()).to_string_lossy().into_owned()),
    }
}

/// `{` is a fair label, but in a move no quote would follow it.
fn is_json(text: &str) -> bool {
    text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

pub fn for_one_board(puzzle: &Puzzle, text: &str) -> Result<Attempts, String> {
    if !is_json(text) {
        return puzzle.parse_moves(text).map(|moves| vec![moves]).map_err(|error| error.to_string());
    }
    let attempts = for_a_batch(text)?.concat();
    if attempts.is_empty() { Err("the JSON holds no `moves` to replay".to_owned()) } else { Ok(attempts) }
}

/// Each board's share of `solve --json` output. A list of solutions takes several lines.
fn for_a_batch(text: &str) -> Result<Vec<Attempts>, String> {
    #[derive(Deserialize)]
    struct Line {
        moves: Option<Vec<JsonMove>>,
        index: Option<u64>,
        listed: Option<u64>,
        level: Option<IgnoredAny>,
    }
    if !is_json(text) {
        return Err(
            "there are several boards, so the moves must be the output of `solve --json` on them".to_owned()
        );
    }
    let mut boards = Vec::<Attempts>::new();
    for line in serde_json::Deserializer::from_str(text).into_iter::<Line>() {
        let line = line.map_err(|error| format!("the moves are not `solve --json` output: {error}"))?;
        let continues = (line.index > Some(1) && line.level.is_none()) || line.listed > Some(0);
        let mut attempts = boards.pop_if(|_| continues).unwrap_or_default();
        if let Some(moves) = line.moves {
            let moves =
                moves.iter().map(|JsonMove { piece, path }| format!("{piece}:{path}").parse::<Move>());
            attempts.push(moves.collect::<Result<_, _>>().map_err(|error| error.to_string())?);
        }
        boards.push(attempts);
    }
    Ok(boards)
}
