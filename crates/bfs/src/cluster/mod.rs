//! Spreads one search over several processes, on timely dataflow.
//!
//! [`handshake`] opens the sockets, [`socket`] keeps their failures from timely, and [`dataflow`] carries the
//! messages. The rest of the crate sees only [`Peers`](crate::runtime::Peers).

mod dataflow;
mod handshake;
mod socket;

use std::time::Duration;

use self::dataflow::Dataflow;
use crate::Error;
use crate::error::Halting;
use crate::runtime::{Network, Stop, Transport};

/// The processes that share a search, and which of them this is. `Search::cluster` takes it.
///
/// They neither authenticate nor encrypt, so the network must be trusted.
#[derive(Clone, Debug)]
#[must_use]
pub struct Cluster {
    hosts: Vec<String>,
    rank: usize,
    timeout: Duration,
}

impl Cluster {
    /// The process that listens at `hosts[rank]`. Each host is a `host:port`, and all must list the same.
    pub fn new(hosts: impl IntoIterator<Item = impl Into<String>>, rank: usize) -> Self {
        Self { hosts: hosts.into_iter().map(Into::into).collect(), rank, timeout: Duration::from_secs(60) }
    }

    /// How long to wait for a process to arrive, or for one that has fallen silent. The default is a minute.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    fn name(&self, rank: usize) -> String {
        format!("rank {rank} ({})", self.hosts[rank])
    }
}

impl Network for Cluster {
    fn join(&self, stop: &Stop) -> Halting<Box<dyn Transport>> {
        let rank = self.rank;
        let count = self.hosts.len();
        if rank >= count {
            return Err(Error::Cluster(format!(
                "there is no rank {rank} among {count} hosts; ranks count from 0"
            ))
            .into());
        }
        let dataflow = Dataflow::start(self, handshake::connect(self, stop)?, stop.peer_failure.clone());
        Ok(Box::new(dataflow.map_err(|error| Error::Cluster(format!("cannot start the dataflow: {error}")))?))
    }
}
