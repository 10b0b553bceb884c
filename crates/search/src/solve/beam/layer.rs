//! A beam's current layer, and the making of its children by several threads.
//!
//! Children come in the order of their parents' chunks, and so in the same order on any number of threads.

use parking_lot::Mutex;

use super::{Domain, History, Node};
use crate::error::Halting;
use crate::runtime::Lease;
use crate::store::Resources;

/// A chunk of parents has about this many children.
const CHILDREN_PER_CHUNK: usize = 4096;
/// A child is listed with room to spare, copied, and scored.
pub const BYTES_PER_CHILD: usize = 4 * size_of::<Node>();
/// Expanding a position of a plain search takes as long as making this many children.
const CHILDREN_PER_POSITION: u64 = 12;

/// Some positions of a layer.
#[derive(Clone, Copy)]
pub struct Parents<'a, T> {
    /// The index of the first in its layer.
    pub first: usize,
    pub nodes: &'a [Node],
    /// One after another.
    pub rows: &'a [T],
    pub row_length: usize,
}

impl<'a, T: Copy> Parents<'a, T> {
    #[inline]
    pub fn row(self, index: usize) -> &'a [T] {
        &self.rows[index * self.row_length..][..self.row_length]
    }

    pub fn iter(self) -> impl Iterator<Item = (&'a Node, &'a [T])> {
        self.nodes.iter().zip(self.rows.chunks_exact(self.row_length))
    }

    /// The `nth` run of `size` positions.
    pub fn chunk(self, size: usize, nth: usize) -> Self {
        let begin = nth * size;
        let end = (begin + size).min(self.nodes.len());
        let rows = &self.rows[begin * self.row_length..end * self.row_length];
        Self { first: self.first + begin, nodes: &self.nodes[begin..end], rows, ..self }
    }
}

struct Children {
    nodes: Vec<Node>,
    lease: Lease,
}

pub struct Expansion<'a, D: Domain> {
    resources: Resources<'a>,
    nodes: Vec<Node>,
    rows: Vec<D::Item>,
    /// The rows of the layer before, whose memory the next one takes.
    spare_rows: Vec<D::Item>,
    row_length: usize,
    /// The children that each position of the layer before had.
    branching: usize,
    /// By chunk.
    children: Vec<Mutex<Children>>,
    /// By thread.
    scratches: Vec<D::Scratch>,
    lease: Lease,
}

impl<'a, D: Domain> Expansion<'a, D> {
    pub fn new(resources: Resources<'a>, root: Node, row: &[D::Item]) -> Self {
        Self {
            resources,
            nodes: vec![root],
            rows: row.to_vec(),
            spare_rows: Vec::new(),
            row_length: row.len(),
            branching: 1,
            children: Vec::new(),
            scratches: Vec::new(),
            lease: resources.memory.charge(0),
        }
    }

    pub fn parents(&self) -> Parents<'_, D::Item> {
        Parents { first: 0, nodes: &self.nodes, rows: &self.rows, row_length: self.row_length }
    }

    /// The children of each chunk.
    pub fn expand(&mut self, domain: &D, history: &History) -> Halting<Vec<&[Node]>> {
        let Resources { memory, workers, .. } = self.resources;
        let size = CHILDREN_PER_CHUNK.div_ceil(self.branching);
        let chunks = self.nodes.len().div_ceil(size);
        let threads = workers.wanted_for((self.nodes.len() * self.branching) as u64 / CHILDREN_PER_POSITION);
        self.scratches.resize_with(threads.max(self.scratches.len()), || domain.scratch());
        let empty = || Mutex::new(Children { nodes: Vec::new(), lease: memory.charge(0) });
        self.children.resize_with(chunks, empty);

        let parents = Parents { first: 0, nodes: &self.nodes, rows: &self.rows, row_length: self.row_length };
        let counts = workers.map_with(&mut self.scratches[..threads], chunks, |scratch, nth| {
            let Children { nodes, lease } = &mut *self.children[nth].lock();
            nodes.clear();
            domain.expand(scratch, parents.chunk(size, nth), history, nodes);
            lease.resize(nodes.len() * BYTES_PER_CHILD)?;
            Ok(nodes.len())
        })?;
        self.branching = counts.iter().sum::<usize>().div_ceil(self.nodes.len()).max(1);
        Ok(self.children.iter_mut().map(|children| &children.get_mut().nodes[..]).collect())
    }

    /// Makes these children the current layer.
    pub fn advance(&mut self, domain: &D, kept: &[Node]) -> Halting<()> {
        let length = self.row_length;
        self.lease.resize(2 * kept.len() * (length * size_of::<D::Item>() + size_of::<Node>()))?;
        self.spare_rows.clear();
        self.spare_rows.reserve_exact(kept.len() * length);
        for node in kept {
            let begin = self.spare_rows.len();
            self.spare_rows.extend_from_slice(&self.rows[node.parent as usize * length..][..length]);
            domain.apply(&mut self.spare_rows[begin..], node.shift);
        }
        std::mem::swap(&mut self.rows, &mut self.spare_rows);
        kept.clone_into(&mut self.nodes);
        Ok(())
    }
}
