//! Makes the children of a beam's layer, and sorts them into shards by their hashes.
//!
//! Chunks of parents and shards are both cut by size, so a beam is the same on any number of threads.

use slidebox_bfs::Halting;
use slidebox_bfs::runtime::{Budget, Lease, PerThread, Workers};

use super::{Domain, History, Node, Parents};

/// A child is listed with room to spare, and has a candidate's columns.
pub const BYTES_PER_CHILD: usize = 3 * size_of::<Node>();
/// Expanding a position of a plain search takes as long as making this many children.
const CHILDREN_PER_POSITION: usize = 8;
/// A layer has at most this many shards. It has as many chunks, unless those would have too few or too many children.
const MOST_SHARDS: usize = 64;
const LEAST_CHILDREN: usize = 1 << 10;
const MOST_CHILDREN: usize = 1 << 12;
/// Each shard chooses its own part of the next layer, which is fair only if that has at least this many positions.
const LEAST_KEPT: usize = 64;

/// The best of some children, and how many they are with their repeats.
#[derive(Clone, Copy)]
pub struct Summary {
    pub count: usize,
    pub least_cost: f32,
    /// The one with the least to go, and of those the first of the cheapest.
    pub nearest: Option<Node>,
}

impl Summary {
    const EMPTY: Self = Self { count: 0, least_cost: f32::INFINITY, nearest: None };

    fn of(nodes: &[Node]) -> Self {
        let mut least_cost = f32::INFINITY;
        let mut nearest = None;
        let mut nearest_rank = (u32::MAX, f32::INFINITY);
        for node in nodes {
            let rank = node.evaluation.rank();
            if rank.0 <= nearest_rank.0 && rank < nearest_rank {
                nearest_rank = rank;
                nearest = Some(node);
            }
            if rank.1 < least_cost {
                least_cost = rank.1;
            }
        }
        Self { count: nodes.len(), least_cost, nearest: nearest.copied() }
    }

    fn and(self, later: Self) -> Self {
        let is_nearer =
            |node: &Node| self.nearest.is_none_or(|own| node.evaluation.rank() < own.evaluation.rank());
        Self {
            count: self.count + later.count,
            least_cost: self.least_cost.min(later.least_cost),
            nearest: later.nearest.filter(is_nearer).or(self.nearest),
        }
    }

    /// The work that they are to share out, in positions.
    pub fn positions(self) -> u64 {
        (self.count / CHILDREN_PER_POSITION) as u64
    }
}

/// The children of some parents, in order of shard.
pub struct Chunk {
    nodes: Vec<Node>,
    /// By shard, and one more.
    starts: [u32; MOST_SHARDS + 1],
    lease: Lease,
}

impl Chunk {
    #[inline]
    pub fn shard(&self, shard: usize) -> &[Node] {
        &self.nodes[self.starts[shard] as usize..self.starts[shard + 1] as usize]
    }

    /// Takes `children`, and leaves some other list there.
    fn sort(&mut self, children: &mut Vec<Node>, shards: usize) {
        self.starts.fill(0);
        if shards == 1 {
            self.starts[1] = children.len() as u32;
            return std::mem::swap(&mut self.nodes, children);
        }
        // These bits of the hash choose no slot and are in no fingerprint.
        let shard_of = |node: &Node| (node.hash >> 26) as usize & (shards - 1) & (MOST_SHARDS - 1);
        for node in &*children {
            self.starts[shard_of(node) + 1] += 1;
        }
        for shard in 0..shards {
            self.starts[shard + 1] += self.starts[shard];
        }
        let mut next = self.starts;
        self.nodes.resize(self.nodes.len().max(children.len()), Node::default());
        for node in &*children {
            let place = &mut next[shard_of(node)];
            self.nodes[*place as usize] = *node;
            *place += 1;
        }
    }
}

/// It keeps its buffers from layer to layer.
pub struct Children<D: Domain> {
    width: usize,
    /// The children that each position of the layer before had.
    branching: usize,
    pub chunks: Vec<Chunk>,
    /// A power of two.
    pub shards: usize,
    scratches: PerThread<(D::Scratch, Vec<Node>)>,
}

impl<D: Domain> Children<D> {
    pub fn new(width: usize) -> Self {
        Self { width, branching: 1, chunks: Vec::new(), shards: 1, scratches: PerThread::default() }
    }

    /// Replaces them by the children of `parents`.
    pub fn make(
        &mut self,
        domain: &D,
        parents: Parents<D::Item>,
        history: &History,
        workers: &Workers,
        memory: &Budget,
    ) -> Halting<Summary> {
        let expected = parents.nodes.len() * self.branching;
        let shards =
            1 << (expected / LEAST_CHILDREN).min(self.width / LEAST_KEPT).clamp(1, MOST_SHARDS).ilog2();
        let size = (expected / MOST_SHARDS).clamp(LEAST_CHILDREN, MOST_CHILDREN).div_ceil(self.branching);
        let empty = || Chunk { nodes: Vec::new(), starts: [0; MOST_SHARDS + 1], lease: memory.charge(0) };
        self.chunks.resize_with(parents.nodes.len().div_ceil(size), empty);
        self.shards = shards;
        let positions = (expected / CHILDREN_PER_POSITION) as u64;
        let summaries = workers.map(self.chunks.iter_mut().enumerate(), positions, |(nth, chunk)| {
            let (scratch, children) = &mut *self.scratches.get(|| (domain.scratch(), Vec::new()));
            children.clear();
            domain.expand(scratch, parents.chunk(size, nth), history, children);
            if children.len() * BYTES_PER_CHILD > chunk.lease.bytes() as usize {
                chunk.lease.resize(children.len() * BYTES_PER_CHILD)?;
            }
            let summary = Summary::of(children);
            chunk.sort(children, shards);
            Ok(summary)
        })?;
        let summary = summaries.into_iter().fold(Summary::EMPTY, Summary::and);
        self.branching = summary.count.div_ceil(parents.nodes.len()).max(1);
        Ok(summary)
    }
}
