//! How far to raise the f-limit. Each pass reads all the layers again, so it should add enough to repay that, and
//! little enough not to overshoot far.

use std::ops::RangeInclusive;

/// The f-limit goes straight to the incumbent's length if that is within this many doublings of the search.
const DOUBLINGS_TO_INCUMBENT: f64 = 3.0;

#[derive(Default)]
pub struct Increment {
    size: usize,
    /// The f-limit and the size of the search at the last call.
    f_limit: usize,
    visited: u64,
}

impl Increment {
    /// The next f-limit, from the least f-value that is open up to the incumbent's length.
    pub fn raise(&mut self, f_limit: usize, range: RangeInclusive<usize>, visited: u64) -> usize {
        let added = visited - self.visited;
        if added < self.visited / 2 {
            self.size += 1 + self.size / 4;
        } else if added > 2 * self.visited {
            self.size = self.size.div_ceil(2);
        }
        let doublings = (visited as f64 / self.visited as f64).log2();
        let doublings_left =
            doublings * range.end().abs_diff(f_limit) as f64 / f_limit.abs_diff(self.f_limit) as f64;
        (self.f_limit, self.visited) = (f_limit, visited);
        let is_near = added > visited / 8 && doublings_left <= DOUBLINGS_TO_INCUMBENT;
        (if is_near { *range.end() } else { f_limit + self.size }).max(*range.start()).min(*range.end())
    }
}
