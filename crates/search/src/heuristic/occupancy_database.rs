//! The distances to the goal in an [`Occupancy`] abstraction.
//!
//! Its finished positions cannot be listed and searched back from, as a pattern database's are: once a goal piece
//! has left its box, the holes that it leaves make far more positions than all the rest. So one search finds the
//! positions that the start reaches before any finished one, and a second measures those backward.

use std::sync::Arc;
use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashMap;
use parking_lot::Mutex;
use slidebox_bfs::runtime::Lease;
use slidebox_bfs::store::{DEAD_END, Filter, Problem, Resources, Tally};
use slidebox_bfs::{Bfs, Halting};
use slidebox_core::engine::{Batch, Expander, Key, KeySlice, Keys, LANES, NodeSlice, Nodes, Space};

use super::Pattern;
use super::occupancy::Occupancy;

/// Generous, since a map that doubles holds both its tables for a moment.
const BYTES_PER_POSITION: usize = 120;

pub struct OccupancyDatabase {
    classes: Vec<usize>,
    abstraction: Arc<Occupancy>,
    distances: Distances,
    _lease: Lease,
}

impl OccupancyDatabase {
    /// `None` if it would hold more positions than the pattern's capacity, or the abstraction does not apply.
    pub fn new(resources: Resources, space: &Space, pattern: &Pattern) -> Halting<Option<Self>> {
        let Some(abstraction) = Occupancy::new(space.board(), &pattern.classes).map(Arc::new) else {
            return Ok(None);
        };
        let search = |ends_at_finish, mut seeds: Keys| {
            seeds.sort_distinct();
            let graph = Graph { abstraction: Arc::clone(&abstraction), ends_at_finish };
            Bfs::over(resources, Arc::new(graph), seeds.as_slice())
        };
        // A search that uses symmetry may store either image of a position.
        let mut starts = Keys::of(&space.start());
        starts.push(&space.encode(&space.reflected(&space.board().start)));
        let mut seeds = Keys::new(2);
        space.decode_batches(starts.as_slice(), |keys, batch| {
            abstraction.project(batch)[..keys.len()]
                .iter()
                .for_each(|&position| seeds.push(&Key(position).to_words()));
        });
        let mut forward = search(true, seeds)?;
        let positions = Mutex::new(HashMap::new());
        let mut finished = Keys::new(2);
        let mut lease = resources.memory.charge(0);
        while forward.frontier() > 0 {
            let most = positions.lock().len() + forward.frontier() as usize;
            if most as u64 > pattern.capacity {
                return Ok(None);
            }
            lease.resize(most * BYTES_PER_POSITION)?;
            forward.each_batch(|keys| {
                positions.lock().extend(keys.iter().map(|key| (Key::from_words(key).0, DEAD_END.into())));
            })?;
            finished.append(forward.finished());
            _ = forward.advance(None)?;
        }
        let mut distances = Distances(positions.into_inner());
        distances.admit(0, Nodes::from(finished.clone()).as_slice(), &mut Nodes::new(2))?;
        let mut backward = search(false, finished)?;
        while backward.advance(Some(&mut distances))?.is_continue() {}
        lease.resize(distances.0.allocation_size())?;
        Ok(Some(Self { classes: pattern.classes.clone(), abstraction, distances, _lease: lease }))
    }

    /// With the positions that it holds as its capacity.
    pub fn pattern(&self) -> Pattern {
        Pattern { classes: self.classes.clone(), capacity: self.distances.0.len() as u64 }
    }

    /// The distance of each position. Those that are not here get 0, which is within one of their neighbours that are.
    pub fn distances(&self, batch: &Batch) -> [u16; LANES] {
        let mut distances = [0; LANES];
        for (distance, key) in distances.iter_mut().zip(&self.abstraction.project(batch)[..batch.lanes]) {
            *distance = self.distances.0.get(key).map_or(0, |distance| distance.load(Relaxed));
        }
        distances
    }
}

/// As a filter, it keeps the positions that it holds, and records their depths.
struct Distances(HashMap<u128, AtomicU16>);

impl Filter for Distances {
    fn admit(&self, depth: usize, nodes: NodeSlice, kept: &mut Nodes) -> Halting<()> {
        for (key, last_move) in nodes.iter() {
            let Some(distance) = self.0.get(&Key::from_words(key).0) else { continue };
            distance.store(depth.min(usize::from(DEAD_END - 1)) as u16, Relaxed);
            kept.push(key, last_move);
        }
        Ok(())
    }
}

#[derive(Clone)]
struct Graph {
    abstraction: Arc<Occupancy>,
    /// A finished position then has no successors, and one beside it has only that one. Those two kinds may
    /// recur in later layers, since their edges go one way.
    ends_at_finish: bool,
}

impl Graph {
    fn ends_at(&self, position: u128) -> bool {
        self.ends_at_finish && self.abstraction.is_finished(position)
    }
}

impl Expander for Graph {
    fn expand(&mut self, keys: KeySlice, out: &mut Keys) {
        let mut neighbours = Vec::new();
        for position in
            keys.iter().map(|key| Key::from_words(key).0).filter(|&position| !self.ends_at(position))
        {
            self.abstraction.expand(position, &mut neighbours);
            if let Some(&end) = neighbours.iter().find(|&&neighbour| self.ends_at(neighbour)) {
                neighbours.splice(.., [end]);
            }
            neighbours.drain(..).for_each(|neighbour| out.push(&Key(neighbour).to_words()));
        }
    }
}

impl Problem for Graph {
    fn expander(&self) -> Box<dyn Expander> {
        Box::new(self.clone())
    }

    fn weight(&self) -> u64 {
        16
    }

    fn tally(&self, keys: KeySlice, tally: &mut Tally) {
        tally.positions += keys.len() as u64;
        tally.finished.extend(keys.iter().filter(|key| self.ends_at(Key::from_words(key).0)));
    }
}
