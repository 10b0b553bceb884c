//! Every move of a board, tabulated by rows and by columns.

use super::columns::ColumnTable;
use super::layer::BLOCK;
use super::links::{Link, Linker, Row};
use super::numbering::Numbering;
use super::pruning::{Arrival, SegmentSet, after_link, after_lower_move};
use crate::error::Halting;
use crate::runtime::{Lease, Runtime};

/// The rows of one block, and their links end to end.
pub struct RowBlock {
    pub rows: Vec<Row>,
    pub links: Box<[Link]>,
    _lease: Lease,
}

pub struct Tables {
    pub numbering: Numbering,
    pub columns: Vec<ColumnTable>,
    pub arrivals: Vec<Arrival>,
    pub blocks: Vec<RowBlock>,
}

impl Tables {
    pub fn new(mut numbering: Numbering, work: u64, prunes_moves: bool, runtime: Runtime) -> Halting<Self> {
        let Runtime { workers, memory, monitor, .. } = runtime;
        let columns =
            workers.map(&numbering.groups, work, |group| ColumnTable::new(&numbering, group, runtime))?;
        let linker = Linker::new(&numbering, &columns);
        let blocks = workers.map(0..numbering.rows.div_ceil(BLOCK), work, |block| {
            let mut links = Vec::new();
            let rows = block * BLOCK..numbering.rows.min((block + 1) * BLOCK);
            let rows: Vec<_> = rows.map(|row| linker.link_row(row, &mut links)).collect();
            monitor.add_done(rows.len() as u64);
            let lease = memory.reserve(size_of_val(&rows[..]) + size_of_val(&links[..]))?;
            Ok(RowBlock { rows, links: links[..].into(), _lease: lease })
        })?;
        let arrivals = linker.arrivals;
        numbering.forget_placements()?;
        let mut tables = Self { numbering, columns, arrivals, blocks };
        if prunes_moves {
            tables.prune_moves(work, runtime)?;
        }
        Ok(tables)
    }

    /// Works out which segments each move is played from.
    fn prune_moves(&mut self, work: u64, Runtime { workers, memory, .. }: Runtime) -> Halting<()> {
        let Self { numbering, arrivals, blocks, .. } = self;
        let into = |row: usize| {
            let RowBlock { rows, links, .. } = &blocks[row / BLOCK];
            links[rows[row % BLOCK].links()].iter().map(|link| &arrivals[link.arrival as usize])
        };
        let sets =
            workers.map(blocks.iter().enumerate(), work, |(block, RowBlock { rows, links, .. })| {
                let of_rows =
                    (block * BLOCK..).take(rows.len()).map(|row| after_lower_move(into(row), numbering.cut));
                let of_links = links.iter().map(|link| {
                    after_link(
                        &numbering.geometry,
                        &arrivals[link.arrival as usize],
                        into(link.source as usize),
                    )
                });
                let lease = memory.reserve((rows.len() + links.len()) * size_of::<SegmentSet>())?;
                Ok((of_rows.collect::<Vec<_>>(), of_links.collect::<Vec<_>>(), lease))
            })?;
        workers.for_each(blocks.iter_mut().zip(sets), work / 16, |(block, (of_rows, of_links, _))| {
            block.rows.iter_mut().zip(of_rows).for_each(|(row, set)| row.segments = set);
            block.links.iter_mut().zip(of_links).for_each(|(link, set)| link.segments = set);
            Ok(())
        })
    }
}
