//! Saves the level loop between layers, and takes it up again.
//!
//! The types here are the body of the index file, in the order and with the widths that it has them.

use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use slidebox_core::engine::Key;

use super::band::Band;
use super::dense::Appraiser;
use super::sharded::{Layer, MOST_SHARD_BITS, Run, Shard, Sharding};
use super::{Filter, Levels};
use crate::context::{Context, Facts};
use crate::disk::{Address, Block, WorkDir};
use crate::error::Halting;
use crate::{Activity, Error};

/// The search runs at least this many times as long as its last save took before it saves again.
const WORK_PER_SAVE: u32 = 2;

/// The number of keys in each run, and where they lie.
type SavedRuns = Vec<(u32, Address)>;

#[derive(Default, Serialize, Deserialize)]
struct State {
    depth: u64,
    frontier: u64,
    lower_bound: u64,
    sizes: Vec<u64>,
    /// For each shard of each layer, the expanded runs and the others.
    layers: Vec<Vec<(SavedRuns, SavedRuns)>>,
    /// For a search in bands, the runs that wait at each depth.
    waiting: Option<Vec<(u64, SavedRuns)>>,
    /// A random number that the processes of a cluster put on the same save.
    stamp: u64,
}

/// When the last save ended, and how long it took.
pub struct Saves {
    last: Instant,
    cost: Duration,
}

impl<K: Key> Levels<'_, K> {
    /// Takes up the search where the work directory has it.
    pub(super) fn attach(&mut self, path: &Path, mut identity: Facts) -> Halting<()> {
        let (context, mut path) = (self.context, path.to_owned());
        if self.plan.is_shared() {
            path.push(format!("rank-{}", context.rank()));
            identity.push(("rank".to_owned(), context.rank().to_string()));
            identity.push(("number of processes".to_owned(), context.processes().to_string()));
        }
        let (work_dir, state) = WorkDir::open::<State>(&path, identity)?;
        let state = last_common_save(context, &work_dir, state)?;
        let work_dir = self.context.disk.work_dir.get_or_init(|| work_dir);
        self.appraiser = Appraiser::Retired;
        self.saves = Some(Saves { last: Instant::now(), cost: Duration::ZERO });
        match state {
            Some(state) => self.restore(work_dir, state)?,
            // An index with no layers claims the folder before any segment is written.
            None => work_dir.stage(&context.disk, |_| State::default())?.commit()?,
        }
        work_dir.sweep();
        Ok(())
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
        context.monitor.add_visited(state.sizes.iter().sum::<u64>() - self.visited());
        if self.plan.watch_finish {
            context.monitor.raise_lower_bound(state.lower_bound as usize);
        }
        context.monitor.note(format!("resumed at depth {depth}"));
        (self.depth, self.frontier, self.sizes) = (depth, state.frontier, state.sizes);
        Ok(())
    }

    /// Saves, if there is a work directory and the last save was long enough ago to have been worth it.
    pub(super) fn save_if_due(&mut self) -> Halting<()> {
        let Some(saves) = &self.saves else { return Ok(()) };
        let is_due = self.context.gather(saves.last.elapsed() >= saves.cost * WORK_PER_SAVE)?;
        if is_due.contains(&false) { Ok(()) } else { self.save() }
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
        let stamp = context.gather(fastrand::u64(1..))?[0];
        let staged = work_dir.stage(&context.disk, |address: &mut dyn FnMut(&Block) -> Address| {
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
                stamp,
            }
        })?;
        // No process gives up its last save until all of them have the next.
        context.gather(())?;
        staged.commit()?;
        *saves = Saves { last: Instant::now(), cost: began.elapsed() };
        Ok(())
    }
}

/// The state of the last save that every process made. If one has committed a save, all the others have staged it.
fn last_common_save(
    context: &Context,
    work_dir: &WorkDir,
    committed: Option<State>,
) -> Halting<Option<State>> {
    let staged = work_dir.staged::<State>();
    let own = committed.as_ref().map_or(0, |state| state.stamp);
    let all = context.gather((own, staged.as_ref().map(|state| state.stamp)))?;
    let is_common =
        |&stamp: &u64| all.iter().all(|&(committed, staged)| committed == stamp || staged == Some(stamp));
    match all.iter().map(|&(committed, _)| committed).find(is_common) {
        Some(stamp) if stamp == own => Ok(committed),
        Some(_) => work_dir.promote(&context.disk).map(|()| staged),
        None => {
            let odd = all.iter().position(|stamps| stamps.0 != all[0].0).unwrap_or(0);
            let cause = format!(
                "ranks 0 and {odd} have no save in common; restore their folders, or empty all of them"
            );
            Err(Error::WorkDir { folder: work_dir.path().to_owned(), cause }.into())
        }
    }
}
