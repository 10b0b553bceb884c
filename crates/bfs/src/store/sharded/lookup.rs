//! Finds which of some keys a layer holds. It reads only the shards that they belong to.

use slidebox_core::engine::{Keys, Nodes};

use super::key_set::{KeySet, Wanted};
use super::layer::Layer;
use super::sorted::Sorted;
use crate::error::Halting;
use crate::runtime::{Budget, PerThread, Workers};
use crate::store::run::Reader;

/// Those of the keys in `lists` that lie in `layer`, without repeats.
pub fn members(
    layer: &Layer,
    lists: Vec<Keys>,
    width: usize,
    workers: &Workers,
    memory: &Budget,
) -> Halting<Keys> {
    let count = lists.iter().map(|keys| keys.len() as u64).sum::<u64>();
    let lists = workers
        .map(lists, count / 16, |keys| Ok(Sorted::new(Nodes::from(keys).as_slice(), layer.sharding)))?;
    let wanted_in = |shard: usize| lists.iter().map(|list| list.shard(shard).len()).sum::<usize>();
    let searched: Vec<_> = (0..layer.shards.len()).filter(|&shard| wanted_in(shard) > 0).collect();
    let read = searched.iter().map(|&shard| layer.shards[shard].len()).sum::<u64>();
    let buffers = PerThread::default();
    let found = workers.map(searched, (count + read) / 16, |index| {
        let (set, reader) = &mut *buffers.get(|| (KeySet::new(width, memory), Reader::new(width)));
        let shard = &layer.shards[index];
        // A key is looked up sooner in a sparser table.
        set.reset(wanted_in(index).max(shard.len() as usize / 32))?;
        lists.iter().try_for_each(|list| set.offer(list.shard(index)))?;
        for run in shard.runs() {
            set.exclude(reader.read(run)?);
        }
        Ok(set.select(Wanted::Known).keys.to_keys())
    })?;
    Ok(Keys::concat(width, &found))
}
