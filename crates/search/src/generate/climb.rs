//! Hill climbing on the length of the shortest solution.
//!
//! A climb starts from a solved position. Each step moves a few pieces, searches the whole component of the result,
//! and goes to the hardest position there if that is no easier. In a component too large for that, it steps to a
//! far position and solves it. With doors it starts anywhere, solves each step, and climbs on the idle moves.

use std::ops::RangeInclusive;

use fastrand::Rng;
use slidebox_core::Puzzle;
use slidebox_core::engine::mix;

use super::mutation::Mutator;
use super::prover::Prover;
use super::{Level, LevelRequest, hardness};
use crate::error::Halting;
use crate::survey::sample::Component;

/// A climb ends after this many steps without a gain. One that takes a proof counts as several.
const PATIENCE: usize = 240;
const PROOF: usize = 24;
/// With doors every step takes a brief proof, and many short climbs give levels that differ more.
const PATIENCE_WITH_DOORS: usize = 64;
/// The most positions of a component that a step looks at.
const MOST_POSITIONS: u64 = 1 << 18;
/// Most steps look at no more than this, or a few times the current component: large ones are seldom hard.
const USUAL_POSITIONS: u64 = 1 << 12;
/// The most positions that are counted of a level with doors, where they have many more moves.
const MOST_WITH_DOORS: u64 = 1 << 12;

pub struct Climber<'a> {
    request: &'a LevelRequest,
    prover: &'a Prover<'a>,
    mutator: Mutator<'a>,
}

struct Candidate {
    puzzle: Puzzle,
    length: usize,
    /// The size of its component and a solved position there, unless it is large.
    component: Option<(u64, Puzzle)>,
}

impl<'a> Climber<'a> {
    pub fn new(puzzle: &'a Puzzle, request: &'a LevelRequest, prover: &'a Prover<'a>) -> Self {
        Self { request, prover, mutator: Mutator::new(puzzle, request.vary) }
    }

    /// Adds one level with one of these `lengths`, or without any a level for each gain. It also adds those on the way
    /// whose length `is_wanted`.
    pub fn climb(
        &self,
        number: usize,
        lengths: Option<&RangeInclusive<usize>>,
        is_wanted: &dyn Fn(usize) -> bool,
        levels: &mut Vec<Level>,
    ) -> Halting<()> {
        let rng = &mut Rng::with_seed(mix(self.request.seed) ^ mix(!(number as u64)));
        let (least, aim) = match lengths.cloned().map(RangeInclusive::into_inner) {
            None => (1, usize::MAX),
            Some((least, most)) if most < least.max(1) => return Ok(()),
            Some((least, usize::MAX)) => (least.max(1), usize::MAX),
            Some((least, most)) => (least.max(1), rng.usize(least.max(1)..=most)),
        };
        if self.mutator.has_doors() {
            return self.climb_with_doors(least..=aim, rng, levels);
        }
        let (mut current, mut idle) = (None::<Candidate>, 0);
        while idle < PATIENCE {
            idle += 1;
            let Some(next) = self.step(current.as_ref(), aim, rng)? else { continue };
            let length = current.as_ref().map_or(0, |current| current.length);
            idle += if next.component.is_none() { PROOF } else { 0 };
            idle = if next.length > length { 0 } else { idle };
            // Where the pieces are fixed, one of the same length may be minimal though the last was not.
            let has_arrived = |levels: &[Level]| levels.last().is_some_and(|level| level.length >= least);
            let is_retry = next.length == length && length >= least && !has_arrived(levels);
            if is_retry || next.length > length && (next.length >= least || is_wanted(next.length)) {
                levels.extend(self.finish(&next)?);
                if lengths.is_some() && has_arrived(levels) {
                    break;
                }
            }
            current = if next.length >= length { Some(next) } else { current };
        }
        Ok(())
    }

    /// Adds the hardest level that it finds with one of these `lengths`, or if none were asked for a level for each gain.
    fn climb_with_doors(
        &self,
        lengths: RangeInclusive<usize>,
        rng: &mut Rng,
        levels: &mut Vec<Level>,
    ) -> Halting<()> {
        let score = |it: &Candidate| (it.length.min(*lengths.start()), hardness(&it.puzzle, it.length));
        let mut current = None::<Candidate>;
        let mut steps_left = PATIENCE_WITH_DOORS;
        while steps_left > 0 {
            steps_left -= 1;
            let puzzle = match &current {
                Some(current) => self.mutator.mutated(&current.puzzle, rng),
                None => self.mutator.solved(rng),
            };
            let Some(puzzle) = puzzle else { continue };
            let Some(length) = self.prover.solve(&puzzle)?.map(|solution| solution.length()) else {
                continue;
            };
            let next = Candidate { puzzle, length, component: None };
            let to_beat = current.as_ref().map(score);
            if length > *lengths.end() || Some(score(&next)) < to_beat {
                continue;
            }
            if Some(score(&next)) > to_beat {
                steps_left = PATIENCE_WITH_DOORS;
                if let Some(level) = self.finish(&next)?.filter(|level| lengths.contains(&level.length)) {
                    levels.retain(|_| self.request.lengths.is_none());
                    levels.push(level);
                }
            }
            current = Some(next);
        }
        Ok(())
    }

    /// A neighbour of `current`, of length `aim` at most.
    fn step(&self, current: Option<&Candidate>, aim: usize, rng: &mut Rng) -> Halting<Option<Candidate>> {
        self.prover.resources.stop.poll()?;
        let (puzzle, reach) = match current {
            None => (self.mutator.solved(rng), (MOST_POSITIONS, true)),
            Some(Candidate { puzzle, component: None, .. }) if rng.bool() => {
                (Some(puzzle.clone()), (MOST_POSITIONS, true))
            }
            Some(Candidate { puzzle, component: None, .. }) => {
                (self.mutator.mutated(puzzle, rng), (MOST_POSITIONS, false))
            }
            Some(Candidate { puzzle, component: Some((positions, solved)), .. }) => {
                let usual = (4 * positions).clamp(USUAL_POSITIONS, MOST_POSITIONS);
                let most = if rng.u8(..16) == 0 { MOST_POSITIONS } else { usual };
                (self.mutator.mutated(if rng.bool() { puzzle } else { solved }, rng), (most, false))
            }
        };
        let Some(puzzle) = puzzle else { return Ok(None) };
        Ok(match self.prover.explore(&puzzle, reach, aim, rng.u64(..))? {
            Component::Whole { positions, finished, drawn, length } => {
                let component = Some((positions, puzzle.starting_from(&finished)));
                Some(Candidate { puzzle: puzzle.starting_from(&drawn), length, component })
            }
            Component::Large { far } if reach.0 == MOST_POSITIONS => {
                self.proven(&puzzle.starting_from(&far), aim)?
            }
            Component::Large { .. } | Component::Unsolved => None,
        })
    }

    /// The puzzle, or the position on its solution that is `aim` from the end.
    fn proven(&self, puzzle: &Puzzle, aim: usize) -> Halting<Option<Candidate>> {
        Ok(self.prover.solve(puzzle)?.and_then(|solution| {
            let length = solution.length().min(aim);
            let replay = puzzle.verify(&solution.moves()[..solution.length() - length]).ok()?;
            Some(Candidate { puzzle: puzzle.starting_from(replay.position()), length, component: None })
        }))
    }

    fn finish(&self, Candidate { puzzle, length, component }: &Candidate) -> Halting<Option<Level>> {
        let most_positions = if puzzle.has_doors() {
            Some(MOST_WITH_DOORS)
        } else {
            component.as_ref().map(|_| 16 * MOST_POSITIONS)
        };
        let level = match self.request {
            LevelRequest { minimal: false, .. } => Some(puzzle.clone()),
            LevelRequest { vary: true, .. } => self.prover.minimize(puzzle, *length)?,
            _ => self.prover.is_minimal(puzzle, *length)?.then(|| puzzle.clone()),
        };
        level.map(|puzzle| self.prover.measure(puzzle, most_positions)).transpose()
    }
}
