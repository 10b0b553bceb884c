//! Swaps neighbours with the other processes as they are generated.
//!
//! Each exchange waits for the last, which is all the flow control that there is need of. The processes stop to
//! sift at the same exchange, so that none of them waits for another to do it.

use crossbeam_utils::CachePadded;
use slidebox_core::engine::Key;

use super::outbox::{Outbox, Parcels};
use crate::Activity;
use crate::context::{Context, Tickets};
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
    loop {
        context.monitor.switch_to(Activity::Exchanging);
        let has_more = !parcels.are_gone() || outboxes.iter().any(|outbox| outbox.has_unexpanded());
        let news = u8::from(has_more) * HAS_MORE
            + u8::from(outboxes.iter().any(|outbox| outbox.is_full())) * IS_FULL;
        let letter = |rank| {
            let bags = outboxes.iter_mut().filter_map(|outbox| Some(outbox.mail.as_mut()?.take_bag(rank)));
            [vec![news]].into_iter().chain(bags.filter(|bag| !bag.is_empty())).collect()
        };
        let letters = context.exchange((0..context.processes()).map(letter).collect())?;
        let news = letters.iter().fold(0, |news, letter| news | letter[0][0]);
        let bags: Vec<_> = letters.iter().flat_map(|letter| &letter[1..]).collect();

        context.monitor.switch_to(Activity::Expanding);
        let unopened = Tickets::new(bags.len());
        context.workers.run(outboxes, |outbox| {
            while let Some(index) = unopened.take() {
                outbox.accept(bags[index]);
            }
            if news == HAS_MORE { outbox.fill(context, parcels) } else { Ok(()) }
        })?;
        if news != HAS_MORE {
            return Ok(news & HAS_MORE != 0);
        }
    }
}
