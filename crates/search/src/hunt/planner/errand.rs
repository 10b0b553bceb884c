//! Makes room for one step of one heavy piece.
//!
//! Single cells are a liquid here, so every move of the search is the step of a *solid* piece, and a hole
//! counts as being wherever its puddle reaches. The steps of the singles are filled in afterwards.

use std::sync::Arc;

use fastrand::Rng;
use slidebox_core::engine::{Atlas, Key, PlacementId, Shift};

use super::puddles::{Puddles, liquid_class};
use super::site::{Brief, Site, Stride};
use crate::context::{Context, Lease};
use crate::error::Halting;
use crate::hunt::agenda::{Agenda, Prices, Waiting};
use crate::hunt::attempt::draw;
use crate::hunt::cells::Cells;
use crate::hunt::guide::{Situation, Verdict};
use crate::hunt::novelty::Novelty;
use crate::nodes::{NodeId, Nodes};

/// Positions generated in one call, which keeps it under a millisecond or so.
const STINT: usize = 256;
/// How many ways to leave the spare holes are tried for one step.
const DIVISIONS: usize = 4;
/// What a unit of burden weighs against a step of a hole, when choosing the best of a failed search.
const BURDEN_WEIGHT: u32 = 4;
const NOVELTY_BYTES: usize = 1 << 19;

pub enum Outcome {
    Unfinished,
    Done,
    Impossible,
}

/// A position whose neighbours have been generated.
#[derive(Clone)]
struct Snapshot {
    /// The solid pieces on the site.
    pieces: Vec<PlacementId>,
    /// The cells under all solid pieces.
    solid: Cells,
}

impl Snapshot {
    fn place(&mut self, atlas: &Atlas, piece: u8, to: PlacementId) {
        let from = std::mem::replace(&mut self.pieces[piece as usize], to);
        self.solid.toggle(atlas, &[from, to]);
    }
}

/// A position, as a step from a snapshot.
struct Arrival {
    snapshot: u32,
    /// An index into the snapshot's pieces, and its step. The root has none.
    step: Option<(u8, Shift)>,
    holes: Cells,
}

pub struct Errand {
    site: Arc<Site>,
    /// Keyed by hash. A collision only loses a position.
    nodes: Nodes<u64>,
    arrivals: Vec<Arrival>,
    snapshots: Vec<Snapshot>,
    agenda: Agenda,
    novelty: Novelty,
    /// Those of the position being expanded.
    puddles: Puddles,
    child_puddles: Puddles,
    best_holes: Vec<u16>,
    /// The least score so far, and its node.
    best: (u32, NodeId),
    has_room: bool,
    rng: Rng,
    _lease: Lease,
}

impl Errand {
    /// An errand from the position `ids` that stops with a memory limit at about `max_bytes`.
    pub fn new(
        context: &Context,
        atlas: &Atlas,
        ids: &[PlacementId],
        brief: &Brief,
        rng: &mut Rng,
        max_bytes: usize,
    ) -> Halting<Self> {
        let site = Site::new(atlas, brief, rng);
        let (liquid, covered) = (liquid_class(atlas), Cells::under(atlas, ids));
        let mut pieces: Vec<_> =
            ids.iter().copied().filter(|&id| Some(atlas.placement(id).class) != liquid).collect();
        let solid = Cells::under(atlas, &pieces);
        pieces.retain(|&id| !site.strides[id as usize].is_empty());
        let ranks: Vec<_> =
            (0..atlas.floor.len()).map(|cell| site.opening.remoteness(cell).unwrap_or(u8::MAX)).collect();
        let holes = Cells::matching(atlas, |cell| !covered.contains(cell) && ranks[cell] < u8::MAX);
        let puddles = Puddles::new(atlas, ranks);
        let prices = Prices {
            distance: 0.0,
            errand: 0.0,
            clutter: draw(rng, &[0.1, 0.3, 1.0]),
            group_hindrance: draw(rng, &[0.1, 0.25]),
            hindrance: draw(rng, &[0.25, 0.5]),
        };
        let node_bytes = 2 * size_of::<(Waiting, Arrival, Snapshot)>() + size_of_val(&pieces[..]);
        let mut errand = Self {
            _lease: context.memory.reserve(site.bytes())?,
            nodes: Nodes::new(context, node_bytes, max_bytes / 4 * 3),
            arrivals: vec![Arrival { snapshot: 0, step: None, holes }],
            snapshots: Vec::new(),
            agenda: Agenda::new(context, prices, max_bytes / 8),
            novelty: Novelty::new(
                context,
                atlas,
                draw(rng, &[5, 7, u16::MAX]),
                NOVELTY_BYTES.min(max_bytes / 8),
            )?,
            child_puddles: puddles.clone(),
            puddles,
            best_holes: Vec::new(),
            best: (u32::MAX, 0),
            has_room: false,
            rng: rng.fork(),
            site: site.into(),
        };
        errand.child_puddles.survey(&solid, &holes);
        let root = errand.nodes.add(errand.child_puddles.hash(), None)?;
        errand.enqueue(root, &pieces, brief.step.from)?;
        errand.snapshots.push(Snapshot { pieces, solid });
        Ok(errand)
    }

    pub fn visited(&self) -> usize {
        self.nodes.len()
    }

    /// Expands a few positions. After a limit only [`Self::way`] is of use.
    pub fn advance(&mut self, atlas: &Atlas) -> Halting<Outcome> {
        let (site, mut generated) = (self.site.clone(), 0);
        while generated < STINT {
            let Some((parent, _)) = self.agenda.pop() else { return Ok(Outcome::Impossible) };
            let Arrival { snapshot, step, holes } = &self.arrivals[parent as usize];
            let mut position = self.snapshots[*snapshot as usize].clone();
            step.inspect(|&(piece, shift)| position.place(atlas, piece, shift.to));
            self.puddles.survey(&position.solid, holes);
            if self.puddles.can_drain(&site.wanted.needed) {
                (self.best.1, self.has_room) = (parent, true);
                return Ok(Outcome::Done);
            }
            generated += 1;
            for piece in 0..position.pieces.len() as u8 {
                for stride in &site.strides[position.pieces[piece as usize] as usize] {
                    if self.puddles.can_drain(&stride.needed) {
                        generated += 1;
                        position.place(atlas, piece, stride.shift.to);
                        self.branch(atlas, parent, &position, piece, stride)?;
                        position.place(atlas, piece, stride.shift.from);
                    }
                }
            }
            self.snapshots.push(position);
        }
        Ok(Outcome::Unfinished)
    }

    /// Adds the children of `parent` in which `piece` has taken `stride`, as it has in `position`.
    fn branch(
        &mut self,
        atlas: &Atlas,
        parent: NodeId,
        position: &Snapshot,
        piece: u8,
        stride: &Stride,
    ) -> Halting<()> {
        let signature = |id: PlacementId| (u64::from(id) + 1).scrambled().rotate_left(29).scrambled();
        let Shift { from, to } = stride.shift;
        let solid_hash = self.nodes[parent].key ^ self.puddles.hash() ^ signature(from) ^ signature(to);
        for division in 0..DIVISIONS {
            let mut holes = self.arrivals[parent as usize].holes;
            let turn = if division == 0 { 0 } else { self.rng.usize(..) };
            let has_choice = self.puddles.drain(&stride.needed, turn, &mut holes);
            holes.toggle(atlas, &[from, to]);
            self.child_puddles.survey(&position.solid, &holes);
            let hash = solid_hash ^ self.child_puddles.hash();
            if self.nodes.find(hash).is_none() {
                let id = self.nodes.add(hash, Some(parent))?;
                let snapshot = self.snapshots.len() as u32;
                self.arrivals.push(Arrival { snapshot, step: Some((piece, stride.shift)), holes });
                self.enqueue(id, &position.pieces, to)?;
            }
            if !has_choice {
                break;
            }
        }
        Ok(())
    }

    fn enqueue(&mut self, id: NodeId, pieces: &[PlacementId], moved: PlacementId) -> Halting<()> {
        self.best_holes.clear();
        self.best_holes.extend(self.child_puddles.best_holes());
        let hindrance = self.site.opening.gathering(&mut self.best_holes);
        let clutter = pieces.iter().map(|&id| self.site.burdens[id as usize]).sum::<f32>() as u32;
        self.best = self.best.min((BURDEN_WEIGHT * clutter + hindrance, id));
        let situation = Situation { clutter, ..Situation::default() };
        let depth = self.nodes[id].depth.try_into().unwrap_or(u16::MAX);
        self.agenda.push(Verdict { situation, hindrance, ..Verdict::default() }, |group, niche| {
            let staleness = self.novelty.staleness([group, niche], self.site.opening.centre, moved, pieces);
            Waiting { staleness, depth, id }
        })
    }

    /// The steps that end with the wanted one, or else those to the most promising position.
    pub fn way(&self, atlas: &Atlas) -> Vec<Shift> {
        let (mut solid, mut holes) = (self.snapshots[0].solid, self.arrivals[0].holes);
        let mut way = Vec::new();
        let mut take = |shift: Shift, room: Cells| {
            self.puddles.pour(atlas, &solid, &mut holes, &room, &mut way);
            way.push(shift);
            solid.toggle(atlas, &[shift.from, shift.to]);
            holes.toggle(atlas, &[shift.from, shift.to]);
        };
        for id in self.nodes.line_to(self.best.1) {
            if let Arrival { step: Some((_, shift)), mut holes, .. } = self.arrivals[id as usize] {
                holes.toggle(atlas, &[shift.from, shift.to]);
                take(shift, holes);
            }
        }
        if self.has_room {
            let mut room = self.arrivals[self.best.1 as usize].holes;
            self.puddles.drain(&self.site.wanted.needed, 0, &mut room);
            take(self.site.wanted.shift, room);
        }
        way
    }
}
