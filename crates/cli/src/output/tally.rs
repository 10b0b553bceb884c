//! How a batch is going, and how it went.

use std::collections::BTreeMap;
use std::io::{self, Write};

use slidebox_search::Limit;
use slidebox_search::text::{counted, duration, grouped, rate};

use super::Output;
use super::meter::Meter;
use super::status::Status;
use crate::interrupt;

pub struct Tally {
    pub meter: Meter,
    input_bytes: u64,
    boards: u64,
    by_status: BTreeMap<&'static str, u64>,
    worst: Status,
}

impl Tally {
    pub fn new(meter: Meter, input_bytes: u64) -> Self {
        Self { meter, input_bytes, boards: 0, by_status: BTreeMap::new(), worst: Status::Complete }
    }

    /// Counts a board that ends `offset` bytes into the input.
    pub fn add(&mut self, status: Status, offset: u64) {
        self.worst = self.worst.worst(status);
        *self.by_status.entry(status.word()).or_default() += 1;
        self.boards += 1;
        self.meter.batch(self.boards, offset, self.input_bytes);
    }

    /// Prints the summary, and gives the status of the whole.
    pub fn finish(&self, output: &Output) -> Status {
        self.meter.clear();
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
