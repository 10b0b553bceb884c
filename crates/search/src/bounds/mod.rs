//! Lower bounds on the moves that remain, derived from the puzzle itself.
//!
//! Take pieces off the board and the puzzle only gets easier, so exact distances in the smaller puzzle are
//! lower bounds. A move shifts one piece, so the distances for disjoint sets of pieces can be added. One
//! move changes any such bound by at most one, which the search in bands relies on.

mod arrangements;
mod blur;
mod crowd;
mod parity;
mod patterns;
mod table;

use std::sync::Arc;

use slidebox_core::engine::{Key, Reach, Space};

use self::crowd::CrowdTable;
pub use self::parity::parity_forbids;
use self::patterns::{Chooser, Pattern};
use self::table::Table;
use crate::context::Context;
use crate::error::{Halt, Halting};
use crate::{Activity, Limit};

/// The bound of a position that cannot be solved.
pub const HOPELESS: u16 = u16::MAX;

/// An entry of a crowd's table takes about as long to make as this many of any other.
const CROWD_ENTRY_COST: u64 = 8;

/// The larger of a crowd's table and of several sums of tables.
#[derive(Clone)]
pub struct Bounds<K> {
    sums: Vec<Vec<Arc<Table>>>,
    crowd: Option<Arc<CrowdTable<K>>>,
    /// The distances are to a doorway, and the move that leaves may cover the last of them.
    discount: u16,
}

impl<K: Key> Bounds<K> {
    /// Bounds that are all zero.
    pub const NONE: Self = Self { sums: Vec::new(), crowd: None, discount: 0 };

    /// The bound of each key.
    pub fn of(&self, keys: &[K]) -> Vec<u16> {
        let mut best = self.crowd.as_ref().map_or_else(|| vec![0; keys.len()], |crowd| crowd.distances(keys));
        for tables in &self.sums {
            let mut sum = vec![0; keys.len()];
            for table in tables {
                table.add_distances(keys, &mut sum);
            }
            best.iter_mut().zip(sum).for_each(|(best, sum)| *best = sum.max(*best));
        }
        for bound in best.iter_mut().filter(|bound| **bound != HOPELESS) {
            *bound = bound.saturating_sub(self.discount);
        }
        best
    }
}

/// Builds better bounds as it is allowed larger tables.
pub struct Surveyor<K> {
    space: Space<K>,
    chooser: Chooser,
    built: Vec<(Pattern, Arc<Table>)>,
    /// The classes in focus in the last crowd that was tried.
    focus: Vec<usize>,
    bounds: Bounds<K>,
}

impl<K: Key> Surveyor<K> {
    pub fn new(space: &Space<K>) -> Self {
        let atlas = space.atlas();
        let discount = u16::from(atlas.closing_moves() > 0 && atlas.reach != Reach::Line(1));
        let bounds = Bounds { discount, ..Bounds::NONE };
        Self {
            space: space.clone(),
            chooser: Chooser::new(space),
            built: Vec::new(),
            focus: Vec::new(),
            bounds,
        }
    }

    /// Bounds from about `entries` table entries, or `None` if those would be no better than the last.
    pub fn improve(&mut self, context: &Context, mut entries: u64) -> Halting<Option<Bounds<K>>> {
        context.monitor.switch_to(Activity::Preparing);
        while !context.memory.is_within(entries * table::BYTES_PER_ENTRY, 4) {
            entries /= 2;
        }
        let unless_too_large = |is_better: Halting<bool>| match is_better {
            Err(Halt::Limit(Limit::Memory)) => Ok(false),
            other => other,
        };
        let has_new_sums = unless_too_large(self.improve_sums(context, entries))?;
        let has_new_crowd = unless_too_large(self.improve_crowd(context, entries / CROWD_ENTRY_COST))?;
        if !has_new_sums && !has_new_crowd {
            return Ok(None);
        }
        let sizes = self.bounds.sums.iter().flatten().map(|table| table.len().to_string());
        let crowd = self.bounds.crowd.iter().map(|crowd| format!("a crowd's {}", crowd.len()));
        let (sizes, at_start) = (sizes.chain(crowd).collect::<Vec<_>>().join(", "), self.at_start());
        context.monitor.note(format!("tables of {sizes} positions, which bound the start by {at_start}"));
        Ok(Some(self.bounds.clone()))
    }

    fn improve_sums(&mut self, context: &Context, entries: u64) -> Halting<bool> {
        let (plan, mut is_better) = (self.chooser.sums(entries), false);
        for pattern in plan.iter().flatten() {
            if self.table(pattern).is_none() {
                let table = context
                    .monitor
                    .as_preparation(|| Table::new(context, &self.space.unfolded(), pattern))?;
                let Some(table) = table else { return Ok(false) };
                self.built.push((pattern.clone(), Arc::new(table)));
                is_better = true;
            }
        }
        if is_better {
            self.built.retain(|(pattern, _)| plan.iter().flatten().any(|planned| planned == pattern));
            let tables = |sum: &Vec<Pattern>| sum.iter().filter_map(|pattern| self.table(pattern)).collect();
            self.bounds.sums = plan.iter().map(tables).collect();
        }
        Ok(is_better)
    }

    /// A crowd's table is slow to read, so it is kept only if it beats the others on the start.
    fn improve_crowd(&mut self, context: &Context, entries: u64) -> Halting<bool> {
        let Some((focus, blur)) = self.chooser.crowd(entries).filter(|(focus, _)| *focus != self.focus)
        else {
            return Ok(false);
        };
        let Some(table) = CrowdTable::new(context, &self.space, blur, 2 * entries)? else { return Ok(false) };
        self.focus = focus;
        let (before, last) = (self.at_start(), self.bounds.crowd.replace(Arc::new(table)));
        let is_better = self.at_start() > before || last.is_some() || context.options.is_eager;
        if !is_better {
            self.bounds.crowd = None;
        }
        Ok(is_better)
    }

    fn at_start(&self) -> u16 {
        self.bounds.of(&[self.space.start()])[0]
    }

    fn table(&self, pattern: &Pattern) -> Option<Arc<Table>> {
        self.built.iter().find(|(built, _)| built == pattern).map(|(_, table)| Arc::clone(table))
    }
}
