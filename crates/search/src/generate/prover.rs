//! The searches that a job makes of its candidates, each in its share of the memory.

use slidebox_bfs::runtime::{Budget, Monitor, Peers, Stop, Workers};
use slidebox_bfs::store::Resources;
use slidebox_bfs::store::disk::Disk;
use slidebox_bfs::{Halt, Halting, Paths};
use slidebox_core::engine::Space;
use slidebox_core::{Piece, Puzzle};

use super::drawing::{self, Component, Reach};
use super::mutation::{Draft, is_goal_piece, with_pieces};
use super::{Level, hardness};
use crate::options::Strategy;
use crate::request::Request;
use crate::search::running::compile;
use crate::solve::solve;
use crate::tuning::Tuning;
use crate::{Cancel, HeuristicCache, Limit, Solution, Solutions};

/// A candidate with doors is dropped if its proof takes more work than this, which is some hundredths of a second.
const MOST_WORK: u64 = 1 << 19;

pub struct Prover<'a> {
    pub resources: Resources<'a>,
    /// The generator's, or one job's.
    stop: Stop<'a>,
    cache: HeuristicCache,
}

impl<'a> Prover<'a> {
    pub fn new(resources: Resources<'a>, cache: HeuristicCache) -> Self {
        Self { resources, stop: resources.stop.clone(), cache }
    }

    /// The same for one job, which `dismissal` ends.
    pub fn dismissed_by(&self, dismissal: Cancel) -> Self {
        Self { resources: self.resources, stop: self.stop.or(Some(dismissal)), cache: self.cache.clone() }
    }

    pub fn poll(&self) -> Halting<()> {
        self.stop.poll()
    }

    /// See [`drawing::component`].
    pub fn explore(&self, puzzle: &Puzzle, reach: Reach, length: usize, seed: u64) -> Halting<Component> {
        self.search(puzzle, |resources, space| drawing::component(resources, space, reach, length, seed))
    }

    /// A shortest solution, if there is any, and with doors if it is quick to prove.
    pub fn solve(&self, puzzle: &Puzzle) -> Halting<Option<Solution>> {
        match self.prove(puzzle, Paths::One, puzzle.has_doors().then_some(MOST_WORK)) {
            Err(Halt::Limit(Limit::Effort)) => Ok(None),
            solutions => Ok(solutions?.map(|solutions| solutions.first())),
        }
    }

    /// The level that a puzzle makes, once it has been solved. Its positions are counted up to `most_positions`, if that is given.
    pub fn measure(&self, puzzle: Puzzle, most_positions: Option<u64>) -> Halting<Level> {
        let (positions, all) = self.count(&puzzle, most_positions)?;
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

    /// Its positions and its shortest solutions, where those are to be counted.
    fn count(
        &self,
        puzzle: &Puzzle,
        most_positions: Option<u64>,
    ) -> Halting<(Option<u64>, Option<Solutions>)> {
        // Only a level whose positions are all counted can be read off a table, or the answer would depend on timing.
        let query = (most_positions == Some(u64::MAX)).then(|| self.cache.distances.query(puzzle));
        if let Some(query) = &query
            && let Some(entry) = self.in_share(|resources| query.entry(resources))?
        {
            return Ok((Some(entry.component_size()), entry.solutions()));
        }
        let count =
            |most| self.search(puzzle, |resources, space| drawing::component_size(resources, space, most));
        let positions = most_positions.map(count).transpose()?.flatten();
        query.iter().zip(positions).for_each(|(query, positions)| query.add_search(positions));
        // Pieces can leave in so many orders that counting those takes far longer than the proof.
        let is_counted = !puzzle.has_doors() || positions.is_some();
        Ok((positions, if is_counted { self.prove(puzzle, Paths::All, None)? } else { None }))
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

    fn prove(&self, puzzle: &Puzzle, paths: Paths, effort: Option<u64>) -> Halting<Option<Solutions>> {
        self.search(puzzle, |resources, space| {
            let strategy = Strategy { effort, ..Strategy::default() };
            let tuning = &Tuning::default();
            let peers = &Peers::new(None, resources.stop);
            let request = Request {
                space,
                paths,
                strategy,
                tuning,
                cache: Some(&self.cache.patterns),
                resources,
                peers,
            };
            Ok(solve(request)?.proof()?)
        })
    }

    fn search<T>(&self, puzzle: &Puzzle, work: impl FnOnce(Resources, &Space) -> Halting<T>) -> Halting<T> {
        self.in_share(|resources| {
            let (space, _tables) = compile(puzzle, resources.runtime())?;
            work(resources, &space)
        })
    }

    /// Does `work` with the generator's threads, and a budget and a monitor of its own.
    fn in_share<T>(&self, work: impl FnOnce(Resources) -> Halting<T>) -> Halting<T> {
        let Resources { memory, workers, monitor, settings, .. } = self.resources;
        self.poll()?;
        let cached = self.cache.bytes();
        let share = memory.limit().saturating_sub(memory.used() + cached) / workers.threads() as u64;
        let resources = Resources {
            memory: &Budget::new(Some(share + self.cache.patterns.bytes())),
            disk: &Disk::new(Some(0), None, None),
            stop: &self.stop,
            workers: &Workers::new(workers.pool, &self.stop, settings.positions_per_worker),
            monitor: &Monitor::new(),
            settings,
        };
        let result = work(resources);
        monitor.add_visited(resources.monitor.visited());
        result
    }
}
