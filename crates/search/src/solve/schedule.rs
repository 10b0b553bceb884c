//! When to build a heuristic, and how large: in proportion to the search so far.

use slidebox_core::engine::{Key, Space};

use crate::bfs::Bfs;
use crate::error::Halting;
use crate::heuristic::{Heuristic, HeuristicBuilder};
use crate::runtime::{Peers, Thresholds};
use crate::store::Resources;

/// A search that ends within this many positions builds no database.
const FIRST_HEURISTIC: u64 = 100_000;
const SMALL_SEARCH: u64 = 1_000_000;
/// Databases may hold one entry for this many positions searched.
const POSITIONS_PER_ENTRY: u64 = 10;

pub struct HeuristicSchedule<'a, K> {
    resources: Resources<'a>,
    space: &'a Space<K>,
    builder: Option<HeuristicBuilder<'a, K>>,
    /// The size of the search at which to look for a stronger heuristic.
    due: u64,
}

impl<'a, K: Key> HeuristicSchedule<'a, K> {
    pub fn new(resources: Resources<'a>, space: &'a Space<K>, is_wanted: bool) -> Self {
        let due = if is_wanted { resources.thresholds.of(FIRST_HEURISTIC) } else { u64::MAX };
        Self { resources, space, builder: None, due }
    }

    /// A stronger heuristic, if it is time to build one and it is worth using.
    pub fn next(&mut self, bfs: &Bfs<K>, is_pruning: bool, peers: &Peers) -> Halting<Option<Heuristic<K>>> {
        let (visited, is_eager) = (bfs.visited(), self.resources.thresholds == Thresholds::Lowered);
        // Dense layers take no filter.
        if visited < self.due || bfs.branching().is_none() {
            return Ok(None);
        }
        self.due = 2 * visited;
        let builder = self.builder.get_or_insert_with(|| HeuristicBuilder::new(self.resources, self.space));
        let entries = builder.affordable(if is_eager { 20 * visited } else { visited / POSITIONS_PER_ENTRY });
        let heuristic = builder.improve(peers.least(Some(entries))?.unwrap_or(0))?;
        // Every process needs the same heuristic, and one may have had no room for a database.
        let descriptions = peers.gather(heuristic.as_ref().map(Heuristic::to_string))?;
        if descriptions.iter().any(|description| *description != descriptions[0]) {
            self.due = u64::MAX;
        } else if heuristic
            .as_ref()
            .is_none_or(|it| is_pruning || is_eager || pays(it.at_start(self.space), bfs))
        {
            return Ok(heuristic);
        } else {
            self.due = 3 * visited;
        }
        Ok(None)
    }
}

/// Pruning costs time for every position. A heuristic spares about as many of the last layers as it gives the
/// start, so it is worth it if those layers are most of the search. A small search grows fastest, which flatters
/// the heuristic, and it loses little by waiting, so it asks for more.
fn pays<K: Key>(at_start: u16, bfs: &Bfs<K>) -> bool {
    let spared: u64 = bfs.sizes().iter().rev().take(at_start.into()).sum();
    let least_share = if bfs.visited() < SMALL_SEARCH { 0.9 } else { 2.0 / 3.0 };
    spared as f64 >= least_share * bfs.visited() as f64
}
