//! One shortest solution, all of them, or one for each of many puzzles.

use std::sync::Arc;

use pyo3::exceptions::PyRuntimeWarning;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use slidebox_core::Move;
use slidebox_search::text::{claim, length};
use slidebox_search::{BigUint, IntoSolutions, Outcome, Report};

use crate::options::Options;
use crate::puzzle::Puzzle;
use crate::wording::{describe, invalid};

/// A solution, or the reason that there is none.
#[pyclass(frozen, module = "slidebox")]
#[derive(Clone)]
pub struct Solution {
    /// "optimal" if it is proven shortest, "feasible" if it is not, "unsolvable", or "limit".
    #[pyo3(get)]
    status: &'static str,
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
    puzzle: Arc<slidebox_core::Puzzle>,
    found: Option<slidebox_search::Solution>,
}

impl Solution {
    fn new<T>(
        puzzle: slidebox_core::Puzzle,
        report: &Report<T>,
        first: impl Fn(&T) -> slidebox_search::Solution,
    ) -> Self {
        let (status, found, lower_bound) = match &report.outcome {
            Outcome::Optimal(found) => ("optimal", Some(first(found)), None),
            Outcome::Feasible { solution, lower_bound, .. } => {
                ("feasible", Some(solution.clone()), Some(*lower_bound))
            }
            Outcome::Unsolvable => ("unsolvable", None, None),
            Outcome::Stopped { lower_bound, .. } => ("limit", None, Some(*lower_bound)),
        };
        Self {
            status,
            reason: report.outcome.limit().map(|limit| limit.to_string()),
            lower_bound: lower_bound.or(found.as_ref().map(slidebox_search::Solution::length)),
            visited: report.stats.visited,
            seconds: report.stats.elapsed.as_secs_f64(),
            puzzle: Arc::new(puzzle),
            found,
        }
    }
}

#[pymethods]
impl Solution {
    /// The number of moves, if there is a solution.
    #[getter]
    fn length(&self) -> Option<usize> {
        self.found.as_ref().map(slidebox_search::Solution::length)
    }

    /// The moves, such as "g:DL", if there is a solution.
    #[getter]
    fn moves(&self) -> Option<Vec<String>> {
        Some(self.found.as_ref()?.moves().iter().map(Move::to_string).collect())
    }

    /// What counts as one move.
    #[getter]
    fn metric(&self) -> &str {
        self.puzzle.metric().name()
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        describe(this, &["status", "length", "metric", "reason"])
    }

    #[pyo3(name = "_repr_svg_")]
    fn picture(&self) -> Option<String> {
        let puzzle = &self.puzzle;
        let moves = self.found.as_ref()?.moves();
        let summary = claim(self.status == "optimal", &length(moves.len(), puzzle.metric()));
        Some(slidebox_draw::animation(puzzle.name().unwrap_or_default(), &summary, puzzle, moves))
    }
}

/// Finds a shortest solution. At a limit it gives the best that it has found.
#[pyfunction]
#[pyo3(signature = (puzzle, **options))]
pub fn solve(py: Python, puzzle: &Puzzle, options: Option<&Bound<PyDict>>) -> PyResult<Solution> {
    let options = Options::new(options)?;
    let puzzle = options.puzzle(puzzle);
    let report = options.run(py, |search| search(&puzzle).solve())?;
    Ok(Solution::new(puzzle, &report, Clone::clone))
}

/// Solves many puzzles on all cores, sharing their tables. `timeout` is for each.
#[pyfunction]
#[pyo3(signature = (puzzles, **options))]
pub fn solve_batch(
    py: Python,
    puzzles: &Bound<PyAny>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Vec<Solution>> {
    let options = Options::new(options)?.sharing_tables();
    let puzzles = puzzles.try_iter()?.map(|puzzle| Ok(options.puzzle(puzzle?.cast::<Puzzle>()?.get())));
    let puzzles: Vec<_> = puzzles.collect::<PyResult<_>>()?;
    if let Some(index) = puzzles.iter().position(|puzzle| puzzle.objective().is_none()) {
        return Err(invalid(format!("puzzles[{index}]: {}", slidebox_search::Error::NoObjective)));
    }
    let reports = options.run(py, |search| {
        slidebox_search::batch::solve_batch(&puzzles.iter().map(search).collect::<Vec<_>>())
    })?;
    Ok(puzzles
        .into_iter()
        .zip(reports)
        .map(|(puzzle, report)| Solution::new(puzzle, &report, Clone::clone))
        .collect())
}

/// An iterator over every shortest solution, each made when it is asked for.
#[pyclass(module = "slidebox")]
pub struct Solutions {
    /// As for a `Solution`. Unless it is "optimal" there is nothing to list.
    #[pyo3(get)]
    status: &'static str,
    /// The limit that was reached.
    #[pyo3(get)]
    reason: Option<String>,
    /// How many there are, unless a limit was reached.
    #[pyo3(get)]
    total: Option<BigUint>,
    first: Solution,
    rest: Option<IntoSolutions>,
}

#[pymethods]
impl Solutions {
    fn __iter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    fn __next__(&mut self, py: Python) -> PyResult<Option<Solution>> {
        if self.total.is_none() {
            let message =
                c"a limit was reached, so no solutions are listed; that does not show that there are none";
            PyErr::warn(py, &py.get_type::<PyRuntimeWarning>(), message, 1)?;
        }
        // `list` of billions would otherwise never hear Ctrl-C.
        py.check_signals()?;
        let next = self.rest.as_mut().and_then(Iterator::next);
        Ok(next.map(|found| Solution { found: Some(found), ..self.first.clone() }))
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        describe(this, &["status", "total", "reason"])
    }
}

/// Finds every shortest solution, in a form that can be counted and listed at any size.
#[pyfunction]
#[pyo3(signature = (puzzle, **options))]
pub fn solutions(py: Python, puzzle: &Puzzle, options: Option<&Bound<PyDict>>) -> PyResult<Solutions> {
    let options = Options::new(options)?;
    let puzzle = options.puzzle(puzzle);
    let report = options.run(py, |search| search(&puzzle).solve_all())?;
    let first = Solution { found: None, ..Solution::new(puzzle, &report, slidebox_search::Solutions::first) };
    let (status, total, rest) = match report.outcome {
        Outcome::Optimal(all) => (first.status, Some(all.count()), Some(all.into_iter())),
        Outcome::Unsolvable => (first.status, Some(BigUint::ZERO), None),
        _ => ("limit", None, None),
    };
    Ok(Solutions { status, reason: first.reason.clone(), total, first, rest })
}
