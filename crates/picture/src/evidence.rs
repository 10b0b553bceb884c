//! What the picture shows under one grid: how each cell looks, and whether an edge runs along each side of each.

use std::ops::Range;

use crate::grids::Grid;
use crate::raster::{Axis, Colour, Raster, Strips, difference, median_colour, quantile};

/// A piece's edge lies within this share of a cell of the grid's line, and a frame within that beyond the outer lines.
const INSET: f32 = 0.15;
const MARGIN: f32 = 0.3;
/// An edge that is further from the line than this counts for less and less.
const USUAL_INSET: f32 = 0.06;
/// An edge must run straight through the middle parts of a cell's side. Near its ends it may bend round a corner.
const MIDDLE: [Range<f32>; 5] = [0.24..0.34, 0.34..0.45, 0.45..0.55, 0.55..0.66, 0.66..0.76];
const ENDS: [Range<f32>; 2] = [0.14..0.27, 0.73..0.86];
/// How much further from the line it may lie there.
const BEND: f32 = 0.08;
/// What is taken off an edge's contrast for each step in colour along it.
const VARIATION: f32 = 0.8;
/// A cell that is full of detail has chance edges of about this share of its texture.
const BUSY: f32 = 0.35;
/// The contrast that tells an edge from texture lies between these.
const THRESHOLDS: [f32; 2] = [5.0, 40.0];
/// No one side counts for more than this. It counts three quarters of it at so many doublings of the threshold.
const MOST_EVIDENCE: f32 = 1.5;
const SOFTNESS: f32 = 1.2;
/// Evidence against a reading weighs this much more than evidence for it.
const CONFLICT: f32 = 4.0;
/// A colour that differs this much from the floor's is another.
const UNLIKE_FLOOR: f32 = 18.0;
/// A cell is looked at in this many patches each way.
const PATCHES: usize = 5;

#[derive(Clone, Copy)]
pub struct Look {
    pub colour: Colour,
    /// How far its patches are from that.
    pub texture: f32,
}

impl Look {
    pub fn difference(self, other: Self) -> f32 {
        difference(self.colour, other.colour) + (self.texture - other.texture).abs()
    }
}

/// One side of a cell.
#[derive(Clone, Copy)]
pub struct Side {
    pub axis: Axis,
    /// The grid's line that it lies on, and how many cells along that.
    line: usize,
    along: usize,
    /// The cells before and after it. On the grid's outline one is `None`.
    pub cells: [Option<usize>; 2],
    /// Positive for an edge and negative for none.
    pub edge: f32,
}

/// What it counts for a reading that it expects an edge where there is this much evidence for one.
pub fn worth_as_edge(edge: f32) -> f32 {
    if edge > 0.0 { edge } else { CONFLICT * edge }
}

/// The same, if it expects none. Any plain patch has no edge, so that earns nothing.
pub fn worth_as_plain(edge: f32) -> f32 {
    -CONFLICT * edge.max(0.0)
}

pub struct Evidence {
    pub grid: Grid,
    pub sides: Vec<Side>,
    /// In reading order.
    pub looks: Vec<Look>,
}

impl Evidence {
    pub fn gather(raster: &Raster, grid: Grid) -> Self {
        let mut sides = Vec::new();
        let mut textures = [0; 2].map(|_| vec![0.0; grid.rows() * grid.cols()]);
        for axis in Axis::BOTH {
            let [own, other] = [grid.comb(axis), grid.comb(axis.other())];
            for (line, along) in
                (0..=own.cells).flat_map(|line| (0..other.cells).map(move |along| (line, along)))
            {
                let cells = [line.checked_sub(1), Some(line).filter(|&line| line < own.cells)];
                let reach = cells.map(|cell| if cell.is_some() { INSET } else { MARGIN });
                let edge = contrast(raster, grid, axis, (line as f32, reach), along);
                sides.push(Side {
                    axis,
                    line,
                    along,
                    cells: cells.map(|across| Some(grid.cell(axis, across?, along))),
                    edge,
                });
                if line < own.cells {
                    let texture = contrast(raster, grid, axis, (line as f32 + 0.5, [INSET; 2]), along);
                    textures[axis as usize][grid.cell(axis, line, along)] = texture;
                }
            }
        }
        let looks = looks(raster, grid);
        let strong = quantile(sides.iter().map(|side| side.edge), 0.7);
        let usual_texture = quantile(textures.iter().flatten().copied(), 0.5);
        for side in &mut sides {
            // The grain of a piece goes on through all of it.
            let beside = side.cells.map(|cell| cell.map_or(0.0, |cell| textures[side.axis as usize][cell]));
            let busy = side.cells.map(|cell| cell.map_or(0.0, |cell| looks[cell].texture));
            let texture = usual_texture.max(beside[0].min(beside[1])).max(BUSY * busy[0].min(busy[1]));
            let threshold = ((texture + 2.0) * strong).sqrt().clamp(THRESHOLDS[0], THRESHOLDS[1]);
            side.edge = weighed(side.edge / threshold);
            if side.cells.contains(&None)
                && grid.is_cut_off(raster, side.axis, usize::from(side.cells[1].is_none()))
            {
                side.edge = side.edge.max(0.0);
            }
        }
        Self { grid, sides, looks }
    }

    /// Drawings of cars have edges within them, and round ends. There it is the floor between them that tells them apart.
    pub fn with_gaps_as_edges(mut self, raster: &Raster) -> Self {
        let (grid, floor) = (self.grid, Look { colour: colour_between(raster, self.grid), texture: 0.0 });
        for side in &mut self.sides {
            let unlike_floor = side.cells.iter().flatten().map(|&cell| self.looks[cell].difference(floor));
            if unlike_floor.fold(0.0, f32::max) > UNLIKE_FLOOR {
                let gap = weighed(UNLIKE_FLOOR / (distance_from(raster, grid, side, floor.colour) + 1.0));
                side.edge = if side.cells.contains(&None) { side.edge.max(gap / 2.0) } else { gap };
            }
        }
        self
    }

    /// By cell, the evidence for an edge after it.
    pub fn edges_after(&self, axis: Axis) -> Vec<f32> {
        let mut edges = vec![0.0; self.looks.len()];
        for side in self.sides.iter().filter(|side| side.axis == axis) {
            if let Some(cell) = side.cells[0] {
                edges[cell] = side.edge;
            }
        }
        edges
    }
}

/// The evidence of something that is this many times its threshold.
fn weighed(ratio: f32) -> f32 {
    MOST_EVIDENCE * (ratio.log2() / SOFTNESS).tanh()
}

/// How far from `colour` the strip along a side is, that is most nearly of that colour throughout.
fn distance_from(raster: &Raster, grid: Grid, side: &Side, colour: Colour) -> f32 {
    let across = grid.comb(side.axis).span(side.line as f32 - INSET..side.line as f32 + INSET);
    let distance = |pixel: i32| {
        let along = |part: Range<f32>| {
            grid.comb(side.axis.other()).span(side.along as f32 + part.start..side.along as f32 + part.end)
        };
        let colours =
            MIDDLE.map(|part| raster.mean(side.axis, pixel as f32..(pixel + 1) as f32, along(part)));
        colours.into_iter().map(|own| difference(own, colour)).fold(0.0, f32::max)
    };
    (across.start as i32..=across.end as i32).map(distance).fold(f32::MAX, f32::min)
}

/// That of the strongest edge within `reach` before and after a `line`, beside the cell that is so far `along`.
fn contrast(raster: &Raster, grid: Grid, axis: Axis, (line, reach): (f32, [f32; 2]), along: usize) -> f32 {
    let comb = grid.comb(axis);
    let lines = |extra: f32| {
        let across = comb.span(line - reach[0] - extra..line + reach[1] + extra);
        across.start.round() as i32..across.end.round() as i32 + 1
    };
    let strips = |part: Range<f32>, extra: f32| {
        let stretch = grid.comb(axis.other()).span(along as f32 + part.start..along as f32 + part.end);
        raster.strips(axis, lines(extra), &stretch)
    };
    let nearness = |pixel: i32| {
        let offset = (pixel as f32 - comb.at(line)) / comb.pitch;
        let most = reach[usize::from(offset > 0.0)];
        1.0 - 0.6 * ((offset.abs() - USUAL_INSET) / (most - USUAL_INSET)).clamp(0.0, 1.0)
    };
    let parts = MIDDLE.map(|part| strips(part, 0.0));
    let straight =
        lines(0.0).enumerate().map(|(nth, pixel)| nearness(pixel) * straight_contrast(&parts, nth));
    let at_ends = ENDS.map(|end| 1.5 * strips(end, BEND).contrasts().fold(0.0, f32::max));
    at_ends.into_iter().fold(straight.fold(0.0, f32::max), f32::min)
}

/// Along a piece's edge runs a border or a gap of one colour. Along an edge in a portrait, both sides vary.
fn straight_contrast(parts: &[Strips], line: usize) -> f32 {
    let variation = |strip: usize| {
        let colours = || parts.iter().map(|part| part.around(line)[strip]);
        colours().zip(colours().skip(1)).map(|(one, next)| difference(one, next)).fold(0.0, f32::max)
    };
    let least = parts.iter().map(|part| part.contrast(line)).fold(f32::MAX, f32::min);
    least - VARIATION * (0..4).map(variation).fold(f32::MAX, f32::min)
}

/// The look of the middle of each cell, in reading order.
fn looks(raster: &Raster, grid: Grid) -> Vec<Look> {
    let patch = |axis: Axis, cell: usize, nth: usize| {
        let at = |nth: usize| cell as f32 + 0.2 + 0.6 * nth as f32 / PATCHES as f32;
        grid.comb(axis).span(at(nth)..at(nth + 1))
    };
    let look = |cell: usize| {
        let [col, row] = [cell % grid.cols(), cell / grid.cols()];
        let mean = |nth: usize| {
            raster.mean(Axis::X, patch(Axis::X, col, nth % PATCHES), patch(Axis::Y, row, nth / PATCHES))
        };
        let patches: Vec<_> = (0..PATCHES * PATCHES).map(mean).collect();
        let colour = median_colour(&patches);
        Look {
            colour,
            texture: patches.iter().map(|&patch| difference(patch, colour)).sum::<f32>()
                / patches.len() as f32,
        }
    };
    (0..grid.rows() * grid.cols()).map(look).collect()
}

/// The usual colour where four cells meet. Between round corners that is the floor's.
pub fn colour_between(raster: &Raster, grid: Grid) -> Colour {
    let around = |axis: Axis, line: usize| grid.comb(axis).span(line as f32 - 0.02..line as f32 + 0.02);
    let corners = (1..grid.rows()).flat_map(|row| (1..grid.cols()).map(move |col| (col, row)));
    let colours: Vec<_> =
        corners.map(|(col, row)| raster.mean(Axis::X, around(Axis::X, col), around(Axis::Y, row))).collect();
    median_colour(&colours)
}
