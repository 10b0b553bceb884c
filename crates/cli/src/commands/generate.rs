//! `slidebox generate`. Its text is a file of boards, each under its figures as a comment.

use std::io;
use std::ops::RangeInclusive;

use serde::Serialize;
use slidebox_core::{LevelData, Metric};
use slidebox_search::text::{counted, grouped, length, stop_reason};
use slidebox_search::{Level, LevelRequest, Limit};

use super::answer::Moves;
use super::{comments, while_written, with_search};
use crate::args::GenerateArgs;
use crate::input::{self, Board};
use crate::interrupt;
use crate::output::failure::Failure;
use crate::output::meter::{Items, Meter};
use crate::output::stats::{self, Cost};
use crate::output::status::{Status, as_text};
use crate::output::{Output, Page, Record};

#[derive(Serialize)]
struct Generated<'a> {
    name: Option<&'a str>,
    #[serde(flatten)]
    status: Status,
    #[serde(serialize_with = "as_text")]
    metric: Metric,
    index: usize,
    #[serde(flatten)]
    moves: Moves<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    idle_moves: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    distinct: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    positions: Option<u64>,
    pieces: usize,
    board: String,
    level: LevelData<'a>,
}

/// Why there are fewer levels than were asked for.
#[derive(Serialize)]
struct Shortfall<'a> {
    name: &'a str,
    #[serde(flatten)]
    status: Status,
    listed: usize,
    /// For a pack, the least and the greatest length of each stretch that lacks levels.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unfilled: Vec<[usize; 2]>,
    message: String,
    #[serde(flatten)]
    cost: Cost,
}

pub fn run(args: &GenerateArgs, output: &mut Output) -> io::Result<Status> {
    match input::only_board(&args.board, &args.rules) {
        Ok(board) => interrupt::deferred(|| generate(args, &board, output)),
        Err(failure) => output.fail(&failure),
    }
}

fn generate(args: &GenerateArgs, board: &Board, output: &mut Output) -> io::Result<Status> {
    board.introduce(output);
    let mut request = LevelRequest::default();
    request.count = args.count;
    request.lengths.clone_from(&args.length);
    request.seed = args.seed;
    request.vary = args.vary;
    request.minimal = args.minimal;
    request.pack = args.pack;
    let engine = &args.resources.into();
    let meter = &Meter::new(output.flags, engine);
    let mut listed = 0;
    let mut lengths = Vec::new();
    let mut written = Ok(());
    let made = |done: usize| Items {
        phase: "generating",
        noun: "level",
        done: done as u64,
        share: Some(done as f64 / args.count.get() as f64),
        timeout: args.resources.timeout,
    };
    meter.count(made(0));
    let survey = with_search(board, engine, meter, |search| {
        search.generate(&request, |level| {
            listed += 1;
            lengths.extend(args.pack.then_some(level.length));
            output.divide("---\n");
            written = meter.print_above(false, || output.emit(&Generated::new(&level, listed)));
            meter.count(made(listed));
            while_written(&written)
        })
    });
    written?;
    let survey = match survey {
        Ok(survey) => survey,
        Err(error) => return output.fail(&Failure::about(&board.name, error)),
    };
    let (status, cause) = match survey.answer {
        Ok(_) if listed == args.count.get() => (Status::Complete, String::new()),
        Ok(_) => (Status::Unsolvable, "no other arrangement of these pieces meets the request".to_owned()),
        Err(Limit::Effort) if args.resources.timeout.is_none() => (
            Status::Limit(Limit::Effort),
            format!("{}; --timeout keeps it trying", stop_reason(Limit::Effort)),
        ),
        Err(limit) => (Status::Limit(limit), stop_reason(limit)),
    };
    if status != Status::Complete {
        let unfilled = if args.pack { request.unfilled(&lengths) } else { Vec::new() };
        let gaps: Vec<_> = unfilled.iter().map(|(lengths, count)| lacking(lengths, *count)).collect();
        let gaps = if args.pack { format!(", and lacks {}", gaps.join(", ")) } else { String::new() };
        let message = format!("found {} of {}{gaps}: {cause}", grouped(listed), counted(args.count, "level"));
        let unfilled = unfilled.into_iter().map(|(lengths, _)| lengths.into_inner().into()).collect();
        let cost = Cost::new(&survey.stats, output.flags);
        let shortfall = Shortfall { name: &board.name, status, listed, unfilled, message, cost };
        output.emit_or_remark(&shortfall)?;
    }
    stats::print(&survey.stats, output);
    Ok(status)
}

fn lacking(lengths: &RangeInclusive<usize>, count: usize) -> String {
    match lengths.clone().into_inner() {
        (least, most) if least == most => format!("{} of length {least}", grouped(count)),
        (least, most) => format!("{} of lengths {least}..{most}", grouped(count)),
    }
}

impl<'a> Generated<'a> {
    fn new(
        Level { puzzle, solution, distinct, idle_moves, solutions, positions, .. }: &'a Level,
        index: usize,
    ) -> Self {
        Self {
            name: puzzle.name(),
            status: Status::Optimal,
            metric: puzzle.metric(),
            index,
            moves: Moves { list: solution.moves(), directions: None },
            distinct: *distinct,
            idle_moves: *idle_moves,
            solutions: solutions.as_ref().map(ToString::to_string),
            positions: *positions,
            pieces: puzzle.pieces().len(),
            board: puzzle.to_string(),
            level: puzzle.to_level(),
        }
    }
}

impl Record for Generated<'_> {
    const HAS_LEVEL: bool = true;

    fn text(&self, _: Page) -> String {
        let facts = [
            Some(length(self.moves.list.len(), self.metric)),
            self.idle_moves.map(|idle| format!("{} of them let no piece out", grouped(idle))),
            self.solutions.as_ref().map(|count| counted(count, "shortest solution")),
            self.distinct.map(|count| format!("{} distinct", grouped(count))),
            self.positions.map(|count| counted(count, "position")),
        ];
        comments(&facts.into_iter().flatten().collect::<Vec<_>>().join("; ")) + &self.board
    }
}

impl Record for Shortfall<'_> {
    fn text(&self, _: Page) -> String {
        format!("{}: {}\n", self.name, self.message)
    }
}
