//! Hill climbing on the length of the shortest solution.
//!
//! A climb starts from a solved position. Each step moves a few pieces, searches the whole component of the result,
//! and goes to the hardest position there if that is no easier. In a component too large for that, it steps to a
//! far position and solves it. With doors it starts anywhere, solves each step, and climbs on the idle moves.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use fastrand::Rng;
use slidebox_bfs::Halting;
use slidebox_bfs::runtime::{Budget, Lease};
use slidebox_core::Puzzle;
use slidebox_core::engine::{Board, mix};

use super::drawing::{Component, Reach};
use super::mutation::Mutator;
use super::prover::Prover;
use super::{Level, LevelRequest, hardness};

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

/// What all the climbs of one request share.
pub struct Climber<'a> {
    request: &'a LevelRequest,
    mutator: Mutator<'a>,
    _lease: Lease,
}

/// One climb.
struct Climb<'a, 'b> {
    request: &'a LevelRequest,
    mutator: &'a Mutator<'a>,
    prover: &'a Prover<'b>,
    rng: Rng,
    /// The least length that ends it, and the greatest that it steps to.
    least: usize,
    aim: usize,
    levels: &'a mut Vec<Level>,
}

struct Candidate {
    puzzle: Puzzle,
    length: usize,
    /// The size of its component and a solved position there, unless it is large.
    component: Option<(u64, Puzzle)>,
}

impl<'a> Climber<'a> {
    pub fn new(puzzle: &'a Puzzle, request: &'a LevelRequest, memory: &Budget) -> Halting<Self> {
        // The mutator has the placements, and their cells once more.
        let lease = memory.reserve(2 * Board::most_bytes(puzzle))?;
        Ok(Self { request, mutator: Mutator::new(puzzle, request.vary), _lease: lease })
    }

    /// Adds one level with one of these `lengths`, or without any a level for each gain. It also adds those on the way
    /// whose length `is_wanted`.
    pub fn climb(
        &self,
        number: usize,
        lengths: Option<&RangeInclusive<usize>>,
        is_wanted: &dyn Fn(usize) -> bool,
        prover: &Prover,
        levels: &mut Vec<Level>,
    ) -> Halting<()> {
        let Self { request, mutator, .. } = self;
        let mut rng = Rng::with_seed(mix(request.seed) ^ mix(!(number as u64)));
        let least = lengths.map_or(1, |lengths| *lengths.start()).max(1);
        let most = lengths.map_or(usize::MAX, |lengths| *lengths.end());
        if most < least {
            return Ok(());
        }
        let aim = if most == usize::MAX { most } else { rng.usize(least..=most) };
        let mut climb = Climb { request, mutator, prover, rng, least, aim, levels };
        if mutator.has_doors() { climb.run_with_doors() } else { climb.run(is_wanted) }
    }
}

impl Climb<'_, '_> {
    fn run(&mut self, is_wanted: &dyn Fn(usize) -> bool) -> Halting<()> {
        let mut current = None::<Candidate>;
        let mut idle_steps = 0;
        while idle_steps < PATIENCE {
            idle_steps += 1;
            let Some(next) = self.step(current.as_ref())? else { continue };
            if next.component.is_none() {
                idle_steps += PROOF;
            }
            let is_level = match next.length.cmp(&current.as_ref().map_or(0, |current| current.length)) {
                Ordering::Less => continue,
                // Where the pieces are fixed, one of the same length may be minimal though the last was not.
                Ordering::Equal => next.length >= self.least && !self.has_arrived(),
                Ordering::Greater => {
                    idle_steps = 0;
                    next.length >= self.least || is_wanted(next.length)
                }
            };
            if is_level {
                self.levels.extend(self.finish(&next)?);
            }
            if self.request.lengths.is_some() && self.has_arrived() {
                break;
            }
            current = Some(next);
        }
        Ok(())
    }

    fn has_arrived(&self) -> bool {
        self.levels.last().is_some_and(|level| level.length >= self.least)
    }

    /// Adds the hardest level that it finds of the lengths asked for, or if none were a level for each gain.
    fn run_with_doors(&mut self) -> Halting<()> {
        let lengths = self.least..=self.aim;
        let score = |it: &Candidate| (it.length.min(*lengths.start()), hardness(&it.puzzle, it.length));
        let mut current = None::<Candidate>;
        let mut idle_steps = 0;
        while idle_steps < PATIENCE_WITH_DOORS {
            idle_steps += 1;
            let puzzle = match &current {
                Some(current) => self.mutator.mutated(&current.puzzle, &mut self.rng),
                None => self.mutator.solved(&mut self.rng),
            };
            let Some(puzzle) = puzzle else { continue };
            let Some(solution) = self.prover.solve(&puzzle)? else { continue };
            let next = Candidate { puzzle, length: solution.length(), component: None };
            let gain = Some(score(&next)).cmp(&current.as_ref().map(score));
            if next.length > self.aim || gain.is_lt() {
                continue;
            }
            if gain.is_gt() {
                idle_steps = 0;
                if let Some(level) = self.finish(&next)?.filter(|level| lengths.contains(&level.length)) {
                    self.levels.retain(|_| self.request.lengths.is_none());
                    self.levels.push(level);
                }
            }
            current = Some(next);
        }
        Ok(())
    }

    /// The hardest position, up to the aim, of a component near that of `current`.
    fn step(&mut self, current: Option<&Candidate>) -> Halting<Option<Candidate>> {
        self.prover.poll()?;
        let Some((puzzle, reach)) = self.propose(current) else { return Ok(None) };
        Ok(match self.prover.explore(&puzzle, reach, self.aim, self.rng.u64(..))? {
            Component::Whole { positions, finished, drawn, length } => {
                let component = Some((positions, puzzle.starting_from(&finished)));
                Some(Candidate { puzzle: puzzle.starting_from(&drawn), length, component })
            }
            Component::Large { far } if reach.most == MOST_POSITIONS => {
                self.proven(&puzzle.starting_from(&far))?
            }
            Component::Large { .. } | Component::Unsolved => None,
        })
    }

    /// Where the next step searches from, and how far.
    fn propose(&mut self, current: Option<&Candidate>) -> Option<(Puzzle, Reach)> {
        let Self { mutator, rng, .. } = self;
        let solvable = Reach { most: MOST_POSITIONS, is_solvable: true };
        let Some(Candidate { puzzle, component, .. }) = current else {
            return Some((mutator.solved(rng)?, solvable));
        };
        let (parent, most) = match component {
            None if rng.bool() => return Some((puzzle.clone(), solvable)),
            None => (puzzle, MOST_POSITIONS),
            Some((positions, solved)) => {
                let usual = (4 * positions).clamp(USUAL_POSITIONS, MOST_POSITIONS);
                let most = if rng.u8(..16) == 0 { MOST_POSITIONS } else { usual };
                (if rng.bool() { puzzle } else { solved }, most)
            }
        };
        Some((mutator.mutated(parent, rng)?, Reach { most, is_solvable: false }))
    }

    /// The puzzle, or the position on its solution that is the aim's length from the end.
    fn proven(&self, puzzle: &Puzzle) -> Halting<Option<Candidate>> {
        Ok(self.prover.solve(puzzle)?.and_then(|solution| {
            let length = solution.length().min(self.aim);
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
