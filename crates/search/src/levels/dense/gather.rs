//! Makes one block of the next layer, by pulling from the rows that lead to each of its rows.

use multiversion::multiversion;
use slidebox_core::engine::{Key, Pile, Tail};

use super::layer::{BLOCK, Layer};
use super::tables::{ColumnTable, EDGE_CHUNK, Edge, Tables};

/// The positions whose edges are collected at a time, so that the edges stay in the first-level cache.
const BATCH: usize = 128;

/// One worker's buffers.
pub struct Gatherer {
    /// A column has been seen in this row if its mark equals `stamp`, so nothing is cleared between rows.
    marks: Vec<u8>,
    stamp: u8,
    crossing: Pile<u32>,
    edges: Vec<Edge>,
    /// The new columns of the block's rows, end to end.
    pub fresh: Pile<u32>,
}

/// The layers that the next one is made from.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub current: &'a Layer,
    /// Those whose positions are not new.
    pub known: &'a [Layer],
}

impl Gatherer {
    pub fn new(most_columns: usize) -> Self {
        let marks = vec![0; most_columns + 1];
        Self { marks, stamp: 0, crossing: Pile::new(0), edges: Vec::new(), fresh: Pile::new(0) }
    }
}

/// Keeps the columns that have not been seen.
struct Sieve<'a> {
    marks: &'a mut [u8],
    stamp: u8,
    fresh: Tail<'a, u32>,
}

impl Sieve<'_> {
    /// An illegal move is sent to the last mark, which is always set.
    #[inline(always)]
    fn offer(&mut self, column: u32, is_legal: bool) {
        let index = std::hint::select_unpredictable(is_legal, column as usize, self.marks.len() - 1);
        let mark = std::mem::replace(&mut self.marks[index], self.stamp);
        self.fresh.push_if(column, mark != self.stamp);
    }
}

/// Fills [`Gatherer::fresh`], and returns where each row starts in it.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn gather<K: Key>(
    gatherer: &mut Gatherer,
    tables: &Tables<K>,
    sources: Sources,
    block: usize,
) -> [u32; BLOCK + 1] {
    let Gatherer { marks, stamp, crossing, edges, fresh } = gatherer;
    let mut starts = [0; BLOCK + 1];
    fresh.clear();
    for (offset, row) in tables.blocks[block].0.iter().enumerate() {
        let (index, table) = (block * BLOCK + offset, &tables.columns[row.group as usize]);
        *stamp = stamp.checked_add(1).unwrap_or_else(|| {
            marks.fill(0);
            1
        });
        let marks = &mut marks[..=table.cells.len()];
        marks[table.cells.len()] = *stamp;
        for &column in sources.known.iter().flat_map(|layer| layer.row(index)) {
            marks[column as usize] = *stamp;
        }
        let mut sieve = Sieve { marks, stamp: *stamp, fresh: fresh.tail(table.cells.len()) };

        for link in &row.links {
            let columns = sources.current.row(link.source as usize);
            let cells = &tables.columns[link.group as usize].cells[..];
            let is_clear = |column: u32| cells[column as usize] & link.clear == 0;
            match link.map {
                None if link.clear == 0 => columns.iter().for_each(|&column| sieve.offer(column, true)),
                None => columns.iter().for_each(|&column| sieve.offer(column, is_clear(column))),
                Some((group, map)) => {
                    let map = &tables.columns[group as usize].maps[map as usize];
                    let mut mapped = crossing.refill(columns.len());
                    for &column in columns {
                        mapped.push_if(column, map.contains(column));
                    }
                    drop(mapped);
                    crossing.iter().for_each(|&column| sieve.offer(map.get(column), is_clear(column)));
                }
            }
        }
        for columns in sources.current.row(index).chunks(BATCH) {
            for edge in collect_edges(table, columns, edges) {
                sieve.offer(edge.column, edge.seam & row.seam == 0);
            }
        }
        drop(sieve);
        starts[offset + 1] = fresh.len() as u32;
    }
    starts[tables.blocks[block].0.len()..].fill(fresh.len() as u32);
    starts
}

/// Copies whole chunks and lets each list overwrite the excess of the last, so that the lengths of the
/// lists seldom decide a branch and their cache misses overlap.
#[inline(always)]
fn collect_edges<'a>(table: &ColumnTable, columns: &[u32], room: &'a mut Vec<Edge>) -> &'a [Edge] {
    let mut len = 0;
    for &column in columns {
        let (start, end) =
            (table.starts[column as usize] as usize, table.starts[column as usize + 1] as usize);
        if room.len() < len + end - start + EDGE_CHUNK {
            room.resize(2 * (len + end - start + EDGE_CHUNK), Edge::default());
        }
        let mut copied = 0;
        loop {
            room[len + copied..][..EDGE_CHUNK].copy_from_slice(&table.edges[start + copied..][..EDGE_CHUNK]);
            copied += EDGE_CHUNK;
            if start + copied >= end {
                break;
            }
        }
        len += end - start;
    }
    &room[..len]
}
