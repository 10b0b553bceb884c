//! The searches of the package. `package/index.d.ts` documents their results.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Value, json};
use slidebox_search::{Level, LevelRequest, Limit, Listing, Outcome, Sample, Solution};
use wasm_bindgen::JsError;
use wasm_bindgen::prelude::wasm_bindgen;
use web_time::Instant;

use super::playing::{PositionHandle, PuzzleHandle, fault};
use super::running::Caller;
use crate::protocol::{parse, words};

/// A result with any items that it has. Each of those is its facts, and a handle.
#[wasm_bindgen(getter_with_clone)]
#[derive(Default)]
pub struct Answer {
    pub facts: String,
    puzzles: Vec<PuzzleHandle>,
    positions: Vec<PositionHandle>,
    listing: Option<Listing>,
}

#[wasm_bindgen]
impl Answer {
    pub fn take_puzzles(&mut self) -> Vec<PuzzleHandle> {
        std::mem::take(&mut self.puzzles)
    }

    pub fn take_positions(&mut self) -> Vec<PositionHandle> {
        std::mem::take(&mut self.positions)
    }

    /// The moves of the next solution, with spaces between them.
    pub fn next_solution(&mut self) -> Option<String> {
        let listing = self.listing.as_mut()?;
        listing.advance(&mut |_| Ok(())).ok()??;
        let moves = listing.numbers().iter().map(|&number| listing.vocabulary()[number].to_string());
        Some(moves.collect::<Vec<_>>().join(" "))
    }
}

impl From<Value> for Answer {
    fn from(facts: Value) -> Self {
        Self { facts: facts.to_string(), ..Self::default() }
    }
}

#[derive(Deserialize)]
struct Generation {
    n: Option<NonZeroUsize>,
    length: Option<(usize, Option<usize>)>,
    seed: Option<u64>,
    vary: Option<bool>,
    minimal: Option<bool>,
    pack: Option<bool>,
}

#[derive(Deserialize)]
struct Draw {
    n: Option<usize>,
    seed: Option<u64>,
}

#[derive(Deserialize)]
struct Counting {
    max_depth: Option<usize>,
}

#[derive(Deserialize)]
struct Listed {
    distinct: Option<bool>,
}

#[wasm_bindgen]
impl PuzzleHandle {
    pub fn solve(&self, caller: &Caller) -> Result<Answer, JsError> {
        let outcome = caller.run(|inquiry| inquiry.search(&self.puzzle).solve())?.outcome;
        let length = outcome.solution().map(Solution::length);
        Ok(Answer::from(json!({
            "status": outcome.status(),
            "length": length,
            "moves": outcome.solution().map(|solution| words(solution.moves())),
            "lower_bound": outcome.lower_bound().or(length),
            "reason": reason(outcome.limit()),
        })))
    }

    /// For a position of this puzzle, in any metric.
    pub fn hint(&self, position: &PositionHandle, caller: &Caller) -> Result<Answer, JsError> {
        let outcome = caller.run(|inquiry| inquiry.search(&self.puzzle).hint(&position.position))?.outcome;
        Ok(Answer::from(json!({
            "status": outcome.status(),
            "next": outcome.next().map(ToString::to_string),
            "moves_left": outcome.moves_left(),
            "best_moves": outcome.best_moves().map(words),
        })))
    }

    pub fn count(&self, options: &str, caller: &Caller) -> Result<Answer, JsError> {
        let Counting { max_depth } = parse(options.as_bytes()).map_err(fault)?;
        let count = caller.run(|inquiry| inquiry.search(&self.puzzle).count(max_depth))?;
        Ok(Answer::from(json!({
            "status": status(count.stopped),
            "reason": reason(count.stopped),
            "states": count.positions(),
            "depth": count.depth(),
            "layers": count.layers,
        })))
    }

    pub fn solutions(&self, options: &str, caller: &Caller) -> Result<Answer, JsError> {
        let is_distinct = parse::<Listed>(options.as_bytes()).map_err(fault)?.distinct.unwrap_or(false);
        let began = Instant::now();
        let limits = caller.limits();
        let within_limits = &mut |bytes| {
            let limit = (bytes > limits.memory).then_some(Limit::Memory);
            limit
                .or(limits.timeout.filter(|&time| began.elapsed() >= time).map(|_| Limit::Time))
                .map_or(Ok(()), Err)
        };
        let outcome = caller.run(|inquiry| inquiry.search(&self.puzzle).solve_all())?.outcome;
        let listing =
            if let Outcome::Optimal(all) = &outcome { Some(Listing::new(all, is_distinct)) } else { None };
        let total = match (&outcome, listing.clone().filter(|_| is_distinct)) {
            (_, Some(listing)) => listing.try_count(within_limits).map(|count| count.to_string()),
            (Outcome::Optimal(all), None) => Ok(all.count().to_string()),
            (outcome, None) => outcome.limit().map_or(Ok("0".to_owned()), Err),
        };
        let facts = json!({
            "status": if total.is_ok() { outcome.status() } else { "limit" },
            "reason": reason(total.as_ref().err().copied()),
            "total": total.ok(),
        });
        Ok(Answer { listing, ..facts.into() })
    }

    pub fn generate(&self, options: &str, caller: &Caller) -> Result<Answer, JsError> {
        let Generation { n, length, seed, vary, minimal, pack } = parse(options.as_bytes()).map_err(fault)?;
        let mut request = LevelRequest::default();
        request.count = n.unwrap_or(request.count);
        request.lengths = length.map(|(least, most)| least.max(1)..=most.unwrap_or(usize::MAX));
        request.seed = seed.unwrap_or(0);
        request.vary = vary.unwrap_or(false);
        request.minimal = minimal.unwrap_or(false);
        request.pack = pack.unwrap_or(false);
        if request.lengths.as_ref().is_some_and(std::ops::RangeInclusive::is_empty) {
            return Err(fault("length: the least is above the greatest"));
        }
        let mut puzzles = Vec::new();
        let mut items = Vec::new();
        let receive = |Level { puzzle, length, solution, solutions, positions, .. }| {
            puzzles.push(puzzle);
            let solutions = solutions.map(|count| count.to_string());
            items.push(json!({"length": length, "moves": words(solution.moves()), "solutions": solutions, "positions": positions}));
            ControlFlow::Continue(())
        };
        let limit =
            caller.run(|inquiry| inquiry.search(&self.puzzle).generate(&request, receive))?.answer.err();
        let status =
            if limit.is_none() && items.len() < request.count.get() { "unsolvable" } else { status(limit) };
        let facts = json!({"status": status, "reason": reason(limit), "items": items});
        Ok(Answer { puzzles: puzzles.into_iter().map(Self::from).collect(), ..facts.into() })
    }

    pub fn sample(&self, options: &str, caller: &Caller) -> Result<Answer, JsError> {
        /// About what one takes here, with its JSON.
        const BYTES: u64 = 2000;
        let Draw { n, seed } = parse(options.as_bytes()).map_err(fault)?;
        let wanted = n.unwrap_or(1);
        let count = wanted.min((caller.limits().memory / BYTES) as usize);
        let mut positions = Vec::new();
        let mut items = Vec::new();
        let receive = |Sample { position, length, best_moves, .. }| {
            positions.push(PositionHandle { puzzle: Rc::clone(&self.puzzle), position });
            items.push(json!({"length": length, "best_moves": words(&best_moves)}));
            ControlFlow::Continue(())
        };
        let survey =
            caller.run(|inquiry| inquiry.search(&self.puzzle).sample(count, seed.unwrap_or(0), receive))?;
        let limit = survey.answer.err().or((count < wanted).then_some(Limit::Memory));
        let facts = json!({"status": status(limit), "reason": reason(limit), "items": items});
        Ok(Answer { positions, ..facts.into() })
    }
}

fn status(limit: Option<Limit>) -> &'static str {
    if limit.is_some() { "limit" } else { "complete" }
}

fn reason(limit: Option<Limit>) -> Option<String> {
    limit.map(|limit| limit.to_string())
}
