//! Beam search: breadth-first, keeping only the most promising positions of each layer.
//!
//! A [`Domain`] gives each new position a cost and sorts it into *niches*, which are abstractions of it. By cost
//! alone a beam fills with near copies of one dead end, so [`selection`] also charges for sharing a niche, as
//! fitness sharing does.
//!
//! A beam proves nothing, so it needs neither exact keys nor its old layers. It knows a position by a hash, and
//! builds it only once it has been chosen, which is why it does not run on the level loop.

mod blocks;
mod children;
mod clearance;
mod cohesion;
mod direct;
mod doors;
mod history;
mod layer;
mod links;
mod selection;
mod settings;

use slidebox_bfs::Halting;
use slidebox_bfs::runtime::Runtime;
use slidebox_core::engine::{Shift, Space, mix};

pub use self::blocks::{Evaluator, Finishing};
use self::children::Children;
use self::clearance::{Clearance, Weights};
pub use self::history::History;
use self::layer::Layer;
pub use self::layer::Parents;
use self::links::{Link, Links};
use self::selection::Selection;
pub use self::settings::{Direct, log_uniform};

/// What a layer costs however narrow it is, in units of work.
const WORK_PER_LAYER: u64 = 200;
/// A position that is as near as one from this many layers ago replaces it, whatever their costs. The cheapest
/// position is often in a pocket where the beam then died out.
const STALE: usize = 30;

/// A position is in a niche of each of so many kinds: three abstractions, and its rarest feature.
const KINDS: usize = 4;

/// What a beam makes of a position.
#[derive(Clone, Copy, Default)]
pub struct Evaluation {
    /// Lower is more promising.
    pub cost: f32,
    /// How far it is from what the beam is after. The beam ends at 0.
    pub to_go: u32,
    /// Hashes of three abstractions of it, the finest first.
    pub niches: [u32; 3],
}

impl Evaluation {
    /// Less is nearer to the end.
    #[inline]
    fn rank(&self) -> (u32, f32) {
        (self.to_go, self.cost)
    }

    #[inline]
    fn coarse(&self) -> u32 {
        self.niches[2]
    }
}

/// A position, as a move from one of the layer before.
#[derive(Clone, Copy, Default)]
pub struct Node {
    pub hash: u64,
    pub evaluation: Evaluation,
    /// Its rarest feature, if the beam seeks novelty.
    pub feature: u32,
    /// An index into that layer.
    pub parent: u32,
    /// A piece that stays where it is stands for no move.
    pub shift: Shift,
}

/// The positions that a beam searches. Each is a row of items.
pub trait Domain: Send + Sync {
    type Item: Copy + Send + Sync;
    /// What one thread keeps between calls.
    type Scratch: Send;

    fn scratch(&self) -> Self::Scratch;

    fn evaluate(&self, row: &[Self::Item]) -> Evaluation;

    /// Appends the children of `parents` that `history` does not know.
    fn expand(
        &self,
        scratch: &mut Self::Scratch,
        parents: Parents<Self::Item>,
        history: &History,
        children: &mut Vec<Node>,
    );

    fn apply(&self, row: &mut [Self::Item], shift: Shift);

    /// The units of work for each parent, and for each child.
    fn work(&self) -> [u64; 2];

    /// Learns of the layer that has been kept at `depth`, and says how much work that was.
    fn follow(&mut self, _depth: usize, _kept: Parents<Self::Item>, _history: &mut History) -> u64 {
        0
    }
}

impl Node {
    /// In the order of their penalties.
    #[inline]
    fn niches(&self) -> [u32; KINDS] {
        let [fine, local, coarse] = self.evaluation.niches;
        [fine, local, coarse, self.feature]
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
    /// For sharing its rarest *feature*, which is one piece's placement within the coarsest niche: count-based
    /// novelty. That spreads the beam over every piece that could matter, and over none of their combinations.
    pub novelty: Penalty,
    /// What each pair of holes that lie side by side takes off the cost, among blocks.
    pub cohesion: f32,
    /// It gives up after this many layers in which nothing came nearer or cost less than before.
    pub patience: usize,
    pub max_depth: usize,
    /// Breaks ties.
    pub seed: u64,
}

/// Where a beam got to.
pub struct BeamResult {
    /// The moves to the position with the least to go.
    pub path: Vec<Shift>,
    /// Whether that solves the puzzle.
    pub is_finished: bool,
    pub to_go: u32,
    /// Whether every position that it met was kept, so that a wider beam would do the same.
    pub kept_all: bool,
    /// Whether it ran out of new positions.
    pub died_out: bool,
    pub work: u64,
}

/// The position with the least to go so far. It may not have been kept.
struct Nearest {
    evaluation: Evaluation,
    depth: usize,
    link: Link,
}

impl Beam {
    /// A beam that goes by cost alone, and as deep as it has to.
    pub fn new(width: usize, patience: usize, seed: u64) -> Self {
        let penalties = [Penalty::NONE; 3];
        Self {
            width,
            penalties,
            novelty: Penalty::NONE,
            cohesion: 0.0,
            patience,
            max_depth: usize::MAX,
            seed,
        }
    }

    /// About the memory for each unit of width.
    pub fn bytes_per_position(pieces: usize, branching: usize) -> usize {
        History::BYTES_PER_POSITION + 8 * pieces + branching * children::BYTES_PER_CHILD
    }

    /// Searches from `start`. It leaves it to the caller to say whether the puzzle is finished.
    pub fn run<D: Domain>(self, runtime: Runtime, domain: &mut D, start: &[D::Item]) -> Halting<BeamResult> {
        runtime.workers.install(self.width as u64, || self.run_layers(runtime, domain, start))
    }

    fn run_layers<D: Domain>(
        self,
        runtime: Runtime,
        domain: &mut D,
        start: &[D::Item],
    ) -> Halting<BeamResult> {
        let Runtime { memory, workers, monitor, .. } = runtime;
        let evaluation = domain.evaluate(start);
        let root = Node { hash: mix(self.seed), evaluation, feature: 0, parent: 0, shift: Shift::default() };
        let mut layer = Layer::new(root, start, memory);
        let mut next = Layer::new(root, start, memory);
        let [fine, local, coarse] = self.penalties;
        let penalties = [fine, local, coarse, self.novelty];
        let mut history = History::new(self.width, penalties, memory)?;
        history.remember(&[root], workers)?;
        let mut children = Children::new(self.width);
        let mut selection = Selection::new(self.width, penalties);
        let mut links = Links::new(memory);
        let mut nearest = Nearest { evaluation, depth: 0, link: Link::ROOT };
        let mut least_cost = f32::INFINITY;
        let mut depth_of_progress = 0;
        let mut work = 0;
        let mut died_out = false;

        for depth in 0.. {
            if nearest.evaluation.to_go == 0 || depth >= self.max_depth.min(depth_of_progress + self.patience)
            {
                break;
            }
            work += domain.follow(depth, layer.parents(), &mut history);
            let candidates = children.make(domain, layer.parents(), &history, workers, memory)?;
            let [per_parent, per_child] = domain.work();
            work += WORK_PER_LAYER + layer.parents().nodes.len() as u64 * per_parent;
            work += candidates.count as u64 * per_child;
            let Some(best) = candidates.nearest else {
                died_out = true;
                break;
            };

            if best.evaluation.to_go < nearest.evaluation.to_go || candidates.least_cost < least_cost {
                depth_of_progress = depth + 1;
            }
            least_cost = least_cost.min(candidates.least_cost);
            if nearest.gives_way_to(best.evaluation, depth + 1) {
                nearest =
                    Nearest { evaluation: best.evaluation, depth: depth + 1, link: links.link_to(&best) };
            }
            selection.gather(&children.chunks, children.shards, candidates, workers)?;
            selection.choose(domain, layer.parents(), &children.chunks, &history, &mut next, workers)?;
            std::mem::swap(&mut layer, &mut next);
            let kept = layer.parents().nodes;
            monitor.add_visited(kept.len() as u64);
            let link = || links.add_layer(kept, &mut nearest.link);
            workers.join(kept.len() as u64 / 4, link, || history.remember(kept, workers))?;
        }
        Ok(BeamResult {
            path: links.path(nearest.link),
            is_finished: false,
            to_go: nearest.evaluation.to_go,
            kept_all: selection.kept_all,
            died_out,
            work,
        })
    }
}

impl Nearest {
    fn gives_way_to(&self, other: Evaluation, depth: usize) -> bool {
        let is_tie = other.to_go == self.evaluation.to_go && other.to_go < u32::MAX;
        let wins_tie = other.cost < self.evaluation.cost || self.depth == 0 || depth - self.depth >= STALE;
        other.to_go < self.evaluation.to_go || is_tie && wins_tie
    }
}

/// A hash of one fact about a position. A position's hash is a sum of these: Zobrist hashing.
#[inline]
pub fn wide_signature(fact: u32, kind: u32) -> u64 {
    mix(mix(u64::from(kind + 1) << 32 | u64::from(fact)))
}

/// The same for niches.
#[inline]
pub fn signature(fact: u32, kind: u32) -> u32 {
    wide_signature(fact, kind) as u32
}

/// About how many moves a position has, going by the start. Tight boards all count the same.
pub fn branching(space: &Space) -> usize {
    let mut mover = space.mover();
    mover.load(&space.board().sorted_start());
    mover.moves().count().max(10)
}
