//! Makes one block of the next layer, by pulling from the rows that lead to each of its rows.

use std::hint::select_unpredictable;

use prefetch_index::prefetch_index;
use slidebox_core::engine::{BranchlessVec, CellSet, Simd};

use super::columns::{ColumnTable, EDGE_CHUNK, Edge};
use super::layer::{BLOCK, Block, Layer};
use super::links::{Crossing, Link};
use super::pruning::{SegmentStarts, SegmentedRow};
use super::sparse_map::SparseMap;
use super::tables::{RowBlock, Tables};

/// The positions whose edges are collected at a time, so that the edges stay in the first-level cache.
const BATCH: usize = 128;

/// The layers that the next one is made from.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub current: &'a Layer,
    /// The blocks of these rows whose positions are not new.
    pub known: [Option<&'a Block>; 2],
}

/// One worker's buffers.
pub struct Gatherer {
    /// A column has been seen in this row if its mark equals `stamp`, so nothing is cleared between rows.
    marks: Vec<u8>,
    stamp: u8,
    crossing: BranchlessVec<u32>,
    edges: Vec<Edge>,
    /// The new columns of the block's rows, end to end.
    pub fresh: BranchlessVec<u32>,
    pub segments: SegmentStarts,
    /// The successors that it has looked at.
    pub generated: u64,
}

impl Gatherer {
    pub fn new(most_columns: usize) -> Self {
        let marks = vec![0; most_columns + 1];
        let [crossing, fresh] = [0; 2].map(BranchlessVec::new);
        Self {
            marks,
            stamp: 0,
            crossing,
            edges: Vec::new(),
            fresh,
            segments: SegmentStarts::default(),
            generated: 0,
        }
    }

    /// Fills [`Self::fresh`], and returns where each row starts in it.
    pub fn gather(&mut self, tables: &Tables, sources: Sources, block: usize) -> [u32; BLOCK + 1] {
        Simd::best().run(
            #[inline(always)]
            || self.gather_rows(tables, sources, block),
        )
    }

    #[inline(always)]
    fn gather_rows(&mut self, tables: &Tables, sources: Sources, block: usize) -> [u32; BLOCK + 1] {
        let RowBlock { rows, links, .. } = &tables.blocks[block];
        // Finding all the lists first lets their cache misses overlap.
        let mut lists: Vec<SegmentedRow> = Vec::with_capacity(links.len());
        for link in links {
            let source = sources.current.segmented_row(link.source as usize);
            prefetch_index(source.starts, 0);
            // The segments that are not skipped are mostly the last.
            for back in [1, 17, 33] {
                prefetch_index(source.columns, source.columns.len().saturating_sub(back));
            }
            lists.push(source);
        }
        let mut lists = lists.into_iter();
        let mut starts = [0; BLOCK + 1];
        self.fresh.clear();
        self.segments.clear();
        for (offset, row) in rows.iter().enumerate() {
            let table = &tables.columns[row.group as usize];
            self.begin_row(sources.known.iter().flatten().map(|block| block.row(offset)));
            self.segments.begin_row();
            // The edges arrive while the links are being followed.
            let own = sources.current.segmented_row(block * BLOCK + offset);
            for stretch in own.stretches(row.segments) {
                for &column in stretch {
                    prefetch_index(&table.edges, table.starts[column as usize] as usize);
                }
            }
            for (link, source) in links[row.links()].iter().zip(&mut lists) {
                for columns in source.stretches(link.segments) {
                    self.follow(link, tables, table, columns);
                }
                self.segments.begin_segment(self.fresh.len() as u32 - starts[offset]);
            }
            for stretch in own.stretches(row.segments) {
                for columns in stretch.chunks(BATCH) {
                    let edges = collect_edges(table, columns, &mut self.edges);
                    let overhangs = &*table.overhangs;
                    let overhang = row.overhang;
                    let judge = move |edge: Edge| (edge.column(), overhangs[edge.overhang()] & overhang == 0);
                    offer(&mut self.marks, self.stamp, &mut self.fresh, edges, judge);
                    self.generated += edges.len() as u64;
                }
            }
            starts[offset + 1] = self.fresh.len() as u32;
        }
        starts[rows.len()..].fill(self.fresh.len() as u32);
        starts
    }

    #[inline(always)]
    fn begin_row<'a>(&mut self, known: impl Iterator<Item = &'a [u32]>) {
        let marks = &mut self.marks[..];
        let stamp = self.stamp.checked_add(1).unwrap_or_else(|| {
            marks.fill(0);
            1
        });
        marks[marks.len() - 1] = stamp;
        known.flatten().for_each(|&column| marks[column as usize] = stamp);
        self.stamp = stamp;
    }

    #[inline(always)]
    fn follow(&mut self, link: &Link, tables: &Tables, target: &ColumnTable, columns: &[u32]) {
        let Self { marks, stamp, crossing, fresh, generated, .. } = self;
        if link.crossing.is_none() {
            *generated += columns.len() as u64;
        }
        let source = match link.crossing {
            Some(Crossing::Up(group, _) | Crossing::Down(group, _)) => &tables.columns[usize::from(group)],
            None => target,
        };
        let cells = &source.cells[..];
        let clear = tables.arrivals[link.arrival as usize].clear;
        let is_clear = move |column: u32| cells[column as usize].is_disjoint(clear);
        let map = match link.crossing {
            None if clear == CellSet::EMPTY => {
                return offer(marks, *stamp, fresh, columns, |column| (column, true));
            }
            None => return offer(marks, *stamp, fresh, columns, |column| (column, is_clear(column))),
            Some(Crossing::Up(_, index)) => &source.maps[usize::from(index)].without,
            Some(Crossing::Down(_, index)) => &target.maps[usize::from(index)].with,
        };
        select_mapped(map, columns, crossing);
        *generated += crossing.len() as u64;
        if clear == CellSet::EMPTY {
            offer(marks, *stamp, fresh, crossing, |column| (map.get(column), true));
        } else {
            offer(marks, *stamp, fresh, crossing, |column| (map.get(column), is_clear(column)));
        }
    }
}

/// Keeps the columns that `judge` finds legal and that have not been seen. An illegal one is sent to the
/// last mark, which is always set.
#[inline(always)]
fn offer<T: Copy, F: Fn(T) -> (u32, bool)>(
    marks: &mut [u8],
    stamp: u8,
    fresh: &mut BranchlessVec<u32>,
    items: &[T],
    judge: F,
) {
    let mut fresh = fresh.tail(items.len());
    let last = marks.len() - 1;
    for &item in items {
        let (column, is_legal) = judge(item);
        let mark =
            std::mem::replace(&mut marks[select_unpredictable(is_legal, column as usize, last)], stamp);
        fresh.push_if(column, mark != stamp);
    }
}

#[inline(always)]
fn select_mapped(map: &SparseMap, columns: &[u32], mapped: &mut BranchlessVec<u32>) {
    let mut mapped = mapped.refill(columns.len());
    for &column in columns {
        mapped.push_if(column, map.contains(column));
    }
}

/// Copies whole chunks and lets each list overwrite the excess of the last, so that the lengths of the
/// lists seldom decide a branch and their cache misses overlap.
#[inline(always)]
fn collect_edges<'a>(table: &ColumnTable, columns: &[u32], room: &'a mut Vec<Edge>) -> &'a [Edge] {
    room.resize(room.len().max(columns.len() * table.most_edges + EDGE_CHUNK), Edge::default());
    let starts = &table.starts[..];
    let edges = &table.edges[..];
    let room = &mut room[..];
    let mut len = 0;
    for &column in columns {
        let start = starts[column as usize] as usize;
        let end = starts[column as usize + 1] as usize;
        let mut copied = 0;
        loop {
            room[len + copied..][..EDGE_CHUNK].copy_from_slice(&edges[start + copied..][..EDGE_CHUNK]);
            copied += EDGE_CHUNK;
            if start + copied >= end {
                break;
            }
        }
        len += end - start;
    }
    &room[..len]
}
