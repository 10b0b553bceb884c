//! Every arrangement of a puzzle's pieces, and not only those that its start can reach.

use num_bigint::BigUint;
use slidebox_core::engine::{Board, Key, Space};

use super::arrangements::{self, Group};
use super::components;
use super::retrograde::first_keys;
use crate::bfs::Bfs;
use crate::error::Halting;
use crate::heuristic::arrangements::estimate_all;
use crate::runtime::Lease;
use crate::store::{Positions, Resources};
use crate::{Hardest, Limit, Stats};

/// The partial fills that are looked at for the sake of a number alone: about half a second's worth.
const STATES_FOR_A_NUMBER: usize = 1 << 21;

/// What is known of all the arrangements of a puzzle's pieces. A limit leaves the later fields `None`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Census {
    /// The ways to put every piece somewhere that it could reach on the empty board.
    pub arrangements: Option<BigUint>,
    /// The sets into which moves join them.
    pub components: Option<u64>,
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
pub fn take<K: Key>(
    resources: Resources,
    space: &Space<K>,
    symmetry: bool,
    census: &mut Census,
) -> Halting<()> {
    let Resources { memory, stop, workers, monitor, .. } = resources;
    let count = census.arrangements.insert(count_arrangements(resources, space.board())?);
    let count = u32::try_from(&*count).ok().filter(|&count| count < u32::MAX).ok_or(Limit::Memory)? as usize;
    let tables = memory.reserve(count.saturating_mul(components::BYTES_PER_KEY))?;
    let keys = arrangements::list(space, count, memory, &|| stop.poll())?;
    census.components = Some(components::count(space, &keys.0, workers, monitor)?);
    drop(tables);
    if space.board().puzzle.objective().is_some() {
        let mirrored = space.with_symmetry(false, true).filter(|it| symmetry && keeps_arrangements(it));
        let space = mirrored.as_ref().unwrap_or(space);
        let mut bfs = from_all_finished(resources, space, keys)?;
        while bfs.advance(None)?.is_continue() {}
        census.hardest = first_keys(&bfs, 1, None, memory)?.pop().map(|key| Hardest::at(key, &bfs, space));
        census.solvable = Some(bfs.visited());
    }
    Ok(())
}

pub(super) fn count_arrangements(resources: Resources, board: &Board) -> Halting<BigUint> {
    let is_hopeless = estimate_all(board, &(0..board.classes.len()).collect::<Vec<_>>()) > 1e12;
    let most_states = if is_hopeless { STATES_FOR_A_NUMBER } else { 8 * STATES_FOR_A_NUMBER };
    arrangements::count(board, most_states, resources.memory, &|| resources.stop.poll())
}

/// A retrograde search from the finished ones among these arrangements.
pub(super) fn from_all_finished<'a, K: Key>(
    resources: Resources<'a>,
    space: &Space<K>,
    (keys, lease): (Vec<K>, Lease),
) -> Halting<Bfs<'a, K>> {
    let (mut finished, mut seeds) = (Vec::new(), resources.memory.charge(0));
    for keys in keys.chunks(1 << 14) {
        resources.stop.poll()?;
        space.select_finished(keys, &mut finished);
        seeds.resize(3 * size_of_val(&finished[..]))?;
    }
    drop((keys, lease));
    Ok(Bfs::new(resources, Positions::counting(space), finished))
}

/// Lanes that mirror one another may hold different numbers of cars.
fn keeps_arrangements<K: Key>(space: &Space<K>) -> bool {
    let image = space.decode(space.image(space.start()));
    Group::all(space.board()).iter().all(|group| group.count_in(&image) == group.pieces)
}
