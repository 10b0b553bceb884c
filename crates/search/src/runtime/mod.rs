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
