//! The distances to the goal in a [`Blur`].
//!
//! Its solved positions cannot be listed and searched back from, as a [`Table`](super::table::Table)'s are:
//! once a goal piece has left its box, the holes that it leaves make far more positions than all the rest.
//! So the graph is laid out from the start, as far as one move from the end, and then measured backward.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use hashbrown::HashMap;
use slidebox_core::engine::{Key, Space};

use super::HOPELESS;
use super::blur::{Blur, Code, Neighbours};
use crate::context::{Context, Lease};
use crate::error::Halting;

/// Generous, since a map or a list that doubles holds both its buffers for a moment.
const BYTES_PER_POSITION: usize = 192;
const BYTES_PER_EDGE: usize = 12;
const POLL_INTERVAL: usize = 1024;

pub struct CrowdTable<K> {
    space: Space<K>,
    blur: Blur,
    numbers: HashMap<Code, u32>,
    distances: Vec<u16>,
    _lease: Lease,
}

impl<K: Key> CrowdTable<K> {
    /// `None` if it would hold more than `capacity` positions.
    pub fn new(context: &Context, space: &Space<K>, blur: Blur, capacity: u64) -> Halting<Option<Self>> {
        let (mut numbers, mut codes) = (HashMap::new(), Vec::new());
        let mut number = |code: Code, codes: &mut Vec<Code>| {
            *numbers.entry(code).or_insert_with(|| {
                codes.push(code);
                codes.len() as u32 - 1
            })
        };
        // A folded search may store either image of a position.
        for start in [space.start(), space.image(space.start())] {
            number(blur.code(&space.decode(start)), &mut codes);
        }
        let (mut edges, mut starts, mut distances) = (Vec::new(), vec![0], Vec::new());
        let (mut neighbours, mut lease) = (Neighbours::default(), context.memory.charge(0));
        while let Some(&code) = codes.get(distances.len()) {
            if codes.len() as u64 > capacity.min(1 << 31) {
                return Ok(None);
            }
            if distances.len() % POLL_INTERVAL == 0 {
                context.poll()?;
                lease.resize(codes.len() * BYTES_PER_POSITION + edges.len() * BYTES_PER_EDGE)?;
            }
            if let ControlFlow::Break(finished) = blur.expand(code, &mut neighbours) {
                distances.push(finished as u16);
            } else {
                edges.extend(neighbours.codes.iter().map(|&code| number(code, &mut codes)));
                distances.push(HOPELESS);
            }
            starts.push(edges.len());
        }
        measure(&mut distances, |position| &edges[starts[position]..starts[position + 1]]);
        lease.resize(numbers.allocation_size() + size_of::<u16>() * distances.capacity())?;
        Ok(Some(Self { space: space.clone(), blur, numbers, distances, _lease: lease }))
    }

    pub fn len(&self) -> u64 {
        self.distances.len() as u64
    }

    /// The distance of each key. Those beyond the graph get 0, which is within one of their neighbours in it.
    pub fn distances(&self, keys: &[K]) -> Vec<u16> {
        let mut codes = Vec::with_capacity(keys.len());
        self.space.decode_each(keys, |_, ids| codes.push(self.blur.code(ids)));
        let distance = |code| self.numbers.get(code).map_or(0, |&number| self.distances[number as usize]);
        codes.iter().map(distance).collect()
    }
}

/// Spreads distances outward from the positions that are one move from the end, which list no neighbours.
fn measure<'a>(distances: &mut [u16], neighbours: impl Fn(usize) -> &'a [u32]) {
    let is_second =
        |&position: &usize| neighbours(position).iter().any(|&next| distances[next as usize] == 1);
    let mut pending: VecDeque<_> = (0..distances.len()).filter(is_second).collect();
    for &position in &pending {
        distances[position] = 2;
    }
    while let Some(position) = pending.pop_front() {
        for &next in neighbours(position) {
            if distances[next as usize] == HOPELESS {
                distances[next as usize] = (distances[position] + 1).min(HOPELESS - 1);
                pending.push_back(next as usize);
            }
        }
    }
}
