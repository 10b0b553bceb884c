//! Guesses which cells are empty: some that look alike, and unlike all the others.

use crate::evidence::Look;
use crate::raster::{Colour, difference, quantile};

/// The most guesses for one grid.
const MOST_GUESSES: usize = 8;
/// No two cells of a floor differ by more than this.
const MOST_SPREAD: f32 = 35.0;
/// Differences below this are noise.
const NOISE: f32 = 4.0;

/// A bit for each cell, in reading order.
pub type Cells = u64;

pub fn each_cell(cells: Cells) -> impl Iterator<Item = usize> + Clone {
    (0..64).filter(move |cell| cells >> cell & 1 == 1)
}

#[derive(Clone, Copy)]
pub struct Floor {
    pub cells: Cells,
    /// In the units of the evidence for edges.
    pub score: f32,
}

/// The likeliest sets of one of these `sizes`. `between` is the colour that shows between the pieces.
pub fn likely_floors(looks: &[Look], between: Colour, sizes: std::ops::RangeInclusive<usize>) -> Vec<Floor> {
    let mut floors = Vec::<Floor>::new();
    for seed in looks {
        let mut nearest: Vec<_> = looks.iter().map(|look| look.difference(*seed)).zip(0..).collect();
        nearest.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
        let mut cells = 0;
        for (size, pair) in (1..).zip(nearest.windows(2)) {
            cells |= 1 << pair[0].1;
            let gap = ((pair[1].0 + NOISE) / (pair[0].0 + NOISE)).log2();
            if sizes.contains(&size) && gap > 0.25 && pair[0].0 < MOST_SPREAD {
                floors.push(Floor { cells, score: gap.min(2.5) });
            }
        }
    }
    floors.sort_unstable_by(|one, other| one.cells.cmp(&other.cells).then(other.score.total_cmp(&one.score)));
    floors.dedup_by_key(|floor| floor.cells);
    for floor in &mut floors {
        floor.score += likeness_to_floor(looks, floor.cells, between);
    }
    floors.sort_unstable_by(|one, other| other.score.total_cmp(&one.score));
    floors.truncate(MOST_GUESSES);
    floors
}

/// A floor is plainer than the pieces, and shows between them.
fn likeness_to_floor(looks: &[Look], cells: Cells, between: Colour) -> f32 {
    let of = |cells: Cells| each_cell(cells).filter_map(|cell| looks.get(cell));
    let texture = |cells: Cells| quantile(of(cells).map(|look| look.texture), 0.5) + 2.0;
    let plainness = (texture(!cells) / texture(cells)).log2().clamp(-2.0, 2.5);
    let apart = quantile(of(cells).map(|look| difference(look.colour, between)), 0.5);
    plainness + 3.0 * (1.0 - apart / 50.0).max(0.0)
}
