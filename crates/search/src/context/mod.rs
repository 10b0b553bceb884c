//! What every part of one search shares: its budgets, its clock, its threads and its peers.

mod budget;
mod machine;
mod monitor;
mod peers;
mod workers;

use std::sync::{Arc, OnceLock};

pub use budget::{Budget, Lease};
use monitor::Monitor;
use parking_lot::Mutex;
#[cfg(feature = "cluster")]
pub use peers::Letter;
pub use peers::{Facts, InTransit, Peers, Trouble};
pub use workers::Tickets;
use workers::Workers;

use crate::disk::Disk;
use crate::error::{Halt, Halting};
use crate::options::Options;
use crate::{Error, Limit, Progress, Stats};

pub struct Context<'a> {
    pub options: &'a Options<'a>,
    pub memory: Arc<Budget>,
    pub disk: Disk,
    pub monitor: Monitor,
    pub workers: Workers,
    peers: OnceLock<Box<dyn Peers>>,
}

impl<'a> Context<'a> {
    pub fn new(options: &'a Options<'a>) -> Self {
        Self {
            options,
            memory: Budget::for_memory(options.memory),
            disk: Disk::new(options),
            monitor: Monitor::new(),
            workers: Workers::new(options.threads),
            peers: OnceLock::new(),
        }
    }

    /// Enforces the time limit and cancellation, and reports progress. Call it every millisecond or so.
    pub fn poll(&self) -> Halting<()> {
        if self.options.cancel.is_cancelled() {
            return Err(Limit::Interrupt.into());
        }
        let elapsed = self.monitor.elapsed();
        if self.options.timeout.is_some_and(|timeout| elapsed >= timeout) {
            return Err(Limit::Time.into());
        }
        if let Some(Trouble { limit, cause }) = self.peers_trouble() {
            return Err(limit.map_or_else(|| Error::Cluster(cause.clone()).into(), Halt::Limit));
        }
        if let Some(observer) = &self.options.observer {
            self.monitor.report_if_due(|progress| {
                let (memory, disk, folder) =
                    (self.memory.used(), self.disk.budget.used(), self.disk.folder().map(Into::into));
                observer(&Progress { memory, disk, folder, ..progress });
            });
        }
        Ok(())
    }

    /// The result of `work` for each number below `count`, on as many threads as `positions` can keep busy.
    pub fn map<T: Send>(
        &self,
        count: usize,
        positions: u64,
        work: impl Fn(usize) -> Halting<T> + Sync,
    ) -> Halting<Vec<T>> {
        self.map_with(&mut vec![(); self.workers.wanted_for(positions)], count, |(), index| work(index))
    }

    /// As [`Self::map`], on each of `items`.
    pub fn map_mut<I: Send, T: Send>(
        &self,
        items: &mut [I],
        positions: u64,
        work: impl Fn(&mut I) -> Halting<T> + Sync,
    ) -> Halting<Vec<T>> {
        let items: Vec<_> = items.iter_mut().map(Mutex::new).collect();
        self.map(items.len(), positions, |index| work(&mut items[index].lock()))
    }

    /// As [`Self::map`], with a thread for each of `states`.
    pub fn map_with<S: Send, T: Send>(
        &self,
        states: &mut [S],
        count: usize,
        work: impl Fn(&mut S, usize) -> Halting<T> + Sync,
    ) -> Halting<Vec<T>> {
        let tickets = Tickets::new(count);
        let results: Vec<Mutex<Option<T>>> = (0..count).map(|_| Mutex::default()).collect();
        self.workers.run(states, |state| {
            while let Some(index) = tickets.take() {
                let result =
                    self.poll().and_then(|()| work(state, index)).inspect_err(|_| tickets.withdraw())?;
                *results[index].lock() = Some(result);
            }
            Ok(())
        })?;
        Ok(results.into_iter().filter_map(Mutex::into_inner).collect())
    }

    fn peers_trouble(&self) -> Option<&Trouble> {
        self.peers.get()?.trouble()
    }

    pub fn stats(&self) -> Stats {
        Stats {
            peak_memory: self.memory.peak(),
            peak_disk: self.disk.budget.peak(),
            folder: self.disk.folder().map(Into::into),
            fault: self
                .disk
                .fault()
                .or(self.peers_trouble().map(|trouble| &trouble.cause[..]))
                .map(Into::into),
            threads: self.workers.used(),
            ..self.monitor.stats()
        }
    }
}
