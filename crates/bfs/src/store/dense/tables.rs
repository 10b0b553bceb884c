//! Every move of a board, tabulated by rows and by columns.

use std::cmp::Reverse;

use slidebox_core::engine::{CellSet, PlacementId};

use super::columns::{ColumnTable, edit, past_cut};
use super::layer::BLOCK;
use super::numbering::Numbering;
use super::pruning::{Arrival, SegmentSet, after_link, after_lower_move};
use crate::error::Halting;
use crate::runtime::{Lease, Runtime};

/// A move across the cut, with the group that it comes from, and an index into the maps of the one that has the
/// piece below.
#[derive(Clone, Copy)]
pub enum Crossing {
    Up(u16, u8),
    Down(u16, u8),
}

/// A move that leads into a row from another.
#[derive(Clone, Copy)]
pub struct Link {
    pub source: u32,
    pub crossing: Option<Crossing>,
    /// The cells below the cut that the source's column must leave clear.
    pub clear: CellSet<1>,
    /// The segments of the source that it is played from.
    pub segments: SegmentSet,
}

pub struct Row {
    pub group: u32,
    /// The cells that its pieces cover, from the cut on.
    pub overhang: u32,
    /// The highest rank first.
    pub links: Box<[Link]>,
    /// Its segments that moves below the cut are played from.
    pub segments: SegmentSet,
}

pub struct Tables {
    pub numbering: Numbering,
    pub columns: Vec<ColumnTable>,
    /// The rows, in blocks.
    pub blocks: Vec<(Vec<Row>, Lease)>,
}

impl Tables {
    pub fn new(mut numbering: Numbering, work: u64, prunes_moves: bool, runtime: Runtime) -> Halting<Self> {
        let Runtime { workers, memory, monitor, .. } = runtime;
        let columns =
            workers.map(&numbering.groups, work, |group| ColumnTable::new(&numbering, group, runtime))?;
        let linked = workers.map(0..numbering.rows.div_ceil(BLOCK), work, |block| {
            let rows = block * BLOCK..numbering.rows.min((block + 1) * BLOCK);
            let (rows, arrivals): (Vec<_>, Vec<_>) =
                rows.map(|row| link_row(&numbering, &columns, row)).unzip();
            monitor.add_done(rows.len() as u64);
            let links: usize = arrivals.iter().map(Vec::len).sum();
            let lease = memory.reserve(size_of_val(&rows[..]) + links * size_of::<Link>())?;
            Ok(((rows, lease), (arrivals, memory.reserve(links * size_of::<Arrival>())?)))
        })?;
        let (mut blocks, arrivals): (Vec<_>, Vec<_>) = linked.into_iter().unzip();
        if prunes_moves {
            let into = |row: usize| &arrivals[row / BLOCK].0[row % BLOCK][..];
            workers.for_each(blocks.iter_mut().enumerate(), work, |(block, (rows, _))| {
                for (row, index) in rows.iter_mut().zip(block * BLOCK..) {
                    row.segments = after_lower_move(into(index), numbering.cut);
                    for (link, arrival) in row.links.iter_mut().zip(into(index)) {
                        link.segments = after_link(&numbering.geometry, arrival, into(link.source as usize));
                    }
                }
                Ok(())
            })?;
        }
        numbering.forget_placements()?;
        Ok(Self { numbering, columns, blocks })
    }
}

/// Every move can be undone, so the moves into a row are those out of it, backward.
fn link_row(numbering: &Numbering, columns: &[ColumnTable], row: usize) -> (Row, Vec<Arrival>) {
    let geometry = &numbering.geometry;
    let own = numbering.group_of(row);
    let group = &numbering.groups[own];
    let ids = group.rows.ids(row - group.first_row as usize);
    let covered = geometry.covered_by(ids);
    let mut edited = Vec::new();
    let mut link = |from: PlacementId, to: PlacementId, touched: CellSet<1>| {
        let piece = &geometry.footprints[from];
        let lifted = numbering.is_above(from).then_some(from);
        let dropped = numbering.is_above(to).then_some(to);
        let (source_group, crossing) = match (lifted, dropped) {
            (Some(_), Some(_)) => (own, None),
            (Some(_), None) => {
                let heavier = numbering.group_with(group.below.with(piece))?;
                (heavier, Some(Crossing::Up(heavier as u16, columns[heavier].maps_for(to)?)))
            }
            _ => {
                let lighter = numbering.group_with(group.below.without(piece))?;
                (lighter, Some(Crossing::Down(lighter as u16, columns[own].maps_for(from)?)))
            }
        };
        let source = numbering.row(source_group, edit(&mut edited, ids, lifted, dropped))?;
        // A map already knows whether there is room for the piece that it adds.
        let checked = if lifted.is_some() { CellSet::EMPTY } else { piece.cells };
        let clear =
            (touched - geometry.footprints[to].cells - checked) & CellSet([u64::MAX << numbering.cut]);
        let link = Link { source, crossing, clear, segments: SegmentSet::ALL };
        Some((link, Arrival { from: to, to: from, touched }))
    };
    let mut links = Vec::new();
    for &from in ids.iter().chain(columns[own].maps.iter().map(|maps| &maps.placement)) {
        let footprint = &geometry.footprints[from];
        let is_above = numbering.is_above(from);
        let others = if is_above { covered - footprint.cells } else { covered };
        let moves = footprint
            .moves
            .iter()
            .filter(|&&(to, touched)| touched.is_disjoint(others) && (is_above || numbering.is_above(to)));
        links.extend(moves.filter_map(|&(to, touched)| link(from, to, touched)));
    }
    links.sort_unstable_by_key(|(_, arrival)| Reverse(arrival.rank()));
    let (links, arrivals): (Vec<_>, _) = links.into_iter().unzip();
    let overhang = past_cut(covered, numbering.cut);
    (Row { group: own as u32, overhang, links: links.into(), segments: SegmentSet::ALL }, arrivals)
}
