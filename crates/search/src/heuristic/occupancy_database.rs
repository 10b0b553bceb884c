//! The distances to the goal in an [`Occupancy`] abstraction.
//!
//! Its finished positions cannot be listed and searched back from, as a pattern database's are: once a goal piece
//! has left its box, the holes that it leaves make far more positions than all the rest. So one search finds the
//! positions that the start reaches before any finished one, and a second measures those backward.

use std::sync::Arc;

use hashbrown::HashTable;
use parking_lot::Mutex;
use prefetch_index::prefetch_index;
use slidebox_bfs::runtime::Lease;
use slidebox_bfs::store::{DEAD_END, Filter, Problem, Resources, Tally};
use slidebox_bfs::{Bfs, Halting};
use slidebox_core::engine::{Batch, Expander, Key, KeySlice, Keys, LANES, NodeSlice, Nodes, Space, Words};

use super::Pattern;
use super::occupancy::{Occupancy, POSITION_BITS};

/// Generous, since a map that doubles holds both its tables for a moment.
const BYTES_PER_POSITION: usize = 64;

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
        let mut distances = Mutex::new(Distances::default());
        let mut finished = Keys::new(2);
        let mut lease = resources.memory.charge(0);
        while forward.frontier() > 0 {
            let most = distances.get_mut().0.len() + forward.frontier() as usize;
            if most as u64 > pattern.capacity {
                return Ok(None);
            }
            lease.resize(most * BYTES_PER_POSITION)?;
            forward.each_batch(|keys| distances.lock().set(keys, DEAD_END))?;
            finished.append(forward.finished());
            _ = forward.advance(None)?;
        }
        let mut backward = search(false, finished)?;
        while backward.frontier() > 0 {
            let distance = backward.depth().min(usize::from(DEAD_END - 1)) as u16;
            backward.each_batch(|keys| distances.lock().set(keys, distance))?;
            _ = backward.advance(Some(distances.get_mut()))?;
        }
        let distances = distances.into_inner();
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
        let positions = &self.abstraction.project(batch)[..batch.lanes];
        for &position in positions {
            self.distances.prefetch(position);
        }
        for (distance, &position) in distances.iter_mut().zip(positions) {
            *distance = self.distances.get(position).unwrap_or(0);
        }
        distances
    }
}

/// Each entry is a position with its distance above it, which takes half the cache that a map would.
#[derive(Default)]
struct Distances(HashTable<u128>);

impl Distances {
    fn position_of(entry: u128) -> u128 {
        entry % (1 << POSITION_BITS)
    }

    fn hash(position: u128) -> u64 {
        Key(position).to_words().hash64()
    }

    #[inline]
    fn get(&self, position: u128) -> Option<u16> {
        let entry = self.0.find(Self::hash(position), |&entry| Self::position_of(entry) == position)?;
        Some((entry >> POSITION_BITS) as u16)
    }

    /// Lets the cache misses overlap.
    #[inline]
    fn prefetch(&self, position: u128) {
        if let Some(entry) = self.0.iter_hash(Self::hash(position)).next() {
            prefetch_index(std::slice::from_ref(entry), 0);
        }
    }

    fn set(&mut self, keys: KeySlice, distance: u16) {
        for Key(position) in keys.iter().map(Key::from_words) {
            let holds_it = |&entry: &u128| Self::position_of(entry) == position;
            let rehash = |&entry: &u128| Self::hash(Self::position_of(entry));
            let entry = self.0.entry(Self::hash(position), holds_it, rehash);
            entry.insert(u128::from(distance) << POSITION_BITS | position);
        }
    }
}

/// As a filter, it keeps the positions that it holds.
impl Filter for Distances {
    fn admit(&self, _depth: usize, nodes: NodeSlice, kept: &mut Nodes) -> Halting<()> {
        for (key, last_move) in nodes.iter() {
            if self.get(Key::from_words(key).0).is_some() {
                kept.push(key, last_move);
            }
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
