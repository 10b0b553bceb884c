//! The searches that a job makes of its candidates: each on one thread, in its share of the memory.

use std::num::NonZeroUsize;

use slidebox_core::{Piece, Puzzle};

use super::mutation::{Draft, is_goal_piece, with_pieces};
use super::{Level, hardness};
use crate::error::{Halt, Halting};
use crate::store::Resources;
use crate::survey::sample::Component;
use crate::{Cancel, Error, HeuristicCache, Limit, Report, Search, Solution, Solutions, Survey};

/// A candidate with doors is dropped if its proof takes more work than this, which is some hundredths of a second.
const MOST_WORK: u64 = 1 << 19;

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

    /// A shortest solution, if there is any, and with doors if it is quick to prove.
    pub fn solve(&self, puzzle: &Puzzle) -> Halting<Option<Solution>> {
        let search = self.search(puzzle)?;
        let search = if puzzle.has_doors() { search.effort(MOST_WORK) } else { search };
        match self.proof(search.solve()) {
            Err(Halt::Limit(Limit::Effort)) => Ok(None),
            solution => solution,
        }
    }

    /// The level that a puzzle makes, once it has been solved. Its positions are counted up to `most_positions`, if that is given.
    pub fn measure(&self, puzzle: Puzzle, most_positions: Option<u64>) -> Halting<Level> {
        let positions = most_positions.map(|most| self.answer(self.search(&puzzle)?.component_size(most)));
        let positions = positions.transpose()?.flatten();
        // Pieces can leave in so many orders that counting those takes far longer than the proof.
        let is_counted = !puzzle.has_doors() || positions.is_some();
        let all = if is_counted { self.proof(self.search(&puzzle)?.solve_all())? } else { None };
        let solution = match &all {
            Some(all) => all.first(),
            None => self.solve(&puzzle)?.expect("a candidate has a solution"),
        };
        Ok(Level {
            length: solution.length(),
            idle_moves: puzzle.has_doors().then(|| hardness(&puzzle, solution.length())),
            solutions: all.as_ref().map(Solutions::count),
            distinct: all.as_ref().and_then(Solutions::count_distinct_briefly),
            solution,
            positions,
            puzzle,
        })
    }

    /// Whether taking away any piece but a goal piece would leave a puzzle less hard than this one, of `length`.
    pub fn is_minimal(&self, puzzle: &Puzzle, length: usize) -> Halting<bool> {
        for piece in puzzle.pieces().iter().filter(|piece| !is_goal_piece(puzzle, piece)) {
            if self
                .without(puzzle, piece)?
                .is_none_or(|(fewer, other)| hardness(&fewer, other) >= hardness(puzzle, length))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The puzzle without the pieces that make it no harder, if that makes it minimal.
    pub fn minimize(&self, puzzle: &Puzzle, length: usize) -> Halting<Option<Puzzle>> {
        let is_as_hard =
            |(fewer, other): &(Puzzle, usize)| hardness(fewer, *other) == hardness(puzzle, length);
        let mut kept = (puzzle.clone(), length);
        let mut has_stand_ins = false;
        for piece in puzzle.pieces().iter().filter(|piece| !is_goal_piece(puzzle, piece)) {
            has_stand_ins |= piece.passes_gates();
            kept = self.without(&kept.0, piece)?.filter(is_as_hard).unwrap_or(kept);
        }
        // Without an obstacle no solution is longer, so one pass is enough. Without a stand-in it may be.
        Ok((!has_stand_ins || self.is_minimal(&kept.0, kept.1)?).then_some(kept.0))
    }

    /// The puzzle without a piece, and its length if it has one.
    fn without(&self, puzzle: &Puzzle, gone: &Piece) -> Halting<Option<(Puzzle, usize)>> {
        let others = puzzle.pieces().iter().filter(|piece| piece.label() != gone.label());
        let Some(fewer) = with_pieces(puzzle, others.map(|piece| Draft::of(puzzle, piece))) else {
            return Ok(None);
        };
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
