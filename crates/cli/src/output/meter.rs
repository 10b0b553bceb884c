//! The progress of a whole command, as a bar or as JSON. It costs nothing until the work has gone on for a while.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::json;
use slidebox_core::Metric;
use slidebox_core::text::printable;
use slidebox_search::Progress;
use slidebox_search::batch::Seat;
use slidebox_search::estimate::{Fraction, at_even_pace, within};
use slidebox_search::text::{counted, duration, facts, outlook, rate, rough_time, time_left};

use super::bar::Bar;
use crate::args::{EngineFlags, OutputFlags, ProgressForm};

/// Work that ends sooner than this shows no progress.
const PATIENCE: Duration = Duration::from_millis(300);
/// Searches report more often than this, so no more than one of their reports is passed over.
const INTERVAL: Duration = Duration::from_millis(80);

/// A job that is made of many items: boards, levels or solutions.
#[derive(Clone, Copy)]
pub struct Items {
    pub phase: &'static str,
    pub noun: &'static str,
    pub done: u64,
    /// The share of the job that is done, if its size is known.
    pub share: Option<f64>,
    pub timeout: Option<Duration>,
}

/// What the work on one board reports to.
pub struct Meter {
    /// Present if the search that reports here is one of a batch.
    pub seat: Option<Seat>,
    /// Whether it has yet to say where the layers that do not fit in memory go.
    owes_notice: AtomicBool,
    began: Instant,
    bytes_on_disk: AtomicU64,
    /// Absent if progress is not shown.
    display: Option<Arc<Mutex<Display>>>,
}

/// What all the meters of a command share.
struct Display {
    is_json: bool,
    began: Instant,
    next_due: Duration,
    /// The latest count, and when the first was taken.
    items: Option<(Items, Duration)>,
    /// Whether work of unknown length follows the search.
    has_sequel: bool,
    fraction: Fraction,
    bar: Option<Bar>,
}

impl Meter {
    pub fn new(flags: OutputFlags, engine: &EngineFlags) -> Self {
        let began = Instant::now();
        let is_shown = flags
            .progress
            .map_or_else(|| !flags.quiet && io::stderr().is_terminal(), |form| form != ProgressForm::None);
        let display = || Display {
            is_json: flags.progress == Some(ProgressForm::Json),
            began,
            next_due: PATIENCE,
            items: None,
            has_sequel: false,
            fraction: Fraction::default(),
            bar: None,
        };
        Self {
            seat: None,
            owes_notice: (!flags.quiet && engine.work_dir.is_none()).into(),
            began,
            bytes_on_disk: AtomicU64::new(0),
            display: is_shown.then(|| Arc::new(Mutex::new(display()))),
        }
    }

    /// A meter for one of the command's boards.
    pub fn for_board(&self, seat: Option<&Seat>) -> Self {
        Self {
            seat: seat.cloned(),
            owes_notice: (seat.is_none() && self.owes_notice.load(Relaxed)).into(),
            began: Instant::now(),
            bytes_on_disk: AtomicU64::new(0),
            display: self.display.clone(),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    /// The size of the search's files, at its last report.
    pub fn bytes_on_disk(&self) -> u64 {
        self.bytes_on_disk.load(Relaxed)
    }

    /// Says, once, that layers are going to this folder.
    pub fn announce(&self, folder: Option<&Path>) {
        if let Some(folder) = folder.filter(|_| self.owes_notice.swap(false, Relaxed)) {
            self.clear();
            let folder = printable(&folder.to_string_lossy());
            writeln!(io::stderr(), "Memory is full, so layers go to {folder} until the search ends.").ok();
        }
    }

    pub fn searching(&self, progress: &Progress, metric: Metric) {
        self.bytes_on_disk.store(progress.disk, Relaxed);
        self.announce(progress.folder.as_deref());
        if let Some(mut display) = self.display() {
            // Searches that run side by side would flicker.
            display.show_if_due(Some((progress, metric)).filter(|_| self.seat.is_none()));
        }
    }

    /// Says that the search is only the first part of the job.
    pub fn expect_sequel(&self) {
        if let Some(mut display) = self.display() {
            display.has_sequel = true;
        }
    }

    /// From here on, the job's progress is in these items, unless it is already in others.
    pub fn count(&self, items: Items) {
        if let Some(mut display) = self.display() {
            let now = display.began.elapsed();
            let (known, _) = display.items.get_or_insert((items, now));
            if known.noun == items.noun {
                *known = items;
            }
            display.show_if_due(None);
        }
    }

    /// Runs `print` with the bar out of its way.
    pub fn print_above<T>(&self, has_diagnostics: bool, print: impl FnOnce() -> T) -> T {
        // Printing may block, and searches must be able to report meanwhile.
        let bar = self.display().and_then(|display| display.bar.clone());
        match bar {
            Some(bar) if has_diagnostics || io::stdout().is_terminal() => bar.suspend(print),
            _ => print(),
        }
    }

    /// Takes the bar off the screen, so that a result can be printed. The next report brings it back.
    pub fn clear(&self) {
        if let Some(mut display) = self.display().filter(|_| self.seat.is_none()) {
            display.bar = None;
        }
    }

    fn display(&self) -> Option<MutexGuard<'_, Display>> {
        self.display.as_ref().map(|display| display.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Display {
    fn show_if_due(&mut self, search: Option<(&Progress, Metric)>) {
        let now = self.began.elapsed();
        if now < self.next_due {
            return;
        }
        self.next_due = now + INTERVAL;
        let progress = search.map(|(progress, _)| progress);
        let (phase, left, to_answer) = match (self.items, progress) {
            (Some((items, since)), _) => {
                let to_answer = items.share.and_then(|share| at_even_pace(now.saturating_sub(since), share));
                (items.phase, within(to_answer, now, items.timeout), to_answer)
            }
            (None, Some(progress)) => {
                let phase = if progress.lower_bound.is_some() { "solving" } else { "counting" };
                (phase, progress.time_left, progress.time_to_answer)
            }
            (None, None) => return,
        };
        let is_whole = self.items.is_some() || !self.has_sequel;
        let fraction = self.fraction.advance(now, left.filter(|_| is_whole));
        if self.is_json {
            let line = json!({
                "phase": phase,
                "seconds": now.as_secs_f64(),
                "fraction": fraction,
                "seconds_left": left.filter(|_| is_whole).map(|left| left.as_secs_f64()),
                "done": self.items.map(|(items, _)| items.done),
                "activity": progress.map(|it| it.activity.to_string()),
                "depth": progress.map(|it| it.depth),
                "positions": progress.map(|it| it.positions),
                "estimated_positions": progress.and_then(|it| it.estimated_positions).map(f64::round),
                "lower_bound": progress.and_then(|it| it.lower_bound),
                "best_length": progress.and_then(|it| it.best_length),
                "memory": progress.map(|it| it.memory),
            });
            return drop(io::stderr().write_all(format!("{line}\n").as_bytes()));
        }
        let timeout = self.items.map_or(progress.and_then(|it| it.timeout), |(items, _)| items.timeout);
        let words = match left {
            Some(left) if !is_whole && Some(left) == to_answer => {
                format!("at least {} left", rough_time(left))
            }
            Some(left) => time_left(left, to_answer, timeout.is_some()),
            None => String::new(),
        };
        let (facts, outlook) = self.lines(search, now);
        self.bar.get_or_insert_with(Bar::new).draw(phase, fraction, &words, &facts, &outlook);
    }

    /// The facts and the outlook that go under the bar.
    fn lines(&self, search: Option<(&Progress, Metric)>, now: Duration) -> (Vec<String>, Vec<String>) {
        if let Some((Items { done, noun, .. }, since)) = self.items {
            return (
                vec![counted(done, noun), rate(done, now.saturating_sub(since)), duration(now)],
                Vec::new(),
            );
        }
        let Some((progress, metric)) = search else { return Default::default() };
        let mut outlook = outlook(progress, metric);
        outlook.extend(progress.best_length.map(|_| "Ctrl-C prints this solution".to_owned()));
        (facts(progress), outlook)
    }
}
