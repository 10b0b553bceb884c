//! Ctrl-C, SIGTERM and SIGHUP. Work in hand stops and reports what it knows. At any other time, such as while
//! waiting for input, there is nothing to report and the process just ends. So it does on a second signal.

use std::ffi::c_int;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64};
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;
use slidebox_search::Cancel;

/// `timeout` signals a job and then its whole group, so a signal this many milliseconds after the first is the same.
const ECHO: u64 = 50;

static BEGAN: LazyLock<Instant> = LazyLock::new(Instant::now);
static IS_IDLE: AtomicBool = AtomicBool::new(true);
/// The first signal, and when it came.
static SIGNAL: AtomicI32 = AtomicI32::new(0);
static RECEIVED_AT: AtomicU64 = AtomicU64::new(u64::MAX);
static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// Whether someone has pressed Ctrl-C at the terminal.
static WAS_TYPED: AtomicBool = AtomicBool::new(false);

/// Sets the handlers. Process 1 of a container ignores every signal that has none.
pub fn install() {
    LazyLock::force(&BEGAN);
    LazyLock::force(&REQUESTED);
    handle(SIGINT);
    handle(SIGTERM);
    #[cfg(unix)]
    {
        // SAFETY: Ignoring a signal runs no code. It gains the old disposition, which `nohup` has set, and it
        // turns a write past the limit on a file's size from the end of the process into an error.
        #[expect(unsafe_code)]
        let [on_hangup, _] =
            [libc::SIGHUP, libc::SIGXFSZ].map(|signal| unsafe { libc::signal(signal, libc::SIG_IGN) });
        if on_hangup != libc::SIG_IGN {
            handle(libc::SIGHUP);
        }
    }
}

#[cfg(unix)]
fn handle(signal: c_int) {
    let action = move |info: &libc::siginfo_t| {
        WAS_TYPED.fetch_or(signal == SIGINT && is_from_terminal(info), SeqCst);
        receive(signal);
    };
    // SAFETY: The action only reads the clock, uses atomics and ends the process, which a signal handler may do. It
    // gains telling a second signal from an echo while every thread is stuck, without a thread of its own.
    #[expect(unsafe_code)]
    drop(unsafe { signal_hook_registry::register_sigaction(signal, action) });
}

#[cfg(not(unix))]
fn handle(signal: c_int) {
    // SAFETY: As for Unix.
    #[expect(unsafe_code)]
    drop(unsafe { signal_hook_registry::register(signal, move || receive(signal)) });
}

#[cfg(target_os = "linux")]
fn is_from_terminal(info: &libc::siginfo_t) -> bool {
    info.si_code == libc::SI_KERNEL
}

#[cfg(all(unix, not(target_os = "linux")))]
fn is_from_terminal(info: &libc::siginfo_t) -> bool {
    // SAFETY: The sender is set for SIGINT, and is 0 if that is no process. There is no safe way to read it.
    #[expect(unsafe_code)]
    let sender = unsafe { info.si_pid() };
    sender == 0
}

fn receive(signal: c_int) {
    let now = BEGAN.elapsed().as_millis() as u64;
    let first = RECEIVED_AT.fetch_min(now, SeqCst);
    if now.saturating_sub(first) > ECHO || first == u64::MAX && IS_IDLE.load(SeqCst) {
        die_if_typed();
        low_level::exit(128 + signal);
    }
    SIGNAL.compare_exchange(0, signal, SeqCst, SeqCst).ok();
    REQUESTED.store(true, SeqCst);
}

/// A shell stops a loop or a script only if the command dies of the Ctrl-C. A program that sent the signal itself
/// expects an exit code, and so does the parent of process 1, which cannot die of its own signal.
pub fn die_if_typed() {
    if WAS_TYPED.load(SeqCst) && std::process::id() != 1 {
        low_level::emulate_default_handler(SIGINT).ok();
    }
}

/// Runs `work` with a signal turned into a request to stop, which `work` must heed.
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    let was_idle = IS_IDLE.swap(false, SeqCst);
    let result = work();
    IS_IDLE.store(was_idle, SeqCst);
    result
}

/// That request, for a search.
pub fn cancel() -> Cancel {
    Cancel::from(Arc::clone(&REQUESTED))
}

pub fn was_requested() -> bool {
    REQUESTED.load(SeqCst)
}

/// What a shell reports for a process that the signal ended.
pub fn exit_code() -> u8 {
    128 + SIGNAL.load(SeqCst) as u8
}
