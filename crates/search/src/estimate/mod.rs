//! Estimates when a search will end, by pure functions of how it has gone so far. No answer depends on them.
//!
//! The command shares this, but it is not part of the stable API.

mod bounds;
mod fraction;
mod layers;
#[cfg(test)]
mod recorded;

use std::time::Duration;

use slidebox_bfs::{Course, Trace};

pub use self::fraction::Fraction;
pub(crate) use self::layers::total_positions;
use crate::Progress;

/// Memory grows more slowly than time, since old layers are packed or dropped. This is about the most that saves.
const MEMORY_LAG: f64 = 16.0;

/// Fills in the estimates of `progress`, but for its fraction. The search may take `room` bytes of memory and disk.
pub fn foresee(progress: &mut Progress, trace: &Trace, timeout: Option<Duration>, room: u64) {
    let now = progress.elapsed.as_secs_f64();
    let by_layers = |max_depth| layers::forecast(trace, max_depth, now);
    let left = match trace.course {
        Course::Unknown => None,
        Course::Layers { max_depth, passes_after } => {
            let forecast = by_layers(max_depth);
            progress.max_depth = max_depth;
            progress.estimated_positions = forecast.filter(|_| passes_after == 0).map(|it| it.positions);
            forecast.map(|it| it.seconds_left + f64::from(passes_after) * (now + it.seconds_left))
        }
        Course::Bounds => match progress.best_length {
            Some(length) => bounds::seconds_at_pace(&trace.lower_bounds, length, now),
            // The goal is as likely to be at one of the positions that are left as at another.
            None => by_layers(None).map(|forecast| forecast.seconds_left / 2.0),
        },
        Course::Stage { from, to } => {
            let done = progress.layer_done as f64 / progress.layer_size.max(1) as f64;
            at_even_pace(progress.elapsed, from + (to - from) * done).map(|left| left.as_secs_f64())
        }
    };
    progress.time_to_answer = left.map(seconds);
    progress.time_left = match (trace.course, progress.lower_bound.zip(progress.best_length)) {
        // With a time limit, beams get most of the time until the proof is near its end.
        (Course::Bounds, Some((lower, best))) if timeout.is_none() => {
            let early = seconds(bounds::seconds_to_early_end(lower, best, now));
            progress.time_to_answer.map(|at_pace| at_pace.min(early))
        }
        _ => within(progress.time_to_answer, progress.elapsed, timeout),
    };

    progress.timeout = timeout;
    let growth = left.and(progress.time_left).map_or(0.0, |left| left.as_secs_f64() / now);
    let needed = (progress.memory + progress.disk) as f64 * growth / MEMORY_LAG;
    progress.outgrows_limits = needed > room as f64;
}

/// The time left for work of which `share` took `spent`.
pub fn at_even_pace(spent: Duration, share: f64) -> Option<Duration> {
    (share > 0.0).then(|| seconds(spent.as_secs_f64() * (1.0 - share).max(0.0) / share))
}

/// The sooner of `left` and the end of the time limit.
pub fn within(left: Option<Duration>, elapsed: Duration, timeout: Option<Duration>) -> Option<Duration> {
    let allowed = timeout.filter(|&timeout| timeout < Duration::MAX).map(|it| it.saturating_sub(elapsed));
    left.into_iter().chain(allowed).min()
}

/// That many seconds, or the longest time that there is.
pub fn seconds(count: f64) -> Duration {
    Duration::try_from_secs_f64(count).unwrap_or(Duration::MAX)
}
