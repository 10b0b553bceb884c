//! The tables of one errand: which pieces may move, and where they had better not be.
//!
//! Holes travel freely among single cells and badly among larger pieces. So besides clearing the needed
//! cells, an errand pushes large pieces away from the scene of the work, which draws the small ones in.

use fastrand::Rng;
use slidebox_core::engine::{Atlas, PlacementId, Reach, Shift};

use crate::bounds::distances::spread;
use crate::hunt::attempt::draw;
use crate::hunt::outlook::{Opening, STUCK, marks};

/// More than any hole would pay to cross a cell.
const IMPASSABLE: u8 = 100;
/// The burden of one cell of a large piece in the middle of the scene, against one step out of the way.
const CROWDING: f32 = 4.0;

/// What an errand is asked to do.
pub struct Brief<'a> {
    pub step: Shift,
    /// Pieces that stay where they are, including the one that is to step.
    pub fixed: &'a [PlacementId],
    /// Where the plan takes that piece, from where it stands.
    pub lane: &'a [PlacementId],
    /// The same for the goal piece that is to move next.
    pub course: &'a [PlacementId],
}

/// A step, and the cells that it newly covers.
pub struct Stride {
    pub shift: Shift,
    pub needed: Vec<usize>,
}

impl Stride {
    fn new(atlas: &Atlas, shift: Shift) -> Self {
        let (own, next) = (&atlas.placement(shift.from).cells, &atlas.placement(shift.to).cells);
        Self { shift, needed: next.iter().copied().filter(|cell| own.binary_search(cell).is_err()).collect() }
    }
}

pub struct Site {
    pub wanted: Stride,
    pub opening: Opening,
    /// For each placement, the steps that keep to the site.
    pub strides: Vec<Vec<Stride>>,
    /// For each placement, how much a piece there is in the way.
    pub burdens: Vec<f32>,
}

impl Site {
    /// The site is the floor from which a hole could reach the needed cells, so other rooms stay still.
    pub fn new(atlas: &Atlas, brief: &Brief, rng: &mut Rng) -> Self {
        let cells = |id: PlacementId| atlas.placement(id).cells.iter().copied();
        let all = 0..atlas.placements.len() as PlacementId;
        let wanted = Stride::new(atlas, brief.step);
        let is_fixed = marks(atlas, brief.fixed.iter().copied());
        let tolls: Vec<_> = is_fixed.iter().map(|&is_fixed| if is_fixed { IMPASSABLE } else { 1 }).collect();
        let opening = Opening::new(atlas, &tolls, brief.step.from, &wanted.needed);
        let remoteness: Vec<_> = (0..atlas.floor.len()).map(|cell| opening.remoteness(cell)).collect();
        let is_open =
            |id| cells(id).any(|cell| remoteness[cell].is_some()) && !cells(id).any(|cell| is_fixed[cell]);
        let is_open: Vec<_> = all.clone().map(is_open).collect();
        let strides = all.clone().map(|from| {
            (atlas.placement(from).steps.into_iter().flatten())
                .filter(|&to| is_open[from as usize] && is_open[to as usize])
                .map(|to| Stride::new(atlas, Shift { from, to }))
                .collect()
        });

        let is_needed = marks(atlas, brief.lane[1..].iter().copied().take(draw(rng, &[1, 3, 8])));
        let clear = all.clone().filter(|&id| is_open[id as usize] && !cells(id).any(|cell| is_needed[cell]));
        let escapes = spread(atlas, clear.collect(), Reach::Line(1), |id| is_open[id as usize]);
        // The scene is either the needed cells or the goal piece, round which holes must pass at every step.
        let (radius, course_steps) = (draw(rng, &[4.0, 6.0, 8.0, 12.0]), draw(rng, &[0, 0, 1, 1, 4]));
        let from_scene = |cell| {
            let gaps = brief.course.iter().take(course_steps).map(|&id| gap(atlas, cell, id));
            gaps.min().or(remoteness[cell].map(usize::from)).unwrap_or(usize::MAX)
        };
        let nearness: Vec<_> =
            (0..atlas.floor.len()).map(|cell| (1.0 - from_scene(cell) as f32 / radius).max(0.0)).collect();
        let burdens = all.zip(escapes).map(|(id, escape)| {
            let size = cells(id).len() as f32;
            let nearness = cells(id).map(|cell| nearness[cell]).sum::<f32>() / size;
            (size - 1.0) * (f32::from(escape.min(STUCK)) + CROWDING * nearness)
        });
        Self { wanted, opening, strides: strides.collect(), burdens: burdens.collect() }
    }

    pub fn bytes(&self) -> usize {
        let strides = self
            .strides
            .iter()
            .flatten()
            .map(|stride| 2 * (size_of::<Stride>() + size_of_val(&stride.needed[..])));
        self.opening.bytes() + self.burdens.len() * size_of::<(f32, Vec<Stride>)>() + strides.sum::<usize>()
    }
}

/// The rows plus columns from `cell` to the nearest cell of a piece.
fn gap(atlas: &Atlas, cell: usize, id: PlacementId) -> usize {
    let here = atlas.floor[cell];
    let cells = atlas.placement(id).cells.iter().map(|&cell| atlas.floor[cell]);
    cells.map(|there| there.row.abs_diff(here.row) + there.col.abs_diff(here.col)).min().unwrap_or(0)
}
