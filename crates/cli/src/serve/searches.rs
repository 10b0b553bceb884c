//! Runs the page's searches, within limits, and streams what they find as lines of JSON.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use slidebox_core::{Move, Puzzle};
use slidebox_search::{Cancel, Error, Hint, Hints, Limit, Outcome, Search};
use tokio::sync::{Semaphore, mpsc};

use super::api::Game;
use crate::args::ServeArgs;
use crate::output::meter;
use crate::output::picture::Scene;
use crate::output::status::{Status, claim, stop_reason};
use crate::units;

const MOST_SEARCHES: usize = 2;
/// A space that takes more than this to tabulate gets a search for each hint.
const HINTS_TIME: Duration = Duration::from_secs(3);
const HINTS_MEMORY: u64 = 256 << 20;

#[derive(Clone, Copy)]
pub enum Question {
    Solve,
    Hint,
}

pub struct Searches {
    memory: u64,
    timeout: Duration,
    slots: Arc<Semaphore>,
    /// The last puzzle that a hint was asked for, with its hints if they fit.
    last_hints: Mutex<Option<(Puzzle, Option<Hints>)>>,
}

/// One running question.
struct Inquiry<'a> {
    searches: &'a Searches,
    cancel: Cancel,
    lines: &'a mpsc::Sender<Value>,
    began: Instant,
}

impl Searches {
    pub fn new(args: &ServeArgs) -> Self {
        Self {
            memory: args.memory,
            timeout: args.timeout,
            slots: Arc::new(Semaphore::new(MOST_SEARCHES)),
            last_hints: Mutex::default(),
        }
    }

    /// Lines of progress and then the result, or `None` if too many searches are running.
    pub fn start(
        self: &Arc<Self>,
        question: Question,
        game: Game,
        cancel: Cancel,
    ) -> Option<mpsc::Receiver<Value>> {
        let (slot, searches) = (Arc::clone(&self.slots).try_acquire_owned().ok()?, Arc::clone(self));
        let (lines, receiver) = mpsc::channel(8);
        tokio::task::spawn_blocking(move || {
            let inquiry = Inquiry { searches: &searches, cancel, lines: &lines, began: Instant::now() };
            let result = match question {
                Question::Solve => inquiry.solve(&game.puzzle),
                Question::Hint => inquiry.hint(&game),
            };
            drop(slot);
            let failure = |error: Error| json!({"status": "error", "message": error.to_string()});
            lines.blocking_send(result.unwrap_or_else(failure)).ok();
        });
        Some(receiver)
    }
}

impl Inquiry<'_> {
    fn search<'a>(&'a self, puzzle: &'a Puzzle) -> Search<'a> {
        let time = self.searches.timeout.saturating_sub(self.began.elapsed());
        let search = Search::new(puzzle)
            .memory(self.searches.memory)
            .disk(0)
            .timeout(time)
            .cancel(self.cancel.clone());
        // A report that a slow reader has no room for is not worth waiting to send.
        search.on_progress(|progress| {
            let facts = format!("depth {} · {}", progress.depth, meter::facts(progress));
            self.lines.try_send(json!({"progress": facts})).ok();
        })
    }

    /// The best solution that the limits allow, or the result that says why there is none.
    fn best(&self, puzzle: &Puzzle) -> Result<Result<(Status, Vec<Move>), Value>, Error> {
        Ok(match self.search(puzzle).solve()?.outcome {
            Outcome::Optimal(solution) => Ok((Status::Optimal, solution.moves().to_vec())),
            Outcome::Feasible { solution, .. } => Ok((Status::Feasible, solution.moves().to_vec())),
            Outcome::Unsolvable => Err(unsolvable()),
            Outcome::Stopped { limit, lower_bound, .. } => {
                let bound = units::length(lower_bound, puzzle.metric());
                let message =
                    format!("The search {}. A solution takes at least {bound}.", stop_reason(limit));
                Err(json!({"status": "limit", "message": message}))
            }
        })
    }

    fn solve(&self, puzzle: &Puzzle) -> Result<Value, Error> {
        Ok(self.best(puzzle)?.map_or_else(
            |result| result,
            |(status, moves)| {
                let message = claim(status, &units::length(moves.len(), puzzle.metric()));
                json!({"status": status.word(), "message": message, "film": Scene::new(puzzle).film(&moves)})
            },
        ))
    }

    fn hint(&self, Game { puzzle, position, .. }: &Game) -> Result<Value, Error> {
        let (status, next, left) = match self.hints(puzzle)?.map(|hints| hints.at(position)) {
            _ if position.is_solved(puzzle) => {
                return Ok(json!({"status": "optimal", "message": "It is solved."}));
            }
            Some(Hint::Play { next, moves_left, .. }) => (Status::Optimal, next, moves_left),
            Some(_) => return Ok(unsolvable()),
            None => match self.best(&puzzle.starting_from(position))? {
                Ok((status, moves)) => (status, moves[0].clone(), moves.len()),
                Err(result) => return Ok(result),
            },
        };
        let message = format!(
            "Play {next}. From here it takes {}.",
            claim(status, &units::length(left, puzzle.metric()))
        );
        Ok(json!({
            "status": status.word(),
            "message": message,
            "piece": puzzle.piece_index(&next.piece),
            "path": next.letters(),
            "moves_left": left,
        }))
    }

    fn hints(&self, puzzle: &Puzzle) -> Result<Option<Hints>, Error> {
        let last = || self.searches.last_hints.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, hints)) = last().as_ref().filter(|(known, _)| known == puzzle) {
            return Ok(hints.clone());
        }
        let (time, memory) =
            (HINTS_TIME.min(self.searches.timeout / 2), HINTS_MEMORY.min(self.searches.memory));
        let answer = self.search(puzzle).timeout(time).memory(memory).hints()?.answer;
        if !matches!(answer, Err(Limit::Interrupt)) {
            *last() = Some((puzzle.clone(), answer.clone().ok()));
        }
        Ok(answer.ok())
    }
}

fn unsolvable() -> Value {
    json!({"status": "unsolvable", "message": "There is no solution."})
}
