//! Progress bars. They cost nothing until the work has gone on long enough to want one.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use console::Term;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle, TermLike};
use slidebox_core::text::printable;
use slidebox_search::batch::Seat;
use slidebox_search::text::{counted, duration, facts, rate};
use slidebox_search::{Activity, Progress};

use crate::args::{EngineFlags, OutputFlags};

/// Work that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

/// For work whose end is known.
const BAR: &str = "{prefix:.bold} {wide_bar:.cyan/dim} {percent:>3}%\n{wide_msg}";
/// A search's end is not, and a bar for each layer would look like it.
const SPINNER: &str = "{spinner:.cyan} {prefix:.bold}\n{wide_msg}";

/// A bar on standard error that is wiped when dropped.
pub struct Meter {
    /// Present if the search that reports here is one of a batch.
    pub seat: Option<Seat>,
    enabled: bool,
    /// Whether it has yet to say where the layers that do not fit in memory go.
    owes_notice: AtomicBool,
    began: Instant,
    /// The levels that have been generated, and how many are wanted, if that is the work.
    levels: [AtomicU64; 2],
    bytes_on_disk: AtomicU64,
    bar: Mutex<Option<ProgressBar>>,
}

impl Meter {
    pub fn new(flags: OutputFlags, engine: &EngineFlags) -> Self {
        Self {
            seat: None,
            enabled: !flags.quiet && io::stderr().is_terminal(),
            owes_notice: (!flags.quiet && engine.work_dir.is_none()).into(),
            began: Instant::now(),
            levels: Default::default(),
            bytes_on_disk: AtomicU64::new(0),
            bar: Mutex::default(),
        }
    }

    /// A meter that shows nothing.
    pub fn seated(seat: &Seat) -> Self {
        let quiet = OutputFlags { quiet: true, ..OutputFlags::default() };
        Self { seat: Some(seat.clone()), ..Self::new(quiet, &EngineFlags::default()) }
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

    pub fn searching(&self, progress: &Progress) {
        self.bytes_on_disk.store(progress.disk, Relaxed);
        self.announce(progress.folder.as_deref());
        let [made, wanted] = self.levels.each_ref().map(|count| count.load(Relaxed));
        if wanted > 0 {
            return self.draw(Some((made, wanted)), || {
                (format!("{made} of {}", counted(wanted, "level")), facts(progress))
            });
        }
        self.draw(None, || (title(progress), facts(progress)));
    }

    /// From here on, a search's progress is in levels.
    pub fn expect_levels(&self, count: usize) {
        self.levels[1].store(count as u64, Relaxed);
    }

    pub fn add_level<T>(&self, print: impl FnOnce() -> T) -> T {
        self.levels[0].fetch_add(1, Relaxed);
        self.print_above(false, print)
    }

    pub fn listing(&self, done: u64, total: u64) {
        self.draw(Some((done, total)), || {
            let facts = format!("{} · {}", counted(done, "solution"), duration(self.elapsed()));
            ("listing".to_owned(), facts)
        });
    }

    /// `done` and `total` are bytes of input. The total may be 0, for not known.
    pub fn batch(&self, boards: u64, done: u64, total: u64) {
        self.draw((total > 0).then_some((done, total.max(done))), || {
            let facts = [counted(boards, "board"), rate(boards, self.elapsed()), duration(self.elapsed())];
            ("batch".to_owned(), facts.join(" · "))
        });
    }

    /// Runs `print` with the bar out of its way.
    pub fn print_above<T>(&self, has_diagnostics: bool, print: impl FnOnce() -> T) -> T {
        match &*self.bar() {
            Some(bar) if has_diagnostics || io::stdout().is_terminal() => bar.suspend(print),
            _ => print(),
        }
    }

    /// Takes the bar off the screen, so that a result can be printed. The next report brings it back.
    pub fn clear(&self) {
        self.bar().take();
    }

    /// `share` is what has been done, and out of how much.
    fn draw(&self, share: Option<(u64, u64)>, title_and_facts: impl FnOnce() -> (String, String)) {
        if !self.enabled || self.elapsed() < PATIENCE {
            return;
        }
        let (title, facts) = title_and_facts();
        let mut bar = self.bar();
        let bar = bar.get_or_insert_with(|| {
            let target = ProgressDrawTarget::term_like_with_hz(Box::new(Parked(Term::buffered_stderr())), 20);
            ProgressBar::with_draw_target(None, target).with_finish(ProgressFinish::AndClear)
        });
        let template = ProgressStyle::with_template(if share.is_some() { BAR } else { SPINNER });
        bar.set_style(template.expect("the template is valid").progress_chars("━╸─"));
        let (done, total) = share.unwrap_or_default();
        bar.set_message(facts);
        bar.set_prefix(title);
        bar.update(|state| {
            state.set_len(total);
            state.set_pos(done);
        });
    }

    fn bar(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn title(progress: &Progress) -> String {
    let doing = match progress.activity {
        Activity::Hunting => progress.activity.to_string(),
        activity => format!("depth {:<4} {activity}", progress.depth),
    };
    match progress.best_length {
        Some(length) => format!("{doing:<31} Ctrl-C prints the best so far, of length {length}"),
        None => doing,
    }
}

/// A terminal whose cursor rests at the left. At the right, the echo of Ctrl-C would wrap and strand a line.
#[derive(Debug)]
struct Parked(Term);

macro_rules! delegate {
    ($($method:ident($($argument:ident: $type:ty)?)),*) => {$(
        fn $method(&self $(, $argument: $type)?) -> io::Result<()> {
            self.0.$method($($argument)?)
        }
    )*};
}

impl TermLike for Parked {
    fn width(&self) -> u16 {
        self.0.size().1
    }

    fn flush(&self) -> io::Result<()> {
        self.0.write_str("\r")?;
        self.0.flush()
    }

    delegate!(move_cursor_up(n: usize), move_cursor_down(n: usize), move_cursor_right(n: usize));
    delegate!(move_cursor_left(n: usize), write_line(text: &str), write_str(text: &str), clear_line());
}
