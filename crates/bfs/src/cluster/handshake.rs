//! Opens a socket between every two processes. Timely could, but it would wait for ever, and print as it did.
//!
//! Each process calls those of lower rank. Both ends then send one line, whose form no version may change:
//! `slidebox VERSION rank RANK of COUNT`.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::thread;
use std::time::{Duration, Instant};

use super::Cluster;
use crate::error::Halting;
use crate::runtime::Stop;
use crate::{Error, Limit};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const LONGEST_GREETING: usize = 128;
const CALL_TIMEOUT: Duration = Duration::from_secs(1);
const PAUSE: Duration = Duration::from_millis(10);

struct Greeting {
    version: String,
    rank: usize,
    count: usize,
}

impl Greeting {
    /// `None` until the whole line has come. Nothing after it is consumed.
    fn read(mut socket: &TcpStream) -> io::Result<Option<Self>> {
        let mut line = [0; LONGEST_GREETING];
        let len = match socket.peek(&mut line) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(None),
            result => result?,
        };
        let stranger = || io::Error::other("something other than Slidebox answers there");
        let Some(end) = line[..len].iter().position(|&byte| byte == b'\n') else {
            return if (1..LONGEST_GREETING).contains(&len) { Ok(None) } else { Err(stranger()) };
        };
        socket.read_exact(&mut line[..=end])?;
        Self::parse(&String::from_utf8_lossy(&line[..end])).map(Some).ok_or_else(stranger)
    }

    fn parse(line: &str) -> Option<Self> {
        let ["slidebox", version, "rank", rank, "of", count] = line.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Self { version: version.to_owned(), rank: rank.parse().ok()?, count: count.parse().ok()? })
    }
}

struct Handshake<'a> {
    cluster: &'a Cluster,
    listener: TcpListener,
    /// The sockets whose greetings have yet to come, each with the rank that was called, if one was.
    ungreeted: Vec<(TcpStream, Option<usize>)>,
    /// By rank, each process that has arrived and its version.
    arrived: Vec<Option<(TcpStream, String)>>,
    /// By rank, why the last call failed.
    failures: Vec<Option<io::Error>>,
}

/// The socket of each rank but this one.
pub fn connect(cluster: &Cluster, stop: &Stop) -> Halting<Vec<Option<TcpStream>>> {
    let began = Instant::now();
    let mut handshake = Handshake::open(cluster)?;
    // The search's own time limit must not hide who is missing.
    let patience = stop.timeout.map_or(cluster.timeout, |timeout| timeout.min(cluster.timeout));
    while handshake.missing().next().is_some() && began.elapsed() < patience {
        if stop.cancel.is_cancelled() {
            return Err(Limit::Interrupt.into());
        }
        handshake.call_and_answer();
        thread::sleep(PAUSE);
        handshake.read_greetings()?;
    }
    Ok(handshake.close(patience)?)
}

impl<'a> Handshake<'a> {
    fn open(cluster: &'a Cluster) -> Result<Self, Error> {
        let address = &cluster.hosts[cluster.rank];
        let listener = TcpListener::bind(address)
            .and_then(|listener| listener.set_nonblocking(true).map(|()| listener))
            .map_err(|error| {
                Error::Cluster(format!("{} cannot listen there: {error}", cluster.name(cluster.rank)))
            })?;
        let (arrived, failures) = cluster.hosts.iter().map(|_| (None, None)).unzip();
        Ok(Self { cluster, listener, ungreeted: Vec::new(), arrived, failures })
    }

    fn missing(&self) -> impl Iterator<Item = usize> {
        (0..self.arrived.len()).filter(|&rank| rank != self.cluster.rank && self.arrived[rank].is_none())
    }

    fn call_and_answer(&mut self) {
        for rank in 0..self.cluster.rank {
            if self.arrived[rank].is_none() && self.ungreeted.iter().all(|&(_, called)| called != Some(rank))
            {
                match call(&self.cluster.hosts[rank]).and_then(|socket| self.greet(socket)) {
                    Ok(socket) => self.ungreeted.push((socket, Some(rank))),
                    Err(error) => self.failures[rank] = Some(error),
                }
            }
        }
        while let Ok(socket) = self.listener.accept().and_then(|(socket, _)| self.greet(socket)) {
            self.ungreeted.push((socket, None));
        }
    }

    fn greet(&self, mut socket: TcpStream) -> io::Result<TcpStream> {
        let Cluster { hosts, rank, .. } = self.cluster;
        socket.set_nodelay(true)?;
        socket.write_all(format!("slidebox {VERSION} rank {rank} of {}\n", hosts.len()).as_bytes())?;
        socket.set_nonblocking(true)?;
        Ok(socket)
    }

    fn read_greetings(&mut self) -> Result<(), Error> {
        for (socket, called) in std::mem::take(&mut self.ungreeted) {
            match (Greeting::read(&socket), called) {
                (Ok(Some(greeting)), _) => self.admit(socket, called, greeting)?,
                (Ok(None), _) => self.ungreeted.push((socket, called)),
                (Err(error), Some(rank)) => self.failures[rank] = Some(error),
                (Err(_), None) => {}
            }
        }
        Ok(())
    }

    fn admit(&mut self, socket: TcpStream, called: Option<usize>, greeting: Greeting) -> Result<(), Error> {
        let Greeting { version, rank, count } = greeting;
        let own_count = self.arrived.len();
        if count != own_count {
            return Err(Error::Cluster(format!(
                "rank {rank} lists {count} hosts, and this process lists {own_count}"
            )));
        }
        let is_expected =
            called.map_or((self.cluster.rank + 1..count).contains(&rank), |called| called == rank);
        if !is_expected || self.arrived[rank].is_some() {
            return Err(Error::Cluster(format!(
                "two processes have rank {rank}, or the lists of hosts differ"
            )));
        }
        self.arrived[rank] = Some((socket, version));
        Ok(())
    }

    /// Versions are compared only now, so that every process has heard from the one that differs.
    fn close(self, patience: Duration) -> Result<Vec<Option<TcpStream>>, Error> {
        for (rank, arrival) in self.arrived.iter().enumerate() {
            if let Some((_, version)) = arrival.as_ref().filter(|(_, version)| version != VERSION) {
                let name = self.cluster.name(rank);
                return Err(Error::Cluster(format!(
                    "{name} runs version {version}, and this process runs {VERSION}"
                )));
            }
        }
        let missing: Vec<_> = self.missing().map(|rank| self.cluster.name(rank)).collect();
        if !missing.is_empty() {
            let failure = self.missing().find_map(|rank| self.failures[rank].as_ref());
            let names = missing.join(" and ");
            let cause = failure.map_or(String::new(), |error| format!(": {error}"));
            return Err(Error::Cluster(format!("{names} did not arrive within {patience:?}{cause}")));
        }
        Ok(self.arrived.into_iter().map(|arrival| arrival.map(|(socket, _)| socket)).collect())
    }
}

fn call(host: &str) -> io::Result<TcpStream> {
    let mut result = Err(io::Error::other("the name has no address"));
    for address in host.to_socket_addrs()? {
        result = result.or_else(|_| TcpStream::connect_timeout(&address, CALL_TIMEOUT));
    }
    result
}
