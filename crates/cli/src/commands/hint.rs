//! `slidebox hint`

use std::io;

use serde::Serialize;
use slidebox_core::{LevelData, Metric, Move, Puzzle};
use slidebox_search::text::{claim, length, stop_reason};
use slidebox_search::{Outcome, Report};

use super::answer::{JsonMove, MoveList};
use super::verify::attempts::{for_one_board, moves_text};
use super::{search_all, with_search};
use crate::args::{BoardArgs, EngineFlags, HintArgs};
use crate::batch::{Batch, Job};
use crate::input::{self, Board};
use crate::interrupt;
use crate::output::failure::Failure;
use crate::output::meter::Meter;
use crate::output::stats::{self, Cost};
use crate::output::status::{Status, as_text};
use crate::output::terminal::{self, Frames, Row};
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
    best_moves: Option<MoveList<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    level: LevelData<'a>,
    board: String,
    #[serde(flatten)]
    cost: Cost,
}

pub fn run(args: &HintArgs, output: &mut Output) -> io::Result<Status> {
    let input = &BoardArgs { boards: vec![args.board.clone()], rules: args.rules.clone() };
    let engine = &args.resources.into();
    if args.moves.is_empty() {
        let job: Job = &|board, output, meter| answer(board, &[], engine, output, meter);
        return search_all(&Batch { input, engine, job }, output);
    }
    match read_game(args) {
        Ok((board, moves)) => {
            output.notes.clone_from(&board.notes);
            let meter = &Meter::new(output.flags, engine);
            interrupt::deferred(|| answer(&board, &moves, engine, output, meter))
        }
        Err(failure) => output.fail(&failure),
    }
}

fn read_game(args: &HintArgs) -> Result<(Board, Vec<Move>), Failure> {
    if args.board == "-" && args.moves == ["-"] {
        return Err(Failure::new("the board and the moves cannot both come from standard input"));
    }
    let board = input::only_board(&args.board, &args.rules)?;
    let attempts = for_one_board(&board.puzzle, &moves_text(&args.moves)?).map_err(Failure::new)?;
    let [attempt] =
        attempts.try_into().map_err(|_| Failure::new("there are several lists of moves; give one"))?;
    Ok((board, attempt.moves))
}

fn answer(
    board: &Board,
    moves: &[Move],
    engine: &EngineFlags,
    output: &mut Output,
    meter: &Meter,
) -> io::Result<Status> {
    let Board { name, puzzle, .. } = board;
    let replay = match puzzle.verify(moves) {
        Ok(replay) => replay,
        Err(error) => return output.fail(&Failure::about(name, error)),
    };
    let Report { outcome, stats: spent, .. } =
        match with_search(board, engine, meter, |search| search.hint(replay.position())) {
            Ok(report) => report,
            Err(error) => return output.fail(&Failure::about(name, error)),
        };
    let status = match outcome {
        Outcome::Optimal(_) => Status::Optimal,
        Outcome::Feasible { .. } => Status::Feasible,
        Outcome::Stopped { limit, .. } => Status::Limit(limit),
        Outcome::Unsolvable => Status::Unsolvable,
    };
    let here = &puzzle.starting_from(replay.position());
    let cause = || board.obstruction().or(spent.obstruction.map(str::to_owned));
    output.emit(&Hint {
        here,
        next: outcome.next(),
        name,
        status,
        metric: puzzle.metric(),
        played: replay.length(puzzle.metric()),
        next_as_json: outcome.next().map(JsonMove::from),
        moves_left: outcome.moves_left(),
        best_moves: outcome.best_moves().map(MoveList),
        lower_bound: outcome.lower_bound(),
        message: (status == Status::Unsolvable).then(cause).flatten(),
        level: here.to_level(),
        board: here.to_string(),
        cost: Cost::new(&spent, output.flags),
    })?;
    stats::print(&spent, output);
    Ok(status)
}

impl Record for Hint<'_> {
    const HAS_LEVEL: bool = true;

    fn row(&self) -> Option<Row<'_>> {
        let left = self.moves_left.map(|left| length(left, self.metric));
        let facts: Vec<_> = self.next.map(|next| format!("play {next}")).into_iter().chain(left).collect();
        Some(Row { status: self.status, result: facts.join(", "), cost: Some(&self.cost), name: self.name })
    }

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
