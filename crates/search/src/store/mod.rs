//! Where the layers of a breadth-first search live, and how each is made from the last.

mod adaptive;
mod dense;
pub mod disk;
mod filter;
mod open_list;
mod problem;
mod run;
pub mod sharded;
pub mod version1;

pub use self::adaptive::Adaptive;
use self::disk::Disk;
pub use self::filter::Filter;
pub use self::open_list::OpenList;
pub use self::problem::{Positions, Problem, Tally};
pub use self::run::{Run, Storage};
use crate::error::Halting;
use crate::runtime::{Budget, Monitor, Stop, Thresholds, Workers};
use crate::{Layers, Stats};

/// Takes keys, from any thread.
pub type Visitor<'a, K> = &'a (dyn Fn(&[K]) -> Halting<()> + Sync);
/// A filter, or none to keep every position.
pub type Pruning<'a, 'b, K> = Option<&'a mut (dyn Filter<K> + 'b)>;

/// The layers of one search. Every move can be undone, so a neighbour of layer `d` lies in layer `d - 1`, `d`
/// or `d + 1`, and only those are searched for duplicates.
pub trait Store<K> {
    /// Expands the `frontier` positions at `depth` that have not been expanded. Their new neighbours join the
    /// next layer, if `filter` admits them.
    fn expand(&mut self, depth: usize, frontier: u64, filter: Pruning<K>) -> Halting<Tally<K>>;

    /// Those of `keys` that lie in the layer at `depth`, without repeats.
    fn members(&self, depth: usize, keys: Vec<K>) -> Halting<Vec<K>>;

    /// Calls `visit`, from any thread, with all the keys of the layer at `depth`.
    fn each_batch(&self, depth: usize, visit: Visitor<K>) -> Halting<()>;

    /// The keys generated for each one expanded, or `None` while positions are numbered and no keys are made.
    fn branching(&self) -> Option<f64>;

    /// The layers as lists of keys, which is the form that can be saved. They stay in that form.
    fn key_layers(&mut self) -> Halting<&mut Vec<sharded::Layer<K>>>;
}

/// What it takes to run a level loop. Only code that starts one takes this; the rest takes the parts that it uses.
#[derive(Clone, Copy)]
pub struct Resources<'a> {
    pub memory: &'a Budget,
    pub disk: &'a Disk,
    pub stop: &'a Stop<'a>,
    pub workers: &'a Workers<'a>,
    pub monitor: &'a Monitor,
    pub layers: Layers,
    pub thresholds: Thresholds,
}

impl<'a> Resources<'a> {
    pub fn storage(self) -> Storage<'a> {
        Storage { memory: self.memory, disk: self.disk }
    }

    /// How much of them has been used.
    pub fn stats(self) -> Stats {
        let peer_failure = self.stop.peer_failure.get().map(|failure| &failure.cause[..]);
        Stats {
            peak_memory: self.memory.peak(),
            peak_disk: self.disk.budget.peak(),
            folder: self.disk.folder().map(Into::into),
            fault: self.disk.fault().or(peer_failure).map(Into::into),
            threads: self.workers.used(),
            ..self.monitor.stats()
        }
    }
}
