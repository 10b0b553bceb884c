//! The positions that a search has met, each with the one that it came from.

use hashbrown::HashTable;
use slidebox_core::engine::Key;

use crate::Limit;
use crate::error::Halting;
use crate::runtime::{Budget, Lease};

/// Nodes are numbered in the order of their arrival.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeId(pub u32);

const FIRST_CAPACITY: usize = 224;

#[derive(Clone, Copy)]
pub struct Node<K> {
    pub key: K,
    /// A root is its own parent.
    pub parent: NodeId,
    pub depth: u32,
}

pub struct Nodes<K> {
    list: Vec<Node<K>>,
    index: HashTable<NodeId>,
    lease: Lease,
}

impl<K: Key> Nodes<K> {
    /// The index takes five bytes a slot and is at most seven eighths full.
    const BYTES_PER_NODE: usize = size_of::<Node<K>>() + 6;

    pub fn new(memory: &Budget) -> Self {
        Self { list: Vec::new(), index: HashTable::new(), lease: memory.charge(0) }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn find(&self, key: K) -> Option<NodeId> {
        self.index.find(key.hash64(), |&id| self[id].key == key).copied()
    }

    /// Stores a key that is not yet here.
    pub fn add(&mut self, key: K, parent: Option<NodeId>) -> Halting<NodeId> {
        if self.list.len() == self.list.capacity() {
            self.grow()?;
        }
        let id = NodeId(self.list.len() as u32);
        let depth = parent.map_or(0, |parent| self[parent].depth + 1);
        self.list.push(Node { key, parent: parent.unwrap_or(id), depth });
        self.index.insert_unique(key.hash64(), id, |&id| self.list[id.0 as usize].key.hash64());
        Ok(id)
    }

    pub fn set_parent(&mut self, id: NodeId, parent: NodeId) {
        self.list[id.0 as usize] = Node { parent, depth: self[parent].depth + 1, ..self[id] };
    }

    /// The keys from a root to `id`.
    pub fn path_to(&self, id: NodeId) -> Vec<K> {
        let ancestry =
            std::iter::successors(Some(id), |&id| Some(self[id].parent).filter(|&parent| parent != id));
        ancestry.collect::<Vec<_>>().into_iter().rev().map(|id| self[id].key).collect()
    }

    fn grow(&mut self) -> Halting<()> {
        let capacity = (2 * self.len()).max(FIRST_CAPACITY);
        if capacity > u32::MAX as usize {
            return Err(Limit::Memory.into());
        }
        // The old list may live until it has been copied.
        self.lease.resize(capacity * Self::BYTES_PER_NODE + size_of_val(&self.list[..]))?;
        self.index = HashTable::new();
        self.list.reserve_exact(capacity - self.len());
        // Filling a new index reads the keys in order, which rehashing would not.
        self.index = HashTable::with_capacity(capacity);
        for (id, node) in (0..).map(NodeId).zip(&self.list) {
            self.index.insert_unique(node.key.hash64(), id, |&id| self.list[id.0 as usize].key.hash64());
        }
        self.lease.resize(capacity * Self::BYTES_PER_NODE)
    }
}

impl<K> std::ops::Index<NodeId> for Nodes<K> {
    type Output = Node<K>;

    fn index(&self, id: NodeId) -> &Node<K> {
        &self.list[id.0 as usize]
    }
}
