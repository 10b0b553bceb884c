//! `slidebox sample`. Its text is a file of boards, each under its length and its best moves as a comment.

use std::io;

use serde::Serialize;
use slidebox_core::{LevelData, Metric, Move};
use slidebox_search::Sample;
use slidebox_search::text::{counted, grouped, length, stop_reason};

use super::answer::MoveList;
use super::{comments, while_written, with_search};
use crate::args::SampleArgs;
use crate::input::{self, Board};
use crate::interrupt;
use crate::output::failure::Failure;
use crate::output::meter::{Items, Meter};
use crate::output::stats::{self, Cost};
use crate::output::status::{Status, as_text};
use crate::output::{Output, Page, Record};

/// The positions that are written at a time.
const BLOCK: usize = 64;

#[derive(Serialize)]
struct Sampled<'a> {
    name: &'a str,
    #[serde(flatten)]
    status: Status,
    #[serde(serialize_with = "as_text")]
    metric: Metric,
    index: usize,
    length: Option<usize>,
    best_moves: MoveList<'a>,
    board: String,
    /// The position alone, on one line.
    grid: String,
    level: LevelData<'a>,
}

/// Why there are fewer positions than were asked for.
#[derive(Serialize)]
struct Shortfall<'a> {
    name: &'a str,
    #[serde(flatten)]
    status: Status,
    listed: usize,
    message: String,
    #[serde(flatten)]
    cost: Cost,
}

pub fn run(args: &SampleArgs, output: &mut Output) -> io::Result<Status> {
    match input::only_board(&args.board, &args.rules) {
        Ok(board) => interrupt::deferred(|| sample(args, &board, output)),
        Err(failure) => output.fail(&failure),
    }
}

fn sample(args: &SampleArgs, board: &Board, output: &mut Output) -> io::Result<Status> {
    board.introduce(output);
    let count = args.count.get();
    let engine = &args.resources.into();
    let meter = &Meter::new(output.flags, engine);
    let mut listed = 0;
    let mut written = Ok(());
    output.hold();
    let survey = with_search(board, engine, meter, |search| {
        search.sample(count, args.seed, |sample| {
            listed += 1;
            written = emit(board, &sample, listed, output);
            if written.is_ok() && listed % BLOCK == 0 {
                written = meter.print_above(false, || output.release());
                output.hold();
                let share = Some(listed as f64 / count as f64);
                let timeout = args.resources.timeout;
                meter.count(Items {
                    phase: "sampling",
                    noun: "position",
                    done: listed as u64,
                    share,
                    timeout,
                });
            }
            while_written(&written)
        })
    });
    written?;
    output.release()?;
    let survey = match survey {
        Ok(survey) => survey,
        Err(error) => return output.fail(&Failure::about(&board.name, error)),
    };
    let status = survey.answer.map_or_else(Status::Limit, |()| Status::Complete);
    if let Err(limit) = survey.answer {
        let mut message =
            format!("drew {} of {}: {}", grouped(listed), counted(count, "position"), stop_reason(limit));
        if listed == 0 {
            message += ". A sample needs every reachable position in memory; `count` says how many there are";
        }
        let cost = Cost::new(&survey.stats, output.flags);
        output.emit_or_remark(&Shortfall { name: &board.name, status, listed, message, cost })?;
    }
    stats::print(&survey.stats, output);
    Ok(status)
}

fn emit(board: &Board, sample: &Sample, index: usize, output: &mut Output) -> io::Result<()> {
    let puzzle = board.puzzle.starting_from(&sample.position);
    output.divide("---\n");
    output.emit(&Sampled {
        name: &board.name,
        status: if sample.length.is_some() { Status::Optimal } else { Status::Unsolvable },
        metric: puzzle.metric(),
        index,
        length: sample.length,
        best_moves: MoveList(&sample.best_moves),
        board: puzzle.to_string(),
        grid: slidebox_draw::one_line(&board.puzzle, &sample.position),
        level: puzzle.to_level(),
    })
}

impl Record for Sampled<'_> {
    const HAS_LEVEL: bool = true;

    fn text(&self, _: Page) -> String {
        let best: Vec<_> = self.best_moves.0.iter().map(Move::to_string).collect();
        let facts = match self.length {
            None => "no solution".to_owned(),
            Some(0) => "solved".to_owned(),
            Some(moves) => format!("{}; best: {}", length(moves, self.metric), best.join(" ")),
        };
        comments(&facts) + &self.board
    }
}

impl Record for Shortfall<'_> {
    fn text(&self, _: Page) -> String {
        format!("{}: {}\n", self.name, self.message)
    }
}
