//! The share of a job's time that has passed, as a bar should show it.

use std::time::Duration;

/// While the bar is ahead of the estimate, it moves at this share of the pace that would fill it on time.
const CREEP: f64 = 0.15;

/// Follows a changing estimate, but never goes back and never stands still.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fraction {
    shown: Option<f64>,
    at: Duration,
}

impl Fraction {
    /// It is `None` until there has been an estimate. After that, the lack of one counts as being half way.
    pub fn advance(&mut self, elapsed: Duration, left: Option<Duration>) -> Option<f64> {
        let step = elapsed.saturating_sub(std::mem::replace(&mut self.at, elapsed)).as_secs_f64();
        let share_of_rest = |spent: f64, left: Duration| spent / (spent + left.as_secs_f64()).max(1e-9);
        let estimated = left.map(|left| share_of_rest(elapsed.as_secs_f64(), left));
        let pace = CREEP * share_of_rest(step, left.unwrap_or(elapsed));
        let crept = self.shown.map(|shown| shown + (1.0 - shown) * pace);
        self.shown = estimated.into_iter().chain(crept).reduce(f64::max);
        self.shown
    }
}
