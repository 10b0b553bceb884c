//! Every arrangement of a puzzle's pieces, and not only those that its start can reach.

use std::ops::Range;

use num_bigint::BigUint;
use slidebox_bfs::arrangements::{self, Arrangements, Group};
use slidebox_bfs::store::Resources;
use slidebox_bfs::{Course, Halting};
use slidebox_core::engine::Space;

use super::components;
use crate::retrograde::{first_keys, from_all_finished};
use crate::{Hardest, Limit, Stats};

/// The partial fills that are looked at for the sake of a number alone: under a second's worth.
const STATES_FOR_A_NUMBER: usize = 1 << 20;

/// About where in a survey's time the joining of components begins and ends.
const JOINING: Range<f64> = 0.15..0.75;

/// What is known of all the arrangements of a puzzle's pieces. A limit leaves the later fields `None`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Census {
    /// The ways to put every piece somewhere that it could reach on the empty board.
    pub arrangements: Option<BigUint>,
    /// There are at least this many, which tells something where they were too many to count.
    pub at_least: u64,
    /// The sets into which moves join them.
    pub components: Option<u64>,
    /// The number of arrangements in each of those, the largest first.
    pub component_sizes: Option<Vec<u32>>,
    /// How many can be solved, the solved ones included. Also `None` if the puzzle has no objective.
    pub solvable: Option<u64>,
    /// One whose shortest solution is as long as any.
    pub hardest: Option<Hardest>,
    /// The limit that was reached. [`Limit::Memory`] comes at once if there are too many arrangements.
    pub stopped: Option<Limit>,
    /// What it cost.
    pub stats: Stats,
}

/// Fills in `census`, as far as the limits allow.
pub fn take(resources: Resources, space: &Space, symmetry: bool, census: &mut Census) -> Halting<()> {
    let Resources { memory, stop, workers, monitor, .. } = resources;
    let most = (memory.limit() / (8 * space.width() + components::BYTES_PER_KEY) as u64)
        .min(u64::from(u32::MAX - 1));
    let all = Arrangements::new(space.board(), memory, &mut |states, shown| {
        census.at_least = shown;
        if states >= STATES_FOR_A_NUMBER && shown > most { Err(Limit::Memory.into()) } else { stop.poll() }
    })?;
    census.at_least = u64::try_from(census.arrangements.insert(all.count()).clone()).unwrap_or(u64::MAX);
    drop(all);
    let count = (census.at_least <= most).then_some(census.at_least as usize).ok_or(Limit::Memory)?;
    let tables = memory.reserve(count.saturating_mul(components::BYTES_PER_KEY))?;
    monitor.show_course(Course::Stage { from: 0.0, to: JOINING.start });
    let keys = arrangements::list(space, count, resources.runtime())?;
    let sizes = components::sizes(space, keys.0.as_slice(), workers, monitor, JOINING)?;
    census.components = Some(sizes.len() as u64);
    census.component_sizes = Some(sizes);
    drop(tables);
    if space.board().puzzle.objective().is_some() {
        let mirrored = space.with_symmetry(false, true).filter(|it| symmetry && keeps_arrangements(it));
        let space = mirrored.as_ref().unwrap_or(space);
        let mut bfs = from_all_finished(resources, space, keys)?;
        monitor.show_sampled_total(count as f64);
        monitor.show_course(Course::Layers { max_depth: None, passes_after: 0 });
        while bfs.advance(None)?.is_continue() {}
        census.hardest =
            first_keys(&bfs, 1, None, memory)?.iter().next().map(|key| Hardest::at(key, &bfs, space));
        census.solvable = Some(bfs.visited());
    }
    Ok(())
}

/// Lanes that mirror one another may hold different numbers of cars.
fn keeps_arrangements(space: &Space) -> bool {
    let image = space.reflected(&space.board().start);
    Group::all(space.board()).iter().all(|group| group.count_in(&image) == group.pieces)
}
