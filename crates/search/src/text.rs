//! A search's figures and results in words. The command and the page share this, but it is not part of the stable API.

use std::time::Duration;

use bytesize::ByteSize;
use slidebox_core::engine::Board;
pub use slidebox_core::text::{counted, grouped, length};
use slidebox_core::{Metric, Puzzle};

use crate::{Activity, Limit, Progress};

/// A solution's length, and what is known of it.
pub fn claim(is_optimal: bool, length: &str) -> String {
    format!("{length}, {}", if is_optimal { "the fewest possible" } else { "not proven shortest" })
}

/// Why a search stopped, as a phrase.
pub fn stop_reason(limit: Limit) -> String {
    match limit {
        Limit::Interrupt => "interrupted".to_owned(),
        Limit::Peer => "stopped by another process".to_owned(),
        Limit::Width => "the beam found no solution, which does not show that there is none".to_owned(),
        Limit::Effort => "many attempts in a row found nothing new".to_owned(),
        _ => format!("stopped at the {limit} limit"),
    }
}

/// Why a puzzle has no solution, where that takes no search to see.
pub fn obstruction(puzzle: &Puzzle) -> Option<String> {
    crate::proof::at_start::obstruction(&Board::new(puzzle))
}

/// A search that would take this long is not worth waiting for without being told.
const HOPELESS: Duration = Duration::from_secs(3600);
/// Before this, solutions are too poor and the pace too uneven to say so.
const FIRST_VERDICT: Duration = Duration::from_secs(3);

/// What a search is doing and how far it has come, the most telling first.
pub fn facts(progress: &Progress) -> Vec<String> {
    let &Progress { activity, depth, positions, elapsed, layer_done, layer_size, .. } = progress;
    let has_layer = layer_size > 0 && activity != Activity::Hunting;
    let last = progress.max_depth.map(|last| format!(" of {last}")).unwrap_or_default();
    let done = 100 * layer_done / layer_size.max(1);
    let bounds = progress.lower_bound.map(|bound| match progress.best_length {
        Some(best) => format!("shortest {bound} to {best}"),
        None => format!("shortest at least {bound}"),
    });
    let facts = [
        bounds,
        (has_layer && depth > 0).then(|| format!("depth {depth}{last}")),
        Some(if has_layer { format!("{activity} {done}%") } else { activity.to_string() }),
        Some(match progress.estimated_positions {
            Some(total) => format!("{} of about {} positions", grouped(positions), magnitude(total)),
            None => counted(positions, "position"),
        }),
        Some(rate(positions, elapsed)),
        Some(size(progress.memory)),
        (progress.disk > 0).then(|| format!("{} on disk", size(progress.disk))),
        Some(duration(elapsed)),
    ];
    facts.into_iter().flatten().collect()
}

/// What someone who is waiting should know: the best solution so far, and whether the end is out of reach.
pub fn outlook(progress: &Progress, metric: Metric) -> Vec<String> {
    let work = if progress.lower_bound.is_some() { "a proof" } else { "finishing" };
    let hopeless =
        progress.time_to_answer.filter(|&time| time >= HOPELESS && progress.elapsed >= FIRST_VERDICT);
    let clauses = [
        progress.best_length.map(|best| format!("{} so far", length(best, metric))),
        hopeless.map(|time| format!("at this pace {work} would take {}", order_of_time(time))),
        (progress.outgrows_limits && progress.elapsed >= FIRST_VERDICT)
            .then(|| "memory and disk are likely to run out".to_owned()),
    ];
    clauses.into_iter().flatten().collect()
}

/// As in `about 40 s left`. Work that would take longer at its pace is cut short by a timeout, or else may end early.
pub fn time_left(left: Duration, to_answer: Option<Duration>, has_timeout: bool) -> String {
    let is_sooner = to_answer.is_none_or(|to_answer| left < to_answer);
    match left {
        _ if is_sooner && has_timeout => format!("at most {} left", rough_time(left)),
        _ if left >= HOPELESS => format!("{} left", order_of_time(left)),
        _ if is_sooner => format!("at least {} left", rough_time(left)),
        _ => format!("about {} left", rough_time(left)),
    }
}

/// All that an estimate so far ahead can say.
fn order_of_time(time: Duration) -> &'static str {
    match time.as_secs() / 3600 {
        0..48 => "hours",
        48..1440 => "days",
        1440..17_520 => "months",
        _ => "years",
    }
}

/// A time to the nearest whole unit, as suits an estimate.
///
/// ```
/// let rough = |seconds| slidebox_search::text::rough_time(std::time::Duration::from_secs(seconds));
/// assert_eq!([0, 40, 170, 11_000, 200_000].map(rough), ["1 s", "40 s", "3 min", "3 hours", "2 days"]);
/// ```
pub fn rough_time(time: Duration) -> String {
    let units = [(1.0, "s"), (60.0, "min"), (3600.0, "hours"), (86_400.0, "days"), (31_557_600.0, "years")];
    let seconds = time.as_secs_f64();
    let (unit, name) = units.into_iter().rfind(|&(unit, _)| seconds >= 1.5 * unit).unwrap_or(units[0]);
    format!("{} {name}", magnitude((seconds / unit).max(1.0)))
}

/// A number to two figures, as suits an estimate.
///
/// ```
/// let words = [7.2, 25_955.0, 972e6, 1.04e13, 3e25].map(slidebox_search::text::magnitude);
/// assert_eq!(words, ["7", "26,000", "970 million", "10 trillion", "3.0e25"]);
/// ```
pub fn magnitude(number: f64) -> String {
    let rounded: f64 = format!("{number:.1e}").parse().unwrap_or(number);
    match rounded {
        ..1e6 => grouped(rounded.round() as u64),
        ..1e9 => format!("{} million", rounded / 1e6),
        ..1e12 => format!("{} billion", rounded / 1e9),
        ..1e15 => format!("{} trillion", rounded / 1e12),
        _ => format!("{rounded:.1e}"),
    }
}

/// As in `1.4 GB`.
pub fn size(bytes: u64) -> String {
    ByteSize(bytes).display().si().to_string()
}

/// As in `2.6 ms`.
pub fn duration(time: Duration) -> String {
    match time.as_secs() {
        0 => format!("{:.1} ms", time.as_secs_f64() * 1e3),
        1..100 => format!("{:.1} s", time.as_secs_f64()),
        seconds => format!("{} min {} s", seconds / 60, seconds % 60),
    }
}

/// So many a second, or in a minute or an hour if that is slow.
///
/// ```
/// let rate = |count| slidebox_search::text::rate(count, std::time::Duration::from_secs(1));
/// assert_eq!([7, 1_490, 52_000, 4_200_000].map(rate), ["7/s", "1,490/s", "52k/s", "4.2M/s"]);
/// assert_eq!(slidebox_search::text::rate(1, std::time::Duration::from_secs(5)), "12/min");
/// ```
pub fn rate(count: u64, time: Duration) -> String {
    match count as f64 / time.as_secs_f64().max(1e-6) {
        rate @ 1e6.. => format!("{:.1}M/s", rate / 1e6),
        rate @ 1e4.. => format!("{:.0}k/s", rate / 1e3),
        rate @ (0.0 | 2.0..) => format!("{}/s", grouped(rate.round() as u64)),
        rate @ 0.03.. => format!("{:.0}/min", rate * 60.0),
        rate => format!("{:.1}/h", rate * 3600.0),
    }
}
