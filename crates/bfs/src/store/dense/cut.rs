//! Chooses where to cut a board, and lists the arrangements on each side.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use slidebox_core::engine::{Class, PlacementId, Space};

use super::geometry::{Geometry, PieceCounts};
use crate::Limit;
use crate::arrangements::{Diagram, Filler, Group, Node};
use crate::error::Halting;
use crate::runtime::Budget;

/// A row is visited in every layer and a column only when it is used, so a row costs this many columns.
const ROW_COST: u64 = 8;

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
    diagram: Diagram,
    whole: Node,
    /// For a cell and the pieces that may be left there, their arrangements from it on with nothing before it.
    below: BTreeMap<(usize, PieceCounts), Node>,
}

impl Arrangements {
    /// It counts as the memory limit if that takes over `most_fills` partial fills of the board.
    pub fn with_cheapest_cut(
        space: &Space,
        geometry: Geometry,
        memory: &Budget,
        most_fills: usize,
    ) -> Halting<(Self, Cut)> {
        let board = space.board();
        let group = |(class, it): (usize, &Class)| Group {
            pieces: space.slots(class).len(),
            placements: it.placements().collect(),
        };
        let groups: Vec<_> = board.classes.iter().enumerate().map(group).collect();
        let report = &mut |fills, _| if fills <= most_fills { Ok(()) } else { Err(Limit::Memory.into()) };
        let mut filler = Filler::new(board, &groups, memory, report);
        let whole =
            filler.fill(0, &geometry.by_class(geometry.pieces))?.expect("the start is an arrangement");

        let mut below = BTreeMap::new();
        let mut cuts = Vec::new();
        // The fills that have just passed the cut, with the pieces that they leave, and the ways to each.
        let mut fills = BTreeMap::from([((whole, geometry.pieces), 1_u64)]);
        for cell in 0..geometry.cells {
            let mut columns = 0_u64;
            for &(_, pieces) in fills.keys() {
                if let Entry::Vacant(entry) = below.entry((cell, pieces)) {
                    let node = filler
                        .fill(cell, &geometry.by_class(pieces))?
                        .expect("these pieces are known to fit");
                    entry.insert(node);
                    columns = columns.saturating_add(filler.diagram().paths(node));
                }
            }
            cuts.push(Cut {
                cell,
                rows: fills.values().fold(0, |sum, &ways| sum.saturating_add(ways)),
                columns,
            });
            fills = past(cell, fills, filler.diagram(), &geometry);
        }
        let arrangements = Self { diagram: filler.into_diagram(), geometry, whole, below };
        // The least lopsided cut can be at the very top of a tiny board, where it would divide nothing.
        let middle = cuts[arrangements.geometry.cells / 2];
        let cheapest = cuts.into_iter().min_by_key(Cut::cost).filter(|_| arrangements.count() >= 1 << 12);
        Ok((arrangements, cheapest.unwrap_or(middle)))
    }

    pub fn count(&self) -> u64 {
        self.diagram.paths(self.whole)
    }

    /// Visits each arrangement above the cut that can be completed.
    pub fn each_above(&self, cut: usize, visit: &mut dyn FnMut(&[PlacementId])) {
        self.diagram.each_path(self.whole, cut, &mut Vec::new(), visit);
    }

    /// Visits each arrangement of `pieces` below it.
    pub fn each_below(&self, cut: usize, pieces: PieceCounts, visit: &mut dyn FnMut(&[PlacementId])) {
        self.diagram.each_path(self.below[&(cut, pieces)], self.geometry.cells, &mut Vec::new(), visit);
    }
}

type Fills = BTreeMap<(Node, PieceCounts), u64>;

/// Takes the fills that stand at `cell` one edge on.
fn past(cell: usize, fills: Fills, diagram: &Diagram, geometry: &Geometry) -> Fills {
    let mut onward = Fills::new();
    let mut add = |node, pieces, ways| {
        let sum = onward.entry((node, pieces)).or_default();
        *sum = sum.saturating_add(ways);
    };
    for ((node, pieces), ways) in fills {
        if diagram.cell(node) > cell {
            add(node, pieces, ways);
            continue;
        }
        for edge in diagram.edges(node) {
            add(edge.to, edge.placed.map_or(pieces, |id| pieces.without(&geometry.footprints[id])), ways);
        }
    }
    onward
}
