//! What the page asks that needs a search.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde_json::{Value, json};
use slidebox_core::{Move, Puzzle};
use slidebox_search::text::{claim, facts, length, outlook, stop_reason, time_left};
use slidebox_search::{Cancel, Error, HeuristicCache, Outcome, Report, Search};

use super::game::words;
use super::{Game, film, text};

/// A slow reader may miss lines of progress, so the best solution is repeated this often.
const RESEND: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub enum Question {
    Solve,
    Hint,
}

#[derive(Clone, Copy)]
pub struct Limits {
    pub memory: u64,
    pub timeout: Option<Duration>,
}

/// Runs searches, and keeps their tables.
pub struct Solver {
    /// Those that the server gives each search.
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "each request there brings its own"))]
    pub(crate) limits: Limits,
    cache: HeuristicCache,
}

/// One running question.
pub struct Inquiry<'a> {
    solver: &'a Solver,
    limits: Limits,
    cancel: Cancel,
    report: &'a (dyn Fn(Value) + Sync),
}

impl Solver {
    pub fn new(memory: u64, timeout: Duration) -> Self {
        Self { limits: Limits { memory, timeout: Some(timeout) }, cache: HeuristicCache::new() }
    }

    /// Progress goes to `report`.
    pub(crate) fn inquiry<'a>(
        &'a self,
        limits: Limits,
        cancel: Cancel,
        report: &'a (dyn Fn(Value) + Sync),
    ) -> Inquiry<'a> {
        Inquiry { solver: self, limits, cancel, report }
    }
}

impl Inquiry<'_> {
    pub fn answer(&self, question: Question, game: &Game) -> Result<Value, String> {
        let result = match question {
            Question::Solve => self.solve(&game.puzzle),
            Question::Hint => self.hint(game),
        };
        result.map(|result| game.with_reading(result)).map_err(text)
    }

    pub fn search<'a>(&'a self, puzzle: &'a Puzzle) -> Search<'a> {
        let search = Search::new(puzzle)
            .memory(self.limits.memory)
            .disk(0)
            .cache(self.solver.cache.clone())
            .cancel(self.cancel.clone());
        let search = self.limits.timeout.into_iter().fold(search, Search::timeout);
        // The page cannot stop a worker without losing its answer, so it is sent each solution as it is found.
        let sent = Mutex::new((None, Duration::ZERO));
        search.on_progress(move |progress| {
            let left = progress
                .time_left
                .map(|left| time_left(left, progress.time_to_answer, progress.timeout.is_some()));
            let words = left.into_iter().chain(outlook(progress, puzzle.metric())).chain(facts(progress));
            let mut line = json!({
                "progress": words.collect::<Vec<_>>().join(" · "),
                "fraction": progress.fraction,
                "seconds_left": progress.time_left.map(|left| left.as_secs_f64()),
                "depth": progress.depth,
                "positions": progress.positions,
                "seconds": progress.elapsed.as_secs_f64(),
                "lower_bound": progress.lower_bound,
                "best_length": progress.best_length,
            });
            let mut sent = sent.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(moves) = &progress.best_moves
                && (sent.0 != progress.best_length || progress.elapsed > sent.1 + RESEND)
            {
                *sent = (progress.best_length, progress.elapsed);
                line["best"] = solution(puzzle, false, moves);
            }
            (self.report)(line);
        })
    }

    fn solve(&self, puzzle: &Puzzle) -> Result<Value, Error> {
        let report = self.search(puzzle).solve()?;
        let found = report
            .outcome
            .solution()
            .map(|best| solution(puzzle, report.outcome.status() == "optimal", best.moves()));
        Ok(result(puzzle, &report, found))
    }

    fn hint(&self, Game { puzzle, position, .. }: &Game) -> Result<Value, Error> {
        let report @ Report { outcome, .. } = &self.search(puzzle).hint(position)?;
        let found = outcome.moves_left().map(|left| {
            let claim = claim(outcome.status() == "optimal", &length(left, puzzle.metric()));
            let mut hint =
                json!({"status": outcome.status(), "message": "It is solved.", "moves_left": left});
            if let Some(next) = outcome.next() {
                hint["message"] = format!("Play {next}. From here it takes {claim}.").into();
                hint["next"] = next.to_string().into();
            }
            if let Some(moves) = outcome.best_moves() {
                hint["best_moves"] = words(moves);
            }
            hint
        });
        Ok(result(puzzle, report, found))
    }
}

/// What was `found`, or else why nothing was, with what is known of a search that was stopped.
fn result<T>(puzzle: &Puzzle, Report { outcome, stats, .. }: &Report<T>, found: Option<Value>) -> Value {
    let mut result = found.unwrap_or_else(|| {
        let &Outcome::Stopped { limit, lower_bound, .. } = outcome else {
            return json!({"status": "unsolvable", "message": "There is no solution."});
        };
        let known = match &stats.fault {
            Some(fault) => format!(", because {fault}"),
            None if lower_bound == 0 => String::new(),
            None => format!(". A solution takes at least {}", length(lower_bound, puzzle.metric())),
        };
        json!({"status": "limit", "message": format!("The search {}{known}.", stop_reason(limit))})
    });
    if let Some(lower_bound) = outcome.lower_bound() {
        result["lower_bound"] = lower_bound.into();
        result["reason"] = outcome.limit().map(|limit| limit.to_string()).into();
    }
    result
}

fn solution(puzzle: &Puzzle, is_optimal: bool, moves: &[Move]) -> Value {
    json!({
        "status": if is_optimal { "optimal" } else { "feasible" },
        "message": claim(is_optimal, &length(moves.len(), puzzle.metric())),
        "length": moves.len(),
        "moves": words(moves),
        "film": film(puzzle, moves),
    })
}
