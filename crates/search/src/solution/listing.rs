//! Steps through the shortest solutions, or through the distinct ones, in one fixed order.

use std::fmt;

use slidebox_core::Move;

use super::distinct::{DistinctWalk, Poll};
use super::narrator::Narrator;
use super::{Solution, Solutions};
use crate::Limit;

/// Stands at one solution at a time. Its moves are numbered, so that a caller need format each distinct move only once.
#[derive(Clone)]
pub struct Listing {
    solutions: Solutions,
    walk: Walk,
    narrator: Narrator,
}

#[derive(Clone)]
enum Walk {
    Unbegun,
    /// The choices that make the solution at which it stands.
    All(Vec<usize>),
    Distinct(DistinctWalk),
    Ended,
}

impl Listing {
    /// It stands before the first.
    pub fn new(solutions: &Solutions, is_distinct: bool) -> Self {
        let walk = if is_distinct { Walk::Distinct(DistinctWalk::new(solutions)) } else { Walk::Unbegun };
        Self { solutions: solutions.clone(), walk, narrator: Narrator::new(solutions) }
    }

    /// Goes to the next solution, if there is one, and says how many of the last one's moves it begins with.
    ///
    /// # Errors
    /// The limit that `poll` gives, if it takes long. It can go on after that.
    pub fn advance(&mut self, poll: Poll) -> Result<Option<usize>, Limit> {
        self.step(poll)?;
        Ok(match &self.walk {
            Walk::All(choices) | Walk::Distinct(DistinctWalk { choices, .. }) => {
                Some(self.narrator.tell(&self.solutions, choices))
            }
            Walk::Unbegun | Walk::Ended => None,
        })
    }

    /// The moves of the solution at which it stands, as indices into [`Self::vocabulary`].
    pub fn numbers(&self) -> &[usize] {
        &self.narrator.numbers
    }

    /// Each distinct move so far. It only grows.
    pub fn vocabulary(&self) -> &[Move] {
        &self.narrator.vocabulary
    }

    /// How many solutions are left.
    ///
    /// # Errors
    /// As for [`Self::advance`].
    pub fn try_count(mut self, poll: Poll) -> Result<u64, Limit> {
        let mut count = 0;
        while self.step(poll)? {
            count += 1;
        }
        Ok(count)
    }

    fn step(&mut self, poll: Poll) -> Result<bool, Limit> {
        let has_next = match &mut self.walk {
            Walk::Unbegun => {
                self.walk = Walk::All(self.solutions.first_choices());
                true
            }
            Walk::All(choices) => self.solutions.turn(choices),
            Walk::Distinct(walk) => walk.advance(&self.solutions, poll)?,
            Walk::Ended => false,
        };
        if !has_next {
            self.walk = Walk::Ended;
        }
        Ok(has_next)
    }

    fn next_solution(&mut self) -> Option<Solution> {
        self.advance(&mut |_| Ok(())).ok()?.map(|_| self.narrator.solution())
    }
}

impl fmt::Debug for Listing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Listing").finish_non_exhaustive()
    }
}

/// The solutions in the order of [`Solutions::iter`], from an iterator that owns them.
#[derive(Clone, Debug)]
pub struct IntoSolutions(Listing);

/// The solutions of [`Solutions::distinct`]. It remembers some 50 bytes for each distinct beginning of one.
#[derive(Clone, Debug)]
pub struct DistinctSolutions(Listing);

impl Solutions {
    /// The first solution that [`Self::iter`] gives.
    pub fn first(&self) -> Solution {
        self.follow(&self.first_choices())
    }

    /// The solutions in a fixed order, each made when it is asked for.
    pub fn iter(&self) -> impl Iterator<Item = Solution> + '_ {
        self.clone().into_iter()
    }

    /// The first, in the order of [`Self::iter`], of each set of solutions that are the same moves in another order. A
    /// move is here a kind of piece, where it starts and where it stops.
    ///
    /// ```
    /// # use slidebox_search::{Outcome, Puzzle, Search};
    /// let klotski = Puzzle::parse("1A9BF0C00")?;
    /// let Outcome::Optimal(all) = Search::new(&klotski).solve_all()?.outcome else { panic!("no limit was set") };
    /// assert_eq!(all.distinct().count(), 8);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn distinct(&self) -> DistinctSolutions {
        DistinctSolutions(Listing::new(self, true))
    }

    /// How many of those there are, if that takes only milliseconds to find.
    #[doc(hidden)]
    pub fn count_distinct_briefly(&self) -> Option<u64> {
        const MOST_POLLS: u32 = 256;
        let mut polls = 0..MOST_POLLS;
        Listing::new(self, true).try_count(&mut |_| polls.next().map(drop).ok_or(Limit::Effort)).ok()
    }
}

impl IntoIterator for Solutions {
    type Item = Solution;
    type IntoIter = IntoSolutions;

    fn into_iter(self) -> IntoSolutions {
        IntoSolutions(Listing::new(&self, false))
    }
}

impl Iterator for IntoSolutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        self.0.next_solution()
    }
}

impl Iterator for DistinctSolutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        self.0.next_solution()
    }

    fn count(self) -> usize {
        self.0.try_count(&mut |_| Ok(())).unwrap_or(0) as usize
    }
}
