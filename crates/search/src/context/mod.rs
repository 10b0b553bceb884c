//! What every part of one search shares: its budgets, its clock and its threads.

mod budget;
mod machine;
mod monitor;
mod workers;

use std::sync::Arc;

pub use budget::{Budget, Lease};
use monitor::Monitor;
pub use workers::Tickets;
use workers::Workers;

use crate::error::Halting;
use crate::options::Options;
use crate::{Progress, Stats};

pub struct Context<'a> {
    pub options: &'a Options<'a>,
    pub memory: Arc<Budget>,
    pub monitor: Monitor,
    pub workers: Workers,
}

impl<'a> Context<'a> {
    pub fn new(options: &'a Options<'a>) -> Self {
        Self {
            options,
            memory: Budget::for_memory(options.memory),
            monitor: Monitor::new(),
            workers: Workers::new(options.threads),
        }
    }

    /// Enforces the time limit and cancellation, and reports progress. Call it every millisecond or so.
    pub fn poll(&self) -> Halting<()> {
        if self.options.cancel.is_cancelled() {
            return Err(crate::Limit::Interrupt.into());
        }
        let elapsed = self.monitor.elapsed();
        if self.options.timeout.is_some_and(|timeout| elapsed >= timeout) {
            return Err(crate::Limit::Time.into());
        }
        if let Some(observer) = &self.options.observer {
            self.monitor
                .report_if_due(|progress| observer(&Progress { memory: self.memory.used(), ..progress }));
        }
        Ok(())
    }

    pub fn stats(&self) -> Stats {
        Stats { peak_memory: self.memory.peak(), threads: self.workers.used(), ..self.monitor.stats() }
    }
}
