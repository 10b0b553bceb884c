//! Finds the shortest solutions by breadth-first search, pruned by an f-limit once it can afford a heuristic. For one
//! solution of a tile puzzle, its passes are depth-first.

use std::ops::ControlFlow;

use slidebox_core::engine::{Shift, Space};

use super::anytime::Anytime;
use super::at_start::{count_holes_briefly, is_plainly_unsolvable};
use super::deepening::deepen;
use super::tables::ProofTables;
use super::tiles::Tiles;
use super::{Solutions, Solver};
use crate::bfs::{Backtrace, Bfs, Paths, Resumed};
use crate::error::Halting;
use crate::heuristic::distances::Distances;
use crate::heuristic::zero_aware::{self, SetRanks};
use crate::heuristic::{Heuristic, HeuristicCache, moves_to_leave};
use crate::policy::effort::{Effort, Standing, work_with_doors};
use crate::policy::increment::Increment;
use crate::policy::tables::{cost_factor, pays};
use crate::store::{FLimit, Positions, Resources};
use crate::tuning::Technique;
use crate::{Algorithm, Layers, Limit};

/// Tiles are placed once a proof has done this much work, which is about what placing a few dozen takes.
const TILES_HEAD_START: u64 = 1 << 20;

/// The units of work for each node of a depth-first pass, and about how many times the last pass's nodes the next has.
const WORK_PER_NODE: u64 = 5;
const PASS_GROWTH: u64 = 6;

/// A proof, and the search for some solution that runs beside it.
struct Proof<'a, 'b> {
    solver: Solver<'a>,
    anytime: &'a mut Anytime<'b>,
    effort: Effort,
    tables: Option<ProofTables<'a>>,
    /// Whether plain breadth-first search has counted holes, which beams do as one of their methods.
    has_counted_holes: bool,
    /// The lower bound that owes nothing to the proof.
    first_lower: usize,
    shares_cache: bool,
}

impl Solver<'_> {
    /// `None` means that the bounds have the answer.
    pub(super) fn prove(self, anytime: &mut Anytime) -> Halting<Option<Solutions>> {
        let Self { resources, peers, space, strategy, paths, cache } = self;
        let Resources { memory, stop, monitor, layers, tuning, .. } = resources;
        let is_auto = strategy.algorithm == Algorithm::Auto;
        let is_eager = is_auto && paths == Paths::One && tuning.uses(Technique::Eagerness);
        let space = &if is_eager { space.eager() } else { space.clone() };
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
            anytime.bounds.rule_out_shorter();
            return Ok(None);
        }
        let first_lower = anytime.bounds.lower();
        anytime.bounds.raise_lower(lower_bound.saturating_sub(space.board().closing_moves()));
        anytime.reseed(peers.rank());

        let stays_dense = layers == Layers::Dense && self.is_alone_and_unsaved();
        // The tables are filled by searching back from the goal, which needs moves that can be undone.
        let is_reversible = space.board().is_reversible();
        let has_tables = is_auto && is_reversible && !stays_dense;
        if is_auto && !is_reversible {
            bfs.prune_by(moves_to_leave(space));
        }
        // The processes of a cluster must all build the same.
        let private = HeuristicCache::new();
        let shared = cache.filter(|_| is_reversible && !peers.is_cluster());
        let tables = has_tables.then(|| ProofTables::new(resources, space, shared.unwrap_or(&private)));
        let effort = Effort::new(stop.timeout.is_some(), tuning);
        let mut proof = Proof {
            solver: self,
            anytime,
            effort,
            tables,
            has_counted_holes: false,
            first_lower,
            shares_cache: shared.is_some(),
        };

        if let Some(set_ranks) = proof.suits_depth_first().then(|| SetRanks::new(space.board().floor.len()))
            && let Some(heuristic) = proof.first_heuristic()?.filter(|it| it.tile_sum(&set_ranks).is_some())
        {
            let path = proof.run_depth_first(heuristic, &set_ranks)?;
            return Ok(path.map(|path| Solutions::only(space.board(), &path)));
        }
        let save_if_due = &mut |bfs: &mut Bfs, lower| {
            if checkpoints.is_due()? { checkpoints.save(bfs, lower) } else { Ok(()) }
        };
        let outcome = proof.run(&mut bfs, space, save_if_due)?;
        proof.finish(bfs.visited());
        if outcome.is_break() {
            return Ok(None);
        }
        anytime.bounds.raise_lower(bfs.depth());
        let backtrace = Backtrace::new(&bfs, bfs.finished().to_keys(), bfs.depth(), paths, memory)?;
        Solutions::along(space, backtrace, stop).map(Some)
    }
}

impl Proof<'_, '_> {
    /// Searches until a layer has finished positions. It breaks if the bounds have the answer before that.
    fn run(
        &mut self,
        bfs: &mut Bfs,
        space: &Space,
        save_if_due: &mut dyn FnMut(&mut Bfs, usize) -> Halting<()>,
    ) -> Halting<ControlFlow<()>> {
        let mut increment = Increment::default();
        let mut f_limit = FLimit::FIRST;
        while bfs.finished().is_empty() {
            if !bfs.is_pruning() {
                self.anytime.bounds.raise_lower(bfs.depth() + 1);
                self.strengthen(bfs)?;
            }
            self.give_way(next_work(bfs, space, self.anytime.branching()))?;
            if self.is_answered() {
                return Ok(ControlFlow::Break(()));
            }
            f_limit.last = self.last_f_limit();
            f_limit.current = f_limit.current.min(f_limit.last);
            bfs.set_f_limit(f_limit);
            save_if_due(bfs, self.anytime.bounds.lower())?;
            if bfs.advance(None)?.is_continue() {
                continue;
            }

            // A pass is over, so no solution is shorter than the least f-value that is open.
            let Some(least) = bfs.least_open()?.filter(|&least| least <= f_limit.last) else {
                self.anytime.bounds.rule_out_shorter();
                return Ok(ControlFlow::Break(()));
            };
            self.anytime.bounds.raise_lower(least);
            if !self.strengthen(bfs)? && least > f_limit.current {
                f_limit.current = increment.raise(f_limit.current, least..=f_limit.last, bfs.visited());
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn suits_depth_first(&self) -> bool {
        let Solver { resources: Resources { tuning, .. }, space, paths, .. } = self.solver;
        let is_suited =
            |tiles: &Tiles| tiles.are_distinct() && tiles.shorter_side() >= tuning.least_deepening_side;
        tuning.uses(Technique::Deepening)
            && paths == Paths::One
            && self.solver.is_alone_and_unsaved()
            && self.anytime.tiles().is_some_and(is_suited)
            && zero_aware::cost(space.board(), &[0]).is_some()
            && space.board().targets().len() == space.board().start.len()
    }

    fn first_heuristic(&mut self) -> Halting<Option<Heuristic>> {
        self.tables.as_mut().map_or(Ok(None), |tables| tables.build(tables.first(), self.solver.peers))
    }

    /// Deepens until a pass finds a solution. It gives none if the bounds have the answer before that.
    fn run_depth_first(
        &mut self,
        mut heuristic: Heuristic,
        set_ranks: &SetRanks,
    ) -> Halting<Option<Vec<Shift>>> {
        let Solver { resources, space, .. } = self.solver;
        let board = space.board();
        resources.monitor.note("depth-first passes");
        // Each move changes the Manhattan distance by one, so every solution has its parity.
        let mut length = Distances::manhattan(board).total(&board.sorted_start()) as usize;
        let mut nodes = 0;
        let mut expected = 0;
        let solution = loop {
            self.anytime.bounds.raise_lower(length);
            let stronger = self.stronger(nodes, true)?;
            heuristic = stronger.filter(|it| it.tile_sum(set_ranks).is_some()).unwrap_or(heuristic);
            self.give_way(expected * WORK_PER_NODE)?;
            if self.is_answered() {
                break None;
            }
            let threads = resources.workers.wanted_for(expected);
            let sum = heuristic.tile_sum(set_ranks).expect("no other heuristic is taken");
            let pass = deepen(resources, board, &sum, length, threads)?;
            nodes += pass.expanded;
            if pass.solution.is_some() {
                break pass.solution;
            }
            expected = pass.expanded * PASS_GROWTH;
            length += 2;
        };
        self.finish(nodes);
        Ok(solution)
    }

    fn finish(&mut self, visited: u64) {
        if let Some(tables) = self.tables.take().filter(|_| self.shares_cache) {
            tables.finish(visited);
        }
    }

    /// Lets beams have their share of the `work` that the proof is about to do.
    fn give_way(&mut self, work: u64) -> Halting<()> {
        let Solver { resources, peers, space, strategy, .. } = self.solver;
        let anytime = &mut *self.anytime;
        let standing = Standing {
            lower: anytime.bounds.lower(),
            upper: anytime.bounds.upper(),
            is_improving: anytime.is_improving(),
        };
        // The processes of a cluster take their turns together, so that none waits for another.
        let allowance = peers.gather(self.effort.grant(work, standing))?[0];
        let most_work = strategy.effort.unwrap_or(u64::MAX);
        if self.effort.proof_work() > most_work {
            return Err(Limit::Effort.into());
        }
        if strategy.algorithm == Algorithm::Auto {
            anytime.clear(self.effort.proof_work().max(resources.tuning.head_start).min(most_work))?;
            if allowance > 0 || self.effort.proof_work() >= TILES_HEAD_START {
                anytime.place_tiles()?;
            }
            anytime.run(allowance, |_| true)?;
        } else if allowance > 0 && !std::mem::replace(&mut self.has_counted_holes, true) {
            count_holes_briefly(resources, space.board(), &mut anytime.bounds)?;
        }
        anytime.bounds.share(peers)
    }

    /// Builds a stronger heuristic if one is due, and says whether the search now prunes by it.
    fn strengthen(&mut self, bfs: &mut Bfs) -> Halting<bool> {
        if bfs.is_dense() {
            return Ok(false);
        }
        let Some(heuristic) = self.stronger(bfs.visited(), bfs.is_pruning())? else { return Ok(false) };
        let is_used =
            bfs.is_pruning() || pays(self.solver.resources.tuning, heuristic.at_start(), bfs.sizes());
        if is_used {
            bfs.prune_by(Box::new(move |keys| heuristic.of(keys)));
        }
        Ok(is_used)
    }

    /// A stronger heuristic, if one is due for a search of this size and the bounds leave a need for it.
    fn stronger(&mut self, visited: u64, is_pruning: bool) -> Halting<Option<Heuristic>> {
        let Some(tables) = &mut self.tables else { return Ok(None) };
        let Some(work) = tables.due(visited, is_pruning) else { return Ok(None) };
        let cost = tables.cost(work) * cost_factor(self.anytime.branching());
        self.give_way(cost)?;
        let is_needed = !self.is_answered();
        let Some(tables) = self.tables.as_mut().filter(|_| is_needed) else { return Ok(None) };
        tables.build(work, self.solver.peers)
    }

    /// Whether the incumbent will do as the answer, so that the proof need only rule out shorter solutions. A shared
    /// cache changes how soon a proof ends, and must not change which solution is given.
    fn takes_incumbent(&self) -> bool {
        let meets_first_lower = self.anytime.bounds.upper() == Some(self.first_lower);
        self.solver.paths == Paths::One && (!self.shares_cache || meets_first_lower)
    }

    fn is_answered(&self) -> bool {
        let bounds = &self.anytime.bounds;
        bounds.are_closed() && (bounds.upper().is_none() || self.takes_incumbent())
    }

    /// A saved search keeps what a later run needs to list every solution.
    fn last_f_limit(&self) -> usize {
        let is_saved = self.solver.resources.disk.save_path.is_some();
        let spared = usize::from(self.takes_incumbent() && !is_saved);
        self.anytime.bounds.incumbent().map_or(usize::MAX, |path| path.len().saturating_sub(spared))
    }
}

/// About how many words of keys the next layer will take to generate. It goes by the moves of the start, since how
/// many are pruned depends on timing.
fn next_work(bfs: &Bfs, space: &Space, branching: usize) -> u64 {
    let pieces = space.board().start.len();
    if !space.board().is_reversible() {
        // No move is pruned here, and there are more of them with each piece that leaves.
        return bfs.frontier() * work_with_doors(bfs.branching(), pieces, space.width());
    }
    // Finding the moves of many pieces costs something even where few can move.
    let words = (branching / 2 + pieces / 8) * space.width();
    // Reading the heuristic, and the layers of earlier passes, takes about as long again.
    let per_position = if bfs.is_pruning() { 2 * words } else { words };
    bfs.frontier() * if bfs.is_dense() { 1 } else { per_position as u64 }
}
