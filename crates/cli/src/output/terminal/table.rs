//! The table of a batch. Rows are streamed, so the columns have fixed widths and the name comes last.

use slidebox_search::text::{duration, grouped};

use super::bold;
use crate::output::Page;
use crate::output::stats::Cost;
use crate::output::status::Status;

pub struct Row<'a> {
    pub status: Status,
    /// The length, the count, or what else there is to say in a few words.
    pub result: String,
    pub cost: Option<&'a Cost>,
    pub name: &'a str,
}

/// A narrow terminal goes without the positions visited, to leave room for the name.
fn line(page: Page, [status, result, visited, time, name]: [&str; 5]) -> String {
    if page.height.is_some() && page.width < 100 {
        format!("{status:<10} {result:<26} {time:>9}  {name}")
    } else {
        format!("{status:<12} {result:<30} {visited:>13} {time:>9}  {name}")
    }
}

impl Row<'_> {
    pub fn heading(page: Page) -> String {
        bold(&line(page, ["status", "result", "visited", "time", "board"])) + "\n"
    }

    pub fn text(&self, page: Page) -> String {
        let status = match self.status {
            Status::Limit(limit) => format!("limit {limit}"),
            status => status.word().to_owned(),
        };
        let (visited, time) =
            self.cost.map(|cost| (grouped(cost.visited()), duration(cost.elapsed()))).unwrap_or_default();
        line(page, [&status, &self.result, &visited, &time, self.name]) + "\n"
    }
}
