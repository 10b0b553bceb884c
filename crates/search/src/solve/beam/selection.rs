//! The filter that makes the level loop a beam.
//!
//! Workers evaluate the new positions as they find them. The choice among them depends on their order by cost and
//! hash alone, and so not on the number of threads.
//!
//! What it remembers of earlier layers is in tables of a fixed size, indexed by hash. A collision there can cost
//! a beam a good position, but cannot make its path wrong.

use parking_lot::Mutex;
use slidebox_core::engine::{Key, KeyBuf, KeySlice, Keys, PlacementId, Space, Words};

use super::{Beam, Evaluator, Penalty};
use crate::error::Halting;
use crate::runtime::{Budget, Lease, Workers};
use crate::store::Filter;

/// Costs that differ by less than one over this are a tie, which the hash breaks.
const PRECISION: f32 = 64.0;
/// The tables have this many slots for each position of a layer, so they remember about as many layers.
const SLOTS_PER_POSITION: usize = 32;
const LEAST_SLOTS: usize = 1 << 15;
/// A position that is as near as one from this many layers ago replaces it, whatever their costs. The cheapest
/// position is often in a pocket where the beam then died out.
const STALE: usize = 30;

#[derive(Clone, Copy)]
struct Candidate {
    /// The cost in the high half, and part of the key's hash in the low.
    order: u64,
    niches: [u32; 3],
    /// Where its key is.
    worker: u32,
    index: u32,
}

/// The least is the nearest. A finished position comes before any other.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Rank<K = KeyBuf> {
    is_unfinished: bool,
    to_go: u32,
    cost: u32,
    key: K,
}

/// What one worker has evaluated in this layer.
struct Evaluated {
    keys: Keys,
    candidates: Vec<Candidate>,
    nearest: Option<Rank>,
    lease: Lease,
}

pub struct Selection<'a> {
    space: &'a Space,
    workers: &'a Workers<'a>,
    beam: Beam,
    evaluator: &'a mut dyn Evaluator,
    evaluated: Vec<Mutex<Evaluated>>,
    /// Fingerprints of kept positions. Once a beam drops any, the last two layers no longer keep it from circling.
    closed: Vec<u32>,
    /// By niche, the positions that have been kept there.
    visits: Vec<u32>,
    /// By placement, whether it can make a position novel. Single cells are too many and matter too little.
    is_notable: Vec<bool>,
    /// The nearest position so far, and its depth.
    nearest: (Rank, usize),
    least_cost: u32,
    /// The candidates for each position that the last layer kept.
    branching: u64,
    depth: usize,
    depth_of_progress: usize,
    pub kept_all: bool,
    pub work: u64,
    _lease: Lease,
}

impl<'a> Selection<'a> {
    pub fn new(
        space: &'a Space,
        beam: Beam,
        evaluator: &'a mut dyn Evaluator,
        start: KeyBuf,
        memory: &Budget,
        workers: &'a Workers<'a>,
    ) -> Halting<Self> {
        let slots = (SLOTS_PER_POSITION * beam.width.min(1 << 20)).next_power_of_two().max(LEAST_SLOTS);
        let ids = space.decode(&start);
        let placements = &space.board().placements;
        let to_go = evaluator.evaluate(&ids).map_or(u32::MAX, |evaluation| evaluation.to_go);
        let work = evaluator.follow(0, &ids);
        let is_unfinished = !space.is_finished(&start);
        let least_size = placements.iter().map(|placement| placement.cells.len().min(2)).max();
        Ok(Self {
            _lease: memory.reserve(2 * slots * size_of::<u32>())?,
            space,
            workers,
            beam,
            evaluator,
            evaluated: (0..workers.threads()).map(|_| Evaluated::new(space, memory).into()).collect(),
            closed: vec![0; slots],
            visits: vec![0; slots],
            is_notable: placements
                .iter()
                .map(|placement| Some(placement.cells.len()) >= least_size)
                .collect(),
            nearest: (Rank { is_unfinished, to_go, cost: u32::MAX, key: start }, 0),
            least_cost: u32::MAX,
            branching: 1,
            depth: 0,
            depth_of_progress: 0,
            kept_all: true,
            work,
        })
    }

    pub fn is_over(&self) -> bool {
        let Rank { is_unfinished, to_go, .. } = self.nearest.0;
        let last_depth = self.beam.max_depth.min(self.depth_of_progress + self.beam.patience);
        !is_unfinished || to_go == 0 || self.depth >= last_depth
    }

    /// The nearest position that was met, its depth, and what it has to go. It may not have been kept.
    pub fn nearest(&self) -> (&Key, usize, u32) {
        (&self.nearest.0.key, self.nearest.1, self.nearest.0.to_go)
    }

    fn slot(&self, hash: u32) -> usize {
        hash as usize & (self.visits.len() - 1)
    }

    /// The niches that pair each notable piece of a position with its coarsest niche.
    fn features(&self, ids: &[PlacementId], coarse: u32) -> impl Iterator<Item = u32> {
        ids.iter().filter(|&&id| self.is_notable[id]).map(move |id| coarse.wrapping_add(1 + id.0))
    }

    /// What evaluating and choosing one position costs, in units of work.
    fn work_per_candidate(&self) -> u64 {
        8 + self.space.board().start.len() as u64 / 2
    }

    /// Notes whether this layer has come nearer than any before.
    fn track(&mut self, nearest: Rank, least_cost: u32) {
        if nearest.to_go < self.nearest.0.to_go || least_cost < self.least_cost {
            self.depth_of_progress = self.depth;
        }
        self.least_cost = self.least_cost.min(least_cost);
        let is_tie = nearest.to_go == self.nearest.0.to_go && self.depth - self.nearest.1 >= STALE;
        if is_tie && nearest.to_go < u32::MAX || nearest < self.nearest.0 {
            self.nearest = (nearest, self.depth);
        }
    }

    /// Leaves the best `width` of the candidates, which are in order of cost, once their penalties are added.
    fn narrow(&self, candidates: &mut Vec<Candidate>) -> Halting<()> {
        let kinds: Vec<_> = (0..3).filter(|&kind| self.beam.penalties[kind].weight > 0.0).collect();
        let penalties = self.workers.map(kinds.len(), candidates.len() as u64 / 16, |nth| {
            Ok(self.penalties(candidates, kinds[nth]))
        })?;
        let score = |index: usize| {
            let cost = (candidates[index].order >> 32) as u32;
            let total =
                penalties.iter().fold(cost, |total, penalties| total.saturating_add(penalties[index]));
            u64::from(total) << 32 | index as u64
        };
        let scores: Vec<_> = (0..candidates.len()).map(score).collect();
        let threshold = *scores.clone().select_nth_unstable(self.beam.width).1;
        let mut scores = scores.into_iter();
        candidates.retain(|_| scores.next() < Some(threshold));
        Ok(())
    }

    fn penalties(&self, candidates: &[Candidate], kind: usize) -> Vec<u32> {
        let Penalty { weight, memory } = self.beam.penalties[kind];
        let mut ranks = vec![0_u32; (2 * candidates.len()).next_power_of_two()];
        let mask = ranks.len() - 1;
        let penalty = |candidate: &Candidate| {
            let niche = candidate.niches[kind];
            ranks[niche as usize & mask] += 1;
            let sharers = ranks[niche as usize & mask] as f32 + memory * self.visits[self.slot(niche)] as f32;
            (PRECISION * weight * log2(sharers)) as u32
        };
        candidates.iter().map(penalty).collect()
    }

    fn remember(&mut self, kept: &[Candidate], keys: KeySlice) {
        let mut niches = Vec::new();
        if self.beam.seeks_novelty {
            let mut coarse = kept.iter().map(|candidate| candidate.niches[2]);
            self.space
                .decode_each(keys, |_, ids| niches.extend(self.features(ids, coarse.next().unwrap_or(0))));
        }
        let own = kept.iter().flat_map(|candidate| &candidate.niches[usize::from(self.beam.seeks_novelty)..]);
        for &niche in niches.iter().chain(own) {
            let slot = self.slot(niche);
            self.visits[slot] = self.visits[slot].saturating_add(1);
        }
        for key in keys {
            let slot = self.slot(key.hash64() as u32);
            self.closed[slot] = fingerprint(key.hash64());
        }
    }
}

impl Filter for Selection<'_> {
    fn weight(&self) -> u64 {
        // A unit of work is about a tenth of what a position of a plain search takes.
        (self.work_per_candidate() * self.branching).div_ceil(10)
    }

    fn admit(&self, worker: usize, _: usize, keys: KeySlice, _: &mut Keys) -> Halting<()> {
        let Evaluated { keys: held, candidates, nearest, lease } = &mut *self.evaluated[worker].lock();
        let first = held.len();
        // Candidates are copied and scored at the end of the layer, and lists have room to spare.
        lease.resize((first + keys.len()) * (16 * keys.width() + 6 * size_of::<Candidate>()))?;
        held.extend(keys.iter().filter(|key| {
            let hash = key.hash64();
            self.closed[self.slot(hash as u32)] != fingerprint(hash)
        }));
        let new = held.as_slice().range(first..);

        let mut finished = self.space.keys();
        self.space.select_finished(new, &mut finished);
        let mut least =
            finished.iter().min().map(|key| Rank { is_unfinished: false, to_go: 0, cost: 0, key });
        let mut index = first as u32;
        self.space.decode_each(new, |key, ids| {
            if let Some(mut evaluation) = self.evaluator.evaluate(ids) {
                if self.beam.seeks_novelty {
                    let rarest =
                        self.features(ids, evaluation.niches[2]).min_by_key(|&it| self.visits[self.slot(it)]);
                    evaluation.niches[0] = rarest.unwrap_or(0);
                }
                let cost = ((PRECISION * evaluation.cost) as i32).saturating_add(1 << 30).max(0) as u32;
                let order = u64::from(cost) << 32 | u64::from(fingerprint(key.hash64()));
                candidates.push(Candidate { order, niches: evaluation.niches, worker: worker as u32, index });
                let own = Rank { is_unfinished: true, to_go: evaluation.to_go, cost, key };
                if least.as_ref().is_none_or(|least| own < *least) {
                    least = Some(own);
                }
            }
            index += 1;
        });
        let least = least.map(|Rank { is_unfinished, to_go, cost, key }| Rank {
            is_unfinished,
            to_go,
            cost,
            key: key.into(),
        });
        *nearest = nearest.take().into_iter().chain(least).min();
        Ok(())
    }

    fn conclude(&mut self, depth: usize, keys: &mut Keys) -> Halting<()> {
        self.depth = depth;
        let mut lists = std::mem::take(&mut self.evaluated);
        let mut evaluated: Vec<_> = lists.iter_mut().map(Mutex::get_mut).collect();
        let mut candidates = sorted(self.workers, &mut evaluated)?;
        let key_of =
            |candidate: &Candidate| &evaluated[candidate.worker as usize].keys[candidate.index as usize];
        self.work += candidates.len() as u64 * self.work_per_candidate();
        if let Some(nearest) = evaluated.iter().filter_map(|evaluated| evaluated.nearest.clone()).min() {
            self.track(nearest, candidates.first().map_or(0, |leader| (leader.order >> 32) as u32));
        }
        if let Some(leader) = candidates.first() {
            self.work += self.evaluator.follow(depth, &self.space.decode(key_of(leader)));
        }
        self.branching = candidates.len().div_ceil(self.beam.width).max(1) as u64;
        if candidates.len() > self.beam.width {
            self.kept_all = false;
            self.narrow(&mut candidates)?;
        }
        keys.extend(candidates.iter().map(key_of));
        self.remember(&candidates, keys.as_slice());
        evaluated.into_iter().for_each(Evaluated::clear);
        self.evaluated = lists;
        Ok(())
    }
}

impl Evaluated {
    fn new(space: &Space, memory: &Budget) -> Self {
        Self { keys: space.keys(), candidates: Vec::new(), nearest: None, lease: memory.charge(0) }
    }

    fn clear(&mut self) {
        self.keys.clear();
        self.candidates.clear();
        self.nearest = None;
    }
}

/// All the workers' candidates, in order and without repeats.
fn sorted(workers: &Workers, evaluated: &mut [&mut Evaluated]) -> Halting<Vec<Candidate>> {
    let total = evaluated.iter().map(|evaluated| evaluated.candidates.len() as u64).sum::<u64>();
    workers.map_mut(evaluated, total / 4, |evaluated| {
        evaluated.candidates.sort_unstable_by_key(|candidate| candidate.order);
        Ok(())
    })?;
    let mut all = evaluated.iter().map(|evaluated| &evaluated.candidates[..]).collect::<Vec<_>>().concat();
    // A stable sort merges runs that are already in order.
    all.sort_by_key(|candidate| candidate.order);
    let key_of = |candidate: &Candidate| &evaluated[candidate.worker as usize].keys[candidate.index as usize];
    all.chunk_by_mut(|a, b| a.order == b.order).for_each(|ties| ties.sort_unstable_by_key(key_of));
    all.dedup_by(|a, b| a.order == b.order && key_of(a) == key_of(b));
    Ok(all)
}

/// The half of the hash that does not choose the slot.
fn fingerprint(hash: u64) -> u32 {
    (hash >> 32) as u32 | 1
}

/// Exact at powers of two and linear between, which is quick and the same on every machine.
fn log2(value: f32) -> f32 {
    value.to_bits() as f32 / (1 << 23) as f32 - 127.0
}
