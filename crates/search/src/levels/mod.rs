//! The level loop: breadth-first search, one whole layer at a time.
//!
//! Every move can be undone, so a neighbour of layer `d` lies in layer `d - 1`, `d` or `d + 1`. The next
//! layer is therefore the neighbours of the current one, less the current one and the one before.
//! Nothing older is needed, except to trace a solution back.

mod band;
mod dense;
mod filter;
mod harvest;
mod plan;
mod save;
mod sharded;

use std::ops::ControlFlow;

use slidebox_core::engine::{Key, Reach, Space};

use self::band::Band;
use self::dense::{Appraiser, Dense};
pub use self::filter::Filter;
use self::harvest::Harvest;
pub use self::plan::Plan;
use self::save::Saves;
use self::sharded::{Sharded, agree_on_allowance, owner};
use crate::Limit;
use crate::bounds::Bounds;
use crate::context::Context;
use crate::error::{Halt, Halting};

pub struct Levels<'a, K> {
    context: &'a Context<'a>,
    plan: Plan<K>,
    /// Whether no move stays within a layer.
    alternate: bool,
    sharded: Sharded<K>,
    appraiser: Appraiser,
    /// Once present, it makes and holds all later layers.
    dense: Option<Dense<K>>,
    /// Once present, a layer holds only the positions that it has admitted.
    band: Option<Band<K>>,
    saves: Option<Saves>,
    depth: usize,
    sizes: Vec<u64>,
    /// The positions of the current layer that have yet to be expanded.
    frontier: u64,
    finished: Vec<K>,
}

impl<'a, K: Key> Levels<'a, K> {
    /// A search whose layer 0 holds `seeds`.
    pub fn new(context: &'a Context<'a>, plan: Plan<K>, seeds: Vec<K>) -> Self {
        let mut seeds: Vec<_> = seeds.into_iter().map(|seed| plan.space.fold(seed)).collect();
        seeds.sort_unstable();
        seeds.dedup();
        let mut harvest = Harvest::EMPTY;
        harvest.add(&plan, &seeds);
        let alternate = layers_alternate(&plan.space, &seeds);
        seeds.retain(|&seed| !plan.is_shared() || owner(seed, context.processes()) == context.rank());
        let sharded = Sharded::new(context, &seeds);
        let appraiser = if plan.is_shared() { Appraiser::Retired } else { Appraiser::new(context) };
        let mut levels = Self {
            context,
            plan,
            alternate,
            sharded,
            appraiser,
            dense: None,
            band: None,
            saves: None,
            depth: 0,
            sizes: Vec::new(),
            frontier: 0,
            finished: Vec::new(),
        };
        levels.record(harvest);
        levels
    }

    /// The search from the puzzle's start: shared with the other processes if there are any, and taken up from
    /// the work directory if there is one. The processes must agree on `settings`.
    pub fn from_start(
        context: &'a Context<'a>,
        mut plan: Plan<K>,
        settings: &[(&str, String)],
    ) -> Halting<Self> {
        let (options, start) = (context.options, plan.space.start());
        if !options.is_saved_or_shared() {
            return Ok(Self::new(context, plan, vec![start]));
        }
        let identity = plan.identity();
        let saving = [("use of a work directory", options.work_dir.is_some().to_string())];
        let settings =
            settings.iter().chain(&saving).map(|(name, value)| ((*name).to_owned(), value.clone()));
        context.meet_peers(&identity.iter().cloned().chain(settings).collect())?;
        plan.mail_allowance = (context.processes() > 1).then(|| agree_on_allowance(context)).transpose()?;
        let mut levels = Self::new(context, plan, vec![start]);
        if let Some(path) = &options.work_dir {
            levels.attach(path, identity)?;
        }
        Ok(levels)
    }

    pub fn space(&self) -> &Space<K> {
        &self.plan.space
    }

    /// The distance of the current layer from the seeds.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The number of positions in each layer so far.
    pub fn sizes(&self) -> &[u64] {
        &self.sizes
    }

    /// The number of positions in all the layers.
    pub fn visited(&self) -> u64 {
        self.sizes.iter().sum()
    }

    /// About how many words of keys the next layer will take to generate.
    pub fn next_work(&self) -> u64 {
        // Finding the moves of many pieces costs something even where few can move.
        let keys = self.sharded.branching() + (self.space().atlas().start.len() / 8) as f64;
        let words = if self.is_dense() { 1.0 } else { keys * f64::from(K::BITS / 64) };
        (self.frontier as f64 * words) as u64
    }

    pub fn is_dense(&self) -> bool {
        self.dense.is_some()
    }

    pub fn band(&mut self) -> Option<&mut Band<K>> {
        self.band.as_mut()
    }

    /// The least promise that waits in any process. Between passes, no solution is shorter.
    pub fn least_promise(&self) -> Halting<Option<usize>> {
        self.context.least(self.band.as_ref().and_then(Band::least_promise))
    }

    /// Goes on in bands, by these bounds. The layers must be sharded, and any earlier pass over.
    pub fn bound_by(&mut self, bounds: Bounds<K>) {
        self.appraiser = Appraiser::Retired;
        match &mut self.band {
            Some(band) => band.rebound(bounds),
            None => self.band = Some(Band::new(bounds)),
        }
    }

    /// Calls `visit`, from any thread, with all the keys of the current layer.
    pub fn each_batch(&self, visit: impl Fn(&[K]) + Sync) -> Halting<()> {
        let work = |keys: &[K]| {
            visit(keys);
            Ok(())
        };
        match &self.dense {
            Some(dense) => dense.map_blocks(self.context, self.depth, work).map(drop),
            None => self.sharded.map_runs(self.context, self.depth, work).map(drop),
        }
    }

    /// The finished positions of the current layer, ascending.
    pub fn finished(&self) -> &[K] {
        &self.finished
    }

    /// Moves on to the next layer, or breaks if that is empty. In bands it breaks at the end of a pass,
    /// and begins another if the limit has been raised.
    pub fn advance(&mut self) -> Halting<ControlFlow<()>> {
        self.advance_by(None)
    }

    /// As [`Self::advance`], to a layer of only the positions that `filter` keeps.
    pub fn advance_through(&mut self, filter: &mut dyn Filter<K>) -> Halting<ControlFlow<()>> {
        self.appraiser = Appraiser::Retired;
        self.advance_by(Some(filter))
    }

    fn advance_by(&mut self, filter: Option<&mut dyn Filter<K>>) -> Halting<ControlFlow<()>> {
        self.save_if_due()?;
        let Self { context, plan, alternate, sharded, appraiser, dense, band, depth, frontier, .. } = self;
        if *frontier == 0 {
            let due = band.as_ref().map_or(Ok(None), |band| context.least(band.next_due()))?;
            let Some(due) = due else { return Ok(ControlFlow::Break(())) };
            *depth = due - 1;
        }
        context.monitor.begin_layer(*depth, *frontier);
        if let Some(successor) = appraiser.consider(context, plan, sharded, *frontier)? {
            sharded.retire();
            *dense = Some(successor);
        }
        let harvest = match dense.as_mut().map(|dense| dense.advance(context, plan, *alternate, *frontier)) {
            // Only sharded layers can go to disk.
            Some(Err(Halt::Limit(Limit::Memory))) if context.disk.is_allowed() => {
                dense.take().into_iter().try_for_each(|dense| dense.hand_back(context, plan, sharded))?;
                sharded.advance(context, plan, *alternate, *depth, None)?
            }
            Some(harvest) => harvest?,
            None => match band {
                Some(band) => sharded.advance(context, plan, *alternate, *depth, Some(band))?,
                None => sharded.advance(context, plan, *alternate, *depth, filter)?,
            },
        };
        let harvest = if plan.is_shared() { harvest.pooled(context, plan)? } else { harvest };
        if harvest.positions == 0 && band.is_none() {
            return Ok(ControlFlow::Break(()));
        }
        self.depth += 1;
        self.record(harvest);
        Ok(ControlFlow::Continue(()))
    }

    /// Those of `keys` that lie in the layer at `depth`, ascending and without repeats.
    pub fn members(&self, depth: usize, keys: Vec<K>) -> Halting<Vec<K>> {
        let mut members = match &self.dense {
            Some(dense) if dense.holds(depth) => dense.members(depth, keys),
            _ => self.sharded.members(self.context, depth, keys)?,
        };
        if self.plan.is_shared() {
            members = self.context.gather_keys(members)?.concat();
        }
        members.sort_unstable();
        Ok(members)
    }

    fn record(&mut self, mut harvest: Harvest<K>) {
        self.context.monitor.add_visited(harvest.positions);
        self.sizes.resize(self.sizes.len().max(self.depth + 1), 0);
        self.sizes[self.depth] += harvest.positions;
        self.frontier = harvest.positions;
        harvest.finished.sort_unstable();
        self.finished = harvest.finished;
    }
}

/// Whether no move stays within a layer. A single step flips the parity of the anchors' coordinates, so
/// this holds when moves are steps and all the seeds have one parity.
fn layers_alternate<K: Key>(space: &Space<K>, seeds: &[K]) -> bool {
    let atlas = space.atlas();
    if atlas.reach != Reach::Line(1) {
        return false;
    }
    let mut is_seen = [false; 2];
    let images: Vec<_> = seeds.iter().filter(|_| space.is_folded()).map(|&seed| space.image(seed)).collect();
    for keys in [seeds, &images] {
        space.decode_each(keys, |_, ids| {
            let anchors = ids.iter().map(|&id| atlas.placement(id).anchor);
            is_seen[anchors.map(|anchor| anchor.row + anchor.col).sum::<usize>() % 2] = true;
        });
    }
    is_seen != [true; 2]
}
