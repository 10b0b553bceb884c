//! Every move of a board, tabulated by rows and by columns.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hashbrown::HashMap;
use slidebox_core::engine::{CellSet, PlacementId};

use super::layer::BLOCK;
use super::numbering::{Group, Numbering};
use super::pruning::{Arrival, SegmentSet, after_link, after_lower_move};
use super::sparse_map::SparseMap;
use crate::Limit;
use crate::error::Halting;
use crate::runtime::{Budget, Lease, Stop};
use crate::store::Resources;
use crate::tuning::Technique;

const COLUMN_BITS: u32 = 22;
const OVERHANGS: usize = 1 << (32 - COLUMN_BITS);

/// A move below the cut: the column that it leads to, and an index into [`ColumnTable::overhangs`].
#[derive(Clone, Copy, Default)]
pub struct Edge(u32);

impl Edge {
    #[inline(always)]
    pub fn column(self) -> u32 {
        self.0 % (1 << COLUMN_BITS)
    }

    #[inline(always)]
    pub fn overhang(self) -> usize {
        (self.0 >> COLUMN_BITS) as usize
    }
}

/// The moves within and out of one group's columns.
pub struct ColumnTable {
    /// The cells that each column covers.
    pub cells: Vec<CellSet<1>>,
    /// The edges of column `n` are `edges[starts[n]..starts[n + 1]]`. Padding follows the last.
    pub starts: Vec<u32>,
    pub edges: Vec<Edge>,
    pub most_edges: usize,
    /// The cells that a move needs clear, from the cut on, as far as a piece from above can reach.
    pub overhangs: Box<[u32; OVERHANGS]>,
    /// For each placement from which a piece can rise across the cut, ascending.
    pub maps: Vec<Maps>,
    _lease: Lease,
}

/// Pairs the columns that have a placement with the columns of a lighter group that differ only by it.
pub struct Maps {
    placement: PlacementId,
    pub without: SparseMap,
    pub with: SparseMap,
}

impl ColumnTable {
    fn maps_for(&self, placement: PlacementId) -> Option<u8> {
        self.maps.binary_search_by_key(&placement, |maps| maps.placement).ok().map(|index| index as u8)
    }
}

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

/// Edges are copied this many at a time, whatever the length of the list.
pub const EDGE_CHUNK: usize = 16;

impl Tables {
    pub fn new(mut numbering: Numbering, work: u64, resources: Resources) -> Halting<Self> {
        let Resources { workers, memory, stop, tuning, .. } = resources;
        let groups = &numbering.groups;
        let columns = workers
            .map(groups.len(), work, |group| column_table(&numbering, &groups[group], memory, stop))?;
        let linked = workers.map(numbering.rows.div_ceil(BLOCK), work, |block| {
            let rows = block * BLOCK..numbering.rows.min((block + 1) * BLOCK);
            let (rows, arrivals): (Vec<_>, Vec<_>) =
                rows.map(|row| link_row(&numbering, &columns, row)).unzip();
            let links: usize = arrivals.iter().map(Vec::len).sum();
            let lease = memory.reserve(size_of_val(&rows[..]) + links * size_of::<Link>())?;
            Ok(((rows, lease), (arrivals, memory.reserve(links * size_of::<Arrival>())?)))
        })?;
        let (mut blocks, arrivals): (Vec<_>, Vec<_>) = linked.into_iter().unzip();
        if tuning.uses(Technique::Pruning) {
            let into = |row: usize| &arrivals[row / BLOCK].0[row % BLOCK][..];
            let mut numbered: Vec<_> = blocks.iter_mut().enumerate().collect();
            workers.map_mut(&mut numbered, work, |(block, (rows, _))| {
                for (row, index) in rows.iter_mut().zip(*block * BLOCK..) {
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

/// A bit for each of the first cells from the cut on.
fn past_cut(CellSet([cells]): CellSet<1>, cut: usize) -> u32 {
    (cells >> cut) as u32
}

/// Sets `edited` to the ascending `ids` without `lifted` and with `dropped`.
fn edit<'a>(
    edited: &'a mut Vec<PlacementId>,
    ids: &[PlacementId],
    lifted: Option<PlacementId>,
    dropped: Option<PlacementId>,
) -> &'a [PlacementId] {
    edited.clear();
    edited.extend(ids.iter().filter(|&&id| Some(id) != lifted));
    if let Some(dropped) = dropped {
        edited.insert(edited.partition_point(|&id| id < dropped), dropped);
    }
    edited
}

fn column_table(numbering: &Numbering, group: &Group, memory: &Budget, stop: &Stop) -> Halting<ColumnTable> {
    let Numbering { geometry, weights, cut, groups, .. } = numbering;
    let mut cells = Vec::with_capacity(group.columns.len());
    let mut starts = Vec::with_capacity(group.columns.len() + 1);
    let mut edges = Vec::new();
    starts.push(0);
    let mut lifts = BTreeMap::<PlacementId, (usize, Vec<(u32, u32)>)>::new();
    let mut edited = Vec::new();
    let mut overhangs = HashMap::new();
    // By placement and move, the column that it last led to. Columns ascend, and so nearly always do those.
    let mut hints: Vec<_> =
        geometry.footprints.iter().map(|footprint| vec![0; footprint.moves.len()]).collect();
    let reach = geometry
        .footprints
        .iter()
        .filter(|footprint| footprint.anchor < *cut)
        .fold(CellSet::EMPTY, |reach, footprint| reach | footprint.cells);
    for column in 0..group.columns.len() {
        if column % 4096 == 0 {
            stop.poll()?;
        }
        let ids = group.columns.ids(column);
        let covered = geometry.covered_by(ids);
        for &id in ids {
            let footprint = &geometry.footprints[id];
            let mut can_rise = false;
            for (&(to, touched), hint) in footprint.moves.iter().zip(&mut hints[id]) {
                if numbering.is_above(to) {
                    can_rise = true;
                } else if touched.is_disjoint(covered - footprint.cells) {
                    let part = weights.trailing_part(edit(&mut edited, ids, Some(id), Some(to)));
                    let column =
                        group.columns.find_after(*hint, part).expect("a move leads to a legal arrangement");
                    *hint = column;
                    let unused = overhangs.len() as u32;
                    let overhang = *overhangs.entry(past_cut(touched & reach, *cut)).or_insert(unused);
                    edges.push(Edge(column | overhang << COLUMN_BITS));
                }
            }
            if let Some(lighter) =
                can_rise.then(|| numbering.group_with(group.below.without(footprint))).flatten()
            {
                let part = weights.trailing_part(edit(&mut edited, ids, Some(id), None));
                let (_, pairs) = lifts.entry(id).or_insert((lighter, Vec::new()));
                let hint = pairs.last().map_or(0, |&(_, without)| without);
                let without = groups[lighter].columns.find_after(hint, part).expect("fewer pieces still fit");
                pairs.push((column as u32, without));
            }
        }
        cells.push(covered);
        starts.push(edges.len() as u32);
    }
    edges.extend([Edge::default(); EDGE_CHUNK]);
    edges.shrink_to_fit();

    if overhangs.len() > OVERHANGS
        || cells.len() > 1 << COLUMN_BITS
        || lifts.len() > 256
        || groups.len() > 1 << 16
    {
        return Err(Limit::Memory.into());
    }
    let mut listed_overhangs = Box::new([0; OVERHANGS]);
    for (overhang, index) in overhangs {
        listed_overhangs[index as usize] = overhang;
    }
    let maps: Vec<_> = lifts
        .into_iter()
        .map(|(placement, (lighter, mut pairs))| {
            let without = SparseMap::new(cells.len(), pairs.iter().copied());
            pairs.sort_unstable_by_key(|&(_, without)| without);
            let with = SparseMap::new(
                groups[lighter].columns.len(),
                pairs.iter().map(|&(with, without)| (without, with)),
            );
            Maps { placement, without, with }
        })
        .collect();
    let map_bytes: usize = maps.iter().map(|maps| maps.with.bytes() + maps.without.bytes()).sum();
    Ok(ColumnTable {
        _lease: memory.reserve(12 * cells.len() + 4 * OVERHANGS + size_of_val(&edges[..]) + map_bytes)?,
        most_edges: starts.windows(2).map(|span| (span[1] - span[0]) as usize).max().unwrap_or(0),
        overhangs: listed_overhangs,
        cells,
        starts,
        edges,
        maps,
    })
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
