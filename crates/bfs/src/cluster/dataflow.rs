//! A thread that runs this process's timely worker, whose one dataflow takes each envelope to its rank.
//!
//! It runs beside the search, so heartbeats go out and goodbyes are heard however long a layer takes.

use std::io::{self, ErrorKind};
use std::net::TcpStream;
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam::channel::{Receiver, RecvTimeoutError, Sender, TryRecvError, unbounded};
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
use super::socket::Socket;
use crate::Limit;
use crate::error::Halt;
use crate::runtime::{Message, PeerFailure, Transport};

const HEARTBEAT: Duration = Duration::from_millis(200);
const MOMENT: Duration = Duration::from_millis(20);
/// How long a process that has stopped early waits for the others to hear of it.
const ABORT_TIMEOUT: Duration = Duration::from_secs(3);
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
    Message(Vec<ByteBuf>),
    Heartbeat,
    /// The last from its sender.
    Goodbye(Option<Abort>),
}

/// Why a process has stopped early.
#[derive(Clone, Serialize, Deserialize)]
struct Abort {
    /// An index into [`SHARED_LIMITS`], or `None` for an error.
    limit: Option<usize>,
    cause: String,
}

/// The first that any of the threads hears of.
type Failure = Arc<OnceLock<PeerFailure>>;

pub struct Dataflow {
    cluster: Cluster,
    receivers: Vec<Receiver<Message>>,
    failure: Failure,
    abort: OnceLock<Abort>,
    /// Present until it is dropped.
    running: Option<(Sender<Envelope>, JoinHandle<()>)>,
}

impl Dataflow {
    pub fn start(cluster: &Cluster, sockets: Vec<Option<TcpStream>>, failure: Failure) -> io::Result<Self> {
        let silence = cluster.timeout.max(5 * HEARTBEAT);
        let sockets = sockets.into_iter().enumerate().map(|(rank, socket)| {
            let name = cluster.name(rank);
            let failure = Arc::clone(&failure);
            let on_loss = move |error: &io::Error| {
                let cause = match error.kind() {
                    ErrorKind::WouldBlock | ErrorKind::TimedOut => {
                        format!("{name} has been silent for {silence:?}")
                    }
                    _ => format!("the connection to {name} was lost"),
                };
                failure.get_or_init(|| PeerFailure { limit: Some(Limit::Peer), cause });
            };
            socket.map(|socket| Socket::new(socket, silence, on_loss)).transpose()
        });
        let sockets = sockets.collect::<io::Result<_>>()?;
        let hooks = Hooks::default();
        let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
        let (mut builders, network) =
            initialize_networking_from_sockets(local, sockets, cluster.rank, 1, hooks)?;

        let (senders, receivers) = cluster
            .hosts
            .iter()
            .map(|_| unbounded())
            .map(|(sender, receiver)| (Some(sender), receiver))
            .unzip();
        let (sender, outgoing) = unbounded();
        let demultiplexer = Demultiplexer { senders, failure: Arc::clone(&failure) };
        let thread = thread::Builder::new().name("dataflow".to_owned()).spawn(move || {
            let allocator = Allocator::Tcp(builders.remove(0).build());
            // A worker with no clock never sleeps.
            let worker = Worker::new(WorkerConfig::default(), allocator, Some(Instant::now()));
            run(worker, &outgoing, demultiplexer);
            // Waits for the others to hang up too. Closing sooner could destroy what they have yet to read.
            drop(network);
        })?;
        Ok(Self {
            cluster: cluster.clone(),
            receivers,
            failure,
            abort: OnceLock::new(),
            running: Some((sender, thread)),
        })
    }

    fn dispatch(&self, to: usize, content: Content) {
        if let Some((sender, thread)) = &self.running {
            sender.send(Envelope { from: self.rank(), to, content }).ok();
            thread.thread().unpark();
        }
    }
}

/// Delivers the envelopes that come in.
struct Demultiplexer {
    senders: Vec<Option<Sender<Message>>>,
    failure: Failure,
}

impl Demultiplexer {
    fn deliver(&mut self, Envelope { from, content, .. }: Envelope) {
        match content {
            Content::Message(parts) => {
                let message = Message(parts.into_iter().map(ByteBuf::into_vec).collect());
                self.senders[from].as_ref().map(|sender| sender.send(message));
            }
            Content::Heartbeat => {}
            Content::Goodbye(abort) => {
                if let Some(Abort { limit, cause }) = abort {
                    self.failure.get_or_init(|| PeerFailure {
                        limit: limit.map(|index| SHARED_LIMITS[index]),
                        cause,
                    });
                }
                self.senders[from] = None;
            }
        }
    }
}

/// Runs the dataflow until nothing more can be sent.
fn run(mut worker: Worker, outgoing: &Receiver<Envelope>, mut demultiplexer: Demultiplexer) {
    let mut input = worker.dataflow::<u64, _, _>(|scope| {
        let (input, envelopes) = scope.new_input::<Vec<Envelope>>();
        envelopes.sink(
            Exchange::new(|envelope: &Envelope| envelope.to as u64),
            "deliver",
            move |(arrivals, _)| {
                arrivals.for_each(|_, envelopes| {
                    envelopes.drain(..).for_each(|envelope| demultiplexer.deliver(envelope));
                });
            },
        );
        input
    });
    let from = worker.index();
    let mut last_heartbeat = Instant::now();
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

impl Transport for Dataflow {
    fn rank(&self) -> usize {
        self.cluster.rank
    }

    fn count(&self) -> usize {
        self.cluster.hosts.len()
    }

    fn name(&self, rank: usize) -> String {
        self.cluster.name(rank)
    }

    fn send(&self, to: usize, message: Message) {
        self.dispatch(to, Content::Message(message.0.into_iter().map(ByteBuf::from).collect()));
    }

    fn receive(&self, from: usize) -> Option<Message> {
        let message = self.receivers[from].recv_timeout(MOMENT);
        if matches!(message, Err(RecvTimeoutError::Disconnected)) {
            let cause = format!("{} has left", self.name(from));
            self.failure.get_or_init(|| PeerFailure { limit: Some(Limit::Peer), cause });
        }
        message.ok()
    }

    fn abort(&self, halt: &Halt) {
        let name = self.name(self.rank());
        let (limit, cause) = match (halt, self.failure.get()) {
            (_, Some(theirs)) => (theirs.limit, theirs.cause.clone()),
            (Halt::Limit(Limit::Interrupt), None) => (Some(Limit::Peer), format!("{name} was interrupted")),
            (Halt::Limit(limit), None) => (Some(*limit), format!("{name} reached its {limit} limit")),
            (Halt::Error(error), None) => (None, format!("{name} failed: {error}")),
        };
        let limit = SHARED_LIMITS.iter().position(|&shared| Some(shared) == limit);
        self.abort.get_or_init(|| Abort { limit, cause });
    }
}

impl Drop for Dataflow {
    fn drop(&mut self) {
        (0..self.count()).for_each(|to| self.dispatch(to, Content::Goodbye(self.abort.get().cloned())));
        if let Some((sender, thread)) = self.running.take() {
            drop(sender);
            thread.thread().unpark();
            // A process that is stuck may never hang up.
            let patience = if self.abort.get().is_some() { ABORT_TIMEOUT } else { self.cluster.timeout };
            let began = Instant::now();
            while !thread.is_finished() && began.elapsed() < patience {
                thread::sleep(Duration::from_millis(1));
            }
        }
    }
}
