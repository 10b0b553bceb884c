//! When a proof's lower bound will meet its best solution.

/// The pace is that of the bounds shown since the search was this many times younger.
const WINDOW: f64 = 16.0;
/// Beams often shorten the solution still, and stronger tables are yet to come, so this share of the gap is counted.
const GAP_SHARE: f64 = 0.7;
/// The last pass is still to be made when the bounds meet, and a pass that is late may be nearly over.
const LEAST_SHARE_LEFT: f64 = 0.15;

/// Each rise of the bound multiplies the time by about the same factor. `lower_bounds` are as in a `Trace`.
pub fn seconds_left(lower_bounds: &[(f64, usize)], best_length: usize, now: f64) -> Option<f64> {
    let &(last_time, last) = lower_bounds.last()?;
    let in_window = lower_bounds.partition_point(|&(time, _)| time < last_time / WINDOW);
    let &(first_time, first) = lower_bounds[..lower_bounds.len() - 1].get(in_window.saturating_sub(1))?;
    let rise = (last - first) as f64;
    let growth = (last_time / first_time.max(last_time / WINDOW / 2.0)).ln() / rise;
    // The next bound comes no sooner than now.
    let next_time = (last_time * growth.exp()).max(now);
    let gap = best_length.saturating_sub(last + 1) as f64;
    let end = next_time * (growth * gap * GAP_SHARE).exp();
    Some((end - now).max(now * LEAST_SHARE_LEFT))
}
