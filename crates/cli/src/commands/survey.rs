//! `slidebox survey`. Its text is a board file: the hardest arrangement, under the figures as comments.

use std::io;

use serde::Serialize;
use slidebox_core::Metric;
use slidebox_search::text::{counted, grouped, length, stop_reason};
use slidebox_search::{Census, Limit};

use super::{comments, with_search};
use crate::args::EngineFlags;
use crate::input::Board;
use crate::output::failure::Failure;
use crate::output::meter::Meter;
use crate::output::stats::{self, Cost};
use crate::output::status::{Status, as_text};
use crate::output::{Output, Page, Record};

#[derive(Serialize)]
struct Surveyed<'a> {
    name: &'a str,
    #[serde(flatten)]
    status: Status,
    #[serde(serialize_with = "as_text")]
    metric: Metric,
    #[serde(skip_serializing_if = "Option::is_none")]
    arrangements: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    components: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solvable: Option<u64>,
    #[serde(flatten)]
    hardest: Option<Hardest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(flatten)]
    cost: Cost,
}

#[derive(Serialize)]
struct Hardest {
    length: usize,
    ties: u64,
    board: String,
}

pub fn run(engine: &EngineFlags, board: &Board, output: &mut Output, meter: &Meter) -> io::Result<Status> {
    let Board { name, puzzle, .. } = board;
    let census = match with_search(board, engine, meter, |search| search.survey()) {
        Ok(census) => census,
        Err(error) => return output.fail(&Failure::about(name, error)),
    };
    let status = census.stopped.map_or(Status::Complete, Status::Limit);
    output.emit(&Surveyed {
        name,
        status,
        metric: puzzle.metric(),
        arrangements: census.arrangements.as_ref().map(ToString::to_string),
        components: census.components,
        solvable: census.solvable,
        hardest: census.hardest.as_ref().map(|hardest| Hardest {
            length: hardest.length,
            ties: hardest.ties,
            board: puzzle.starting_from(&hardest.position).to_string(),
        }),
        message: advice(&census),
        cost: Cost::new(&census.stats, output.flags),
    })?;
    stats::print(&census.stats, output);
    Ok(status)
}

fn advice(census: &Census) -> Option<String> {
    if let Some(fault) = &census.stats.fault {
        return Some(format!("The survey stopped because {fault}."));
    }
    let cause = match census.arrangements {
        None if census.at_least == 0 => "They cannot be counted in this memory".to_owned(),
        Some(_) => "That is too many to survey in this memory".to_owned(),
        None => format!(
            "There are at least {}, and too many to count here",
            counted(census.at_least, "arrangement")
        ),
    };
    (census.stopped == Some(Limit::Memory) && census.components.is_none())
        .then(|| cause + ". `generate` can sample them.")
}

impl Record for Surveyed<'_> {
    fn text(&self, _: Page) -> String {
        let facts = [
            self.arrangements.as_ref().map(|count| counted(count, "arrangement")),
            self.components.map(|count| counted(count, "component")),
            self.solvable.map(|count| format!("{} solvable", grouped(count))),
            if let Status::Limit(limit) = self.status { Some(stop_reason(limit)) } else { None },
        ];
        let headline =
            format!("{}: {}", self.name, facts.into_iter().flatten().collect::<Vec<_>>().join(", "));
        let hardest = self.hardest.as_ref().map(|Hardest { length: moves, ties, board }| {
            let length = length(*moves, self.metric);
            let ties = counted(ties, "arrangement");
            comments(&format!("The hardest takes {length}: {ties} of that length, such as this one.")) + board
        });
        comments(&headline)
            + &comments(self.message.as_deref().unwrap_or_default())
            + &hardest.unwrap_or_default()
    }
}
