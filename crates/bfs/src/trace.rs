//! How a search has gone so far, as the plain data from which its end is estimated. Times are in seconds.

/// What ends the work in hand.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Course {
    /// Nothing that can be foreseen.
    #[default]
    Unknown,
    /// The layers run out, or reach `max_depth`. Then the same positions are searched `passes_after` times more.
    Layers { max_depth: Option<usize>, passes_after: u32 },
    /// The lower bound meets the length of a solution.
    Bounds,
    /// It is the part of the whole between these two shares, and its one layer says how far it has come.
    Stage { from: f64, to: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimedLayer {
    pub size: u64,
    /// When its expansion began, on a clock that stops while tables are built.
    pub began: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub course: Course,
    /// By depth, up to the one being expanded. It is empty once a heuristic prunes them.
    pub layers: Vec<TimedLayer>,
    /// The time spent building tables.
    pub table_time: f64,
    /// About how many positions there are in all, where something other than the layers tells.
    pub sampled_total: Option<f64>,
    /// Each lower bound, after the time at which it was shown.
    pub lower_bounds: Vec<(f64, usize)>,
}
