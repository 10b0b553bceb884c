//! The other processes of a search that is spread over several.
//!
//! They all run the same code, and reach each call here in the same order. A lone process is a cluster of
//! one, for which every call gives back what it was given.

use std::mem;
use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use slidebox_core::engine::{KeySlice, Keys};

use super::Stop;
use crate::Error;
use crate::error::{Halt, Halting};
use crate::key_bytes::{read_keys, write_keys};

/// What one process sends to another in one exchange, in parts that different workers can read.
#[derive(Clone, Default)]
pub struct Message(pub Vec<Vec<u8>>);

/// An all-to-all exchange that has been begun, with this process's message to itself.
#[must_use]
pub struct Exchange(Vec<Message>);

/// Named facts that decide what a search does, such as the board and the metric.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts(Vec<(String, String)>);

impl Facts {
    pub fn with(mut self, name: &str, fact: impl std::fmt::Display) -> Self {
        self.0.push((name.to_owned(), fact.to_string()));
        self
    }

    /// The name of the most telling of these that `others` lack.
    pub fn first_difference(&self, others: &Self) -> Option<&str> {
        let differing = self.0.iter().filter(|fact| !others.0.contains(fact)).map(|(name, _)| &name[..]);
        // Name the cause: only a solve has the board's goal, and the board decides how far a move can go.
        differing.min_by_key(|&name| match name {
            "command" => 0,
            "board" => 1,
            _ => 2,
        })
    }
}

/// A way to reach the other processes.
pub trait Network: Send + Sync {
    /// Connects to them all. If any of them later fails, `stop` hears of it.
    fn join(&self, stop: &Stop) -> Halting<Box<dyn Transport>>;
}

/// The connections to the other processes. Dropping it says goodbye to them.
pub trait Transport: Send + Sync {
    fn rank(&self) -> usize;
    fn count(&self) -> usize;
    /// What to call a process in an error.
    fn name(&self, rank: usize) -> String;
    fn send(&self, to: usize, message: Message);
    /// The next message from a process, if one comes within a moment.
    fn receive(&self, from: usize) -> Option<Message>;
    /// Makes the goodbye tell the others that this process has stopped, and why.
    fn abort(&self, halt: &Halt);
}

pub struct Peers<'a> {
    stop: &'a Stop<'a>,
    network: Option<&'a dyn Network>,
    transport: OnceLock<Box<dyn Transport>>,
}

impl<'a> Peers<'a> {
    pub fn new(network: Option<&'a dyn Network>, stop: &'a Stop<'a>) -> Self {
        Self { stop, network, transport: OnceLock::new() }
    }

    pub fn is_cluster(&self) -> bool {
        self.network.is_some()
    }

    /// Connects to the other processes, and checks that they all have these facts.
    pub fn join(&self, facts: Facts) -> Halting<()> {
        let Some(network) = self.network else { return Ok(()) };
        let transport = network.join(self.stop)?;
        let transport = self.transport.get_or_init(|| transport);
        let all = self.gather(facts)?;
        match (0..).zip(&all).find_map(|(rank, theirs)| Some((rank, all[0].first_difference(theirs)?))) {
            Some((rank, fact)) => {
                Err(Error::Cluster(format!("{} differs from rank 0 in its {fact}", transport.name(rank)))
                    .into())
            }
            None => Ok(()),
        }
    }

    /// Passes on how the search has ended here, having told the other processes if that stops them too.
    pub fn announce<T>(&self, result: Halting<T>) -> Halting<T> {
        result
            .inspect_err(|halt| self.transport.get().into_iter().for_each(|transport| transport.abort(halt)))
    }

    /// This process's number, from 0.
    pub fn rank(&self) -> usize {
        self.transport.get().map_or(0, |transport| transport.rank())
    }

    pub fn count(&self) -> usize {
        self.transport.get().map_or(1, |transport| transport.count())
    }

    fn others(&self) -> impl Iterator<Item = (usize, &dyn Transport)> {
        (0..self.count())
            .filter(|&rank| rank != self.rank())
            .filter_map(|rank| Some((rank, &**self.transport.get()?)))
    }

    /// Sends each process its message, by rank, without waiting for theirs.
    pub fn send(&self, mut messages: Vec<Message>) -> Exchange {
        self.others().for_each(|(rank, transport)| transport.send(rank, mem::take(&mut messages[rank])));
        Exchange(messages)
    }

    /// Waits for the messages of the earliest exchange not yet received, and lists them by rank.
    pub fn receive(&self, Exchange(mut messages): Exchange) -> Halting<Vec<Message>> {
        for (rank, transport) in self.others() {
            messages[rank] = loop {
                match transport.receive(rank) {
                    Some(message) => break message,
                    None => self.stop.poll()?,
                }
            };
        }
        Ok(messages)
    }

    /// Every process's `bytes`, by rank.
    fn gather_bytes(&self, bytes: Vec<u8>) -> Halting<impl Iterator<Item = Vec<u8>>> {
        let messages = self.receive(self.send(vec![Message(vec![bytes]); self.count()]))?;
        Ok(messages.into_iter().map(|message| message.0.concat()))
    }

    /// Every process's `value`, by rank.
    pub fn gather<T: Serialize + DeserializeOwned>(&self, value: T) -> Halting<Vec<T>> {
        if self.count() == 1 {
            return Ok(vec![value]);
        }
        let bytes = postcard::to_allocvec(&value).expect("plain data can be encoded");
        let values: Option<_> =
            self.gather_bytes(bytes)?.map(|bytes| postcard::from_bytes(&bytes).ok()).collect();
        values.ok_or_else(|| Error::Cluster("the processes are out of step".to_owned()).into())
    }

    /// Every process's `keys`, end to end.
    pub fn gather_keys(&self, keys: KeySlice) -> Halting<Keys> {
        let mut bytes = Vec::new();
        let mut all = Keys::new(keys.width());
        write_keys(keys, 8 * keys.width(), &mut bytes);
        self.gather_bytes(bytes)?.for_each(|bytes| read_keys(&bytes, 8 * keys.width(), &mut all));
        Ok(all)
    }

    /// The least `value` that any process has.
    pub fn least<T: Serialize + DeserializeOwned + Ord>(&self, value: Option<T>) -> Halting<Option<T>> {
        Ok(self.gather(value)?.into_iter().flatten().min())
    }
}
