//! Turns a store into the lists of a saved index, and back.

use super::disk::{Block, WorkDir};
use super::sharded::{Layer, MOST_SHARD_BITS, Shard, Sharding};
use super::version1::{self, Address, Index};
use super::{Resources, Run, Store};
use crate::Error;
use crate::error::Halting;

impl Store<'_> {
    /// Moves every key to disk.
    pub fn evict(&mut self) -> Halting<()> {
        self.stay_sharded()?;
        let Resources { disk, workers, .. } = self.resources;
        let storage = self.resources.storage();
        self.sharded.layers.iter_mut().try_for_each(|layer| layer.evict(workers, storage))?;
        self.open.iter_mut().try_for_each(|open| open.shrink(workers, &|run| run.evict(disk)))
    }

    /// An index that has only the layers and the open list, which must have been evicted.
    pub fn index(&self, address: &mut dyn FnMut(&Block) -> Address) -> Index {
        let mut runs = |runs: &[Run]| {
            let block = |run: &Run| version1::Run {
                keys: run.len() as u32,
                block: address(run.block().expect("every run was evicted")),
            };
            runs.iter().map(block).collect()
        };
        let mut shard = |shard: &Shard| version1::Shard {
            expanded: runs(&shard.expanded),
            unexpanded: runs(&shard.unexpanded),
        };
        let layers =
            self.sharded.layers.iter().map(|layer| layer.shards.iter().map(&mut shard).collect()).collect();
        let open = self.open.as_ref();
        let open =
            open.map(|open| open.iter().map(|(depth, waiting)| (depth as u64, runs(waiting))).collect());
        Index { layers, open, ..Index::default() }
    }

    /// Takes up the layers of a save. Every key of its open list is due.
    pub fn restore(&mut self, work_dir: &WorkDir, index: &Index) -> Halting<()> {
        let Resources { memory, disk, stop, .. } = self.resources;
        let is_sharded =
            |layer: &Vec<_>| layer.len().is_power_of_two() && layer.len().ilog2() <= MOST_SHARD_BITS;
        if index.depth as usize >= index.layers.len().min(index.sizes.len())
            || !index.layers.iter().all(is_sharded)
        {
            let cause = "its index contradicts itself".to_owned();
            return Err(Error::WorkDir { folder: work_dir.path().to_owned(), cause }.into());
        }
        let width = self.sharded.width;
        let runs = |saved: &[version1::Run]| -> Halting<Vec<Run>> {
            stop.poll()?;
            saved
                .iter()
                .map(|run| Run::restored(memory, run.keys, width, work_dir.block(disk, run.block)?))
                .collect()
        };
        let shard = |saved: &version1::Shard| {
            Ok(Shard { expanded: runs(&saved.expanded)?, unexpanded: runs(&saved.unexpanded)? })
        };
        let layers = index.layers.iter().map(|saved| {
            let sharding = Sharding { bits: saved.len().ilog2() };
            let shards = saved.iter().map(shard).collect::<Halting<_>>()?;
            Ok(Layer { sharding, shards, has_plain_runs: false, has_runs_in_memory: false })
        });
        self.sharded.layers = layers.collect::<Halting<_>>()?;
        if let Some(saved) = &index.open {
            let open = self.open_list();
            for (depth, saved) in saved {
                open.add(*depth as usize, 0, runs(saved)?);
            }
        }
        Ok(())
    }
}
