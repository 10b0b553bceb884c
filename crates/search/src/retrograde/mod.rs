//! Retrograde analysis: a search outward from the finished positions, whose depth is the distance to the goal.

mod cache;
mod descent;
mod rules;
mod table;

use std::sync::Arc;

use parking_lot::Mutex;
use slidebox_bfs::runtime::{Budget, Lease};
use slidebox_bfs::store::{Positions, Predecessors, Problem, Resources, Tally};
use slidebox_bfs::{Bfs, Course, Halting, KeyIndex};
use slidebox_core::engine::{Expander, KeyBuf, KeySlice, KeyWords, Keys, Space, Words, mix};

pub use self::cache::TableCache;
pub use self::descent::Entry;
pub use self::table::DistanceTable;
use crate::Limit;
use crate::sampler::Sampler;

/// A search of the start's component, which notes the finished positions in it.
pub struct Forward<'a> {
    pub bfs: Bfs<'a>,
    pub finished: Keys,
    pub is_whole: bool,
}

impl<'a> Forward<'a> {
    /// Searches for as long as `goes_on` accepts the number of positions found.
    pub fn run(resources: Resources<'a>, space: &Space, goes_on: &dyn Fn(u64) -> bool) -> Halting<Self> {
        let problem = Positions { tests_goal: true, ..Positions::counting(space) };
        let mut bfs = Bfs::new(resources, problem, &Keys::of(&space.start()))?;
        let mut finished = space.keys();
        let mut lease = resources.memory.charge(0);
        let mut sampler = Sampler::new(space);
        resources.monitor.show_course(Course::Layers { max_depth: None, passes_after: 1 });
        loop {
            sampler.keep_up(bfs.visited(), resources.runtime());
            lease.resize(3 * (finished.as_slice().bytes() + bfs.finished().bytes()))?;
            finished.append(bfs.finished());
            let is_cut = !goes_on(bfs.visited());
            if is_cut || bfs.advance(None)?.is_break() {
                return Ok(Self { bfs, finished, is_whole: !is_cut });
            }
        }
    }

    /// The search back from the finished positions. A component that was too large counts as the memory limit.
    pub fn reversed(self, resources: Resources<'a>, space: &Space) -> Halting<Bfs<'a>> {
        if !self.is_whole {
            return Err(Limit::Memory.into());
        }
        resources.monitor.show_layers(&[]);
        resources.monitor.show_sampled_total(self.bfs.visited() as f64);
        resources.monitor.show_course(Course::Layers { max_depth: None, passes_after: 0 });
        if space.board().is_reversible() {
            drop(self.bfs);
            return Bfs::new(resources, Positions::counting(space), &self.finished);
        }
        let size = u32::try_from(self.bfs.visited()).map_err(|_| Limit::Memory)?;
        let lease =
            resources.memory.reserve(size as usize * KeyIndex::bytes_per_expected_key(space.width()))?;
        let reached = Mutex::new(KeyIndex::with_capacity(space.width(), size as usize));
        for depth in 0..=self.bfs.depth() {
            self.bfs.each_batch_at(depth, |keys| reached.lock().insert_all(keys))?;
        }
        let predecessors = Predecessors { space: space.clone(), among: Some(Arc::new(reached.into_inner())) };
        Bfs::over(resources, Arc::new(Reversed { predecessors, _lease: lease }), self.finished.as_slice())
    }
}

/// A retrograde search from the finished ones among these arrangements.
pub fn from_all_finished<'a>(
    resources: Resources<'a>,
    space: &Space,
    (keys, lease): (Keys, Lease),
) -> Halting<Bfs<'a>> {
    let Resources { memory, workers, .. } = resources;
    let parts = workers.map_keys(keys.as_slice(), |keys| {
        let mut finished = space.keys();
        space.select_finished(keys, &mut finished);
        memory.reserve(3 * finished.as_slice().bytes()).map(|lease| (finished, lease))
    })?;
    drop((keys, lease));
    let (parts, _leases): (Vec<_>, Vec<_>) = parts.into_iter().collect::<Halting<_>>()?;
    let finished = Keys::concat(space.width(), &parts);
    drop(parts);
    Bfs::new(resources, Positions::counting(space), &finished)
}

/// The positions that the start reaches, with each move turned round. Pieces could come back to many others.
struct Reversed {
    predecessors: Predecessors,
    _lease: Lease,
}

impl Problem for Reversed {
    fn expander(&self) -> Box<dyn Expander> {
        Box::new(self.predecessors.clone())
    }

    fn weight(&self) -> u64 {
        16
    }

    fn is_reversible(&self) -> bool {
        false
    }

    fn tally(&self, keys: KeySlice, tally: &mut Tally) {
        tally.positions += keys.len() as u64;
    }
}

/// The first `most` keys of the current layer, in the order that `seed` shuffles them into, or else ascending.
pub fn first_keys(bfs: &Bfs, most: usize, seed: Option<u64>, memory: &Budget) -> Halting<Keys> {
    let size = bfs.sizes()[bfs.depth()].min(most.saturating_mul(2) as u64);
    let width = bfs.finished().width();
    let _lease = memory.reserve(3 * size as usize * (size_of::<(u64, KeyBuf)>() + 8 * width))?;
    let kept = Mutex::new(Vec::new());
    bfs.each_batch(|keys| {
        let mut kept = kept.lock();
        kept.extend(
            keys.iter().map(|key| (seed.map_or(0, |seed| shuffled(key, seed)), KeyBuf::from_slice(key))),
        );
        trim(&mut kept, most);
    })?;
    let mut kept = kept.into_inner();
    kept.sort_unstable();
    let mut keys = Keys::new(width);
    keys.extend(kept.iter().take(most).map(|(_, key)| &key[..]));
    Ok(keys)
}

/// A key's place in a random order, whatever thread found it.
pub fn shuffled(key: &KeyWords, seed: u64) -> u64 {
    fastrand::Rng::with_seed(key.hash64() ^ mix(seed)).u64(..)
}

/// Drops all but the least `most`, once that is worth the time.
pub fn trim<T: Ord>(items: &mut Vec<T>, most: usize) {
    if items.len() / 2 > most {
        items.select_nth_unstable(most);
        items.truncate(most);
    }
}
