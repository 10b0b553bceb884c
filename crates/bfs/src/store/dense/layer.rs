//! One layer, as a list of columns for each row.

use super::numbering::{Numbering, Part};
use super::pruning::{SegmentedRow, Segments};
use crate::error::Halting;
use crate::runtime::{Budget, Lease, Workers};

/// The rows that are stored, and worked on, together.
pub const BLOCK: usize = 64;
/// A layer is made from keys in this many tasks.
const TASKS: usize = 256;

pub struct Block {
    /// The columns of row `n` are `columns[starts[n]..starts[n + 1]]`.
    starts: [u32; BLOCK + 1],
    columns: Box<[u32]>,
    /// Present while it is known how its positions were reached.
    pub segments: Option<Segments>,
    _lease: Lease,
}

impl Block {
    /// The memory of a block with this many positions.
    pub fn bytes(positions: usize) -> usize {
        size_of::<Self>() + positions * size_of::<u32>()
    }

    pub fn new(starts: &[u32; BLOCK + 1], columns: &[u32], lease: Lease) -> Self {
        Self { starts: *starts, columns: columns.into(), segments: None, _lease: lease }
    }

    /// The block with this number, from the parts below the cut of each row's keys.
    fn of(numbering: &Numbering, block: usize, rows: &mut [Vec<Part>], memory: &Budget) -> Halting<Self> {
        let mut starts = [0; BLOCK + 1];
        let mut columns = Vec::new();
        for (offset, parts) in rows.iter_mut().enumerate() {
            numbering.columns(block * BLOCK + offset, std::mem::take(parts), &mut columns);
            starts[offset + 1] = columns.len() as u32;
        }
        Ok(Self::new(&starts, &columns, memory.reserve(Self::bytes(columns.len()))?))
    }

    #[inline(always)]
    pub fn row(&self, offset: usize) -> &[u32] {
        &self.columns[self.starts[offset] as usize..self.starts[offset + 1] as usize]
    }

    pub fn len(&self) -> usize {
        self.columns.len()
    }
}

pub struct Layer {
    pub blocks: Vec<Block>,
}

impl Layer {
    /// The layer that holds these lists of split keys, each in order of row. Their columns are looked up row by row,
    /// which stays in cache.
    pub fn of(
        numbering: &Numbering,
        lists: &[&[(u32, Part)]],
        workers: &Workers,
        memory: &Budget,
    ) -> Halting<Self> {
        let blocks = numbering.rows.div_ceil(BLOCK);
        let per_task = blocks.div_ceil(TASKS);
        let positions = lists.iter().map(|list| list.len() as u64).sum();
        let parts = workers.map((0..blocks).step_by(per_task), positions, |first| {
            let blocks = first..blocks.min(first + per_task);
            let mut columns = vec![Vec::new(); blocks.len() * BLOCK];
            for list in lists {
                let end_of = |block: usize| list.partition_point(|&(row, _)| (row as usize) < block * BLOCK);
                for &(row, part) in &list[end_of(blocks.start)..end_of(blocks.end)] {
                    columns[row as usize - first * BLOCK].push(part);
                }
            }
            let block = |(rows, block): (&mut [Vec<Part>], usize)| Block::of(numbering, block, rows, memory);
            columns.chunks_mut(BLOCK).zip(blocks).map(block).collect::<Halting<Vec<_>>>()
        })?;
        Ok(Self { blocks: parts.into_iter().flatten().collect() })
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u32] {
        self.blocks[row / BLOCK].row(row % BLOCK)
    }

    #[inline(always)]
    pub fn segmented_row(&self, row: usize) -> SegmentedRow<'_> {
        let block = &self.blocks[row / BLOCK];
        let starts = block.segments.as_ref().map_or(&[][..], |segments| segments.of_row(row % BLOCK));
        SegmentedRow { columns: block.row(row % BLOCK), starts }
    }

    pub fn len(&self) -> usize {
        self.blocks.iter().map(Block::len).sum()
    }
}
