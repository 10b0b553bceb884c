//! `slidebox hint`

use std::io;

use serde::Serialize;
use serde_json::Value;
use slidebox_core::{Metric, Move, Puzzle};
use slidebox_search::text::{claim, length, stop_reason};
use slidebox_search::{Outcome, Report, Solution};

use super::answer::JsonMove;
use super::verify::attempts::{for_one_board, moves_text};
use super::with_search;
use crate::args::HintArgs;
use crate::input::{self, Board};
use crate::interrupt;
use crate::output::failure::Failure;
use crate::output::meter::Meter;
use crate::output::stats::{self, Cost};
use crate::output::status::{Status, as_text};
use crate::output::terminal::{self, Frames};
use crate::output::{Output, Page, Record};

#[derive(Serialize)]
struct Hint<'a> {
    /// It starts where the moves have led.
    #[serde(skip)]
    here: &'a Puzzle,
    #[serde(skip)]
    next: Option<&'a Move>,
    name: &'a str,
    #[serde(flatten)]
    status: Status,
    #[serde(serialize_with = "as_text")]
    metric: Metric,
    played: usize,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    next_as_json: Option<JsonMove>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves_left: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    level: Value,
    board: String,
    #[serde(flatten)]
    cost: Option<Cost>,
}

pub fn run(args: &HintArgs, output: &mut Output) -> io::Result<Status> {
    let (board, played, is_solved) = match play(args) {
        Ok(game) => game,
        Err(failure) => return output.fail(&failure),
    };
    output.notes.clone_from(&board.notes);
    let solved = Hint::solved(&board, played);
    if is_solved {
        return output.emit(&solved).map(|()| solved.status);
    }
    let engine = &args.resources.into();
    let meter = &Meter::new(output.flags, engine);
    let report = match interrupt::deferred(|| with_search(&board, engine, meter, |search| search.solve())) {
        Ok(report) => report,
        Err(error) => return output.fail(&Failure::about(&board.name, error)),
    };
    let hint =
        Hint { cost: Some(Cost::new(&report.stats, output.flags)), ..solved.answered(&board, &report) };
    output.emit(&hint)?;
    stats::print(&report.stats, output);
    Ok(hint.status)
}

/// The board that starts where the moves lead, their length, and whether they solve it.
fn play(args: &HintArgs) -> Result<(Board, usize, bool), Failure> {
    if args.board == "-" && args.moves == ["-"] {
        return Err(Failure::new("the board and the moves cannot both come from standard input"));
    }
    let mut board = input::only_board(&args.board, &args.rules)?;
    let attempts = for_one_board(&board.puzzle, &moves_text(&args.moves)?).map_err(Failure::new)?;
    let [attempt] = &attempts[..] else {
        return Err(Failure::new("there are several lists of moves; give one"));
    };
    let replay = board.puzzle.verify(&attempt.moves).map_err(|error| Failure::about(&board.name, error))?;
    let played = replay.length(board.puzzle.metric());
    board.puzzle = board.puzzle.starting_from(replay.position());
    Ok((board, played, replay.is_solved()))
}

impl<'a> Hint<'a> {
    fn solved(Board { name, puzzle, .. }: &'a Board, played: usize) -> Self {
        Self {
            here: puzzle,
            next: None,
            name,
            status: Status::Optimal,
            metric: puzzle.metric(),
            played,
            next_as_json: None,
            moves_left: Some(0),
            lower_bound: None,
            message: None,
            level: puzzle.to_level(),
            board: puzzle.to_string(),
            cost: None,
        }
    }

    fn answered(self, board: &Board, report: &'a Report<Solution>) -> Self {
        let (status, lower_bound) = match report.outcome {
            Outcome::Optimal(_) => (Status::Optimal, None),
            Outcome::Feasible { lower_bound, .. } => (Status::Feasible, Some(lower_bound)),
            Outcome::Stopped { limit, lower_bound, .. } => (Status::Limit(limit), Some(lower_bound)),
            Outcome::Unsolvable => (Status::Unsolvable, None),
        };
        let solution = report.outcome.solution();
        let next = solution.and_then(|solution| solution.moves().first());
        let cause = || board.obstruction().or(report.stats.obstruction.map(str::to_owned));
        Self {
            next,
            status,
            next_as_json: next.map(JsonMove::from),
            moves_left: solution.map(Solution::length),
            lower_bound,
            message: (status == Status::Unsolvable).then(cause).flatten(),
            ..self
        }
    }
}

impl Record for Hint<'_> {
    fn text(&self, page: Page) -> String {
        let advice = match (self.next, self.moves_left, self.status) {
            (Some(next), Some(left), status) => {
                let left = claim(status == Status::Optimal, &length(left, self.metric));
                format!("play {}; from here it takes {left}", terminal::bold(&next.to_string()))
            }
            (_, Some(_), _) => "it is solved".to_owned(),
            (.., Status::Limit(limit)) => stop_reason(limit),
            _ => "there is no solution from here".to_owned(),
        };
        let after = if self.played > 0 {
            format!(", after {}", length(self.played, self.metric))
        } else {
            String::new()
        };
        let mut text = format!("{}{after}: {advice}\n", self.name);
        text.extend(self.message.iter().map(|message| format!("{message}\n")));
        if page.pictures && self.moves_left != Some(0) {
            let frames = Frames::new(self.here, self.next.map_or(&[], std::slice::from_ref), page.width);
            text.extend(frames.beginning_with("now").strips().map(|strip| format!("\n{strip}")));
        }
        text
    }
}
