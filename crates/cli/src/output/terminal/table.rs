//! The table of a batch. Rows are streamed, so the columns have fixed widths and the name comes last.

use std::fmt::{self, Display, Formatter};

use slidebox_search::text::{duration, grouped};

use super::bold;
use crate::output::stats::Cost;
use crate::output::status::Status;

pub struct Row<'a> {
    pub status: Status,
    /// The length, the count, or what else there is to say in a few words.
    pub result: String,
    pub cost: Option<&'a Cost>,
    pub name: &'a str,
}

fn line(status: &str, result: &str, visited: &str, time: &str, name: &str) -> String {
    format!("{status:<12} {result:<30} {visited:>13} {time:>9}  {name}")
}

impl Row<'_> {
    pub fn heading() -> String {
        bold(&line("status", "result", "visited", "time", "board")) + "\n"
    }
}

impl Display for Row<'_> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let status = match self.status {
            Status::Limit(limit) => format!("limit {limit}"),
            status => status.word().to_owned(),
        };
        let (visited, time) =
            self.cost.map(|cost| (grouped(cost.visited()), duration(cost.elapsed()))).unwrap_or_default();
        writeln!(formatter, "{}", line(&status, &self.result, &visited, &time, self.name))
    }
}
