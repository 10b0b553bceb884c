//! A stream of boards, searched side by side, with results in the order of the input.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::time::Duration;
use std::{io, thread};

use crossbeam::channel::{self, Receiver, RecvTimeoutError};
use slidebox_search::HeuristicCache;
use slidebox_search::batch::{self, Jobs};

use crate::args::{BoardArgs, EngineFlags};
use crate::input::{self, Board, Entries, Entry};
use crate::interrupt;
use crate::output::failure::Failure;
use crate::output::meter::Meter;
use crate::output::status::Status;
use crate::output::tally::Tally;
use crate::output::{Output, Transcript};

/// The boards that may be read before they are needed.
const READ_AHEAD: usize = 256;
const POLL: Duration = Duration::from_millis(50);

pub type Job<'a> = &'a (dyn Fn(&Board, &mut Output, &Meter) -> io::Result<Status> + Sync);

pub struct Batch<'a> {
    pub input: &'a BoardArgs,
    pub engine: &'a EngineFlags,
    pub job: Job<'a>,
}

impl Batch<'_> {
    pub fn run(&self, entries: Entries, output: &mut Output) -> io::Result<Status> {
        let Self { input, engine, .. } = *self;
        let cache = engine.cache.get_or_init(HeuristicCache::new).clone();
        let searches = batch::Batch::new(engine.threads(), engine.budget(), cache);
        output.begin_table();
        let blank = output.recording();
        let meter = Meter::new(output.flags, engine);
        let tally = Tally::new(meter.for_board(None), input::total_size(&input.boards));
        let mut printer = Printer {
            batch: self,
            entries: read_ahead(entries)?,
            taken: VecDeque::new(),
            output,
            tally,
            printed: Ok(()),
        };
        let ran = interrupt::deferred(|| {
            searches.run(&mut printer, &|entry, seat| {
                let mut output = blank.recording();
                let status = self.run_one(entry, &mut output, &meter.for_board(Some(seat)))?;
                Ok((status, output.into_transcript()))
            })
        });
        let Printer { output, tally, printed, .. } = printer;
        printed?;
        match ran {
            Ok(()) => Ok(tally.finish(output)),
            Err(error) => output.fail(&Failure::new(error.to_string())),
        }
    }

    pub fn run_one(&self, entry: &Entry, output: &mut Output, meter: &Meter) -> io::Result<Status> {
        let board = entry.parse(&self.input.rules);
        (output.notes, output.pictured) = Default::default();
        if let Ok(board) = &board {
            board.introduce(output);
        }
        match board {
            Ok(board) if meter.seat.is_some() => (self.job)(&board, output, meter),
            Ok(board) => interrupt::deferred(|| (self.job)(&board, output, meter)),
            Err(failure) => output.fail(&failure),
        }
    }
}

/// Feeds a batch its boards, and prints their results.
struct Printer<'a> {
    batch: &'a Batch<'a>,
    entries: Receiver<Entry>,
    /// They are taken many at a time, or the reader would be woken for each.
    taken: VecDeque<Entry>,
    output: &'a mut Output,
    tally: Tally,
    printed: io::Result<()>,
}

type Recorded = io::Result<(Status, Transcript)>;

impl Jobs for Printer<'_> {
    type Job = Entry;
    type Result = Recorded;

    fn next(&mut self, may_wait: bool) -> Option<Entry> {
        if self.taken.is_empty() {
            self.taken.extend(self.entries.try_iter().take(READ_AHEAD));
        }
        while may_wait && self.taken.is_empty() && !interrupt::was_requested() {
            match self.entries.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) => {}
                result => return result.ok(),
            }
        }
        self.taken.pop_front().filter(|_| !interrupt::was_requested())
    }

    fn take(&mut self, entry: Entry, result: Option<Recorded>) -> ControlFlow<()> {
        self.printed = self.print(&entry, result);
        if self.printed.is_err() || interrupt::was_requested() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

impl Printer<'_> {
    /// Prints a result, or else searches again with all the memory.
    fn print(&mut self, entry: &Entry, result: Option<Recorded>) -> io::Result<()> {
        let Self { batch, output, tally, .. } = self;
        let status = if let Some((status, transcript)) = result.transpose()? {
            tally.meter.print_above(transcript.has_diagnostics(), || output.play(&transcript))?;
            status
        } else {
            tally.meter.clear();
            batch.run_one(entry, output, &tally.meter.for_board(None))?
        };
        let other_goals =
            || entry.parse(&batch.input.rules).map(|board| board.reachable_goals()).unwrap_or_default();
        tally.add(status, entry.offset, other_goals);
        Ok(())
    }
}

/// Reads on a thread of its own, which may wait for input for ever and so cannot be one of the pool's.
fn read_ahead(mut entries: Entries) -> io::Result<Receiver<Entry>> {
    let (sender, receiver) = channel::bounded(READ_AHEAD);
    thread::Builder::new().spawn(move || entries.try_for_each(|entry| sender.send(entry).ok()))?;
    Ok(receiver)
}
