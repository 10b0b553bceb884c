//! Where one worker posts the neighbours that it generates.

use std::mem;

use prefetch_index::prefetch_index;
use slidebox_core::engine::{Expander, Key};

use super::layer::Sharding;
use super::mail::Mail;
use super::run::{Reader, Run};
use crate::context::{Context, Lease, Tickets};
use crate::error::Halting;
use crate::levels::Plan;

/// The keys expanded at a time, so that their neighbours stay in the first-level cache.
const BATCH: usize = 64;

/// A share of the work of one layer.
pub enum Parcel<'a, K> {
    /// Keys whose neighbours are to be posted.
    Parents(&'a Run<K>),
    /// Keys that are to be posted themselves.
    Arrivals(&'a Run<K>),
}

/// All the work of one layer, which workers take a parcel at a time.
pub struct Parcels<'a, K> {
    list: Vec<Parcel<'a, K>>,
    untaken: Tickets,
}

impl<'a, K> Parcels<'a, K> {
    pub fn new(list: Vec<Parcel<'a, K>>) -> Self {
        Self { untaken: Tickets::new(list.len()), list }
    }

    pub fn are_gone(&self) -> bool {
        self.untaken.are_gone()
    }

    fn take(&self) -> Option<&Parcel<'a, K>> {
        self.untaken.take().map(|index| &self.list[index])
    }
}

/// A bucket for each shard, all of one size, in one buffer that is reused from layer to layer.
///
/// Hashing fills the buckets evenly, so the first to overflow means that the outbox is full.
pub struct Outbox<K> {
    expander: Box<dyn Expander<K>>,
    /// The positions of the whole layer that a key here stands for, roughly.
    multiplicity: u64,
    sharding: Sharding,
    slots: Vec<K>,
    bucket_size: usize,
    filled: Vec<usize>,
    /// Keys still to expand, and neighbours still to post, when the outbox filled.
    unexpanded: Vec<K>,
    unposted: Vec<K>,
    neighbours: Vec<K>,
    /// Present if other processes own some of the neighbours.
    pub mail: Option<Mail<K>>,
    reader: Reader<K>,
    lease: Lease,
}

impl<K: Key> Outbox<K> {
    pub fn new(context: &Context, plan: &Plan<K>) -> Self {
        let images = 1 + u64::from(plan.count_images && plan.space.is_folded());
        let processes = if plan.is_shared() { context.processes() } else { 1 };
        Self {
            expander: plan.space.expander(),
            multiplicity: images * processes as u64,
            sharding: Sharding::WHOLE,
            slots: Vec::new(),
            bucket_size: 0,
            filled: Vec::new(),
            unexpanded: Vec::new(),
            unposted: Vec::new(),
            neighbours: Vec::new(),
            mail: plan.mail_allowance.map(|allowance| Mail::new(context, &plan.space, allowance)),
            reader: Reader::NEW,
            lease: context.memory.charge(0),
        }
    }

    /// Makes room for about `keys` keys, and unless memory is tight for some growth too.
    pub fn prepare(&mut self, sharding: Sharding, keys: usize, is_tight: bool) -> Halting<()> {
        // An odd number of cache lines keeps the buckets from competing for the same cache sets.
        self.bucket_size = ((keys / sharding.count() / 8).max(4) | 1) * 8;
        self.sharding = sharding;
        self.filled.resize(sharding.count(), 0);
        let slots = self.bucket_size * sharding.count();
        if slots > self.slots.len() || is_tight && slots < self.slots.len() / 4 * 3 {
            self.slots = Vec::new();
            let roomy = slots + if is_tight { 0 } else { slots / 4 };
            self.lease.resize(roomy * size_of::<K>())?;
            self.slots = vec![K::ZERO; roomy];
        }
        Ok(())
    }

    pub fn release(&mut self) -> Halting<()> {
        self.slots = Vec::new();
        self.lease.resize(0)
    }

    pub fn bytes(&self) -> u64 {
        self.lease.bytes()
    }

    pub fn len(&self) -> usize {
        self.filled.iter().sum()
    }

    pub fn bucket(&self, shard: usize) -> &[K] {
        &self.slots[shard * self.bucket_size..][..self.filled[shard]]
    }

    pub fn has_unexpanded(&self) -> bool {
        !self.unexpanded.is_empty()
    }

    pub fn is_full(&self) -> bool {
        !self.unposted.is_empty()
    }

    /// Whether so much mail is still to be posted that it should accept no more.
    pub fn is_swamped(&self) -> bool {
        self.mail.as_ref().is_some_and(|mail| mail.is_outweighed_by(self.unposted.len()))
    }

    /// Empties the buckets, and posts what did not fit in them.
    pub fn reopen(&mut self) {
        self.filled.fill(0);
        let unposted = mem::take(&mut self.unposted);
        self.post(&unposted);
    }

    /// Posts parcels until they or the room run out.
    pub fn fill(&mut self, context: &Context, parcels: &Parcels<K>) -> Halting<()> {
        let mut neighbours = mem::take(&mut self.neighbours);
        while !self.is_full() && !self.mail.as_ref().is_some_and(Mail::is_full) {
            neighbours.clear();
            if self.unexpanded.is_empty() {
                context.poll()?;
                match parcels.take() {
                    Some(Parcel::Parents(run)) => self.unexpanded.extend_from_slice(self.reader.read(run)?),
                    Some(Parcel::Arrivals(run)) => neighbours.extend_from_slice(self.reader.read(run)?),
                    None => break,
                }
                context.monitor.add_done(self.unexpanded.len() as u64 * self.multiplicity);
            }
            let rest = self.unexpanded.len().saturating_sub(BATCH);
            self.expander.expand(&self.unexpanded[rest..], &mut neighbours);
            self.unexpanded.truncate(rest);
            if let Some(mail) = &mut self.mail {
                mail.divert(&mut neighbours);
            }
            self.post(&neighbours);
        }
        self.neighbours = neighbours;
        Ok(())
    }

    /// Posts the keys that another process has sent.
    pub fn accept(&mut self, bag: &[u8]) {
        if let Some(mail) = self.mail.take() {
            mail.open(bag, |keys| self.post(keys));
            self.mail = Some(mail);
        }
    }

    fn post(&mut self, keys: &[K]) {
        let (sharding, bucket_size) = (self.sharding, self.bucket_size);
        let (slots, filled) = (&mut self.slots[..], &mut self.filled[..]);
        for &key in keys {
            let shard = sharding.shard_of(key);
            let count = filled[shard];
            if count < bucket_size {
                filled[shard] = count + 1;
                slots[shard * bucket_size + count] = key;
                prefetch_index(&*slots, shard * bucket_size + count + 16);
            } else {
                self.unposted.push(key);
            }
        }
    }
}
