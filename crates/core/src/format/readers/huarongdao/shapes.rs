//! Cuts a grid into pieces where a symbol may stand for every piece of one shape. Which shape that is, the grid tells.

use crate::Cell;
use crate::format::grid::{is_connected, rectangle};

/// A height and a width.
type Shape = (usize, usize);
/// A symbol, and the cells that have it.
pub(super) type Region<'a> = (&'a str, Vec<Cell>);
/// The pieces of each region.
pub(super) type Cut = Vec<Vec<Vec<Cell>>>;

const SQUARE: Shape = (2, 2);
const UPRIGHT: Shape = (2, 1);
const FLAT: Shape = (1, 2);
const SINGLE: Shape = (1, 1);
const SHAPES: [Shape; 4] = [SQUARE, UPRIGHT, FLAT, SINGLE];

/// The traditional set has this many singles, and pieces on this many cells.
const SINGLES: usize = 4;
const COVERED: usize = 18;

/// The shape that a symbol stands for wherever it is used.
fn usual_shape(symbol: &str) -> Option<Shape> {
    match symbol {
        "曹" => Some(SQUARE),
        "竖" | "豎" => Some(UPRIGHT),
        "横" | "橫" => Some(FLAT),
        "7" | "卒" | "兵" => Some(SINGLE),
        _ => None,
    }
}

/// The pieces of this shape that cover just these cells. There is at most one way: each is at the first cell left.
fn tiling(cells: &[Cell], (height, width): Shape) -> Option<Vec<Vec<Cell>>> {
    let mut left = cells.to_vec();
    let mut pieces = Vec::new();
    while let Some(&corner) = left.first() {
        let piece = rectangle(corner, height, width);
        if !piece.iter().all(|cell| left.contains(cell)) {
            return None;
        }
        left.retain(|cell| !piece.contains(cell));
        pieces.push(piece);
    }
    Some(pieces)
}

pub(super) fn is_square(cells: &[Cell]) -> bool {
    cells == rectangle(cells[0], 2, 2)
}

fn is_one_piece(cells: &[Cell]) -> bool {
    SHAPES.iter().any(|&(height, width)| cells == rectangle(cells[0], height, width))
}

/// Whether some symbol stands for several pieces, though that is not its usual meaning.
pub(super) fn are_shared(regions: &[Region]) -> bool {
    let is_crowded = regions.len() <= SHAPES.len()
        && regions.iter().map(|(_, cells)| cells.len()).sum::<usize>() == COVERED;
    let is_shared = |(symbol, cells): &Region| {
        usual_shape(symbol).is_none() && (!is_connected(cells) || is_crowded && !is_one_piece(cells))
    };
    regions.iter().any(is_shared)
}

/// The ways to cut them that are most likely meant.
pub(super) fn cuts(regions: &[Region]) -> Vec<Cut> {
    if !are_shared(regions) {
        return Vec::from_iter(by_label(regions, |(symbol, _)| usual_shape(symbol) == Some(SINGLE)));
    }
    let count = |cut: &Cut, len| cut.iter().flatten().filter(|piece| piece.len() == len).count();
    let mut cuts = by_shape(regions, &SHAPES);
    if regions.len() > SHAPES.len() {
        // The singles alone may share a symbol.
        let cut = by_label(regions, |(_, cells)| !is_one_piece(cells));
        cuts.extend(cut.filter(|cut| count(cut, 1) == SINGLES));
    }
    cuts.retain(|cut| count(cut, 4) == 1);
    if cuts.iter().any(|cut| count(cut, 1) == SINGLES) {
        cuts.retain(|cut| count(cut, 1) == SINGLES);
    }
    cuts
}

/// A piece for each symbol, but for those that are of singles or are named for a domino.
fn by_label(regions: &[Region], is_of_singles: impl Fn(&Region) -> bool) -> Option<Cut> {
    let pieces = |region @ (symbol, cells): &Region| match usual_shape(symbol) {
        _ if is_of_singles(region) => tiling(cells, SINGLE),
        Some(shape @ (UPRIGHT | FLAT)) => tiling(cells, shape),
        _ => Some(vec![cells.clone()]),
    };
    regions.iter().map(pieces).collect()
}

/// Each way to give every symbol another of the `shapes`.
fn by_shape(regions: &[Region], shapes: &[Shape]) -> Vec<Cut> {
    let Some(((symbol, cells), others)) = regions.split_last() else { return vec![Vec::new()] };
    let mut cuts = Vec::new();
    for &shape in shapes.iter().filter(|&&shape| usual_shape(symbol).is_none_or(|usual| usual == shape)) {
        let Some(pieces) = tiling(cells, shape) else { continue };
        let unused: Vec<_> = shapes.iter().copied().filter(|&other| other != shape).collect();
        for mut cut in by_shape(others, &unused) {
            cut.push(pieces.clone());
            cuts.push(cut);
        }
    }
    cuts
}
