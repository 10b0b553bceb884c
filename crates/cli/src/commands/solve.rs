//! `slidebox solve`

use std::cell::OnceCell;
use std::io;
use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::PoisonError;

use slidebox_core::Move;
use slidebox_draw::{animation, sheet};
use slidebox_search::text::{claim, length};
use slidebox_search::{Limit, Listing, Outcome, Report, Search, Solution, Solutions, Stats};
use slidebox_web::{booklet, player};

use super::answer::{Answer, Moves};
use super::booklet::{Entries, Entry};
use super::list::List;
use super::{emit_and_save, is_page, with_search};
use crate::args::SolveArgs;
use crate::input::Board;
use crate::interrupt;
use crate::output::failure::Failure;
use crate::output::meter::Meter;
use crate::output::stats::{self, Cost};
use crate::output::status::{Status, advice};
use crate::output::{Output, file, pages};

/// A list of no more solutions than this takes no time to speak of, beside a search that shows a bar.
const QUICK_LIST: u64 = 100_000;

/// With a `booklet`, the solution goes there and not into a file of its own.
pub fn run(
    args: &SolveArgs,
    board: &Board,
    booklet: Option<&Entries>,
    output: &mut Output,
    meter: &Meter,
) -> io::Result<Status> {
    if args.directions.is_some() && board.puzzle.blank().is_none() {
        let cause =
            "--directions needs single tiles and one blank; otherwise a direction does not say what moves";
        return output.fail(&Failure::about(&board.name, cause));
    }
    let mut job = Job { args, board, booklet, meter, output };
    match with_search(board, &args.engine, meter, |search| job.run(&args.method.apply(search))) {
        Ok((status, spent)) => {
            meter.announce(spent.folder.as_deref());
            stats::print(&spent, output);
            Ok(status)
        }
        Err(Fault::Search(error)) => output.fail(&Failure::about(&board.name, error)),
        Err(Fault::Write(error)) => Err(error),
    }
}

#[derive(Debug, thiserror::Error)]
#[error(transparent)]
enum Fault {
    Search(#[from] slidebox_search::Error),
    Write(#[from] io::Error),
}

struct Job<'a> {
    args: &'a SolveArgs,
    board: &'a Board,
    booklet: Option<&'a Entries>,
    meter: &'a Meter,
    output: &'a mut Output,
}

impl<'a> Job<'a> {
    fn run(&mut self, search: &Search<'_>) -> Result<(Status, Stats), Fault> {
        if self.args.endings {
            self.list_endings(search)
        } else if let Some(wanted) = self.wanted() {
            if wanted > QUICK_LIST {
                self.meter.expect_sequel();
            }
            self.report(search.solve_all()?, Self::list)
        } else if self.args.count_solutions {
            self.report(search.solve_all()?, Self::first_and_count)
        } else {
            self.report(search.solve()?, |job, solution, cost| job.shortest(solution, None, cost))
        }
    }

    fn moves<'b>(&self, list: &'b [Move]) -> Moves<'b> {
        Moves { list, directions: self.args.directions }
    }

    /// How many solutions to list, if a list was asked for.
    fn wanted(&self) -> Option<u64> {
        self.args.first.map(NonZeroU64::get).or(self.args.all.then_some(u64::MAX))
    }

    /// Reports every outcome but success, which goes to `on_optimal`.
    fn report<T>(
        &mut self,
        report: Report<T>,
        on_optimal: impl FnOnce(&mut Self, &T, &Cost) -> io::Result<Status>,
    ) -> Result<(Status, Stats), Fault> {
        self.meter.clear();
        let cost = Cost::new(&report.stats, self.output.flags);
        let mut answer = Answer::new(self.board, Status::Unsolvable);
        answer.cost = Some(&cost);
        let stopped = report.outcome.limit();
        let reason = stopped.map(|limit| limit.to_string());
        let message = match report.outcome {
            Outcome::Unsolvable => self.board.obstruction().or(report.stats.obstruction.map(str::to_owned)),
            _ => advice(stopped, &report.stats, &self.args.engine),
        };
        answer.message = message.as_deref();
        match &report.outcome {
            Outcome::Optimal(found) => return Ok((on_optimal(self, found, &cost)?, report.stats)),
            Outcome::Feasible { solution, lower_bound, .. } => {
                // A disk or a machine that fails needs seeing to, so that is a limit even with a solution in hand.
                (answer.status, answer.reason) = match stopped {
                    Some(limit @ (Limit::Disk | Limit::Peer)) => (Status::Limit(limit), None),
                    _ => (Status::Feasible, reason.as_deref()),
                };
                answer.moves = Some(self.moves(solution.moves()));
                answer.lower_bound = Some(*lower_bound);
            }
            Outcome::Stopped { limit, lower_bound, .. } => {
                answer.status = Status::Limit(*limit);
                answer.lower_bound = Some(*lower_bound);
            }
            Outcome::Unsolvable => {}
        }
        Ok((self.emit(&answer)?, report.stats))
    }

    fn shortest(&mut self, solution: &Solution, count: Option<&str>, cost: &Cost) -> io::Result<Status> {
        let answer = Answer::new(self.board, Status::Optimal);
        self.emit(&Answer {
            moves: Some(self.moves(solution.moves())),
            solutions: count,
            cost: Some(cost),
            ..answer
        })
    }

    fn first_and_count(&mut self, solutions: &Solutions, cost: &Cost) -> io::Result<Status> {
        match self.count(solutions) {
            Ok(count) => self.shortest(&solutions.first(), Some(&count), cost),
            Err(limit) => {
                let first = solutions.first();
                let message =
                    Some("The length is proven, but the distinct solutions were too many to count.");
                let stopped =
                    Answer { message, cost: Some(cost), ..Answer::new(self.board, Status::Limit(limit)) };
                self.emit(&Answer {
                    lower_bound: Some(first.length()),
                    moves: Some(self.moves(first.moves())),
                    ..stopped
                })
            }
        }
    }

    fn count(&self, solutions: &Solutions) -> Result<String, Limit> {
        if !self.args.distinct {
            return Ok(solutions.count().to_string());
        }
        Listing::new(solutions, true).try_count(&mut self.watch()).map(|count| count.to_string())
    }

    fn list(&mut self, solutions: &Solutions, cost: &Cost) -> io::Result<Status> {
        if self.output.is_muted {
            return Ok(Status::Optimal);
        }
        // A list need not wait for a count that nobody asked for.
        let count = if self.args.distinct && !self.args.count_solutions {
            solutions.count_distinct_briefly().map(|count| count.to_string())
        } else {
            self.count(solutions).ok()
        };
        let common = Answer {
            solutions: count.as_deref(),
            is_distinct: self.args.distinct,
            cost: Some(cost),
            ..Answer::new(self.board, Status::Optimal)
        };
        let list = List {
            solutions,
            common,
            directions: self.args.directions,
            wanted: self.wanted().unwrap_or(1),
            timeout: self.args.engine.resources.timeout,
        };
        let mut watch = self.watch();
        match list.write(self.output, self.meter, &mut watch)? {
            (Some(limit), listed) => {
                self.emit(&Answer { status: Status::Limit(limit), listed: Some(listed), ..common })
            }
            (None, _) => Ok(Status::Optimal),
        }
    }

    /// A list can outlast any search, so it obeys the same limits. The function is told the bytes that it holds.
    fn watch(&self) -> impl FnMut(u64) -> Result<(), Limit> + use<'a> {
        let Self { args, meter, .. } = *self;
        let budget = OnceCell::new();
        move |bytes| {
            if interrupt::was_requested() {
                Err(Limit::Interrupt)
            } else if args.engine.resources.timeout.is_some_and(|timeout| meter.elapsed() >= timeout) {
                Err(Limit::Time)
            } else if bytes > 0 && bytes > *budget.get_or_init(|| args.engine.budget()) {
                Err(Limit::Memory)
            } else {
                Ok(())
            }
        }
    }

    fn list_endings(&mut self, search: &Search<'_>) -> Result<(Status, Stats), Fault> {
        let common = Answer::new(self.board, Status::Optimal);
        let mut listed = 0;
        let mut written = Ok(Status::Optimal);
        let endings = search.endings(|solution, _| {
            listed += 1;
            written = self.emit(&Answer {
                index: Some(listed),
                moves: Some(self.moves(solution.moves())),
                ..common
            });
            if written.is_err() || self.wanted() == Some(listed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        written?;
        let cost = Cost::new(&endings.stats, self.output.flags);
        let closing = Answer { cost: Some(&cost), ..common };
        let status = match endings.answer.err() {
            Some(limit) => {
                self.emit(&Answer { status: Status::Limit(limit), listed: Some(listed), ..closing })?
            }
            None if listed == 0 => {
                let cause = self.board.obstruction();
                self.emit(&Answer { status: Status::Unsolvable, message: cause.as_deref(), ..closing })?
            }
            None => Status::Optimal,
        };
        Ok((status, endings.stats))
    }

    fn emit(&mut self, answer: &Answer<'_>) -> io::Result<Status> {
        self.meter.clear();
        let answer = Answer { draws_all: self.args.frames, is_distinct: self.args.distinct, ..*answer };
        let moves = answer.moves.map_or(&[][..], |moves| moves.list);
        let summary = &claim(answer.status == Status::Optimal, &length(moves.len(), answer.metric));
        if let Some(booklet) = self.booklet {
            booklet.lock().unwrap_or_else(PoisonError::into_inner).push(Entry {
                name: answer.name.to_owned(),
                status: answer.status,
                summary: summary.clone(),
                puzzle: answer.puzzle.clone(),
                moves: answer.moves.map(|_| moves.to_vec()),
            });
            return self.output.emit(&answer).map(|()| answer.status);
        }
        let save = |path: &Path| {
            let name = answer.name;
            let puzzle = answer.puzzle;
            match (self.args.sheet, is_page(path)) {
                (false, false) => file::write(path, [animation(name, summary, puzzle, moves)]),
                (false, true) => file::write(path, [player(name, summary, puzzle, moves)]),
                (true, true) => {
                    file::write(path, booklet(name, std::iter::empty(), sheet(name, summary, puzzle, moves)))
                }
                (true, false) => return pages::write(path, sheet(name, summary, puzzle, moves)),
            }
            .map(|()| 1)
        };
        let path = self.args.output.as_deref().filter(|_| answer.moves.is_some());
        emit_and_save(&answer, answer.status, path, save, self.output)
    }
}
