//! The questions about all of a puzzle's positions.

use std::ops::ControlFlow;
use std::sync::Arc;

use slidebox_bfs::Paths;
use slidebox_bfs::store::Positions;

use super::Search;
use crate::retrograde::DistanceTable;
use crate::survey::{census, count, graph, hardest, sample};
use crate::{Census, Count, Error, GraphItem, GraphScope, Hardest, Hints, Sample, Survey};

impl Search<'_> {
    /// Counts the reachable positions at each distance from the start, up to `max_depth` if one is given.
    ///
    /// ```
    /// # use slidebox_core::Puzzle;
    /// # use slidebox_search::Search;
    /// let klotski = Puzzle::parse("1A9BF0C00")?;
    /// assert_eq!(Search::new(&klotski).count(None)?.positions(), 25_955);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the system refuses something that the search needs, or the work directory cannot be used.
    pub fn count(&self, max_depth: Option<usize>) -> Result<Count, Error> {
        let uses_symmetry = !self.options.strategy.ignores_symmetry;
        self.run_or_stop(|resources, peers, space| match space {
            Ok(space) => {
                let problem = Positions::counting(space).using_symmetry(uses_symmetry, resources.monitor);
                Ok(count::count(resources, peers, problem, max_depth)?)
            }
            Err(limit) => Ok(Count {
                layers: vec![1],
                stopped: Some(limit),
                arrangements: None,
                estimated_positions: None,
                stats: resources.stats(),
            }),
        })
    }

    /// Works out the best move from every reachable position, so that hints need no further search. It takes
    /// about 20 bytes of memory for each position.
    ///
    /// ```
    /// use slidebox_core::Puzzle;
    /// use slidebox_search::{Hint, Search};
    ///
    /// let puzzle = Puzzle::parse("1 2 3\n4 0 6\n7 5 8")?;
    /// let hints = Search::new(&puzzle).hints()?.answer.expect("no limit was set");
    /// let Hint::Play { next, moves_left, .. } = hints.at(&puzzle.start()) else { panic!("it is not solved") };
    /// assert_eq!((next.to_string(), moves_left), ("5:U".to_owned(), 2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::solve`].
    pub fn hints(&self) -> Result<Survey<Hints>, Error> {
        self.check_has_objective()?;
        self.run(|resources, _, space| {
            Ok(Hints(Arc::new(DistanceTable::new(resources, space, &|_| true)?.0)))
        })
    }

    /// Gives `receive` this many positions, until it breaks. Each is drawn uniformly from all that the start reaches, so one
    /// may come twice. The same seed gives the same positions. It takes about 30 bytes of memory for each that is reachable.
    ///
    /// ```
    /// # use std::ops::ControlFlow;
    /// # use slidebox_search::{Puzzle, Search};
    /// let mut lengths = Vec::new();
    /// Search::new(&Puzzle::parse("1A9BF0C00")?).sample(1000, 7, |sample| {
    ///     lengths.extend(sample.length);
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert!(lengths.len() == 1000 && lengths.iter().all(|&length| length <= 93));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::count`].
    pub fn sample(
        &self,
        count: usize,
        seed: u64,
        mut receive: impl FnMut(Sample) -> ControlFlow<()>,
    ) -> Result<Survey<()>, Error> {
        self.draw_sample(count, seed, &mut receive)
    }

    /// Finds the reachable position that is farthest from being solved, or `None` if there is no solution.
    ///
    /// # Errors
    /// As for [`Self::solve`].
    pub fn hardest(&self) -> Result<Survey<Option<Hardest>>, Error> {
        let mut hardest = None;
        let Survey { answer, stats } = self.list_hardest(1, &mut |found| {
            hardest = Some(found);
            ControlFlow::Break(())
        })?;
        Ok(Survey { answer: answer.map(|()| hardest), stats })
    }

    /// Gives `receive` that position and then each of its ties, until it breaks.
    ///
    /// # Errors
    /// As for [`Self::solve`].
    pub fn all_hardest(
        &self,
        mut receive: impl FnMut(Hardest) -> ControlFlow<()>,
    ) -> Result<Survey<()>, Error> {
        self.list_hardest(usize::MAX, &mut receive)
    }

    /// Looks at every arrangement of the pieces, whether or not the start can reach it. It takes about 20 bytes
    /// of memory for each.
    ///
    /// ```
    /// # use slidebox_core::Puzzle;
    /// # use slidebox_search::Search;
    /// let census = Search::new(&Puzzle::parse("1A9BF0C00")?).survey()?;
    /// assert_eq!((census.arrangements, census.components), (Some(65_880_u32.into()), Some(898)));
    /// assert_eq!(census.hardest.map(|hardest| hardest.length), Some(93));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::CannotSurvey`], or as for [`Self::count`].
    pub fn survey(&self) -> Result<Census, Error> {
        if self.puzzle.leavers().count() > 1 {
            return Err(Error::CannotSurvey);
        }
        let mut census = Census::default();
        let uses_symmetry = !self.options.strategy.ignores_symmetry;
        let Survey { answer, stats } =
            self.run(|resources, _, space| census::take(resources, space, uses_symmetry, &mut census))?;
        Ok(Census { stopped: answer.err(), stats, ..census })
    }

    /// Gives `receive` the nodes and edges of the graph of positions, in order of depth, until it breaks.
    ///
    /// # Errors
    /// As for [`Self::count`], or for [`GraphScope::Shortest`] as for [`Self::solve`].
    pub fn graph(
        &self,
        scope: GraphScope,
        mut receive: impl FnMut(GraphItem) -> ControlFlow<()>,
    ) -> Result<Survey<()>, Error> {
        self.stream_graph(scope, &mut receive)
    }

    // These are not generic, so that the search is compiled here and not again in every caller.
    fn stream_graph(&self, scope: GraphScope, receive: graph::Receiver) -> Result<Survey<()>, Error> {
        if scope == GraphScope::Reachable {
            return self.run(|resources, _, space| graph::reachable(resources, space, receive));
        }
        self.check_has_objective()?;
        self.run(|resources, peers, space| {
            graph::shortest(self.request(space, Paths::All, resources, peers), receive)
        })
    }

    fn draw_sample(&self, count: usize, seed: u64, receive: sample::Receiver) -> Result<Survey<()>, Error> {
        self.run(|resources, _, space| sample::draw(resources, space, count, seed, receive))
    }

    fn list_hardest(&self, most: usize, receive: hardest::Receiver) -> Result<Survey<()>, Error> {
        self.check_has_objective()?;
        self.run(|resources, _, space| hardest::list(resources, space, most, receive))
    }
}
