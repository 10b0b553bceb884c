//! Finds shortest solutions.

mod endings;
mod solutions;
mod trail;

use slidebox_core::engine::{Finish, Key, Space};

pub(crate) use self::endings::EndingsJob;
pub use self::solutions::{Solution, Solutions};
pub(crate) use self::trail::Breadth;
use self::trail::Trail;
use crate::context::Context;
use crate::error::{Halting, catch_limit};
use crate::levels::{Levels, Plan};
use crate::search::Job;
use crate::{Error, Outcome, Report};

pub(crate) struct SolveJob {
    pub breadth: Breadth,
}

impl SolveJob {
    fn breadth_first<K: Key>(&self, space: &Space<K>, context: &Context) -> Halting<Option<Solutions>> {
        if matches!(space.atlas().finish, Finish::Never) {
            return Ok(None);
        }
        let mut levels =
            Levels::new(context, Plan::solving(space.clone()).folded(context), vec![space.start()]);
        while levels.finished().is_empty() {
            context.monitor.raise_lower_bound(levels.depth() + 1 + space.atlas().closing_moves());
            if levels.advance()?.is_break() {
                return Ok(None);
            }
        }
        let trail = Trail::back_from(context, &levels, levels.finished().to_vec(), self.breadth)?;
        Solutions::along(context, levels.space(), &trail, self.breadth).map(Some)
    }
}

impl Job for SolveJob {
    type Output = Report<Solutions>;

    fn run<K: Key>(self, space: &Space<K>, context: &Context) -> Result<Self::Output, Error> {
        let outcome = match catch_limit(self.breadth_first(space, context))? {
            Ok(Some(solutions)) => Outcome::Optimal(solutions),
            Ok(None) => Outcome::Unsolvable,
            Err(limit) => Outcome::Stopped { limit, lower_bound: context.monitor.lower_bound() },
        };
        Ok(Report { outcome, stats: context.stats() })
    }
}
