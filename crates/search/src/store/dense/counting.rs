//! Counts a board's legal arrangements by filling it in reading order, and chooses where to cut it.

use hashbrown::{HashMap, HashSet};
use slidebox_core::engine::{CellSet, PlacementId};

use super::geometry::{Geometry, PieceCounts};

/// A row is visited in every layer and a column only when it is used, so a row costs this many columns.
const ROW_COST: u64 = 8;

/// A partial fill of the board that has reached `cell`. What can follow depends on nothing else.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fill {
    cell: u8,
    /// How many more cells stay empty.
    spare: u8,
    /// The cells from `cell` on that earlier pieces cover.
    overhang: CellSet<1>,
    pub unplaced: PieceCounts,
}

/// A place to cut the board, and how many arrangements there are on each side.
#[derive(Clone, Copy)]
pub struct Cut {
    pub cell: usize,
    pub rows: u64,
    pub columns: u64,
}

impl Cut {
    /// The work of building the tables and running on them, in columns.
    pub fn cost(&self) -> u64 {
        self.rows.saturating_mul(ROW_COST).saturating_add(self.columns)
    }
}

pub struct Arrangements {
    pub geometry: Geometry,
    /// The ways to complete each fill that has been looked at.
    ways: HashMap<Fill, u64>,
}

impl Arrangements {
    pub fn new(geometry: Geometry) -> Self {
        Self { geometry, ways: HashMap::new() }
    }

    /// The fill that places `pieces` from `cell` on, with nothing before it.
    pub fn begin(&self, cell: usize, pieces: PieceCounts) -> Fill {
        let spare = (self.geometry.cells - cell) as u32 - self.geometry.area(pieces);
        Fill { cell: cell as u8, spare: spare as u8, overhang: CellSet::EMPTY, unplaced: pieces }
    }

    /// The number of arrangements and the cheapest cut, or `None` if that takes over `most_fills` fills.
    pub fn count(&mut self, most_fills: usize) -> Option<(u64, Cut)> {
        let whole = self.begin(0, self.geometry.pieces);
        let arrangements = completions(&self.geometry, &mut self.ways, whole, most_fills)?;
        let mut fills = HashMap::from([(whole, 1_u64)]);
        let mut cuts = Vec::new();
        for cell in 0..self.geometry.cells {
            let mut columns = 0_u64;
            for pieces in fills.keys().map(|fill| fill.unplaced).collect::<HashSet<_>>() {
                let below = self.begin(cell, pieces);
                columns =
                    columns.saturating_add(completions(&self.geometry, &mut self.ways, below, most_fills)?);
            }
            cuts.push(Cut {
                cell,
                rows: fills.values().fold(0, |sum, &ways| sum.saturating_add(ways)),
                columns,
            });
            let mut onward = HashMap::<Fill, u64>::new();
            for (fill, ways) in fills {
                for (_, next) in choices(&self.geometry, fill).filter(|&(_, next)| self.is_alive(next)) {
                    let sum = onward.entry(next).or_default();
                    *sum = sum.saturating_add(ways);
                }
            }
            fills = onward;
        }
        // The least lopsided cut can be at the very top of a tiny board, where it would divide nothing.
        let middle = self.geometry.cells / 2;
        let cut = if arrangements < 1 << 12 {
            cuts.get(middle).copied()
        } else {
            cuts.into_iter().min_by_key(Cut::cost)
        };
        Some((arrangements, cut?))
    }

    /// Visits each way to fill from `fill` up to `end` that can be completed, with its placements.
    pub fn each_fill(&self, fill: Fill, end: usize, visit: &mut impl FnMut(&[PlacementId], Fill)) {
        self.descend(fill, end, &mut Vec::new(), visit);
    }

    pub fn bytes(&self) -> usize {
        self.ways.allocation_size()
    }

    fn descend(
        &self,
        fill: Fill,
        end: usize,
        ids: &mut Vec<PlacementId>,
        visit: &mut impl FnMut(&[PlacementId], Fill),
    ) {
        if fill.unplaced == PieceCounts::NONE || usize::from(fill.cell) == end {
            return visit(ids, fill);
        }
        for (placed, next) in choices(&self.geometry, fill).filter(|&(_, next)| self.is_alive(next)) {
            let before = ids.len();
            ids.extend(placed);
            self.descend(next, end, ids, visit);
            ids.truncate(before);
        }
    }

    fn is_alive(&self, fill: Fill) -> bool {
        fill.unplaced == PieceCounts::NONE || self.ways.get(&fill).is_some_and(|&ways| ways > 0)
    }
}

fn completions(
    geometry: &Geometry,
    known: &mut HashMap<Fill, u64>,
    fill: Fill,
    most_fills: usize,
) -> Option<u64> {
    if fill.unplaced == PieceCounts::NONE {
        return Some(1);
    }
    if let Some(&ways) = known.get(&fill) {
        return Some(ways);
    }
    let mut ways = 0_u64;
    for (_, next) in choices(geometry, fill) {
        ways = ways.saturating_add(completions(geometry, known, next, most_fills)?);
    }
    known.insert(fill, ways);
    (known.len() <= most_fills).then_some(ways)
}

/// What may be anchored at the fill's cell, and the fill that follows.
fn choices(geometry: &Geometry, fill: Fill) -> impl Iterator<Item = (Option<PlacementId>, Fill)> {
    let cell = CellSet::of(&[fill.cell.into()]);
    let next = Fill { cell: fill.cell + 1, overhang: fill.overhang - cell, ..fill };
    let spare = fill.spare.checked_sub(u8::from(fill.overhang.is_disjoint(cell)));
    let placed = geometry.anchored[usize::from(fill.cell)].iter().filter_map(move |&id| {
        let footprint = &geometry.footprints[id];
        (fill.unplaced.has(footprint) && fill.overhang.is_disjoint(footprint.cells)).then(|| {
            let overhang = (fill.overhang | footprint.cells) - cell;
            let unplaced = fill.unplaced.without(footprint);
            (Some(id), Fill { overhang, unplaced, ..next })
        })
    });
    spare.map(|spare| (None, Fill { spare, ..next })).into_iter().chain(placed)
}
