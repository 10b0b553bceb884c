//! Where the layers of a breadth-first search live, and how each is made from the last.

mod dense;
pub mod disk;
mod filter;
mod layers;
mod open_list;
mod predecessors;
mod problem;
mod run;
mod saving;
mod sharded;
pub mod version1;

use slidebox_core::engine::KeySlice;

use self::disk::Disk;
pub use self::filter::Filter;
pub use self::layers::Store;
pub use self::open_list::{DEAD_END, FLimit, HValues};
pub use self::predecessors::Predecessors;
pub use self::problem::{Positions, Problem, Tally};
use self::run::{Run, Storage};
pub use self::sharded::{KeySet, Partition, Wanted};
use crate::error::Halting;
use crate::runtime::{Budget, Monitor, Runtime, Stop, Workers};
use crate::{Settings, Stats};

/// Takes keys, from any thread.
pub type Visitor<'a> = &'a (dyn Fn(KeySlice) -> Halting<()> + Sync);

/// What it takes to run a level loop. Only code that starts one takes this; the rest takes the parts that it uses.
#[derive(Clone, Copy)]
pub struct Resources<'a> {
    pub memory: &'a Budget,
    pub disk: &'a Disk,
    pub stop: &'a Stop<'a>,
    pub workers: &'a Workers<'a>,
    pub monitor: &'a Monitor,
    pub settings: &'a Settings,
}

impl<'a> Resources<'a> {
    pub fn runtime(self) -> Runtime<'a> {
        let Self { memory, stop, workers, monitor, .. } = self;
        Runtime { memory, stop, workers, monitor }
    }

    fn storage(self) -> Storage<'a> {
        Storage { memory: self.memory, disk: self.disk }
    }

    /// How much of them has been used.
    pub fn stats(self) -> Stats {
        let peer_failure = self.stop.peer_failure.get().map(|failure| &failure.cause[..]);
        let stats = self.monitor.stats();
        Stats {
            peak_memory: self.memory.peak(),
            peak_disk: self.disk.budget.peak(),
            folder: self.disk.folder().map(Into::into),
            fault: self.disk.fault().or(peer_failure).or(stats.fault.as_deref()).map(Into::into),
            threads: self.workers.used(),
            ..stats
        }
    }
}
