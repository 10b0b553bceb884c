//! The workers that make a layer, and the rounds in which they do it.

use std::iter;

use crossbeam_utils::CachePadded;
use slidebox_core::engine::Key;

use super::layer::Sharding;
use super::outbox::{Outbox, Parcels};
use super::run::Run;
use super::sifter::{Sifter, Step};
use super::trade::trade;
use crate::Activity;
use crate::context::{Context, Tickets};
use crate::error::Halting;
use crate::levels::Plan;

/// Outboxes may always take this many bytes, if the budget allows, however small the layer.
const OUTBOX_FLOOR: u64 = 32 << 20;
/// Outboxes may take one part in this many of the budget.
const OUTBOX_SHARE: u64 = 4;
const FRUGAL_LAYER: u64 = 64 << 20;
/// The least of the budget that a worker needs for its buffers.
const BUDGET_PER_WORKER: u64 = 4 << 20;

/// How much work a layer is.
#[derive(Clone, Copy)]
pub struct Load {
    /// The keys to expand, the keys to post as they are, and the size of the layers around them.
    pub parents: u64,
    pub arrivals: u64,
    pub size: u64,
    /// How many positions' worth of work each parent is.
    pub weight: u64,
}

impl Load {
    /// Whether to spend time to save memory. While layers are this small that takes only seconds, and keeps
    /// a search that holds them all light. Past it, time is what there is least of.
    pub fn is_frugal<K>(self, plan: &Plan<K>) -> bool {
        plan.keep_history && self.size * size_of::<K>() as u64 <= FRUGAL_LAYER
    }
}

pub struct Crew<K> {
    outboxes: Vec<CachePadded<Outbox<K>>>,
    sifters: Vec<CachePadded<Sifter<K>>>,
    /// How many of each are at work on this layer.
    active: usize,
    /// Neighbours for each key in the last layer expanded, which sizes the outboxes for the next.
    pub branching: f64,
    /// Whether the outboxes are so small that sifting the known layers in every round would cost too much.
    spills: bool,
}

impl<K: Key> Crew<K> {
    pub const NEW: Self =
        Self { outboxes: Vec::new(), sifters: Vec::new(), active: 0, branching: 8.0, spills: false };

    /// Puts to work as many as the load and the budget can keep busy, and says how many.
    pub fn muster(&mut self, context: &Context, plan: &Plan<K>, load: Load) -> usize {
        self.active =
            context.workers.wanted_for(load.parents * load.weight + (load.size + load.arrivals) / 16);
        while self.active > 1 && !context.memory.is_within(self.active as u64 * BUDGET_PER_WORKER, 1) {
            self.active -= 1;
        }
        self.outboxes.resize_with(self.active.max(self.outboxes.len()), || Outbox::new(context, plan).into());
        self.sifters
            .extend((self.sifters.len()..self.active).map(|worker| Sifter::new(context, worker).into()));
        self.active
    }

    /// The bytes that the outboxes should have. Each round sifts the known layers again, so more is faster.
    fn outbox_bytes(&self, context: &Context, plan: &Plan<K>, load: Load) -> (u64, bool) {
        let width = size_of::<K>() as f64;
        let posted = (load.parents as f64 * self.branching + load.arrivals as f64) * width;
        let layers = if load.is_frugal::<K>(plan) { 1.5 } else { (self.branching / 4.0).clamp(1.5, 6.0) };
        let wanted =
            ((1.25 * posted) as u64).min(OUTBOX_FLOOR.max((load.size as f64 * width * layers) as u64));
        if context.memory.is_within(wanted, OUTBOX_SHARE) {
            return (wanted, false);
        }
        let allowed = context.memory.limit() / OUTBOX_SHARE;
        let rounds = posted / allowed as f64;
        (allowed, context.disk.is_allowed() && rounds > (self.branching / 2.0).max(6.0))
    }

    /// The memory that [`Self::equip`] may add.
    pub fn appetite(&self, context: &Context, plan: &Plan<K>, load: Load) -> u64 {
        let held = self.outboxes.iter().map(|outbox| outbox.bytes()).sum();
        self.outbox_bytes(context, plan, load).0.saturating_sub(held)
    }

    pub fn equip(
        &mut self,
        context: &Context,
        plan: &Plan<K>,
        load: Load,
        sharding: Sharding,
    ) -> Halting<()> {
        let bytes;
        (bytes, self.spills) = self.outbox_bytes(context, plan, load);
        let is_tight = !context.memory.is_within(2 * bytes, OUTBOX_SHARE);
        let (active, idle) = self.outboxes.split_at_mut(self.active);
        idle.iter_mut().filter(|_| is_tight).try_for_each(|outbox| outbox.release())?;
        let keys = bytes as usize / size_of::<K>() / self.active;
        active.iter_mut().try_for_each(|outbox| outbox.prepare(sharding, keys, is_tight))
    }

    /// Posts all the parcels, and sifts what comes of them into the step's targets.
    pub fn work(
        &mut self,
        context: &Context,
        step: &Step<K>,
        load: Load,
        parcels: &Parcels<K>,
    ) -> Halting<()> {
        let (outboxes, sifters) = (&mut self.outboxes[..self.active], &mut self.sifters[..self.active]);
        let scratch = self.spills.then(|| context.disk.scratch()).transpose()?;
        let (mut posted, mut expects_mail, mut is_last_round) = (0, step.plan.is_shared(), false);
        while !is_last_round {
            context.monitor.switch_to(Activity::Expanding);
            context.workers.run(outboxes, |outbox| {
                outbox.reopen();
                outbox.fill(context, parcels)
            })?;
            expects_mail = expects_mail && trade(context, outboxes, parcels)?;
            posted += outboxes.iter().map(|outbox| outbox.len() as u64).sum::<u64>();
            let has_backlog = outboxes.iter().any(|outbox| outbox.has_unexpanded() || outbox.is_full());
            is_last_round = parcels.are_gone() && !has_backlog && !expects_mail;

            let scratch = scratch.as_ref().filter(|_| !is_last_round);
            context.monitor.switch_to(if scratch.is_some() { Activity::Storing } else { Activity::Sifting });
            let shards = Tickets::new(step.targets.len());
            context.workers.run(sifters, |sifter| {
                iter::from_fn(|| shards.take()).try_for_each(|shard| {
                    let Some(scratch) = scratch else { return sifter.sift(context, step, outboxes, shard) };
                    let keys: Vec<_> = outboxes.iter().map(|outbox| outbox.bucket(shard)).collect();
                    Run::spill(context, scratch, &keys.concat(), &mut step.targets[shard].lock().spilled)
                })
            })?;
        }
        if load.parents > 0 {
            self.branching = (posted - load.arrivals) as f64 / load.parents as f64;
        }
        Ok(())
    }

    pub fn sifters(&mut self) -> impl Iterator<Item = &mut Sifter<K>> {
        self.sifters.iter_mut().map(|sifter| &mut **sifter)
    }
}
