//! When a search must end early.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use web_time::Instant;

use crate::error::{Halt, Halting};
use crate::{Error, Limit};

/// Stops a search from another thread. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A flag that has not been raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every search that holds this flag stop with [`Limit::Interrupt`].
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether the flag has been raised.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// For a flag that something else raises, such as a signal handler.
impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

/// How another process has stopped the search.
pub struct PeerFailure {
    /// `None` for an error, which running again would not cure.
    pub limit: Option<Limit>,
    pub cause: String,
}

/// The stop condition: cancellation, the time limit, or the failure of another process.
#[derive(Clone)]
pub struct Stop<'a> {
    pub cancel: Cancel,
    /// Ends one job of many, when its result is not wanted.
    dismissal: Option<Cancel>,
    pub timeout: Option<Duration>,
    pub peer_failure: Arc<OnceLock<PeerFailure>>,
    began: Instant,
    /// Polls are the regular chance to report progress.
    on_poll: &'a (dyn Fn() + Sync),
}

impl<'a> Stop<'a> {
    pub fn new(cancel: Cancel, timeout: Option<Duration>, on_poll: &'a (dyn Fn() + Sync)) -> Self {
        Self {
            cancel,
            dismissal: None,
            timeout,
            peer_failure: Arc::default(),
            began: Instant::now(),
            on_poll,
        }
    }

    /// The same condition, which `dismissal` also meets.
    pub fn or(&self, dismissal: Option<Cancel>) -> Self {
        Self { dismissal, ..self.clone() }
    }

    /// Whether less than one part in `parts` of the time has gone.
    pub fn is_early(&self, parts: u32) -> bool {
        self.timeout.is_none_or(|timeout| self.began.elapsed() < timeout / parts)
    }

    /// Fails if the search must end. Call it every millisecond or so.
    pub fn poll(&self) -> Halting<()> {
        if self.cancel.is_cancelled() || self.dismissal.as_ref().is_some_and(Cancel::is_cancelled) {
            return Err(Limit::Interrupt.into());
        }
        if self.timeout.is_some_and(|timeout| self.began.elapsed() >= timeout) {
            return Err(Limit::Time.into());
        }
        if let Some(PeerFailure { limit, cause }) = self.peer_failure.get() {
            return Err(limit.map_or_else(|| Error::Cluster(cause.clone()).into(), Halt::Limit));
        }
        (self.on_poll)();
        Ok(())
    }
}
