//! Finds the largest pattern of which the start reaches few positions.
//!
//! On a tight board large pieces jam, and a pattern may reach a thousandth of its arrangements. Its database is then
//! both small and sharp. No estimate foresees that, so each pattern in turn is searched from the start, as far as the
//! allowance goes, and a search that runs out is taken up again when there is more.

use std::sync::Arc;

use slidebox_bfs::store::{Positions, Resources};
use slidebox_bfs::{Bfs, Halting};
use slidebox_core::engine::{Keys, Space};

use super::pattern_database::PatternDatabase;
use super::{Pattern, Sum};

pub struct Components<'a> {
    resources: Resources<'a>,
    space: Space,
    paused: Option<Search<'a>>,
}

struct Search<'a> {
    classes: Vec<usize>,
    bfs: Bfs<'a>,
    /// The finished positions that it has met.
    finished: Keys,
}

impl<'a> Components<'a> {
    pub fn new(resources: Resources<'a>, space: &Space) -> Self {
        Self { resources, space: space.clone(), paused: None }
    }

    /// The database of the last pattern of `chain` that has at most about `capacity` positions, if any has.
    pub fn largest(&mut self, chain: &[Vec<usize>], capacity: u64) -> Halting<Option<Sum>> {
        let mut largest = None;
        for classes in chain {
            let paused = self.paused.take().filter(|search| search.classes == *classes);
            let mut search = paused.map_or_else(|| self.begin(classes), Ok)?;
            while search.bfs.frontier() > 0 && search.bfs.visited() <= capacity {
                search.finished.append(search.bfs.finished());
                _ = search.bfs.advance(None)?;
            }
            if search.bfs.frontier() > 0 {
                self.paused = Some(search);
                break;
            }
            largest =
                Some((Pattern { classes: search.classes, capacity: search.bfs.visited() }, search.finished));
        }
        let Some((pattern, seeds)) = largest else { return Ok(None) };
        let database = PatternDatabase::from_seeds(self.resources, &self.space, &pattern, &seeds)?;
        Ok(Some(Sum::Component(Arc::new(database))))
    }

    fn begin(&self, classes: &[usize]) -> Halting<Search<'a>> {
        let abstraction = self.space.restricted(classes);
        let mut starts = Keys::of(&abstraction.start());
        // A search that uses symmetry may store either image of a position.
        starts.push(&abstraction.encode(&self.space.reflected(&self.space.board().start)));
        let problem = Positions { tests_goal: true, ..Positions::counting(&abstraction) };
        let bfs = Bfs::new(self.resources, problem, &starts)?;
        Ok(Search { classes: classes.to_vec(), bfs, finished: abstraction.keys() })
    }
}
