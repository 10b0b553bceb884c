//! Chooses the children that make a beam's next layer.
//!
//! A shard is a random sample of the children, and holds every repeat of each of its own. So the shards drop their
//! repeats side by side, and in the end each keeps its own best few. Only a child's rank within a niche depends on the
//! other shards: for that each is sorted by cost, and all are read a few at a time, which is very nearly in order of cost.

use slidebox_bfs::Halting;
use slidebox_bfs::runtime::Workers;

use super::children::{Chunk, Summary};
use super::layer::Layer;
use super::{Domain, History, KINDS, Node, Parents, Penalty};

/// Scores are in this many parts of a unit of cost. Their last bits are the hash's, to break ties.
const PRECISION: f32 = 256.0;
const TIE_BITS: u32 = 3;
/// Ranks within niches are counted in tables of at most this many slots, which stay in the cache.
const MOST_RANKS: usize = 1 << 16;
/// The candidates of one shard that are ranked before those of the next.
const BLOCK: usize = 16;

/// It keeps its buffers from layer to layer.
pub struct Selection {
    width: usize,
    pub kept_all: bool,
    /// The work of this layer, in positions of a plain search.
    positions: u64,
    shards: Vec<Shard>,
    /// One for each kind of niche that has a penalty.
    rankings: Vec<Ranking>,
}

/// The distinct children in one shard, as columns.
#[derive(Default)]
struct Shard {
    fingerprints: Vec<u32>,
    /// Where each is: the index of its chunk, and its index in this shard of that.
    places: Vec<(u32, u32)>,
    /// The niches of each.
    niches: Vec<[u32; KINDS]>,
    /// A score in the high half, and the index of its candidate in the low.
    order: Vec<u64>,
    /// By kind, the niches in that order.
    sorted_niches: [Vec<u32>; KINDS],
}

/// The ranks of all the candidates within their niches of one kind.
struct Ranking {
    kind: usize,
    penalty: Penalty,
    counts: Vec<u32>,
    /// By shard, in its order.
    ranks: Vec<Vec<u32>>,
}

impl Selection {
    pub fn new(width: usize, penalties: [Penalty; KINDS]) -> Self {
        let charged = penalties.into_iter().enumerate().filter(|(_, penalty)| penalty.weight > 0.0);
        let rankings =
            charged.map(|(kind, penalty)| Ranking { kind, penalty, counts: Vec::new(), ranks: Vec::new() });
        Self { width, kept_all: true, positions: 0, shards: Vec::new(), rankings: rankings.collect() }
    }

    /// Takes the first of each position in `chunks`, and ranks them if some must go.
    pub fn gather(
        &mut self,
        chunks: &[Chunk],
        shards: usize,
        summary: Summary,
        workers: &Workers,
    ) -> Halting<()> {
        self.shards.resize_with(shards, Shard::default);
        self.positions = summary.positions();
        let may_drop = summary.count > self.width;
        workers.for_each(self.shards.iter_mut().enumerate(), self.positions, |(index, shard)| {
            shard.gather(chunks, index, summary.least_cost);
            if may_drop && !self.rankings.is_empty() {
                shard.sort(&self.rankings);
            }
            Ok(())
        })?;
        if self.distinct() <= self.width {
            return Ok(());
        }
        self.kept_all = false;
        workers.for_each(&mut self.rankings, self.positions / 4, |ranking| {
            ranking.count(&self.shards);
            Ok(())
        })
    }

    /// Makes `next` the best of them by cost and penalties.
    pub fn choose<D: Domain>(
        &mut self,
        domain: &D,
        parents: Parents<D::Item>,
        chunks: &[Chunk],
        history: &History,
        next: &mut Layer<D::Item>,
        workers: &Workers,
    ) -> Halting<()> {
        let quotas = self.quotas();
        let tasks = self.shards.iter_mut().zip(next.vacate(&quotas)?).enumerate();
        workers.for_each(tasks, self.positions, |(index, (shard, vacancies))| {
            if vacancies.len() < shard.order.len() {
                for ranking in &self.rankings {
                    shard.penalise(ranking, &ranking.ranks[index], history);
                }
                shard.order.select_nth_unstable(vacancies.len());
            }
            let places = shard.order.iter().map(|&entry| shard.places[entry as u32 as usize]);
            let best = places.map(|(chunk, nth)| &chunks[chunk as usize].shard(index)[nth as usize]);
            vacancies.fill(domain, parents, best);
            Ok(())
        })
    }

    fn distinct(&self) -> usize {
        self.shards.iter().map(|shard| shard.order.len()).sum()
    }

    /// How many each shard keeps: the same share of its candidates.
    fn quotas(&self) -> Vec<usize> {
        let distinct = self.distinct() as u64;
        let kept_of = |candidates: u64| (candidates * distinct.min(self.width as u64) / distinct) as usize;
        let mut so_far = 0;
        let quota = |shard: &Shard| {
            let before = so_far;
            so_far += shard.order.len() as u64;
            kept_of(so_far) - kept_of(before)
        };
        self.shards.iter().map(quota).collect()
    }
}

impl Shard {
    fn gather(&mut self, chunks: &[Chunk], index: usize, least_cost: f32) {
        let count: usize = chunks.iter().map(|chunk| chunk.shard(index).len()).sum();
        let mask = clear(&mut self.fingerprints, 3 * count) - 1;
        self.places.clear();
        self.niches.clear();
        self.order.clear();
        for (chunk, nodes) in (0..).zip(chunks.iter().map(|chunk| chunk.shard(index))) {
            for (nth, node) in (0..).zip(nodes) {
                let fingerprint = (node.hash >> 32) as u32 | 1;
                let mut slot = node.hash as usize & mask;
                while self.fingerprints[slot] != 0 && self.fingerprints[slot] != fingerprint {
                    slot = (slot + 1) & mask;
                }
                if std::mem::replace(&mut self.fingerprints[slot], fingerprint) == 0 {
                    self.order.push(u64::from(score(node, least_cost)) << 32 | self.places.len() as u64);
                    self.places.push((chunk, nth));
                    self.niches.push(node.niches());
                }
            }
        }
    }

    fn sort(&mut self, rankings: &[Ranking]) {
        radsort::sort_by_key(&mut self.order, |&entry| (entry >> 32) as u16);
        for &Ranking { kind, .. } in rankings {
            let niches = self.order.iter().map(|&entry| self.niches[entry as u32 as usize][kind]);
            self.sorted_niches[kind].clear();
            self.sorted_niches[kind].extend(niches);
        }
    }

    fn penalise(&mut self, ranking: &Ranking, ranks: &[u32], history: &History) {
        let Penalty { weight, memory } = ranking.penalty;
        for ((entry, &niche), &rank) in
            self.order.iter_mut().zip(&self.sorted_niches[ranking.kind]).zip(ranks)
        {
            let sharers = rank as f32 + memory * history.visits(niche) as f32;
            *entry += u64::from((PRECISION * weight * log2(sharers)) as u32) << 32;
        }
    }
}

impl Ranking {
    fn count(&mut self, shards: &[Shard]) {
        let sizes = || shards.iter().map(|shard| shard.order.len());
        let mask = clear(&mut self.counts, MOST_RANKS.min(2 * sizes().sum::<usize>())) - 1;
        let counts = &mut self.counts[..=mask];
        self.ranks.resize_with(shards.len(), Vec::new);
        self.ranks.iter_mut().zip(sizes()).for_each(|(ranks, size)| ranks.resize(size, 0));
        for first in (0..sizes().max().unwrap_or(0)).step_by(BLOCK) {
            for (shard, ranks) in shards.iter().zip(&mut self.ranks) {
                let block = first.min(ranks.len())..(first + BLOCK).min(ranks.len());
                for (rank, &niche) in
                    ranks[block.clone()].iter_mut().zip(&shard.sorted_niches[self.kind][block])
                {
                    let count = &mut counts[niche as usize & mask];
                    *count += 1;
                    *rank = *count;
                }
            }
        }
    }
}

fn score(node: &Node, least_cost: f32) -> u32 {
    let excess = (PRECISION * (node.evaluation.cost - least_cost)) as u16;
    u32::from(excess) ^ ((node.hash >> 40) as u32 % (1 << TIE_BITS))
}

/// Gives a hash table at least this many empty slots, and says how many.
fn clear(table: &mut Vec<u32>, slots: usize) -> usize {
    table.clear();
    table.resize(slots.next_power_of_two(), 0);
    table.len()
}

/// Exact at powers of two and linear between, which is quick and the same on every machine.
fn log2(value: f32) -> f32 {
    value.to_bits().cast_signed() as f32 / (1 << 23) as f32 - 127.0
}
