//! Streams the graph of positions, two layers at a time.

use std::ops::ControlFlow;

use parking_lot::Mutex;
use slidebox_core::Position;
use slidebox_core::engine::{Key, Space};

use super::Survey;
use crate::Error;
use crate::context::Context;
use crate::error::Halting;
use crate::job::Job;
use crate::levels::{Levels, Plan};
use crate::solve::{Breadth, Trail};

/// Which positions a graph has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphScope {
    /// All that the start can reach.
    Reachable,
    /// Those on shortest solutions, with only the moves of those solutions.
    Shortest,
}

/// A part of a graph. Each edge comes once, after both its nodes.
#[derive(Clone, Debug)]
pub enum GraphItem {
    /// A position.
    #[non_exhaustive]
    Node {
        /// Nodes are numbered from 0, the start, in order of depth.
        id: u64,
        /// Its distance from the start.
        depth: usize,
        /// Whether it is at the goal, or the hero can leave from it in one move.
        is_solved: bool,
        /// Where the pieces stand. Interchangeable pieces take their labels in reading order.
        position: Position,
    },
    /// A move, which can be made either way, between the nodes with these ids. The first is the smaller.
    Edge(u64, u64),
}

pub struct GraphJob<'a> {
    pub scope: GraphScope,
    pub receive: &'a mut dyn FnMut(GraphItem) -> ControlFlow<()>,
}

/// The last layer that was sent, ascending, and the id of its first node.
struct Sent<K> {
    keys: Vec<K>,
    first_id: u64,
}

impl GraphJob<'_> {
    fn stream<K: Key>(&mut self, context: &Context, space: &Space<K>) -> Halting<()> {
        let mut sent = Sent { keys: Vec::new(), first_id: 0 };
        if self.scope == GraphScope::Shortest {
            let mut levels = Levels::new(context, Plan::solving(space.clone()), vec![space.start()]);
            while levels.finished().is_empty() {
                if levels.advance()?.is_break() {
                    return Ok(());
                }
            }
            let trail =
                Trail::back_from(context, &levels, levels.finished().to_vec(), levels.depth(), Breadth::All)?;
            for (depth, stage) in trail.stages.iter().enumerate() {
                if self.send(context, space, depth, stage.clone(), &mut sent)?.is_break() {
                    break;
                }
            }
            return Ok(());
        }
        let (mut levels, mut lease) = (
            Levels::new(context, Plan::counting(space.clone()), vec![space.start()]),
            context.memory.charge(0),
        );
        loop {
            let size = levels.sizes()[levels.depth()] as usize;
            lease.resize((sent.keys.len() + size) * size_of::<K>())?;
            let layer = Mutex::new(Vec::with_capacity(size));
            levels.each_batch(|keys| layer.lock().extend_from_slice(keys))?;
            let mut layer = layer.into_inner();
            layer.sort_unstable();
            if self.send(context, space, levels.depth(), layer, &mut sent)?.is_break()
                || levels.advance()?.is_break()
            {
                return Ok(());
            }
        }
    }

    fn send<K: Key>(
        &mut self,
        context: &Context,
        space: &Space<K>,
        depth: usize,
        keys: Vec<K>,
        sent: &mut Sent<K>,
    ) -> Halting<ControlFlow<()>> {
        let first_id = sent.first_id + sent.keys.len() as u64;
        let before = std::mem::replace(sent, Sent { keys, first_id });
        let id_in = |layer: &Sent<K>, key: K| {
            layer.keys.binary_search(&key).ok().map(|index| layer.first_id + index as u64)
        };
        let mut expander = space.expander();
        for (id, &key) in (first_id..).zip(&sent.keys) {
            context.poll()?;
            let (mut finished, mut neighbours) = (Vec::new(), Vec::new());
            space.select_finished(&[key], &mut finished);
            expander.expand(&[key], &mut neighbours);
            let position = space.atlas().position(&space.decode(key));
            let node = GraphItem::Node { id, depth, is_solved: !finished.is_empty(), position };
            let beside =
                |key: K| id_in(sent, key).filter(|&other| other < id && self.scope == GraphScope::Reachable);
            let edges: Vec<_> = neighbours
                .into_iter()
                .filter_map(|key| id_in(&before, key).or_else(|| beside(key)))
                .collect();
            let edges = edges.into_iter().map(|other| GraphItem::Edge(other, id));
            if std::iter::once(node).chain(edges).try_for_each(&mut *self.receive).is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

impl Job for GraphJob<'_> {
    type Output = Survey<()>;

    fn run<K: Key>(mut self, space: &Space<K>, context: &Context) -> Result<Self::Output, Error> {
        Survey::of(context, self.stream(context, space))
    }
}
