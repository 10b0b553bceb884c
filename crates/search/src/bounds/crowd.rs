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
use super::blur::{Blur, Code, Finished, Neighbours};
use crate::context::{Context, Lease};
use crate::error::Halting;

/// Generous, since a map or a list that doubles holds both its buffers for a moment.
const BYTES_PER_POSITION: usize = 192;
const BYTES_PER_EDGE: usize = 12;
/// The positions that are expanded between numberings, and that one worker takes at a time.
const WAVE: usize = 4096;
const BATCH: usize = 64;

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
        let mut lease = context.memory.charge(0);
        while distances.len() < codes.len() {
            if codes.len() as u64 > capacity.min(1 << 31) {
                return Ok(None);
            }
            lease.resize(codes.len() * BYTES_PER_POSITION + edges.len() * BYTES_PER_EDGE)?;
            for expansion in expand_wave(context, &blur, &codes[distances.len()..])? {
                distances.push(match expansion {
                    ControlFlow::Break(finished) => finished as u16,
                    ControlFlow::Continue(neighbours) => {
                        edges.extend(neighbours.into_iter().map(|code| number(code, &mut codes)));
                        HOPELESS
                    }
                });
                starts.push(edges.len());
            }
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

/// Expands the first of `codes`, as many as make a wave.
fn expand_wave(
    context: &Context,
    blur: &Blur,
    codes: &[Code],
) -> Halting<Vec<ControlFlow<Finished, Vec<Code>>>> {
    let batches: Vec<_> = codes.chunks(BATCH).take(WAVE / BATCH).collect();
    let expansions = context.map(batches.len(), 8 * codes.len() as u64, |index| {
        let mut neighbours = Neighbours::default();
        let expand = |&code| blur.expand(code, &mut neighbours).map_continue(|()| neighbours.codes.clone());
        Ok(batches[index].iter().map(expand).collect::<Vec<_>>())
    })?;
    Ok(expansions.concat())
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
