//! Finds the shortest solutions by breadth-first search, pruned by bounds once the search can afford them.

use slidebox_core::engine::{Key, Space};

use super::trail::{Breadth, Trail};
use super::{Solutions, is_hopeless};
use crate::bounds::{Bounds, Tabulator};
use crate::context::Context;
use crate::error::Halting;
use crate::hunt::Hunt;
use crate::levels::{Levels, Plan};
use crate::{Algorithm, Layers};

/// A search that ends within this many positions builds no table.
const FIRST_TABLES: u64 = 100_000;
/// Tables may hold one entry for this many positions searched.
const POSITIONS_PER_ENTRY: u64 = 10;

/// Spends on tables in proportion to the search so far.
struct Investor<K> {
    tabulator: Option<Tabulator<K>>,
    /// The size of the search at which to look for better tables.
    due: u64,
}

impl<K: Key> Investor<K> {
    fn invest(&mut self, context: &Context, levels: &mut Levels<K>) -> Halting<()> {
        let visited = levels.visited();
        if visited < self.due || levels.is_dense() {
            return Ok(());
        }
        self.due = 2 * visited;
        let entries = if context.options.is_eager { 20 * visited } else { visited / POSITIONS_PER_ENTRY };
        let tabulator = self.tabulator.get_or_insert_with(|| Tabulator::new(levels.space()));
        let entries = context.least(Some(Tabulator::<K>::affordable(context, entries)))?.unwrap_or(0);
        let bounds = tabulator.improve(context, entries)?;
        // Bands need the same bounds in every process, and one may have had no room for a table.
        let descriptions = context.gather(bounds.as_ref().map(Bounds::to_string))?;
        if descriptions.iter().any(|description| *description != descriptions[0]) {
            self.due = u64::MAX;
            return Ok(());
        }
        let Some(bounds) = bounds else { return Ok(()) };
        if levels.band().is_some() || context.options.is_eager || repay_bands(&bounds, levels) {
            levels.bound_by(bounds);
        } else {
            self.due = 3 * visited;
        }
        Ok(())
    }
}

/// Bands cost time for every position. Bounds spare about as many of the last layers as they give the start,
/// so they are worth it if those layers are two thirds of the search.
fn repay_bands<K: Key>(bounds: &Bounds<K>, levels: &Levels<K>) -> bool {
    let spared = bounds.at_start(levels.space());
    3 * levels.sizes().iter().rev().take(spared.into()).sum::<u64>() >= 2 * levels.visited()
}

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
    let uses_bounds =
        options.algorithm == Algorithm::Auto && (options.layers != Layers::Dense || options.needs_levels());
    let due = if !uses_bounds {
        u64::MAX
    } else if options.is_eager {
        2
    } else {
        FIRST_TABLES
    };
    let mut investor = Investor { tabulator: None, due };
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
