//! `slidebox graph`

use std::io;
use std::ops::ControlFlow;

use serde::Serialize;
use slidebox_search::text::{counted, stop_reason};
use slidebox_search::{GraphItem, GraphScope, Limit};

use super::{unwritable, while_written, with_search};
use crate::args::GraphArgs;
use crate::input::{self, Board};
use crate::interrupt;
use crate::output::failure::Failure;
use crate::output::file::folder;
use crate::output::graph_file::{Dialect, GraphFile};
use crate::output::meter::Meter;
use crate::output::stats::{self, Cost};
use crate::output::status::Status;
use crate::output::{Output, Page, Record};

#[derive(Serialize)]
struct Written<'a> {
    name: &'a str,
    #[serde(flatten)]
    status: Status,
    directed: bool,
    nodes: u64,
    edges: u64,
    #[serde(flatten)]
    cost: Cost,
}

pub fn run(args: &GraphArgs, output: &mut Output) -> io::Result<Status> {
    let Some(dialect) = Dialect::of(&args.output) else {
        return output.fail(&unwritable(&args.output, "the name should end in .graphml, .dot or .csv"));
    };
    let board = input::check_output(&args.output, std::slice::from_ref(&args.board), &args.rules)
        .map_err(|error| unwritable(&args.output, error))
        .and_then(|()| input::only_board(&args.board, &args.rules));
    match board {
        Ok(board) => interrupt::deferred(|| write(args, dialect, &board, output)),
        Err(failure) => output.fail(&failure),
    }
}

fn write(args: &GraphArgs, dialect: Dialect, board: &Board, output: &mut Output) -> io::Result<Status> {
    board.introduce(output);
    let directed = GraphItem::are_directed(&board.puzzle);
    let mut file = match GraphFile::begin(&args.output, dialect, &board.name, &board.puzzle) {
        Ok(file) => file,
        Err(error) => return output.fail(&unwritable(&args.output, error)),
    };
    let room = room(args);
    let mut is_full = false;
    let mut written = Ok(());
    let mut nodes = 0;
    let mut edges = 0;
    let scope = if args.shortest { GraphScope::Shortest } else { GraphScope::Reachable };
    let engine = &args.resources.into();
    let meter = &Meter::new(output.flags, engine);
    let survey = with_search(board, engine, meter, |search| {
        search.graph(scope, |item| {
            *if matches!(item, GraphItem::Edge(..)) { &mut edges } else { &mut nodes } += 1;
            written = file.add(&item);
            is_full = file.bytes_on_disk() + meter.bytes_on_disk() > room;
            if is_full { ControlFlow::Break(()) } else { while_written(&written) }
        })
    });
    let survey = match survey {
        Ok(survey) => survey,
        Err(error) => return output.fail(&Failure::about(&board.name, error)),
    };
    let status = match survey.answer {
        _ if is_full => Status::Limit(Limit::Disk),
        Err(limit) => Status::Limit(limit),
        Ok(()) if nodes == 0 => Status::Unsolvable,
        Ok(()) => Status::Complete,
    };
    // Part of a graph looks like a whole one, so it is dropped.
    if let Err(error) = written.and_then(|()| if status == Status::Complete { file.end() } else { Ok(()) }) {
        return output.fail(&unwritable(&args.output, error));
    }
    let cost = Cost::new(&survey.stats, output.flags);
    output.emit(&Written { name: &board.name, status, directed, nodes, edges, cost })?;
    stats::print(&survey.stats, output);
    Ok(status)
}

/// The disk space for the file and the search together. As for any search, the default is three quarters of what is free.
fn room(args: &GraphArgs) -> u64 {
    let safe_share = || fs4::available_space(folder(&args.output)).map_or(u64::MAX, |free| free / 4 * 3);
    args.resources.disk.unwrap_or_else(safe_share)
}

impl Record for Written<'_> {
    fn text(&self, _: Page) -> String {
        let ending = match self.status {
            Status::Limit(limit) => {
                format!("; {}, so the graph is not whole and no file was written", stop_reason(limit))
            }
            Status::Unsolvable => "; there is no solution, so no file was written".to_owned(),
            _ => String::new(),
        };
        format!(
            "{}: {} and {}{ending}\n",
            self.name,
            counted(self.nodes, "node"),
            counted(self.edges, if self.directed { "directed edge" } else { "edge" })
        )
    }
}
