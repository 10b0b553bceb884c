//! The graph of shortest solutions, which can be counted and listed without storing any of them.

use std::fmt;
use std::sync::Arc;

use hashbrown::HashMap;
use num_bigint::BigUint;
use slidebox_core::Move;
use slidebox_core::engine::{Atlas, Key, Shift, Space};

use super::trail::{Breadth, Trail};
use crate::context::Context;
use crate::error::Halting;

/// Moves that solve a puzzle, in its own labels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    moves: Vec<Move>,
}

impl Solution {
    /// The solution that a path makes, if it replays by the plain rules.
    pub(super) fn replayed(atlas: &Atlas, path: &[Shift]) -> Option<Self> {
        let moves = atlas.narrate(path.iter().copied())?;
        atlas.puzzle.verify(&moves).ok()?.is_solved().then_some(Self { moves })
    }

    /// The solution that a search has traced.
    pub(super) fn narrate(atlas: &Atlas, shifts: impl IntoIterator<Item = Shift>) -> Self {
        Self { moves: atlas.narrate(shifts).expect("a search makes only legal moves") }
    }

    /// The moves, each of which costs 1 in the puzzle's metric.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The number of moves.
    pub fn length(&self) -> usize {
        self.moves.len()
    }
}

/// Every shortest solution of a puzzle. There is at least one.
#[derive(Clone)]
pub struct Solutions {
    atlas: Arc<Atlas>,
    stages: Vec<Stage>,
}

/// The moves from the positions at one depth to those at the next. Every move leads on to the goal.
#[derive(Clone)]
struct Stage {
    /// The moves of position `n` are `moves[starts[n]..starts[n + 1]]`.
    starts: Vec<usize>,
    moves: Vec<(Shift, usize)>,
    destinations: usize,
}

impl Solutions {
    /// Follows the trail forward from the start. The trail may be folded; the solutions never are.
    pub(crate) fn along<K: Key>(
        context: &Context,
        space: &Space<K>,
        trail: &Trail<K>,
        breadth: Breadth,
    ) -> Halting<Self> {
        let mut unfolded = space.unfolded().expander();
        let (mut lease, mut bytes) = (context.memory.charge(0), 0);
        let (mut positions, mut neighbours) = (vec![space.start()], Vec::new());
        let mut stages = Vec::new();
        for wanted in &trail.stages[1..] {
            let mut stage = Stage { starts: vec![0], moves: Vec::new(), destinations: 0 };
            let mut numbers: HashMap<K, Option<usize>> =
                wanted.iter().flat_map(|&key| [(key, None), (space.image(key), None)]).collect();
            let mut reached = Vec::new();
            for &position in &positions {
                context.poll()?;
                unfolded.expand(&[position], &mut neighbours);
                for neighbour in neighbours.drain(..) {
                    let Some(number) = numbers.get_mut(&neighbour) else { continue };
                    let number = *number.get_or_insert_with(|| {
                        reached.push(neighbour);
                        reached.len() - 1
                    });
                    stage.moves.extend(space.shift(position, neighbour).map(|shift| (shift, number)));
                    if breadth == Breadth::One {
                        break;
                    }
                }
                stage.starts.push(stage.moves.len());
                lease.resize(bytes + stage.bytes() + numbers.allocation_size())?;
            }
            stage.destinations = reached.len();
            bytes += stage.bytes();
            stages.push(stage);
            positions = reached;
        }
        Ok(Self { atlas: Arc::clone(space.atlas()), stages })
    }

    /// The length of each solution.
    pub fn length(&self) -> usize {
        self.stages.len() + self.atlas.closing_moves()
    }

    /// How many solutions there are. Two differ when their sequences of positions differ.
    pub fn count(&self) -> BigUint {
        let mut ways = vec![BigUint::from(1_u8)];
        for stage in &self.stages {
            let mut onward = vec![BigUint::ZERO; stage.destinations];
            for (ways, span) in ways.iter().zip(stage.starts.windows(2)) {
                stage.moves[span[0]..span[1]].iter().for_each(|&(_, to)| onward[to] += ways);
            }
            ways = onward;
        }
        ways.into_iter().sum()
    }

    /// The first solution that [`Self::iter`] gives.
    pub fn first(&self) -> Solution {
        self.follow(&self.first_choices(Vec::new()))
    }

    /// The solutions in a fixed order, each made when it is asked for.
    pub fn iter(&self) -> impl Iterator<Item = Solution> + '_ {
        std::iter::successors(Some(self.first_choices(Vec::new())), |choices| {
            self.next_choices(choices.clone())
        })
        .map(|choices| self.follow(&choices))
    }

    /// The position that a list of choices, one index into each stage's moves, leads to.
    fn position_after(&self, choices: &[usize]) -> usize {
        choices.last().map_or(0, |&choice| self.stages[choices.len() - 1].moves[choice].1)
    }

    fn first_choices(&self, mut choices: Vec<usize>) -> Vec<usize> {
        for stage in &self.stages[choices.len()..] {
            choices.push(stage.starts[self.position_after(&choices)]);
        }
        choices
    }

    /// Turns the choices like an odometer.
    fn next_choices(&self, mut choices: Vec<usize>) -> Option<Vec<usize>> {
        loop {
            let choice = choices.pop()? + 1;
            if choice < self.stages[choices.len()].starts[self.position_after(&choices) + 1] {
                choices.push(choice);
                return Some(self.first_choices(choices));
            }
        }
    }

    fn follow(&self, choices: &[usize]) -> Solution {
        Solution::narrate(
            &self.atlas,
            self.stages.iter().zip(choices).map(|(stage, &choice)| stage.moves[choice].0),
        )
    }
}

impl Stage {
    fn bytes(&self) -> usize {
        self.starts.capacity() * size_of::<usize>() + self.moves.capacity() * size_of::<(Shift, usize)>()
    }
}

impl fmt::Debug for Solutions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Solutions").field("length", &self.length()).finish_non_exhaustive()
    }
}
