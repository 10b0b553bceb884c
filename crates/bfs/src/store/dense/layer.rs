//! One layer, as a list of columns for each row.

use super::numbering::{Numbering, Part};
use super::pruning::{SegmentedRow, Segments};
use crate::error::Halting;
use crate::runtime::{Budget, Lease, Workers};

/// The rows that are stored, and worked on, together.
pub const BLOCK: usize = 64;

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
    /// The layer that holds these split keys. Their columns are looked up row by row, which stays in cache.
    pub fn of(
        numbering: &Numbering,
        mut split: Vec<(u32, Part)>,
        workers: &Workers,
        memory: &Budget,
    ) -> Halting<Self> {
        split.sort_unstable_by_key(|&(row, _)| row);
        let blocks = workers.map(0..numbering.rows.div_ceil(BLOCK), split.len() as u64, |block| {
            let bounds: [usize; BLOCK + 1] = std::array::from_fn(|offset| {
                split.partition_point(|&(row, _)| (row as usize) < block * BLOCK + offset)
            });
            let columns: Vec<_> =
                split[bounds[0]..bounds[BLOCK]].iter().map(|&key| numbering.column(key)).collect();
            let lease = memory.reserve(Block::bytes(columns.len()))?;
            Ok(Block::new(&bounds.map(|bound| (bound - bounds[0]) as u32), &columns, lease))
        })?;
        Ok(Self { blocks })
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
