//! What a search runs on and runs within: budgets, the stop condition, progress, threads and other processes.

mod budget;
mod machine;
mod monitor;
mod peers;
mod stop;
mod workers;

pub use budget::{Budget, Lease};
pub use machine::{default_memory, within_process_limits};
pub use monitor::Monitor;
#[cfg(feature = "cluster")]
pub use peers::Transport;
pub use peers::{Exchange, Facts, Message, Network, Peers};
#[cfg(feature = "cluster")]
pub use stop::PeerFailure;
pub use stop::{Cancel, Stop};
pub use workers::{WorkQueue, Workers};

/// The sizes at which a search takes up the methods that only pay on large ones.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Thresholds {
    #[default]
    Normal,
    /// So low that tests reach those methods with small boards.
    Lowered,
}

impl Thresholds {
    pub fn of(self, normal: u64) -> u64 {
        if self == Self::Lowered { (normal >> 14).max(8) } else { normal }
    }
}
