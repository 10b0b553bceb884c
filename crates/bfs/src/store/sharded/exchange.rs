//! Swaps neighbours with the other processes as they are generated.
//!
//! At most two exchanges are in transit: enough to hide the network's delay, and little enough to bound memory.
//! The processes stop to deduplicate after the same exchange, so that none of them waits for another to do it.

use crossbeam::queue::SegQueue;
use crossbeam::utils::CachePadded;

use super::generator::{Generator, Task, queue_of};
use crate::Activity;
use crate::error::Halting;
use crate::runtime::{Exchange, Message, Monitor, Peers, Workers};

/// The first part of each message: whether the sender has more to expand, and whether its buckets are full.
const HAS_MORE: u8 = 1;
const IS_FULL: u8 = 2;

/// Exchanges keys and refills the buckets until they are full somewhere. Says whether more keys may follow.
pub fn exchange(
    peers: &Peers,
    workers: &Workers,
    monitor: &Monitor,
    generators: &mut [CachePadded<Generator>],
    tasks: &SegQueue<Task>,
) -> Halting<bool> {
    // Gives all the processes' flags together.
    let receive = |generators: &mut [CachePadded<Generator>], exchange| -> Halting<u8> {
        monitor.switch_to(Activity::Exchanging);
        let messages = peers.receive(exchange)?;
        monitor.switch_to(Activity::Expanding);
        let parts = queue_of(messages.iter().flat_map(|message| &message.0[1..]));
        workers.for_each(generators, u64::MAX, |generator| {
            while let Some(part) = parts.pop() {
                generator.accept(part);
            }
            Ok(())
        })?;
        Ok(messages.iter().fold(0, |flags, message| flags | message.0[0][0]))
    };
    let mut earlier = send(peers, generators, tasks);
    loop {
        workers.for_each(&mut *generators, u64::MAX, |generator| generator.fill(tasks))?;
        let later = send(peers, generators, tasks);
        if receive(generators, earlier)? != HAS_MORE {
            return Ok(receive(generators, later)? & HAS_MORE != 0);
        }
        earlier = later;
    }
}

fn send(peers: &Peers, generators: &mut [CachePadded<Generator>], tasks: &SegQueue<Task>) -> Exchange {
    let has_more = !tasks.is_empty() || generators.iter().any(|generator| generator.has_unexpanded());
    let is_full = generators.iter().any(|generator| generator.is_full());
    let message = |rank| {
        let flags = vec![u8::from(has_more) * HAS_MORE + u8::from(is_full) * IS_FULL];
        let parts =
            generators.iter_mut().filter_map(|generator| Some(generator.outgoing.as_mut()?.take(rank)));
        Message([flags].into_iter().chain(parts.filter(|part| !part.is_empty())).collect())
    };
    peers.send((0..peers.count()).map(message).collect())
}
