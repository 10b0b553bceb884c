//! A puzzle as data, to be written as JSON. `format/readers/level.rs` reads it back.

use serde::Serialize;

use crate::{Axis, Cell, Piece, Puzzle, Target, Terrain};

/// The newest version of the format. A level that names none is of version 1.
pub(crate) const VERSION: u64 = 1;

/// Rows and columns.
type Cells = Vec<[usize; 2]>;

/// What [`Puzzle::to_level`] gives.
#[doc(hidden)]
#[derive(Serialize)]
pub struct LevelData<'a> {
    version: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a str>,
    metric: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_slide: Option<usize>,
    rows: usize,
    cols: usize,
    pieces: Vec<PieceData<'a>>,
    walls: Cells,
    gates: Cells,
    exits: Cells,
    doors: Vec<DoorData<'a>>,
    goals: Vec<Vec<PieceData<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hero: Option<&'a str>,
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    matching: Option<&'static str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    alike: &'a [Vec<String>],
}

#[derive(Serialize)]
struct PieceData<'a> {
    label: &'a str,
    cells: Cells,
    #[serde(skip_serializing_if = "Option::is_none")]
    axis: Option<String>,
}

#[derive(Serialize)]
struct DoorData<'a> {
    mark: &'a str,
    cells: Cells,
    pieces: Vec<&'a str>,
}

impl Puzzle {
    /// The puzzle in a form whose JSON [`Puzzle::parse`] reads back as an equal one.
    #[doc(hidden)]
    pub fn to_level(&self) -> LevelData<'_> {
        let label = |piece: usize| self.pieces[piece].label();
        let at_goal = |target: &Target| PieceData {
            label: label(target.piece),
            cells: pairs(self.footprint(target.piece, target.anchor)),
            axis: None,
        };
        let cells_of = |terrain| pairs(self.cells().filter(|&cell| self.terrain(cell) == terrain));
        let doors = self.doors.iter().filter(|_| self.has_doors()).map(|door| DoorData {
            mark: &door.mark,
            cells: pairs(door.cells.iter().copied()),
            pieces: door.pieces.iter().copied().map(label).collect(),
        });
        LevelData {
            version: VERSION,
            name: self.name(),
            source: self.source(),
            metric: self.metric.name(),
            max_slide: self.max_slide(),
            rows: self.rows,
            cols: self.cols,
            pieces: self.pieces.iter().map(at_start).collect(),
            walls: cells_of(Terrain::Wall),
            gates: cells_of(Terrain::Gate),
            exits: if self.has_doors() { Vec::new() } else { cells_of(Terrain::Exit) },
            doors: doors.collect(),
            goals: self.goals().iter().map(|targets| targets.iter().map(at_goal).collect()).collect(),
            hero: self.hero().map(label),
            matching: self.match_shape.then_some("shape"),
            alike: &self.alike,
        }
    }
}

fn at_start(piece: &Piece) -> PieceData<'_> {
    PieceData {
        label: &piece.label,
        cells: pairs(piece.cells.iter().copied()),
        axis: (piece.axis != Axis::Free).then(|| piece.axis.to_string()),
    }
}

fn pairs(cells: impl Iterator<Item = Cell>) -> Cells {
    cells.map(|cell| [cell.row, cell.col]).collect()
}
