//! Finds the shortest way through the neighbourhood of a stretch of a path.
//!
//! The neighbourhood grows outwards from every position of the stretch at once, so a detour of any length
//! is found as long as it stays near. A breadth-first search that keeps inside then crosses it.

use slidebox_core::engine::{Expander, Key, PlacementId, Space};

use crate::context::Context;
use crate::error::Halting;
use crate::nodes::{NodeId, Nodes};

/// Positions expanded at once while the neighbourhood grows.
const BATCH: usize = 64;

pub struct Shortcut<K> {
    expander: Box<dyn Expander<K>>,
    nodes: Nodes<K>,
    size: usize,
    /// Placements that every position of the neighbourhood must have.
    pinned: Vec<PlacementId>,
    /// Where to arrive, or `None` for any finished position.
    end: Option<K>,
    /// The nodes before this one have had their neighbours added.
    grown: usize,
    /// The nodes that the crossing has reached, in order; it has expanded the first `crossed`.
    reached: Vec<NodeId>,
    crossed: usize,
}

impl<K: Key> Shortcut<K> {
    pub fn new(context: &Context, space: &Space<K>, stretch: &[K], scope: Scope) -> Halting<Self> {
        let mut nodes = Nodes::new(context, 2 * size_of::<NodeId>(), scope.max_bytes);
        for &key in stretch {
            if nodes.find(key).is_none() {
                nodes.add(key, None)?;
            }
        }
        let mut pinned = Vec::new();
        if scope.is_narrow {
            pinned = space.decode(stretch[0]);
            space.decode_each(stretch, |_, ids| pinned.retain(|id| ids.binary_search(id).is_ok()));
        }
        let end = stretch.last().copied().filter(|_| !scope.is_last);
        let size = scope.size;
        Ok(Self {
            expander: space.expander(),
            nodes,
            size,
            pinned,
            end,
            grown: 0,
            reached: vec![0],
            crossed: 0,
        })
    }

    pub fn visited(&self) -> usize {
        self.nodes.len()
    }

    /// Expands a few positions. At the end, gives a stretch at most as long as the old one.
    pub fn advance(&mut self, space: &Space<K>) -> Option<Vec<K>> {
        if self.grown == self.nodes.len() || self.nodes.len() >= self.size {
            return self.cross(space);
        }
        if self.grow(space).is_err() {
            // A neighbourhood of any size will do.
            self.size = 0;
        }
        None
    }

    fn grow(&mut self, space: &Space<K>) -> Halting<()> {
        let batch = self.grown..self.nodes.len().min(self.grown + BATCH);
        self.grown = batch.end;
        let keys: Vec<_> = batch.map(|id| self.nodes[id as NodeId].key).collect();
        let mut neighbours = Vec::new();
        self.expander.expand(&keys, &mut neighbours);
        if !self.pinned.is_empty() {
            let mut all = std::mem::take(&mut neighbours);
            all.retain(|&key| self.nodes.find(key).is_none());
            space.decode_each(&all, |key, ids| {
                let mut rest = ids.iter();
                neighbours.extend(self.pinned.iter().all(|pin| rest.any(|id| id == pin)).then_some(key));
            });
        }
        for key in neighbours {
            if self.nodes.find(key).is_none() {
                self.nodes.add(key, None)?;
            }
        }
        Ok(())
    }

    /// Expands a batch of one depth. Parents are not known from a batch, so they are looked up at the end.
    fn cross(&mut self, space: &Space<K>) -> Option<Vec<K>> {
        let first = self.reached[self.crossed];
        let batch = self.reached[self.crossed..].iter().take(BATCH).map(|&id| self.nodes[id]);
        let depth = self.nodes[first].depth;
        let keys: Vec<_> = batch.take_while(|node| node.depth == depth).map(|node| node.key).collect();
        self.crossed += keys.len();
        let mut found = Vec::new();
        match self.end {
            Some(end) => found.extend(keys.contains(&end).then_some(end)),
            None => space.select_finished(&keys, &mut found),
        }
        if let Some(&end) = found.first() {
            return Some(self.trace_back(end, depth));
        }
        self.expander.expand(&keys, &mut found);
        for key in found {
            if let Some(id) = self.nodes.find(key).filter(|&id| id != 0 && self.nodes[id].depth == 0) {
                self.nodes.set_parent(id, first);
                self.reached.push(id);
            }
        }
        None
    }

    fn trace_back(&mut self, end: K, length: u32) -> Vec<K> {
        let (mut stretch, mut neighbours) = (vec![end], Vec::new());
        for depth in (1..length).rev() {
            neighbours.clear();
            self.expander.expand(&stretch[stretch.len() - 1..], &mut neighbours);
            let is_before = |key: &&K| self.nodes.find(**key).is_some_and(|id| self.nodes[id].depth == depth);
            stretch.push(*neighbours.iter().find(is_before).expect("every move can be undone"));
        }
        stretch.extend((length > 0).then(|| self.nodes[0].key));
        stretch.reverse();
        stretch
    }
}

/// How far a search for a shortcut may look.
#[derive(Clone, Copy)]
pub struct Scope {
    /// The positions in the neighbourhood, if they fit `max_bytes`.
    pub size: usize,
    pub max_bytes: usize,
    /// Whether the pieces that the stretch leaves alone must stay where they are.
    pub is_narrow: bool,
    /// Whether the stretch may end at any finished position.
    pub is_last: bool,
}
