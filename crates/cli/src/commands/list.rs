//! Writes a list of solutions as fast as it can be taken, in whole lines and constant memory.

use std::io;
use std::time::{Duration, Instant};

use slidebox_search::estimate::seconds;
use slidebox_search::text::{counted, grouped, magnitude, rough_time, size};
use slidebox_search::{Limit, Listing, Poll, Solutions};

use super::answer::{Answer, Moves};
use super::list_lines::Lines;
use crate::args::Directions;
use crate::output::Output;
use crate::output::meter::{Items, Meter};

/// Lines go out once they have this many bytes, or the first has waited this long.
const BLOCK_BYTES: usize = 64 << 10;
const BLOCK_TIME: Duration = Duration::from_millis(50);
/// A list longer than this says its size first, by the pace of so many lines.
const SHORT_LIST: u64 = 100;
const TRIAL_LINES: u64 = 2000;
/// One longer than this also says how to get less.
const HUGE_LIST: f64 = 1e6;

pub struct List<'a> {
    pub solutions: &'a Solutions,
    /// What every line says, but for its index and its moves.
    pub common: Answer<'a>,
    pub directions: Option<Directions>,
    /// The most lines that are wanted.
    pub wanted: u64,
    pub timeout: Option<Duration>,
}

impl List<'_> {
    /// Gives the limit that ended it early, if any, and how many lines went out.
    pub fn write(&self, output: &mut Output, meter: &Meter, watch: Poll) -> io::Result<(Option<Limit>, u64)> {
        let solution = self.solutions.first();
        let moves = Moves { list: solution.moves(), directions: self.directions };
        let first = Answer { index: Some(1), moves: Some(moves), ..self.common };
        let mut lines = Lines::new(&first, output)?;
        let total = self.total();
        if let Some(total) = total.filter(|&total| total > SHORT_LIST as f64 && !output.flags.quiet) {
            output.remark(&self.forecast(total, lines.clone()));
        }
        output.emit(&first)?;

        let listed = |done: u64| Items {
            phase: "listing",
            noun: "solution",
            done,
            share: total.map(|total| done as f64 / total),
            timeout: self.timeout,
        };
        meter.count(listed(1));
        let mut block = Block { text: String::new(), since: Instant::now(), written: Ok(()) };
        let mut listing = Listing::new(self.solutions, self.common.is_distinct);
        let mut done = 0;
        let mut stopped = None;
        while done < self.wanted && block.written.is_ok() {
            let mut poll = |bytes| {
                if block.is_due() {
                    block.flush(meter);
                    meter.count(listed(done));
                }
                watch(bytes)
            };
            let allowed = if done > 0 { poll(0) } else { Ok(()) };
            match allowed.and_then(|()| listing.advance(&mut poll)) {
                Ok(Some(kept)) => lines.follow(&listing, kept),
                Ok(None) => break,
                Err(limit) => {
                    stopped = Some(limit);
                    break;
                }
            }
            done += 1;
            if done > 1 {
                lines.write(done, &mut block.text);
            }
        }
        block.flush(meter);
        block.written.map(|()| (stopped, done.max(1)))
    }

    /// How many lines it will have, if that is known.
    fn total(&self) -> Option<f64> {
        let count: f64 = self.common.solutions?.parse().ok()?;
        Some(if self.wanted == u64::MAX { count } else { count.min(self.wanted as f64) })
    }

    /// The size of a list of `total` lines, in words.
    fn forecast(&self, total: f64, mut lines: Lines) -> String {
        let began = Instant::now();
        let mut listing = Listing::new(self.solutions, false);
        let mut line = String::new();
        let [mut made, mut bytes] = [0.0; 2];
        for _ in 0..TRIAL_LINES {
            let Ok(Some(kept)) = listing.advance(&mut |_| Ok(())) else { break };
            lines.follow(&listing, kept);
            line.clear();
            lines.write(total as u64 / 2, &mut line);
            made += 1.0;
            bytes += line.len() as f64;
        }
        let time = seconds(began.elapsed().as_secs_f64() * total / made);
        let bytes = bytes * total / made;
        let bytes = if bytes < u64::MAX as f64 { size(bytes as u64) } else { magnitude(bytes) + " bytes" };
        let count = match self.common.solutions {
            Some(count) if self.wanted == u64::MAX => counted(count, "solution"),
            _ => counted(total as u64, "solution"),
        };
        let time = if time < Duration::from_secs(1) {
            "under a second".to_owned()
        } else {
            format!("about {}", rough_time(time))
        };
        let mut text = format!("Listing {count}: about {bytes}, which takes {time}.\n");
        if total > HUGE_LIST && self.wanted == u64::MAX {
            text += "-n 10 gives the first ten.\n";
            if !self.common.is_distinct {
                let left = self.solutions.count_distinct_briefly().map_or("fewer".to_owned(), grouped);
                text.extend(["--distinct leaves ", &left, ", by taking reordered moves as one solution.\n"]);
            }
        }
        text
    }
}

/// Lines that have yet to go out.
struct Block {
    text: String,
    since: Instant,
    written: io::Result<()>,
}

impl Block {
    fn is_due(&self) -> bool {
        self.text.len() >= BLOCK_BYTES || self.since.elapsed() >= BLOCK_TIME
    }

    fn flush(&mut self, meter: &Meter) {
        if self.written.is_ok() && !self.text.is_empty() {
            self.written = meter.print_above(false, || Output::write_more(&self.text));
        }
        self.text.clear();
        self.since = Instant::now();
    }
}
