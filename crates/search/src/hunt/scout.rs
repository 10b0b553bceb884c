//! One attempt at finding any solution.
//!
//! The [`Guide`] judges each position, the [`Agenda`] shares the turns among verdicts, and among equals the
//! most novel position goes first. Every move can be undone, so a scout that runs dry with the whole board
//! in focus has shown that there is no solution, wherever it set out from.

use fastrand::Rng;
use slidebox_core::engine::{Expander, Key, PlacementId, Shift, Space};

use super::agenda::{Agenda, Prices, Waiting};
use super::attempt::{Sighting, draw};
use super::cells::Cells;
use super::focus::Focus;
use super::guide::{Guide, Taste};
use super::novelty::Novelty;
use super::outlook::tolls;
use crate::context::Context;
use crate::error::Halting;
use crate::nodes::{NodeId, Nodes};

/// Positions generated in one call, which keeps it under a millisecond or so.
const STINT: usize = 256;

pub struct Scout<K> {
    expander: Box<dyn Expander<K>>,
    nodes: Nodes<K>,
    guide: Guide,
    novelty: Novelty,
    agenda: Agenda,
    holes: Vec<u16>,
    /// Whether a pair is new again in each group, or only for each place of the lead.
    is_novelty_by_group: bool,
    focus: Focus,
    /// The way from the start to the root, without the root.
    approach: Vec<K>,
    /// The least distance and obstruction of the lead so far, and the node that has them.
    nearest: (u32, u32, NodeId),
    /// The number of nodes when the distance last fell.
    visited_at_progress: usize,
}

impl<K: Key> Scout<K> {
    /// A scout that sets out from the end of `path` and stops with a memory limit at about `max_bytes`.
    pub fn new(
        context: &Context,
        space: &Space<K>,
        path: &[K],
        rng: &mut Rng,
        max_bytes: usize,
    ) -> Halting<Self> {
        let taste =
            Taste { lane_steps: draw(rng, &[1, 2, 4, 8]), clutter_weight: draw(rng, &[0, 4, 8, 16, 32]) };
        let heavy_pieces = draw(rng, &[0, 3, 5, 8]);
        let (&root, approach) = path.split_last().expect("a path has a start");
        let prices = Prices {
            distance: draw(rng, &[1.0, 2.0, 4.0]),
            errand: draw(rng, &[0.0, 2.0]),
            group_hindrance: draw(rng, &[0.0, 0.1, 0.25]),
            clutter: draw(rng, &[0.0, 0.03, 0.1]),
            hindrance: draw(rng, &[0.25, 0.5, 1.0, 2.0]),
        };
        let radius = draw(rng, &[3, 4, 5, 7, u16::MAX]);
        let focus = Focus::draw(space.atlas(), rng, heavy_pieces);
        let ids = space.decode(root);
        let tolls = tolls(space.atlas(), ids.iter().copied().filter(|&id| focus.is_heavy(id)));
        let mut scout = Self {
            expander: space.expander(),
            nodes: Nodes::new(context, 2 * size_of::<Waiting>(), max_bytes / 8 * 5),
            guide: Guide::new(context, space.atlas(), taste, tolls, rng.fork(), max_bytes / 8),
            novelty: Novelty::new(context, space.atlas(), radius, max_bytes / 8)?,
            agenda: Agenda::new(context, prices, max_bytes / 8),
            holes: Vec::new(),
            is_novelty_by_group: rng.bool(),
            focus,
            approach: approach.to_vec(),
            nearest: (u32::MAX, 0, 0),
            visited_at_progress: 0,
        };
        let root = scout.nodes.add(root, None)?;
        scout.enqueue(root, &ids, 0, &Cells::clear_of(space.atlas(), &ids), None)?;
        Ok(scout)
    }

    pub fn visited(&self) -> usize {
        self.nodes.len()
    }

    pub fn visited_in_vain(&self) -> usize {
        self.nodes.len() - self.visited_at_progress
    }

    /// The least distance reached, and a path that reaches it.
    pub fn foothold(&self) -> (u32, Vec<K>) {
        (self.nearest.0, self.path_to(self.nearest.2))
    }

    fn path_to(&self, id: NodeId) -> Vec<K> {
        [&self.approach[..], &self.nodes.path_to(id)].concat()
    }

    /// Expands a few positions. The root must not be finished. After a limit the scout is of no more use.
    pub fn advance(&mut self, space: &Space<K>) -> Halting<Sighting<K>> {
        let (mut family, mut fresh, mut finished) = (Vec::new(), Vec::new(), Vec::new());
        let mut generated = 0;
        while generated < STINT {
            let Some((parent, situation)) = self.agenda.pop() else { break };
            family.clear();
            self.expander.expand(&[self.nodes[parent].key], &mut family);
            generated += family.len();
            family.retain(|&key| self.nodes.find(key).is_none());
            if !family.is_empty() {
                fresh.extend_from_slice(&family);
                family.insert(0, self.nodes[parent].key);
                self.admit(space, parent, &family, situation.errand)?;
            }
        }
        space.select_finished(&fresh, &mut finished);
        Ok(match finished.iter().find_map(|&key| self.nodes.find(key)) {
            Some(id) => Sighting::Solution(self.path_to(id)),
            None if !self.agenda.is_empty() => Sighting::Nothing,
            None if self.focus.spans_board => Sighting::Unsolvable,
            None => Sighting::DeadEnd,
        })
    }

    /// `family` is the key of `parent`, and then those of its new neighbours.
    fn admit(
        &mut self,
        space: &Space<K>,
        parent: NodeId,
        family: &[K],
        errand: Option<Shift>,
    ) -> Halting<()> {
        let atlas = space.atlas();
        let mut placements = Vec::with_capacity(family.len() * atlas.start.len());
        space.decode_each(family, |_, ids| placements.extend_from_slice(ids));
        let (before, afters) = placements.split_at(atlas.start.len());
        let mut empty = Cells::clear_of(atlas, before);
        for (&key, after) in family[1..].iter().zip(afters.chunks(before.len())) {
            let Shift { from, to } = Shift::between(before, after).expect("neighbours differ");
            if !self.focus.allows(to) {
                continue;
            }
            let id = self.nodes.add(key, Some(parent))?;
            empty.toggle(atlas, &[from, to]);
            self.enqueue(id, after, to, &empty, errand)?;
            empty.toggle(atlas, &[from, to]);
        }
        Ok(())
    }

    fn enqueue(
        &mut self,
        id: NodeId,
        ids: &[PlacementId],
        moved: PlacementId,
        empty: &Cells,
        errand: Option<Shift>,
    ) -> Halting<()> {
        self.holes.clear();
        self.holes.extend(empty.iter().map(|cell| cell as u16));
        let verdict = self.guide.judge(&self.focus, ids, &mut self.holes, errand)?;
        if verdict.situation.errand.is_none() {
            if verdict.situation.distance < self.nearest.0 {
                self.visited_at_progress = self.nodes.len();
            }
            self.nearest =
                self.nearest.min((verdict.situation.distance, verdict.clutter + 2 * verdict.hindrance, id));
        }
        let depth = self.nodes[id].depth.try_into().unwrap_or(u16::MAX);
        self.agenda.push(verdict, |group, niche| {
            let among = if self.is_novelty_by_group { group } else { verdict.situation.lead };
            Waiting {
                staleness: self.novelty.staleness([among, niche], verdict.scene, moved, ids),
                depth,
                id,
            }
        })
    }
}
