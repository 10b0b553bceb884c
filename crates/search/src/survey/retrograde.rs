//! Retrograde analysis: a search outward from the finished positions, whose depth is the distance to the goal.

use parking_lot::Mutex;
use slidebox_core::engine::{Key, Space};

use crate::Limit;
use crate::bfs::Bfs;
use crate::error::Halting;
use crate::runtime::Budget;
use crate::store::{Positions, Resources};

/// A search of the start's component, which notes the finished positions in it.
pub struct Forward<'a, K> {
    pub bfs: Bfs<'a, K>,
    pub finished: Vec<K>,
    pub is_whole: bool,
}

impl<'a, K: Key> Forward<'a, K> {
    /// Searches for as long as `goes_on` accepts the number of positions found.
    pub fn run(resources: Resources<'a>, space: &Space<K>, goes_on: &dyn Fn(u64) -> bool) -> Halting<Self> {
        let problem = Positions { tests_goal: true, ..Positions::counting(space) };
        let mut bfs = Bfs::new(resources, problem, vec![space.start()]);
        let mut finished = Vec::new();
        let mut lease = resources.memory.charge(0);
        loop {
            lease.resize(3 * size_of::<K>() * (finished.len() + bfs.finished().len()))?;
            finished.extend_from_slice(bfs.finished());
            let is_cut = !goes_on(bfs.visited());
            if is_cut || bfs.advance(None)?.is_break() {
                return Ok(Self { bfs, finished, is_whole: !is_cut });
            }
        }
    }

    /// The search back from the finished positions. A component that was too large counts as the memory limit.
    pub fn reversed(self, resources: Resources<'a>, space: &Space<K>) -> Halting<Bfs<'a, K>> {
        drop(self.bfs);
        if !self.is_whole {
            return Err(Limit::Memory.into());
        }
        Ok(Bfs::new(resources, Positions::counting(space), self.finished))
    }
}

/// The first `most` keys of the current layer, in the order that `seed` shuffles them into, or else ascending.
pub fn first_keys<K: Key>(bfs: &Bfs<K>, most: usize, seed: Option<u64>, memory: &Budget) -> Halting<Vec<K>> {
    let size = bfs.sizes()[bfs.depth()].min(most.saturating_mul(2) as u64);
    let _lease = memory.reserve(3 * size as usize * size_of::<(u64, K)>())?;
    let kept = Mutex::new(Vec::new());
    bfs.each_batch(|keys| {
        let mut kept = kept.lock();
        kept.extend(keys.iter().map(|&key| (seed.map_or(0, |seed| shuffled(key, seed)), key)));
        trim(&mut kept, most);
    })?;
    let mut kept = kept.into_inner();
    kept.sort_unstable();
    Ok(kept.into_iter().take(most).map(|(_, key)| key).collect())
}

/// A key's place in a random order, whatever thread found it.
pub fn shuffled<K: Key>(key: K, seed: u64) -> u64 {
    fastrand::Rng::with_seed(key.hash64() ^ seed.hash64()).u64(..)
}

/// Drops all but the least `most`, once that is worth the time.
pub fn trim<T: Ord>(items: &mut Vec<T>, most: usize) {
    if items.len() / 2 > most {
        items.select_nth_unstable(most);
        items.truncate(most);
    }
}
