//! A*, greedy best-first and depth-first search, which differ only in the node that they take next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use slidebox_bfs::runtime::Runtime;
use slidebox_bfs::{Halting, KeyIndex};
use slidebox_core::engine::{KeyBuf, Keys, PlacementId};

use crate::heuristic::distances::Distances;
use crate::request::Request;
use crate::solution::Bounds;
use crate::{Activity, Algorithm, Limit};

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

/// A path to a finished position, or `None` once it has shown that there is none.
pub fn best_first(request: Request, bounds: &mut Bounds) -> Halting<Option<Keys>> {
    let Runtime { memory, stop, monitor, .. } = request.resources.runtime();
    let space = request.space;
    let (is_astar, heuristic) = match request.strategy.algorithm {
        Algorithm::AStar => (true, Some(Distances::in_moves(space.board()))),
        Algorithm::Greedy => (false, Some(Distances::manhattan(space.board()))),
        _ => (false, None),
    };
    // The least entry of the open list is taken first.
    let entry = |id: NodeId, depth: u32, ids: &[PlacementId]| {
        let h_value = heuristic.as_ref().map_or(!id.0, |heuristic| heuristic.total(ids));
        Reverse((if is_astar { depth + h_value } else { h_value }, h_value, id))
    };
    let mut index = KeyIndex::new(space.width());
    index.insert(&space.start());
    let mut nodes = vec![Node { parent: NodeId(0), depth: 0 }];
    let mut open = BinaryHeap::from([entry(NodeId(0), 0, &space.board().sorted_start())]);
    monitor.switch_to(Activity::Expanding);
    monitor.add_visited(1);
    let mut lease = memory.charge(0);
    let mut since_poll = POLL_INTERVAL;
    let most_moves = space.board().most_moves();
    while let Some(Reverse((f_value, h_value, id))) = open.pop() {
        let key = &KeyBuf::from_slice(&index.keys()[id.0 as usize]);
        let depth = nodes[id.0 as usize].depth;
        if is_astar && f_value > depth + h_value {
            continue;
        }
        bounds.raise_lower(if is_astar { f_value as usize } else { 0 });
        if (!is_astar || h_value == 0) && space.is_finished(key) {
            let ids = std::iter::successors(Some(id.0 as usize), |&id| {
                (id > 0).then(|| nodes[id].parent.0 as usize)
            });
            let mut path = space.keys();
            path.extend(ids.collect::<Vec<_>>().into_iter().rev().map(|id| &index.keys()[id]));
            return Ok(Some(path));
        }
        if since_poll >= POLL_INTERVAL {
            // A list that doubles holds both its buffers for a moment.
            let room = |len: usize| 3 * (len + POLL_INTERVAL + most_moves).next_power_of_two() / 2;
            lease.resize(room(nodes.len()) * (8 * space.width() + 20) + room(open.len()) * 12)?;
            u32::try_from(2 * nodes.len()).map_err(|_| Limit::Memory)?;
            stop.poll()?;
            since_poll = 0;
        }
        let known = nodes.len();
        let mut generated = 0;
        let child = Node { parent: id, depth: depth + 1 };
        space.each_neighbour(key, &mut |_, key, ids| {
            let number = index.insert(key);
            if number == nodes.len() {
                nodes.push(child);
            }
            if number >= known || is_astar && nodes[number].depth > child.depth {
                nodes[number] = child;
                open.push(entry(NodeId(number as u32), child.depth, ids));
            }
            generated += 1;
        });
        since_poll += generated;
        monitor.add_expansions(1, generated as u64);
        monitor.add_visited((nodes.len() - known) as u64);
    }
    Ok(None)
}
