//! A*, greedy best-first and depth-first search, which differ only in the node that they take next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use slidebox_core::engine::{Key, Space};

use super::Bounds;
use super::nodes::{NodeId, Nodes};
use crate::Algorithm;
use crate::error::Halting;
use crate::heuristic::distances::Distances;
use crate::runtime::{Budget, Lease, Monitor, Stop};

/// Positions generated between polls.
const POLL_INTERVAL: usize = 2048;

/// The least is taken first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    cost: u32,
    distance: u32,
    id: NodeId,
}

struct Queue {
    algorithm: Algorithm,
    heap: BinaryHeap<Reverse<Entry>>,
    lease: Lease,
}

impl Queue {
    fn push(&mut self, id: NodeId, depth: u32, distance: u32) -> Halting<()> {
        if self.heap.len() == self.heap.capacity() {
            let extra = self.heap.len().max(64);
            self.lease.resize((2 * self.heap.len() + extra) * size_of::<Entry>())?;
            self.heap.reserve_exact(extra);
            self.lease.resize(self.heap.capacity() * size_of::<Entry>())?;
        }
        let cost = match self.algorithm {
            Algorithm::AStar => depth + distance,
            Algorithm::Greedy => distance,
            _ => !id.0,
        };
        self.heap.push(Reverse(Entry { cost, distance, id }));
        Ok(())
    }
}

/// A path to a finished position, or `None` once it has shown that there is none.
pub fn best_first<K: Key>(
    space: &Space<K>,
    algorithm: Algorithm,
    bounds: &mut Bounds,
    memory: &Budget,
    stop: &Stop,
    monitor: &Monitor,
) -> Halting<Option<Vec<K>>> {
    let (is_astar, distances) = match algorithm {
        Algorithm::AStar => (true, Some(Distances::in_moves(space.board()))),
        Algorithm::Greedy => (false, Some(Distances::manhattan(space.board()))),
        _ => (false, None),
    };
    let mut nodes = Nodes::new(memory);
    let mut queue = Queue { algorithm, heap: BinaryHeap::new(), lease: memory.charge(0) };
    let distance = distances.as_ref().map_or(0, |distances| distances.total(&space.decode(space.start())));
    queue.push(nodes.add(space.start(), None)?, 0, distance)?;
    monitor.add_visited(1);
    let (mut expander, mut keys, mut since_poll) = (space.expander(), Vec::new(), POLL_INTERVAL);
    let (mut children, mut child_distances) = (Vec::new(), Vec::new());
    while let Some(Reverse(Entry { cost, distance, id })) = queue.heap.pop() {
        let node = nodes[id];
        if is_astar {
            if cost > node.depth + distance {
                continue;
            }
            bounds.raise_lower(cost as usize);
        }
        if (!is_astar || distance == 0) && space.is_finished(node.key) {
            return Ok(Some(nodes.path_to(id)));
        }
        if since_poll >= POLL_INTERVAL {
            since_poll = 0;
            stop.poll()?;
        }
        keys.clear();
        expander.expand(&[node.key], &mut keys);
        since_poll += keys.len();

        let known = nodes.len();
        children.clear();
        for &key in &keys {
            match nodes.find(key) {
                None => children.push(nodes.add(key, Some(id))?),
                Some(child) if is_astar && nodes[child].depth > node.depth + 1 => {
                    nodes.set_parent(child, id);
                    children.push(child);
                }
                Some(_) => {}
            }
        }
        monitor.add_visited((nodes.len() - known) as u64);

        child_distances.clear();
        if let Some(distances) = &distances {
            keys.clear();
            keys.extend(children.iter().map(|&child| nodes[child].key));
            space.decode_each(&keys, |_, ids| child_distances.push(distances.total(ids)));
        }
        child_distances.resize(children.len(), 0);
        for (&child, &distance) in children.iter().zip(&child_distances) {
            queue.push(child, node.depth + 1, distance)?;
        }
    }
    Ok(None)
}
