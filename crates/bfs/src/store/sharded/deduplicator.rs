//! Turns a shard's buckets into that shard of the next layer.

use slidebox_core::engine::{NodeSlice, Nodes, Words};

use super::key_set::{KeySet, Wanted};
use super::layer::{Layer, Shard};
use crate::error::Halting;
use crate::runtime::Stop;
use crate::store::run::{Reader, Run, Storage, total};
use crate::store::{Filter, Problem, Tally};

/// All the workers' key sets together may take one part in this many of the budget.
const KEY_SETS_SHARE: u64 = 6;
/// A filter or a goal test can take microseconds for each word of a key.
const WORDS_BETWEEN_POLLS: usize = 1 << 14;

/// A shard of the layer being made.
pub struct Target {
    pub shard: Shard,
    /// Neighbours that were put on disk in earlier rounds, to be deduplicated in the last.
    pub spilled: Vec<Run>,
}

/// What one layer is made from.
pub struct Step<'a> {
    pub problem: &'a dyn Problem,
    pub filter: Option<&'a dyn Filter>,
    /// The depth of the layer being made.
    pub depth: usize,
    pub current: &'a Layer,
    /// The earlier layers in which a neighbour may be.
    pub known: &'a [Layer],
}

pub struct Deduplicator<'a> {
    storage: Storage<'a>,
    stop: &'a Stop<'a>,
    set: KeySet,
    reader: Reader,
    pub tally: Tally,
}

impl<'a> Deduplicator<'a> {
    pub fn new(width: usize, storage: Storage<'a>, stop: &'a Stop<'a>) -> Self {
        let set = KeySet::new(width, storage.memory);
        Self { storage, stop, set, reader: Reader::new(width), tally: Tally::new(width) }
    }

    /// It is one of `workers` that do so at once.
    pub fn deduplicate(
        &mut self,
        step: &Step,
        index: usize,
        target: &mut Target,
        buckets: &[NodeSlice],
        workers: usize,
    ) -> Halting<()> {
        let Self { storage, stop, set, reader, tally } = self;
        let Target { shard, spilled } = target;
        let offered = buckets.iter().map(|bucket| bucket.len() as u64).sum::<u64>() + total(spilled);
        if offered == 0 {
            return Ok(());
        }
        let known = || step.known.iter().map(|layer| &layer.shards[index]).chain([&*shard]);
        let distinct = offered.min((2 * step.current.shards[index].len()).max(offered / 3));
        // A known key is looked up sooner in a sparser table.
        let expected = distinct.max(known().map(Shard::len).sum::<u64>() / 8);
        // A shard that is too large for a key set goes through it a slice at a time.
        let bytes = expected * set.bytes_per_key() * workers as u64;
        let mut slices = 1;
        while slices < expected / 256 && !storage.memory.is_within(bytes / slices, KEY_SETS_SHARE) {
            slices *= 2;
        }
        let keys_between_polls = WORDS_BETWEEN_POLLS / set.width();
        let mut made = Vec::new();
        let mut selected = Nodes::new(set.width());
        let mut kept = Nodes::new(set.width());
        for slice in 0..slices {
            stop.poll()?;
            let part = Slicer { slices, slice };
            set.reset((expected / slices) as usize)?;
            for run in &*spilled {
                set.offer(part.select(reader.read_nodes(run)?, &mut selected))?;
            }
            buckets.iter().try_for_each(|&bucket| set.offer(part.select(bucket, &mut selected)))?;
            for run in known().flat_map(Shard::runs) {
                set.exclude(reader.read(run)?);
            }
            let mut fresh = set.select(Wanted::Fresh);
            if let Some(filter) = step.filter {
                kept.clear();
                for nodes in fresh.chunks(keys_between_polls) {
                    stop.poll()?;
                    filter.admit(step.depth, nodes, &mut kept)?;
                }
                fresh = kept.as_slice();
            }
            for keys in fresh.keys.chunks(keys_between_polls) {
                stop.poll()?;
                step.problem.tally(keys, tally);
            }
            Run::store(*storage, fresh, &mut made)?;
        }
        shard.unexpanded.reserve_exact(made.len());
        shard.unexpanded.append(&mut made);
        *spilled = Vec::new();
        Ok(())
    }
}

/// One of a power of two of slices, by bits of the hash that neither shards nor key sets use.
#[derive(Clone, Copy)]
struct Slicer {
    slices: u64,
    slice: u64,
}

impl Slicer {
    fn select<'a>(self, nodes: NodeSlice<'a>, selected: &'a mut Nodes) -> NodeSlice<'a> {
        if self.slices == 1 {
            return nodes;
        }
        selected.clear();
        for (key, last_move) in nodes.iter() {
            if key.hash64() >> 32 & (self.slices - 1) == self.slice {
                selected.push(key, last_move);
            }
        }
        selected.as_slice()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::Relaxed;

    use slidebox_core::engine::{Expander, KeySlice, Keys};

    use super::*;
    use crate::runtime::{Budget, Cancel};
    use crate::store::disk::Disk;

    /// It cancels the search at the first keys that it is shown.
    struct Impatient {
        cancel: Cancel,
        shown: AtomicUsize,
    }

    impl Problem for Impatient {
        fn expander(&self) -> Box<dyn Expander> {
            unreachable!("nothing is expanded")
        }

        fn tally(&self, keys: KeySlice, _: &mut Tally) {
            self.cancel.cancel();
            self.shown.fetch_add(keys.len(), Relaxed);
        }
    }

    #[test]
    fn a_stop_is_heard_within_a_large_shard() {
        let problem = Impatient { cancel: Cancel::new(), shown: 0.into() };
        let stop = Stop::new(problem.cancel.clone(), None, &|| ());
        let storage = Storage { memory: &Budget::new(Some(1 << 30)), disk: &Disk::default() };
        let mut keys = Keys::new(1);
        for key in 0..100_000 {
            keys.push(&[key]);
        }
        let target = &mut Target { shard: Shard::EMPTY, spilled: Vec::new() };
        let first_layer =
            Step { problem: &problem, filter: None, depth: 1, current: &Layer::empty(), known: &[] };
        let done = Deduplicator::new(1, storage, &stop).deduplicate(
            &first_layer,
            0,
            target,
            &[Nodes::from(keys).as_slice()],
            1,
        );
        assert!(done.is_err());
        assert_eq!(problem.shown.into_inner(), WORDS_BETWEEN_POLLS);
    }
}
