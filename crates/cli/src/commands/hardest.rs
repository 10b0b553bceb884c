//! `slidebox hardest`. Its text is a board file.

use std::io;

use serde::Serialize;
use slidebox_core::Metric;
use slidebox_search::text::{counted, length};
use slidebox_search::{Hardest, Survey};

use super::answer::Answer;
use super::{comments, while_written, with_search};
use crate::args::EngineFlags;
use crate::input::Board;
use crate::output::failure::Failure;
use crate::output::meter::Meter;
use crate::output::stats::{self, Cost};
use crate::output::status::{Status, as_text};
use crate::output::{Output, Page, Record};

#[derive(Serialize)]
struct Found<'a> {
    name: &'a str,
    #[serde(flatten)]
    status: Status,
    #[serde(serialize_with = "as_text")]
    metric: Metric,
    length: usize,
    ties: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<u64>,
    board: String,
    #[serde(flatten)]
    cost: Option<&'a Cost>,
}

#[derive(Serialize)]
struct Unfound<'a>(Answer<'a>);

pub fn run(
    all: bool,
    engine: &EngineFlags,
    board: &Board,
    output: &mut Output,
    meter: &Meter,
) -> io::Result<Status> {
    let Board { name, puzzle, .. } = board;
    let found = |Hardest { position, length, ties, .. }, index, cost| {
        let board = puzzle.starting_from(&position).to_string();
        let metric = puzzle.metric();
        Found { name, status: Status::Complete, metric, length, ties, index, board, cost }
    };
    let mut listed = 0;
    let mut written = Ok(());
    let survey = with_search(board, engine, meter, |search| {
        if !all {
            return search.hardest().map(|Survey { answer, stats, .. }| (answer, stats));
        }
        let survey = search.all_hardest(|hardest| {
            meter.clear();
            listed += 1;
            output.divide("---\n");
            written = output.emit(&found(hardest, Some(listed), None));
            while_written(&written)
        });
        survey.map(|Survey { answer, stats, .. }| (answer.map(|()| None), stats))
    });
    written?;
    let (answer, spent) = match survey {
        Ok(survey) => survey,
        Err(error) => return output.fail(&Failure::about(name, error)),
    };
    let cost = Cost::new(&spent, output.flags);
    let status = match answer {
        Ok(Some(hardest)) => output.emit(&found(hardest, None, Some(&cost))).map(|()| Status::Complete)?,
        Ok(None) if listed > 0 => Status::Complete,
        unfound => {
            let status = unfound.map_or_else(Status::Limit, |_| Status::Unsolvable);
            let cause = (status == Status::Unsolvable).then(|| board.obstruction()).flatten();
            output.emit(&Unfound(Answer {
                cost: Some(&cost),
                message: cause.as_deref(),
                ..Answer::new(board, status)
            }))?;
            status
        }
    };
    stats::print(&spent, output);
    Ok(status)
}

impl Record for Found<'_> {
    fn text(&self, _: Page) -> String {
        let length = length(self.length, self.metric);
        let ties = counted(self.ties, "position");
        format!(
            "// The hardest reachable position: its shortest solution takes {length}.\n\
             // Ties: {ties} of that length, this one included.\n{}",
            self.board
        )
    }
}

impl Record for Unfound<'_> {
    /// Where there is no solution, the start is as hard as any position.
    fn text(&self, _: Page) -> String {
        let comment = comments(&self.0.headline());
        if self.0.status == Status::Unsolvable { comment + &self.0.puzzle.to_string() } else { comment }
    }
}
