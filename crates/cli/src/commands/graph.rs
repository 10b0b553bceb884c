//! `slidebox graph`

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;

use serde::Serialize;
use slidebox_search::text::{counted, stop_reason};
use slidebox_search::{GraphItem, GraphScope};

use super::with_search;
use crate::args::GraphArgs;
use crate::input;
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
    let unwritable =
        |cause: &dyn std::fmt::Display| Failure::about(&input::origin(args.output.as_os_str()), cause);
    let Some(dialect) = Dialect::of(&args.output) else {
        return output.fail(&unwritable(&"the name should end in .graphml, .dot or .csv"));
    };
    let board = match input::only_board(&args.board, &args.rules) {
        Ok(board) => board,
        Err(failure) => return output.fail(&failure),
    };
    output.note.clone_from(&board.note);
    // The file is made at the first node, so that a search that cannot run leaves an old one as it was.
    let create =
        || GraphFile::begin(BufWriter::new(File::create(&args.output)?), dialect, &board.name, &board.puzzle);
    let (mut file, mut written, mut nodes, mut edges) = (None, Ok(()), 0, 0);
    let scope = if args.shortest { GraphScope::Shortest } else { GraphScope::Reachable };
    let engine = &args.resources.into();
    let survey = with_search(&board, engine, &Meter::new(output.flags, engine), |search| {
        search.graph(scope, |item| {
            *if matches!(item, GraphItem::Edge(..)) { &mut edges } else { &mut nodes } += 1;
            written = match &mut file {
                Some(file) => GraphFile::add(file, &item),
                None => create().and_then(|made| file.insert(made).add(&item)),
            };
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    });
    let survey = match survey {
        Ok(survey) => survey,
        Err(error) => return output.fail(&Failure::about(&board.name, error)),
    };
    if let Err(error) = written.and_then(|()| file.map_or_else(create, Ok)?.end()?.flush()) {
        return output.fail(&unwritable(&error));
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
