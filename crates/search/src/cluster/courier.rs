//! A thread that runs this process's timely worker, whose one dataflow takes each envelope to its rank.
//!
//! It runs beside the search, so heartbeats go out and farewells are heard however long a layer takes.

use std::io::{self, ErrorKind};
use std::net::TcpStream;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, TryRecvError, channel};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use timely::WorkerConfig;
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::{Allocator, Hooks};
use timely::dataflow::channels::pact::Exchange;
use timely::dataflow::operators::{Input, Operator};
use timely::worker::Worker;

use super::Cluster;
use super::line::Line;
use crate::Limit;
use crate::context::{Letter, Peers, Trouble};
use crate::error::Halt;

const HEARTBEAT: Duration = Duration::from_millis(200);
const MOMENT: Duration = Duration::from_millis(20);
/// How long a process that has stopped early waits for the others to hear of it.
const PARTING: Duration = Duration::from_secs(3);
/// The limits that one process can pass on to the others.
const SHARED_LIMITS: [Limit; 4] = [Limit::Time, Limit::Memory, Limit::Disk, Limit::Peer];

#[derive(Clone, Serialize, Deserialize)]
struct Envelope {
    from: usize,
    to: usize,
    content: Content,
}

#[derive(Clone, Serialize, Deserialize)]
enum Content {
    Letter(Vec<ByteBuf>),
    Heartbeat,
    /// The last from its sender.
    Farewell(Option<Stop>),
}

/// Why a process has stopped early.
#[derive(Clone, Serialize, Deserialize)]
struct Stop {
    /// An index into [`SHARED_LIMITS`], or `None` for an error.
    limit: Option<usize>,
    cause: String,
}

/// The first trouble that any of the threads hears of.
type Alarm = Arc<OnceLock<Trouble>>;

pub struct Courier {
    cluster: Cluster,
    inboxes: Vec<Mutex<Receiver<Letter>>>,
    trouble: Alarm,
    stop: OnceLock<Stop>,
    /// Present until it is dropped.
    running: Option<(Sender<Envelope>, JoinHandle<()>)>,
}

impl Courier {
    pub fn start(cluster: &Cluster, sockets: Vec<Option<TcpStream>>) -> io::Result<Self> {
        let (trouble, silence) = (Alarm::default(), cluster.timeout.max(5 * HEARTBEAT));
        let lines = sockets.into_iter().enumerate().map(|(rank, socket)| {
            let (name, trouble) = (cluster.name(rank), Arc::clone(&trouble));
            let on_loss = move |error: &io::Error| {
                let cause = match error.kind() {
                    ErrorKind::WouldBlock | ErrorKind::TimedOut => {
                        format!("{name} has been silent for {silence:?}")
                    }
                    _ => format!("the connection to {name} was lost"),
                };
                trouble.get_or_init(|| Trouble { limit: Some(Limit::Peer), cause });
            };
            socket.map(|socket| Line::new(socket, silence, on_loss)).transpose()
        });
        let (lines, hooks) = (lines.collect::<io::Result<_>>()?, Hooks::default());
        let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
        let (mut builders, network) =
            initialize_networking_from_sockets(local, lines, cluster.rank, 1, hooks)?;

        let (posts, inboxes) = cluster
            .hosts
            .iter()
            .map(|_| channel())
            .map(|(post, inbox)| (Some(post), Mutex::new(inbox)))
            .unzip();
        let (outbox, outgoing) = channel();
        let sorter = Sorter { posts, trouble: Arc::clone(&trouble) };
        let thread = thread::Builder::new().name("courier".to_owned()).spawn(move || {
            let allocator = Allocator::Tcp(builders.remove(0).build());
            // A worker with no clock never sleeps.
            carry(Worker::new(WorkerConfig::default(), allocator, Some(Instant::now())), &outgoing, sorter);
            // Waits for the others to hang up too. Closing sooner could destroy what they have yet to read.
            drop(network);
        })?;
        Ok(Self {
            cluster: cluster.clone(),
            inboxes,
            trouble,
            stop: OnceLock::new(),
            running: Some((outbox, thread)),
        })
    }

    fn dispatch(&self, to: usize, content: Content) {
        if let Some((outbox, thread)) = &self.running {
            outbox.send(Envelope { from: self.rank(), to, content }).ok();
            thread.thread().unpark();
        }
    }
}

/// Delivers the envelopes that come in.
struct Sorter {
    posts: Vec<Option<Sender<Letter>>>,
    trouble: Alarm,
}

impl Sorter {
    fn deliver(&mut self, Envelope { from, content, .. }: Envelope) {
        match content {
            Content::Letter(parts) => {
                let letter = parts.into_iter().map(ByteBuf::into_vec).collect();
                self.posts[from].as_ref().map(|post| post.send(letter));
            }
            Content::Heartbeat => {}
            Content::Farewell(stop) => {
                if let Some(Stop { limit, cause }) = stop {
                    self.trouble
                        .get_or_init(|| Trouble { limit: limit.map(|index| SHARED_LIMITS[index]), cause });
                }
                self.posts[from] = None;
            }
        }
    }
}

/// Runs the dataflow until nothing more can be sent.
fn carry(mut worker: Worker, outgoing: &Receiver<Envelope>, mut sorter: Sorter) {
    let mut input = worker.dataflow::<u64, _, _>(|scope| {
        let (input, envelopes) = scope.new_input::<Vec<Envelope>>();
        envelopes.sink(
            Exchange::new(|envelope: &Envelope| envelope.to as u64),
            "deliver",
            move |(arrivals, _)| {
                arrivals.for_each(|_, envelopes| {
                    envelopes.drain(..).for_each(|envelope| sorter.deliver(envelope));
                });
            },
        );
        input
    });
    let (from, mut last_heartbeat) = (worker.index(), Instant::now());
    let mut send = |envelope| {
        input.send(envelope);
        input.advance_to(input.time() + 1);
    };
    loop {
        match outgoing.try_recv() {
            Ok(envelope) => send(envelope),
            Err(TryRecvError::Empty) => drop(worker.step_or_park(Some(HEARTBEAT))),
            Err(TryRecvError::Disconnected) => break,
        }
        if last_heartbeat.elapsed() >= HEARTBEAT {
            last_heartbeat = Instant::now();
            (0..worker.peers()).for_each(|to| send(Envelope { from, to, content: Content::Heartbeat }));
        }
    }
    worker.step();
}

impl Peers for Courier {
    fn rank(&self) -> usize {
        self.cluster.rank
    }

    fn count(&self) -> usize {
        self.cluster.hosts.len()
    }

    fn name(&self, rank: usize) -> String {
        self.cluster.name(rank)
    }

    fn send(&self, to: usize, letter: Letter) {
        self.dispatch(to, Content::Letter(letter.into_iter().map(ByteBuf::from).collect()));
    }

    fn receive(&self, from: usize) -> Option<Letter> {
        let letter = self.inboxes[from].lock().recv_timeout(MOMENT);
        if letter == Err(RecvTimeoutError::Disconnected) {
            let cause = format!("{} has left", self.name(from));
            self.trouble.get_or_init(|| Trouble { limit: Some(Limit::Peer), cause });
        }
        letter.ok()
    }

    fn trouble(&self) -> Option<&Trouble> {
        self.trouble.get()
    }

    fn blame(&self, halt: &Halt) {
        let name = self.name(self.rank());
        let (limit, cause) = match (halt, self.trouble()) {
            (_, Some(theirs)) => (theirs.limit, theirs.cause.clone()),
            (Halt::Limit(Limit::Interrupt), None) => (Some(Limit::Peer), format!("{name} was interrupted")),
            (Halt::Limit(limit), None) => (Some(*limit), format!("{name} reached its {limit} limit")),
            (Halt::Error(error), None) => (None, format!("{name} failed: {error}")),
        };
        let limit = SHARED_LIMITS.iter().position(|&shared| Some(shared) == limit);
        self.stop.get_or_init(|| Stop { limit, cause });
    }
}

impl Drop for Courier {
    fn drop(&mut self) {
        (0..self.count()).for_each(|to| self.dispatch(to, Content::Farewell(self.stop.get().cloned())));
        if let Some((outbox, thread)) = self.running.take() {
            drop(outbox);
            thread.thread().unpark();
            // A process that is stuck may never hang up.
            let patience = if self.stop.get().is_some() { PARTING } else { self.cluster.timeout };
            let began = Instant::now();
            while !thread.is_finished() && began.elapsed() < patience {
                thread::sleep(Duration::from_millis(1));
            }
        }
    }
}
