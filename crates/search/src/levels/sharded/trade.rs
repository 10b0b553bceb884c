//! Swaps neighbours with the other processes as they are generated.
//!
//! At most two exchanges are in transit: enough to hide the network's delay, and little enough to bound memory.
//! The processes stop to sift after the same exchange, so that none of them waits for another to do it.

use std::iter;

use crossbeam_utils::CachePadded;
use slidebox_core::engine::Key;

use super::outbox::{Outbox, Parcels};
use crate::Activity;
use crate::context::{Context, InTransit, Tickets};
use crate::error::Halting;

/// The first part of each letter: whether the sender has more to expand, and whether it needs to sift.
const HAS_MORE: u8 = 1;
const IS_FULL: u8 = 2;

/// Exchanges mail and refills the outboxes until one is full somewhere. Says whether more mail may follow.
pub fn trade<K: Key>(
    context: &Context,
    outboxes: &mut [CachePadded<Outbox<K>>],
    parcels: &Parcels<K>,
) -> Halting<bool> {
    // A process that has fallen behind sifts first, and the others wait.
    if outboxes.iter().any(|outbox| outbox.is_swamped()) {
        return Ok(true);
    }
    let mut earlier = send(context, outboxes, parcels);
    loop {
        context.workers.run(outboxes, |outbox| outbox.fill(context, parcels))?;
        let later = send(context, outboxes, parcels);
        if receive(context, outboxes, earlier)? != HAS_MORE {
            return Ok(receive(context, outboxes, later)? & HAS_MORE != 0);
        }
        earlier = later;
    }
}

fn send<K: Key>(
    context: &Context,
    outboxes: &mut [CachePadded<Outbox<K>>],
    parcels: &Parcels<K>,
) -> InTransit {
    let has_more = !parcels.are_gone() || outboxes.iter().any(|outbox| outbox.has_unexpanded());
    let is_full = outboxes.iter().any(|outbox| outbox.is_full());
    let letter = |rank| {
        let news = vec![u8::from(has_more) * HAS_MORE + u8::from(is_full) * IS_FULL];
        let bags = outboxes.iter_mut().filter_map(|outbox| Some(outbox.mail.as_mut()?.take_bag(rank)));
        [news].into_iter().chain(bags.filter(|bag| !bag.is_empty())).collect()
    };
    context.dispatch((0..context.processes()).map(letter).collect())
}

/// Posts the mail that has come, and returns all the processes' news together.
fn receive<K: Key>(
    context: &Context,
    outboxes: &mut [CachePadded<Outbox<K>>],
    exchange: InTransit,
) -> Halting<u8> {
    context.monitor.switch_to(Activity::Exchanging);
    let letters = context.collect(exchange)?;
    context.monitor.switch_to(Activity::Expanding);
    let bags: Vec<_> = letters.iter().flat_map(|letter| &letter[1..]).collect();
    let unopened = Tickets::new(bags.len());
    context.workers.run(outboxes, |outbox| {
        iter::from_fn(|| unopened.take()).for_each(|index| outbox.accept(bags[index]));
        Ok(())
    })?;
    Ok(letters.iter().fold(0, |news, letter| news | letter[0][0]))
}
