//! A stream of boards, each first given a [`Trial`], with results in the order of the input.

use std::io;
use std::iter;
use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Duration;

use slidebox_search::batch::{InOrder, Trial};
use slidebox_search::{Cancel, HeuristicCache, Limit};

use crate::args::{BoardArgs, EngineFlags};
use crate::input::{self, Board, Entries, Entry};
use crate::interrupt;
use crate::output::meter::Meter;
use crate::output::status::Status;
use crate::output::tally::Tally;
use crate::output::{Output, Transcript};

/// The boards that may wait for a trial, and the results that may wait for an earlier one, for each worker.
const WINDOW: usize = 32;
/// The least of the budget that makes another worker worth having.
const BUDGET_PER_WORKER: u64 = 8 << 20;
const POLL: Duration = Duration::from_millis(50);

pub type Job<'a> = &'a (dyn Fn(&Board, &mut Output, &Meter) -> io::Result<Status> + Sync);

/// An entry, with its result unless the trial was cut short.
type Tried = (Entry, Option<(Status, Transcript)>);

pub struct Batch<'a> {
    pub input: &'a BoardArgs,
    pub engine: &'a EngineFlags,
    pub job: Job<'a>,
}

/// What the trials share out.
#[derive(Clone, Copy)]
struct Machine {
    budget: u64,
    workers: usize,
}

impl Batch<'_> {
    pub fn run(&self, entries: Entries, output: &mut Output) -> io::Result<Status> {
        let budget = self.engine.budget();
        let workers = self.engine.thread_count().min((budget / BUDGET_PER_WORKER).max(1) as usize);
        let mut entries = read_ahead(entries, WINDOW * workers)?;
        output.begin_table();
        let mut tally =
            Tally::new(Meter::new(output.flags, self.engine), input::total_size(&self.input.boards));
        interrupt::deferred(|| {
            loop {
                let held =
                    self.try_until_one_fails(&mut entries, Machine { budget, workers }, output, &mut tally)?;
                if held.is_empty() {
                    return Ok(tally.finish(output));
                }
                for tried in held.into_iter().take_while(|_| !interrupt::was_requested()) {
                    self.print(tried, output, &mut tally)?;
                }
            }
        })
    }

    /// Prints the results of trials up to the first that fails. It returns that one and those begun beside it.
    fn try_until_one_fails(
        &self,
        entries: &mut Receiver<Entry>,
        machine: Machine,
        output: &mut Output,
        tally: &mut Tally,
    ) -> io::Result<Vec<Tried>> {
        let end = &Cancel::new();
        let blank = output.recording();
        let run = |entry| {
            let result = self.try_one(&entry, blank.recording(), machine);
            if result.is_none() {
                end.cancel();
            }
            (entry, result)
        };
        let mut held = Vec::new();
        let mut printed = Ok(());
        let mut take = |tried: Tried| {
            if held.is_empty() && tried.1.is_some() {
                printed = self.print(tried, output, tally);
            } else {
                held.push(tried);
            }
            if printed.is_err() || interrupt::was_requested() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let mut jobs = until_ended(entries, end);
        let trials = InOrder::new(&mut jobs, &run, &mut take, WINDOW * machine.workers, end);
        thread::scope(|scope| {
            for _ in 1..machine.workers {
                thread::Builder::new().spawn_scoped(scope, || trials.work()).inspect_err(|_| end.cancel())?;
            }
            trials.work();
            io::Result::Ok(())
        })?;
        printed.map(|()| held)
    }

    fn try_one(&self, entry: &Entry, mut output: Output, machine: Machine) -> Option<(Status, Transcript)> {
        let cache = self.engine.cache.get_or_init(HeuristicCache::new);
        let trial = Trial::new(machine.budget, cache.bytes(), machine.workers, interrupt::cancel());
        let meter = Meter::for_trial(trial);
        let status = self.run_one(entry, &mut output, &meter).ok()?;
        let stands =
            status != Status::Limit(Limit::Memory) && meter.trial.as_ref().is_some_and(Trial::stands);
        stands.then(|| (status, output.into_transcript()))
    }

    pub fn run_one(&self, entry: &Entry, output: &mut Output, meter: &Meter) -> io::Result<Status> {
        let board = entry.parse(&self.input.rules);
        output.notes = board.as_ref().map(|board| board.notes.clone()).unwrap_or_default();
        match board {
            Ok(board) if meter.trial.is_some() => (self.job)(&board, output, meter),
            Ok(board) => interrupt::deferred(|| (self.job)(&board, output, meter)),
            Err(failure) => output.fail(&failure),
        }
    }

    /// Prints a trial's result, or else searches again with the whole machine.
    fn print(&self, (entry, result): Tried, output: &mut Output, tally: &mut Tally) -> io::Result<()> {
        let status = if let Some((status, transcript)) = result {
            tally.meter.print_above(transcript.has_diagnostics(), || output.play(&transcript))?;
            status
        } else {
            tally.meter.clear();
            self.run_one(&entry, output, &Meter::new(output.flags, self.engine))?
        };
        let other_goals =
            || entry.parse(&self.input.rules).map(|board| board.reachable_goals()).unwrap_or_default();
        tally.add(status, entry.offset, other_goals);
        Ok(())
    }
}

/// Reads on another thread, so that waiting for input can be given up.
fn read_ahead(mut entries: Entries, most: usize) -> io::Result<Receiver<Entry>> {
    let (sender, receiver) = sync_channel(most);
    // It is never joined, since it may be waiting for input when there is nothing more to print.
    thread::Builder::new().spawn(move || entries.try_for_each(|entry| sender.send(entry).ok()))?;
    Ok(receiver)
}

/// The entries that come before `end` or a signal. Only a unique borrow of a receiver can cross threads.
fn until_ended(entries: &mut Receiver<Entry>, end: &Cancel) -> impl Iterator<Item = Entry> + Send {
    iter::from_fn(move || {
        while !end.is_cancelled() && !interrupt::was_requested() {
            match entries.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) => {}
                result => return result.ok(),
            }
        }
        None
    })
}
