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

mod columns;
mod cut;
mod gather;
mod geometry;
mod layer;
mod links;
mod numbering;
mod pruning;
mod sparse_map;
mod tables;
mod transition;

use std::sync::Arc;
use std::{iter, mem};

use parking_lot::Mutex;
use slidebox_core::engine::{KeySlice, Keys, Nodes, Space};

use self::cut::{Arrangements, Cut};
use self::gather::{Gatherer, Sources};
use self::layer::{BLOCK, Block, Layer};
use self::numbering::Numbering;
use self::pruning::Segments;
use self::tables::Tables;
pub use self::transition::Transition;
use super::sharded::{self, Shard, Sharded};
use super::{Positions, Resources, Run, Tally, Visitor};
use crate::error::Halting;
use crate::runtime::{Budget, Monitor, PerThread, Workers};
use crate::{Activity, Layers, Limit};

const BYTES_PER_COLUMN: u64 = 64;

pub struct Dense {
    problem: Arc<Positions>,
    tables: Tables,
    /// The depth of the first of `layers`.
    first_depth: usize,
    layers: Vec<Layer>,
    gatherers: PerThread<(Gatherer, Tally)>,
}

impl Dense {
    /// Builds the tables, and takes the last two layers from `sharded`.
    fn take_over(
        resources: Resources,
        problem: &Arc<Positions>,
        arrangements: Arrangements,
        cut: Cut,
        sharded: &mut Sharded,
    ) -> Halting<Self> {
        let Resources { memory, workers, .. } = resources;
        let space = &problem.space;
        // Unless they were asked for, the tables must leave as much again for the layers.
        let share = if resources.settings.layers == Layers::Dense { 1 } else { 2 };
        if cut.cost() >= 1 << 26 || !memory.is_within(cut.cost() * BYTES_PER_COLUMN, share) {
            return Err(Limit::Memory.into());
        }

        let numbering = Numbering::new(space.without_symmetry(), arrangements, cut, workers, memory)?;
        let tables =
            Tables::new(numbering, cut.cost(), resources.settings.prunes_moves, resources.runtime())?;

        let first_depth = sharded.layers.len().saturating_sub(2);
        let layers = (first_depth..sharded.layers.len()).map(|depth| {
            let parts = Mutex::new(Vec::new());
            sharded.each_batch(depth, &|keys| {
                let mut others = space.keys();
                others.extend(
                    space
                        .images(keys)
                        .iter()
                        .zip(keys)
                        .filter(|(image, key)| image != key)
                        .map(|(image, _)| image),
                );
                let mut split = Vec::new();
                tables.numbering.split(keys, &mut split);
                tables.numbering.split(others.as_slice(), &mut split);
                split.sort_unstable_by_key(|&(row, _)| row);
                split.shrink_to_fit();
                let lease = memory.reserve(3 * size_of_val(&split[..]) / 2)?;
                parts.lock().push((split, lease));
                Ok(())
            })?;
            let parts = parts.into_inner();
            let lists: Vec<_> = parts.iter().map(|(split, _)| &split[..]).collect();
            Layer::of(&tables.numbering, &lists, workers, memory)
        });
        let layers = layers.collect::<Halting<_>>()?;
        sharded.truncate(first_depth);
        Ok(Self {
            problem: Arc::clone(problem),
            tables,
            first_depth,
            layers,
            gatherers: PerThread::default(),
        })
    }

    /// Turns every layer back into keys, for `sharded` to carry on from.
    pub fn hand_back(mut self, resources: Resources, sharded: &mut Sharded) -> Halting<()> {
        resources.monitor.switch_to(Activity::Storing);
        self.gatherers = PerThread::default();
        self.tables.columns = Vec::new();
        self.tables.blocks = Vec::new();
        sharded.layers.resize_with(self.first_depth, sharded::Layer::empty);
        for index in 0..self.layers.len() {
            let mut shard = Shard::EMPTY;
            let list = Mutex::new(if index + 1 == self.layers.len() {
                &mut shard.unexpanded
            } else {
                &mut shard.expanded
            });
            self.each_batch(resources.workers, self.first_depth + index, &|keys| {
                let mut runs = Vec::new();
                let nodes = Nodes::from(canonical_among(&self.problem.space, keys));
                Run::store(resources.storage(), nodes.as_slice(), &mut runs)?;
                list.lock().append(&mut runs);
                Ok(())
            })?;
            self.free(self.first_depth + index);
            sharded.layers.push(sharded::Layer::of(shard));
        }
        Ok(())
    }

    /// Whether the layer at `depth` is held here.
    pub fn holds(&self, depth: usize) -> bool {
        depth >= self.first_depth
    }

    pub fn free(&mut self, depth: usize) {
        self.layers[depth - self.first_depth].blocks = Vec::new();
    }

    /// Adds the next layer, from a current one of `size` positions.
    pub fn expand(
        &mut self,
        size: u64,
        workers: &Workers,
        memory: &Budget,
        monitor: &Monitor,
    ) -> Halting<Tally> {
        monitor.switch_to(Activity::Expanding);
        let tables = &self.tables;
        let problem = &*self.problem;
        let positions = (size + tables.numbering.rows as u64) / 4;
        let most_columns = tables.columns.iter().map(|table| table.cells.len()).max().unwrap_or(0);
        let make = || (Gatherer::new(most_columns), Tally::new(problem.space.width()));

        let (current, earlier) = self.layers.split_last_mut().expect("the seeds are a layer");
        let current = &*current;
        let mut previous = earlier.last_mut();
        // A block of the previous layer serves only the same block of the next, so a count frees each as it goes.
        // There is then no way back, so the room is made sure of first, for a layer that grows as the last did.
        let mut spent = Vec::new();
        if let Some(previous) = previous.take_if(|_| !problem.needs_paths) {
            let next = size as f64 * (size as f64 / previous.len().max(1) as f64).max(1.0) * 1.125;
            memory.reserve(Block::bytes((next as usize).saturating_sub(previous.len())))?;
            spent = mem::take(&mut previous.blocks);
        }
        let previous = previous.as_deref();
        let frees_previous = !spent.is_empty();
        let spent = spent.into_iter().map(Some).chain(iter::repeat_with(|| None));
        let blocks = workers.map((0..tables.blocks.len()).zip(spent), positions, |(block, own)| {
            let (gatherer, tally) = &mut *self.gatherers.get(make);
            let before = own.as_ref().or(previous.map(|layer| &layer.blocks[block]));
            let known = [before, Some(&current.blocks[block]).filter(|_| !problem.is_bipartite)];
            let starts = gatherer.gather(tables, Sources { current, known }, block);
            monitor.add_done(current.blocks[block].len() as u64);
            tally.positions += gatherer.fresh.len() as u64;
            if problem.tests_goal {
                let mut keys = problem.space.keys();
                keys.reserve_exact(gatherer.fresh.len());
                for (row, span) in
                    (block * BLOCK..).zip(starts.windows(2)).filter(|(_, span)| span[0] < span[1])
                {
                    tables.numbering.keys(
                        row,
                        &gatherer.fresh[span[0] as usize..span[1] as usize],
                        &mut keys,
                    );
                }
                problem.space.select_finished(keys.as_slice(), &mut tally.finished);
            }
            let bytes = Block::bytes(gatherer.fresh.len());
            let lease = own.map_or_else(|| memory.reserve(bytes), |_| Ok(memory.charge(bytes)))?;
            let mut block = Block::new(&starts, &gatherer.fresh, lease);
            block.segments = Some(Segments::new(&gatherer.segments, memory)).filter(|_| block.len() > 0);
            Ok(block)
        })?;
        let generated = self.gatherers.iter_mut().map(|worker| mem::take(&mut worker.0.generated));
        monitor.add_expansions(size, generated.sum());

        for block in self.layers.last_mut().into_iter().flat_map(|layer| &mut layer.blocks) {
            block.segments = None;
        }

        self.layers.push(Layer { blocks });
        if frees_previous {
            self.layers.remove(0);
            self.first_depth += 1;
        }
        let mut tally = Tally::new(problem.space.width());
        self.gatherers.iter_mut().for_each(|worker| tally.absorb(&mut worker.1));
        tally.finished = canonical_among(&problem.space, tally.finished.as_slice());
        Ok(tally)
    }

    pub fn each_batch(&self, workers: &Workers, depth: usize, visit: Visitor) -> Halting<()> {
        let layer = &self.layers[depth - self.first_depth];
        let numbering = &self.tables.numbering;
        let visits = workers.map(0..layer.blocks.len(), (numbering.rows + layer.len()) as u64 / 4, |block| {
            let rows = block * BLOCK..numbering.rows.min((block + 1) * BLOCK);
            let mut keys = self.problem.space.keys();
            rows.for_each(|row| numbering.keys(row, layer.row(row), &mut keys));
            visit(keys.as_slice())
        });
        visits.map(drop)
    }

    /// See [`Store::members`](super::Store::members).
    pub fn members(&self, workers: &Workers, depth: usize, lists: Vec<Keys>) -> Halting<Keys> {
        let numbering = &self.tables.numbering;
        let layer = &self.layers[depth - self.first_depth];
        let is_held = |split: (u32, _)| layer.row(split.0 as usize).contains(&numbering.column(split));
        let positions = lists.iter().map(|keys| keys.len() as u64).sum();
        let held = workers.map(lists, positions, |mut keys| {
            keys.sort_distinct();
            let mut addresses = Vec::new();
            numbering.split(keys.as_slice(), &mut addresses);
            let mut held = Keys::new(keys.width());
            held.extend(keys.iter().zip(addresses).filter(|&(_, split)| is_held(split)).map(|(key, _)| key));
            Ok(held)
        })?;
        Ok(Keys::concat(self.problem.space.width(), &held))
    }
}

/// Dense layers hold both images of a position, and the rest of the search only the lesser.
fn canonical_among(space: &Space, keys: KeySlice) -> Keys {
    let mut canonical = space.keys();
    canonical.extend(
        keys.iter().zip(&space.canonical(keys)).filter(|(key, least)| key == least).map(|(key, _)| key),
    );
    canonical
}
