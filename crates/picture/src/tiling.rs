//! Covers the cells that are not floor with legal pieces, so that as few edges as can be run through a piece.

use crate::evidence::{Evidence, worth_as_edge, worth_as_plain};
use crate::floors::{Cells, each_cell};
use crate::grids::Grid;
use crate::raster::Axis;

/// The columns and rows of each kind of piece.
const CARS: &[[usize; 2]] = &[[2, 1], [3, 1], [4, 1], [1, 2], [1, 3], [1, 4], [1, 1]];
const KLOTSKI: &[[usize; 2]] = &[[2, 2], [2, 1], [1, 2], [1, 1]];
/// What a piece that the rules lack costs. Such a tiling is never an answer, but it keeps a part of the board from passing
/// for the whole.
const ILLEGAL: f32 = 4.0;
/// The partial tilings that are kept at each cell.
const WIDTH: usize = 16;

#[derive(Clone, Default)]
pub struct Tiling {
    pub pieces: Vec<Cells>,
    covered: Cells,
    /// How much better it explains the edges than single cells would.
    pub gain: f32,
    pub is_illegal: bool,
    has_square: bool,
}

/// The best two.
pub fn best_tilings(evidence: &Evidence, floor: Cells) -> Vec<Tiling> {
    let grid = evidence.grid;
    let shapes = if grid.is_klotski() { KLOTSKI } else { CARS };
    let edges = Axis::BOTH.map(|axis| evidence.edges_after(axis));
    let mut tilings = vec![Tiling { covered: floor, ..Tiling::default() }];
    for cell in (0..grid.rows() * grid.cols()).filter(|cell| floor >> cell & 1 == 0) {
        let pieces: Vec<_> =
            shapes.iter().filter_map(|&shape| Some((shape, piece(grid, &edges, cell, shape)?))).collect();
        let (covering, open): (Vec<_>, Vec<_>) =
            tilings.into_iter().partition(|tiling| tiling.covered >> cell & 1 == 1);
        tilings = covering;
        for tiling in &open {
            for &(shape, (cells, gain)) in pieces.iter().filter(|(_, (cells, _))| tiling.covered & cells == 0)
            {
                let is_square = shape == [2, 2];
                let is_illegal =
                    if grid.is_klotski() { is_square && tiling.has_square } else { shape == [1, 1] };
                tilings.push(Tiling {
                    pieces: [&tiling.pieces[..], &[cells]].concat(),
                    covered: tiling.covered | cells,
                    gain: tiling.gain + gain - if is_illegal { ILLEGAL } else { 0.0 },
                    is_illegal: tiling.is_illegal || is_illegal,
                    has_square: tiling.has_square || is_square,
                });
            }
        }
        keep_best(&mut tilings, WIDTH);
    }
    for tiling in tilings.iter_mut().filter(|tiling| grid.is_klotski() && !tiling.has_square) {
        tiling.gain -= ILLEGAL;
        tiling.is_illegal = true;
    }
    keep_best(&mut tilings, 2);
    tilings
}

fn keep_best(tilings: &mut Vec<Tiling>, count: usize) {
    tilings.sort_unstable_by(|one, other| other.gain.total_cmp(&one.gain));
    tilings.truncate(count);
}

/// The cells of a piece with its top left at `first`, and what it gains that no edge is expected within it.
fn piece(grid: Grid, edges: &[Vec<f32>; 2], first: usize, [cols, rows]: [usize; 2]) -> Option<(Cells, f32)> {
    if first % grid.cols() + cols > grid.cols() || first / grid.cols() + rows > grid.rows() {
        return None;
    }
    let cells = (0..rows).fold(0, |cells, row| cells | ((1 << cols) - 1) << (first + row * grid.cols()));
    let inner = |axis: Axis, step: usize| {
        each_cell(cells & cells >> step).map(move |cell| edges[axis as usize][cell])
    };
    let gain = |edge| worth_as_plain(edge) - worth_as_edge(edge);
    let within_rows = inner(Axis::X, 1).filter(|_| cols > 1);
    Some((cells, within_rows.chain(inner(Axis::Y, grid.cols())).map(gain).sum()))
}
