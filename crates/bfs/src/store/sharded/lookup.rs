//! Finds which of some keys a layer holds. It reads only the shards that they belong to.

use slidebox_core::engine::{Keys, Nodes};

use super::key_set::{KeySet, Wanted};
use super::layer::{Layer, Sharding};
use crate::error::Halting;
use crate::runtime::{Budget, PerThread, Workers};
use crate::store::run::Reader;

/// Keys in order of their shards.
struct Sorted {
    nodes: Nodes,
    /// By shard, and one more.
    starts: Vec<u32>,
}

impl Sorted {
    fn new(keys: &Keys, sharding: Sharding) -> Self {
        let mut starts = vec![0; sharding.count() + 1];
        for key in keys {
            starts[sharding.shard_of(key)] += 1;
        }
        for shard in 0..sharding.count() {
            starts[shard + 1] += starts[shard];
        }
        // Each start is now its shard's end, and moves back as the shard is filled.
        let mut sorted = Keys::new(keys.width());
        let words = sorted.grow(keys.len());
        for key in keys {
            let start = &mut starts[sharding.shard_of(key)];
            *start -= 1;
            words[*start as usize * key.len()..].iter_mut().zip(key).for_each(|(word, own)| *word = *own);
        }
        Self { nodes: sorted.into(), starts }
    }

    fn span(&self, shard: usize) -> std::ops::Range<usize> {
        self.starts[shard] as usize..self.starts[shard + 1] as usize
    }
}

/// Those of the keys in `lists` that lie in `layer`, without repeats.
pub fn members(
    layer: &Layer,
    lists: Vec<Keys>,
    width: usize,
    workers: &Workers,
    memory: &Budget,
) -> Halting<Keys> {
    let count = lists.iter().map(|keys| keys.len() as u64).sum::<u64>();
    let lists = workers.map(lists, count / 16, |keys| Ok(Sorted::new(&keys, layer.sharding)))?;
    let wanted_in = |shard: usize| lists.iter().map(|list| list.span(shard).len()).sum::<usize>();
    let searched: Vec<_> = (0..layer.shards.len()).filter(|&shard| wanted_in(shard) > 0).collect();
    let read = searched.iter().map(|&shard| layer.shards[shard].len()).sum::<u64>();
    let buffers = PerThread::default();
    let found = workers.map(searched, (count + read) / 16, |index| {
        let (set, reader) = &mut *buffers.get(|| (KeySet::new(width, memory), Reader::new(width)));
        let shard = &layer.shards[index];
        // A key is looked up sooner in a sparser table.
        set.reset(wanted_in(index).max(shard.len() as usize / 32))?;
        lists.iter().try_for_each(|list| set.offer(list.nodes.as_slice().range(list.span(index))))?;
        for run in shard.runs() {
            set.exclude(reader.read(run)?);
        }
        Ok(set.select(Wanted::Known).keys.to_keys())
    })?;
    Ok(Keys::concat(width, &found))
}
