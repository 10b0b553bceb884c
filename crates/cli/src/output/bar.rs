//! The progress bar on standard error.

use std::io;

use console::Term;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle, TermLike};

use super::terminal::wrapped;

const BAR: &str = "{prefix:.bold} {wide_bar:.cyan/dim} {percent:>3}% {msg}";
/// For work whose end cannot be foreseen.
const SPINNER: &str = "{spinner:.cyan} {prefix:.bold} {msg}";
const STEPS: u64 = 10_000;
/// Room for the words on the time left, so that the bar keeps its length as they change.
const TIME_WIDTH: usize = 21;

/// It is wiped when its last clone is dropped.
#[derive(Clone)]
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        let target = ProgressDrawTarget::term_like_with_hz(Box::new(Parked(Term::buffered_stderr())), 20);
        Self(ProgressBar::with_draw_target(Some(STEPS), target).with_finish(ProgressFinish::AndClear))
    }

    /// Under it go the `facts`, and then the `outlook` as a sentence.
    pub fn draw(
        &self,
        title: &'static str,
        fraction: Option<f64>,
        time_left: &str,
        facts: &[String],
        outlook: &[String],
    ) {
        let width = usize::from(Term::stderr().size().1).saturating_sub(1);
        let lines = lines(facts, " ·", width) + &lines(outlook, ";", width);
        let template = if fraction.is_some() { BAR } else { SPINNER };
        // The lines below are a field of their own, since a wide bar takes what its own line leaves.
        let style =
            ProgressStyle::with_template(&format!("{template}\n{{below}}")).expect("the template is valid");
        let below = move |_: &_, to: &mut dyn std::fmt::Write| _ = to.write_str(lines.trim_end());
        self.0.set_style(style.progress_chars("━╸─").with_key("below", below));
        self.0.set_message(format!("{time_left:<TIME_WIDTH$}"));
        self.0.set_prefix(title);
        // It is full only when the work is done.
        let steps = (fraction.unwrap_or(0.0).min(0.99) * STEPS as f64) as u64;
        self.0.update(|state| state.set_pos(steps));
    }

    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }
}

/// Clauses with a `mark` between them, in lines that break only there.
fn lines(clauses: &[String], mark: &str, width: usize) -> String {
    let marked =
        (1..).zip(clauses).map(|(nth, clause)| clause.clone() + if nth < clauses.len() { mark } else { "" });
    wrapped(marked, width)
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
