//! When a proof will end.
//!
//! At the latest, its lower bound rises at its present pace until it meets the best solution. But that solution may be
//! far from the shortest, and a new table may lift the bound at a stroke, so a young proof often ends much sooner.

/// The pace is that of the bounds shown since the search was this many times younger.
const WINDOW: f64 = 16.0;
/// Beams often shorten the solution still, and stronger tables are yet to come, so this share of the gap is counted.
const GAP_SHARE: f64 = 0.7;
/// The last pass is still to be made when the bounds meet, and a pass that is late may be nearly over.
const LEAST_SHARE_LEFT: f64 = 0.15;

/// After about this many seconds, beams have settled and the cheap tables are built, so an early end is half as likely.
const SETTLING: f64 = 8.0;
/// The first moments of a proof say nothing, so it is taken to be this much older than it is.
const HEAD_START: f64 = 0.2;

/// The time within which it is as likely as not to end early. Each doubling of its age is one more chance of that, and
/// a better one the closer the bounds are.
pub fn seconds_to_early_end(lower_bound: usize, best_length: usize, now: f64) -> f64 {
    let chance = (lower_bound as f64 / best_length as f64).sqrt().min(0.95) * SETTLING / (SETTLING + now);
    let doublings = -1.0 / (1.0 - chance).log2();
    (now + HEAD_START) * doublings.abs().exp2() - now
}

/// Each rise of the bound multiplies the time by about the same factor. `lower_bounds` are as in a `Trace`.
pub fn seconds_at_pace(lower_bounds: &[(f64, usize)], best_length: usize, now: f64) -> Option<f64> {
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
