//! A*, greedy best-first and depth-first search, which differ only in the node that they take next.
//!
//! Each gives a path, or `None` once it has shown that there is none.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use slidebox_core::engine::{Key, Space};

use super::nodes::{NodeId, Nodes};
use crate::bounds::distances::Distances;
use crate::context::{Context, Lease};
use crate::error::Halting;

/// Positions generated between polls.
const POLL_INTERVAL: usize = 2048;

/// A shortest path, by way of the goal pieces' distances on the empty board.
pub fn astar<K: Key>(context: &Context, space: &Space<K>) -> Halting<Option<Vec<K>>> {
    best_first(context, space, Order::Shortest, Some(&Distances::in_moves(space.atlas())))
}

/// Some path, found by always taking the position whose goal pieces are nearest to their places.
pub fn greedy<K: Key>(context: &Context, space: &Space<K>) -> Halting<Option<Vec<K>>> {
    best_first(context, space, Order::Nearest, Some(&Distances::manhattan(space.atlas())))
}

/// Some path, found by always taking the newest position.
pub fn dfs<K: Key>(context: &Context, space: &Space<K>) -> Halting<Option<Vec<K>>> {
    best_first(context, space, Order::Newest, None)
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Shortest,
    Nearest,
    Newest,
}

/// The least is taken first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    cost: u32,
    distance: u32,
    id: NodeId,
}

struct Queue {
    order: Order,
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
        let cost = match self.order {
            Order::Shortest => depth + distance,
            Order::Nearest => distance,
            Order::Newest => !id,
        };
        self.heap.push(Reverse(Entry { cost, distance, id }));
        Ok(())
    }
}

fn best_first<K: Key>(
    context: &Context,
    space: &Space<K>,
    order: Order,
    distances: Option<&Distances>,
) -> Halting<Option<Vec<K>>> {
    let mut nodes = Nodes::new(context);
    let mut queue = Queue { order, heap: BinaryHeap::new(), lease: context.memory.charge(0) };
    let distance = distances.map_or(0, |distances| distances.total(&space.decode(space.start())));
    queue.push(nodes.add(space.start(), None)?, 0, distance)?;
    context.monitor.add_visited(1);
    let (mut expander, mut keys, mut since_poll) = (space.expander(), Vec::new(), POLL_INTERVAL);
    let (mut children, mut child_distances) = (Vec::new(), Vec::new());
    while let Some(Reverse(Entry { cost, distance, id })) = queue.heap.pop() {
        let node = nodes[id];
        if order == Order::Shortest {
            if cost > node.depth + distance {
                continue;
            }
            context.monitor.raise_lower_bound(cost as usize + space.atlas().closing_moves());
        }
        keys.clear();
        if order != Order::Shortest || distance == 0 {
            space.select_finished(&[node.key], &mut keys);
            if !keys.is_empty() {
                return Ok(Some(nodes.path_to(id)));
            }
        }
        if since_poll >= POLL_INTERVAL {
            since_poll = 0;
            context.poll()?;
        }
        expander.expand(&[node.key], &mut keys);
        since_poll += keys.len();

        let known = nodes.len();
        children.clear();
        for &key in &keys {
            match nodes.find(key) {
                None => children.push(nodes.add(key, Some(id))?),
                Some(child) if order == Order::Shortest && nodes[child].depth > node.depth + 1 => {
                    nodes.set_parent(child, id);
                    children.push(child);
                }
                Some(_) => {}
            }
        }
        context.monitor.add_visited((nodes.len() - known) as u64);

        child_distances.clear();
        if let Some(distances) = distances {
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
