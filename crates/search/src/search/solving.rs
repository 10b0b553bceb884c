//! The questions about solutions.

use std::ops::ControlFlow;

use slidebox_bfs::Paths;
use slidebox_bfs::runtime::Peers;
use slidebox_bfs::store::Resources;
use slidebox_core::engine::Space;

use super::{Options, Search};
use crate::request::Request;
use crate::solve::solve;
use crate::survey::endings;
use crate::{Algorithm, Error, Outcome, Report, Solution, Solutions, Stats, Survey};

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
        let Report { outcome, stats } = self.run_solver(Paths::One)?;
        Ok(Report { outcome: outcome.map(|solutions| solutions.first()), stats })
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
        self.run_solver(Paths::All)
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
        Request { space, paths, strategy: *strategy, tuning, cache: cache.as_ref(), resources, peers }
    }

    fn run_solver(&self, paths: Paths) -> Result<Report<Solutions>, Error> {
        self.check_has_objective()?;
        self.run_or_stop(|resources, peers, space| {
            let outcome = match space {
                Ok(space) => solve(self.request(space, paths, resources, peers))?,
                Err(limit) => Outcome::Stopped { limit, lower_bound: 0 },
            };
            Ok(Report { outcome, stats: resources.stats() })
        })
    }
}
