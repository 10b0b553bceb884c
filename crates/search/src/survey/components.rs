//! Counts the components of a set of positions, by union-find on every thread.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use prefetch_index::prefetch_index;
use slidebox_core::engine::{Key, Space};

use crate::Activity;
use crate::error::Halting;
use crate::runtime::{Monitor, Workers};

/// For each key, two slots of the index and a parent.
pub const BYTES_PER_KEY: usize = 12;
/// The keys that a worker takes at a time.
const TASK: usize = 1 << 12;
/// How many keys ahead a slot is fetched.
const AHEAD: usize = 24;

/// `keys` are distinct, fewer than 2³² - 1, and hold all their own neighbours.
pub fn count<K: Key>(space: &Space<K>, keys: &[K], workers: &Workers, monitor: &Monitor) -> Halting<u64> {
    let size = keys.len() as u64;
    let tasks = keys.len().div_ceil(TASK);
    let span = |task: usize| task * TASK..keys.len().min((task + 1) * TASK);
    let index = Index::new(keys);
    let sets = Sets((0..keys.len() as u32).map(AtomicU32::new).collect());
    workers.map(tasks, size / 8, |task| {
        span(task).for_each(|number| index.insert(number));
        Ok(())
    })?;

    monitor.switch_to(Activity::Expanding);
    monitor.begin_layer(0, size);
    let batch = space.expander().batch();
    let mut finders: Vec<_> = (0..workers.wanted_for(size)).map(|_| space.edge_finder()).collect();
    let unions = workers.map_with(&mut finders, tasks, |find_edges, task| {
        let mut neighbours = Vec::new();
        let mut origins = Vec::new();
        let mut unions = 0;
        for (first, parents) in span(task).step_by(batch).zip(keys[span(task)].chunks(batch)) {
            neighbours.clear();
            origins.clear();
            find_edges(parents, &mut neighbours, &mut origins);
            // Each edge is found from both its ends, and one is enough.
            let mut kept = 0;
            for edge in 0..origins.len() {
                neighbours[kept] = neighbours[edge];
                origins[kept] = origins[edge];
                kept += usize::from(neighbours[edge] < parents[origins[edge] as usize]);
            }
            neighbours[..kept].iter().for_each(|&key| index.prefetch(key));
            for (&key, origin) in neighbours[..kept].iter().zip(&origins) {
                unions += u64::from(sets.unite(first as u32 + origin, index.find(key)));
            }
        }
        monitor.add_done(span(task).len() as u64);
        Ok(unions)
    })?;
    Ok(size - unions.iter().sum::<u64>())
}

/// Finds a key's number in a list, by linear probing. A slot has that number plus one in its low bits, and in the
/// rest a part of the hash, which saves looking at most of the keys that do not match.
struct Index<'a, K> {
    keys: &'a [K],
    slots: Vec<AtomicU32>,
    number_bits: u32,
}

impl<'a, K: Key> Index<'a, K> {
    fn new(keys: &'a [K]) -> Self {
        let slots = (0..2 * keys.len()).map(|_| AtomicU32::new(0)).collect();
        Self { keys, slots, number_bits: u32::MAX >> (keys.len() as u32).leading_zeros() }
    }

    /// The first slot to try, and the part of the hash that goes in it.
    fn place(&self, key: K) -> (usize, u32) {
        let hash = key.hash64();
        (((u128::from(hash) * self.slots.len() as u128) >> 64) as usize, hash as u32 & !self.number_bits)
    }

    fn after(&self, slot: usize) -> usize {
        if slot + 1 == self.slots.len() { 0 } else { slot + 1 }
    }

    fn prefetch(&self, key: K) {
        prefetch_index(&self.slots, self.place(key).0);
    }

    fn insert(&self, number: usize) {
        self.keys.get(number + AHEAD).into_iter().for_each(|&key| self.prefetch(key));
        let (mut slot, tag) = self.place(self.keys[number]);
        while self.slots[slot].compare_exchange(0, tag | (number as u32 + 1), Relaxed, Relaxed).is_err() {
            slot = self.after(slot);
        }
    }

    fn find(&self, key: K) -> u32 {
        let (mut slot, tag) = self.place(key);
        loop {
            let entry = self.slots[slot].load(Relaxed);
            let number = (entry & self.number_bits).checked_sub(1).expect("a move leads to an arrangement");
            if entry & !self.number_bits == tag && self.keys[number as usize] == key {
                return number;
            }
            slot = self.after(slot);
        }
    }
}

/// Disjoint sets without locks. A parent is always less than its child, so there is no cycle in any order of events.
struct Sets(Vec<AtomicU32>);

impl Sets {
    fn root(&self, mut member: u32) -> u32 {
        loop {
            let parent = self.0[member as usize].load(Relaxed);
            let grandparent = self.0[parent as usize].load(Relaxed);
            if parent == grandparent {
                return parent;
            }
            self.0[member as usize].store(grandparent, Relaxed);
            member = grandparent;
        }
    }

    /// Whether they were apart.
    fn unite(&self, mut one: u32, mut other: u32) -> bool {
        loop {
            one = self.root(one);
            other = self.root(other);
            let parent = one.min(other);
            let child = one.max(other);
            if one == other
                || self.0[child as usize].compare_exchange(child, parent, Relaxed, Relaxed).is_ok()
            {
                return one != other;
            }
        }
    }
}
