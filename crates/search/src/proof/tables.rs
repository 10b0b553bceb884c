//! Gathers the facts for [`policy::tables`](crate::policy::tables), and has its plans carried out.

use slidebox_bfs::Halting;
use slidebox_bfs::runtime::Peers;
use slidebox_bfs::store::Resources;
use slidebox_core::engine::Space;

use crate::Activity;
use crate::heuristic::{Builder, Claim, Heuristic, Kind, PatternCache, Shared};
use crate::policy::patterns::PatternSelector;
use crate::policy::tables::{self as policy, Stock, Work};
use crate::tuning::Tuning;

/// The tables of one proof, which cost nothing until the first are due.
pub struct ProofTables<'a> {
    resources: Resources<'a>,
    tuning: &'a Tuning,
    space: &'a Space,
    cache: &'a PatternCache,
    has_shared_work: bool,
    tables: Option<Tables<'a>>,
    /// The size of the search when it last looked for a heuristic, which the cache has heard of.
    last_look: Option<u64>,
    /// Its size when the last pass ended.
    at_last_pass: Option<u64>,
    /// Whether the processes of a cluster have come to hold different tables, and so must build no more.
    has_diverged: bool,
}

impl<'a> ProofTables<'a> {
    pub fn new(
        resources: Resources<'a>,
        space: &'a Space,
        tuning: &'a Tuning,
        cache: &'a PatternCache,
    ) -> Self {
        let has_shared_work = !cache.is_empty();
        Self {
            resources,
            tuning,
            space,
            cache,
            has_shared_work,
            tables: None,
            last_look: None,
            at_last_pass: None,
            has_diverged: false,
        }
    }

    /// The work to build the first tables for, in a search that cannot begin without some.
    pub fn first(&self) -> Work {
        let Self { tuning, resources: Resources { memory, .. }, .. } = *self;
        let work = policy::before_depth_first(tuning, self.space.board().floor.len());
        let own = if memory.is_within(policy::bytes(tuning, work), 2) {
            work
        } else {
            policy::affordable(tuning, work, memory.limit())
        };
        Work { own, shared: own }
    }

    /// The work to build tables for, if it is time. Once the search prunes, it may be asked only between passes.
    pub fn due(&mut self, visited: u64, is_pruning: bool) -> Option<Work> {
        let Self { tuning, resources: Resources { memory, .. }, .. } = *self;
        let before_pass = if is_pruning { self.at_last_pass.replace(visited) } else { None };
        if self.has_diverged || !policy::is_due(tuning, visited, self.last_look, self.has_shared_work) {
            return None;
        }
        let done = Work { own: visited, shared: self.record(visited) };
        policy::allowance(tuning, done, before_pass, memory.limit())
    }

    /// About what [`Self::build`] will take, which is little if there are tables for `work` already.
    pub fn cost(&mut self, work: Work, branching: usize) -> u64 {
        let cached = self.tables().shared(&mut |_| ()).tables.map_or(0, |(work, _)| work);
        policy::cost(self.tuning, work, cached.max(self.tables().stock.patterns_work), branching)
    }

    /// The heuristic that `work` pays for, if it is stronger than the last.
    pub fn build(&mut self, work: Work, peers: &Peers) -> Halting<Option<Heuristic>> {
        let heuristic = self.tables().improve(work, peers)?;
        // Every process needs the same heuristic, and one may have had no room for a database.
        let all = peers.gather(heuristic.as_ref().map(Heuristic::contents))?;
        self.has_diverged = all.iter().any(|contents| *contents != all[0]);
        Ok(heuristic.filter(|_| !self.has_diverged))
    }

    /// Tells the cache of the rest of the search's work.
    pub fn finish(mut self, visited: u64) {
        if visited >= self.tuning.first_cache_look {
            self.record(visited);
        }
    }

    /// Adds to the work of all searches of this kind, and gives the total.
    fn record(&mut self, visited: u64) -> u64 {
        let new = visited - self.last_look.replace(visited).unwrap_or(0);
        self.tables().shared(&mut |shared| shared.work += new).work
    }

    fn tables(&mut self) -> &mut Tables<'a> {
        self.tables.get_or_insert_with(|| Tables::new(self.resources, self.space, self.tuning, self.cache))
    }
}

/// Ever stronger heuristics for one puzzle.
pub struct Tables<'a> {
    resources: Resources<'a>,
    tuning: &'a Tuning,
    cache: &'a PatternCache,
    kind: Kind,
    selector: PatternSelector,
    builder: Builder<'a>,
    stock: Stock,
}

impl<'a> Tables<'a> {
    pub fn new(resources: Resources<'a>, space: &Space, tuning: &'a Tuning, cache: &'a PatternCache) -> Self {
        Self {
            resources,
            tuning,
            cache,
            kind: Kind::of(space),
            selector: PatternSelector::new(space),
            builder: Builder::new(resources, space),
            stock: Stock::default(),
        }
    }

    /// The heuristic that `work` pays for, or `None` if it is no stronger than the last.
    pub fn improve(&mut self, work: Work, peers: &Peers) -> Halting<Option<Heuristic>> {
        let Self { tuning, resources: Resources { monitor, .. }, .. } = *self;
        monitor.during(Activity::Preparing, || self.build(work, peers))?;
        let built = self.builder.built();
        let heuristic = built.with_only(policy::parts(tuning, built.strengths()));
        let contents = heuristic.contents();
        self.stock.built = built.contents();
        if contents == self.stock.in_use {
            return Ok(None);
        }
        monitor.note(format!("{contents}: the start is at least {} from the end", heuristic.at_start()));
        self.stock.in_use = contents;
        Ok(Some(heuristic))
    }

    fn build(&mut self, mut work: Work, peers: &Peers) -> Halting<()> {
        let _claim = self.claim_in_batch(work)?;
        if !self.adopt_from_cache() {
            work.shared = work.own;
        }
        let own_plan = policy::plan(self.tuning, &mut self.selector, work, &self.stock);
        // The process with the least memory plans for all.
        let plans = peers.gather((work.own, own_plan))?;
        let (_, plan) = plans.into_iter().min_by_key(|&(work, _)| work).expect("this process has a plan");
        if self.builder.carry_out(&plan, self.cache.bytes())? && plan.work > self.stock.patterns_work {
            self.stock.patterns_work = plan.work;
            let tables = self.builder.shareable();
            self.shared(&mut |shared| {
                if shared.tables.as_ref().is_none_or(|&(work, _)| work < plan.work) {
                    shared.tables = Some((plan.work, tables.clone()));
                }
            });
        }
        Ok(())
    }

    /// The searches of a batch build shared tables one at a time, and the others help. It gives the right to build them,
    /// if they are still needed when its turn comes.
    fn claim_in_batch(&mut self, work: Work) -> Halting<Option<Claim>> {
        if !self.resources.memory.is_part() {
            return Ok(None);
        }
        let building = self.shared(&mut |_| ()).building;
        loop {
            self.resources.workers.help_while(|| building.is_claimed())?;
            if !self.adopt_from_cache() || !policy::are_outgrown(work, self.stock.patterns_work) {
                return Ok(None);
            }
            if let Some(claim) = building.try_claim() {
                return Ok(Some(claim));
            }
        }
    }

    /// Takes up the cache's tables if they are newer. It fails if they are of no use to this start.
    fn adopt_from_cache(&mut self) -> bool {
        let newer = self.shared(&mut |_| ()).tables.filter(|&(work, _)| work > self.stock.patterns_work);
        let Some((work, tables)) = newer else { return true };
        let is_adopted = self.builder.adopt(&tables);
        if is_adopted {
            self.stock.patterns_work = work;
            self.stock.built = self.builder.built().contents();
        }
        is_adopted
    }

    fn shared(&self, change: &mut dyn FnMut(&mut Shared)) -> Shared {
        let room = if self.cache.is_empty() { 0 } else { self.resources.memory.limit() / 8 };
        self.cache.update(&self.kind, room, change)
    }
}
