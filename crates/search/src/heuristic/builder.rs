//! Builds stronger heuristics as the work of a search, and of those that share its cache, pays for them.

use std::sync::Arc;

use slidebox_core::engine::{Key, Space};

use super::cache::{Kind, Shared};
use super::component::Components;
use super::occupancy_database::OccupancyDatabase;
use super::pattern_database::PatternDatabase;
use super::patterns::{PatternSelector, SPARSE_ENTRY_COST};
use super::routes::Routes;
use super::{Heuristic, HeuristicCache};
use crate::error::{Halt, Halting};
use crate::runtime::{Lease, Thresholds};
use crate::store::Resources;
use crate::{Activity, Limit};

/// Databases may have this many of the cheapest entries for each position searched.
const ENTRIES_PER_POSITION: u64 = 4;
/// Such an entry's share of its table and of the layers that fill it.
const BYTES_PER_ENTRY: u64 = 2;
/// Building may take one part in this many of the budget.
const BUDGET_SHARE: u64 = 3;
const OCCUPANCY_ENTRY_COST: u64 = 128;

pub struct HeuristicBuilder<'a, K> {
    resources: Resources<'a>,
    cache: &'a HeuristicCache,
    kind: Kind,
    selector: PatternSelector<K>,
    /// Present if the goal pieces make one pattern, to which obstacles are added.
    components: Option<Components<'a, K>>,
    /// All that has been built, some of which may not be worth using.
    all: Heuristic<K>,
    occupancy_classes: Vec<usize>,
    /// The work that the pattern databases were built for.
    work_at_build: u64,
    lease: Lease,
}

impl<'a, K: Key> HeuristicBuilder<'a, K> {
    pub fn new(resources: Resources<'a>, space: &Space<K>, cache: &'a HeuristicCache) -> Self {
        Self {
            resources,
            cache,
            kind: Kind::of(space),
            selector: PatternSelector::new(space),
            components: None,
            all: Heuristic::zero(space),
            occupancy_classes: Vec::new(),
            work_at_build: 0,
            lease: resources.memory.charge(0),
        }
    }

    /// Adds to the work of all searches of this kind, and gives the total.
    pub fn record(&self, work: u64) -> u64 {
        self.shared(|shared| {
            shared.work += work;
            shared.work
        })
    }

    /// The work to build for, given the memory. Tables are rebuilt only for twice the work, so any that come within
    /// half of the largest would be the last, and are made the largest.
    pub fn affordable(&self, work: u64) -> u64 {
        let memory = self.resources.memory;
        let bytes = ENTRIES_PER_POSITION * BYTES_PER_ENTRY;
        if memory.is_within(2 * work * bytes, BUDGET_SHARE) {
            work
        } else {
            memory.limit() / BUDGET_SHARE / bytes
        }
    }

    /// The heuristic that this search's work and the `shared` work pay for, or `None` if it is no stronger than the last.
    pub fn improve(&mut self, own: u64, shared: u64) -> Halting<Option<Heuristic<K>>> {
        let monitor = self.resources.monitor;
        let before = self.heuristic().to_string();
        let unless_too_large = |result: Halting<()>| match result {
            Err(Halt::Limit(Limit::Memory)) => Ok(()),
            other => other,
        };
        monitor.during(Activity::Preparing, || {
            unless_too_large(self.improve_patterns(own, shared))?;
            self.fit_routes();
            unless_too_large(self.improve_occupancy(own * ENTRIES_PER_POSITION / OCCUPANCY_ENTRY_COST))
        })?;
        let heuristic = Some(self.heuristic()).filter(|heuristic| heuristic.to_string() != before);
        Ok(heuristic.inspect(|it| {
            monitor.note(format!("{it}: the start is at least {} from the end", it.at_start()));
        }))
    }

    /// Perimeters and occupancy databases are slow to read, so they take part only where they add something.
    fn heuristic(&self) -> Heuristic<K> {
        let mut heuristic = Heuristic { perimeter: None, occupancy: None, ..self.all.clone() };
        let plain = heuristic.at_start();
        let is_eager = self.resources.thresholds == Thresholds::Lowered;
        heuristic.perimeter =
            self.all.perimeter.clone().filter(|it| is_eager || it.table.beyond > plain / 4 * 3);
        let beats_the_rest = |it: &Arc<OccupancyDatabase>| {
            Heuristic { occupancy: Some(Arc::clone(it)), ..Heuristic::zero(&self.all.space) }.at_start()
                > plain
        };
        heuristic.occupancy = self.all.occupancy.clone().filter(|it| is_eager || beats_the_rest(it));
        heuristic
    }

    fn shared<T>(&self, change: impl FnOnce(&mut Shared) -> T) -> T {
        let room = if self.cache.is_empty() { 0 } else { self.resources.memory.limit() / 8 };
        self.cache.update(&self.kind, room, change)
    }

    fn improve_patterns(&mut self, own: u64, work: u64) -> Halting<()> {
        let space = self.all.space.clone();
        let is_adopted = self.adopt();
        let work = if is_adopted { work } else { own };
        if work < 2 * self.work_at_build {
            return Ok(());
        }
        let entries = work * ENTRIES_PER_POSITION;
        let patterns = self.selector.additive(entries);
        let mut additive = Vec::new();
        if let [pattern] = &patterns[..]
            && self.components.is_none()
        {
            let chain = self.selector.chain();
            let has_all_aimed = chain
                .first()
                .is_some_and(|(aimed, _)| aimed.iter().all(|class| pattern.classes.contains(class)));
            self.components = has_all_aimed.then(|| Components::new(self.resources, &space, chain));
        }
        // Where an occupancy database beats the pattern, a larger pattern seldom catches up.
        let entry_cost = SPARSE_ENTRY_COST * if self.heuristic().occupancy.is_some() { 8 } else { 1 };
        if let Some(components) = &mut self.components {
            if let [database] = &self.all.additive[..] {
                components.skip_to(database.classes.len());
            }
            additive.extend(components.improve(entries / entry_cost)?.map(Arc::new));
        } else {
            for pattern in &patterns {
                let known = self.all.additive.iter().find(|known| known.classes == pattern.classes).cloned();
                let build = || Ok(PatternDatabase::of_all(self.resources, &space, pattern)?.map(Arc::new));
                additive.extend(known.map_or_else(build, |known| Halting::Ok(Some(known)))?);
            }
        }
        if !additive.is_empty() {
            self.all.additive = additive;
        }
        if let Some(pattern) = self.selector.perimeter(entries) {
            self.all.perimeter = PatternDatabase::of_all(self.resources, &space, &pattern)?.map(Arc::new);
        }
        self.work_at_build = work;
        self.publish();
        Ok(())
    }

    /// Takes up the cache's tables if they are newer. It fails if they are of positions that this start cannot reach.
    fn adopt(&mut self) -> bool {
        let Shared { work_at_build, tables, .. } = self.shared(|shared| shared.clone());
        let space = &self.all.space;
        if work_at_build <= self.work_at_build {
            return true;
        }
        let [additive, mut perimeter] = tables.map(|tables| {
            let classes =
                |places: Vec<usize>| places.into_iter().map(|place| self.selector.order[place]).collect();
            let database =
                |(places, table)| Arc::new(PatternDatabase::with_table(space, classes(places), table));
            tables.into_iter().map(database).collect::<Vec<_>>()
        });
        let fits = additive.iter().all(|database| {
            [space.start(), space.image(space.start())].iter().all(|&key| database.knows(space, key))
        });
        if fits {
            self.all.additive = additive;
            self.all.perimeter = perimeter.pop();
            self.work_at_build = work_at_build;
        }
        fits
    }

    fn publish(&self) {
        let place = |class: &usize| self.selector.order.iter().position(|other| other == class);
        let tables = [&self.all.additive[..], self.all.perimeter.as_slice()].map(|databases| {
            databases
                .iter()
                .map(|it| (it.classes.iter().filter_map(place).collect(), Arc::clone(&it.table)))
                .collect()
        });
        self.shared(|shared| {
            if shared.work_at_build < self.work_at_build {
                shared.work_at_build = self.work_at_build;
                shared.tables = tables;
            }
        });
    }

    /// Fits the routes and the mirror images to the pattern databases, and accounts for them all.
    fn fit_routes(&mut self) {
        let Heuristic { space, additive, images, routes, perimeter, .. } = &mut self.all;
        if additive.len() > 1 && images.is_empty() && !space.uses_symmetry() {
            *images = space.goal_images();
        }
        // A database of one start's positions says nothing of their images.
        images.retain(|_| additive.len() > 1);
        let is_first = self.lease.bytes() == 0 && !self.selector.is_mostly_aimed();
        let known = routes
            .take()
            .map(|(routes, _)| routes)
            .or_else(|| is_first.then(|| Routes::new(space)).flatten().map(Arc::new));
        let classes: Vec<_> = additive.iter().flat_map(|database| database.classes.clone()).collect();
        *routes = known.map(|routes| (Arc::clone(&routes), routes.split(space, &classes)));
        let own: usize = additive.iter().chain(&*perimeter).map(|database| database.table.bytes()).sum();
        let bytes =
            own.max(self.cache.bytes() as usize) + routes.as_ref().map_or(1, |(routes, _)| routes.bytes());
        // The old lease goes first, so that the peak does not count the tables twice.
        self.lease = self.resources.memory.charge(0);
        self.lease = self.resources.memory.charge(bytes);
    }

    fn improve_occupancy(&mut self, entries: u64) -> Halting<()> {
        let is_new = |(classes, _): &(Vec<usize>, _)| *classes != self.occupancy_classes;
        if let Some((classes, abstraction)) = self.selector.occupancy(entries).filter(is_new)
            && let Some(database) =
                OccupancyDatabase::new(self.resources, &self.all.space, abstraction, 2 * entries)?
        {
            self.occupancy_classes = classes;
            self.all.occupancy = Some(Arc::new(database));
        }
        Ok(())
    }
}
