//! Chooses the method that runs next: the one that is furthest behind its share of the work.

use crate::solve::beam::Arrival;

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
    Wandering,
    /// A plan for the goal pieces alone.
    Routing,
    /// A plan for the largest obstacles too.
    Planning,
    /// A beam along the incumbent.
    Shortening,
}

impl Method {
    pub const ALL: [Self; 6] =
        [Self::Direct, Self::Branching, Self::Wandering, Self::Routing, Self::Planning, Self::Shortening];
}

/// How a method has fared.
#[derive(Clone, Copy)]
pub struct Record {
    pub work: u64,
    /// The length of its best solution, once shortened. For shortening, of its last if that was a gain.
    pub best: Option<usize>,
    /// The fewest steps that it has left the goal pieces to go.
    pub nearest: u32,
    /// That of its next beam.
    pub width: usize,
    /// Whether it does not apply, or has nothing more to give.
    pub is_retired: bool,
}

impl Record {
    /// Takes note of a beam that set out from the start, and had one more to go than the goal pieces' steps.
    pub fn note(&mut self, arrival: &Arrival) {
        self.work += arrival.work;
        self.nearest = self.nearest.min(arrival.to_go.saturating_sub(1));
    }
}

pub struct Portfolio([Record; 6]);

impl Portfolio {
    pub fn new(record: impl Fn(Method) -> Record) -> Self {
        Self(Method::ALL.map(record))
    }

    pub fn record(&mut self, method: Method) -> &mut Record {
        &mut self.0[method as usize]
    }

    pub fn work(&self) -> u64 {
        self.0.iter().map(|record| record.work).sum()
    }

    /// `incumbent` is the length of the best solution so far.
    pub fn next(&self, incumbent: Option<usize>) -> Option<Method> {
        let lag = |method: Method| {
            let record = &self.0[method as usize];
            let share = if record.is_retired { 0 } else { self.share(method, incumbent) };
            Some((record.work.checked_div(share)?, method))
        };
        Method::ALL.into_iter().filter_map(lag).min_by_key(|&(lag, _)| lag).map(|(_, method)| method)
    }

    /// Methods that have done well on this board get more.
    fn share(&self, method: Method, incumbent: Option<usize>) -> u64 {
        let Some(length) = incumbent else {
            let nearest = self.0.iter().map(|record| record.nearest).min();
            let lead = if Some(self.0[method as usize].nearest) == nearest { 8 } else { 1 };
            return match method {
                Method::Direct | Method::Routing => 2 * lead,
                Method::Wandering | Method::Planning => lead,
                Method::Branching | Method::Shortening => 0,
            };
        };
        let competes = |method: Method| {
            self.0[method as usize].best.is_some_and(|best| best <= length + length / MARGIN)
        };
        match method {
            Method::Direct => {
                if self.0[method as usize].best.is_some() {
                    18
                } else {
                    6
                }
            }
            Method::Branching => {
                if self.0[Method::Direct as usize].best.is_some() {
                    14
                } else {
                    3
                }
            }
            Method::Wandering => 0,
            Method::Routing | Method::Planning => {
                if competes(method) && self.0[Method::Direct as usize].best.is_none() { 12 } else { 1 }
            }
            Method::Shortening => {
                if competes(method) {
                    12
                } else {
                    6
                }
            }
        }
    }
}
