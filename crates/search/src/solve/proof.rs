//! Finds the shortest solutions by breadth-first search, pruned by an f-limit once it can afford a heuristic.

use slidebox_core::engine::Space;

use super::anytime::Anytime;
use super::tables::ProofTables;
use super::{Solutions, Solver, is_plainly_unsolvable};
use crate::bfs::{Backtrace, Bfs, Paths, Resumed};
use crate::error::Halting;
use crate::heuristic::HeuristicCache;
use crate::policy::effort::Effort;
use crate::policy::increment::Increment;
use crate::store::{Expansion, FLimit, Positions, Resources};
use crate::{Algorithm, Layers};

impl Solver<'_> {
    /// `None` is a proof that there is no solution.
    pub(super) fn prove(self, anytime: &mut Anytime) -> Halting<Option<Solutions>> {
        let Self { resources, peers, space, strategy, paths, cache } = self;
        let Resources { memory, stop, monitor, layers, tuning, .. } = resources;
        let problem = Positions::solving(space).using_symmetry(!strategy.ignores_symmetry, monitor);
        let settings = [
            ("algorithm", format!("{:?}", strategy.algorithm)),
            ("number of solutions wanted", (paths == Paths::All).to_string()),
        ];
        let space = &problem.space.clone();
        let resumed = Bfs::from_start(resources, problem, peers, &settings);
        // A limit may come while the layers are still being read.
        anytime.bounds.restore()?;
        let Resumed { mut bfs, mut checkpoints, lower_bound } = resumed?;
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
        let mut tables =
            (is_auto && !stays_dense).then(|| ProofTables::new(resources, space, shared.unwrap_or(&private)));
        let mut strengthen = |bfs: &mut Bfs| -> Halting<bool> {
            let Some(tables) = &mut tables else { return Ok(false) };
            let Some(heuristic) = tables.next(bfs, peers)? else { return Ok(false) };
            bfs.prune_by(Box::new(move |keys| heuristic.of(keys)));
            Ok(true)
        };
        let mut effort = Effort::new(stop.timeout, tuning);
        let mut increment = Increment::default();
        let mut f_limit = FLimit::FIRST;
        while bfs.finished().is_empty() {
            if !bfs.is_pruning() {
                anytime.bounds.raise_lower(bfs.depth() + 1);
            }
            if is_auto {
                anytime.run_share(&mut effort, next_work(&bfs, space), peers)?;
            }
            if !bfs.is_pruning() {
                strengthen(&mut bfs)?;
            }
            f_limit.last = anytime.bounds.incumbent().map_or(usize::MAX, <[_]>::len);
            bfs.set_f_limit(f_limit);
            if checkpoints.is_due()? {
                checkpoints.save(&mut bfs, anytime.bounds.lower())?;
            }
            if bfs.advance(None)?.is_continue() {
                continue;
            }
            // A pass is over, so no solution is shorter than the least f-value that is open.
            let Some(least) = bfs.least_open()? else { return Ok(None) };
            anytime.bounds.raise_lower(least);
            if !strengthen(&mut bfs)? && least > f_limit.current {
                f_limit.current = increment.raise(f_limit.current, least..=f_limit.last, bfs.visited());
            }
        }
        anytime.bounds.raise_lower(bfs.depth());
        if let Some(tables) = tables.filter(|_| shared.is_some()) {
            tables.finish(bfs.visited());
        }
        let backtrace = Backtrace::new(&bfs, bfs.finished().to_keys(), bfs.depth(), paths, memory)?;
        Solutions::along(space, backtrace, stop).map(Some)
    }
}

/// About how many words of keys the next layer will take to generate.
fn next_work(bfs: &Bfs, space: &Space) -> u64 {
    let Expansion::Keys { branching } = bfs.expansion() else { return bfs.frontier() };
    // Finding the moves of many pieces costs something even where few can move.
    let words = (branching + (space.board().start.len() / 8) as f64) * space.width() as f64;
    (bfs.frontier() as f64 * words) as u64
}
