//! What a search runs on and runs within: budgets, the stop condition, progress, threads and other processes.

mod budget;
mod machine;
mod monitor;
mod peers;
mod per_thread;
mod pipeline;
mod pool;
mod stop;
mod workers;

pub use budget::{Budget, Lease};
pub use machine::{default_memory, within_process_limits};
pub use monitor::Monitor;
pub use peers::{Exchange, Facts, Message, Network, Peers, Transport};
pub use per_thread::PerThread;
pub use pipeline::Pipeline;
pub use pool::Pool;
pub use stop::{Cancel, PeerFailure, Stop};
pub use workers::Workers;

/// What parallel work takes that keeps no layers, and so needs no disk.
#[derive(Clone, Copy)]
pub struct Runtime<'a> {
    pub memory: &'a Budget,
    pub stop: &'a Stop<'a>,
    pub workers: &'a Workers<'a>,
    pub monitor: &'a Monitor,
}
