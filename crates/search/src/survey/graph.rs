//! Streams the graph of positions, two layers at a time where every move can be undone.

use std::ops::ControlFlow;

use parking_lot::Mutex;
use slidebox_bfs::runtime::{Monitor, Stop};
use slidebox_bfs::store::{Positions, Resources};
use slidebox_bfs::{Bfs, Halting, KeyIndex, catch_limit};
use slidebox_core::engine::{KeyWords, Keys, Space};
use slidebox_core::{Position, Puzzle};

use crate::Algorithm;
use crate::request::Request;
use crate::retrograde::DistanceTable;
use crate::solve::solve;

/// A larger graph begins to stream at once, without its distances to the goal.
const MOST_WITH_DISTANCES: u64 = 1 << 24;

/// Which positions a graph has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphScope {
    /// All that the start can reach.
    Reachable,
    /// Those on shortest solutions, with only the moves of those solutions.
    Shortest,
}

/// A part of a graph. Each edge comes once, straight after the later of its nodes.
#[derive(Clone, Debug)]
pub enum GraphItem {
    /// A position.
    #[non_exhaustive]
    Node {
        /// Nodes are numbered from 0, the start, in order of depth.
        id: u64,
        /// Its distance from the start.
        depth: usize,
        /// The length of its shortest solution. `None` if it has none, or if the graph has over 16 million nodes
        /// or would take too much of the limits to work that out first.
        to_goal: Option<usize>,
        /// Whether it is at the goal, or the last piece to leave can do so from it in one move.
        is_solved: bool,
        /// Where the pieces stand. Interchangeable pieces take their labels in reading order.
        position: Position,
    },
    /// A move from the node with the first id to the node with the second. Unless edges
    /// [are directed](Self::are_directed), it stands for the move back as well, and the first id is the smaller.
    Edge(u64, u64),
}

impl GraphItem {
    /// Whether the edges of a puzzle's graphs go one way. They do if several pieces leave by doors, since none can
    /// come back. Each move is then an edge of its own, so a move and the one that undoes it are two.
    pub fn are_directed(puzzle: &Puzzle) -> bool {
        puzzle.leavers().count() > 1
    }
}

pub type Receiver<'a> = &'a mut dyn FnMut(GraphItem) -> ControlFlow<()>;

pub fn reachable(resources: Resources, space: &Space, receive: Receiver) -> Halting<()> {
    let Resources { memory, stop, .. } = resources;
    let goes_on = |positions: u64| {
        positions <= MOST_WITH_DISTANCES
            && memory.is_within(positions * KeyIndex::bytes_per_expected_key(space.width()) as u64, 2)
            && stop.is_early(8)
    };
    let tabulate = |_| {
        catch_limit(DistanceTable::new(Resources { monitor: &Monitor::new(), ..resources }, space, &goes_on))
    };
    let table = space.board().puzzle.objective().map(tabulate).transpose()?.and_then(Result::ok);
    let to_goal = |key: &KeyWords, _| table.as_ref().and_then(|(table, _)| table.length(key));
    let mut sender = Sender::new(space, GraphScope::Reachable, stop, receive);
    let mut bfs = Bfs::new(resources, Positions::counting(space), &Keys::of(&space.start()))?;
    let mut lease = resources.memory.charge(0);
    loop {
        lease.resize((sender.keys_held() + bfs.frontier() as usize) * 8 * space.width())?;
        let layer = Mutex::new(space.keys());
        layer.lock().reserve_exact(bfs.frontier() as usize);
        bfs.each_batch(|keys| layer.lock().append(keys))?;
        if sender.send(bfs.depth(), layer.into_inner(), &to_goal)?.is_break() || bfs.advance(None)?.is_break()
        {
            return Ok(());
        }
    }
}

pub fn shortest(mut request: Request, receive: Receiver) -> Halting<()> {
    if request.strategy.algorithm != Algorithm::Bfs {
        request.strategy.algorithm = Algorithm::Auto;
    }
    let Some(solutions) = solve(request)?.proof()? else { return Ok(()) };
    let mut sender = Sender::new(request.space, GraphScope::Shortest, request.resources.stop, receive);
    for (depth, layer) in solutions.positions(request.space).enumerate() {
        if sender.send(depth, layer, &|_, depth| Some(solutions.length() - depth))?.is_break() {
            break;
        }
    }
    Ok(())
}

struct Sender<'a> {
    space: &'a Space,
    scope: GraphScope,
    stop: &'a Stop<'a>,
    receive: Receiver<'a>,
    /// The layers sent that a later node may have an edge to, each ascending and with the id of its first node.
    layers: Vec<(u64, Keys)>,
}

impl<'a> Sender<'a> {
    fn new(space: &'a Space, scope: GraphScope, stop: &'a Stop<'a>, receive: Receiver<'a>) -> Self {
        Self { space, scope, stop, receive, layers: Vec::new() }
    }

    fn keys_held(&self) -> usize {
        self.layers.iter().map(|(_, keys)| keys.len()).sum()
    }

    fn send(
        &mut self,
        depth: usize,
        mut keys: Keys,
        to_goal: &dyn Fn(&KeyWords, usize) -> Option<usize>,
    ) -> Halting<ControlFlow<()>> {
        keys.sort();
        let space = self.space;
        let first_id = self.layers.last().map_or(0, |(first_id, keys)| first_id + keys.len() as u64);
        self.layers.push((first_id, keys));
        let keys = &self.layers[self.layers.len() - 1].1;
        for (id, key) in (first_id..).zip(keys) {
            self.stop.poll()?;
            let position = space.board().position(&space.decode(key));
            let to_goal = to_goal(key, depth);
            let is_solved = space.is_finished(key);
            let node = GraphItem::Node { id, depth, to_goal, is_solved, position };
            let mut items = std::iter::once(node).chain(self.edges(id, key));
            if items.try_for_each(&mut *self.receive).is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        if space.board().is_reversible() || self.scope == GraphScope::Shortest {
            self.layers.drain(..self.layers.len() - 1);
        }
        Ok(ControlFlow::Continue(()))
    }

    /// The edges between a node of the last layer and the nodes before it.
    fn edges(&self, id: u64, key: &KeyWords) -> Vec<GraphItem> {
        let board = self.space.board();
        let is_whole = self.scope == GraphScope::Reachable;
        let layers = &self.layers[..self.layers.len() - usize::from(!is_whole)];
        let id_of = |key: &KeyWords| {
            layers
                .iter()
                .rev()
                .find_map(|(first_id, keys)| Some(first_id + keys.as_slice().binary_search(key)? as u64))
        };
        let earlier = |key: &KeyWords| id_of(key).filter(|&other| other < id);
        let mut edges = Vec::new();
        self.space.each_predecessor(key, &mut |_, before, _| {
            edges.extend(earlier(before).map(|source| GraphItem::Edge(source, id)));
        });
        if is_whole && !board.is_reversible() {
            self.space.each_neighbour(key, &mut |_, after, _| {
                edges.extend(earlier(after).map(|target| GraphItem::Edge(id, target)));
            });
        }
        edges
    }
}
