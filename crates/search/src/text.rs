//! A search's figures and results in words. The command and the page share this, but it is not part of the stable API.

use std::time::Duration;

use bytesize::ByteSize;
use slidebox_core::Puzzle;
use slidebox_core::engine::Board;
pub use slidebox_core::text::{counted, grouped, length};

use crate::{Limit, Progress};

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

/// How far a search has come, in one line.
pub fn facts(progress: &Progress) -> String {
    let facts = [
        Some(counted(progress.positions, "position")),
        Some(rate(progress.positions, progress.elapsed)),
        Some(size(progress.memory)),
        (progress.disk > 0).then(|| format!("{} on disk", size(progress.disk))),
        Some(duration(progress.elapsed)),
        progress.lower_bound.map(|bound| match progress.best_length {
            Some(best) => format!("shortest {bound} to {best}"),
            None => format!("shortest at least {bound}"),
        }),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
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
