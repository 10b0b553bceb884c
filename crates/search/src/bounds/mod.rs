//! Lower bounds on the moves that remain, derived from the puzzle itself.
//!
//! Take pieces off the board and the puzzle only gets easier, so exact distances in the smaller puzzle are
//! lower bounds. A move shifts one piece, so the distances for disjoint sets of pieces can be added. One
//! move changes any such bound by at most one, which the search in bands relies on.

mod arrangements;
mod parity;
mod patterns;
mod table;

use std::sync::Arc;

use slidebox_core::engine::{Key, Space};

pub use self::parity::parity_forbids;
use self::patterns::{Pattern, Planner};
use self::table::Table;
use crate::context::Context;
use crate::error::{Halt, Halting};
use crate::{Activity, Limit};

/// The bound of a position that cannot be solved.
pub const HOPELESS: u16 = u16::MAX;

/// The largest of several sums of tables.
#[derive(Clone)]
pub struct Bounds<K> {
    sums: Vec<Vec<Arc<Table<K>>>>,
}

impl<K: Key> Bounds<K> {
    /// Bounds that are all zero.
    pub const NONE: Self = Self { sums: Vec::new() };

    /// The bound of each key.
    pub fn of(&self, keys: &[K]) -> Vec<u16> {
        let mut best = vec![0; keys.len()];
        for tables in &self.sums {
            let mut sum = vec![0; keys.len()];
            for table in tables {
                table.add_distances(keys, &mut sum);
            }
            best.iter_mut().zip(sum).for_each(|(best, sum)| *best = sum.max(*best));
        }
        best
    }
}

/// Builds better bounds as it is allowed larger tables.
pub struct Surveyor<K> {
    space: Space<K>,
    planner: Planner,
    built: Vec<(Pattern, Arc<Table<K>>)>,
}

impl<K: Key> Surveyor<K> {
    pub fn new(space: &Space<K>) -> Self {
        Self { space: space.unfolded(), planner: Planner::new(space), built: Vec::new() }
    }

    /// Bounds from about `entries` table entries, or `None` if those would be no better than the last.
    pub fn improve(&mut self, context: &Context, entries: u64) -> Halting<Option<Bounds<K>>> {
        context.monitor.switch_to(Activity::Preparing);
        let mut entries = entries;
        while !context.memory.is_within(entries * table::BYTES_PER_ENTRY, 4) {
            entries /= 2;
        }
        let plan = self.planner.plan(entries);
        let mut is_better = false;
        for pattern in plan.iter().flatten() {
            if self.table(pattern).is_none() {
                match context.monitor.as_preparation(|| Table::new(context, &self.space, pattern)) {
                    Ok(Some(table)) => self.built.push((pattern.clone(), Arc::new(table))),
                    Ok(None) | Err(Halt::Limit(Limit::Memory)) => return Ok(None),
                    Err(halt) => return Err(halt),
                }
                is_better = true;
            }
        }
        if !is_better {
            return Ok(None);
        }
        self.built.retain(|(pattern, _)| plan.iter().flatten().any(|planned| planned == pattern));
        let sums =
            plan.iter().map(|sum| sum.iter().filter_map(|pattern| self.table(pattern)).collect()).collect();
        let bounds = Bounds { sums };
        let sizes: Vec<_> = self.built.iter().map(|(_, table)| table.len().to_string()).collect();
        let at_start = bounds.of(&[self.space.start()])[0];
        context
            .monitor
            .note(format!("tables of {} positions, which bound the start by {at_start}", sizes.join(", ")));
        Ok(Some(bounds))
    }

    fn table(&self, pattern: &Pattern) -> Option<Arc<Table<K>>> {
        self.built.iter().find(|(built, _)| built == pattern).map(|(_, table)| Arc::clone(table))
    }
}
