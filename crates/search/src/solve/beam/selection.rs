//! Chooses the children that make a beam's next layer.

use super::{History, Node, Penalty};

/// Scores are in this many parts of a unit of cost. Their last bits are the hash's, to break ties.
const PRECISION: f32 = 256.0;
const TIE_BITS: u32 = 3;
/// Ranks within niches are counted in tables of at most this many slots, which stay in the cache.
const MOST_RANKS: usize = 1 << 16;

/// What is known of a layer's distinct children before any is dropped.
pub struct Candidates {
    /// How many there were with their repeats.
    pub generated: u64,
    pub least_cost: f32,
    /// The one with the least to go, and of those the cheapest.
    pub nearest: Option<Node>,
}

/// It keeps its buffers from layer to layer.
pub struct Selection {
    width: usize,
    penalties: [Penalty; 4],
    pub kept_all: bool,
    nodes: Vec<Node>,
    /// A hash table: of fingerprints while gathering, and of ranks while choosing.
    table: Vec<u32>,
    /// By node.
    scores: Vec<u32>,
    /// A score in the high half, and the index of its node in the low.
    order: Vec<u64>,
}

impl Selection {
    pub fn new(width: usize, penalties: [Penalty; 4]) -> Self {
        Self {
            width,
            penalties,
            kept_all: true,
            nodes: Vec::new(),
            table: Vec::new(),
            scores: Vec::new(),
            order: Vec::new(),
        }
    }

    /// Takes the first of each position in `chunks`.
    pub fn gather(&mut self, chunks: &[&[Node]]) -> Candidates {
        let generated = chunks.iter().map(|chunk| chunk.len()).sum::<usize>();
        let mask = self.clear_table(2 * generated) - 1;
        self.nodes.clear();
        self.nodes.reserve(generated);
        let mut least_cost = f32::INFINITY;
        let mut nearest: Option<&Node> = None;
        let mut nearest_rank = (u32::MAX, f32::INFINITY);
        for node in chunks.iter().copied().flatten() {
            let fingerprint = (node.hash >> 32) as u32 | 1;
            let mut slot = node.hash as usize & mask;
            while self.table[slot] != 0 && self.table[slot] != fingerprint {
                slot = (slot + 1) & mask;
            }
            if std::mem::replace(&mut self.table[slot], fingerprint) == 0 {
                self.nodes.push(*node);
            }
            let rank = (node.evaluation.to_go, node.evaluation.cost);
            if rank.0 <= nearest_rank.0 && rank < nearest_rank {
                nearest_rank = rank;
                nearest = Some(node);
            }
            if rank.1 < least_cost {
                least_cost = rank.1;
            }
        }
        Candidates { generated: generated as u64, least_cost, nearest: nearest.copied() }
    }

    /// The best of them by cost and penalties, in the order that they came in.
    pub fn choose(&mut self, least_cost: f32, history: &History) -> &[Node] {
        if self.nodes.len() <= self.width {
            return &self.nodes;
        }
        self.kept_all = false;
        let score = |node: &Node| {
            let excess = (PRECISION * (node.evaluation.cost - least_cost)) as u16;
            u32::from(excess) ^ ((node.hash >> 40) as u32 % (1 << TIE_BITS))
        };
        self.scores.clear();
        self.scores.extend(self.nodes.iter().map(score));
        if self.penalties.iter().any(|penalty| penalty.weight > 0.0) {
            self.list_scores();
            radsort::sort_by_key(&mut self.order, |&entry| (entry >> 32) as u16);
            self.penalise(history);
        }
        self.list_scores();
        let threshold = *self.order.select_nth_unstable(self.width).1;
        let mut kept = 0;
        for (index, &score) in self.scores.iter().enumerate() {
            self.nodes[kept] = self.nodes[index];
            kept += usize::from(entry(score, index) < threshold);
        }
        &self.nodes[..kept]
    }

    fn list_scores(&mut self) {
        self.order.clear();
        self.order.extend(self.scores.iter().enumerate().map(|(index, &score)| entry(score, index)));
    }

    /// Adds the penalties to the scores, going through the nodes in order of cost.
    fn penalise(&mut self, history: &History) {
        for (kind, Penalty { weight, memory }) in self.penalties.into_iter().enumerate() {
            if weight == 0.0 {
                continue;
            }
            let mask = self.clear_table(MOST_RANKS.min(2 * self.nodes.len())) - 1;
            for index in self.order.iter().map(|&entry| entry as u32 as usize) {
                let niche = self.nodes[index].niche(kind);
                let rank = &mut self.table[niche as usize & mask];
                *rank += 1;
                let sharers = *rank as f32 + memory * history.visits(niche) as f32;
                self.scores[index] += (PRECISION * weight * log2(sharers)) as u32;
            }
        }
    }

    /// Gives the table at least this many empty slots, and says how many.
    fn clear_table(&mut self, slots: usize) -> usize {
        self.table.clear();
        self.table.resize(slots.next_power_of_two(), 0);
        self.table.len()
    }
}

fn entry(score: u32, index: usize) -> u64 {
    u64::from(score) << 32 | index as u64
}

/// Exact at powers of two and linear between, which is quick and the same on every machine.
fn log2(value: f32) -> f32 {
    value.to_bits().cast_signed() as f32 / (1 << 23) as f32 - 127.0
}
