//! Layers of numbered positions, for boards whose legal arrangements can be counted.
//!
//! Cut the board at a cell. The pieces anchored above the cut make a position's *row*, and the rest its
//! *column*. There are only about as many of each as the square root of the number of positions, so their
//! moves can be tabulated:
//!
//! ```text
//!   a a . b      a move above the cut keeps the column and changes the row,
//!   . c . b
//!   - c - -      a move across it changes both, through a map of columns,
//!   d . e e      and a move below it changes the column alone.
//! ```
//!
//! Each row of the next layer pulls from the rows that lead to it, and a mark for each column drops the
//! duplicates. Nothing is hashed, locked or unpacked, and a position takes four bytes.
#![expect(clippy::inline_always, reason = "only inlined code is compiled for the CPU chosen at run time")]

mod appraiser;
mod census;
mod gather;
mod geometry;
mod layer;
mod numbering;
mod sparse_map;
mod tables;

use crossbeam_utils::CachePadded;
use slidebox_core::engine::Key;

pub use self::appraiser::Appraiser;
use self::gather::{Gatherer, Sources};
use self::layer::{BLOCK, Block, Layer};
use self::tables::Tables;
use super::sharded::{self, Run, Shard, Sharded};
use super::{Harvest, Plan};
use crate::Activity;
use crate::context::Context;
use crate::error::Halting;

pub struct Dense<K> {
    tables: Tables<K>,
    /// The depth of the first of `layers`.
    first_depth: usize,
    layers: Vec<Layer>,
    gatherers: Vec<CachePadded<(Gatherer, Harvest<K>)>>,
}

impl<K: Key> Dense<K> {
    /// Carries on from the last two layers of `sharded`.
    fn take_over(
        context: &Context,
        plan: &Plan<K>,
        tables: Tables<K>,
        sharded: &Sharded<K>,
    ) -> Halting<Self> {
        let first_depth = sharded.depth().saturating_sub(1);
        let layers = (first_depth..=sharded.depth()).map(|depth| {
            let shards = sharded.map_runs(context, depth, |keys| {
                let mut addresses = Vec::new();
                tables.numbering.split(keys, &mut addresses);
                if plan.space.is_folded() {
                    let images: Vec<_> = keys
                        .iter()
                        .filter_map(|&key| Some(plan.space.image(key)).filter(|&image| image != key))
                        .collect();
                    tables.numbering.split(&images, &mut addresses);
                }
                Ok((context.memory.reserve(2 * size_of_val(&addresses[..]))?, addresses))
            })?;
            let addresses = shards.iter().flat_map(|(_, addresses)| addresses).copied().collect();
            Layer::of(context, &tables.numbering, addresses)
        });
        let layers = layers.collect::<Halting<_>>()?;
        Ok(Self { tables, first_depth, layers, gatherers: Vec::new() })
    }

    /// Turns every layer back into keys, for `sharded` to carry on from.
    pub fn hand_back(mut self, context: &Context, plan: &Plan<K>, sharded: &mut Sharded<K>) -> Halting<()> {
        context.monitor.switch_to(Activity::Storing);
        (self.gatherers, self.tables.columns, self.tables.blocks) = (Vec::new(), Vec::new(), Vec::new());
        sharded.layers.resize_with(self.first_depth, sharded::Layer::empty);
        for index in 0..self.layers.len() {
            let runs = self.map_blocks(context, self.first_depth + index, |keys| {
                let folded: Vec<_> =
                    keys.iter().copied().filter(|&key| plan.space.fold(key) == key).collect();
                let mut runs = Vec::new();
                Run::store(context, &folded, &mut runs).map(|()| runs)
            })?;
            self.layers[index].blocks = Vec::new();
            let mut shard = Shard::EMPTY;
            let list =
                if index + 1 == self.layers.len() { &mut shard.unexpanded } else { &mut shard.expanded };
            list.extend(runs.into_iter().flatten());
            sharded.layers.push(sharded::Layer::of(shard));
        }
        context
            .monitor
            .note(format!("sharded layers from depth {}: dense ones outgrew memory", sharded.depth()));
        Ok(())
    }

    /// Whether the layer at `depth` is held here.
    pub fn holds(&self, depth: usize) -> bool {
        depth >= self.first_depth
    }

    /// Adds the next layer, from a current one of `size` positions.
    pub fn advance(
        &mut self,
        context: &Context,
        plan: &Plan<K>,
        alternate: bool,
        size: u64,
    ) -> Halting<Harvest<K>> {
        context.monitor.switch_to(Activity::Expanding);
        let tables = &self.tables;
        let crew = context.workers.wanted_for((size + tables.numbering.rows as u64) / 4);
        let most_columns = tables.columns.iter().map(|table| table.cells.len()).max().unwrap_or(0);
        self.gatherers.resize_with(crew, || (Gatherer::new(most_columns), Harvest::EMPTY).into());

        let last = self.layers.len() - 1;
        let known = &self.layers[last.saturating_sub(1)..last + usize::from(!alternate)];
        let sources = Sources { current: &self.layers[last], known };
        let blocks = context.map_with(&mut self.gatherers, tables.blocks.len(), |worker, block| {
            let (gatherer, harvest) = &mut **worker;
            let starts = gatherer.gather(tables, sources, block);
            context.monitor.add_done(sources.current.block_len(block) as u64);
            harvest.positions += gatherer.fresh.len() as u64;
            if plan.watch_finish {
                let mut keys = Vec::with_capacity(gatherer.fresh.len());
                for (row, span) in
                    (block * BLOCK..).zip(starts.windows(2)).filter(|(_, span)| span[0] < span[1])
                {
                    keys.extend(
                        tables.numbering.keys(row, &gatherer.fresh[span[0] as usize..span[1] as usize]),
                    );
                }
                plan.space.select_finished(&keys, &mut harvest.finished);
            }
            Block::new(context, &starts, &gatherer.fresh)
        })?;

        self.layers.push(Layer { blocks });
        if !plan.keep_history && last > 0 {
            self.layers.remove(0);
            self.first_depth += 1;
        }
        let mut harvest = Harvest::collect(self.gatherers.iter_mut().map(|worker| &mut worker.1));
        harvest.finished.retain(|&key| plan.space.fold(key) == key);
        Ok(harvest)
    }

    /// The result of `work` on the keys of each block of a layer.
    pub fn map_blocks<T: Send>(
        &self,
        context: &Context,
        depth: usize,
        work: impl Fn(&[K]) -> Halting<T> + Sync,
    ) -> Halting<Vec<T>> {
        let (layer, numbering) = (&self.layers[depth - self.first_depth], &self.tables.numbering);
        context.map(layer.blocks.len(), numbering.rows as u64, |block| {
            let rows = block * BLOCK..numbering.rows.min((block + 1) * BLOCK);
            work(&rows.flat_map(|row| numbering.keys(row, layer.row(row))).collect::<Vec<_>>())
        })
    }

    /// Those of `keys` that lie in the layer at `depth`, without repeats.
    pub fn members(&self, depth: usize, mut keys: Vec<K>) -> Vec<K> {
        keys.sort_unstable();
        keys.dedup();
        let mut addresses = Vec::new();
        self.tables.numbering.split(&keys, &mut addresses);
        let layer = &self.layers[depth - self.first_depth];
        let is_held =
            |split: (u32, K)| layer.row(split.0 as usize).contains(&self.tables.numbering.column(split));
        let held = keys.into_iter().zip(addresses).filter(|&(_, split)| is_held(split));
        held.map(|(key, _)| key).collect()
    }
}
