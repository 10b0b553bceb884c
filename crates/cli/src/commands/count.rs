//! `slidebox count`

use std::io;
use std::path::Path;

use serde::Serialize;
use slidebox_core::Metric;
use slidebox_search::Limit;
use slidebox_search::text::{counted, grouped, length, magnitude, stop_reason};

use super::{emit_and_save, may_hold_a_part, with_search};
use crate::args::CountArgs;
use crate::input::Board;
use crate::output::failure::Failure;
use crate::output::meter::Meter;
use crate::output::stats::{self, Cost};
use crate::output::status::{Status, advice, as_text};
use crate::output::terminal::{self, Row};
use crate::output::{Output, Page, Record, file};

#[derive(Serialize)]
struct Counted<'a> {
    name: &'a str,
    #[serde(flatten)]
    status: Status,
    #[serde(serialize_with = "as_text")]
    metric: Metric,
    states: u64,
    depth: usize,
    layers: &'a [u64],
    #[serde(skip_serializing_if = "Option::is_none")]
    arrangements: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    estimated_states: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(flatten)]
    cost: Cost,
}

pub fn run(args: &CountArgs, board: &Board, output: &mut Output, meter: &Meter) -> io::Result<Status> {
    let count = match with_search(board, &args.engine, meter, |search| search.count(args.max_depth)) {
        Ok(count) => count,
        Err(error) => return output.fail(&Failure::about(&board.name, error)),
    };
    meter.announce(count.stats.folder.as_deref());
    let counted = Counted {
        name: &board.name,
        status: count.stopped.map_or(Status::Complete, Status::Limit),
        metric: board.puzzle.metric(),
        states: count.positions(),
        depth: count.depth(),
        layers: &count.layers,
        arrangements: count.arrangements.as_ref().map(ToString::to_string),
        estimated_states: count.estimated_positions.map(f64::round),
        message: advice(count.stopped, &count.stats, &args.engine),
        cost: Cost::new(&count.stats, output.flags),
    };
    let save = |path: &Path| {
        let plot = slidebox_draw::plot(
            &board.name,
            &counted.summary(str::to_owned),
            counted.metric.name(),
            &count.layers,
        );
        file::write(path, [plot]).map(|()| 1)
    };
    let is_whole = matches!(count.stopped, None | Some(Limit::Depth));
    let path = args.output.as_deref().filter(|path| is_whole || may_hold_a_part(path, output));
    let status = emit_and_save(&counted, counted.status, path, save, output)?;
    stats::print(&count.stats, output);
    Ok(status)
}

impl Counted<'_> {
    fn summary(&self, stress: fn(&str) -> String) -> String {
        let positions = stress(&counted(self.states, "position"));
        let depth = length(self.depth, self.metric);
        match self.status {
            Status::Limit(limit) => format!("{positions} within {depth}; {}", stop_reason(limit)),
            _ => format!("{positions}, the farthest {depth} from the start"),
        }
    }
}

impl Record for Counted<'_> {
    fn row(&self) -> Option<Row<'_>> {
        let result = format!("{} in {}", grouped(self.states), length(self.depth, self.metric));
        Some(Row { status: self.status, result, cost: Some(&self.cost), name: self.name })
    }

    fn warning(&self) -> Option<&str> {
        self.message.as_deref()
    }

    fn text(&self, page: Page) -> String {
        let headline = format!("{}: {}\n", self.name, self.summary(terminal::bold));
        let bound = self.arrangements.as_ref().map(|count| {
            format!("The whole count cannot exceed the {} of the pieces.", counted(count, "arrangement"))
        });
        let estimate = self
            .estimated_states
            .map(|total| format!("A sample of them suggests that it is about {}.", magnitude(total)));
        let headline = bound
            .iter()
            .chain(&estimate)
            .chain(&self.message)
            .fold(headline, |text, line| text + line + "\n");
        if page.pictures && self.depth > 0 {
            headline + "\n" + &terminal::chart(self.layers, page.width)
        } else {
            headline
        }
    }
}
