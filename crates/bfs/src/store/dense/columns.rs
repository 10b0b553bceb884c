//! The moves of the pieces below the cut, tabulated for the columns of one group.

use std::collections::BTreeMap;
use std::ops::Range;

use hashbrown::HashMap;
use slidebox_core::engine::{CellSet, PlacementId};

use super::numbering::{Group, Numbering};
use super::sparse_map::SparseMap;
use crate::Limit;
use crate::error::Halting;
use crate::runtime::{Lease, Runtime};

/// Edges are copied this many at a time, whatever the length of the list.
pub const EDGE_CHUNK: usize = 16;

/// The columns that one task tabulates.
const STRETCH: usize = 1 << 13;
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
    pub placement: PlacementId,
    pub without: SparseMap,
    pub with: SparseMap,
}

impl ColumnTable {
    /// A group that is too large for the numbers in these tables counts as the memory limit.
    pub fn new(numbering: &Numbering, group: &Group, runtime: Runtime) -> Halting<Self> {
        let Runtime { workers, memory, monitor, .. } = runtime;
        let count = group.columns.len();
        let overhangs = Overhangs::new(numbering);
        if overhangs.listed.len() > OVERHANGS || count > 1 << COLUMN_BITS || numbering.groups.len() > 1 << 16
        {
            return Err(Limit::Memory.into());
        }
        let spans = (0..count).step_by(STRETCH).map(|first| first..count.min(first + STRETCH));
        let stretches = workers.map(spans, count as u64, |span| {
            monitor.add_done(span.len() as u64);
            let stretch = Stretch::new(numbering, group, &overhangs, span);
            Ok((memory.reserve(stretch.bytes())?, stretch))
        })?;
        let edges = stretches.iter().map(|(_, stretch)| stretch.edges.len()).sum::<usize>() + EDGE_CHUNK;
        let mut lease = memory.reserve(12 * count + 4 * OVERHANGS + edges * size_of::<Edge>())?;
        let mut whole = Stretch::with_capacity(count, edges);
        for (_, stretch) in stretches {
            whole.append(stretch);
        }
        whole.edges.extend([Edge::default(); EDGE_CHUNK]);
        if whole.lifts.len() > 256 {
            return Err(Limit::Memory.into());
        }
        let maps = workers
            .map(whole.lifts, count as u64, |(placement, lift)| Ok(lift.into_maps(placement, count)))?;
        let map_bytes: usize = maps.iter().map(|maps| maps.with.bytes() + maps.without.bytes()).sum();
        lease.resize(lease.bytes() as usize + map_bytes)?;
        Ok(Self {
            most_edges: whole.starts.windows(2).map(|span| (span[1] - span[0]) as usize).max().unwrap_or(0),
            overhangs: Box::new(std::array::from_fn(|index| {
                overhangs.listed.get(index).copied().unwrap_or(0)
            })),
            cells: whole.cells,
            starts: whole.starts,
            edges: whole.edges,
            maps,
            _lease: lease,
        })
    }

    pub fn maps_for(&self, placement: PlacementId) -> Option<u8> {
        self.maps.binary_search_by_key(&placement, |maps| maps.placement).ok().map(|index| index as u8)
    }
}

/// Numbers the sets of cells that moves below the cut need clear of the pieces above it.
struct Overhangs {
    listed: Vec<u32>,
    /// By placement and move.
    numbers: Vec<Vec<u32>>,
}

impl Overhangs {
    fn new(Numbering { geometry, cut, .. }: &Numbering) -> Self {
        let above = geometry.footprints.iter().filter(|footprint| footprint.anchor < *cut);
        let reach = above.fold(CellSet::EMPTY, |reach, footprint| reach | footprint.cells);
        let mut listed = Vec::new();
        let mut known = HashMap::new();
        let mut number = |&(_, touched): &(PlacementId, CellSet<1>)| {
            let overhang = past_cut(touched & reach, *cut);
            *known.entry(overhang).or_insert_with(|| {
                listed.push(overhang);
                listed.len() as u32 - 1
            })
        };
        let numbers =
            geometry.footprints.iter().map(|footprint| footprint.moves.iter().map(&mut number).collect());
        Self { numbers: numbers.collect(), listed }
    }
}

/// What taking away the piece at one placement does to the columns that have it.
struct Lift {
    /// The columns of the group that this leads to.
    lighter_columns: usize,
    /// Each column with the piece, ascending, and the column without it.
    pairs: Vec<(u32, u32)>,
}

impl Lift {
    fn into_maps(mut self, placement: PlacementId, columns: usize) -> Maps {
        let without = SparseMap::new(columns, self.pairs.iter().copied());
        self.pairs.sort_unstable_by_key(|&(_, without)| without);
        let with =
            SparseMap::new(self.lighter_columns, self.pairs.iter().map(|&(with, without)| (without, with)));
        Maps { placement, without, with }
    }
}

/// The table of some neighbouring columns.
struct Stretch {
    cells: Vec<CellSet<1>>,
    starts: Vec<u32>,
    edges: Vec<Edge>,
    lifts: BTreeMap<PlacementId, Lift>,
}

impl Stretch {
    fn with_capacity(columns: usize, edges: usize) -> Self {
        let mut starts = Vec::with_capacity(columns + 1);
        starts.push(0);
        Self {
            cells: Vec::with_capacity(columns),
            starts,
            edges: Vec::with_capacity(edges),
            lifts: BTreeMap::new(),
        }
    }

    fn new(numbering: &Numbering, group: &Group, overhangs: &Overhangs, span: Range<usize>) -> Self {
        let Numbering { geometry, weights, .. } = numbering;
        let mut stretch = Self::with_capacity(span.len(), 0);
        let mut edited = Vec::new();
        // By placement and move, the column that it last led to. Columns ascend, and so nearly always do those.
        let mut hints: Vec<_> =
            geometry.footprints.iter().map(|footprint| vec![0; footprint.moves.len()]).collect();
        for column in span {
            let ids = group.columns.ids(column);
            let covered = geometry.covered_by(ids);
            for &id in ids {
                let footprint = &geometry.footprints[id];
                let mut can_rise = false;
                for (nth, &(to, touched)) in footprint.moves.iter().enumerate() {
                    if numbering.is_above(to) {
                        can_rise = true;
                    } else if touched.is_disjoint(covered - footprint.cells) {
                        let part = weights.trailing_part(edit(&mut edited, ids, Some(id), Some(to)));
                        let hint = &mut hints[id][nth];
                        *hint = group
                            .columns
                            .find_after(*hint, part)
                            .expect("a move leads to a legal arrangement");
                        stretch.edges.push(Edge(*hint | overhangs.numbers[id][nth] << COLUMN_BITS));
                    }
                }
                if can_rise {
                    stretch.add_lift(numbering, group, column, id, &mut edited);
                }
            }
            stretch.cells.push(covered);
            stretch.starts.push(stretch.edges.len() as u32);
        }
        stretch
    }

    /// Pairs a column with the one that lacks its piece at `id`, if any position has that piece above the cut.
    fn add_lift(
        &mut self,
        numbering: &Numbering,
        group: &Group,
        column: usize,
        id: PlacementId,
        edited: &mut Vec<PlacementId>,
    ) {
        let Some(lighter) = numbering.group_with(group.below.without(&numbering.geometry.footprints[id]))
        else {
            return;
        };
        let lighter = &numbering.groups[lighter].columns;
        let part = numbering.weights.trailing_part(edit(edited, group.columns.ids(column), Some(id), None));
        let lift = self.lifts.entry(id).or_insert(Lift { lighter_columns: lighter.len(), pairs: Vec::new() });
        let hint = lift.pairs.last().map_or(0, |&(_, without)| without);
        lift.pairs.push((column as u32, lighter.find_after(hint, part).expect("fewer pieces still fit")));
    }

    fn append(&mut self, later: Self) {
        let first_edge = self.edges.len() as u32;
        self.cells.extend(later.cells);
        self.starts.extend(later.starts[1..].iter().map(|start| first_edge + start));
        self.edges.extend(later.edges);
        for (id, Lift { lighter_columns, pairs }) in later.lifts {
            self.lifts.entry(id).or_insert(Lift { lighter_columns, pairs: Vec::new() }).pairs.extend(pairs);
        }
    }

    fn bytes(&self) -> usize {
        let pairs: usize = self.lifts.values().map(|lift| size_of_val(&lift.pairs[..])).sum();
        12 * self.cells.len() + self.edges.capacity() * size_of::<Edge>() + pairs
    }
}

/// A bit for each of the first cells from the cut on.
pub fn past_cut(CellSet([cells]): CellSet<1>, cut: usize) -> u32 {
    (cells >> cut) as u32
}

/// Sets `edited` to the ascending `ids` without `lifted` and with `dropped`.
pub fn edit<'a>(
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
