//! Beam search: the level loop, with a filter that keeps the most promising positions of each layer.
//!
//! An [`Evaluator`] gives each new position a cost and sorts it into *niches*, which are abstractions of it. By cost
//! alone a beam fills with near copies of one dead end, so [`selection`] also charges for sharing a niche, as
//! fitness sharing does.

mod clearance;
mod direct;
mod floor;
mod selection;

use slidebox_core::engine::{Keys, PlacementId, Shift, Space, mix};

pub use self::clearance::{Clearance, Weights, entered};
pub use self::direct::{Direct, seek_novelty};
pub use self::floor::Floor;
use self::selection::Selection;
use crate::Activity;
use crate::bfs::{Backtrace, Bfs, Paths};
use crate::error::Halting;
use crate::store::{Positions, Resources};

/// What the level loop spends on a layer however narrow it is, in units of work.
const WORK_PER_LAYER: u64 = 1000;

/// What a beam makes of a position.
#[derive(Clone, Copy)]
pub struct Evaluation {
    /// Lower is more promising.
    pub cost: f32,
    /// How far it is from what the beam is after. The beam ends at 0, or at a finished position.
    pub to_go: u32,
    /// Hashes of three abstractions of it, the finest first.
    pub niches: [u32; 3],
}

/// The evaluation function of a beam. It need not be admissible.
pub trait Evaluator: Sync {
    /// Evaluates the position with the ascending placements `ids`, or rules it out.
    fn evaluate(&self, ids: &[PlacementId]) -> Option<Evaluation>;

    /// Learns which position of the layer at `depth` had the least cost, and says how much work that was.
    fn follow(&mut self, _depth: usize, _leader: &[PlacementId]) -> u64 {
        0
    }
}

/// What a position pays for sharing a niche: `weight * log2(rank + memory * visits)`.
///
/// Its rank is among the niche's new positions, by cost. The visits are those that earlier layers kept there.
#[derive(Clone, Copy)]
pub struct Penalty {
    pub weight: f32,
    pub memory: f32,
}

impl Penalty {
    pub const NONE: Self = Self::new(0.0, 0.0);

    pub const fn new(weight: f32, memory: f32) -> Self {
        Self { weight, memory }
    }
}

/// The settings of one beam.
#[derive(Clone, Copy)]
pub struct Beam {
    pub width: usize,
    /// For each of [`Evaluation::niches`].
    pub penalties: [Penalty; 3],
    /// Replaces the finest niche by the placement that has been seen least in the coarsest: count-based novelty.
    /// That spreads the beam over every piece that could matter, and over none of their combinations.
    pub seeks_novelty: bool,
    /// It gives up after this many layers in which nothing came nearer or cost less than before.
    pub patience: usize,
    pub max_depth: usize,
}

/// Where a beam got to.
pub struct BeamResult {
    /// The moves to a finished position, or else to the one with the least to go.
    pub path: Vec<Shift>,
    pub is_finished: bool,
    pub to_go: u32,
    /// Whether every position that it met was kept, so that a wider beam would do the same.
    pub kept_all: bool,
    /// Whether it ran out of new positions.
    pub died_out: bool,
    pub work: u64,
}

impl Beam {
    /// A beam that cares more for novelty than for cost.
    pub fn exploring(width: usize, patience: usize) -> Self {
        let penalties = [Penalty::new(10.0, 1.0), Penalty::NONE, Penalty::new(1.0, 0.1)];
        Self { width, penalties, seeks_novelty: true, patience, max_depth: usize::MAX }
    }

    /// Searches from the position with the ascending placements `start`, in a space without symmetry.
    pub fn search(
        self,
        resources: Resources,
        space: &Space,
        start: &[PlacementId],
        evaluator: &mut dyn Evaluator,
    ) -> Halting<BeamResult> {
        resources.monitor.during(Activity::Hunting, || {
            let Resources { memory, workers, .. } = resources;
            let start = space.encode(start);
            let problem = Positions { tests_goal: false, ..Positions::solving(space) };
            let mut bfs = Bfs::new(resources, problem, Keys::of(&start));
            let mut selection = Selection::new(space, self, evaluator, start, memory, workers)?;
            while !selection.is_over() && bfs.advance(Some(&mut selection))?.is_continue() {}

            let (end, length, to_go) = selection.nearest();
            let mut path = space.keys();
            for layer in Backtrace::new(&bfs, Keys::of(end), length, Paths::One, memory)?.layers {
                path.append(layer.as_slice());
            }
            Ok(BeamResult {
                path: space.shifts(path.as_slice()),
                to_go,
                is_finished: space.is_finished(end),
                kept_all: selection.kept_all,
                died_out: !selection.is_over(),
                work: selection.work + WORK_PER_LAYER * (1 + bfs.depth() as u64),
            })
        })
    }
}

/// A hash of one fact about a position. Niches are sums of these.
pub fn signature(fact: u32, kind: u32) -> u32 {
    mix(mix(u64::from(kind + 1) << 32 | u64::from(fact))) as u32
}

/// About how many moves a position has, going by the start. Tight boards all count the same.
pub fn branching(space: &Space) -> usize {
    let mut moves = 0;
    space.each_neighbour(&space.start(), &mut |_, _, _| moves += 1);
    moves.max(10)
}
