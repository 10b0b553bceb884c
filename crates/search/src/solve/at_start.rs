//! What can be said of the start without searching from it.

use slidebox_core::engine::{Atlas, Finish, Key, Space};

use crate::bounds::distances::Distances;
use crate::bounds::{HOPELESS, Tabulator, parity_forbids};
use crate::context::Context;
use crate::error::Halting;

/// The table entries that a search which proves nothing spends on its lower bound: a few milliseconds' worth.
const ENTRIES_FOR_BOUND: u64 = 20_000;
/// With more placements than this, even choosing the tables would take longer.
const MOST_PLACEMENTS_FOR_TABLES: usize = 2000;

/// The moves that the goal pieces would need on the empty board, and at least one unless the start is finished.
pub fn least_length<K: Key>(space: &Space<K>) -> usize {
    let (atlas, start) = (space.atlas(), space.atlas().sorted_start());
    let distance = Distances::in_moves(atlas).total(&start).max((!space.is_finished(&start)).into());
    distance as usize + atlas.closing_moves()
}

/// Whether it is plain, without a search, that there is no solution.
pub fn is_hopeless(atlas: &Atlas) -> bool {
    matches!(atlas.finish, Finish::Never)
        || Distances::in_steps(atlas).is_cut_off(&atlas.sorted_start())
        || parity_forbids(atlas)
}

/// Raises the lower bound to what small tables give the start.
pub fn bound_start<K: Key>(space: &Space<K>, context: &Context) -> Halting<()> {
    if space.atlas().placements.len() <= MOST_PLACEMENTS_FOR_TABLES {
        let entries = Tabulator::<K>::affordable(context, ENTRIES_FOR_BOUND);
        let bound = Tabulator::new(space).improve(context, entries)?.map(|bounds| bounds.at_start(space));
        let bound = bound.filter(|&bound| bound != HOPELESS).unwrap_or(0);
        context.monitor.raise_lower_bound(usize::from(bound) + space.atlas().closing_moves());
    }
    Ok(())
}
