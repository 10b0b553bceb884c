//! Tables that say how near a piece is to having room for its next step.

use std::collections::VecDeque;

use slidebox_core::engine::{Atlas, Finish, PlacementId, Reach};

use super::focus::floor_beside;
use crate::bounds::distances::spread;

/// A hole further off than this is no help.
const FAR: u8 = 60;
/// What a cell under a heavy piece adds to a hole's journey. It cannot pass unless the whole piece moves.
const HEAVY_TOLL: u8 = 4;
/// A piece that needs more steps than this to leave the lane counts as stuck there.
pub const STUCK: u16 = 6;

/// A row and a column.
pub type Point = [u16; 2];

/// The middle of some cells.
pub fn centre(atlas: &Atlas, cells: &[usize]) -> Point {
    let sum = |[rows, cols]: [usize; 2], &cell: &usize| {
        [rows + atlas.floor[cell].row, cols + atlas.floor[cell].col]
    };
    cells.iter().fold([0, 0], sum).map(|sum| (sum / cells.len().max(1)) as u16)
}

/// The cells that one step needs.
pub struct Opening {
    /// For each, the distance to it from every cell.
    distances: Vec<Vec<u8>>,
    pub centre: Point,
}

impl Opening {
    /// For the piece at `from` to cover `needed`.
    pub fn new(atlas: &Atlas, tolls: &[u8], from: PlacementId, needed: &[usize]) -> Self {
        let is_own = marks(atlas, [from]);
        let uncovered: Vec<_> = needed.iter().copied().filter(|&cell| !is_own[cell]).collect();
        let distances = uncovered.iter().map(|&cell| distances_from(atlas, tolls, cell, &is_own)).collect();
        Self { distances, centre: centre(atlas, &uncovered) }
    }

    /// How far holes must travel if each needed cell takes the nearest that is left. Reorders `holes`.
    pub fn gathering(&self, mut holes: &mut [u16]) -> u32 {
        let mut total = 0;
        for distances in &self.distances {
            let ranks =
                holes.iter().zip(0..).map(|(&hole, index)| u32::from(distances[hole as usize]) << 16 | index);
            match ranks.min().filter(|rank| rank >> 16 < FAR.into()) {
                Some(rank) => {
                    total += rank >> 16;
                    holes.swap(0, rank as u16 as usize);
                    holes = &mut holes[1..];
                }
                None => total += u32::from(FAR),
            }
        }
        total
    }

    /// How far a hole at `cell` is from the nearest needed cell, if it can be of help.
    pub fn remoteness(&self, cell: usize) -> Option<u8> {
        self.distances.iter().map(|distances| distances[cell]).min().filter(|&distance| distance < FAR)
    }

    pub fn bytes(&self) -> usize {
        4 * size_of::<Self>() + self.distances.iter().map(|row| row.len() + size_of_val(row)).sum::<usize>()
    }
}

/// The way ahead of a goal piece.
pub struct Outlook {
    /// One for each step that leads nearer to the end.
    pub openings: Vec<Opening>,
    /// For each placement, the work of taking a piece from there out of the lane.
    pub clutter: Vec<u16>,
}

impl Outlook {
    /// For the piece at `lead`, whose lane is its next `lane_steps` down the distances in `route`.
    pub fn new(atlas: &Atlas, tolls: &[u8], route: &[u16], lead: PlacementId, lane_steps: usize) -> Self {
        let cells = |id| &atlas.placement(id).cells;
        let onward = |from: PlacementId| {
            let steps = atlas.placement(from).steps.into_iter().flatten();
            steps.filter(move |&to| route[to as usize] < route[from as usize])
        };
        let mut openings: Vec<_> =
            onward(lead).map(|to| Opening::new(atlas, tolls, lead, cells(to))).collect();
        if let Finish::Exit { doorways, .. } = &atlas.finish {
            let here = doorways.iter().filter(|doorway| doorway.from == lead);
            openings.extend(here.map(|doorway| Opening::new(atlas, tolls, lead, &doorway.clear)));
        }

        let lane = std::iter::successors(Some(lead), |&at| onward(at).next()).take(lane_steps + 1);
        let (is_lane, is_lead) = (marks(atlas, lane), marks(atlas, [lead]));
        let avoids = |id, marked: &[bool]| !cells(id).iter().any(|&cell| marked[cell]);
        let outside = (0..atlas.placements.len() as PlacementId).filter(|&id| avoids(id, &is_lane)).collect();
        let mut clutter = spread(atlas, outside, Reach::Line(1), |id| avoids(id, &is_lead));
        for (steps, placement) in clutter.iter_mut().zip(&atlas.placements) {
            // A single cell is already paid for by the hole that will take its place.
            *steps = (*steps).min(STUCK) * (placement.cells.len() as u16 - 1);
        }
        clutter[lead as usize] = 0;
        Self { openings, clutter }
    }

    pub fn bytes(&self) -> usize {
        let openings: usize = self.openings.iter().map(Opening::bytes).sum();
        2 * size_of::<Self>() + size_of_val(&self.clutter[..]) + openings
    }
}

/// What it costs a hole to cross each cell while the heavy pieces stand at `heavy`.
pub fn tolls(atlas: &Atlas, heavy: impl IntoIterator<Item = PlacementId>) -> Vec<u8> {
    marks(atlas, heavy).into_iter().map(|is_heavy| if is_heavy { HEAVY_TOLL } else { 1 }).collect()
}

/// Which cells the placements cover.
pub fn marks(atlas: &Atlas, ids: impl IntoIterator<Item = PlacementId>) -> Vec<bool> {
    let mut is_covered = vec![false; atlas.floor.len()];
    ids.into_iter().flat_map(|id| &atlas.placement(id).cells).for_each(|&cell| is_covered[cell] = true);
    is_covered
}

/// How far a hole must travel to `origin`, around the piece that needs it and not through gates.
fn distances_from(atlas: &Atlas, tolls: &[u8], origin: usize, is_own: &[bool]) -> Vec<u8> {
    let mut distances = vec![FAR; atlas.floor.len()];
    distances[origin] = 0;
    let mut pending = VecDeque::from([origin]);
    while let Some(from) = pending.pop_front() {
        for to in floor_beside(atlas, from) {
            if !is_own[to] && distances[from] + tolls[to] < distances[to] {
                distances[to] = distances[from] + tolls[to];
                pending.push_back(to);
            }
        }
    }
    distances
}
