//! Plans the steps of the heavy pieces, with the light ones melted down.
//!
//! Taking the light pieces off the board would hide what makes a tight board hard: a heavy piece can only
//! step where there are holes, and holes cannot pass heavy pieces. So the light pieces become a liquid. A
//! *sketch* is the places of the heavy pieces and the number of holes in each *pool* of floor between them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;
use slidebox_core::engine::{Atlas, Key, PlacementId, Shift};

use super::pools::Pools;
use crate::bounds::distances::Distances;
use crate::context::Context;
use crate::error::Halting;
use crate::nodes::{NodeId, Nodes};

/// Sketches generated in one call, which keeps it under a millisecond or so.
const STINT: usize = 128;
/// What one step nearer to the goal is worth, in steps of the plan.
const GREED: u32 = 4;

#[derive(Clone)]
pub struct Sketch {
    /// Ascending.
    pub heavy: Vec<PlacementId>,
    /// By pool.
    pub holes: Vec<u16>,
}

impl Sketch {
    /// Of the position with the ascending placements `ids`. `is_heavy` is by class.
    pub fn new(atlas: &Atlas, ids: &[PlacementId], is_heavy: &[bool]) -> Self {
        let heavy: Vec<_> = ids.iter().copied().filter(|&id| is_heavy[atlas.placement(id).class]).collect();
        let mut pools = Pools::new(atlas);
        pools.survey(atlas, &heavy);
        Self { holes: pools.holes(atlas, ids), heavy }
    }

    pub fn hash(&self) -> u64 {
        let parts = self.heavy.iter().copied().chain(self.holes.iter().map(|&holes| holes.into()));
        parts.fold(1, |hash: u64, part| (hash.rotate_left(23) ^ u64::from(part)).scrambled())
    }
}

/// A step of a plan, and the hash of the sketch that it is taken from.
pub type Stage = (u64, Shift);

/// What earlier tries add to the price of a stage.
#[derive(Default)]
pub struct Surcharges {
    tries: HashMap<Stage, u32>,
    /// A step that has failed is likely to fail again, wherever the other heavy pieces stand.
    failures: HashMap<Shift, u32>,
}

impl Surcharges {
    pub fn note_try(&mut self, stage: Stage) {
        *self.tries.entry(stage).or_default() += 1;
    }

    pub fn note_failure(&mut self, step: Shift) {
        *self.failures.entry(step).or_default() += 1;
    }

    fn on(&self, stage: Stage) -> u32 {
        self.tries.get(&stage).unwrap_or(&0) + self.failures.get(&stage.1).unwrap_or(&0)
    }
}

pub enum Draft {
    Unfinished,
    /// The last stage comes first.
    Plan(Vec<Stage>),
    Impossible,
}

/// A weighted A* search among sketches.
pub struct Drafter {
    nodes: Nodes<u64>,
    /// For each node, its sketch and the step that led there.
    sketches: Vec<(Sketch, Option<Shift>)>,
    /// An estimate of the whole cost, the cost so far, and the node.
    queue: BinaryHeap<Reverse<(u32, u32, NodeId)>>,
    distances: Distances,
    before: Pools,
    after: Pools,
}

impl Drafter {
    pub fn new(context: &Context, atlas: &Atlas, start: Sketch, max_bytes: usize) -> Halting<Self> {
        let bytes = 256 + 2 * size_of_val(&start.heavy[..]);
        let mut nodes = Nodes::new(context, bytes, max_bytes);
        let root = nodes.add(start.hash(), None)?;
        Ok(Self {
            nodes,
            distances: Distances::in_steps(atlas).among(atlas, &start.heavy),
            sketches: vec![(start, None)],
            queue: BinaryHeap::from([Reverse((0, 0, root))]),
            before: Pools::new(atlas),
            after: Pools::new(atlas),
        })
    }

    pub fn visited(&self) -> usize {
        self.nodes.len()
    }

    /// Expands a few sketches. A stage costs one, and its surcharge.
    pub fn advance(&mut self, atlas: &Atlas, surcharges: &Surcharges) -> Halting<Draft> {
        let mut generated = 0;
        while generated < STINT {
            let Some(Reverse((_, cost, parent))) = self.queue.pop() else { return Ok(Draft::Impossible) };
            let sketch = self.sketches[parent as usize].0.clone();
            if self.distances.total(&sketch.heavy) == 0 {
                return Ok(Draft::Plan(self.plan(parent)));
            }
            self.before.survey(atlas, &sketch.heavy);
            generated += 1;
            for &from in &sketch.heavy {
                for to in atlas.placement(from).steps.into_iter().flatten() {
                    let shift = Shift { from, to };
                    let Some(next) = self.step(atlas, &sketch, shift) else { continue };
                    generated += 1;
                    let hash = next.hash();
                    if self.nodes.find(hash).is_none() {
                        let cost = cost + 1 + surcharges.on((self.nodes[parent].key, shift));
                        let estimate = cost + GREED * self.distances.total(&next.heavy);
                        self.queue.push(Reverse((estimate, cost, self.nodes.add(hash, Some(parent))?)));
                        self.sketches.push((next, Some(shift)));
                    }
                }
            }
        }
        Ok(Draft::Unfinished)
    }

    fn step(&mut self, atlas: &Atlas, sketch: &Sketch, shift: Shift) -> Option<Sketch> {
        let spare = self.before.spend(atlas, &sketch.holes, shift)?;
        let mut heavy: Vec<_> =
            sketch.heavy.iter().map(|&id| if id == shift.from { shift.to } else { id }).collect();
        heavy.sort_unstable();
        self.after.survey(atlas, &heavy);
        Some(Sketch { heavy, holes: self.after.inherit(&self.before, spare) })
    }

    fn plan(&self, mut id: NodeId) -> Vec<Stage> {
        let mut plan = Vec::new();
        while let Some(shift) = self.sketches[id as usize].1 {
            id = self.nodes[id].parent;
            plan.push((self.nodes[id].key, shift));
        }
        plan
    }
}
