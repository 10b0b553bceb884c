//! Finds where a board may lie: evenly spaced lines along which there are many straight edges.

use std::ops::{Range, RangeInclusive};

use crate::raster::{Axis, Raster};

/// The columns and rows of each kind of board.
const KLOTSKI: [usize; 2] = [4, 5];
/// Each with the number of grids that are kept for it.
const SHAPES: [([usize; 2], usize); 5] = [(KLOTSKI, 10), ([5, 5], 5), ([6, 6], 6), ([7, 7], 3), ([8, 8], 3)];

/// Edges are looked for in stretches of this many pixels. One of this contrast counts half.
const STRETCH: usize = 5;
const HALF_CONTRAST: f32 = 22.0;
/// A cell has at least this many pixels a side, and a board at least this share of the picture's shorter side.
const LEAST_PITCH: f32 = 14.0;
const LEAST_SHARE: f32 = 0.25;
/// The edges within this share of a cell count for a line.
const LINE_WIDTH: f32 = 0.07;
/// How much taller or wider than square a cell may be, for cars and for Klotski.
const STRETCHING: [f32; 2] = [1.04, 1.25];
/// For each shape, the ways to lay the columns that are tried, and for each of those the ways to lay the rows.
const COLUMN_TRIES: usize = 8;
const ROW_TRIES: usize = 4;

/// The first and the last line of each axis.
pub const SIDES: [(Axis, usize); 4] = [(Axis::X, 0), (Axis::X, 1), (Axis::Y, 0), (Axis::Y, 1)];

/// Evenly spaced lines of one axis.
#[derive(Clone, Copy, Debug)]
pub struct Comb {
    pub start: f32,
    pub pitch: f32,
    pub cells: usize,
}

impl Comb {
    /// The coordinate that lies this many cells in.
    pub fn at(self, cells: f32) -> f32 {
        self.start + cells * self.pitch
    }

    pub fn span(self, cells: Range<f32>) -> Range<f32> {
        self.at(cells.start)..self.at(cells.end)
    }

    pub fn whole(self) -> Range<f32> {
        self.span(0.0..self.cells as f32)
    }

    /// Whether it begins and ends within this share of a cell of `span`.
    fn is_near(self, span: &Range<f32>, share: f32) -> bool {
        let own = self.whole();
        (own.start - span.start).abs().max((own.end - span.end).abs()) < share * self.pitch
    }
}

/// The columns, and then the rows.
#[derive(Clone, Copy, Debug)]
pub struct Grid(pub [Comb; 2]);

impl Grid {
    pub fn comb(self, axis: Axis) -> Comb {
        self.0[axis as usize]
    }

    pub fn cols(self) -> usize {
        self.0[0].cells
    }

    pub fn rows(self) -> usize {
        self.0[1].cells
    }

    pub fn pitch(self) -> f32 {
        self.0[0].pitch.min(self.0[1].pitch)
    }

    /// Whether the picture ends where the first or last line of `axis` lies, so that no frame can be seen there.
    pub fn is_cut_off(self, raster: &Raster, axis: Axis, end: usize) -> bool {
        let span = self.comb(axis).whole();
        [span.start, raster.size(axis) as f32 - span.end][end] < 0.12 * self.pitch()
    }

    pub fn is_klotski(self) -> bool {
        [self.cols(), self.rows()] == KLOTSKI
    }

    /// The number, in reading order, of the cell that is so far in by `axis` and so far along the other.
    pub fn cell(self, axis: Axis, across: usize, along: usize) -> usize {
        if axis == Axis::X { along * self.cols() + across } else { across * self.cols() + along }
    }
}

/// Likely grids, anywhere or else close to the spans that are `marked` on each axis.
pub fn likely_grids(raster: &Raster, marked: Option<&[Range<f32>; 2]>) -> Vec<Grid> {
    let [upright, level] = Axis::BOTH.map(|axis| StraightEdges::new(raster, axis));
    let [width, height] = Axis::BOTH.map(|axis| raster.size(axis) as f32);
    let is_marked =
        |axis: Axis| move |comb: Comb| marked.is_none_or(|spans| comb.is_near(&spans[axis as usize], 0.45));
    let anywhere = upright.profile(&marked.map_or(0.0..height, |spans| spans[1].clone()));
    let mut grids = Vec::new();
    for (shape @ [cols, rows], tries) in SHAPES {
        let least = if marked.is_some() { 0.0 } else { LEAST_SHARE * width.min(height) / cols as f32 };
        let pitches = least.max(LEAST_PITCH)..=1.03 * width / cols as f32;
        let stretching = STRETCHING[usize::from(shape == KLOTSKI)];
        let mut scored = Vec::new();
        for (_, columns) in anywhere.best_combs(cols, pitches, COLUMN_TRIES, &is_marked(Axis::X)) {
            let pitches = columns.pitch / stretching..=columns.pitch * stretching;
            for (row_score, rows) in
                level.profile(&columns.whole()).best_combs(rows, pitches, ROW_TRIES, &is_marked(Axis::Y))
            {
                // What lies above and below the board no longer pulls at the columns.
                let is_close = |comb: Comb| comb.is_near(&columns.whole(), 0.3);
                let pitches = 0.94 * columns.pitch..=1.06 * columns.pitch;
                let refitted = upright.profile(&rows.whole()).best_combs(cols, pitches, 1, &is_close);
                scored.extend(
                    refitted.into_iter().map(|(score, columns)| (score + row_score, Grid([columns, rows]))),
                );
            }
        }
        scored.sort_unstable_by(|one, other| other.0.total_cmp(&one.0));
        grids.extend(scored.into_iter().take(tries).map(|(_, grid)| grid));
    }
    grids
}

/// By stretch and by line of one axis, how surely a straight edge runs there, from 0 to 1.
struct StraightEdges(Vec<Vec<f32>>);

impl StraightEdges {
    fn new(raster: &Raster, axis: Axis) -> Self {
        let lines = 0..raster.size(axis) as i32 + 1;
        let stretch = |nth: usize| {
            let along = (nth * STRETCH) as f32..((nth + 1) * STRETCH) as f32;
            raster.strips(axis, lines.clone(), &along).contrasts().collect::<Vec<_>>()
        };
        let contrasts: Vec<_> = (0..(raster.size(axis.other()) / STRETCH).max(3)).map(stretch).collect();
        let sureness = |three: &[Vec<f32>], line: usize| {
            let squared = three.iter().map(|contrasts| contrasts[line]).fold(f32::MAX, f32::min).powi(2);
            squared / (squared + HALF_CONTRAST.powi(2))
        };
        Self(
            contrasts
                .windows(3)
                .map(|three| (0..lines.len()).map(|line| sureness(three, line)).collect())
                .collect(),
        )
    }

    fn profile(&self, along: &Range<f32>) -> Profile {
        let stretches =
            || self.0.iter().take(along.end as usize / STRETCH).skip(along.start as usize / STRETCH);
        let mut totals = vec![0.0; self.0[0].len()];
        for stretch in stretches() {
            totals.iter_mut().zip(stretch).for_each(|(total, sureness)| *total += sureness);
        }
        // A board may reach the picture's edge, where its own cannot be seen.
        let most = totals.iter().copied().fold(0.0, f32::max);
        let last = totals.len() - 1;
        totals[0] = most;
        totals[last] = most;
        let running = totals.iter().scan(0.0, |sum, total| {
            *sum += total;
            Some(*sum)
        });
        Profile([0.0].into_iter().chain(running).collect())
    }
}

/// The running total of edges, line by line.
struct Profile(Vec<f32>);

impl Profile {
    /// Up to `count` combs that are allowed and lie apart, with their scores, the best first.
    fn best_combs(
        &self,
        cells: usize,
        pitches: RangeInclusive<f32>,
        count: usize,
        is_allowed: &dyn Fn(Comb) -> bool,
    ) -> Vec<(f32, Comb)> {
        let mut scored = Vec::new();
        let mut strengths = (0, Vec::new());
        let step = 1.0 / cells as f32;
        for pitch in
            (0..).map(|nth| pitches.start() + nth as f32 * step).take_while(|pitch| pitches.contains(pitch))
        {
            let reach = (LINE_WIDTH * pitch).round().max(1.0) as usize;
            if strengths.0 != reach {
                strengths = (reach, self.strengths(reach));
            }
            let by_start = comb_scores(&strengths.1, pitch, cells);
            for (nth, &score) in by_start.iter().enumerate() {
                let comb = Comb { start: nth as f32 - reach as f32, pitch, cells };
                let is_beaten_by = |other: usize| by_start.get(other).is_some_and(|&other| other > score);
                if !is_beaten_by(nth.wrapping_sub(1)) && !is_beaten_by(nth + 1) && is_allowed(comb) {
                    scored.push((score, comb));
                }
            }
        }
        let mut best = Vec::new();
        while best.len() < count
            && let Some(&(score, comb)) = scored.iter().max_by(|one, other| one.0.total_cmp(&other.0))
        {
            best.push((score, comb));
            scored.retain(|(_, other)| !other.is_near(&comb.whole(), 0.35));
        }
        best
    }

    /// By line, from `reach` before the first to as far after the last, the edges that are within that reach.
    fn strengths(&self, reach: usize) -> Vec<f32> {
        let lines = self.0.len() - 1;
        let edges = |nth: usize| self.0[(nth + 1).min(lines)] - self.0[nth.saturating_sub(2 * reach)];
        // The root favours a comb with some edge on every line over one with a few long edges.
        (0..lines + 2 * reach).map(|nth| edges(nth).max(0.0).sqrt()).collect()
    }
}

/// By where it starts, how much more edge a comb has on its lines than between them.
fn comb_scores(strengths: &[f32], pitch: f32, cells: usize) -> Vec<f32> {
    let offset = |halves: usize| (halves as f32 * pitch / 2.0).round() as usize;
    let mut scores = vec![0.0; strengths.len().saturating_sub(offset(2 * cells))];
    for halves in 0..=2 * cells {
        let weight = if halves.is_multiple_of(2) { 1.0 } else { -0.6 };
        for (score, strength) in scores.iter_mut().zip(strengths.get(offset(halves)..).unwrap_or_default()) {
            *score += weight * strength;
        }
    }
    scores
}
