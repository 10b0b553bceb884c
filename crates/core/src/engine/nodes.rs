//! Lists of search nodes: keys, each with the last move by which it was reached.

use std::mem;
use std::ops::Range;

use super::{KeySlice, KeyWords, Keys, LastMove};

/// A list of nodes. Its two parts have one length.
#[derive(Clone)]
pub struct Nodes {
    /// Their positions.
    pub keys: Keys,
    /// How each was reached.
    pub last_moves: Vec<LastMove>,
}

/// A borrowed list of nodes.
#[derive(Clone, Copy)]
pub struct NodeSlice<'a> {
    /// Their positions.
    pub keys: KeySlice<'a>,
    /// How each was reached.
    pub last_moves: &'a [LastMove],
}

impl NodeSlice<'_> {
    /// How many nodes there are.
    #[inline]
    pub fn len(self) -> usize {
        self.last_moves.len()
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.last_moves.is_empty()
    }

    /// The nodes at these indices.
    #[inline]
    #[must_use]
    pub fn range(self, range: Range<usize>) -> Self {
        Self { keys: self.keys.range(range.clone()), last_moves: &self.last_moves[range] }
    }

    /// The nodes, at most `size` at a time.
    #[inline]
    pub fn chunks(self, size: usize) -> impl Iterator<Item = Self> {
        let parts = self.keys.chunks(size).zip(self.last_moves.chunks(size));
        parts.map(|(keys, last_moves)| Self { keys, last_moves })
    }
}

impl<'a> NodeSlice<'a> {
    /// Each node in turn.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = (&'a KeyWords, LastMove)> {
        self.keys.iter().zip(self.last_moves.iter().copied())
    }
}

impl Nodes {
    /// An empty list for keys of `width` words.
    pub fn new(width: usize) -> Self {
        Self { keys: Keys::new(width), last_moves: Vec::new() }
    }

    /// The memory of one node whose key has `width` words.
    pub const fn bytes_per_node(width: usize) -> usize {
        8 * width + size_of::<LastMove>()
    }

    /// All of it, borrowed.
    #[inline]
    pub fn as_slice(&self) -> NodeSlice<'_> {
        NodeSlice { keys: self.keys.as_slice(), last_moves: &self.last_moves }
    }

    /// How many nodes there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.last_moves.len()
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.last_moves.is_empty()
    }

    /// Appends a node.
    #[inline]
    pub fn push(&mut self, key: &KeyWords, last_move: LastMove) {
        self.keys.push(key);
        self.last_moves.push(last_move);
    }

    /// Appends nodes.
    #[inline]
    pub fn append(&mut self, nodes: NodeSlice) {
        self.keys.append(nodes.keys);
        self.last_moves.extend_from_slice(nodes.last_moves);
    }

    /// Appends `count` nodes, for the caller to overwrite.
    pub fn grow(&mut self, count: usize) {
        self.keys.grow(count);
        self.pad_last_moves();
    }

    /// Gives an unknown last move to each key that was appended without one.
    pub fn pad_last_moves(&mut self) {
        self.last_moves.resize(self.keys.len(), LastMove::UNKNOWN);
    }

    /// Makes room for exactly `count` more nodes.
    pub fn reserve_exact(&mut self, count: usize) {
        self.keys.reserve_exact(count);
        self.last_moves.reserve_exact(count);
    }

    /// Keeps the first `len`.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.keys.truncate(len);
        self.last_moves.truncate(len);
    }

    /// Empties it, and keeps its memory.
    #[inline]
    pub fn clear(&mut self) {
        self.truncate(0);
    }

    /// Gives all its nodes, and leaves it empty.
    #[must_use]
    pub fn take(&mut self) -> Self {
        Self { keys: self.keys.take(), last_moves: mem::take(&mut self.last_moves) }
    }
}

impl From<Keys> for Nodes {
    fn from(keys: Keys) -> Self {
        Self { last_moves: vec![LastMove::UNKNOWN; keys.len()], keys }
    }
}
