//! Weighs every reading of a picture, and answers only if one is good and stands alone.

use std::ops::Range;

use slidebox_core::{Note, Puzzle};

use crate::Refusal;
use crate::evidence::{Evidence, Side, colour_between, worth_as_edge, worth_as_plain};
use crate::floors::{Cells, Floor, likely_floors};
use crate::goal::{Layout, with_goal};
use crate::grids::{SIDES, likely_grids};
use crate::raster::{Axis, Raster, quantile};
use crate::tiling::{Tiling, best_tilings};

/// A good reading has at least this many pieces and this much evidence for each side of them, and no more than that against it.
const LEAST_PIECES: usize = 4;
const LEAST_SUPPORT: f32 = 0.65;
const MOST_CONFLICT: f32 = 1.6;
/// It must score this much more than any other, for each pixel of a cell's side.
const LEAD: f32 = 1.4;

/// The board's left and right, and its top and bottom, as shares of the picture's width and height.
pub type Corners = [Range<f32>; 2];

pub struct Reading {
    pub puzzle: Puzzle,
    /// What was taken to be the goal.
    pub note: Note,
    pub corners: Corners,
}

struct Candidate<'a> {
    evidence: &'a Evidence,
    floor: Cells,
    tiling: Tiling,
    /// The length of the edges that it explains, less those that it gets wrong. So a finer grid earns no more.
    score: f32,
}

/// Reads the board in a picture. With corners that a person has `marked`, it looks only there, and a refusal has its best guess.
///
/// # Errors
/// If there is no board, or it is not sure of it.
pub fn read(raster: &Raster, marked: Option<&Corners>) -> Result<Reading, Refusal> {
    let spans = marked
        .map(|corners| Axis::BOTH.map(|axis| scaled(&corners[axis as usize], raster.size(axis) as f32)));
    let grids: Vec<_> =
        likely_grids(raster, spans.as_ref()).into_iter().map(|grid| Evidence::gather(raster, grid)).collect();
    let by_edges = choose(raster, &grids, marked.is_some());
    if let Ok(_) | Err(Refusal::NoGoalPiece(_)) = by_edges {
        return by_edges;
    }
    let of_cars = grids.into_iter().filter(|evidence| !evidence.grid.is_klotski());
    let grids: Vec<_> = of_cars.map(|evidence| evidence.with_gaps_as_edges(raster)).collect();
    choose(raster, &grids, false).or(by_edges)
}

fn scaled(span: &Range<f32>, factor: f32) -> Range<f32> {
    span.start * factor..span.end * factor
}

fn choose(raster: &Raster, grids: &[Evidence], must_guess: bool) -> Result<Reading, Refusal> {
    let mut candidates = Vec::new();
    for evidence in grids {
        let looks = &evidence.looks;
        let sizes = if evidence.grid.is_klotski() { 2..=2 } else { 2..=looks.len() - 2 * LEAST_PIECES };
        for floor in likely_floors(looks, colour_between(raster, evidence.grid), sizes) {
            let tilings = best_tilings(evidence, floor.cells).into_iter();
            candidates.extend(tilings.map(|tiling| Candidate::new(evidence, floor, tiling)));
        }
    }
    let best =
        candidates.iter().max_by(|one, other| one.score.total_cmp(&other.score)).ok_or(Refusal::NoBoard)?;
    let is_good = best.is_good();
    if !is_good && !must_guess {
        return Err(Refusal::NoBoard);
    }
    let grid = best.evidence.grid;
    let layout = Layout { raster, grid, looks: &best.evidence.looks, pieces: &best.tiling.pieces };
    let (puzzle, note) = with_goal(&layout).ok_or(Refusal::NoBoard)?;
    if !is_good
        || candidates
            .iter()
            .any(|other| other.score + LEAD * grid.pitch() > best.score && !other.is_same_board(best))
    {
        return Err(Refusal::Ambiguous(puzzle.into()));
    }
    let Some(note) = note else { return Err(Refusal::NoGoalPiece(puzzle.into())) };
    let corners = Axis::BOTH.map(|axis| scaled(&grid.comb(axis).whole(), (raster.size(axis) as f32).recip()));
    Ok(Reading { puzzle, note: Note::on_goal(note), corners })
}

impl<'a> Candidate<'a> {
    fn new(evidence: &'a Evidence, floor: Floor, tiling: Tiling) -> Self {
        let mut candidate = Self { evidence, floor: floor.cells, score: floor.score + tiling.gain, tiling };
        let usual = candidate.edge_on_floor();
        let as_edge = |side: &Side| match (side.cells.contains(&None), candidate.touches_piece(side)) {
            (false, false) => worth_as_plain(side.edge - usual),
            (_, true) => worth_as_edge(side.edge),
            // A frame has a gap for the exit, and may have faint lines.
            (true, false) => side.edge.min(2.0 * side.edge),
        };
        let edges: f32 = evidence.sides.iter().map(as_edge).sum();
        candidate.score = (candidate.score + edges) * evidence.grid.pitch();
        candidate
    }

    fn is_same_board(&self, other: &Self) -> bool {
        self.evidence.grid.cols() == other.evidence.grid.cols() && self.tiling.pieces == other.tiling.pieces
    }

    fn touches_piece(&self, side: &Side) -> bool {
        side.cells.iter().flatten().any(|cell| self.floor >> cell & 1 == 0)
    }

    /// For each side of a piece's cell, how well the picture agrees with the reading.
    fn agreements(&self) -> impl Iterator<Item = f32> {
        let is_within = |side: &Side, piece: Cells| {
            side.cells.iter().all(|cell| cell.is_some_and(|cell| piece >> cell & 1 == 1))
        };
        let sides = self.evidence.sides.iter().filter(|side| self.touches_piece(side));
        sides.map(move |side| {
            if self.tiling.pieces.iter().any(|&piece| is_within(side, piece)) {
                -side.edge
            } else {
                side.edge
            }
        })
    }

    fn support(&self) -> f32 {
        self.agreements().sum::<f32>() / self.agreements().count() as f32
    }

    fn conflict(&self) -> f32 {
        -self.agreements().map(|agreement| agreement.min(0.0)).sum::<f32>()
    }

    fn is_good(&self) -> bool {
        !self.tiling.is_illegal
            && self.tiling.pieces.len() >= LEAST_PIECES
            && self.support() >= LEAST_SUPPORT
            && self.conflict() <= MOST_CONFLICT
            && self.is_bounded()
            && self.has_even_floor()
    }

    /// Whether the board surely ends where the grid does. Each of its four sides needs a frame, which may have a gap for the
    /// exit. On a board of the usual size it is enough that a piece stands there.
    fn is_bounded(&self) -> bool {
        let grid = self.evidence.grid;
        let is_usual = grid.is_klotski() || grid.cols() == 6;
        SIDES.into_iter().all(|(axis, end)| {
            let outline = || {
                self.evidence.sides.iter().filter(move |side| side.axis == axis && side.cells[end].is_none())
            };
            outline().filter(|side| side.edge < 0.0).count() <= 1
                || is_usual && outline().any(|side| self.touches_piece(side))
        })
    }

    fn floor_sides(&self) -> impl Iterator<Item = &Side> {
        self.evidence.sides.iter().filter(|side| !side.cells.contains(&None) && !self.touches_piece(side))
    }

    /// A floor may have lines. An edge that is much clearer than those is that of a piece of nearly the floor's colour.
    fn edge_on_floor(&self) -> f32 {
        (quantile(self.floor_sides().map(|side| side.edge), 0.5) + 1.2).max(0.3)
    }

    fn has_even_floor(&self) -> bool {
        self.floor_sides().all(|side| side.edge < self.edge_on_floor())
    }
}
