//! Saves the level loop between layers, and takes it up again.
//!
//! The types here are the body of the index file, in the order and with the widths that it has them.

use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use slidebox_core::engine::Key;

use super::band::Band;
use super::dense::Scout;
use super::sharded::{Layer, MOST_SHARD_BITS, Run, Shard, Sharding};
use super::{Levels, Plan};
use crate::context::Context;
use crate::disk::{Address, Block, WorkDir};
use crate::error::Halting;
use crate::{Activity, Error};

/// The search runs at least this many times as long as its last save took before it saves again.
const WORK_PER_SAVE: u32 = 2;

/// The number of keys in each run, and where they lie.
type SavedRuns = Vec<(u32, Address)>;

#[derive(Serialize, Deserialize)]
struct State {
    depth: u64,
    frontier: u64,
    lower_bound: u64,
    sizes: Vec<u64>,
    /// For each shard of each layer, the expanded runs and the others.
    layers: Vec<Vec<(SavedRuns, SavedRuns)>>,
    /// For a search in bands, the runs that wait at each depth.
    waiting: Option<Vec<(u64, SavedRuns)>>,
}

/// When the last save ended, and how long it took.
pub struct Saves {
    last: Instant,
    cost: Duration,
}

impl<'a, K: Key> Levels<'a, K> {
    /// The search from the start, or from where the work directory has it if there is one.
    pub fn resumable(context: &'a Context<'a>, plan: Plan<K>) -> Halting<Self> {
        let start = plan.space.start();
        let mut levels = Self::new(context, plan, vec![start]);
        if let Some(path) = &context.options.work_dir {
            levels.attach(path)?;
        }
        Ok(levels)
    }

    fn attach(&mut self, path: &Path) -> Halting<()> {
        let (work_dir, state) = WorkDir::open::<State>(path, self.identity())?;
        let work_dir = self.context.disk.work_dir.get_or_init(|| work_dir);
        self.scout = Scout::Retired;
        self.saves = Some(Saves { last: Instant::now(), cost: Duration::ZERO });
        match state {
            Some(state) => self.restore(work_dir, state)?,
            // An index with no layers claims the folder before any segment is written.
            None => work_dir.save(&self.context.disk, |_| State {
                depth: 0,
                frontier: 0,
                lower_bound: 0,
                sizes: Vec::new(),
                layers: Vec::new(),
                waiting: None,
            })?,
        }
        work_dir.sweep();
        Ok(())
    }

    /// Everything that decides which keys the layers hold.
    fn identity(&self) -> Vec<(String, String)> {
        let (space, atlas) = (&self.plan.space, self.plan.space.atlas());
        let fields: Vec<_> = (0..atlas.classes.len())
            .map(|class| space.class_bits(class))
            .map(|bits| format!("{}+{}", bits.start, bits.len()))
            .collect();
        let facts = [
            ("command", if self.plan.watch_finish { "solve" } else { "count" }.to_owned()),
            ("metric", atlas.describe_reach()),
            ("board", atlas.describe_board()),
            ("use of symmetry", space.is_folded().to_string()),
            ("key layout", format!("{} {}", K::BITS, fields.join(" "))),
        ];
        facts.map(|(name, fact)| (name.to_owned(), fact)).into()
    }

    fn restore(&mut self, work_dir: &WorkDir, state: State) -> Halting<()> {
        let (context, depth) = (self.context, state.depth as usize);
        if state.layers.is_empty() {
            return Ok(());
        }
        let is_sharding = |shards: usize| shards.is_power_of_two() && shards.ilog2() <= MOST_SHARD_BITS;
        if depth >= state.layers.len().min(state.sizes.len())
            || !state.layers.iter().all(|layer| is_sharding(layer.len()))
        {
            let cause = "its index contradicts itself".to_owned();
            return Err(Error::WorkDir { folder: work_dir.path().to_owned(), cause }.into());
        }
        let recall = |runs: SavedRuns| -> Halting<Vec<Run<K>>> {
            context.poll()?;
            runs.into_iter()
                .map(|(len, address)| Run::recalled(context, len, work_dir.recall(&context.disk, address)?))
                .collect()
        };
        let layers = state.layers.into_iter().map(|shards| {
            let sharding = Sharding { bits: shards.len().ilog2() };
            let shards = shards.into_iter().map(|(expanded, unexpanded)| {
                Ok(Shard { expanded: recall(expanded)?, unexpanded: recall(unexpanded)? })
            });
            Ok(Layer {
                sharding,
                shards: shards.collect::<Halting<_>>()?,
                is_loose: false,
                is_resident: false,
            })
        });
        self.sharded.layers = layers.collect::<Halting<_>>()?;
        if let Some(waiting) = state.waiting {
            let waiting = waiting.into_iter().map(|(depth, runs)| Ok((depth as usize, recall(runs)?)));
            self.band = Some(Band::resumed(waiting.collect::<Halting<_>>()?));
        }
        let visited = state.sizes.iter().sum();
        context.monitor.add_visited(visited - self.visited);
        if self.plan.watch_finish {
            context.monitor.raise_lower_bound(state.lower_bound as usize);
        }
        context.monitor.note(format!("resumed at depth {depth}"));
        (self.depth, self.frontier, self.sizes, self.visited) = (depth, state.frontier, state.sizes, visited);
        Ok(())
    }

    /// Saves, if there is a work directory and the last save was long enough ago to have been worth it.
    pub(super) fn save_if_due(&mut self) -> Halting<()> {
        match &self.saves {
            Some(saves) if saves.last.elapsed() >= saves.cost * WORK_PER_SAVE => self.save(),
            _ => Ok(()),
        }
    }

    /// Saves, if there is a work directory.
    pub fn save(&mut self) -> Halting<()> {
        let context = self.context;
        let (Some(saves), Some(work_dir)) = (&mut self.saves, context.disk.work_dir.get()) else {
            return Ok(());
        };
        let began = Instant::now();
        context.monitor.switch_to(Activity::Storing);
        self.sharded.layers.iter_mut().try_for_each(|layer| layer.evict(context))?;
        self.band.iter_mut().try_for_each(|band| band.evict(context))?;
        work_dir.save(&context.disk, |address: &mut dyn FnMut(&Block) -> Address| {
            let mut describe = |runs: &[Run<K>]| -> SavedRuns {
                runs.iter()
                    .map(|run| (run.len() as u32, address(run.block().expect("every run was evicted"))))
                    .collect()
            };
            let layers = self.sharded.layers.iter().map(|layer| {
                layer
                    .shards
                    .iter()
                    .map(|shard| (describe(&shard.expanded), describe(&shard.unexpanded)))
                    .collect()
            });
            State {
                depth: self.depth as u64,
                frontier: self.frontier,
                lower_bound: context.monitor.lower_bound() as u64,
                sizes: self.sizes.clone(),
                layers: layers.collect(),
                waiting: self
                    .band
                    .as_ref()
                    .map(|band| band.waiting().map(|(depth, runs)| (depth as u64, describe(runs))).collect()),
            }
        })?;
        *saves = Saves { last: Instant::now(), cost: began.elapsed() };
        Ok(())
    }
}
