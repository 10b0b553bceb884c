//! Which jobs the generator runs for each kind of request. More threads only begin jobs that one would come to as well.

use std::ops::{ControlFlow, RangeInclusive};

use slidebox_bfs::{Halting, Limit};

use super::Level;
use super::jobs::Schedule;
use super::pack::{Admission, Pack};
use super::selection::Selection;

/// Each of a pack's climbs aims at lengths that were lacking this many climbs before it.
const LAG: usize = 48;
/// The last few lengths are the rare ones, so a pack is this many times as patient as other requests.
const PACK_PATIENCE: usize = 32;

/// Jobs that are known by their numbers, and each offer their levels to the selection.
pub struct Numbered<'a, 'b> {
    selection: &'a mut Selection<'b>,
    /// How many jobs there are.
    count: usize,
    /// This many in a row that add nothing end the search.
    patience: usize,
    taken: usize,
    fruitless: usize,
}

impl<'a, 'b> Numbered<'a, 'b> {
    pub fn new(selection: &'a mut Selection<'b>, count: usize, patience: usize) -> Self {
        Self { selection, count, patience, taken: 0, fruitless: 0 }
    }
}

impl Schedule for Numbered<'_, '_> {
    type Job = usize;

    fn next(&mut self, pending: usize) -> Option<usize> {
        let jobs_per_level = (self.taken + 1) as f64 / (self.selection.accepted + 1) as f64;
        let expected = self
            .selection
            .lacking()
            .map_or(usize::MAX, |lacking| (lacking as f64 * jobs_per_level).ceil() as usize);
        let number = self.taken + pending;
        (number < self.count && pending < expected.min(self.patience - self.fruitless)).then_some(number)
    }

    fn take(&mut self, levels: Vec<Level>) -> Halting<ControlFlow<()>> {
        let before = self.selection.accepted;
        let flow = self.selection.offer(levels)?;
        self.taken += 1;
        self.fruitless = if self.selection.accepted > before { 0 } else { self.fruitless + 1 };
        if self.fruitless >= self.patience { Err(Limit::Effort.into()) } else { Ok(flow) }
    }
}

/// Climbs for the lengths that a pack lacks.
pub struct PackClimbs<'a> {
    pack: &'a mut Pack,
    patience: usize,
    begun: usize,
    fruitless: usize,
}

#[derive(Clone)]
pub struct PackClimb {
    pub number: usize,
    pub aim: RangeInclusive<usize>,
    /// All the lengths that were lacking.
    pub open: Vec<RangeInclusive<usize>>,
}

impl<'a> PackClimbs<'a> {
    pub fn new(pack: &'a mut Pack, patience: usize) -> Self {
        Self { pack, patience: patience.saturating_mul(PACK_PATIENCE), begun: 0, fruitless: 0 }
    }
}

impl Schedule for PackClimbs<'_> {
    type Job = PackClimb;

    fn next(&mut self, pending: usize) -> Option<PackClimb> {
        let mut open = self.pack.open.clone();
        if pending >= LAG || open.is_empty() {
            return None;
        }
        let number = self.begun;
        self.begun += 1;
        // Each round of climbs is spread over the lengths, and the longest come first.
        let aim = open[open.len() - 1 - number % LAG * open.len() / LAG].clone();
        open.dedup();
        Some(PackClimb { number, aim, open })
    }

    fn wants(&self, climb: &PackClimb) -> bool {
        self.pack.open.contains(&climb.aim)
    }

    fn take(&mut self, levels: Vec<Level>) -> Halting<ControlFlow<()>> {
        self.fruitless += 1;
        // The levels of one climb are often twins, and the last is the hardest to come by.
        for level in levels.into_iter().rev() {
            if self.pack.offer(level, Admission::NoTwin) {
                self.fruitless = 0;
            }
        }
        if self.fruitless >= self.patience {
            return Err(Limit::Effort.into());
        }
        Ok(if self.pack.open.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}
