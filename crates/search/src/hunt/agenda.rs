//! Shares a search's effort among its prospects, so that no dead end can take it all.
//!
//! Positions with the same [`Situation`] form a group, and those of a group with the same hindrance form a
//! niche. The price of either rises with its score and with the logarithm of the turns that it has had, and
//! the cheapest goes next. A worse score therefore means fewer turns, but never none.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;

use super::guide::{Situation, Verdict};
use crate::Limit;
use crate::context::{Context, Lease};
use crate::error::Halting;
use crate::nodes::NodeId;

/// A group or a niche with its entry in an index and in a heap, and room for each to double.
const BYTES_PER_QUEUE: usize = 224;

/// What one unit of each score costs, in doublings of the turns taken.
#[derive(Clone, Copy)]
pub struct Prices {
    pub distance: f32,
    pub clutter: f32,
    /// For a niche, against the others of its group.
    pub hindrance: f32,
    /// For a group, by the least hindrance that it has seen.
    pub group_hindrance: f32,
    /// For being on an errand at all.
    pub errand: f32,
}

impl Prices {
    fn of_group(self, situation: Situation, hindrance: u32) -> f32 {
        self.distance * situation.distance as f32
            + self.clutter * situation.clutter as f32
            + self.group_hindrance * hindrance as f32
            + situation.errand.map_or(0.0, |_| self.errand)
    }
}

/// A position in a niche. The least is taken first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Waiting {
    pub staleness: u8,
    pub depth: u16,
    pub id: NodeId,
}

struct Queue<T> {
    members: BinaryHeap<Reverse<T>>,
    score: f32,
    turns: u32,
}

impl<T: Ord> Queue<T> {
    fn new(score: f32) -> Self {
        Self { members: BinaryHeap::new(), score, turns: 0 }
    }

    /// The entry that stands for this queue in the one above.
    fn bid(&self, index: u32) -> Reverse<Bid> {
        Reverse(((256.0 * (self.score + (self.turns as f32 + 1.0).log2())) as u32, index))
    }

    fn take(&mut self) -> Option<T> {
        self.turns += 1;
        self.members.pop().map(|Reverse(member)| member)
    }
}

/// A price, and the index of a queue that is not empty.
type Bid = (u32, u32);

struct Group {
    situation: Situation,
    least_hindrance: u32,
    queue: Queue<Bid>,
}

pub struct Agenda {
    prices: Prices,
    bids: BinaryHeap<Reverse<Bid>>,
    groups: Vec<Group>,
    niches: Vec<Queue<Waiting>>,
    group_of: HashMap<Situation, u32>,
    niche_of: HashMap<(u32, u32), u32>,
    lease: Lease,
    max_bytes: usize,
}

impl Agenda {
    /// `max_bytes` is for the queues themselves. Their members are counted with the nodes.
    pub fn new(context: &Context, prices: Prices, max_bytes: usize) -> Self {
        Self {
            prices,
            bids: BinaryHeap::new(),
            groups: Vec::new(),
            niches: Vec::new(),
            group_of: HashMap::new(),
            niche_of: HashMap::new(),
            lease: context.memory.charge(0),
            max_bytes,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.bids.is_empty()
    }

    /// Queues the position that `rank` makes, given the numbers of its group and its niche.
    pub fn push(&mut self, verdict: Verdict, rank: impl FnOnce(u32, u32) -> Waiting) -> Halting<()> {
        let Verdict { situation, hindrance, .. } = verdict;
        let group_index = *self.group_of.entry(situation).or_insert(self.groups.len() as u32);
        let niche_index = *self.niche_of.entry((group_index, hindrance)).or_insert(self.niches.len() as u32);
        if niche_index as usize == self.niches.len() {
            let bytes = (self.group_of.len() + self.niche_of.len()) * BYTES_PER_QUEUE;
            if bytes > self.max_bytes {
                return Err(Limit::Memory.into());
            }
            self.lease.resize(bytes)?;
            self.niches.push(Queue::new(self.prices.hindrance * hindrance as f32));
        }
        if group_index as usize == self.groups.len() {
            self.groups.push(Group { situation, least_hindrance: u32::MAX, queue: Queue::new(0.0) });
        }
        let Group { least_hindrance, queue: group, .. } = &mut self.groups[group_index as usize];
        if hindrance < *least_hindrance {
            (*least_hindrance, group.score) = (hindrance, self.prices.of_group(situation, hindrance));
        }
        let niche = &mut self.niches[niche_index as usize];
        if group.members.is_empty() {
            self.bids.push(group.bid(group_index));
        }
        if niche.members.is_empty() {
            group.members.push(niche.bid(niche_index));
        }
        niche.members.push(Reverse(rank(group_index, niche_index)));
        Ok(())
    }

    pub fn pop(&mut self) -> Option<(NodeId, Situation)> {
        let Reverse((_, group_index)) = self.bids.pop()?;
        let Group { situation, queue: group, .. } = &mut self.groups[group_index as usize];
        let (_, niche_index) = group.take()?;
        let niche = &mut self.niches[niche_index as usize];
        let id = niche.take()?.id;
        if !niche.members.is_empty() {
            group.members.push(niche.bid(niche_index));
        }
        if !group.members.is_empty() {
            self.bids.push(group.bid(group_index));
        }
        Some((id, *situation))
    }
}
