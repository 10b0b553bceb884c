//! Ctrl-C. A search stops and reports what it knows. At any other time, such as while waiting for input,
//! there is nothing to report and the process just ends.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock};

use signal_hook::consts::SIGINT;
use signal_hook::flag;
use slidebox_search::{Cancel, Limit};

use crate::output::status::Status;

struct Flags {
    idle: Arc<AtomicBool>,
    pressed: Arc<AtomicBool>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags { idle: Arc::new(AtomicBool::new(true)), pressed: Arc::default() };
    let exit_code = Status::Limit(Limit::Interrupt).exit_code().into();
    // Where no handler can be set, Ctrl-C still ends the process, only without a report.
    flag::register_conditional_shutdown(SIGINT, exit_code, flags.idle.clone())
        .and_then(|_| flag::register(SIGINT, flags.pressed.clone()))
        .ok();
    flags
});

/// Runs `work` with Ctrl-C turned into a request to stop, which `work` must heed.
pub fn deferred<T>(work: impl FnOnce(Cancel) -> T) -> T {
    let was_idle = FLAGS.idle.swap(false, SeqCst);
    let result = work(Cancel::from(FLAGS.pressed.clone()));
    FLAGS.idle.store(was_idle, SeqCst);
    result
}

pub fn was_requested() -> bool {
    FLAGS.pressed.load(SeqCst)
}
