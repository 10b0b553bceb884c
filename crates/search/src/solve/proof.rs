//! Finds the shortest solutions by breadth-first search, pruned by bounds once the search can afford them.

use slidebox_core::engine::{Key, Space};

use super::anytime::{Anytime, Effort};
use super::investor::Investor;
use super::trail::{Breadth, Trail};
use super::{Solution, Solutions, is_hopeless};
use crate::Algorithm;
use crate::context::Context;
use crate::error::Halting;
use crate::levels::{Levels, Plan};

/// Tiles are placed once the proof has done this much work, which is about what placing a few dozen takes.
const TILES_HEAD_START: u64 = 1 << 20;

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
    anytime: &mut Anytime<K>,
) -> Halting<Option<Solutions>> {
    let (options, closing) = (context.options, space.atlas().closing_moves());
    let mut investor = Investor::new(options);
    let mut pace = Pace { stride: 0, visited: 0 };
    let settings = [
        ("algorithm", format!("{:?}", options.algorithm)),
        ("number of solutions wanted", (breadth == Breadth::All).to_string()),
    ];
    let levels = Levels::from_start(context, Plan::solving(space.clone()).folded(context), &settings);
    // A limit may come while the layers are still being read.
    anytime.incumbent.restore(context, space.atlas())?;
    let mut levels = levels?;
    anytime.incumbent.share(context, space.atlas())?;
    anytime.reseed(context.rank());
    let mut effort = Effort::new(options.timeout, options.is_eager);
    if is_hopeless(space.atlas()) {
        return Ok(None);
    }
    while levels.finished().is_empty() {
        if levels.band().is_none() {
            context.monitor.raise_lower_bound(levels.depth() + 1 + closing);
        }
        if options.algorithm == Algorithm::Auto {
            take_turn(context, &levels, &mut effort, anytime)?;
        }
        if levels.band().is_none() {
            investor.invest(context, &mut levels)?;
        }
        if let (Some(band), Some(path)) = (levels.band(), anytime.incumbent.path()) {
            band.ceiling = path.len();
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
    let trail = Trail::back_from(context, &levels, levels.finished().to_vec(), levels.depth(), breadth)?;
    Solutions::along(context, levels.space(), &trail, breadth).map(Some)
}

/// Lets the search for some solution catch up with the work of the next layer.
fn take_turn<K: Key>(
    context: &Context,
    levels: &Levels<K>,
    effort: &mut Effort,
    anytime: &mut Anytime<K>,
) -> Halting<()> {
    let upper_bound = anytime.incumbent.solution().map(Solution::length);
    let allowance =
        effort.grant(levels.next_work(), context.monitor.lower_bound(), upper_bound, anytime.is_paying());
    if effort.proof_work() >= TILES_HEAD_START || allowance > 0 {
        anytime.place_tiles(context)?;
    }
    // The processes of a cluster take their turns together, so that none waits for another.
    anytime.run(context, context.gather(allowance)?[0], |_| true)?;
    anytime.incumbent.share(context, levels.space().atlas())
}
