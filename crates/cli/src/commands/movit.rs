//! `slidebox movit`, which stands in for `movit.py`: its flags, its JSON keys and its pictures.

use std::io;
use std::ops::ControlFlow;

use serde::Serialize;
use slidebox_core::{Puzzle, Terrain};
use slidebox_search::text::{counted, stop_reason};
use slidebox_search::{Error, Limit, Outcome, Search, Solution};
use unicode_width::UnicodeWidthStr;

use super::with_search;
use crate::args::{EngineFlags, MovitArgs, RuleFlags};
use crate::input::{self, Board};
use crate::interrupt;
use crate::output::failure::Failure;
use crate::output::meter::Meter;
use crate::output::status::Status;
use crate::output::{Output, Page, Record};

const BOARDS_IN_A_ROW: usize = 6;

/// Rows of cells, in movit's characters.
type Picture<'a> = Vec<Vec<&'a str>>;

#[derive(Serialize)]
struct Found<'a> {
    /// Programs that read movit's output expect its spelling.
    solution_nunber: u64,
    solution_number: u64,
    board_states_visited: u64,
    board_states: [Vec<Picture<'a>>; 1],
}

#[derive(Serialize)]
struct Closing(u64);

pub fn run(args: &MovitArgs, output: &mut Output) -> io::Result<Status> {
    output.flags.json |= args.json_output;
    match input::only_board(&args.file, &RuleFlags::default()) {
        Ok(board) => interrupt::deferred(|| list(args, &board, output)),
        Err(failure) => output.fail(&failure),
    }
}

fn list(args: &MovitArgs, board: &Board, output: &mut Output) -> io::Result<Status> {
    output.notes.clone_from(&board.notes);
    let wanted = u64::try_from(args.find_n.unwrap_or(1))
        .ok()
        .filter(|&count| count > 0 && !args.find_all)
        .unwrap_or(u64::MAX);
    let engine = EngineFlags::default();
    let mut found = 0;
    let mut written = Ok(());
    let meter = Meter::new(output.flags, &engine);
    let stopped = with_search(board, &engine, &meter, |search| {
        each_solution(&search, wanted == 1, |solution, visited| {
            found += 1;
            meter.clear();
            let board_states = [pictures(&board.puzzle, solution)];
            written = output.emit(&Found {
                solution_nunber: found,
                solution_number: found,
                board_states_visited: visited,
                board_states,
            });
            if written.is_ok() && found < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    });
    written?;
    match stopped {
        Err(error) => output.fail(&Failure::about(&board.name, error)),
        Ok(Some(limit)) => {
            output.remark(&format!(
                "{}: {}, after {}\n",
                board.name,
                stop_reason(limit),
                counted(found, "solution")
            ));
            Ok(Status::Limit(limit))
        }
        Ok(None) if output.flags.json => Ok(Status::Complete),
        Ok(None) => output.emit(&Closing(found)).map(|()| Status::Complete),
    }
}

/// Hands over each solution with the positions visited so far, and returns the limit that stopped it.
fn each_solution(
    search: &Search,
    is_one_enough: bool,
    mut receive: impl FnMut(&Solution, u64) -> ControlFlow<()>,
) -> Result<Option<Limit>, Error> {
    if !is_one_enough {
        return Ok(search.endings(|solution, stats| receive(&solution, stats.visited))?.answer.err());
    }
    let report = search.solve()?;
    if let Outcome::Optimal(solution) = &report.outcome {
        _ = receive(solution, report.stats.visited);
    }
    Ok(report.outcome.limit())
}

/// The board after each move.
fn pictures<'a>(puzzle: &'a Puzzle, solution: &Solution) -> Vec<Picture<'a>> {
    let mut position = puzzle.start();
    let pictures = solution.moves().iter().map(|played| {
        position.try_play(puzzle, played).expect("the search returns legal moves");
        slidebox_draw::grid(puzzle, &position, |terrain| match terrain {
            Terrain::Wall => "X",
            Terrain::Exit => "Z",
            _ => " ",
        })
    });
    pictures.collect()
}

impl Record for Found<'_> {
    fn text(&self, _: Page) -> String {
        let [boards] = &self.board_states;
        let width = boards.iter().flatten().flatten().map(|cell| cell.width()).max().unwrap_or(1);
        let draw = |row: &[&str]| {
            row.iter()
                .flat_map(|cell| [(*cell).to_owned(), " ".repeat(width - cell.width())])
                .collect::<String>()
        };
        let visited = counted(self.board_states_visited, "board state");
        let mut lines = vec![format!(
            "Solution {}: {}, {visited} visited",
            self.solution_number,
            counted(boards.len(), "move")
        )];
        for strip in boards.chunks(BOARDS_IN_A_ROW) {
            lines.push(String::new());
            lines.extend(
                (0..strip[0].len())
                    .map(|row| strip.iter().map(|board| draw(&board[row])).collect::<Vec<_>>().join("  ")),
            );
        }
        lines.join("\n") + "\n\n"
    }
}

impl Record for Closing {
    fn text(&self, _: Page) -> String {
        match self.0 {
            0 => "There is no solution.\n".to_owned(),
            found => format!("Found {}.\n", counted(found, "solution")),
        }
    }
}
