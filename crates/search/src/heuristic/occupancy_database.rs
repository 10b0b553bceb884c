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
use slidebox_core::engine::{Batch, Expander, Key, LANES, Space};

use super::DEAD_END;
use super::occupancy::Occupancy;
use crate::bfs::Bfs;
use crate::error::Halting;
use crate::runtime::Lease;
use crate::store::{Filter, Problem, Resources, Tally};

/// Generous, since a map that doubles holds both its tables for a moment.
const BYTES_PER_POSITION: usize = 120;

pub struct OccupancyDatabase {
    abstraction: Arc<Occupancy>,
    distances: Distances,
    _lease: Lease,
}

impl OccupancyDatabase {
    /// `None` if it would hold more than `capacity` positions.
    pub fn new<K: Key>(
        resources: Resources,
        space: &Space<K>,
        abstraction: Occupancy,
        capacity: u64,
    ) -> Halting<Option<Self>> {
        let abstraction = Arc::new(abstraction);
        let search = |ends_at_finish, mut seeds: Vec<u128>| {
            seeds.sort_unstable();
            seeds.dedup();
            let graph = Graph { abstraction: Arc::clone(&abstraction), ends_at_finish };
            Bfs::over(resources, &(Arc::new(graph) as _), seeds, None)
        };
        // A search that uses symmetry may store either image of a position.
        let mut starts = Vec::new();
        space.decode_batches(&[space.start(), space.image(space.start())], |keys, batch| {
            starts.extend(&abstraction.project(batch)[..keys.len()]);
        });
        let mut forward = search(true, starts);
        let positions = Mutex::new(HashMap::new());
        let mut finished = Vec::new();
        let mut lease = resources.memory.charge(0);
        while forward.frontier() > 0 {
            let most = positions.lock().len() + forward.frontier() as usize;
            if most as u64 > capacity {
                return Ok(None);
            }
            lease.resize(most * BYTES_PER_POSITION)?;
            forward
                .each_batch(|keys| positions.lock().extend(keys.iter().map(|&key| (key, DEAD_END.into()))))?;
            finished.extend_from_slice(forward.finished());
            _ = forward.advance(None)?;
        }
        let mut distances = Distances(positions.into_inner());
        distances.admit(0, 0, &finished, &mut Vec::new())?;
        let mut backward = search(false, finished);
        while backward.advance(Some(&mut distances))?.is_continue() {}
        lease.resize(distances.0.allocation_size())?;
        Ok(Some(Self { abstraction, distances, _lease: lease }))
    }

    pub fn len(&self) -> u64 {
        self.distances.0.len() as u64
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

impl Filter<u128> for Distances {
    fn admit(&self, _: usize, depth: usize, keys: &[u128], kept: &mut Vec<u128>) -> Halting<()> {
        for (&key, distance) in keys.iter().filter_map(|key| self.0.get_key_value(key)) {
            distance.store(depth.min(usize::from(DEAD_END - 1)) as u16, Relaxed);
            kept.push(key);
        }
        Ok(())
    }

    fn weight(&self) -> u64 {
        8
    }
}

#[derive(Clone)]
struct Graph {
    abstraction: Arc<Occupancy>,
    /// A finished position then has no successors, and one beside it has only that one. Those two kinds may
    /// recur in later layers, since their edges go one way.
    ends_at_finish: bool,
}

impl Expander<u128> for Graph {
    fn expand(&mut self, keys: &[u128], out: &mut Vec<u128>) {
        let ends = |key: u128| self.ends_at_finish && self.abstraction.is_finished(key);
        for &key in keys.iter().filter(|&&key| !ends(key)) {
            let first = out.len();
            self.abstraction.expand(key, out);
            if let Some(&end) = out[first..].iter().find(|&&key| ends(key)) {
                out.splice(first.., [end]);
            }
        }
    }
}

impl Problem<u128> for Graph {
    fn expander(&self) -> Box<dyn Expander<u128>> {
        Box::new(self.clone())
    }

    fn tally(&self, keys: &[u128], tally: &mut Tally<u128>) {
        tally.positions += keys.len() as u64;
        tally
            .finished
            .extend(keys.iter().filter(|&&key| self.ends_at_finish && self.abstraction.is_finished(key)));
    }
}
