//! A stream of boards, each first given a [`Trial`], with results in the order of the input.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::{PoisonError, RwLock};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded, select};
use slidebox_search::Limit;
use slidebox_search::batch::Trial;
use slidebox_search::text::{counted, duration, grouped, rate};

use crate::args::{BoardArgs, EngineFlags};
use crate::input::{self, Board, Entries, Entry};
use crate::interrupt;
use crate::output::meter::Meter;
use crate::output::status::Status;
use crate::output::{Output, Transcript};

/// The boards that may be in hand at once, for each worker.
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

impl Batch<'_> {
    pub fn run(&self, entries: Entries, output: &mut Output) -> io::Result<Status> {
        let (workers, budget) = (self.engine.thread_count(), self.engine.budget());
        let workers = workers.min((budget / BUDGET_PER_WORKER).max(1) as usize);
        let (to_workers, work) = bounded(WINDOW * workers);
        let (to_printer, turns) = bounded(WINDOW * workers);
        // It is never joined, since it may be waiting for input when there is nothing more to print.
        thread::Builder::new().spawn(move || {
            for entry in entries {
                let (result, turn) = bounded(1);
                if to_printer.send(turn).is_err() || to_workers.send((entry, result)).is_err() {
                    break;
                }
            }
        })?;
        output.begin_table();
        let blank = output.recording();
        // Trials wait while a board has every thread, since it may be building the tables that they need.
        let machine = &RwLock::new(());
        let (work, blank) = (&work, &blank);
        interrupt::deferred(|| {
            thread::scope(|scope| {
                let (_printing, has_stopped) = bounded::<()>(0);
                for _ in 0..workers {
                    let has_stopped = has_stopped.clone();
                    thread::Builder::new().spawn_scoped(scope, move || {
                        self.try_boards(work, &has_stopped, blank, machine, (budget, workers));
                    })?;
                }
                self.print(&turns, machine, output)
            })
        })
    }

    fn try_boards(
        &self,
        work: &Receiver<(Entry, Sender<Tried>)>,
        has_stopped: &Receiver<()>,
        blank: &Output,
        machine: &RwLock<()>,
        (budget, workers): (u64, usize),
    ) {
        while let Some((entry, result)) =
            select! { recv(work) -> task => task.ok(), recv(has_stopped) -> _ => None }
        {
            let _share = machine.read().unwrap_or_else(PoisonError::into_inner);
            let (mut output, meter) = (
                blank.recording(),
                Meter::for_trial(Trial::new(budget, self.engine.cache.bytes(), workers, interrupt::cancel())),
            );
            let status = self.run_one(&entry, &mut output, &meter).ok();
            let status = status.filter(|&status| {
                status != Status::Limit(Limit::Memory) && meter.trial.as_ref().is_some_and(Trial::stands)
            });
            result.send((entry, status.map(|status| (status, output.into_transcript())))).ok();
        }
    }

    pub fn run_one(&self, entry: &Entry, output: &mut Output, meter: &Meter) -> io::Result<Status> {
        let board = entry.parse(&self.input.rules);
        output.note = board.as_ref().ok().and_then(|board| board.note.clone());
        match board {
            Ok(board) if meter.trial.is_some() => (self.job)(&board, output, meter),
            Ok(board) => interrupt::deferred(|| (self.job)(&board, output, meter)),
            Err(failure) => output.fail(&failure),
        }
    }

    fn print(
        &self,
        turns: &Receiver<Receiver<Tried>>,
        machine: &RwLock<()>,
        output: &mut Output,
    ) -> io::Result<Status> {
        let (meter, total) = (Meter::new(output.flags, self.engine), input::total_size(&self.input.boards));
        let (mut worst, mut tally, mut boards) = (Status::Complete, BTreeMap::new(), 0);
        while let Some((entry, tried)) = wait(turns).and_then(|turn| wait(&turn)) {
            let status = if let Some((status, transcript)) = tried {
                meter.print_above(transcript.has_diagnostics(), || output.play(&transcript))?;
                status
            } else {
                meter.clear();
                let _all = machine.write().unwrap_or_else(PoisonError::into_inner);
                self.run_one(&entry, output, &Meter::new(output.flags, self.engine))?
            };
            worst = worst.worst(status);
            *tally.entry(status.word()).or_insert(0_u64) += 1;
            boards += 1;
            meter.batch(boards, entry.offset, total);
        }
        meter.clear();
        if !output.flags.quiet {
            let (time, tally) =
                (meter.elapsed(), tally.iter().map(|(word, count)| format!("{} {word}", grouped(count))));
            let (count, rate) = (counted(boards, "board"), rate(boards, time));
            writeln!(
                io::stderr(),
                "{count} in {}, {rate}: {}",
                duration(time),
                tally.collect::<Vec<_>>().join(", ")
            )
            .ok();
        }
        Ok(if interrupt::was_requested() { Status::Limit(Limit::Interrupt) } else { worst })
    }
}

/// The next message, or `None` at the end or on a signal.
fn wait<T>(channel: &Receiver<T>) -> Option<T> {
    while !interrupt::was_requested() {
        match channel.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => {}
            result => return result.ok(),
        }
    }
    None
}
