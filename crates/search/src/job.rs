//! Runs a question on keys of the width that suits the puzzle.

use slidebox_core::Puzzle;
use slidebox_core::engine::{Key, Space, SpaceUser, with_space};

use crate::Error;
use crate::context::Context;
use crate::options::Options;

/// One of the questions that a search answers, for keys of any width.
pub trait Job {
    type Output;
    fn run<K: Key>(self, space: &Space<K>, context: &Context) -> Result<Self::Output, Error>;
}

pub fn launch<J: Job>(job: J, puzzle: &Puzzle, options: &Options) -> Result<J::Output, Error> {
    with_space(puzzle, Launch { job, context: &Context::new(options) })
}

struct Launch<'a, J> {
    job: J,
    context: &'a Context<'a>,
}

impl<J: Job> SpaceUser for Launch<'_, J> {
    type Output = Result<J::Output, Error>;

    fn run<K: Key>(self, space: Space<K>) -> Self::Output {
        let _tables = self.context.memory.charge(space.table_bytes());
        self.context.monitor.note(format!(
            "keys of {} bits, stored in {}",
            space.mask().bit_length(),
            K::BITS
        ));
        self.job.run(&space, self.context)
    }
}
