//! Solves tiles by a beam for each outer line, and one for the rest.
//!
//! The cost is the tiles' distances, raised to a power so that the farthest come first. The lines that are due
//! soon weigh more, but every tile counts, so the others drift home while the blank is passing anyway.

use fastrand::Rng;
use slidebox_core::engine::{PlacementId, Shift, Space};

use super::Tiles;
use crate::error::Halting;
use crate::solve::beam::{Beam, BeamResult, Evaluation, Evaluator, Penalty, signature};
use crate::store::Resources;

/// One beam finishes a rectangle of at most this many cells.
const LAST_STAGE: usize = 36;
/// The power of distance while lines are being placed, and in the last stage.
const POWERS: [f32; 2] = [1.3, 1.75];
/// What the line that is due weighs on top, and what each later one has of the one before.
const URGENCY: f32 = 1.7;
const URGENCY_DECAY: f32 = 0.3;
/// A tile that has left a finished line.
const DISTURBED: f32 = 20.0;
/// Each cell between the blank and the nearest tile that is due.
const APPROACH: f32 = 1.4;
/// A tile that must leave its own row or column for others to pass: a linear conflict. By stage, as above.
const CONFLICTS: [f32; 2] = [2.3, 9.0];
const PENALTY: Penalty = Penalty::new(1.6, 1.0);
const PATIENCE: usize = 100;

impl Tiles {
    /// Whether there is one blank, and no tile has a choice of homes.
    pub fn are_distinct(&self) -> bool {
        let count = |class| self.start.iter().filter(|&&other| other == class).count();
        count(None) == 1 && self.goal.iter().all(|&class| count(class) == 1)
    }

    /// Searches with beams of this width, and with weights that `rng` varies if there is one.
    pub fn search(
        &self,
        resources: Resources,
        space: &Space,
        start: &[PlacementId],
        width: usize,
        seed: u64,
    ) -> Halting<BeamResult> {
        // Wide beams do better nearer to plain Manhattan distance.
        let variation = 1.1 - 0.7 * Rng::with_seed(seed).f32();
        let lines = self.lines(self.home());
        let mut position = start.to_vec();
        let _lease = resources.memory.reserve(space.board().placements.len() * size_of::<Share>())?;
        let mut path = Vec::new();
        let mut work = 0;
        let mut due = 0;
        loop {
            let is_last =
                lines[due..].iter().map(Vec::len).sum::<usize>() <= LAST_STAGE || due + 1 == lines.len();
            let mut evaluator = Distance::new(self, &lines, due, is_last, variation);
            let penalties = [if is_last { Penalty::NONE } else { PENALTY }, Penalty::NONE, Penalty::NONE];
            let beam =
                Beam { penalties, ..Beam::new(width, PATIENCE, seed) };
            let mut stage = beam.search(resources, space, &position, &mut evaluator, crate::solve::beam::Finishing::Ends)?;
            Shift::apply_all(&stage.path, &mut position);
            if stage.to_go > 0 && !stage.is_finished {
                // A narrow beam can stall a few tiles short, and placing never does.
                let count = if is_last { lines.len() } else { due + 1 };
                let rest = self.starting_at(space.board(), &position).place_lines(count).unwrap_or_default();
                Shift::apply_all(&rest, &mut position);
                stage.path.extend(rest);
                stage.kept_all = false;
            }
            path.append(&mut stage.path);
            work += stage.work + evaluator.shares.len() as u64;
            let is_finished = space.is_finished(&space.encode(&position));
            if is_finished || is_last {
                return Ok(BeamResult {
                    path,
                    is_finished,
                    kept_all: stage.kept_all && due == 0,
                    work,
                    ..stage
                });
            }
            due += 1;
        }
    }
}

/// What a tile on one cell adds to an evaluation.
#[derive(Clone, Copy, Default)]
struct Share {
    cost: f32,
    niche: u32,
    cell: u16,
    /// Its distance from home, if it is due.
    to_go: u16,
    /// If it is in its own row or column, a bit for its home's place along that.
    along: [u32; 2],
}

struct Distance<'a> {
    tiles: &'a Tiles,
    /// By placement.
    shares: Vec<Share>,
    /// By cell, its row and its column.
    places: Vec<[u16; 2]>,
    is_last: bool,
    conflict: f32,
}

impl<'a> Distance<'a> {
    /// For the stage in which line `due` is to be placed, or all from there on if it is the last.
    fn new(tiles: &'a Tiles, lines: &[Vec<usize>], due: usize, is_last: bool, variation: f32) -> Self {
        let cells = tiles.start.len();
        let cols = tiles.cols;
        let classes = tiles.start.iter().flatten().max().map_or(0, |class| class + 1);
        let mut shares: Vec<_> =
            (0..classes * cells).map(|id| Share { cell: (id % cells) as u16, ..Share::default() }).collect();
        let power = 1.0 + (POWERS[usize::from(is_last)] - 1.0) * variation;
        let powers: Vec<_> = (0..tiles.rows + cols).map(|distance| (distance as f32).powf(power)).collect();
        let corner = lines[due..].iter().flatten().min().copied().unwrap_or(0);
        for (nth, line) in lines.iter().enumerate() {
            let urgency = match nth.checked_sub(due) {
                None => DISTURBED,
                Some(_) if is_last => 0.0,
                Some(later) => URGENCY * URGENCY_DECAY.powi(later as i32),
            };
            let is_due = is_last || nth <= due;
            for (home, class) in line.iter().filter_map(|&home| Some((home, tiles.goal[home]?))) {
                for cell in 0..cells {
                    let id = tiles.placement(class, cell);
                    let [rows_off, cols_off] = tiles.gap(cell, home);
                    let distance = rows_off + cols_off;
                    let [row, col] = tiles.gap(home, corner);
                    let bit = |is_in_line: bool, place: usize| {
                        u32::from(is_in_line && nth >= due).unbounded_shl(place as u32)
                    };
                    shares[id] = Share {
                        cost: powers[distance] + urgency * distance as f32,
                        niche: if is_due { signature(id.0, 0) } else { 0 },
                        cell: cell as u16,
                        to_go: if is_due { distance as u16 } else { 0 },
                        along: [bit(rows_off == 0, col), bit(cols_off == 0, row)],
                    };
                }
            }
        }
        let places = (0..cells).map(|cell| [(cell / cols) as u16, (cell % cols) as u16]).collect();
        Self { tiles, shares, places, is_last, conflict: CONFLICTS[usize::from(is_last)] * variation }
    }

    /// The tiles that must leave their rows and columns: all but a longest increasing subsequence of each.
    fn conflicts(&self, ids: &[PlacementId]) -> u32 {
        let Tiles { rows, cols, .. } = *self.tiles;
        let mut by_cell = [[0; 2]; 256];
        for share in ids.iter().map(|&id| &self.shares[id]) {
            by_cell[share.cell as usize % 256] = share.along;
        }
        let count = |first: usize, stride: usize, length: usize, axis: usize| {
            // Patience sorting, with a bit for the top of each pile.
            let mut all = 0_u32;
            let mut tops = 0_u32;
            for bit in (0..length).map(|nth| by_cell[(first + nth * stride) % 256][axis]) {
                let above = tops & bit.wrapping_neg();
                all = all | bit;
                tops = tops ^ (above & above.wrapping_neg()) | bit;
            }
            (all ^ tops).count_ones()
        };
        (0..rows)
            .map(|row| count(row * cols, 1, cols, 0))
            .chain((0..cols).map(|col| count(col, cols, rows, 1)))
            .sum()
    }
}

impl Evaluator for Distance<'_> {
    type Summary = ();
    fn summarise(&self, _: &[PlacementId]) {}
    fn after(&self, (): &(), ids: &[PlacementId], shift: Shift) -> Option<Evaluation> {
        let ids = &shift.applied_to(ids).collect::<smallvec::SmallVec<[_; 256]>>()[..];
        let shares = || ids.iter().map(|&id| &self.shares[id]);
        let mut cost = 0.0;
        let mut to_go = 0;
        let mut niche = 0_u32;
        let mut blank = self.places.len() * (self.places.len() - 1) / 2;
        for share in shares() {
            cost = cost + share.cost;
            to_go = to_go + u32::from(share.to_go);
            niche = niche.wrapping_add(share.niche);
            blank = blank - usize::from(share.cell);
        }
        cost += self.conflict * self.conflicts(ids) as f32;
        if !self.is_last {
            let [row, col] = self.places[blank];
            let due = shares().filter(|share| share.to_go > 0).map(|share| self.places[share.cell as usize]);
            cost +=
                APPROACH * f32::from(due.map(|[y, x]| y.abs_diff(row) + x.abs_diff(col)).min().unwrap_or(0));
        }
        Some(Evaluation { cost, to_go, niches: [niche.wrapping_add(blank as u32), 0, 0] })
    }
}
