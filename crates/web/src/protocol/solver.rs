//! What the page asks that needs a search.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde_json::{Value, json};
use slidebox_core::{Move, Puzzle};
use slidebox_search::text::{claim, facts, length, outlook, stop_reason, time_left};
use slidebox_search::{Cancel, Error, HeuristicCache, Hint, Hints, Limit, Outcome, Search};
use web_time::Instant;

use super::game::words;
use super::{Game, film, text};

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

#[derive(Clone, Copy)]
pub struct Limits {
    pub memory: u64,
    pub timeout: Duration,
}

/// Runs searches, and keeps their tables.
pub struct Solver {
    /// Those that the server gives each search.
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "each request there brings its own"))]
    pub(crate) limits: Limits,
    cache: HeuristicCache,
    /// The last puzzle that a hint was asked for, with its hints if they fit.
    last_hints: Mutex<Option<(Puzzle, Option<Hints>)>>,
}

/// One running question.
struct Inquiry<'a> {
    solver: &'a Solver,
    limits: Limits,
    cancel: Cancel,
    report: &'a (dyn Fn(Value) + Sync),
    began: Instant,
}

impl Solver {
    pub fn new(memory: u64, timeout: Duration) -> Self {
        Self {
            limits: Limits { memory, timeout },
            cache: HeuristicCache::new(),
            last_hints: Mutex::default(),
        }
    }

    /// The result. Progress goes to `report` on the way.
    pub(crate) fn answer(
        &self,
        limits: Limits,
        question: Question,
        game: &Game,
        cancel: Cancel,
        report: &(dyn Fn(Value) + Sync),
    ) -> Result<Value, String> {
        let inquiry = Inquiry { solver: self, limits, cancel, report, began: Instant::now() };
        let result = match question {
            Question::Solve => inquiry.solve(&game.puzzle),
            Question::Hint => inquiry.hint(game),
        };
        result.map(|result| game.with_reading(result)).map_err(text)
    }
}

impl Inquiry<'_> {
    fn search<'a>(&'a self, puzzle: &'a Puzzle) -> Search<'a> {
        let time = self.limits.timeout.saturating_sub(self.began.elapsed());
        let search = Search::new(puzzle)
            .memory(self.limits.memory)
            .disk(0)
            .cache(self.solver.cache.clone())
            .timeout(time)
            .cancel(self.cancel.clone());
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

    /// The best solution that the limits allow, if any, and a result that says what is known of it.
    fn best(&self, puzzle: &Puzzle) -> Result<(Option<Vec<Move>>, Value), Error> {
        let report = self.search(puzzle).solve()?;
        let mut result = match &report.outcome {
            Outcome::Optimal(best) => solution(puzzle, true, best.moves()),
            Outcome::Feasible { solution: best, .. } => solution(puzzle, false, best.moves()),
            Outcome::Unsolvable => unsolvable(),
            &Outcome::Stopped { limit, lower_bound, .. } => {
                let bound = length(lower_bound, puzzle.metric());
                let known = match &report.stats.fault {
                    Some(fault) => format!(", because {fault}"),
                    None if lower_bound == 0 => String::new(),
                    None => format!(". A solution takes at least {bound}"),
                };
                json!({"status": "limit", "message": format!("The search {}{known}.", stop_reason(limit))})
            }
        };
        if let Outcome::Feasible { lower_bound, .. } | Outcome::Stopped { lower_bound, .. } = report.outcome {
            result["lower_bound"] = lower_bound.into();
            result["reason"] = report.outcome.limit().map(|limit| limit.to_string()).into();
        }
        Ok((report.outcome.solution().map(|best| best.moves().to_vec()), result))
    }

    fn solve(&self, puzzle: &Puzzle) -> Result<Value, Error> {
        Ok(self.best(puzzle)?.1)
    }

    fn hint(&self, Game { puzzle, position, .. }: &Game) -> Result<Value, Error> {
        if position.is_solved(puzzle) {
            return Ok(json!({"status": "optimal", "message": "It is solved.", "moves_left": 0}));
        }
        let (next, left, known) = match self.hints(puzzle)?.map(|hints| hints.at(position)) {
            Some(Hint::Play { next, moves_left, .. }) => (next, moves_left, json!({"status": "optimal"})),
            Some(_) => return Ok(unsolvable()),
            None => match self.best(&puzzle.starting_from(position))? {
                (Some(moves), result) => (moves[0].clone(), moves.len(), result),
                (None, result) => return Ok(result),
            },
        };
        let claim = claim(known["status"] == "optimal", &length(left, puzzle.metric()));
        let mut hint = json!({
            "status": known["status"],
            "message": format!("Play {next}. From here it takes {claim}."),
            "next": next.to_string(),
            "moves_left": left,
        });
        for field in ["lower_bound", "reason"].into_iter().filter(|field| !known[field].is_null()) {
            hint[field] = known[field].clone();
        }
        Ok(hint)
    }

    fn hints(&self, puzzle: &Puzzle) -> Result<Option<Hints>, Error> {
        let last = || self.solver.last_hints.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, hints)) = last().as_ref().filter(|(known, _)| known == puzzle) {
            return Ok(hints.clone());
        }
        let time = HINTS_TIME.min(self.limits.timeout / 2);
        let memory = HINTS_MEMORY.min(self.limits.memory);
        let answer = self.search(puzzle).timeout(time).memory(memory).hints()?.answer;
        if !matches!(answer, Err(Limit::Interrupt)) {
            *last() = Some((puzzle.clone(), answer.clone().ok()));
        }
        Ok(answer.ok())
    }
}

fn solution(puzzle: &Puzzle, is_optimal: bool, moves: &[Move]) -> Value {
    let message = claim(is_optimal, &length(moves.len(), puzzle.metric()));
    json!({"status": status(is_optimal), "message": message, "length": moves.len(), "moves": words(moves), "film": film(puzzle, moves)})
}

fn unsolvable() -> Value {
    json!({"status": "unsolvable", "message": "There is no solution."})
}

fn status(is_optimal: bool) -> &'static str {
    if is_optimal { "optimal" } else { "feasible" }
}
