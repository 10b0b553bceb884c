//! Every move of a board, tabulated by rows and by columns.

use std::collections::BTreeMap;

use slidebox_core::engine::{Key, PlacementId};

use super::layer::BLOCK;
use super::numbering::{Group, Numbering};
use super::sparse_map::SparseMap;
use crate::context::{Context, Lease};
use crate::error::Halting;

/// A move below the cut.
#[derive(Clone, Copy, Default)]
pub struct Edge {
    pub column: u32,
    /// The cells that it needs clear, from the cut on, as far as a piece from above can reach.
    pub seam: u32,
}

/// The moves within and out of one group's columns.
pub struct ColumnTable {
    /// The cells that each column covers.
    pub cells: Vec<u64>,
    /// The edges of column `n` are `edges[starts[n]..starts[n + 1]]`. Padding follows the last.
    pub starts: Vec<u32>,
    pub edges: Vec<Edge>,
    /// For a placement below the cut: from the columns that have it to the same without it, and back.
    crossings: BTreeMap<PlacementId, [u32; 2]>,
    pub maps: Vec<SparseMap>,
    _lease: Lease,
}

/// A move that leads into a row from another.
#[derive(Clone, Copy)]
pub struct Link {
    pub source: u32,
    /// The source's group.
    pub group: u32,
    /// If the piece crosses the cut, the group whose table has the map of columns, and its index there.
    pub map: Option<(u32, u32)>,
    /// The cells below the cut that the source's column must leave clear.
    pub clear: u64,
}

pub struct Row {
    pub group: u32,
    /// The cells that its pieces cover, from the cut on.
    pub seam: u32,
    pub links: Box<[Link]>,
}

pub struct Tables<K> {
    pub numbering: Numbering<K>,
    pub columns: Vec<ColumnTable>,
    /// The rows, in blocks.
    pub blocks: Vec<(Vec<Row>, Lease)>,
}

/// Edges are copied this many at a time, whatever the length of the list.
pub const EDGE_CHUNK: usize = 8;

impl<K: Key> Tables<K> {
    pub fn new(context: &Context, mut numbering: Numbering<K>, work: u64) -> Halting<Self> {
        let groups = &numbering.groups;
        let columns =
            context.map(groups.len(), work, |group| column_table(context, &numbering, &groups[group]))?;
        let blocks = context.map(numbering.rows.div_ceil(BLOCK), work, |block| {
            let rows = block * BLOCK..numbering.rows.min((block + 1) * BLOCK);
            let rows: Vec<_> = rows.map(|row| link_row(&numbering, &columns, row)).collect();
            let bytes = rows.iter().map(|row| size_of::<Row>() + size_of_val(&*row.links)).sum();
            Ok((rows, context.memory.reserve(bytes)?))
        })?;
        numbering.forget_placements()?;
        Ok(Self { numbering, columns, blocks })
    }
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

fn column_table<K: Key>(
    context: &Context,
    numbering: &Numbering<K>,
    group: &Group<K>,
) -> Halting<ColumnTable> {
    let Numbering { space, geometry, cut, groups, .. } = numbering;
    let (mut cells, mut starts, mut edges) = (Vec::new(), vec![0], Vec::new());
    let mut lifts = BTreeMap::<PlacementId, (usize, Vec<(u32, u32)>)>::new();
    let mut edited = Vec::new();
    for column in 0..group.columns.len() {
        if column % 4096 == 0 {
            context.poll()?;
        }
        let ids = group.columns.ids(column);
        let covered = geometry.covered_by(ids);
        for &id in ids {
            let spot = geometry.spot(id);
            let mut can_rise = false;
            for &(to, touched) in &spot.moves {
                if numbering.is_above(to) {
                    can_rise = true;
                } else if touched & covered & !spot.cells == 0 {
                    let part = space.trailing_part(edit(&mut edited, ids, Some(id), Some(to)));
                    let column = group.columns.find(part).expect("a move leads to a legal arrangement");
                    edges.push(Edge { column, seam: (touched >> cut) as u32 });
                }
            }
            if let Some(lighter) = can_rise.then(|| numbering.group_with(group.below - spot.unit())).flatten()
            {
                let part = space.trailing_part(edit(&mut edited, ids, Some(id), None));
                let without = groups[lighter].columns.find(part).expect("fewer pieces still fit");
                lifts.entry(id).or_insert((lighter, Vec::new())).1.push((column as u32, without));
            }
        }
        cells.push(covered);
        starts.push(edges.len() as u32);
    }
    edges.extend([Edge::default(); EDGE_CHUNK]);
    edges.shrink_to_fit();

    let (mut crossings, mut maps) = (BTreeMap::new(), Vec::new());
    for (id, (lighter, mut pairs)) in lifts {
        crossings.insert(id, [maps.len() as u32, maps.len() as u32 + 1]);
        maps.push(SparseMap::new(group.columns.len(), pairs.iter().copied()));
        pairs.sort_unstable_by_key(|&(_, without)| without);
        maps.push(SparseMap::new(
            groups[lighter].columns.len(),
            pairs.iter().map(|&(with, without)| (without, with)),
        ));
    }
    let bytes =
        12 * cells.capacity() + size_of_val(&edges[..]) + maps.iter().map(SparseMap::bytes).sum::<usize>();
    Ok(ColumnTable { cells, starts, edges, crossings, maps, _lease: context.memory.reserve(bytes)? })
}

/// Every move can be undone, so the moves into a row are those out of it, backward.
fn link_row<K: Key>(numbering: &Numbering<K>, columns: &[ColumnTable], row: usize) -> Row {
    let (geometry, own) = (&numbering.geometry, numbering.group_of(row));
    let group = &numbering.groups[own];
    let ids = group.rows.ids(row - group.first_row as usize);
    let covered = geometry.covered_by(ids);
    let mut edited = Vec::new();
    let mut link = |from: PlacementId, to: PlacementId, touched: u64| {
        let unit = geometry.spot(from).unit();
        let (lifted, dropped) =
            (numbering.is_above(from).then_some(from), numbering.is_above(to).then_some(to));
        let (source_group, map) = match (lifted, dropped) {
            (Some(_), Some(_)) => (own, None),
            (Some(_), None) => {
                let heavier = numbering.group_with(group.below + unit)?;
                (heavier, Some((heavier as u32, columns[heavier].crossings.get(&to)?[0])))
            }
            _ => (
                numbering.group_with(group.below - unit)?,
                Some((own as u32, columns[own].crossings.get(&from)?[1])),
            ),
        };
        let source = numbering.row(source_group, edit(&mut edited, ids, lifted, dropped))?;
        let clear = (touched & !geometry.spot(to).cells) >> numbering.cut << numbering.cut;
        Some(Link { source, group: source_group as u32, map, clear })
    };
    let mut links = Vec::new();
    for &from in ids.iter().chain(columns[own].crossings.keys()) {
        let (spot, is_above) = (geometry.spot(from), numbering.is_above(from));
        let others = if is_above { covered & !spot.cells } else { covered };
        let moves = spot
            .moves
            .iter()
            .filter(|&&(to, touched)| touched & others == 0 && (is_above || numbering.is_above(to)));
        links.extend(moves.filter_map(|&(to, touched)| link(from, to, touched)));
    }
    Row { group: own as u32, seam: (covered >> numbering.cut) as u32, links: links.into() }
}
