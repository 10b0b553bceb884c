//! Builds stronger heuristics as it is allowed larger databases.

use std::sync::Arc;

use slidebox_core::engine::{Key, Space};

use super::Heuristic;
use super::occupancy_database::OccupancyDatabase;
use super::pattern_database::{BYTES_PER_ENTRY, PatternDatabase};
use super::patterns::{Pattern, PatternSelector};
use crate::error::{Halt, Halting};
use crate::runtime::Thresholds;
use crate::store::Resources;
use crate::{Activity, Limit};

/// An entry of an occupancy database takes about as long to make as this many of a pattern database.
const OCCUPANCY_ENTRY_COST: u64 = 3;

pub struct HeuristicBuilder<'a, K> {
    resources: Resources<'a>,
    space: Space<K>,
    selector: PatternSelector,
    built: Vec<(Pattern, Arc<PatternDatabase>)>,
    sums: Vec<Vec<Arc<PatternDatabase>>>,
    /// With the classes of its pattern.
    occupancy: Option<(Vec<usize>, Arc<OccupancyDatabase<K>>)>,
}

impl<'a, K: Key> HeuristicBuilder<'a, K> {
    pub fn new(resources: Resources<'a>, space: &Space<K>) -> Self {
        let (selector, space) = (PatternSelector::new(space), space.clone());
        Self { resources, space, selector, built: Vec::new(), sums: Vec::new(), occupancy: None }
    }

    /// As many of `entries` as the memory has room for.
    pub fn affordable(&self, mut entries: u64) -> u64 {
        while !self.resources.memory.is_within(entries * BYTES_PER_ENTRY, 4) {
            entries /= 2;
        }
        entries
    }

    /// A heuristic of about `entries` database entries, or `None` if that would be no stronger than the last.
    pub fn improve(&mut self, entries: u64) -> Halting<Option<Heuristic<K>>> {
        let monitor = self.resources.monitor;
        let unless_too_large = |is_new: Halting<bool>| match is_new {
            Err(Halt::Limit(Limit::Memory)) => Ok(false),
            other => other,
        };
        let is_new = monitor.during(Activity::Preparing, || -> Halting<_> {
            let has_new_occupancy = unless_too_large(self.improve_occupancy(entries / OCCUPANCY_ENTRY_COST))?;
            Ok(has_new_occupancy && self.heuristic().occupancy.is_some()
                || unless_too_large(self.improve_sums(entries))?)
        })?;
        let heuristic = is_new.then(|| self.heuristic());
        Ok(heuristic.inspect(|it| {
            monitor.note(format!("{it}, which bound the start by {}", it.at_start(&self.space)));
        }))
    }

    /// An occupancy database is slow to read, so it takes part only if it beats the others on the start.
    fn heuristic(&self) -> Heuristic<K> {
        let discount = self.space.board().leaves_in_passing().into();
        let without = Heuristic { sums: self.sums.clone(), occupancy: None, discount };
        let with =
            Heuristic { occupancy: self.occupancy.as_ref().map(|(_, it)| Arc::clone(it)), ..without.clone() };
        let is_better = with.at_start(&self.space) > without.at_start(&self.space);
        if is_better || self.resources.thresholds == Thresholds::Lowered { with } else { without }
    }

    fn improve_sums(&mut self, entries: u64) -> Halting<bool> {
        let (plan, mut is_new) = (self.selector.sums(entries), false);
        for pattern in plan.iter().flatten() {
            if self.database(pattern).is_none() {
                let Some(database) = PatternDatabase::new(self.resources, &self.space, pattern)? else {
                    return Ok(false);
                };
                self.built.push((pattern.clone(), Arc::new(database)));
                is_new = true;
            }
        }
        if is_new {
            self.built.retain(|(pattern, _)| plan.iter().flatten().any(|planned| planned == pattern));
            let databases =
                |sum: &Vec<Pattern>| sum.iter().filter_map(|pattern| self.database(pattern)).collect();
            self.sums = plan.iter().map(databases).collect();
        }
        Ok(is_new)
    }

    fn improve_occupancy(&mut self, entries: u64) -> Halting<bool> {
        let is_new =
            |(classes, _): &(Vec<usize>, _)| self.occupancy.as_ref().is_none_or(|(last, _)| classes != last);
        let Some((classes, abstraction)) = self.selector.occupancy(entries).filter(is_new) else {
            return Ok(false);
        };
        let Some(database) = OccupancyDatabase::new(self.resources, &self.space, abstraction, 2 * entries)?
        else {
            return Ok(false);
        };
        self.occupancy = Some((classes, Arc::new(database)));
        Ok(true)
    }

    fn database(&self, pattern: &Pattern) -> Option<Arc<PatternDatabase>> {
        self.built.iter().find(|(built, _)| built == pattern).map(|(_, database)| Arc::clone(database))
    }
}
