//! The Python module. Doc comments on what it exports are the docstrings, and `slidebox.pyi` has the types.
#![expect(clippy::needless_pass_by_value, reason = "PyO3 makes arguments and hands them over")]

mod counting;
mod designing;
mod game;
mod graph;
mod hinting;
mod options;
mod playing;
mod position;
mod puzzle;
mod reading;
mod record;
mod sampling;
mod solving;
mod wording;

use pyo3::prelude::*;

/// It serves only the module's own memory. A batch of small searches spends much of its time allocating.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A fast, exact solver for sliding-block puzzles.
///
/// Read a puzzle with `Puzzle.parse`, and then `solve`, `count` or `survey` it. Every search takes these keywords:
///
/// - `metric`: "steps", "slides" or "moves", in place of the puzzle's own
/// - `timeout`: seconds
/// - `memory`, `disk`: bytes, or text such as "500MB"
/// - `threads`: one a core by default
/// - `progress`: a function that is given a `Progress` about twenty times a second
/// - `cache`: a `Cache`, to share tables with other searches
/// - `algorithm`, `width`: as for the command
///
/// Reaching a limit is a result, whose `status` is "limit" or "feasible" and whose `reason` names the limit.
/// Searches release the GIL, and Ctrl-C stops them.
#[pymodule]
mod slidebox {
    #[pymodule_export]
    use crate::counting::{Count, count};
    #[pymodule_export]
    use crate::designing::{Level, Levels, Survey, generate, survey};
    #[pymodule_export]
    use crate::graph::{Graph, graph};
    #[pymodule_export]
    use crate::hinting::{Hint, Hints, hint, hints};
    #[pymodule_export]
    use crate::options::{Cache, Progress};
    #[pymodule_export]
    use crate::playing::{Verdict, verify};
    #[pymodule_export]
    use crate::position::Position;
    #[pymodule_export]
    use crate::puzzle::{Puzzle, boards, formats};
    #[pymodule_export]
    use crate::reading::BoardError;
    #[pymodule_export]
    use crate::sampling::{Hardest, Sample, Samples, hardest, sample};
    #[pymodule_export]
    use crate::solving::{Solution, Solutions, solutions, solve, solve_batch};
}
