//! Lists one shortest solution for each distinct last position.

use std::ops::ControlFlow;

use slidebox_core::engine::{Key, Space};

use super::Survey;
use crate::context::Context;
use crate::error::Halting;
use crate::job::Job;
use crate::levels::{Levels, Plan};
use crate::solve::{Breadth, Solution, Solutions, Trail, is_hopeless};
use crate::{Error, Stats};

pub struct EndingsJob<'a> {
    pub receive: &'a mut dyn FnMut(Solution, &Stats) -> ControlFlow<()>,
}

impl EndingsJob<'_> {
    fn list<K: Key>(&mut self, space: &Space<K>, context: &Context) -> Halting<()> {
        if is_hopeless(space.atlas()) {
            return Ok(());
        }
        let mut levels = Levels::new(context, Plan::solving(space.clone()), vec![space.start()]);
        loop {
            for &ending in levels.finished() {
                let trail = Trail::back_from(context, &levels, vec![ending], levels.depth(), Breadth::One)?;
                let solution = Solutions::along(context, space, &trail, Breadth::One)?.first();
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
    type Output = Survey<()>;

    fn run<K: Key>(mut self, space: &Space<K>, context: &Context) -> Result<Self::Output, Error> {
        Survey::of(context, self.list(space, context))
    }
}
