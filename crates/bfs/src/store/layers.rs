//! The layers of one search, and its open list.

use std::sync::Arc;

use slidebox_core::engine::{KeySlice, Keys};

use super::dense::{Dense, Transition};
use super::open_list::{FLimit, HValues, OpenList};
use super::sharded::{Layer, Partition, Sharded};
use super::{Filter, Positions, Problem, Resources, Tally, Visitor};
use crate::Limit;
use crate::error::{Halt, Halting};

/// Where every move can be undone, a neighbour of layer `d` lies in layer `d - 1`, `d` or `d + 1`, and only those are
/// searched for duplicates.
pub struct Store<'a> {
    pub(crate) resources: Resources<'a>,
    /// It holds the layers before any dense ones.
    pub(super) sharded: Sharded<'a>,
    form: Form,
    /// Present once an f-limit prunes the search.
    pub(super) open: Option<OpenList<'a>>,
}

enum Form {
    MayTurnDense(Transition),
    Dense(Box<Dense>),
    StaysSharded,
}

impl<'a> Store<'a> {
    /// It starts sharded, and turns dense if that pays.
    pub fn adaptive(resources: Resources<'a>, problem: Arc<Positions>, seeds: KeySlice) -> Self {
        let form = Transition::new(resources.settings, Arc::clone(&problem))
            .map_or(Form::StaysSharded, Form::MayTurnDense);
        Self { form, ..Self::sharded(resources, problem, seeds, None) }
    }

    pub fn sharded(
        resources: Resources<'a>,
        problem: Arc<dyn Problem>,
        seeds: KeySlice,
        partition: Option<Partition<'a>>,
    ) -> Self {
        let sharded = Sharded::new(resources, problem, seeds, partition);
        Self { resources, sharded, form: Form::StaysSharded, open: None }
    }

    /// Expands the `frontier` positions at `depth` that have not been expanded. Their new neighbours join the
    /// next layer, if `filter` admits them, or else the f-limit.
    pub fn expand(
        &mut self,
        depth: usize,
        frontier: u64,
        filter: Option<&mut (dyn Filter + '_)>,
    ) -> Halting<Tally> {
        if filter.is_some() || self.open.is_some() {
            self.stay_sharded()?;
        }
        if let Form::MayTurnDense(transition) = &mut self.form
            && let Some(dense) = transition.consider(self.resources, &mut self.sharded, depth, frontier)?
        {
            self.form = Form::Dense(Box::new(dense));
        }
        if let Form::Dense(dense) = &mut self.form {
            let Resources { memory, disk, workers, monitor, .. } = self.resources;
            match dense.expand(frontier, workers, memory, monitor) {
                // Only sharded layers can go to disk.
                Err(Halt::Limit(Limit::Memory)) if disk.is_allowed() => self.stay_sharded()?,
                tally => return tally,
            }
            monitor.note(format!("sharded layers from depth {depth}: dense ones outgrew memory"));
        }
        self.sharded.expand(depth, frontier, filter, self.open.as_mut())
    }

    /// Those of `keys` that lie in the layer at `depth`, some perhaps more than once.
    pub fn members(&self, depth: usize, keys: Vec<Keys>) -> Halting<Keys> {
        match self.dense_at(depth) {
            Some(dense) => dense.members(self.resources.workers, depth, keys),
            None => self.sharded.members(depth, keys),
        }
    }

    /// Calls `visit`, from any thread, with all the keys of the layer at `depth`.
    pub fn each_batch(&self, depth: usize, visit: Visitor) -> Halting<()> {
        match self.dense_at(depth) {
            Some(dense) => dense.each_batch(self.resources.workers, depth, visit),
            None => self.sharded.each_batch(depth, visit),
        }
    }

    /// Frees the layer at `depth`, which must not be read again.
    pub fn free(&mut self, depth: usize) {
        match &mut self.form {
            Form::Dense(dense) if dense.holds(depth) => dense.free(depth),
            _ => self.sharded.layers[depth] = Layer::empty(),
        }
    }

    pub fn branching(&self) -> f64 {
        self.sharded.rounds.branching
    }

    /// Whether positions are numbered, so that no key is made and no filter applies.
    pub fn is_dense(&self) -> bool {
        matches!(self.form, Form::Dense(_))
    }

    /// Keeps the layers as lists of keys from now on, which is the form that can be filtered and saved.
    pub fn stay_sharded(&mut self) -> Halting<()> {
        match std::mem::replace(&mut self.form, Form::StaysSharded) {
            Form::Dense(dense) => dense.hand_back(self.resources, &mut self.sharded),
            _ => Ok(()),
        }
    }

    /// Prunes by this heuristic from now on. It may replace another only between passes.
    pub fn prune_by(&mut self, h_values: HValues) {
        self.open_list().set_heuristic(h_values);
    }

    pub fn is_pruning(&self) -> bool {
        self.open.is_some()
    }

    pub fn set_f_limit(&mut self, f_limit: FLimit) {
        if let Some(open) = &mut self.open {
            open.f_limit = f_limit;
        }
    }

    /// The least depth at which keys in the open list are within the f-limit.
    pub fn next_due(&self) -> Option<usize> {
        self.open.as_ref()?.next_due()
    }

    /// The least depth in the open list.
    pub fn least_open_depth(&self) -> Option<usize> {
        self.open.as_ref()?.least_depth()
    }

    /// The least f-value in the open list.
    pub fn least_open(&self) -> Option<usize> {
        self.open.as_ref()?.least_f_value()
    }

    pub(super) fn open_list(&mut self) -> &mut OpenList<'a> {
        self.open.get_or_insert_with(|| OpenList::new(self.resources.storage()))
    }

    fn dense_at(&self, depth: usize) -> Option<&Dense> {
        match &self.form {
            Form::Dense(dense) if dense.holds(depth) => Some(dense),
            _ => None,
        }
    }
}
