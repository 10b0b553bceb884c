//! How far the goal pieces are from their places, with no other piece in the way.
//!
//! A class with `k` targets must bring `k` different pieces to them, so the sum of its `k` smallest
//! distances to any target is a lower bound. One move changes that sum by at most one.

use std::collections::VecDeque;
use std::iter::successors;

use slidebox_core::engine::{Atlas, Finish, PlacementId, Reach};

/// The distance of a placement that walls cut off.
pub const UNREACHABLE: u16 = u16::MAX;

pub struct Distances {
    /// From each placement to the nearest end of its class.
    to_end: Vec<u16>,
    quotas: Vec<Quota>,
}

/// A class that must bring `count` of the pieces in `slots` to an end.
struct Quota {
    slots: std::ops::Range<usize>,
    count: usize,
}

impl Distances {
    /// A consistent lower bound on the moves to a finished position.
    pub fn in_moves(atlas: &Atlas) -> Self {
        let mut to_end = spread(atlas, ends(atlas), atlas.reach, |_| true);
        if atlas.closing_moves() > 0 && atlas.reach != Reach::Line(1) {
            // The move that reaches the doorway may be the one that leaves by it.
            to_end.iter_mut().filter(|moves| (1..UNREACHABLE).contains(moves)).for_each(|moves| *moves -= 1);
        }
        Self::new(atlas, to_end)
    }

    pub fn in_steps(atlas: &Atlas) -> Self {
        Self::new(atlas, spread(atlas, ends(atlas), Reach::Line(1), |_| true))
    }

    /// Rows plus columns, straight through walls.
    pub fn manhattan(atlas: &Atlas) -> Self {
        let ends: Vec<_> = ends(atlas).into_iter().map(|id| atlas.placement(id)).collect();
        let to_end = atlas.placements.iter().map(|from| {
            (ends.iter().filter(|end| end.class == from.class))
                .map(|end| {
                    end.anchor.row.abs_diff(from.anchor.row) + end.anchor.col.abs_diff(from.anchor.col)
                })
                .min()
                .map_or(UNREACHABLE, |cells| cells as u16)
        });
        Self::new(atlas, to_end.collect())
    }

    fn new(atlas: &Atlas, to_end: Vec<u16>) -> Self {
        let (ends, mut quotas, mut first) = (ends(atlas), Vec::new(), 0);
        for class in &atlas.classes {
            let count = ends.iter().filter(|id| class.placements.contains(id)).count().min(class.pieces);
            quotas.extend((count > 0).then_some(Quota { slots: first..first + class.pieces, count }));
            first += class.pieces;
        }
        Self { to_end, quotas }
    }

    /// For positions that have only the classes of `ids`, which ascend and include those of the goal.
    pub fn among(mut self, atlas: &Atlas, ids: &[PlacementId]) -> Self {
        let all = atlas.sorted_start();
        for Quota { slots, .. } in &mut self.quotas {
            let class = atlas.placement(all[slots.start]).class;
            let first = ids.partition_point(|&id| atlas.placement(id).class < class);
            *slots = first..first + slots.len();
        }
        self
    }

    /// Whether walls keep some class from bringing enough of the pieces at `ids` to an end.
    pub fn is_cut_off(&self, ids: &[PlacementId]) -> bool {
        let can_arrive = |id: &&PlacementId| self.to_end[**id as usize] != UNREACHABLE;
        self.quotas
            .iter()
            .any(|quota| ids[quota.slots.clone()].iter().filter(can_arrive).count() < quota.count)
    }

    /// The distance of the piece at `id`.
    pub fn of(&self, id: PlacementId) -> u16 {
        self.to_end[id as usize]
    }

    /// Visits the pieces that are bound for the ends in the position with the ascending placements `ids`.
    #[inline]
    pub fn each_nearest(&self, ids: &[PlacementId], mut visit: impl FnMut(PlacementId)) {
        for Quota { slots, count } in &self.quotas {
            let class = &ids[slots.clone()];
            if *count == class.len() {
                class.iter().copied().for_each(&mut visit);
            } else {
                let mut ranked = class.to_vec();
                ranked.sort_by_key(|&id| self.of(id));
                ranked[..*count].iter().copied().for_each(&mut visit);
            }
        }
    }

    /// The distance of that position.
    pub fn total(&self, ids: &[PlacementId]) -> u32 {
        let mut total = 0;
        self.each_nearest(ids, |id| total += u32::from(self.of(id)));
        total
    }
}

/// The goal's placements, or those from which the hero steps out.
pub fn ends(atlas: &Atlas) -> Vec<PlacementId> {
    match &atlas.finish {
        Finish::Never => Vec::new(),
        Finish::Goal(goal) => goal.clone(),
        Finish::Exit { doorways, .. } => doorways.iter().map(|doorway| doorway.from).collect(),
    }
}

/// The moves from each placement to the nearest of `sources`, over placements that are open.
pub fn spread(
    atlas: &Atlas,
    sources: Vec<PlacementId>,
    reach: Reach,
    is_open: impl Fn(PlacementId) -> bool,
) -> Vec<u16> {
    let mut distances = vec![UNREACHABLE; atlas.placements.len()];
    for &source in &sources {
        distances[source as usize] = 0;
    }
    let mut pending = VecDeque::from(sources);
    while let Some(from) = pending.pop_front() {
        let (stride, distance) = match reach {
            Reach::Line(limit) => (limit, distances[from as usize] + 1),
            Reach::Anywhere => (1, 1),
        };
        for way in 0..4 {
            let ray = successors(Some(from), |&at| atlas.placement(at).steps[way].filter(|&to| is_open(to)));
            for to in ray.skip(1).take(stride) {
                if distances[to as usize] == UNREACHABLE {
                    distances[to as usize] = distance;
                    pending.push_back(to);
                }
            }
        }
    }
    distances
}
