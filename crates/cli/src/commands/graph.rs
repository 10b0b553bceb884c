//! `slidebox graph`

use std::io;

use serde::Serialize;
use slidebox_search::text::{counted, stop_reason};
use slidebox_search::{GraphItem, GraphScope};

use super::{unwritable, while_written, with_search};
use crate::args::GraphArgs;
use crate::input::{self, Board};
use crate::interrupt;
use crate::output::failure::Failure;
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
    output.notes.clone_from(&board.notes);
    let mut file = match GraphFile::begin(&args.output, dialect, &board.name, &board.puzzle) {
        Ok(file) => file,
        Err(error) => return output.fail(&unwritable(&args.output, error)),
    };
    let mut written = Ok(());
    let mut nodes = 0;
    let mut edges = 0;
    let scope = if args.shortest { GraphScope::Shortest } else { GraphScope::Reachable };
    let engine = &args.resources.into();
    let survey = with_search(board, engine, &Meter::new(output.flags, engine), |search| {
        search.graph(scope, |item| {
            *if matches!(item, GraphItem::Edge(..)) { &mut edges } else { &mut nodes } += 1;
            written = file.add(&item);
            while_written(&written)
        })
    });
    let survey = match survey {
        Ok(survey) => survey,
        Err(error) => return output.fail(&Failure::about(&board.name, error)),
    };
    // A search that was stopped before its first node has nothing to put in the place of an old file.
    if let Err(error) =
        written.and_then(|()| if nodes > 0 || survey.answer.is_ok() { file.end() } else { Ok(()) })
    {
        return output.fail(&unwritable(&args.output, error));
    }
    let status = survey
        .answer
        .map_or_else(Status::Limit, |()| if nodes == 0 { Status::Unsolvable } else { Status::Complete });
    let cost = Cost::new(&survey.stats, output.flags);
    output.emit(&Written { name: &board.name, status, nodes, edges, cost })?;
    stats::print(&survey.stats, output);
    Ok(status)
}

impl Record for Written<'_> {
    fn text(&self, _: Page) -> String {
        let ending = match self.status {
            Status::Limit(limit) => format!("; {}, so the graph is not whole", stop_reason(limit)),
            Status::Unsolvable => "; there is no solution".to_owned(),
            _ => String::new(),
        };
        format!(
            "{}: {} and {}{ending}\n",
            self.name,
            counted(self.nodes, "node"),
            counted(self.edges, "edge")
        )
    }
}
