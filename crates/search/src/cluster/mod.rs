//! Spreads one search over several processes, on timely dataflow.
//!
//! `meeting` opens the sockets, `line` keeps their failures from timely, and `courier` runs the dataflow that
//! carries letters. The rest of the crate sees only [`Peers`](crate::context::Peers).

mod courier;
mod line;
mod meeting;

use std::time::Duration;

use self::courier::Courier;
use crate::Error;
use crate::context::Context;
use crate::error::Halting;

/// The processes that share a search, and which of them this is. See [`Search::cluster`](crate::Search::cluster).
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

    pub(crate) fn join(&self, context: &Context) -> Halting<Courier> {
        let (rank, count) = (self.rank, self.hosts.len());
        if rank >= count {
            return Err(Error::Cluster(format!(
                "there is no rank {rank} among {count} hosts; ranks count from 0"
            ))
            .into());
        }
        let sockets = meeting::meet(context, self)?;
        Courier::start(self, sockets)
            .map_err(|error| Error::Cluster(format!("cannot start the dataflow: {error}")).into())
    }

    fn name(&self, rank: usize) -> String {
        format!("rank {rank} ({})", self.hosts[rank])
    }
}
