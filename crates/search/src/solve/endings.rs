//! Lists one shortest solution for each distinct last position.

use std::ops::ControlFlow;

use slidebox_core::engine::{Key, Space};

use super::trail::{Breadth, Trail};
use super::{Solution, Solutions, is_hopeless};
use crate::context::Context;
use crate::error::{Halting, catch_limit};
use crate::levels::{Levels, Plan};
use crate::search::Job;
use crate::{Endings, Error, Stats};

pub struct EndingsJob<'a> {
    pub receive: &'a mut dyn FnMut(Solution, &Stats) -> ControlFlow<()>,
}

impl EndingsJob<'_> {
    fn list<K: Key>(&mut self, space: &Space<K>, context: &Context, found: &mut u64) -> Halting<()> {
        if is_hopeless(space.atlas()) {
            return Ok(());
        }
        let mut levels = Levels::new(context, Plan::solving(space.clone()), vec![space.start()]);
        loop {
            for &ending in levels.finished() {
                let trail = Trail::back_from(context, &levels, vec![ending], Breadth::One)?;
                let solution = Solutions::along(context, space, &trail, Breadth::One)?.first();
                *found += 1;
                if (self.receive)(solution, &context.stats()).is_break() {
                    return Ok(());
                }
            }
            if levels.advance()?.is_break() {
                return Ok(());
            }
        }
    }
}

impl Job for EndingsJob<'_> {
    type Output = Endings;

    fn run<K: Key>(mut self, space: &Space<K>, context: &Context) -> Result<Endings, Error> {
        let mut found = 0;
        let stopped = catch_limit(self.list(space, context, &mut found))?.err();
        Ok(Endings { found, stopped, stats: context.stats() })
    }
}
