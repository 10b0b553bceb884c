//! What a search cost.

use std::time::Duration;

use serde::Serialize;
use serde_json::{Map, Value, json};
use slidebox_search::Stats;
use slidebox_search::text::{counted, duration, rate, size};

use super::Output;
use crate::args::OutputFlags;

/// The fields that close a search's JSON record.
#[derive(Serialize)]
pub struct Cost {
    visited: u64,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<Value>,
}

impl Cost {
    pub fn new(stats: &Stats, flags: OutputFlags) -> Self {
        let details = || {
            let times =
                stats.times.iter().map(|(activity, time)| (activity.to_string(), time.as_secs_f64().into()));
            json!({
                "expanded": stats.expanded,
                "generated": stats.generated,
                "threads": stats.threads,
                "peak_memory": stats.peak_memory,
                "peak_disk": stats.peak_disk,
                "activities": times.collect::<Map<_, _>>(),
                "notes": stats.notes,
            })
        };
        Self {
            visited: stats.visited,
            seconds: stats.elapsed.as_secs_f64(),
            stats: flags.stats.then(details),
        }
    }

    pub fn elapsed(&self) -> Duration {
        Duration::from_secs_f64(self.seconds)
    }

    pub fn visited(&self) -> u64 {
        self.visited
    }
}

/// The table that `--stats` adds to text output, on standard error.
pub fn print(stats: &Stats, output: &mut Output) {
    if !output.flags.stats || output.flags.json {
        return;
    }
    let row = |name: &str, value: String| format!("{name:<20} {value}\n");
    let rate = rate(stats.visited, stats.elapsed);
    let mut table = row("visited", format!("{}, {rate}", counted(stats.visited, "position")));
    table +=
        &row("expanded", format!("{}, apart from tables and beams", counted(stats.expanded, "position")));
    let branching = stats.generated as f64 / stats.expanded.max(1) as f64;
    table += &row("generated", format!("{}, {branching:.1} for each", counted(stats.generated, "successor")));
    table += &row("time", format!("{} on {}", duration(stats.elapsed), counted(stats.threads, "thread")));
    for (activity, time) in &stats.times {
        let share = 100.0 * time.as_secs_f64() / stats.elapsed.as_secs_f64().max(1e-9);
        table += &row(&format!("  {activity}"), format!("{}, {share:.0}%", duration(*time)));
    }
    table += &row("peak memory", size(stats.peak_memory));
    if stats.peak_disk > 0 {
        table += &row("peak disk", size(stats.peak_disk));
    }
    table.extend(stats.notes.iter().map(|note| row("chose", note.clone())));
    output.remark(&format!("\n{table}"));
}
