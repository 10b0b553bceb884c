//! The questions about solutions.

use std::ops::ControlFlow;

use slidebox_bfs::runtime::Peers;
use slidebox_bfs::store::Resources;
use slidebox_bfs::{Paths, catch_limit};
use slidebox_core::Position;
use slidebox_core::engine::Space;

use super::running::compile;
use super::{Options, Search};
use crate::request::Request;
use crate::retrograde::Entry;
use crate::solve::solve;
use crate::survey::endings;
use crate::tuning::Technique;
use crate::{Algorithm, Error, Hint, Outcome, Report, Solution, Solutions, Stats, Survey};

impl Search<'_> {
    /// Finds one shortest solution, or proves that there is none.
    ///
    /// ```
    /// # use slidebox_core::Puzzle;
    /// # use slidebox_search::{Outcome, Search};
    /// let klotski = Puzzle::parse("1A9BF0C00")?;
    /// let report = Search::new(&klotski).solve()?;
    /// assert!(matches!(report.outcome, Outcome::Optimal(solution) if solution.length() == 81));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NoObjective`], or as for [`Self::count`].
    pub fn solve(&self) -> Result<Report<Solution>, Error> {
        if self.is_saved_or_shared() {
            self.check_can_list().map_err(|_| Error::CannotSaveOrShare)?;
        }
        let searched = |solutions: Solutions| solutions.first();
        self.run_solver(Paths::One, &|entry| entry.solution(), &searched)
    }

    /// Finds the best move from a position of the puzzle.
    ///
    /// Where the positions are few it works out the distance of each, and then knows every best move. A game should give
    /// each of its searches one [cache](Self::cache), which keeps that table for the next hint.
    ///
    /// ```
    /// # use slidebox_search::{HeuristicCache, Puzzle, Search};
    /// let klotski = Puzzle::parse("1A9BF0C00")?;
    /// let search = Search::new(&klotski).cache(HeuristicCache::new());
    /// let hint = search.hint(&klotski.start())?.outcome;
    /// assert_eq!((hint.moves_left(), hint.best_moves().map(<[_]>::len)), (Some(81), Some(4)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::solve`].
    pub fn hint(&self, position: &Position) -> Result<Report<Hint>, Error> {
        self.check_has_objective()?;
        let cache = self.shared_cache();
        let known = if position.is_solved(self.puzzle) {
            Some(Hint::Solved)
        } else {
            cache.distances.query(self.puzzle).look_up(position).as_ref().map(Hint::from_entry)
        };
        if let Some(hint) = known {
            return self.with_resources(|resources, _| {
                Ok(Report { outcome: hint.into(), stats: resources.stats() })
            });
        }
        let here = &self.puzzle.starting_from(position);
        cache.distances.query(here).expect_hints();
        let search = Search { puzzle: here, options: self.options.clone() }.cache(cache);
        let tabulated = |entry: &Entry| entry.length().map(|_| Hint::from_entry(entry));
        search.run_solver(Paths::One, &tabulated, &|solutions| Hint::from_solution(&solutions.first()))
    }

    /// Finds every shortest solution, in a form that can be counted and listed at any size.
    ///
    /// ```
    /// # use slidebox_core::Puzzle;
    /// # use slidebox_search::{Outcome, Search};
    /// let klotski = Puzzle::parse("1A9BF0C00")?;
    /// let Outcome::Optimal(all) = Search::new(&klotski).solve_all()?.outcome else { panic!("no limit was set") };
    /// assert_eq!(all.count().to_string(), "256");
    /// assert!(all.iter().take(10).all(|solution| solution.length() == 81));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::CannotList`], or as for [`Self::solve`].
    pub fn solve_all(&self) -> Result<Report<Solutions>, Error> {
        self.check_can_list()?;
        self.run_solver(Paths::All, &|entry| entry.solutions(), &|solutions| solutions)
    }

    /// Gives `receive` one shortest solution for each distinct last position, shortest first, until it breaks.
    ///
    /// Each comes with the cost so far. With an exit or doors, the last position is the one that the last piece leaves from.
    /// The way to one solved position may pass through others. With none and no limit, there is no solution.
    ///
    /// # Errors
    /// As for [`Self::solve_all`].
    pub fn endings(
        &self,
        mut receive: impl FnMut(Solution, &Stats) -> ControlFlow<()>,
    ) -> Result<Survey<()>, Error> {
        self.list_endings(&mut receive)
    }

    // It is not generic, so that the search is compiled here and not again in every caller.
    fn list_endings(&self, receive: endings::Receiver) -> Result<Survey<()>, Error> {
        self.check_can_list().and(self.check_has_objective())?;
        self.run(|resources, _, space| endings::list(resources, space, receive))
    }

    fn check_can_list(&self) -> Result<(), Error> {
        let can_list = matches!(self.options.strategy.algorithm, Algorithm::Auto | Algorithm::Bfs);
        can_list.then_some(()).ok_or(Error::CannotList)
    }

    pub(super) fn request<'a>(
        &'a self,
        space: &'a Space,
        paths: Paths,
        resources: Resources<'a>,
        peers: &'a Peers<'a>,
    ) -> Request<'a> {
        let Options { strategy, tuning, cache, .. } = &self.options;
        let cache = cache.as_ref().map(|cache| &cache.patterns);
        Request { space, paths, strategy: *strategy, tuning, cache, resources, peers }
    }

    /// The answer from a distance table if the cache has one, and otherwise from a search.
    fn run_solver<T>(
        &self,
        paths: Paths,
        tabulated: &dyn Fn(&Entry) -> Option<T>,
        searched: &dyn Fn(Solutions) -> T,
    ) -> Result<Report<T>, Error> {
        self.check_has_objective()?;
        let Options { strategy, tuning, cache, .. } = &self.options;
        let may_look_up = strategy.algorithm == Algorithm::Auto
            && tuning.uses(Technique::Tabulating)
            && !self.is_saved_or_shared();
        let tables = cache.as_ref().map(|cache| &cache.distances).filter(|_| may_look_up);
        let query = tables.map(|tables| tables.query(self.puzzle));
        self.with_resources(|resources, peers| {
            let answer = || {
                if let Some(entry) = query.as_ref().map(|query| query.entry(resources)).transpose()?.flatten()
                {
                    resources.monitor.add_visited(1 + entry.length().unwrap_or(0) as u64);
                    return Ok(tabulated(&entry).map_or(Outcome::Unsolvable, Outcome::Optimal));
                }
                // A batch counts the cache itself, once for all its searches.
                let own_tables = tables.filter(|_| !resources.memory.is_part());
                let _held =
                    own_tables.map(|it| resources.memory.charge(it.fit_into(resources.memory) as usize));
                let (space, _tables) = compile(self.puzzle, resources.runtime())?;
                let outcome = solve(self.request(&space, paths, resources, peers))?;
                // With doors a table would give another solution than a search does, so only hints turn to one.
                if let Some(query) = query.as_ref().filter(|_| space.board().is_reversible()) {
                    query.add_search(resources.monitor.visited());
                }
                Ok(outcome.map(searched))
            };
            let outcome =
                catch_limit(answer())?.unwrap_or_else(|limit| Outcome::Stopped { limit, lower_bound: 0 });
            Ok(Report { outcome, stats: resources.stats() })
        })
    }
}
