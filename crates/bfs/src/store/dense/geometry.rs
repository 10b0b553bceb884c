//! A board of at most 64 cells, as the masks that dense layers are built from.

use slidebox_core::engine::{CellSet, PlacementId, Reach, Space};

/// A piece above the cut reaches at most this many cells past it.
const LONGEST_SPAN: usize = 32;

/// How many pieces of each class, as one bit field a class.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PieceCounts(u64);

impl PieceCounts {
    pub const NONE: Self = Self(0);

    pub fn with(self, piece: &Footprint) -> Self {
        Self(self.0 + (1 << piece.field.trailing_zeros()))
    }

    pub fn without(self, piece: &Footprint) -> Self {
        Self(self.0 - (1 << piece.field.trailing_zeros()))
    }
}

pub struct Geometry {
    pub cells: usize,
    /// By placement.
    pub footprints: Vec<Footprint>,

    /// All of the puzzle's pieces.
    pub pieces: PieceCounts,
    /// For each class, its field in [`PieceCounts`].
    classes: Vec<u64>,
}

pub struct Footprint {
    pub anchor: usize,
    pub cells: CellSet<1>,
    /// The field of its class in [`PieceCounts`].
    field: u64,
    /// Each placement that one move reaches on an empty board, with every cell touched on the way.
    pub moves: Vec<(PlacementId, CellSet<1>)>,
}

impl Geometry {
    /// `None` if the board is too large, its pieces leave, or its moves turn corners and so depend on both sides of a cut.
    pub fn new(space: &Space) -> Option<Self> {
        let board = space.board();
        let Reach::Line(limit) = board.reach else { return None };
        let is_compact = |cells: &[usize]| cells[cells.len() - 1] - cells[0] <= LONGEST_SPAN;
        if board.floor.len() > 64
            || !board.is_reversible()
            || space.width() > 2
            || !board.placements.iter().all(|placement| is_compact(&placement.cells))
        {
            return None;
        }
        let mut classes = Vec::new();
        let mut shift = 0;
        for class in &board.classes {
            let width = class.pieces.ilog2() + 1;
            classes.push(((1 << width) - 1) << shift);
            shift += width;
        }

        let mut footprints = Vec::new();
        for (id, placement) in board.each() {
            let anchor = placement.cells[0];
            let cells = board.covered(&[id]);
            let moves = (0..4).flat_map(|way| {
                board.ray(id, way, |_| true).take(limit).scan(cells, |touched, step| {
                    *touched = *touched | board.covered(&[step.to]);
                    Some((step.to, *touched))
                })
            });

            let field = classes[placement.class];
            let moves = moves.collect();
            footprints.push(Footprint { anchor, cells, field, moves });
        }
        let pieces = space
            .decode(&space.start())
            .iter()
            .fold(PieceCounts::NONE, |pieces, &id| pieces.with(&footprints[id]));
        Some(Self { cells: board.floor.len(), footprints, pieces, classes })
    }

    pub fn covered_by(&self, ids: &[PlacementId]) -> CellSet<1> {
        ids.iter().fold(CellSet::EMPTY, |cells, &id| cells | self.footprints[id].cells)
    }

    /// The pieces besides those at `ids`.
    pub fn others(&self, ids: &[PlacementId]) -> PieceCounts {
        ids.iter().fold(self.pieces, |pieces, &id| pieces.without(&self.footprints[id]))
    }

    /// How many of `pieces` each class has.
    pub fn by_class(&self, pieces: PieceCounts) -> Vec<usize> {
        self.classes.iter().map(|field| ((pieces.0 & field) >> field.trailing_zeros()) as usize).collect()
    }
}
