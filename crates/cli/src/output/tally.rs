//! How a batch is going, and how it went.

use std::collections::BTreeMap;
use std::io::{self, Write};

use slidebox_core::TileGoal;
use slidebox_search::Limit;
use slidebox_search::text::{counted, duration, grouped, rate};

use super::meter::{Items, Meter};
use super::status::Status;
use super::{Output, advice};
use crate::interrupt;

pub struct Tally {
    pub meter: Meter,
    input_bytes: u64,
    boards: u64,
    by_status: BTreeMap<&'static str, u64>,
    worst: Status,
    /// The other goals that every board so far can reach, if none of them can reach its own.
    other_goals: Option<Vec<TileGoal>>,
}

impl Tally {
    pub fn new(meter: Meter, input_bytes: u64) -> Self {
        meter.count(boards_done(0, 0, input_bytes));
        Self {
            meter,
            input_bytes,
            boards: 0,
            by_status: BTreeMap::new(),
            worst: Status::Complete,
            other_goals: None,
        }
    }

    /// Counts a board that ends `offset` bytes into the input, and that can reach `other_goals` but not its own.
    pub fn add(&mut self, status: Status, offset: u64, other_goals: impl FnOnce() -> Vec<TileGoal>) {
        let known = self.other_goals.take();
        let is_open = status == Status::Unsolvable && known.as_ref().is_none_or(|goals| !goals.is_empty());
        let mut goals = if is_open { other_goals() } else { Vec::new() };
        goals.retain(|goal| known.as_ref().is_none_or(|known| known.contains(goal)));
        self.other_goals = Some(goals);
        self.worst = self.worst.worst(status);
        *self.by_status.entry(status.word()).or_default() += 1;
        self.boards += 1;
        self.meter.count(boards_done(self.boards, offset, self.input_bytes));
    }

    /// Prints the summary, and gives the status of the whole.
    pub fn finish(&self, output: &mut Output) -> Status {
        self.meter.clear();
        if let Some(goals) = self.other_goals.as_ref().filter(|goals| !goals.is_empty()) {
            output.settle_tile_goal(&advice::goals_of_list(goals));
        }
        if !output.flags.quiet {
            let time = self.meter.elapsed();
            let boards = counted(self.boards, "board");
            let rate = rate(self.boards, time);
            let counts: Vec<_> =
                self.by_status.iter().map(|(word, count)| format!("{} {word}", grouped(count))).collect();
            writeln!(io::stderr(), "{boards} in {}, {rate}: {}", duration(time), counts.join(", ")).ok();
        }
        if interrupt::was_requested() { Status::Limit(Limit::Interrupt) } else { self.worst }
    }
}

/// So many boards, which end `offset` bytes into an input of `input_bytes`, or of 0 if its size is not known.
pub fn boards_done(done: u64, offset: u64, input_bytes: u64) -> Items {
    let share = (input_bytes > 0).then(|| offset as f64 / input_bytes as f64);
    Items { phase: "batch", noun: "board", done, share, timeout: None }
}
