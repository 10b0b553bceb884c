//! Finds the shortest solutions by breadth-first search, pruned by bounds once the search can afford them.

use slidebox_core::engine::{Key, Space};

use super::investor::Investor;
use super::trail::{Breadth, Trail};
use super::{Solutions, is_hopeless};
use crate::context::Context;
use crate::error::Halting;
use crate::hunt::Hunt;
use crate::levels::{Levels, Plan};

/// Raises the limit of each pass by enough to repay the sweep, and by little enough not to overshoot far.
struct Pace {
    stride: usize,
    visited: u64,
}

impl Pace {
    fn next_stride(&mut self, visited: u64) -> usize {
        let added = visited - self.visited;
        if added < self.visited / 4 {
            self.stride += 1 + self.stride / 4;
        } else if added > self.visited {
            self.stride = self.stride.div_ceil(2);
        }
        self.visited = visited;
        self.stride
    }
}

/// `None` is a proof that there is no solution.
pub fn prove<K: Key>(
    context: &Context,
    space: &Space<K>,
    breadth: Breadth,
    hunt: &mut Hunt<K>,
) -> Halting<Option<Solutions>> {
    let (options, closing) = (context.options, space.atlas().closing_moves());
    let mut investor = Investor::new(options);
    let mut pace = Pace { stride: 0, visited: 0 };
    let settings = [
        ("algorithm", format!("{:?}", options.algorithm)),
        ("number of solutions wanted", (breadth == Breadth::All).to_string()),
    ];
    let mut levels = Levels::from_start(context, Plan::solving(space.clone()).folded(context), &settings)?;
    if is_hopeless(space.atlas()) {
        return Ok(None);
    }
    while levels.finished().is_empty() {
        if levels.band().is_none() {
            context.monitor.raise_lower_bound(levels.depth() + 1 + closing);
            investor.invest(context, &mut levels)?;
        }
        hunt.take_turn(context)?;
        if let (Some(band), Some(path)) = (levels.band(), hunt.best()) {
            band.ceiling = path.len() - 1;
        }
        if levels.advance()?.is_continue() {
            continue;
        }
        let Some(promise) = levels.least_promise()? else { return Ok(None) };
        context.monitor.raise_lower_bound(promise + closing);
        investor.invest(context, &mut levels)?;
        let (visited, revised_promise) = (levels.visited(), levels.least_promise()?);
        let Some(band) = levels.band() else { return Ok(None) };
        if revised_promise == Some(promise) && promise > band.limit {
            band.limit = (band.limit + pace.next_stride(visited)).max(promise).min(band.ceiling);
        }
    }
    context.monitor.raise_lower_bound(levels.depth() + closing);
    let trail = Trail::back_from(context, &levels, levels.finished().to_vec(), breadth)?;
    Solutions::along(context, levels.space(), &trail, breadth).map(Some)
}
