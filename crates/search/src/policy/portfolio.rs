//! Chooses the method that runs next: the one that is furthest behind its share of the work.

use crate::tuning::Technique;

/// A solution can compete if it is at most one part in this many longer than the incumbent.
const MARGIN: usize = 6;

/// A way to find a solution, or a shorter one.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Method {
    /// A beam straight for the goal.
    Direct,
    /// The same from some way along the incumbent.
    Branching,
    /// A narrow beam that seeks novelty, until there is any solution.
    Novelty,
    /// A plan for the goal pieces alone.
    Routing,
    /// A plan for the largest obstacles too.
    Planning,
    /// A beam along the incumbent.
    Shortening,
}

impl Method {
    pub const ALL: [Self; 6] =
        [Self::Direct, Self::Branching, Self::Novelty, Self::Routing, Self::Planning, Self::Shortening];

    pub fn technique(self) -> Technique {
        match self {
            Self::Direct => Technique::Direct,
            Self::Branching => Technique::Branching,
            Self::Novelty => Technique::Novelty,
            Self::Routing => Technique::Routing,
            Self::Planning => Technique::Planning,
            Self::Shortening => Technique::Shortening,
        }
    }
}

/// How a method has fared.
#[derive(Clone, Copy)]
pub struct Record {
    pub work: u64,
    /// The length of its best solution, once shortened. For shortening, of its last if that was a gain.
    pub best: Option<usize>,
    /// For a planner, whether the goal pieces have come no nearer for some time.
    pub is_stalled: bool,
    /// That of its next beam.
    pub width: usize,
    /// Whether it does not apply, or has nothing more to give.
    pub is_retired: bool,
}

pub struct Portfolio {
    records: [Record; 6],
    /// About how many moves a position has.
    pub branching: usize,
}

impl Portfolio {
    pub fn new(branching: usize, record: impl Fn(Method) -> Record) -> Self {
        Self { records: Method::ALL.map(record), branching }
    }

    pub fn record(&mut self, method: Method) -> &mut Record {
        &mut self.records[method as usize]
    }

    pub fn work(&self) -> u64 {
        self.records.iter().map(|record| record.work).sum()
    }

    /// `incumbent` is the length of the best solution so far.
    pub fn next(&self, incumbent: Option<usize>) -> Option<Method> {
        let lag = |method: Method| {
            let record = &self.records[method as usize];
            let share = if record.is_retired { 0 } else { self.share(method, incumbent) };
            Some((record.work.checked_div(share)?, method))
        };
        Method::ALL.into_iter().filter_map(lag).min_by_key(|&(lag, _)| lag).map(|(_, method)| method)
    }

    /// Methods that have done well on this board get more.
    fn share(&self, method: Method, incumbent: Option<usize>) -> u64 {
        let record = |method: Method| &self.records[method as usize];
        let Some(length) = incumbent else {
            let shares = match method {
                // The more moves a position has, the more of a direct beam goes to those that do not matter.
                Method::Direct => [(160 / self.branching as u64).max(1); 2],
                Method::Routing => [12, 2],
                Method::Novelty => [1, 4],
                Method::Planning => [0, 4],
                Method::Branching | Method::Shortening => [0, 0],
            };
            return shares[usize::from(record(Method::Routing).is_stalled)];
        };
        let competes = record(method).best.is_some_and(|best| best <= length + length / MARGIN);
        match (method, record(Method::Direct).best.is_some()) {
            (Method::Direct, true) => 18,
            (Method::Branching, true) => 14,
            (Method::Routing | Method::Planning, false) | (Method::Shortening, _) if competes => 12,
            (Method::Direct | Method::Shortening, _) => 6,
            (Method::Branching, false) => 3,
            (Method::Routing | Method::Planning, _) => 1,
            (Method::Novelty, _) => 0,
        }
    }
}
