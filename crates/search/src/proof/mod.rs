//! Finds the shortest solutions by breadth-first search, pruned by an f-limit once it can afford a heuristic. For one
//! solution of a tile puzzle, its passes are depth-first.

pub mod at_start;
mod deepening;
pub mod tables;

use std::ops::ControlFlow;

use slidebox_bfs::store::{FLimit, Positions};
use slidebox_bfs::{Backtrace, Bfs, Checkpoints, Course, Halting, Paths, Resumed};
use slidebox_core::engine::{Shift, Space};

use self::at_start::{count_holes_briefly, is_plainly_unsolvable};
use self::deepening::deepen;
use self::tables::ProofTables;
use crate::anytime::Anytime;
use crate::anytime::tiles::Tiles;
use crate::heuristic::distances::Distances;
use crate::heuristic::zero_aware::{self, SetRanks};
use crate::heuristic::{Heuristic, PatternCache, moves_to_leave};
use crate::policy::effort::{Effort, Standing, work_with_doors};
use crate::policy::increment::Increment;
use crate::policy::tables::pays;
use crate::request::Request;
use crate::solution::Solutions;
use crate::tuning::Technique;
use crate::{Algorithm, Layers, Limit};

/// Tiles are placed once a proof has done this much work, which is about what placing a few dozen takes.
const TILES_HEAD_START: u64 = 1 << 20;

/// The units of work for each node of a depth-first pass, and about how many times the last pass's nodes the next has.
const WORK_PER_NODE: u64 = 5;
const PASS_GROWTH: u64 = 6;

/// A proof, and the search for some solution that runs beside it.
struct Proof<'a, 'b> {
    request: Request<'a>,
    anytime: &'a mut Anytime<'b>,
    effort: Effort,
    tables: Option<ProofTables<'a>>,
    /// Whether plain breadth-first search has counted holes, which beams do as one of their methods.
    has_counted_holes: bool,
    /// The lower bound that owes nothing to the proof.
    first_lower: usize,
    shares_cache: bool,
}

/// The shortest solutions. `None` means that the bounds have the answer.
pub fn prove(request: Request, anytime: &mut Anytime) -> Halting<Option<Solutions>> {
    request.resources.monitor.show_course(Course::Bounds);
    let problem = problem(request);
    let space = &problem.space.clone();
    let resumed = take_up(request, problem, anytime)?;
    if is_plainly_unsolvable(space.board()) {
        anytime.bounds.rule_out_shorter();
        return Ok(None);
    }
    let private = PatternCache::new();
    let mut proof = Proof::new(request, space, anytime, &private);
    proof.anytime.bounds.raise_lower(resumed.lower_bound.saturating_sub(space.board().closing_moves()));
    match proof.start_depth_first()? {
        Some((heuristic, set_ranks)) => {
            let path = proof.run_depth_first(heuristic, &set_ranks)?;
            Ok(path.map(|path| Solutions::only(space.board(), &path)))
        }
        None => proof.run_breadth_first(resumed, space),
    }
}

/// The graph to search, as small as the request allows.
fn problem(Request { space, paths, strategy, tuning, resources, .. }: Request) -> Positions {
    let is_eager =
        strategy.algorithm == Algorithm::Auto && paths == Paths::One && tuning.uses(Technique::Eagerness);
    let space = if is_eager { space.eager() } else { space.clone() };
    Positions::solving(&space).using_symmetry(!strategy.ignores_symmetry, resources.monitor)
}

/// Joins the other processes, and takes up the layers and the incumbent of an earlier run.
fn take_up<'a>(request: Request<'a>, problem: Positions, anytime: &mut Anytime) -> Halting<Resumed<'a>> {
    let Request { paths, strategy, resources, peers, .. } = request;
    let settings = [
        ("algorithm", format!("{:?}", strategy.algorithm)),
        ("number of solutions wanted", (paths == Paths::All).to_string()),
    ];
    let resumed = Bfs::from_start(resources, problem, peers, &settings);
    // A limit may come while the layers are still being read.
    anytime.bounds.restore()?;
    let resumed = resumed?;
    anytime.bounds.share(peers)?;
    anytime.reseed(peers.rank());
    Ok(resumed)
}

impl<'a, 'b> Proof<'a, 'b> {
    /// Its tables go in `private`, unless it may use the request's cache.
    fn new(
        request: Request<'a>,
        space: &'a Space,
        anytime: &'a mut Anytime<'b>,
        private: &'a PatternCache,
    ) -> Self {
        let Request { strategy, tuning, cache, resources, peers, .. } = request;
        // The tables are filled by searching back from the goal, which needs moves that can be undone.
        let is_reversible = space.board().is_reversible();
        let stays_dense = resources.settings.layers == Layers::Dense && request.is_alone_and_unsaved();
        let has_tables = strategy.algorithm == Algorithm::Auto && is_reversible && !stays_dense;
        // The processes of a cluster must all build the same.
        let shared = cache.filter(|_| is_reversible && !peers.is_cluster());
        Self {
            request,
            effort: Effort::new(strategy.has_deadline, tuning),
            tables: has_tables.then(|| ProofTables::new(resources, space, tuning, shared.unwrap_or(private))),
            has_counted_holes: false,
            first_lower: anytime.bounds.lower(),
            shares_cache: shared.is_some(),
            anytime,
        }
    }

    fn run_breadth_first(&mut self, resumed: Resumed, space: &Space) -> Halting<Option<Solutions>> {
        let Request { paths, strategy, resources, .. } = self.request;
        let Resumed { mut bfs, mut checkpoints, .. } = resumed;
        if strategy.algorithm == Algorithm::Auto && !space.board().is_reversible() {
            bfs.prune_by(moves_to_leave(space));
        }
        let outcome = self.advance_to_goal(&mut bfs, space, &mut checkpoints)?;
        self.finish(bfs.visited());
        if outcome.is_break() {
            return Ok(None);
        }
        self.anytime.bounds.raise_lower(bfs.depth());
        let backtrace = Backtrace::new(&bfs, bfs.finished().to_keys(), self.traced_paths())?;
        Solutions::along(space, Backtrace { paths, ..backtrace }, resources.workers).map(Some)
    }

    /// With a cache a distance table may answer in a proof's place, and that gives the first of all the solutions.
    fn traced_paths(&self) -> Paths {
        if self.shares_cache { Paths::All } else { self.request.paths }
    }

    /// How far apart the layers that are kept may be, if not all are needed.
    fn relay_spacing(&self) -> Option<usize> {
        let is_reversible = self.request.space.board().is_reversible();
        let applies =
            is_reversible && self.traced_paths() == Paths::One && self.request.is_alone_and_unsaved();
        applies.then(|| relay_spacing(self.anytime.branching()))
    }

    /// Searches until a layer has finished positions. It breaks if the bounds have the answer before that.
    fn advance_to_goal(
        &mut self,
        bfs: &mut Bfs,
        space: &Space,
        checkpoints: &mut Checkpoints,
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
            if checkpoints.is_due()? {
                checkpoints.save(bfs, self.anytime.bounds.lower())?;
            }
            if let Some(spacing) = self.relay_spacing() {
                bfs.keep_relays_only(spacing);
            }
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
        let Request { tuning, space, paths, .. } = self.request;
        // A batch of smaller boards is soon answered from a distance table.
        let least_side = tuning.least_deepening_side + usize::from(self.shares_cache);
        let is_suited = |tiles: &Tiles| tiles.are_distinct() && tiles.shorter_side() >= least_side;
        tuning.uses(Technique::Deepening)
            && paths == Paths::One
            && self.request.is_alone_and_unsaved()
            && self.anytime.tiles().is_some_and(is_suited)
            && zero_aware::cost(space.board(), &[0]).is_some()
            && space.board().targets().len() == space.board().start.len()
    }

    /// What depth-first passes begin with, where they apply.
    fn start_depth_first(&mut self) -> Halting<Option<(Heuristic, SetRanks)>> {
        let is_suited = self.suits_depth_first();
        let Some(tables) = self.tables.as_mut().filter(|_| is_suited) else { return Ok(None) };
        let set_ranks = SetRanks::new(self.request.space.board().floor.len());
        let heuristic = tables.build(tables.first(), self.request.peers)?;
        Ok(heuristic.filter(|it| it.tile_sum(&set_ranks).is_some()).map(|heuristic| (heuristic, set_ranks)))
    }

    /// Deepens until a pass finds a solution. It gives none if the bounds have the answer before that.
    fn run_depth_first(
        &mut self,
        mut heuristic: Heuristic,
        set_ranks: &SetRanks,
    ) -> Halting<Option<Vec<Shift>>> {
        let Request { resources, space, .. } = self.request;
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
            let sum = heuristic.tile_sum(set_ranks).expect("no other heuristic is taken");
            let pass = deepen(resources.runtime(), board, &sum, length, expected)?;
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
        let Request { strategy, tuning, peers, .. } = self.request;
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
            anytime.clear(self.effort.proof_work().max(tuning.head_start).min(most_work))?;
            if allowance > 0 || self.effort.proof_work() >= TILES_HEAD_START {
                anytime.place_tiles()?;
            }
            anytime.run(allowance, |_| true)?;
        } else if allowance > 0 && !std::mem::replace(&mut self.has_counted_holes, true) {
            count_holes_briefly(self.request, &mut anytime.bounds)?;
        }
        anytime.bounds.share(peers)
    }

    /// Builds a stronger heuristic if one is due, and says whether the search now prunes by it.
    fn strengthen(&mut self, bfs: &mut Bfs) -> Halting<bool> {
        if bfs.is_dense() {
            return Ok(false);
        }
        let Some(heuristic) = self.stronger(bfs.visited(), bfs.is_pruning())? else { return Ok(false) };
        let is_used = bfs.is_pruning() || pays(self.request.tuning, heuristic.at_start(), bfs.sizes());
        if is_used {
            bfs.prune_by(Box::new(move |keys| heuristic.of(keys)));
        }
        Ok(is_used)
    }

    /// A stronger heuristic, if one is due for a search of this size and the bounds leave a need for it.
    fn stronger(&mut self, visited: u64, is_pruning: bool) -> Halting<Option<Heuristic>> {
        let Some(tables) = &mut self.tables else { return Ok(None) };
        let Some(work) = tables.due(visited, is_pruning) else { return Ok(None) };
        let cost = tables.cost(work, self.anytime.branching());
        self.give_way(cost)?;
        let is_needed = !self.is_answered();
        let Some(tables) = self.tables.as_mut().filter(|_| is_needed) else { return Ok(None) };
        tables.build(work, self.request.peers)
    }

    /// Whether the incumbent will do as the answer, so that the proof need only rule out shorter solutions. A shared
    /// cache changes how soon a proof ends, and must not change which solution is given.
    fn takes_incumbent(&self) -> bool {
        let meets_first_lower = self.anytime.bounds.upper() == Some(self.first_lower);
        self.request.paths == Paths::One && (!self.shares_cache || meets_first_lower)
    }

    fn is_answered(&self) -> bool {
        let bounds = &self.anytime.bounds;
        bounds.are_closed() && (bounds.upper().is_none() || self.takes_incumbent())
    }

    /// A saved search keeps what a later run needs to list every solution.
    fn last_f_limit(&self) -> usize {
        let is_saved = self.request.resources.disk.save_path.is_some();
        let spared = usize::from(self.takes_incumbent() && !is_saved);
        self.anytime.bounds.incumbent().map_or(usize::MAX, |path| path.len().saturating_sub(spared))
    }
}

/// Tracing back from one relay layer to the next tries every sequence of that many moves.
fn relay_spacing(branching: usize) -> usize {
    match branching {
        ..=32 => 3,
        33..=256 => 2,
        _ => 1,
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
