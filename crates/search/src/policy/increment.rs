//! How far to raise the f-limit. Each pass reads all the layers again, so it should add enough to repay that, and
//! little enough not to overshoot far.

use std::ops::RangeInclusive;

/// The f-limit goes straight to the incumbent's length if that is within this many doublings of the search.
const DOUBLINGS_TO_INCUMBENT: f64 = 3.0;
/// No other pass should be expected to add more than this many times the search so far.
const MOST_GROWTH: f64 = 8.0;

#[derive(Default)]
pub struct Increment {
    size: usize,
    /// The f-limit and the size of the search at each call.
    history: Vec<(usize, u64)>,
}

impl Increment {
    /// The next f-limit, from the least f-value that is open up to the incumbent's length.
    pub fn raise(&mut self, f_limit: usize, range: RangeInclusive<usize>, visited: u64) -> usize {
        let before = self.history.last().map_or(0, |&(_, visited)| visited);
        // Whether a pass comes that adds nothing depends on which duplicates wait in the open list, and so on timing.
        if visited == before {
            return *range.start();
        }
        self.history.push((f_limit, visited));
        let added = visited - before;
        if added < before / 2 {
            self.size += 1 + self.size / 4;
        } else if added > 2 * before {
            self.size = self.size.div_ceil(2);
        }
        let growth = self.growth();
        let distance = range.end().abs_diff(f_limit) as f64;
        if let Some(growth) = growth.filter(|&it| it > 0.0) {
            let doublings = (MOST_GROWTH * visited as f64 / added as f64).log2();
            self.size = self.size.min((doublings / growth) as usize);
        }
        let is_near = added > visited / 8 && growth.is_some_and(|it| it * distance <= DOUBLINGS_TO_INCUMBENT);
        (if is_near { *range.end() } else { f_limit + self.size }).max(*range.start()).min(*range.end())
    }

    /// How often a pass doubles for each unit of the f-limit. The first pass under a stronger heuristic is small
    /// beside the one before, and beside the whole search, so this compares passes and takes the greater of two rates.
    fn growth(&self) -> Option<f64> {
        let &[a, b, c, d] = self.history.last_chunk()?;
        let passes = [(a, b), (b, c), (c, d)].map(|((from, before), (to, after))| {
            let from = from as f64;
            let to = to as f64;
            (from.midpoint(to), ((after - before + 1) as f64 / (to - from)).log2())
        });
        let rate =
            |pass: usize| (passes[pass + 1].1 - passes[pass].1) / (passes[pass + 1].0 - passes[pass].0);
        Some(rate(0).max(rate(1)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The f-limit that follows passes of these sizes, at f-limits 70, 72 and so on.
    fn after(passes: &[u64], incumbent: usize) -> usize {
        let mut increment = Increment::default();
        let mut visited = 0;
        let mut raised = 0;
        for (f_limit, added) in (70..).step_by(2).zip(passes) {
            visited += added;
            raised = increment.raise(f_limit, f_limit + 2..=incumbent, visited);
        }
        raised
    }

    #[test]
    fn slow_growth_goes_straight_to_the_incumbent() {
        assert_eq!(after(&[1000, 1200, 1450, 1750], 86), 86);
    }

    #[test]
    fn a_stronger_heuristic_is_not_taken_for_slow_growth() {
        assert!(after(&[20, 130, 800, 5000, 1200], 88) < 82);
        assert!(after(&[20, 130, 800, 5000, 200, 1200, 7500], 92) < 86);
    }
}
