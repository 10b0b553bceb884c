//! Surveys of a set of pieces, and new levels.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use slidebox_search::{BigUint, LevelRequest};

use crate::options::Options;
use crate::puzzle::Puzzle;
use crate::record::{record, sequence};
use crate::wording::{ending, invalid};

/// What is known of all the arrangements of a puzzle's pieces. A limit leaves the later figures `None`.
#[pyclass(frozen, get_all, module = "slidebox")]
pub struct Survey {
    /// "complete" or "limit".
    status: String,
    /// The limit that was reached.
    reason: Option<String>,
    /// The ways to put every piece somewhere that it could reach on the empty board.
    arrangements: Option<BigUint>,
    /// The sets into which moves join them.
    components: Option<u64>,
    /// The number of arrangements in each of those, the largest first.
    component_sizes: Option<Vec<u32>>,
    /// How many can be solved, the solved ones included.
    solvable: Option<u64>,
    /// The greatest length of a shortest solution.
    length: Option<usize>,
    /// How many arrangements have it.
    ties: Option<u64>,
    /// One of them.
    hardest: Option<Py<Puzzle>>,
}

record!(
    Survey { status, reason, arrangements, components, component_sizes, solvable, length, ties, hardest },
    shows ["status", "arrangements", "components", "solvable", "length", "reason"]
);

/// Looks at every arrangement of the puzzle's pieces.
#[pyfunction]
#[pyo3(signature = (puzzle, **options))]
pub fn survey(py: Python, puzzle: &Puzzle, options: Option<&Bound<PyDict>>) -> PyResult<Survey> {
    let options = Options::new(options)?;
    let puzzle = options.puzzle(puzzle);
    let census = options.run(py, |search| search(&puzzle).survey())?;
    let (status, reason) = ending(census.stopped);
    let hardest = census.hardest.as_ref();
    Ok(Survey {
        status,
        reason,
        arrangements: census.arrangements,
        components: census.components,
        component_sizes: census.component_sizes,
        solvable: census.solvable,
        length: hardest.map(|it| it.length),
        ties: hardest.map(|it| it.ties),
        hardest: hardest
            .map(|it| Py::new(py, Puzzle::from(puzzle.starting_from(&it.position))))
            .transpose()?,
    })
}

/// A generated puzzle, with figures that tell how hard it is.
#[pyclass(frozen, get_all, module = "slidebox")]
pub struct Level {
    /// The puzzle.
    puzzle: Py<Puzzle>,
    /// The length of its shortest solution, which is proven.
    length: usize,
    /// The moves of one.
    moves: Vec<String>,
    /// How many of them differ by more than the order of their moves, where that is cheap to find.
    distinct: Option<u64>,
    /// With doors, how many moves of that solution let no piece out.
    idle_moves: Option<usize>,
    /// How many shortest solutions it has. With doors they are counted only if its positions are.
    solutions: Option<BigUint>,
    /// How many positions its start can reach, unless they were too many to count.
    positions: Option<u64>,
}

record!(
    Level { puzzle, length, moves, distinct, idle_moves, solutions, positions },
    shows ["length", "solutions", "positions"],
    {
        #[pyo3(name = "_repr_svg_")]
        fn picture(&self) -> String {
            self.puzzle.get().picture()
        }
    }
);

/// The levels that were found. It can be indexed and iterated over.
#[pyclass(frozen, module = "slidebox")]
pub struct Levels {
    /// "complete" if they are as many as were asked for, "unsolvable" if there are no more, or "limit".
    #[pyo3(get)]
    status: String,
    /// The limit that was reached.
    #[pyo3(get)]
    reason: Option<String>,
    /// For a pack, the least and the greatest length of each stretch that lacks levels.
    #[pyo3(get)]
    unfilled: Vec<(usize, usize)>,
    found: Py<PyList>,
}

sequence!(Levels { status, reason, unfilled, found });

/// Makes `n` distinct levels with the puzzle's walls, rules and goal.
///
/// `length` is the least and the greatest length, both included, with `None` for no greatest. Without it the
/// levels are the hardest found. `vary` lets all but the goal pieces change. `minimal` keeps only levels in which
/// every other piece adds to the length. `pack` spreads them evenly over `length`, in rising order and with no twins.
#[pyfunction]
#[pyo3(signature = (puzzle, n=1, *, length=None, seed=0, vary=false, minimal=false, pack=false, **options))]
#[expect(clippy::too_many_arguments, reason = "they are keywords")]
pub fn generate(
    puzzle: &Bound<Puzzle>,
    n: usize,
    length: Option<(usize, Option<usize>)>,
    seed: u64,
    vary: bool,
    minimal: bool,
    pack: bool,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Levels> {
    let py = puzzle.py();
    let puzzle = puzzle.get();
    let options = Options::new(options)?;
    let mut request = LevelRequest::default();
    request.count = NonZeroUsize::new(n).ok_or_else(|| invalid("n: ask for at least one level"))?;
    request.lengths = length.map(|(least, most)| least.max(1)..=most.unwrap_or(usize::MAX));
    request.seed = seed;
    request.vary = vary;
    request.minimal = minimal;
    request.pack = pack;
    if request.lengths.as_ref().is_some_and(std::ops::RangeInclusive::is_empty) {
        return Err(invalid("length: the least is above the greatest"));
    }
    let mut found = Vec::new();
    let survey = options.run(py, |search| {
        search(&options.puzzle(puzzle)).generate(&request, |level| {
            found.push(level);
            ControlFlow::Continue(())
        })
    })?;
    let (status, reason) = ending(survey.answer.err());
    let status = if reason.is_none() && found.len() < n { "unsolvable".to_owned() } else { status };
    let lengths: Vec<_> = found.iter().map(|level| level.length).collect();
    let unfilled = if pack { request.unfilled(&lengths) } else { Vec::new() };
    let unfilled = unfilled.into_iter().map(|(lengths, _)| lengths.into_inner()).collect();
    let levels = found.into_iter().map(|level| {
        let slidebox_search::Level {
            puzzle,
            length,
            solution,
            distinct,
            idle_moves,
            solutions,
            positions,
            ..
        } = level;
        let puzzle = Py::new(py, Puzzle::from(puzzle))?;
        let moves = solution.moves().iter().map(ToString::to_string).collect();
        Ok(Level { puzzle, length, moves, distinct, idle_moves, solutions, positions })
    });
    Ok(Levels {
        status,
        reason,
        unfilled,
        found: PyList::new(py, levels.collect::<PyResult<Vec<_>>>()?)?.unbind(),
    })
}
