//! `slidebox hardest`. Its text is a board file.

use std::io;

use serde::Serialize;
use slidebox_core::Metric;
use slidebox_search::Hardest;
use slidebox_search::text::{counted, length};

use super::answer::Answer;
use super::with_search;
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
    board: String,
    #[serde(flatten)]
    cost: Cost,
}

#[derive(Serialize)]
struct Unfound<'a>(Answer<'a>);

pub fn run(engine: &EngineFlags, board: &Board, output: &mut Output, meter: &Meter) -> io::Result<Status> {
    let Board { name, puzzle, .. } = board;
    let survey = match with_search(board, engine, meter, |search| search.hardest()) {
        Ok(survey) => survey,
        Err(error) => return output.fail(&Failure::about(name, error)),
    };
    let cost = Cost::new(&survey.stats, output.flags);
    let status = match survey.answer {
        Ok(Some(hardest)) => {
            let board = puzzle.starting_from(&hardest.position).to_string();
            let (status, metric) = (Status::Complete, puzzle.metric());
            let Hardest { length, ties, .. } = hardest;
            output.emit(&Found { name, status, metric, length, ties, board, cost })?;
            status
        }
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
    stats::print(&survey.stats, output);
    Ok(status)
}

impl Record for Found<'_> {
    fn text(&self, _: Page) -> String {
        let (length, ties) = (length(self.length, self.metric), counted(self.ties, "position"));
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
        let comment: String = self.0.headline().lines().flat_map(|line| ["// ", line, "\n"]).collect();
        if self.0.status == Status::Unsolvable { comment + &self.0.puzzle.to_string() } else { comment }
    }
}
