//! What the page asks that needs a search.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde_json::{Value, json};
use slidebox_core::{Move, Puzzle};
use slidebox_search::text::{claim, facts, length, stop_reason};
use slidebox_search::{Cancel, Error, HeuristicCache, Hint, Hints, Limit, Outcome, Search};
use web_time::Instant;

use super::{Game, error, film};

/// A space that takes more than this to tabulate gets a search for each hint.
const HINTS_TIME: Duration = Duration::from_secs(3);
const HINTS_MEMORY: u64 = 256 << 20;
/// A slow reader may miss lines of progress, so the best solution is repeated this often.
const RESEND: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub enum Question {
    Solve,
    Hint,
}

/// Runs searches within limits.
pub struct Solver {
    memory: u64,
    timeout: Duration,
    cache: HeuristicCache,
    /// The last puzzle that a hint was asked for, with its hints if they fit.
    last_hints: Mutex<Option<(Puzzle, Option<Hints>)>>,
}

/// One running question.
struct Inquiry<'a> {
    solver: &'a Solver,
    cancel: Cancel,
    report: &'a (dyn Fn(Value) + Sync),
    began: Instant,
}

impl Solver {
    pub fn new(memory: u64, timeout: Duration) -> Self {
        Self { memory, timeout, cache: HeuristicCache::new(), last_hints: Mutex::default() }
    }

    /// The result. Progress goes to `report` on the way.
    pub(crate) fn answer(
        &self,
        question: Question,
        game: &Game,
        cancel: Cancel,
        report: &(dyn Fn(Value) + Sync),
    ) -> Value {
        let inquiry = Inquiry { solver: self, cancel, report, began: Instant::now() };
        let result = match question {
            Question::Solve => inquiry.solve(&game.puzzle),
            Question::Hint => inquiry.hint(game),
        };
        result.unwrap_or_else(|cause| error(&cause.to_string()))
    }
}

impl Inquiry<'_> {
    fn search<'a>(&'a self, puzzle: &'a Puzzle) -> Search<'a> {
        let time = self.solver.timeout.saturating_sub(self.began.elapsed());
        let search = Search::new(puzzle)
            .memory(self.solver.memory)
            .disk(0)
            .cache(self.solver.cache.clone())
            .timeout(time)
            .cancel(self.cancel.clone());
        // The page cannot stop a worker without losing its answer, so it is sent each solution as it is found.
        let sent = Mutex::new((None, Duration::ZERO));
        search.on_progress(move |progress| {
            let mut line = json!({"progress": format!("depth {} · {}", progress.depth, facts(progress))});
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

    /// The best solution that the limits allow and whether it is shortest, or the result that says why there is none.
    fn best(&self, puzzle: &Puzzle) -> Result<Result<(bool, Vec<Move>), Value>, Error> {
        let report = self.search(puzzle).solve()?;
        Ok(match report.outcome {
            Outcome::Optimal(solution) => Ok((true, solution.moves().to_vec())),
            Outcome::Feasible { solution, .. } => Ok((false, solution.moves().to_vec())),
            Outcome::Unsolvable => Err(unsolvable()),
            Outcome::Stopped { limit, lower_bound, .. } => {
                let bound = length(lower_bound, puzzle.metric());
                let known = match &report.stats.fault {
                    Some(fault) => format!(", because {fault}"),
                    None if lower_bound == 0 => String::new(),
                    None => format!(". A solution takes at least {bound}"),
                };
                let message = format!("The search {}{known}.", stop_reason(limit));
                Err(json!({"status": "limit", "message": message}))
            }
        })
    }

    fn solve(&self, puzzle: &Puzzle) -> Result<Value, Error> {
        Ok(self
            .best(puzzle)?
            .map_or_else(|result| result, |(is_optimal, moves)| solution(puzzle, is_optimal, &moves)))
    }

    fn hint(&self, Game { puzzle, position, .. }: &Game) -> Result<Value, Error> {
        let (is_optimal, next, left) = match self.hints(puzzle)?.map(|hints| hints.at(position)) {
            _ if position.is_solved(puzzle) => {
                return Ok(json!({"status": "optimal", "message": "It is solved."}));
            }
            Some(Hint::Play { next, moves_left, .. }) => (true, next, moves_left),
            Some(_) => return Ok(unsolvable()),
            None => match self.best(&puzzle.starting_from(position))? {
                Ok((is_optimal, moves)) => (is_optimal, moves[0].clone(), moves.len()),
                Err(result) => return Ok(result),
            },
        };
        let message =
            format!("Play {next}. From here it takes {}.", claim(is_optimal, &length(left, puzzle.metric())));
        Ok(json!({
            "status": status(is_optimal),
            "message": message,
            "piece": puzzle.piece_index(&next.piece),
            "path": next.letters(),
            "moves_left": left,
        }))
    }

    fn hints(&self, puzzle: &Puzzle) -> Result<Option<Hints>, Error> {
        let last = || self.solver.last_hints.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, hints)) = last().as_ref().filter(|(known, _)| known == puzzle) {
            return Ok(hints.clone());
        }
        let time = HINTS_TIME.min(self.solver.timeout / 2);
        let memory = HINTS_MEMORY.min(self.solver.memory);
        let answer = self.search(puzzle).timeout(time).memory(memory).hints()?.answer;
        if !matches!(answer, Err(Limit::Interrupt)) {
            *last() = Some((puzzle.clone(), answer.clone().ok()));
        }
        Ok(answer.ok())
    }
}

fn solution(puzzle: &Puzzle, is_optimal: bool, moves: &[Move]) -> Value {
    let message = claim(is_optimal, &length(moves.len(), puzzle.metric()));
    json!({"status": status(is_optimal), "message": message, "film": film(puzzle, moves)})
}

fn unsolvable() -> Value {
    json!({"status": "unsolvable", "message": "There is no solution."})
}

fn status(is_optimal: bool) -> &'static str {
    if is_optimal { "optimal" } else { "feasible" }
}
