//! `slidebox verify`

pub mod attempts;

use std::io;

use serde::Serialize;
use slidebox_core::Metric;
use slidebox_search::text;

use self::attempts::{Attempt, NO_MOVES, for_a_batch, for_one_board, is_json, is_source, moves_text};
use crate::args::VerifyArgs;
use crate::input::{self, Board, Entries};
use crate::output::failure::Failure;
use crate::output::status::{Status, as_text};
use crate::output::{Output, Page, Record, terminal};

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
        /// The `length` of the result, if that is false.
        #[serde(skip_serializing_if = "Option::is_none")]
        stated_length: Option<usize>,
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
    let Some(first) = entries.next() else { return output.fail(&Failure::new(NO_MOVES)) };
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
    if results.as_slice().iter().all(|attempts| attempts.as_ref().is_ok_and(Vec::is_empty)) {
        return output.fail(&Failure::new(NO_MOVES));
    }
    let mut worst = Status::Feasible;
    for entry in [first].into_iter().chain(entries) {
        worst = worst.worst(match (entry.parse(&args.rules), results.next()) {
            (_, None) => return output.fail(&Failure::new("there are more boards than results")),
            (Ok(board), Some(Ok(attempts))) if attempts.is_empty() => {
                output.remark(&format!(
                    "{}: its result claims no solution, so nothing was checked\n",
                    board.name
                ));
                Status::Feasible
            }
            (Ok(board), Some(Ok(attempts))) => check(&board, &attempts, output)?,
            (Ok(board), Some(Err(cause))) => output.fail(&Failure::about(&board.name, cause))?,
            (Err(failure), _) => output.fail(&failure)?,
        });
    }
    if results.next().is_some() {
        output.fail(&Failure::new("there are more results than boards"))
    } else {
        Ok(worst)
    }
}

fn check(board: &Board, attempts: &[Attempt], output: &mut Output) -> io::Result<Status> {
    board.introduce(output);
    attempts.iter().try_fold(Status::Feasible, |worst, attempt| {
        let verdict = judge(board, attempt);
        output.emit(&verdict).map(|()| worst.worst(verdict.status))
    })
}

fn judge<'a>(Board { name, puzzle, .. }: &'a Board, attempt: &Attempt) -> Verdict<'a> {
    let metric = puzzle.metric();
    let replay = match puzzle.verify(&attempt.moves) {
        Ok(replay) => replay,
        Err(error) => {
            let finding = Finding::Illegal { illegal_move: error.index + 1 };
            let message = error.to_string();
            return Verdict { name, status: Status::Unsolvable, metric, solved: false, finding, message };
        }
    };
    let solved = replay.is_solved();
    let stated_metric = attempt.metric.unwrap_or(metric);
    let stated_length = attempt.length.filter(|&length| length != replay.length(stated_metric));

    let metrics = [Metric::Steps, Metric::Slides, Metric::Moves];
    let lengths = metrics.map(|metric| text::length(replay.length(metric), metric)).join(", ");
    let message = match stated_length {
        _ if !solved => format!("legal, but not solved after {lengths}; other moves may solve it"),
        Some(stated) => {
            format!("solved in {lengths}, but its result says {}", text::length(stated, stated_metric))
        }
        None => format!("solved in {lengths}"),
    };
    let [steps, slides, moves] = metrics.map(|metric| replay.length(metric));
    let lengths = Lengths { steps, slides, moves };
    let finding = Finding::Legal { length: replay.length(metric), lengths, lower_bound: 0, stated_length };
    let status = if solved && stated_length.is_none() { Status::Feasible } else { Status::Unsolvable };
    Verdict { name, status, metric, solved, finding, message }
}

impl Record for Verdict<'_> {
    fn text(&self, _: Page) -> String {
        format!("{}: {}\n", self.name, terminal::bold(&self.message))
    }
}
