//! Builds better bounds as it is allowed larger tables.

use std::sync::Arc;

use slidebox_core::engine::{Key, Reach, Space};

use super::Bounds;
use super::crowd::CrowdTable;
use super::patterns::{Chooser, Pattern};
use super::table::{BYTES_PER_ENTRY, Table};
use crate::context::Context;
use crate::error::{Halt, Halting};
use crate::{Activity, Limit};

/// An entry of a crowd's table takes about as long to make as this many of any other.
const CROWD_ENTRY_COST: u64 = 3;

pub struct Tabulator<K> {
    space: Space<K>,
    chooser: Chooser,
    built: Vec<(Pattern, Arc<Table>)>,
    sums: Vec<Vec<Arc<Table>>>,
    /// With the classes that it has in focus.
    crowd: Option<(Vec<usize>, Arc<CrowdTable<K>>)>,
}

impl<K: Key> Tabulator<K> {
    pub fn new(space: &Space<K>) -> Self {
        Self {
            space: space.clone(),
            chooser: Chooser::new(space),
            built: Vec::new(),
            sums: Vec::new(),
            crowd: None,
        }
    }

    /// As many of `entries` as the memory has room for.
    pub fn affordable(context: &Context, mut entries: u64) -> u64 {
        while !context.memory.is_within(entries * BYTES_PER_ENTRY, 4) {
            entries /= 2;
        }
        entries
    }

    /// Bounds from about `entries` table entries, or `None` if those would be no better than the last.
    pub fn improve(&mut self, context: &Context, entries: u64) -> Halting<Option<Bounds<K>>> {
        context.monitor.switch_to(Activity::Preparing);
        let unless_too_large = |is_new: Halting<bool>| match is_new {
            Err(Halt::Limit(Limit::Memory)) => Ok(false),
            other => other,
        };
        let has_new_crowd = unless_too_large(self.improve_crowd(context, entries / CROWD_ENTRY_COST))?;
        if !(has_new_crowd && self.bounds(context).crowd.is_some()
            || unless_too_large(self.improve_sums(context, entries))?)
        {
            return Ok(None);
        }
        let bounds = self.bounds(context);
        context.monitor.note(format!("{bounds}, which bound the start by {}", bounds.at_start(&self.space)));
        Ok(Some(bounds))
    }

    /// A crowd's table is slow to read, so it takes part only if it beats the others on the start.
    fn bounds(&self, context: &Context) -> Bounds<K> {
        let atlas = self.space.atlas();
        let discount = u16::from(atlas.closing_moves() > 0 && atlas.reach != Reach::Line(1));
        let without = Bounds { sums: self.sums.clone(), crowd: None, discount };
        let with =
            Bounds { crowd: self.crowd.as_ref().map(|(_, table)| Arc::clone(table)), ..without.clone() };
        let is_better = with.at_start(&self.space) > without.at_start(&self.space);
        if is_better || context.options.is_eager { with } else { without }
    }

    fn improve_sums(&mut self, context: &Context, entries: u64) -> Halting<bool> {
        let (plan, mut is_new) = (self.chooser.sums(entries), false);
        for pattern in plan.iter().flatten() {
            if self.table(pattern).is_none() {
                let table = context
                    .monitor
                    .during(Activity::Preparing, || Table::new(context, &self.space.unfolded(), pattern))?;
                let Some(table) = table else { return Ok(false) };
                self.built.push((pattern.clone(), Arc::new(table)));
                is_new = true;
            }
        }
        if is_new {
            self.built.retain(|(pattern, _)| plan.iter().flatten().any(|planned| planned == pattern));
            let tables = |sum: &Vec<Pattern>| sum.iter().filter_map(|pattern| self.table(pattern)).collect();
            self.sums = plan.iter().map(tables).collect();
        }
        Ok(is_new)
    }

    fn improve_crowd(&mut self, context: &Context, entries: u64) -> Halting<bool> {
        let is_new = |(focus, _): &(Vec<usize>, _)| self.crowd.as_ref().is_none_or(|(last, _)| focus != last);
        let Some((focus, blur)) = self.chooser.crowd(entries).filter(is_new) else { return Ok(false) };
        let Some(table) = CrowdTable::new(context, &self.space, blur, 2 * entries)? else { return Ok(false) };
        self.crowd = Some((focus, Arc::new(table)));
        Ok(true)
    }

    fn table(&self, pattern: &Pattern) -> Option<Arc<Table>> {
        self.built.iter().find(|(built, _)| built == pattern).map(|(_, table)| Arc::clone(table))
    }
}
