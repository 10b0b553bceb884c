//! Measures the components of a set of positions, by union-find on every thread.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use prefetch_index::prefetch_index;
use slidebox_bfs::runtime::{Monitor, PerThread, Workers};
use slidebox_bfs::{Course, Halting};
use slidebox_core::by_width;
use slidebox_core::engine::{BranchlessVec, KeySlice, KeyWords, Space, Words};

use crate::Activity;

/// For each key, two slots of the index and a parent.
pub const BYTES_PER_KEY: usize = 12;
/// The keys that a worker takes at a time.
const TASK: usize = 1 << 12;
/// How many keys ahead a slot is fetched.
const AHEAD: usize = 24;

/// The largest first. `keys` are distinct, fewer than 2³² - 1, and hold all their own neighbours. Joining them is this `stage` of the job.
pub fn sizes(
    space: &Space,
    keys: KeySlice,
    workers: &Workers,
    monitor: &Monitor,
    stage: Range<f64>,
) -> Halting<Vec<u32>> {
    let size = keys.len() as u64;
    let tasks = keys.len().div_ceil(TASK);
    let span = |task: usize| task * TASK..keys.len().min((task + 1) * TASK);
    let index = Index::new(keys, workers)?;
    let sets = Sets(workers.tabulate(keys.len(), |number| AtomicU32::new(number as u32))?);
    workers.for_each(0..tasks, size / 8, |task| {
        span(task).for_each(|number| index.insert(number));
        Ok(())
    })?;

    monitor.switch_to(Activity::Expanding);
    monitor.begin_layer(0, size);
    monitor.show_course(Course::Stage { from: stage.start, to: stage.end });
    let batch = space.expander().batch();
    let finders = PerThread::default();
    workers.for_each(0..tasks, size, |task| {
        let find_edges = &mut *finders.get(|| space.edge_finder());
        let mut neighbours = space.keys();
        let mut origins = Vec::new();
        for (first, parents) in span(task).step_by(batch).zip(keys.range(span(task)).chunks(batch)) {
            neighbours.clear();
            origins.clear();
            find_edges(parents, &mut neighbours, &mut origins);
            by_width!(keys.width(), unite(&index, &sets, first, neighbours.as_slice(), &origins));
        }
        monitor.add_done(span(task).len() as u64);
        Ok(())
    })?;
    drop(index);
    Ok(sets.sizes())
}

/// Joins each neighbour to the key that it comes from, of those from `first` on.
fn unite<const N: usize>(index: &Index, sets: &Sets, first: usize, neighbours: KeySlice, origins: &[u32]) {
    let keys = index.keys.arrays::<N>();
    let neighbours = neighbours.arrays::<N>();
    // Each edge is found from both its ends, and one is enough.
    let mut edges = BranchlessVec::new(0);
    let mut tail = edges.tail(origins.len());
    for (edge, (neighbour, &origin)) in neighbours.iter().zip(origins).enumerate() {
        tail.push_if(edge, neighbour.is_less(&keys[first + origin as usize]));
    }
    drop(tail);
    edges.iter().for_each(|&edge| index.prefetch(&neighbours[edge]));
    for &edge in edges.iter() {
        sets.unite(first as u32 + origins[edge], index.find(&neighbours[edge]));
    }
}

/// Finds a key's number in a list, by linear probing. A slot has that number plus one in its low bits, and in the
/// rest a part of the hash, which saves looking at most of the keys that do not match.
struct Index<'a> {
    keys: KeySlice<'a>,
    slots: Vec<AtomicU32>,
    number_bits: u32,
}

impl<'a> Index<'a> {
    fn new(keys: KeySlice<'a>, workers: &Workers) -> Halting<Self> {
        let slots = workers.tabulate(2 * keys.len(), |_| AtomicU32::new(0))?;
        Ok(Self { keys, slots, number_bits: u32::MAX >> (keys.len() as u32).leading_zeros() })
    }

    /// The first slot to try, and the part of the hash that goes in it.
    #[inline]
    fn place(&self, key: &KeyWords) -> (usize, u32) {
        let hash = key.hash64();
        (((u128::from(hash) * self.slots.len() as u128) >> 64) as usize, hash as u32 & !self.number_bits)
    }

    fn after(&self, slot: usize) -> usize {
        if slot + 1 == self.slots.len() { 0 } else { slot + 1 }
    }

    #[inline]
    fn prefetch(&self, key: &KeyWords) {
        prefetch_index(&self.slots, self.place(key).0);
    }

    fn insert(&self, number: usize) {
        self.keys.iter().nth(number + AHEAD).into_iter().for_each(|key| self.prefetch(key));
        let (mut slot, tag) = self.place(self.keys.at(number));
        while self.slots[slot].compare_exchange(0, tag | (number as u32 + 1), Relaxed, Relaxed).is_err() {
            slot = self.after(slot);
        }
    }

    fn find<const N: usize>(&self, key: &[u64; N]) -> u32 {
        let (mut slot, tag) = self.place(key);
        loop {
            let entry = self.slots[slot].load(Relaxed);
            let number = (entry & self.number_bits).checked_sub(1).expect("a move leads to an arrangement");
            if entry & !self.number_bits == tag && self.keys.arrays::<N>()[number as usize] == *key {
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

    fn sizes(self) -> Vec<u32> {
        let mut below = vec![1; self.0.len()];
        let mut sizes = Vec::new();
        for (member, parent) in self.0.into_iter().map(AtomicU32::into_inner).enumerate().rev() {
            if parent as usize == member {
                sizes.push(below[member]);
            } else {
                below[parent as usize] += below[member];
            }
        }
        sizes.sort_unstable_by(|one, other| other.cmp(one));
        sizes
    }

    fn unite(&self, mut one: u32, mut other: u32) {
        loop {
            one = self.root(one);
            other = self.root(other);
            let parent = one.min(other);
            let child = one.max(other);
            if one == other
                || self.0[child as usize].compare_exchange(child, parent, Relaxed, Relaxed).is_ok()
            {
                return;
            }
        }
    }
}
