//! Carries out plans for tables. It decides nothing.

use std::sync::Arc;

use slidebox_bfs::runtime::Lease;
use slidebox_bfs::store::Resources;
use slidebox_bfs::{Halt, Halting};
use slidebox_core::engine::{KeySlice, Space};

use super::cache::{SharedSum, SharedTable, SharedTables, canonical_order};
use super::component::Components;
use super::occupancy_database::OccupancyDatabase;
use super::pattern_database::PatternDatabase;
use super::routes::Routes;
use super::{Databases, Heuristic, Pattern, Plan, Sum};
use crate::Limit;

pub struct Builder<'a> {
    resources: Resources<'a>,
    /// The classes in an order that puzzles of one kind share.
    order: Vec<usize>,
    components: Components<'a>,
    /// All that has been built, some of which may not be worth using.
    all: Heuristic,
    /// Some boards have no routes, and are not asked twice.
    has_sought_routes: bool,
    lease: Lease,
}

impl<'a> Builder<'a> {
    pub fn new(resources: Resources<'a>, space: &Space) -> Self {
        Self {
            resources,
            order: canonical_order(space.board()),
            components: Components::new(resources, space),
            all: Heuristic::zero(space),
            has_sought_routes: false,
            lease: resources.memory.charge(0),
        }
    }

    pub fn built(&self) -> &Heuristic {
        &self.all
    }

    /// Builds what fits the budget, and says whether the pattern databases did. A cache holds `cached` bytes, which
    /// count against the budget too.
    pub fn carry_out(&mut self, plan: &Plan, cached: u64) -> Halting<bool> {
        let Resources { memory, workers, .. } = self.resources;
        let resources = self.resources;
        let space = self.all.space.clone();
        let occupancy = || match &plan.occupancy {
            Some(pattern) => if_it_fits(OccupancyDatabase::new(resources, &space, pattern)),
            None => Ok(None),
        };
        let databases = || {
            let built = if_it_fits(self.build_databases(plan))?;
            self.complete(plan);
            Ok(built.is_some())
        };
        let (fitted, occupancy) = workers.join(plan.work, databases, occupancy)?;
        if let Some(database) = occupancy.flatten() {
            self.all.occupancy = Some(Arc::new(database));
        }
        // A batch counts the cache itself, once for all its searches.
        let cached = cached as usize;
        let bytes = self.all.bytes_beyond(cached) + if memory.is_part() { 0 } else { cached };
        // The old lease goes first, so that the peak does not count the tables twice.
        self.lease.resize(0)?;
        self.lease = memory.charge(bytes);
        Ok(fitted)
    }

    /// Takes up another search's tables. It fails if they are of positions that this start cannot reach.
    pub fn adopt(&mut self, tables: &SharedTables) -> bool {
        let space = &self.all.space;
        let database = |SharedTable { places, table }: &SharedTable| {
            let classes = places.iter().map(|&place| self.order[place]).collect();
            Arc::new(PatternDatabase::with_table(space, classes, Arc::clone(table)))
        };
        let sum = match &tables.sum {
            SharedSum::Complete(tables) => Sum::complete(tables.iter().map(database).collect()),
            SharedSum::Component(table) => Sum::Component(database(table)),
        };
        let start = space.start();
        let starts = [KeySlice::of(&start).to_keys(), space.images(KeySlice::of(&start))];
        if !sum
            .databases()
            .iter()
            .all(|database| starts.iter().flatten().all(|key| database.knows(space, key)))
        {
            return false;
        }
        self.all.perimeter = tables.perimeter.as_ref().map(database);
        self.all.sum = sum;
        true
    }

    /// Its pattern databases, in the form that other searches can adopt.
    pub fn shareable(&self) -> SharedTables {
        let place = |class: &usize| self.order.iter().position(|other| other == class);
        let table = |database: &Arc<PatternDatabase>| SharedTable {
            places: database.classes.iter().filter_map(place).collect(),
            table: Arc::clone(&database.table),
        };
        let sum = match &self.all.sum {
            Sum::Complete { databases, .. } => SharedSum::Complete(databases.iter().map(table).collect()),
            Sum::Component(database) => SharedSum::Component(table(database)),
        };
        SharedTables { sum, perimeter: self.all.perimeter.as_ref().map(table) }
    }

    fn build_databases(&mut self, plan: &Plan) -> Halting<()> {
        let sum = match &plan.databases {
            Some(Databases::Complete(patterns)) => self.complete_sum(patterns)?,
            Some(Databases::Component { chain, capacity }) => self.components.largest(chain, *capacity)?,
            None => None,
        };
        if let Some(sum) = sum {
            self.all.sum = sum;
        }
        if let Some(pattern) = &plan.perimeter {
            self.all.perimeter =
                PatternDatabase::of_all(self.resources, &self.all.space, pattern)?.map(Arc::new);
        }
        Ok(())
    }

    fn complete_sum(&self, patterns: &[Pattern]) -> Halting<Option<Sum>> {
        let known = if let Sum::Complete { databases, .. } = &self.all.sum { &databases[..] } else { &[] };
        let entries: u64 = patterns.iter().map(|pattern| pattern.capacity).sum();
        let databases = self.resources.workers.map(patterns, entries / 8, |pattern| {
            match known.iter().find(|known| known.classes == pattern.classes) {
                Some(known) => Ok(Some(Arc::clone(known))),
                None => Ok(PatternDatabase::of_all(self.resources, &self.all.space, pattern)?.map(Arc::new)),
            }
        })?;
        let databases: Vec<_> = databases.into_iter().flatten().collect();
        Ok((!databases.is_empty()).then(|| Sum::complete(databases)))
    }

    /// Fits the mirror images and the routes to the pattern databases.
    fn complete(&mut self, plan: &Plan) {
        let Heuristic { space, sum, routes, .. } = &mut self.all;
        if let Sum::Complete { images, .. } = sum
            && plan.images
            && images.is_empty()
        {
            *images = space.goal_images();
        }
        let mut known = routes.take().map(|(routes, _)| routes);
        if plan.routes && !self.has_sought_routes {
            self.has_sought_routes = true;
            known = Routes::new(space).map(Arc::new);
        }
        let classes: Vec<_> = sum.databases().iter().flat_map(|database| database.classes.clone()).collect();
        *routes = known.map(|routes| (Arc::clone(&routes), routes.split(space, &classes)));
    }
}

/// A table that is too large for the budget is done without.
fn if_it_fits<T>(built: Halting<T>) -> Halting<Option<T>> {
    match built {
        Err(Halt::Limit(Limit::Memory)) => Ok(None),
        other => other.map(Some),
    }
}
