//! Counts a board's legal arrangements by filling it in reading order, and chooses where to cut it.

use hashbrown::{HashMap, HashSet};
use slidebox_core::engine::PlacementId;

use super::geometry::{Geometry, Stock};

/// A row is visited in every layer and a column only when it is used, so a row costs this many columns.
const ROW_COST: u64 = 8;

/// A fill that has reached `cell`. What can follow depends on nothing else.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stage {
    cell: u8,
    /// How many more cells stay empty.
    spare: u8,
    /// The cells from `cell` on that earlier pieces cover.
    overhang: u64,
    pub unplaced: Stock,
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

pub struct Census {
    pub geometry: Geometry,
    /// The ways to complete each stage that has been looked at.
    ways: HashMap<Stage, u64>,
}

impl Census {
    pub fn new(geometry: Geometry) -> Self {
        Self { geometry, ways: HashMap::new() }
    }

    /// The fill that places `stock` from `cell` on, with nothing before it.
    pub fn stage(&self, cell: usize, stock: Stock) -> Stage {
        let spare = (self.geometry.cells - cell) as u32 - self.geometry.area(stock);
        Stage { cell: cell as u8, spare: spare as u8, overhang: 0, unplaced: stock }
    }

    /// The number of arrangements and the cheapest cut, or `None` if that takes over `patience` stages.
    pub fn survey(&mut self, patience: usize) -> Option<(u64, Cut)> {
        let whole = self.stage(0, self.geometry.stock);
        let arrangements = completions(&self.geometry, &mut self.ways, whole, patience)?;
        let mut fills = HashMap::from([(whole, 1_u64)]);
        let mut cuts = Vec::new();
        for cell in 0..self.geometry.cells {
            let mut columns = 0_u64;
            for stock in fills.keys().map(|stage| stage.unplaced).collect::<HashSet<_>>() {
                let below = self.stage(cell, stock);
                columns =
                    columns.saturating_add(completions(&self.geometry, &mut self.ways, below, patience)?);
            }
            cuts.push(Cut {
                cell,
                rows: fills.values().fold(0, |sum, &ways| sum.saturating_add(ways)),
                columns,
            });
            let mut onward = HashMap::<Stage, u64>::new();
            for (stage, ways) in fills {
                for (_, next) in choices(&self.geometry, stage).filter(|&(_, next)| self.is_alive(next)) {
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

    /// Visits each way to fill from `stage` up to `end` that can be completed, with its placements.
    pub fn each_fill(&self, stage: Stage, end: usize, visit: &mut impl FnMut(&[PlacementId], Stage)) {
        self.descend(stage, end, &mut Vec::new(), visit);
    }

    pub fn bytes(&self) -> usize {
        self.ways.allocation_size()
    }

    fn descend(
        &self,
        stage: Stage,
        end: usize,
        ids: &mut Vec<PlacementId>,
        visit: &mut impl FnMut(&[PlacementId], Stage),
    ) {
        if stage.unplaced == 0 || usize::from(stage.cell) == end {
            return visit(ids, stage);
        }
        for (placed, next) in choices(&self.geometry, stage).filter(|&(_, next)| self.is_alive(next)) {
            let before = ids.len();
            ids.extend(placed);
            self.descend(next, end, ids, visit);
            ids.truncate(before);
        }
    }

    fn is_alive(&self, stage: Stage) -> bool {
        stage.unplaced == 0 || self.ways.get(&stage).is_some_and(|&ways| ways > 0)
    }
}

fn completions(
    geometry: &Geometry,
    known: &mut HashMap<Stage, u64>,
    stage: Stage,
    patience: usize,
) -> Option<u64> {
    if stage.unplaced == 0 {
        return Some(1);
    }
    if let Some(&ways) = known.get(&stage) {
        return Some(ways);
    }
    let mut ways = 0_u64;
    for (_, next) in choices(geometry, stage) {
        ways = ways.saturating_add(completions(geometry, known, next, patience)?);
    }
    known.insert(stage, ways);
    (known.len() <= patience).then_some(ways)
}

/// What may be anchored at the stage's cell, and the stage that follows.
fn choices(geometry: &Geometry, stage: Stage) -> impl Iterator<Item = (Option<PlacementId>, Stage)> {
    let bit = 1 << stage.cell;
    let next = Stage { cell: stage.cell + 1, overhang: stage.overhang & !bit, ..stage };
    let spare = stage.spare.checked_sub(u8::from(stage.overhang & bit == 0));
    let placed = geometry.anchored[usize::from(stage.cell)].iter().filter_map(move |&id| {
        let spot = geometry.spot(id);
        (stage.unplaced & spot.field != 0 && stage.overhang & spot.cells == 0).then(|| {
            let (overhang, unplaced) = ((stage.overhang | spot.cells) & !bit, stage.unplaced - spot.unit());
            (Some(id), Stage { overhang, unplaced, ..next })
        })
    });
    spare.map(|spare| (None, Stage { spare, ..next })).into_iter().chain(placed)
}
