//! Finds the largest pattern of which the start reaches few positions.
//!
//! On a tight board large pieces jam, and a pattern may reach a thousandth of its arrangements. Its database is then
//! both small and sharp. No estimate foresees that, so each pattern in turn is searched from the start, as far as the
//! allowance goes, and a search that runs out is taken up again when there is more.

use slidebox_core::engine::{Key, Space};

use super::pattern_database::PatternDatabase;
use super::patterns::Pattern;
use crate::bfs::Bfs;
use crate::error::Halting;
use crate::store::{Positions, Resources};

pub struct Components<'a, K> {
    resources: Resources<'a>,
    space: Space<K>,
    /// The patterns still to be searched, the largest first, with about how many arrangements each has.
    chain: Vec<(Vec<usize>, f64)>,
    /// The search of the last of those, and the finished positions that it has met.
    search: Option<(Bfs<'a, K>, Vec<K>)>,
}

impl<'a, K: Key> Components<'a, K> {
    pub fn new(resources: Resources<'a>, space: &Space<K>, mut chain: Vec<(Vec<usize>, f64)>) -> Self {
        chain.reverse();
        Self { resources, space: space.clone(), chain, search: None }
    }

    /// Passes over the patterns that have no more classes than this.
    pub fn skip_to(&mut self, classes: usize) {
        while self.chain.pop_if(|(own, _)| own.len() <= classes).is_some() {
            self.search = None;
        }
    }

    /// The database of a larger pattern than the last, if one has at most about `allowance` positions.
    pub fn improve(&mut self, allowance: u64) -> Halting<Option<PatternDatabase>> {
        if let Some((classes, _)) = self.chain.iter().find(|&&(_, size)| size <= allowance as f64) {
            self.skip_to(classes.len() - 1);
        }
        let mut largest = None;
        while let Some((classes, _)) = self.chain.last() {
            let (mut bfs, mut finished) =
                self.search.take().unwrap_or_else(|| (self.begin(classes), Vec::new()));
            while bfs.frontier() > 0 && bfs.visited() <= allowance {
                finished.extend_from_slice(bfs.finished());
                _ = bfs.advance(None)?;
            }
            if bfs.frontier() > 0 {
                self.search = Some((bfs, finished));
                break;
            }
            largest =
                self.chain.pop().map(|(classes, _)| (Pattern { classes, capacity: bfs.visited() }, finished));
        }
        largest
            .map(|(pattern, seeds)| PatternDatabase::from_seeds(self.resources, &self.space, &pattern, seeds))
            .transpose()
    }

    fn begin(&self, classes: &[usize]) -> Bfs<'a, K> {
        let space = &self.space;
        let abstraction = self.space.restricted(classes);
        // A search that uses symmetry may store either image of a position.
        let starts = [space.start(), space.image(space.start())].map(|key| key & abstraction.mask());
        Bfs::new(
            self.resources,
            Positions { tests_goal: true, ..Positions::counting(&abstraction) },
            starts.into(),
        )
    }
}
