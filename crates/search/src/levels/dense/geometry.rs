//! A board of at most 64 cells, as the masks that dense layers are built from.

use slidebox_core::engine::{Key, PlacementId, Reach, Space};

/// A piece above the cut reaches at most this many cells past it.
const LONGEST_SPAN: usize = 32;

/// How many pieces of each class, as one bit field a class.
pub type Stock = u64;

pub struct Geometry {
    pub cells: usize,
    pub spots: Vec<Spot>,
    /// The placements that are anchored at each cell.
    pub anchored: Vec<Vec<PlacementId>>,
    /// All of the puzzle's pieces.
    pub stock: Stock,
    /// For each class, the field in a stock and the area of a piece.
    classes: Vec<(Stock, u32)>,
}

/// A placement.
pub struct Spot {
    pub anchor: usize,
    pub cells: u64,
    /// The field of its class in a [`Stock`].
    pub field: Stock,
    /// Each placement that one move reaches on an empty board, with every cell touched on the way.
    pub moves: Vec<(PlacementId, u64)>,
}

impl Spot {
    /// A stock of just this piece.
    pub fn unit(&self) -> Stock {
        self.field & self.field.wrapping_neg()
    }
}

impl Geometry {
    /// `None` if the board is too large, or its moves turn corners and so depend on both sides of a cut.
    pub fn new<K: Key>(space: &Space<K>) -> Option<Self> {
        let atlas = space.atlas();
        let Reach::Line(limit) = atlas.reach else { return None };
        let is_compact = |cells: &[usize]| cells[cells.len() - 1] - cells[0] <= LONGEST_SPAN;
        if atlas.floor.len() > 64 || !atlas.placements.iter().all(|placement| is_compact(&placement.cells)) {
            return None;
        }
        let mut shift = 0;
        let classes: Vec<_> = (atlas.classes.iter())
            .map(|class| {
                let width = class.pieces.ilog2() + 1;
                shift += width;
                (
                    ((1 << width) - 1) << (shift - width),
                    atlas.placement(class.placements.start).cells.len() as u32,
                )
            })
            .collect();
        let mask = |id| atlas.placement(id).cells.iter().fold(0_u64, |mask, cell| mask | 1 << cell);
        let ray = |from: PlacementId, way: usize| {
            let step = move |&(at, touched): &(PlacementId, u64)| {
                atlas.placement(at).steps[way].map(|to| (to, touched | mask(to)))
            };
            std::iter::successors(step(&(from, mask(from))), step).take(limit)
        };
        let mut anchored = vec![Vec::new(); atlas.floor.len()];
        let mut spots = Vec::new();
        for (id, placement) in (0..).zip(&atlas.placements) {
            let (anchor, field) = (placement.cells[0], classes[placement.class].0);
            anchored[anchor].push(id);
            spots.push(Spot {
                anchor,
                cells: mask(id),
                field,
                moves: (0..4).flat_map(|way| ray(id, way)).collect(),
            });
        }
        let stock = space.decode(space.start()).iter().map(|&id| spots[id as usize].unit()).sum();
        Some(Self { cells: atlas.floor.len(), spots, anchored, stock, classes })
    }

    pub fn spot(&self, id: PlacementId) -> &Spot {
        &self.spots[id as usize]
    }

    pub fn covered_by(&self, ids: &[PlacementId]) -> u64 {
        ids.iter().fold(0, |cells, &id| cells | self.spot(id).cells)
    }

    pub fn area(&self, stock: Stock) -> u32 {
        self.classes
            .iter()
            .map(|&(field, area)| ((stock & field) >> field.trailing_zeros()) as u32 * area)
            .sum()
    }
}
