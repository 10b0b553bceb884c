//! Judges how ready a position is for its next hard step.
//!
//! On a tight board a goal piece moves once in dozens of moves, so its distance says nothing in between.
//! What changes is the room around it: holes gather at the cells that it needs next, and large pieces
//! leave the lane ahead. The heaviest pieces are as hard to move and may have to go first, so some
//! positions are judged by an *errand* instead: one step of one of those.

use std::sync::Arc;

use fastrand::Rng;
use hashbrown::{HashMap, HashSet};
use slidebox_core::engine::{Atlas, Finish, Key, PlacementId, Reach, Shift};

use super::focus::Focus;
use super::outlook::{Opening, Outlook, Point};
use crate::bounds::distances::{Distances, ends, spread};
use crate::context::{Context, Lease};
use crate::error::Halting;

/// One position in this many draws an errand of its own instead of keeping its parent's.
const FICKLENESS: u32 = 8;
/// After this many unfit errands, a position attends to the lead.
const ERRAND_DRAWS: usize = 4;

/// What a guide cares about.
#[derive(Clone, Copy)]
pub struct Taste {
    /// How many steps of the way ahead should be cleared.
    pub lane_steps: usize,
    /// The weight of pieces in the lane, in sixteenths of that of holes.
    pub clutter_weight: u32,
}

/// The part of a verdict that seldom changes.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Situation {
    /// The steps that the goal pieces have left.
    pub distance: u32,
    /// Where the goal piece stands whose turn it is.
    pub lead: PlacementId,
    /// A hash of where the heavy pieces stand.
    pub landscape: u32,
    /// The work of taking them out of the lane.
    pub clutter: u32,
    pub errand: Option<Shift>,
}

#[derive(Clone, Copy, Default)]
pub struct Verdict {
    pub situation: Situation,
    /// How much is in the way of the errand, or else of the lead.
    pub hindrance: u32,
    /// Where the holes are wanted.
    pub scene: Point,
    /// The work of taking every piece out of the lane.
    pub clutter: u32,
}

pub struct Guide {
    atlas: Arc<Atlas>,
    taste: Taste,
    /// What it costs a hole to cross each cell.
    tolls: Vec<u8>,
    rng: Rng,
    distances: Distances,
    ends: Vec<PlacementId>,
    /// The heavy pieces of the position in hand.
    heavy: Vec<PlacementId>,
    tables: Tables,
    lease: Lease,
    max_bytes: usize,
}

/// Made when first needed, and forgotten when they grow too large.
#[derive(Default)]
struct Tables {
    /// The steps to each end.
    routes: HashMap<PlacementId, Vec<u16>>,
    /// By end and lead.
    outlooks: HashMap<(PlacementId, PlacementId), Outlook>,
    errands: HashMap<Shift, Opening>,
    /// Those that have been reached.
    landscapes: HashSet<u32>,
    bytes: usize,
}

impl Guide {
    pub fn new(
        context: &Context,
        atlas: &Arc<Atlas>,
        taste: Taste,
        tolls: Vec<u8>,
        rng: Rng,
        max_bytes: usize,
    ) -> Self {
        Self {
            atlas: Arc::clone(atlas),
            taste,
            tolls,
            rng,
            distances: Distances::in_steps(atlas),
            ends: ends(atlas),
            heavy: Vec::new(),
            tables: Tables::default(),
            lease: context.memory.charge(0),
            max_bytes,
        }
    }

    /// Judges the position with the ascending placements `ids`, whose parent was on `errand`.
    pub fn judge(
        &mut self,
        focus: &Focus,
        ids: &[PlacementId],
        holes: &mut [u16],
        errand: Option<Shift>,
    ) -> Halting<Verdict> {
        if self.tables.bytes > self.max_bytes {
            self.tables = Tables::default();
        }
        let Some((end, lead)) = self.choose_lead(ids) else { return Ok(Verdict::default()) };
        self.heavy.clear();
        self.heavy.extend(ids.iter().filter(|&&id| focus.is_heavy(id)));
        let landscape =
            self.heavy.iter().fold(signature(lead).rotate_left(1), |hash, &id| hash ^ signature(id));
        if self.tables.landscapes.insert(landscape) {
            self.tables.bytes += 4 * size_of_val(&landscape);
        }
        let errand = self.choose_errand(landscape, lead, errand);
        let Tables { routes, outlooks, errands, bytes, .. } = &mut self.tables;
        let outlook = outlooks.entry((end, lead)).or_insert_with(|| {
            let outlook = Outlook::new(&self.atlas, &self.tolls, &routes[&end], lead, self.taste.lane_steps);
            *bytes += outlook.bytes();
            outlook
        });
        let clutter_of = |id: PlacementId| u32::from(outlook.clutter[id as usize]);
        let clutter: u32 = ids.iter().copied().map(clutter_of).sum();
        let (hindrance, scene) = if let Some(errand) = errand {
            let opening = errands.entry(errand).or_insert_with(|| {
                let opening = Opening::new(
                    &self.atlas,
                    &self.tolls,
                    errand.from,
                    &self.atlas.placement(errand.to).cells,
                );
                *bytes += opening.bytes();
                opening
            });
            (opening.gathering(holes), opening.centre)
        } else {
            let openings = outlook.openings.iter().map(|opening| (opening.gathering(holes), opening.centre));
            let (gathering, scene) = openings.min().unwrap_or_default();
            (gathering + clutter * self.taste.clutter_weight / 16, scene)
        };
        self.lease.resize(*bytes)?;
        let situation = Situation {
            distance: self.distances.total(ids),
            lead,
            landscape,
            clutter: self.heavy.iter().copied().map(clutter_of).sum(),
            errand,
        };
        Ok(Verdict { situation, hindrance, scene, clutter })
    }

    /// The first end still to be reached, and the nearest piece that could take it.
    fn choose_lead(&mut self, ids: &[PlacementId]) -> Option<(PlacementId, PlacementId)> {
        let (atlas, ends) = (&*self.atlas, &self.ends);
        let is_exit = matches!(atlas.finish, Finish::Exit { .. });
        let end = *ends.iter().find(|end| is_exit || ids.binary_search(end).is_err())?;
        let route = self.tables.routes.entry(end).or_insert_with(|| {
            self.tables.bytes += 2 * atlas.placements.len();
            spread(atlas, if is_exit { ends.clone() } else { vec![end] }, Reach::Line(1), |_| true)
        });
        let class = &atlas.classes[atlas.placement(end).class].placements;
        let lead = (ids[ids.partition_point(|&id| id < class.start)..].iter())
            .take_while(|&&id| id < class.end)
            .filter(|id| is_exit || ends.binary_search(id).is_err())
            .min_by_key(|&&id| route[id as usize])?;
        Some((end, *lead))
    }

    /// Mostly the parent's errand, or else a step to a new landscape that no other heavy piece blocks.
    fn choose_errand(
        &mut self,
        landscape: u32,
        lead: PlacementId,
        inherited: Option<Shift>,
    ) -> Option<Shift> {
        let is_new = |&Shift { from, to }: &Shift| {
            let change = signature(from) ^ signature(to);
            let lead_change = if from == lead { change.rotate_left(1) } else { 0 };
            !self.tables.landscapes.contains(&(landscape ^ change ^ lead_change))
        };
        let is_current = inherited.is_none_or(|errand| self.heavy.contains(&errand.from) && is_new(&errand));
        if is_current && self.rng.u32(..FICKLENESS) > 0 {
            return inherited;
        }
        let cells = |id| &self.atlas.placement(id).cells;
        let is_clear = |&Shift { from, to }: &Shift| {
            let overlaps = |id| cells(id).iter().any(|cell| cells(to).binary_search(cell).is_ok());
            !self.heavy.iter().any(|&id| id != from && overlaps(id))
        };
        (0..ERRAND_DRAWS).find_map(|_| {
            let from = *self.rng.choice(&self.heavy)?;
            let to = self.atlas.placement(from).steps[self.rng.usize(..4)]?;
            Some(Shift { from, to }).filter(is_new).filter(is_clear)
        })
    }
}

/// A placement's share of the hash of a set.
pub fn signature(id: PlacementId) -> u32 {
    (u64::from(id) + 1).scrambled().scrambled() as u32
}
