//! The position that a planner works on, and the earlier ones that it may go back to.
//!
//! Milestones near the goal get most of the returns, but any of them may be a trap, so none gets them all.

use slidebox_core::engine::{PlacementId, Shift};

use crate::Limit;
use crate::context::{Context, Lease};
use crate::error::Halting;
use crate::hunt::agenda::{Agenda, Prices, Waiting};
use crate::hunt::guide::{Situation, Verdict};

struct Milestone {
    parent: usize,
    /// The steps from the parent.
    way: Vec<Shift>,
    position: Vec<PlacementId>,
    verdict: Verdict,
    returns: u8,
}

pub struct Milestones {
    list: Vec<Milestone>,
    agenda: Agenda,
    /// The least distance, and the first milestone that has it.
    nearest: (u32, usize),
    /// The working position, and the way to it from the last milestone.
    position: Vec<PlacementId>,
    last: usize,
    way: Vec<Shift>,
    lease: Lease,
    max_bytes: usize,
}

impl Milestones {
    /// Begins at the ascending placements `position`, which have `distance` to go.
    pub fn new(
        context: &Context,
        distance: u32,
        position: Vec<PlacementId>,
        max_bytes: usize,
    ) -> Halting<Self> {
        let prices =
            Prices { distance: 1.0, hindrance: 0.5, clutter: 0.0, group_hindrance: 0.0, errand: 0.0 };
        let mut milestones = Self {
            list: Vec::new(),
            agenda: Agenda::new(context, prices, max_bytes / 8),
            nearest: (distance, 0),
            position,
            last: 0,
            way: Vec::new(),
            lease: context.memory.charge(0),
            max_bytes: max_bytes / 8 * 7,
        };
        milestones.mark(distance, distance)?;
        Ok(milestones)
    }

    /// The placements of the working position, ascending.
    pub fn position(&self) -> &[PlacementId] {
        &self.position
    }

    pub fn least_distance(&self) -> u32 {
        self.nearest.0
    }

    pub fn follow(&mut self, way: &[Shift]) {
        for shift in way {
            let slot = self.position.partition_point(|&id| id < shift.from);
            self.position[slot] = shift.to;
            self.position.sort_unstable();
        }
        self.way.extend_from_slice(way);
    }

    /// Makes a milestone of the working position, from which the plan has `stages` left.
    pub fn mark(&mut self, distance: u32, stages: u32) -> Halting<()> {
        let extra = 2 * (size_of::<(Milestone, Waiting)>() + size_of_val(&self.way[..]))
            + size_of_val(self.position());
        let bytes = self.lease.bytes() as usize + extra;
        if bytes > self.max_bytes {
            return Err(Limit::Memory.into());
        }
        self.lease.resize(bytes)?;
        let situation = Situation { distance, ..Situation::default() };
        self.list.push(Milestone {
            parent: self.last,
            way: std::mem::take(&mut self.way),
            position: self.position.clone(),
            verdict: Verdict { situation, hindrance: stages, ..Verdict::default() },
            returns: 0,
        });
        self.last = self.list.len() - 1;
        self.nearest = self.nearest.min((distance, self.last));
        self.enqueue_last()
    }

    /// Puts the working position back to the milestone whose turn it is.
    pub fn go_back(&mut self) -> Halting<()> {
        self.last = self.agenda.pop().map_or(0, |(id, _)| id as usize);
        let milestone = &mut self.list[self.last];
        milestone.returns = milestone.returns.saturating_add(1);
        self.position.clone_from(&milestone.position);
        self.way.clear();
        self.enqueue_last()
    }

    fn enqueue_last(&mut self) -> Halting<()> {
        let Milestone { verdict, returns, .. } = self.list[self.last];
        self.agenda.push(verdict, |_, _| Waiting { staleness: returns, depth: 0, id: self.last as u32 })
    }

    /// The steps from the first milestone to the one with the least distance.
    pub fn way_to_nearest(&self) -> impl Iterator<Item = &Shift> {
        let ancestry =
            std::iter::successors(Some(self.nearest.1), |&id| (id > 0).then(|| self.list[id].parent));
        ancestry.collect::<Vec<_>>().into_iter().rev().flat_map(|id| &self.list[id].way)
    }
}
