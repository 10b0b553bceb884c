//! The searches that a job makes of its candidates: each on one thread, in its share of the memory.

use std::num::NonZeroUsize;

use slidebox_core::{Piece, Puzzle};

use super::Level;
use super::mutation::{is_goal_piece, with_pieces};
use crate::error::Halting;
use crate::store::Resources;
use crate::survey::sample::Component;
use crate::{Cancel, Error, HeuristicCache, Report, Search, Solution, Survey};

pub struct Prover<'a> {
    pub resources: Resources<'a>,
    /// Stops every job.
    pub cancel: Cancel,
    cache: HeuristicCache,
}

impl<'a> Prover<'a> {
    pub fn new(resources: Resources<'a>, cache: HeuristicCache) -> Self {
        Self { resources, cancel: Cancel::new(), cache }
    }

    /// See [`crate::survey::sample::component`].
    pub fn explore(
        &self,
        puzzle: &Puzzle,
        reach: (u64, bool),
        length: usize,
        seed: u64,
    ) -> Halting<Component> {
        self.answer(self.search(puzzle)?.sample_component(reach, length, seed))
    }

    /// A shortest solution, if there is any.
    pub fn solve(&self, puzzle: &Puzzle) -> Halting<Option<Solution>> {
        self.proof(self.search(puzzle)?.solve())
    }

    /// The level that a solvable puzzle makes. Its positions are counted up to `most_positions`, if that is given.
    pub fn measure(&self, puzzle: Puzzle, most_positions: Option<u64>) -> Halting<Level> {
        let solutions = self.proof(self.search(&puzzle)?.solve_all())?.expect("a candidate has a solution");
        let positions = most_positions.map(|most| self.answer(self.search(&puzzle)?.component_size(most)));
        let positions = positions.transpose()?.flatten();
        Ok(Level { length: solutions.length(), solutions: solutions.count(), positions, puzzle })
    }

    /// Whether taking away any piece but a goal piece would leave a solution shorter than `length`.
    pub fn is_minimal(&self, puzzle: &Puzzle, length: usize) -> Halting<bool> {
        for piece in puzzle.pieces().iter().filter(|piece| !is_goal_piece(puzzle, piece)) {
            if self.without(puzzle, piece)?.is_none_or(|(_, other)| other >= length) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The puzzle without the pieces that add nothing to its `length`, if that makes it minimal.
    pub fn minimize(&self, puzzle: &Puzzle, length: usize) -> Halting<Option<Puzzle>> {
        let (mut kept, mut has_stand_ins) = (puzzle.clone(), false);
        for piece in puzzle.pieces().iter().filter(|piece| !is_goal_piece(puzzle, piece)) {
            has_stand_ins |= piece.passes_gates();
            if let Some((fewer, _)) = self.without(&kept, piece)?.filter(|(_, other)| *other == length) {
                kept = fewer;
            }
        }
        // Without an obstacle no solution is longer, so one pass is enough. Without a stand-in it may be.
        Ok((!has_stand_ins || self.is_minimal(&kept, length)?).then_some(kept))
    }

    /// The puzzle without a piece, and its length if it has one.
    fn without(&self, puzzle: &Puzzle, gone: &Piece) -> Halting<Option<(Puzzle, usize)>> {
        let others = puzzle.pieces().iter().filter(|piece| piece.label() != gone.label());
        let Some(fewer) = with_pieces(puzzle, others.map(Into::into)) else { return Ok(None) };
        Ok(self.solve(&fewer)?.map(|solution| (fewer, solution.length())))
    }

    fn search<'b>(&'b self, puzzle: &'b Puzzle) -> Halting<Search<'b>> {
        let Resources { memory, stop, workers, .. } = self.resources;
        stop.poll()?;
        let cached = self.cache.bytes();
        let share = memory.limit().saturating_sub(memory.used() + cached) / workers.threads() as u64;
        let search = Search::new(puzzle).threads(NonZeroUsize::MIN).memory(share + cached).disk(0);
        Ok(search.cache(self.cache.clone()).cancel(self.cancel.clone()).on_progress(move |_| {
            if stop.poll().is_err() {
                self.cancel.cancel();
            }
        }))
    }

    fn answer<T>(&self, survey: Result<Survey<T>, Error>) -> Halting<T> {
        let Survey { answer, stats } = survey?;
        self.resources.monitor.add_visited(stats.visited);
        Ok(answer?)
    }

    fn proof<T>(&self, report: Result<Report<T>, Error>) -> Halting<Option<T>> {
        self.answer(report.map(|Report { outcome, stats }| Survey { answer: outcome.proof(), stats }))
    }
}
