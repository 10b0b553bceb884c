//! Keeps the running record from which progress and statistics are made. A search only ever writes to it.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;
use slidebox_core::Move;
use web_time::Instant;

use crate::{Activity, Course, Progress, Stats, TimedLayer, Trace};

/// In milliseconds.
const REPORT_INTERVAL: u64 = 50;

pub struct Monitor {
    began: Instant,
    record: Mutex<Record>,
    /// Every worker adds to this, so it has a cache line to itself.
    layer_done: CachePadded<AtomicU64>,
    /// Held during a report, so that reports never overlap and no worker waits for one.
    reporting: Mutex<()>,
    /// In milliseconds. Every poll reads it, and few write.
    next_report: CachePadded<AtomicU64>,
}

#[derive(Default)]
struct Record {
    progress: Progress,
    trace: Trace,
    activity_began: Duration,
    /// Present while the layers that are reported are those of a table or a beam, and not of the search itself.
    subsearch: Option<Activity>,
    times: Vec<(Activity, Duration)>,
    notes: Vec<String>,
    expanded: u64,
    generated: u64,
    obstruction: Option<&'static str>,
    fault: Option<String>,
}

impl Record {
    fn table_time(&self, now: Duration) -> Duration {
        let is_building = self.progress.activity == Activity::Preparing;
        let unfinished = is_building.then(|| now.saturating_sub(self.activity_began));
        let finished = self.times.iter().find(|(activity, _)| *activity == Activity::Preparing);
        finished.map(|&(_, time)| time).into_iter().chain(unfinished).sum()
    }
}

impl Default for Monitor {
    fn default() -> Self {
        Self::new()
    }
}

impl Monitor {
    pub fn new() -> Self {
        Self {
            began: Instant::now(),
            record: Mutex::default(),
            layer_done: CachePadded::default(),
            reporting: Mutex::default(),
            next_report: AtomicU64::new(REPORT_INTERVAL).into(),
        }
    }

    fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    /// Charges the time since the last switch to the activity that is ending.
    pub fn switch_to(&self, activity: Activity) {
        let mut record = self.record.lock();
        let now = self.elapsed();
        let activity = record.subsearch.unwrap_or(activity);
        let ended = std::mem::replace(&mut record.progress.activity, activity);
        let spent = now.saturating_sub(std::mem::replace(&mut record.activity_began, now));
        match record.times.iter_mut().find(|(known, _)| *known == ended) {
            Some((_, total)) => *total += spent,
            None => record.times.push((ended, spent)),
        }
    }

    /// Charges all of `work` to one activity, and takes no notes from it.
    pub fn during<T>(&self, activity: Activity, work: impl FnOnce() -> T) -> T {
        let outer = self.record.lock().subsearch.replace(activity);
        self.switch_to(activity);
        let result = work();
        self.record.lock().subsearch = outer;
        result
    }

    pub fn show_course(&self, course: Course) {
        self.record.lock().trace.course = course;
    }

    pub fn show_sampled_total(&self, positions: f64) {
        self.record.lock().trace.sampled_total = Some(positions);
    }

    /// `sizes` ends with the layer that is about to be expanded. Only the search's own are kept.
    pub fn show_layers(&self, sizes: &[u64]) {
        let mut record = self.record.lock();
        if record.subsearch.is_none() {
            let now = self.elapsed();
            let began = now.saturating_sub(record.table_time(now)).as_secs_f64();
            let layers = &mut record.trace.layers;
            layers.truncate(sizes.len().saturating_sub(1));
            layers.extend(sizes[layers.len()..].iter().map(|&size| TimedLayer { size, began }));
        }
    }

    pub fn show_lower_bound(&self, length: usize) {
        let mut record = self.record.lock();
        if record.progress.lower_bound.replace(length) != Some(length) {
            record.trace.lower_bounds.push((self.elapsed().as_secs_f64(), length));
        }
    }

    pub fn show_incumbent(&self, moves: &[Move]) {
        let progress = &mut self.record.lock().progress;
        progress.best_length = Some(moves.len());
        progress.best_moves = Some(moves.into());
    }

    pub fn show_obstruction(&self, reason: &'static str) {
        self.record.lock().obstruction = Some(reason);
    }

    pub fn show_fault(&self, cause: String) {
        self.record.lock().fault = Some(cause);
    }

    pub fn begin_layer(&self, depth: usize, size: u64) {
        self.layer_done.store(0, Relaxed);
        let progress = &mut self.record.lock().progress;
        progress.depth = depth;
        progress.layer_size = size;
    }

    pub fn add_done(&self, positions: u64) {
        self.layer_done.fetch_add(positions, Relaxed);
    }

    pub fn add_visited(&self, positions: u64) {
        self.record.lock().progress.positions += positions;
    }

    pub fn set_visited(&self, positions: u64) {
        self.record.lock().progress.positions = positions;
    }

    pub fn visited(&self) -> u64 {
        self.record.lock().progress.positions
    }

    /// It counts only those of the search itself.
    pub fn add_expansions(&self, expanded: u64, generated: u64) {
        let mut record = self.record.lock();
        if record.subsearch.is_none() {
            record.expanded += expanded;
            record.generated += generated;
        }
    }

    pub fn note(&self, note: impl Into<String>) {
        let mut record = self.record.lock();
        let note = note.into();
        if record.subsearch.is_none() && !record.notes.contains(&note) {
            record.notes.push(note);
        }
    }

    pub fn report_if_due(&self, report: impl FnOnce(Progress, &Trace)) {
        let elapsed = self.elapsed();
        let now = elapsed.as_millis() as u64;
        let is_due = || now >= self.next_report.load(Relaxed);
        if let Some(_turn) = is_due().then(|| self.reporting.try_lock()).flatten().filter(|_| is_due()) {
            self.next_report.store(now + REPORT_INTERVAL, Relaxed);
            let record = self.record.lock();
            let progress = record.progress.clone();
            let trace =
                Trace { table_time: record.table_time(elapsed).as_secs_f64(), ..record.trace.clone() };
            drop(record);
            let layer_done = self.layer_done.load(Relaxed).min(progress.layer_size);
            report(Progress { layer_done, elapsed, ..progress }, &trace);
        }
    }

    pub fn stats(&self) -> Stats {
        let activity = self.record.lock().progress.activity;
        self.switch_to(activity);
        let record = self.record.lock();
        Stats {
            visited: record.progress.positions,
            expanded: record.expanded,
            generated: record.generated,
            elapsed: record.activity_began,
            times: record.times.clone(),
            notes: record.notes.clone(),
            obstruction: record.obstruction,
            fault: record.fault.clone(),
            ..Stats::default()
        }
    }
}
