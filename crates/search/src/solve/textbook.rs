//! A*, greedy best-first and depth-first search, which differ only in the node that they take next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::DefaultHashBuilder;
use indexmap::IndexMap;
use slidebox_core::engine::{Key, PlacementId};

use super::{Bounds, Solver};
use crate::error::Halting;
use crate::heuristic::distances::Distances;
use crate::store::Resources;
use crate::{Algorithm, Limit};

/// Positions generated between polls.
const POLL_INTERVAL: usize = 2048;

/// Nodes are numbered in the order of their arrival. The first is its own parent.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct NodeId(u32);

#[derive(Clone, Copy)]
struct Node {
    parent: NodeId,
    depth: u32,
}

impl<K: Key> Solver<'_, K> {
    /// A path to a finished position, or `None` once it has shown that there is none.
    pub(super) fn best_first(self, bounds: &mut Bounds) -> Halting<Option<Vec<K>>> {
        let Resources { memory, stop, monitor, .. } = self.resources;
        let space = self.space;
        let (is_astar, heuristic) = match self.strategy.algorithm {
            Algorithm::AStar => (true, Some(Distances::in_moves(space.board()))),
            Algorithm::Greedy => (false, Some(Distances::manhattan(space.board()))),
            _ => (false, None),
        };
        // The least entry of the open list is taken first.
        let entry = |id: NodeId, depth: u32, ids: &[PlacementId]| {
            let h_value = heuristic.as_ref().map_or(!id.0, |heuristic| heuristic.total(ids));
            Reverse((if is_astar { depth + h_value } else { h_value }, h_value, id))
        };
        let mut nodes = IndexMap::<K, Node, DefaultHashBuilder>::default();
        nodes.insert(space.start(), Node { parent: NodeId(0), depth: 0 });
        let mut open = BinaryHeap::from([entry(NodeId(0), 0, &space.decode(space.start()))]);
        monitor.add_visited(1);
        let mut lease = memory.charge(0);
        let mut since_poll = POLL_INTERVAL;
        let most_moves = space.board().most_moves();
        while let Some(Reverse((f_value, h_value, id))) = open.pop() {
            let (&key, &Node { depth, .. }) = nodes.get_index(id.0 as usize).expect("no node is removed");
            if is_astar && f_value > depth + h_value {
                continue;
            }
            bounds.raise_lower(if is_astar { f_value as usize } else { 0 });
            if (!is_astar || h_value == 0) && space.is_finished(key) {
                let ids = std::iter::successors(Some(id.0 as usize), |&id| {
                    (id > 0).then(|| nodes[id].parent.0 as usize)
                });
                return Ok(Some(
                    ids.map(|id| nodes.keys()[id]).collect::<Vec<_>>().into_iter().rev().collect(),
                ));
            }
            if since_poll >= POLL_INTERVAL {
                // A list that doubles holds both its buffers for a moment.
                let room = |len: usize| 3 * (len + POLL_INTERVAL + most_moves).next_power_of_two() / 2;
                lease.resize(room(nodes.len()) * (size_of::<K>() + 32) + room(open.len()) * 12)?;
                u32::try_from(2 * nodes.len()).map_err(|_| Limit::Memory)?;
                stop.poll()?;
                since_poll = 0;
            }
            let known = nodes.len();
            let child = Node { parent: id, depth: depth + 1 };
            space.each_neighbour(key, |_, key, ids| {
                let place = nodes.entry(key);
                let index = place.index();
                let node = place.or_insert(child);
                if index >= known || is_astar && node.depth > child.depth {
                    *node = child;
                    open.push(entry(NodeId(index as u32), child.depth, ids));
                }
                since_poll += 1;
            });
            monitor.add_visited((nodes.len() - known) as u64);
        }
        Ok(None)
    }
}
