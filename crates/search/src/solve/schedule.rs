//! When to build a heuristic, and whether to use it.

use slidebox_core::engine::{Key, Space};

use crate::bfs::Bfs;
use crate::error::Halting;
use crate::heuristic::{Heuristic, HeuristicBuilder, HeuristicCache};
use crate::runtime::{Peers, Thresholds};
use crate::store::Resources;

/// A search that ends within this many positions builds nothing by itself.
const FIRST_HEURISTIC: u64 = 16_000;
/// One that shares a cache looks there, and adds to the work there, from this size on.
const FIRST_LOOK: u64 = 2000;
/// The share of the search so far that a heuristic must have been able to spare.
const LEAST_SPARED: f64 = 0.7;
const MOST_GROWTH: u64 = 8;

pub struct HeuristicSchedule<'a, K> {
    resources: Resources<'a>,
    space: &'a Space<K>,
    cache: &'a HeuristicCache,
    builder: Option<HeuristicBuilder<'a, K>>,
    /// The size of the search at which to look for a stronger heuristic.
    due: u64,
    /// How much of the search the cache has heard of.
    recorded: u64,
    /// Its size when the last pass ended, or 0.
    at_last_pass: u64,
}

impl<'a, K: Key> HeuristicSchedule<'a, K> {
    pub fn new(
        resources: Resources<'a>,
        space: &'a Space<K>,
        cache: &'a HeuristicCache,
        is_wanted: bool,
    ) -> Self {
        let first = if cache.is_empty() { FIRST_HEURISTIC } else { FIRST_LOOK };
        let due = if is_wanted { resources.thresholds.of(first) } else { u64::MAX };
        Self { resources, space, cache, builder: None, due, recorded: 0, at_last_pass: 0 }
    }

    /// A stronger heuristic, if it is time to build one and it is worth using.
    pub fn next(&mut self, bfs: &Bfs<K>, is_pruning: bool, peers: &Peers) -> Halting<Option<Heuristic<K>>> {
        let is_eager = self.resources.thresholds == Thresholds::Lowered;
        let visited = bfs.visited();
        let before = if is_pruning { std::mem::replace(&mut self.at_last_pass, visited) } else { visited };
        // Dense layers take no filter.
        if visited < self.due || bfs.branching().is_none() {
            return Ok(None);
        }
        self.due = 2 * visited;
        let builder =
            self.builder.get_or_insert_with(|| HeuristicBuilder::new(self.resources, self.space, self.cache));
        let shared = builder.record(visited - std::mem::replace(&mut self.recorded, visited));
        if shared < self.resources.thresholds.of(FIRST_HEURISTIC) {
            return Ok(None);
        }
        // The next pass will be about as many times larger as the last one was, and it is the one to be spared.
        let growth = visited.checked_div(before).unwrap_or(1).min(MOST_GROWTH);
        let (visited, shared) = (visited * growth, shared + visited * (growth - 1));
        let work = |work: u64| {
            Halting::Ok(
                peers.least(Some(builder.affordable(if is_eager { 100 * work } else { work })))?.unwrap_or(0),
            )
        };
        let own = work(visited)?;
        let shared = work(shared)?;
        let heuristic = builder.improve(own, shared)?;
        // Every process needs the same heuristic, and one may have had no room for a database.
        let descriptions = peers.gather(heuristic.as_ref().map(Heuristic::to_string))?;
        if descriptions.iter().any(|description| *description != descriptions[0]) {
            self.due = u64::MAX;
            return Ok(None);
        }
        Ok(heuristic.filter(|heuristic| is_pruning || is_eager || pays(heuristic.at_start(), bfs)))
    }

    /// Tells the cache of the rest of the search's work.
    pub fn finish(self, visited: u64) {
        if self.due != u64::MAX && visited >= FIRST_LOOK {
            let builder =
                self.builder.unwrap_or_else(|| HeuristicBuilder::new(self.resources, self.space, self.cache));
            builder.record(visited - self.recorded);
        }
    }
}

/// Pruning costs time for every position. A heuristic spares about as many of the last layers as it gives the
/// start, so it is worth it if those layers are most of the search.
fn pays<K: Key>(at_start: u16, bfs: &Bfs<K>) -> bool {
    let spared: u64 = bfs.sizes().iter().rev().take(at_start.into()).sum();
    spared as f64 >= LEAST_SPARED * bfs.visited() as f64
}
