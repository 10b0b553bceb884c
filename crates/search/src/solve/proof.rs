//! Finds the shortest solutions by breadth-first search, pruned by an f-limit once it can afford a heuristic.

use slidebox_core::engine::{Key, Space};

use super::anytime::{Anytime, Effort};
use super::increment::Increment;
use super::schedule::HeuristicSchedule;
use super::{Solutions, Solver, is_plainly_unsolvable};
use crate::bfs::{Backtrace, Bfs, Paths, Resumed};
use crate::error::Halting;
use crate::heuristic::{FLimit, Heuristic, HeuristicCache};
use crate::store::{OpenList, Positions, Resources};
use crate::{Algorithm, Layers};

impl<K: Key> Solver<'_, K> {
    /// `None` is a proof that there is no solution.
    pub(super) fn prove(self, anytime: &mut Anytime<K>) -> Halting<Option<Solutions>> {
        let Self { resources, peers, space, strategy, paths, cache } = self;
        let Resources { memory, stop, workers, monitor, layers, thresholds, .. } = resources;
        let problem = Positions::solving(space).using_symmetry(!strategy.ignores_symmetry, monitor);
        let settings = [
            ("algorithm", format!("{:?}", strategy.algorithm)),
            ("number of solutions wanted", (paths == Paths::All).to_string()),
        ];
        let space = &problem.space.clone();
        let resumed = Bfs::from_start(resources, problem, peers, &settings);
        // A limit may come while the layers are still being read.
        anytime.bounds.restore()?;
        let Resumed { mut bfs, mut checkpoints, lower_bound, open_list } = resumed?;
        anytime.bounds.share(peers)?;
        if is_plainly_unsolvable(space.board()) {
            return Ok(None);
        }
        anytime.bounds.raise_lower(lower_bound.saturating_sub(space.board().closing_moves()));
        anytime.reseed(peers.rank());

        let is_auto = strategy.algorithm == Algorithm::Auto;
        let stays_dense = layers == Layers::Dense && self.is_alone_and_unsaved();
        // The processes of a cluster must all build the same.
        let private = HeuristicCache::new();
        let shared = cache.filter(|_| !peers.is_cluster());
        let mut schedule =
            HeuristicSchedule::new(resources, space, shared.unwrap_or(&private), is_auto && !stays_dense);
        let mut effort = Effort::new(stop.timeout, thresholds);
        let mut increment = Increment::default();
        let new_filter =
            |open| FLimit::new(Heuristic::zero(space), open, resources.storage(), workers.threads());
        let mut filter = open_list.map(new_filter);
        while bfs.finished().is_empty() {
            if filter.is_none() {
                anytime.bounds.raise_lower(bfs.depth() + 1);
            }
            if is_auto {
                anytime.run_share(&mut effort, next_work(&bfs, space), peers)?;
            }
            if filter.is_none()
                && let Some(heuristic) = schedule.next(&bfs, false, peers)?
            {
                filter.insert(new_filter(OpenList::EMPTY)).set_heuristic(heuristic);
            }
            if let (Some(filter), Some(incumbent)) = (&mut filter, anytime.bounds.incumbent()) {
                filter.upper_bound = incumbent.len();
            }
            if checkpoints.is_due()? {
                checkpoints.save(&mut bfs, filter.as_mut().map(|it| &mut it.open), anytime.bounds.lower())?;
            }
            if bfs.advance(filter.as_mut().map(|filter| filter as _))?.is_continue() {
                continue;
            }
            // A pass is over, so no solution is shorter than the least f-value that is open.
            let Some(filter) = &mut filter else { return Ok(None) };
            let Some(least) = peers.least(filter.open.least_f_value())? else { return Ok(None) };
            anytime.bounds.raise_lower(least);
            if let Some(heuristic) = schedule.next(&bfs, true, peers)? {
                filter.set_heuristic(heuristic);
            } else if least > filter.open.f_limit {
                filter.open.f_limit =
                    increment.raise(filter.open.f_limit, least..=filter.upper_bound, bfs.visited());
            }
        }
        anytime.bounds.raise_lower(bfs.depth());
        if shared.is_some() {
            schedule.finish(bfs.visited());
        }
        let backtrace = Backtrace::new(&bfs, bfs.finished().to_vec(), bfs.depth(), paths, memory)?;
        Solutions::along(space, backtrace, stop).map(Some)
    }
}

/// About how many words of keys the next layer will take to generate.
fn next_work<K: Key>(bfs: &Bfs<K>, space: &Space<K>) -> u64 {
    // Finding the moves of many pieces costs something even where few can move.
    let words = |branching| (branching + (space.board().start.len() / 8) as f64) * f64::from(K::BITS / 64);
    (bfs.frontier() as f64 * bfs.branching().map_or(1.0, words)) as u64
}
