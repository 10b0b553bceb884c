//! Shortens a path, cheapest means first.
//!
//! A *sweep* merges moves and then seeks shortcuts along overlapping stretches of the path. Sweeps repeat
//! while they pay, and then the neighbourhoods grow.

mod merge;
mod shortcut;

use std::ops::Range;

use fastrand::Rng;
use slidebox_core::engine::{Key, Space};

use self::merge::Merge;
use self::shortcut::{Scope, Shortcut};
use crate::context::Context;

const FIRST_GIRTH: usize = 8;
/// A sweep pays if it saves one move in this many.
const WORTHWHILE: usize = 50;

enum Task<K> {
    Merge(Merge),
    Shortcut(Range<usize>, Box<Shortcut<K>>),
}

pub struct Polish<K> {
    path: Vec<K>,
    /// The positions searched for each position of a stretch.
    girth: usize,
    length_before_sweep: usize,
    task: Option<Task<K>>,
    /// Where the next stretch begins, or `None` between sweeps.
    cursor: Option<usize>,
}

impl<K: Key> Polish<K> {
    pub fn new(path: Vec<K>) -> Self {
        Self { length_before_sweep: path.len(), path, girth: FIRST_GIRTH, task: None, cursor: None }
    }

    pub fn path(&self) -> &[K] {
        &self.path
    }

    /// How often the neighbourhoods have doubled.
    pub fn doublings(&self) -> usize {
        (self.girth / FIRST_GIRTH).ilog2() as usize
    }

    /// Does a little work.
    pub fn advance(&mut self, context: &Context, space: &Space<K>, rng: &mut Rng, max_bytes: usize) {
        match &mut self.task {
            None => self.begin_task(context, space, rng, max_bytes),
            Some(Task::Merge(merge)) => {
                if let Some(path) = merge.advance(space) {
                    let has_paid = has_paid(self.path.len(), path.len());
                    (self.path, self.task, self.cursor) = (path, None, (!has_paid).then_some(0));
                }
            }
            Some(Task::Shortcut(range, shortcut)) => {
                if let Some(stretch) = shortcut.advance(space) {
                    context.monitor.add_visited(shortcut.visited() as u64);
                    let range = range.clone();
                    self.replace(range, &stretch);
                }
            }
        }
    }

    fn begin_task(&mut self, context: &Context, space: &Space<K>, rng: &mut Rng, max_bytes: usize) {
        let Some(first) = self.cursor else {
            self.task = Some(Task::Merge(Merge::new(space, &self.path)));
            return;
        };
        // Short stretches pin many pieces and so look deep, and long ones find long detours.
        let is_narrow = rng.bool();
        let span = if is_narrow { 8 << rng.u32(..4) } else { 32 << rng.u32(..4) };
        let range = first..self.path.len().min(first + span);
        let is_last = range.end == self.path.len();
        let scope = Scope { size: self.girth.saturating_mul(range.len()), max_bytes, is_narrow, is_last };
        match Shortcut::new(context, space, &self.path[range.clone()], scope) {
            Ok(shortcut) => self.task = Some(Task::Shortcut(range, Box::new(shortcut))),
            Err(_) => self.move_on(range),
        }
    }

    fn replace(&mut self, range: Range<usize>, stretch: &[K]) {
        self.path.splice(range.clone(), stretch.iter().copied());
        self.move_on(range.start..range.start + stretch.len());
    }

    fn move_on(&mut self, done: Range<usize>) {
        self.task = None;
        self.cursor = (done.end < self.path.len()).then(|| done.start + done.len() * 2 / 3);
        if self.cursor.is_none() {
            if !has_paid(self.length_before_sweep, self.path.len()) {
                self.girth = self.girth.saturating_mul(2);
            }
            self.length_before_sweep = self.path.len();
        }
    }
}

fn has_paid(before: usize, after: usize) -> bool {
    before - after > before / WORTHWHILE
}
