//! A beam's current layer.

use slidebox_bfs::Halting;
use slidebox_bfs::runtime::{Budget, Lease};

use super::{Domain, Node};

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

pub struct Layer<T> {
    nodes: Vec<Node>,
    rows: Vec<T>,
    row_length: usize,
    lease: Lease,
}

/// A stretch of a layer that one task fills.
pub struct Vacancies<'a, T> {
    nodes: &'a mut [Node],
    rows: &'a mut [T],
}

impl<T: Copy> Layer<T> {
    pub fn new(root: Node, row: &[T], memory: &Budget) -> Self {
        Self { nodes: vec![root], rows: row.to_vec(), row_length: row.len(), lease: memory.charge(0) }
    }

    pub fn parents(&self) -> Parents<'_, T> {
        Parents { first: 0, nodes: &self.nodes, rows: &self.rows, row_length: self.row_length }
    }

    /// Makes it a layer of stretches of these sizes, which are all to be filled.
    pub fn vacate(&mut self, sizes: &[usize]) -> Halting<Vec<Vacancies<'_, T>>> {
        let size = sizes.iter().sum();
        self.lease.resize(size * (self.row_length * size_of::<T>() + size_of::<Node>()))?;
        self.nodes.resize(size, Node::default());
        self.rows.resize(size * self.row_length, self.rows[0]);
        let mut nodes = &mut self.nodes[..];
        let mut rows = &mut self.rows[..];
        let stretch = |&size: &usize| {
            Some(Vacancies {
                nodes: nodes.split_off_mut(..size)?,
                rows: rows.split_off_mut(..size * self.row_length)?,
            })
        };
        Ok(sizes.iter().filter_map(stretch).collect())
    }
}

impl<T: Copy> Vacancies<'_, T> {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Builds the positions of as many `children` of `parents` as there are vacancies.
    pub fn fill<'a>(
        self,
        domain: &impl Domain<Item = T>,
        parents: Parents<T>,
        children: impl Iterator<Item = &'a Node>,
    ) {
        // Copying them all first lets their cache misses overlap.
        for (node, child) in self.nodes.iter_mut().zip(children) {
            *node = *child;
        }
        for (node, row) in self.nodes.iter().zip(self.rows.chunks_exact_mut(parents.row_length)) {
            row.copy_from_slice(parents.row(node.parent as usize));
        }
        for (node, row) in self.nodes.iter().zip(self.rows.chunks_exact_mut(parents.row_length)) {
            domain.apply(row, node.shift);
        }
    }
}
