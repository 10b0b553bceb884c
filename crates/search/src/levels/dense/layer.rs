//! One layer, as a list of columns for each row.

use crate::context::{Context, Lease};
use crate::error::Halting;

/// The rows that are stored, and worked on, together.
pub const BLOCK: usize = 64;

pub struct Block {
    /// The columns of row `n` are `columns[starts[n]..starts[n + 1]]`.
    starts: [u32; BLOCK + 1],
    columns: Box<[u32]>,
    _lease: Lease,
}

impl Block {
    pub fn new(context: &Context, starts: [u32; BLOCK + 1], columns: &[u32]) -> Halting<Self> {
        let lease = context.memory.reserve(size_of::<Self>() + size_of_val(columns))?;
        Ok(Self { starts, columns: columns.into(), _lease: lease })
    }
}

pub struct Layer {
    pub blocks: Vec<Block>,
}

impl Layer {
    /// The layer that holds these rows and columns.
    pub fn of(context: &Context, rows: usize, mut addresses: Vec<(u32, u32)>) -> Halting<Self> {
        addresses.sort_unstable_by_key(|&(row, column)| u64::from(row) << 32 | u64::from(column));
        addresses.dedup();
        let mut rest = &addresses[..];
        let blocks = (0..rows.div_ceil(BLOCK)).map(|block| {
            let before = |row: usize| {
                rest.partition_point(|address| (address.0 as usize) < block * BLOCK + row) as u32
            };
            let starts: [u32; BLOCK + 1] = std::array::from_fn(before);
            let own;
            (own, rest) = rest.split_at(starts[BLOCK] as usize);
            Block::new(context, starts, &own.iter().map(|&(_, column)| column).collect::<Vec<_>>())
        });
        Ok(Self { blocks: blocks.collect::<Halting<_>>()? })
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u32] {
        let block = &self.blocks[row / BLOCK];
        &block.columns[block.starts[row % BLOCK] as usize..block.starts[row % BLOCK + 1] as usize]
    }

    pub fn block_len(&self, block: usize) -> usize {
        self.blocks[block].columns.len()
    }
}
