//! Spends on tables of bounds in proportion to the search so far.

use slidebox_core::engine::Key;

use crate::bounds::{Bounds, Tabulator};
use crate::context::Context;
use crate::error::Halting;
use crate::levels::Levels;
use crate::options::Options;
use crate::{Algorithm, Layers};

/// A search that ends within this many positions builds no table.
const FIRST_TABLES: u64 = 100_000;
const YOUNG_SEARCH: u64 = 1_000_000;
/// Tables may hold one entry for this many positions searched.
const POSITIONS_PER_ENTRY: u64 = 10;

pub struct Investor<K> {
    tabulator: Option<Tabulator<K>>,
    /// The size of the search at which to look for better tables.
    due: u64,
}

impl<K: Key> Investor<K> {
    pub fn new(options: &Options) -> Self {
        let is_dense = options.layers == Layers::Dense && !options.is_saved_or_shared();
        let first = if options.is_eager { 2 } else { FIRST_TABLES };
        Self {
            tabulator: None,
            due: if options.algorithm == Algorithm::Auto && !is_dense { first } else { u64::MAX },
        }
    }

    /// Gives `levels` better bounds, if it is time to build some and they are worth using.
    pub fn invest(&mut self, context: &Context, levels: &mut Levels<K>) -> Halting<()> {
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
/// so they are worth it if those layers are most of the search. A young search grows fastest, which flatters
/// the bounds, and it loses little by waiting, so it asks for more.
fn repay_bands<K: Key>(bounds: &Bounds<K>, levels: &Levels<K>) -> bool {
    let (layers, visited) = (bounds.at_start(levels.space()).into(), levels.visited());
    let spared: u64 = levels.sizes().iter().rev().take(layers).sum();
    let least_share = if visited < YOUNG_SEARCH { 0.9 } else { 2.0 / 3.0 };
    spared as f64 >= least_share * visited as f64
}
