//! The other processes of a search that is spread over several.
//!
//! They all run the same code, and meet at each call here in the same order. A lone process is a cluster of
//! one, for which every call gives back what it was given.

use std::mem;

use serde::Serialize;
use serde::de::DeserializeOwned;
use slidebox_core::engine::Key;

use super::Context;
use crate::error::{Halt, Halting};
use crate::spelling::{spell, unspell};
use crate::{Error, Limit};

/// What one process sends to another in one exchange, in parts that different workers can read.
pub type Letter = Vec<Vec<u8>>;

/// An exchange that has been begun, with this process's letter to itself.
#[must_use]
pub struct InTransit(Vec<Letter>);

/// Named facts that decide what a search does, such as the board and the metric.
pub type Facts = Vec<(String, String)>;

/// How another process has stopped the search.
pub struct Trouble {
    /// `None` for an error, which running again would not cure.
    pub limit: Option<Limit>,
    pub cause: String,
}

/// The connections to the other processes. Dropping it says goodbye to them.
pub trait Peers: Send + Sync {
    fn rank(&self) -> usize;
    fn count(&self) -> usize;
    /// What to call a process in a message.
    fn name(&self, rank: usize) -> String;
    fn send(&self, to: usize, letter: Letter);
    /// The next letter from a process, if one comes within a moment.
    fn receive(&self, from: usize) -> Option<Letter>;
    /// Why the search cannot go on, once any other process has stopped.
    fn trouble(&self) -> Option<&Trouble>;
    /// Makes the goodbye tell the others that this process has stopped, and why.
    fn blame(&self, halt: &Halt);
}

impl Context<'_> {
    /// Connects to the other processes, if there are any, and checks that they all have these facts.
    pub fn meet_peers(&self, facts: &Facts) -> Halting<()> {
        #[cfg(feature = "cluster")]
        if let Some(cluster) = &self.options.cluster {
            let peers = cluster.join(self)?;
            self.peers.get_or_init(|| Box::new(peers));
        }
        let Some(peers) = self.peers.get() else { return Ok(()) };
        self.monitor.note(format!("{} processes", peers.count()));
        let all = self.gather(facts.clone())?;
        for (rank, theirs) in all.iter().enumerate() {
            if let Some((name, _)) = all[0].iter().find(|fact| !theirs.contains(fact)) {
                return Err(Error::Cluster(format!(
                    "{} differs from rank 0 in its {name}",
                    peers.name(rank)
                ))
                .into());
            }
        }
        Ok(())
    }

    /// Passes on how the search has ended here, having told the other processes if that stops them too.
    pub fn tell_peers<T>(&self, result: Halting<T>) -> Halting<T> {
        result.inspect_err(|halt| self.peers.get().into_iter().for_each(|peers| peers.blame(halt)))
    }

    /// This process's number, from 0.
    pub fn rank(&self) -> usize {
        self.peers.get().map_or(0, |peers| peers.rank())
    }

    pub fn processes(&self) -> usize {
        self.peers.get().map_or(1, |peers| peers.count())
    }

    /// Sends each process its letter, by rank, without waiting for theirs.
    pub fn dispatch(&self, mut letters: Vec<Letter>) -> InTransit {
        if let Some(peers) = self.peers.get() {
            for rank in (0..peers.count()).filter(|&rank| rank != peers.rank()) {
                peers.send(rank, mem::take(&mut letters[rank]));
            }
        }
        InTransit(letters)
    }

    /// Waits for the letters that answer the earliest dispatch not yet collected, and lists them by rank.
    pub fn collect(&self, InTransit(mut letters): InTransit) -> Halting<Vec<Letter>> {
        let Some(peers) = self.peers.get() else { return Ok(letters) };
        for rank in (0..peers.count()).filter(|&rank| rank != peers.rank()) {
            letters[rank] = loop {
                match peers.receive(rank) {
                    Some(letter) => break letter,
                    None => self.poll()?,
                }
            };
        }
        Ok(letters)
    }

    /// Every process's `bytes`, by rank.
    fn gather_bytes(&self, bytes: Vec<u8>) -> Halting<impl Iterator<Item = Vec<u8>>> {
        let letters = self.collect(self.dispatch(vec![vec![bytes]; self.processes()]))?;
        Ok(letters.into_iter().map(|letter| letter.concat()))
    }

    /// Every process's `value`, by rank.
    pub fn gather<T: Serialize + DeserializeOwned>(&self, value: T) -> Halting<Vec<T>> {
        if self.processes() == 1 {
            return Ok(vec![value]);
        }
        let bytes = postcard::to_allocvec(&value).expect("plain data can be encoded");
        let values: Option<_> =
            self.gather_bytes(bytes)?.map(|bytes| postcard::from_bytes(&bytes).ok()).collect();
        values.ok_or_else(|| Error::Cluster("the processes are out of step".to_owned()).into())
    }

    /// Every process's `keys`, by rank.
    pub fn gather_keys<K: Key>(&self, keys: Vec<K>) -> Halting<Vec<Vec<K>>> {
        if self.processes() == 1 {
            return Ok(vec![keys]);
        }
        let mut bytes = Vec::new();
        spell(&keys, size_of::<K>(), &mut bytes);
        let decode = |bytes: Vec<u8>| {
            let mut keys = Vec::new();
            unspell(&bytes, size_of::<K>(), &mut keys);
            keys
        };
        Ok(self.gather_bytes(bytes)?.map(decode).collect())
    }

    /// The least `value` that any process has.
    pub fn least<T: Serialize + DeserializeOwned + Ord>(&self, value: Option<T>) -> Halting<Option<T>> {
        Ok(self.gather(value)?.into_iter().flatten().min())
    }
}
