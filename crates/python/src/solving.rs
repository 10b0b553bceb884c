//! One shortest solution, all of them, or one for each of many puzzles.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use slidebox_core::Move;
use slidebox_search::text::{claim, length};
use slidebox_search::{BigUint, HeuristicCache, Limit, Listing, Outcome, Report};

use crate::game::Game;
use crate::options::{Options, POLL};
use crate::puzzle::Puzzle;
use crate::record::record;
use crate::wording::{describe, invalid};

/// A solution, or the reason that there is none.
#[pyclass(frozen, module = "slidebox")]
pub struct Solution {
    /// "optimal" if it is proven shortest, "feasible" if it is not, "unsolvable", or "limit".
    #[pyo3(get)]
    status: String,
    /// The limit that was reached.
    #[pyo3(get)]
    reason: Option<String>,
    /// No solution is shorter than this.
    #[pyo3(get)]
    lower_bound: Option<usize>,
    /// The positions that the search found.
    #[pyo3(get)]
    visited: u64,
    /// The time that it took.
    #[pyo3(get)]
    seconds: f64,
    /// The moves, such as "g:DL", if there is a solution.
    #[pyo3(get)]
    moves: Option<Vec<String>>,
    puzzle: Py<Puzzle>,
}

impl Solution {
    fn new<T>(
        py: Python,
        puzzle: &Arc<Game>,
        report: &Report<T>,
        words_of: impl Fn(&T) -> Vec<String>,
    ) -> PyResult<Self> {
        let moves = match &report.outcome {
            Outcome::Optimal(found) => Some(words_of(found)),
            Outcome::Feasible { solution, .. } => Some(words(solution)),
            Outcome::Unsolvable | Outcome::Stopped { .. } => None,
        };
        Ok(Self {
            status: report.outcome.status().to_owned(),
            reason: report.outcome.limit().map(|limit| limit.to_string()),
            lower_bound: report.outcome.lower_bound().or(moves.as_ref().map(Vec::len)),
            visited: report.stats.visited,
            seconds: report.stats.elapsed.as_secs_f64(),
            moves,
            puzzle: Py::new(py, Puzzle::from(puzzle))?,
        })
    }

    /// Another solution of the same search.
    fn with(&self, py: Python, moves: Vec<String>) -> Self {
        Self {
            status: self.status.clone(),
            reason: self.reason.clone(),
            moves: Some(moves),
            puzzle: self.puzzle.clone_ref(py),
            ..*self
        }
    }
}

fn words(solution: &slidebox_search::Solution) -> Vec<String> {
    solution.moves().iter().map(Move::to_string).collect()
}

record!(
    Solution { status, reason, lower_bound, visited, seconds, moves, puzzle },
    shows ["status", "length", "metric", "reason"],
    {
        /// The number of moves, if there is a solution.
        #[getter]
        fn length(&self) -> Option<usize> {
            self.moves.as_ref().map(Vec::len)
        }

        /// What counts as one move.
        #[getter]
        fn metric(&self) -> &str {
            self.puzzle.get().inner.metric().name()
        }

        #[pyo3(name = "_repr_svg_")]
        fn picture(&self) -> Option<String> {
            let puzzle = &self.puzzle.get().inner;
            let moves: Vec<Move> = self.moves.as_ref()?.iter().map(|word| word.parse().ok()).collect::<Option<_>>()?;
            let summary = claim(self.status == "optimal", &length(moves.len(), puzzle.metric()));
            Some(slidebox_draw::animation(puzzle.name().unwrap_or_default(), &summary, puzzle, &moves))
        }
    }
);

/// Finds a shortest solution. At a limit it gives the best that it has found.
#[pyfunction]
#[pyo3(signature = (puzzle, **options))]
pub fn solve(py: Python, puzzle: &Puzzle, options: Option<&Bound<PyDict>>) -> PyResult<Solution> {
    let options = Options::new(options)?;
    let puzzle = options.puzzle(puzzle);
    let report = options.run(py, |search| search(&puzzle).solve())?;
    Solution::new(py, &puzzle, &report, words)
}

/// Solves many puzzles on all cores, sharing their tables. `timeout` is for each.
#[pyfunction]
#[pyo3(signature = (puzzles, **options))]
pub fn solve_batch(
    py: Python,
    puzzles: &Bound<PyAny>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Vec<Solution>> {
    let options = Options::new(options)?.sharing(&HeuristicCache::new());
    let puzzles = puzzles.try_iter()?.map(|puzzle| Ok(options.puzzle(puzzle?.cast::<Puzzle>()?.get())));
    let puzzles: Vec<_> = puzzles.collect::<PyResult<_>>()?;
    if let Some(index) = puzzles.iter().position(|puzzle| puzzle.objective().is_none()) {
        return Err(invalid(format!("puzzles[{index}]: {}", slidebox_search::Error::NoObjective)));
    }
    let reports = options.run(py, |search| {
        slidebox_search::batch::solve_batch(&puzzles.iter().map(|puzzle| search(puzzle)).collect::<Vec<_>>())
    })?;
    puzzles
        .into_iter()
        .zip(reports)
        .map(|(puzzle, report)| Solution::new(py, &puzzle, &report, words))
        .collect()
}

/// An iterator over every shortest solution, each made when it is asked for.
#[pyclass(frozen, module = "slidebox")]
pub struct Solutions {
    /// As for a `Solution`. If it is "limit", iterating raises `RuntimeError`.
    #[pyo3(get)]
    status: String,
    /// The limit that was reached.
    #[pyo3(get)]
    reason: Option<String>,
    /// How many there are, unless a limit was reached.
    #[pyo3(get)]
    total: Option<BigUint>,
    first: Solution,
    rest: Mutex<Option<Rest>>,
}

/// The solutions that have yet to be given.
struct Rest {
    listing: Listing,
    /// For each move of its vocabulary.
    words: Vec<String>,
}

impl Rest {
    fn new(all: &slidebox_search::Solutions, is_distinct: bool) -> Self {
        Self { listing: Listing::new(all, is_distinct), words: Vec::new() }
    }

    fn next(&mut self) -> Option<Vec<String>> {
        let Self { listing, words } = self;
        listing.advance(&mut |_| Ok(())).ok()??;
        words.extend(listing.vocabulary()[words.len()..].iter().map(Move::to_string));
        Some(listing.numbers().iter().map(|&number| words[number].clone()).collect())
    }
}

#[pymethods]
impl Solutions {
    fn __iter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Solution>> {
        if self.total.is_none() {
            return Err(PyRuntimeError::new_err(
                "a limit was reached before the solutions were known; raise it, or use `solve` for the best so far",
            ));
        }
        // `list` of billions would otherwise never hear Ctrl-C.
        py.check_signals()?;
        let next = py.detach(|| self.rest.lock().unwrap_or_else(PoisonError::into_inner).as_mut()?.next());
        Ok(next.map(|next| self.first.with(py, next)))
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        describe(this, &["status", "total", "reason"])
    }
}

/// Finds every shortest solution, in a form that can be counted and listed at any size.
///
/// With `distinct`, solutions that are the same moves in another order are taken as one.
#[pyfunction]
#[pyo3(signature = (puzzle, *, distinct=false, **options))]
pub fn solutions(
    py: Python,
    puzzle: &Puzzle,
    distinct: bool,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Solutions> {
    let began = Instant::now();
    let options = Options::new(options)?;
    let puzzle = options.puzzle(puzzle);
    let report = options.run(py, |search| search(&puzzle).solve_all())?;
    let first = Solution::new(py, &puzzle, &report, |all| words(&all.first()))?;
    let mut listing = Solutions {
        status: "limit".to_owned(),
        reason: first.reason.clone(),
        total: None,
        first,
        rest: Mutex::new(None),
    };
    match report.outcome {
        Outcome::Optimal(all) if distinct => match py.detach(|| count_distinct(&all, &options, began))? {
            Ok(total) => {
                listing.total = Some(total.into());
                listing.rest = Mutex::new(Some(Rest::new(&all, true)));
            }
            Err(limit) => listing.reason = Some(limit.to_string()),
        },
        Outcome::Optimal(all) => {
            listing.total = Some(py.detach(|| all.count()));
            listing.rest = Mutex::new(Some(Rest::new(&all, false)));
        }
        Outcome::Unsolvable => listing.total = Some(BigUint::ZERO),
        _ => {}
    }
    if listing.total.is_some() {
        listing.status.clone_from(&listing.first.status);
    }
    Ok(listing)
}

/// It has what is left of the limits of a search that `began` then. It takes the GIL only to hear of signals.
fn count_distinct(
    all: &slidebox_search::Solutions,
    options: &Options,
    began: Instant,
) -> PyResult<Result<u64, Limit>> {
    let budget = options.budget();
    let mut signal = Ok(());
    let mut polled = Instant::now();
    let count = Listing::new(all, true).try_count(&mut |bytes| {
        if polled.elapsed() >= POLL {
            Python::attach(|py| signal = py.check_signals());
            polled = Instant::now();
        }
        if signal.is_err() {
            Err(Limit::Interrupt)
        } else if options.timeout.is_some_and(|timeout| began.elapsed() >= timeout) {
            Err(Limit::Time)
        } else if bytes > budget {
            Err(Limit::Memory)
        } else {
            Ok(())
        }
    });
    signal.map(|()| count)
}
