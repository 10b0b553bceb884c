//! Makes a puzzle of the pieces: which of them must get out, and by which side.

use slidebox_core::{Cell, Metric, Puzzle};

use crate::evidence::Look;
use crate::floors::{Cells, each_cell};
use crate::grids::Grid;
use crate::raster::{Axis, Colour, Raster, difference, median_colour, quantile};

/// A car stands out if it is this far from the usual colour, and this many times as far as any other.
const LEAST_DIFFERENCE: f32 = 14.0;
const STANDING_OUT: f32 = 2.0;
/// Among many colours, a red car has this much more red than other light, and leads every other car by that.
const LEAST_REDNESS: f32 = 70.0;
const LEAD_IN_REDNESS: f32 = 25.0;
/// A gap in the frame differs from the rest of its side by this much.
const LEAST_GAP: f32 = 18.0;

pub struct Layout<'a> {
    pub raster: &'a Raster,
    pub grid: Grid,
    pub looks: &'a [Look],
    pub pieces: &'a [Cells],
}

/// The piece that must get out, and where it must end.
struct Goal {
    piece: usize,
    corner: Cell,
    note: String,
}

/// The puzzle, and what was taken to be its goal. It has none if no piece stands out.
pub fn with_goal(layout: &Layout) -> Option<(Puzzle, Option<String>)> {
    let Layout { grid, pieces, .. } = *layout;
    let goal = if grid.is_klotski() { layout.goal_of_square() } else { layout.goal_of_car() };
    let mut others = ('B'..='Z').chain('a'..='z');
    let mut builder = Puzzle::builder(grid.rows(), grid.cols());
    for (index, &cells) in pieces.iter().enumerate() {
        let own_goal = goal.as_ref().filter(|goal| goal.piece == index);
        let label = if own_goal.is_some() { 'A' } else { others.next()? };
        builder = builder.piece_on(label, layout.cells(cells));
        if let Some(goal) = own_goal {
            builder = builder.goal(label, goal.corner);
        }
        if !grid.is_klotski() {
            let is_level = layout.axis(cells) == Axis::X;
            builder = builder.lock(
                label,
                if is_level { slidebox_core::Axis::Horizontal } else { slidebox_core::Axis::Vertical },
            );
        }
    }
    let metric = if grid.is_klotski() { Metric::Moves } else { Metric::Slides };
    Some((builder.metric(metric).build().ok()?, goal.map(|goal| goal.note)))
}

impl Layout<'_> {
    fn cells(&self, cells: Cells) -> Vec<Cell> {
        each_cell(cells).map(|cell| Cell::new(cell / self.grid.cols(), cell % self.grid.cols())).collect()
    }

    /// The axis that a car slides along.
    fn axis(&self, cells: Cells) -> Axis {
        let cells = self.cells(cells);
        if cells.iter().all(|cell| cell.row == cells[0].row) { Axis::X } else { Axis::Y }
    }

    /// A car's lane, and how far along that it begins.
    fn place(&self, cells: Cells) -> (usize, usize) {
        let Cell { row, col } = self.cells(cells)[0];
        if self.axis(cells) == Axis::X { (row, col) } else { (col, row) }
    }

    fn goal_of_square(&self) -> Option<Goal> {
        let piece = self.pieces.iter().position(|cells| cells.count_ones() == 4)?;
        let bottom = Cell::new(3, 1);
        let (corner, side) = if self.cells(self.pieces[piece])[0] == bottom {
            (Cell::new(0, 1), "top")
        } else {
            (bottom, "bottom")
        };
        Some(Goal {
            piece,
            corner,
            note: format!("The large square, A, was taken to leave by the middle of the {side}"),
        })
    }

    fn goal_of_car(&self) -> Option<Goal> {
        let piece = self.outstanding_car()?;
        let cells = self.pieces[piece];
        let axis = self.axis(cells);
        let (lane, along) = self.place(cells);
        let last = self.grid.cols() - cells.count_ones() as usize;
        let [near, far] =
            [-0.14, self.grid.cols() as f32 + 0.14].map(|beyond| self.gap_in_frame(axis, beyond, lane));
        let is_gap = |own: f32, other: f32| own > LEAST_GAP && own > 3.0 * other;
        // Unless the frame shows otherwise, a car leaves to the right.
        let (end, side) = match axis {
            Axis::X if is_gap(near, far) => (0, "left"),
            Axis::X => (last, "right"),
            Axis::Y if is_gap(near, far) => (0, "top"),
            Axis::Y if is_gap(far, near) => (last, "bottom"),
            Axis::Y => return None,
        };
        // It could never pass a car in its own lane.
        let is_in_the_way = |&other: &Cells| {
            let (other_lane, other_along) = self.place(other);
            self.axis(other) == axis
                && other_lane == lane
                && other_along != along
                && (other_along > along) == (end > 0)
        };
        let corner = if axis == Axis::X { Cell::new(lane, end) } else { Cell::new(end, lane) };
        let note = format!("The car whose colour stands out, A, was taken to leave by the {side}");
        (!self.pieces.iter().any(is_in_the_way)).then_some(Goal { piece, corner, note })
    }

    /// The only car of its colour among cars of one, or else the only red one.
    fn outstanding_car(&self) -> Option<usize> {
        let colour = |&cells: &Cells| {
            median_colour(&each_cell(cells).map(|cell| self.looks[cell].colour).collect::<Vec<_>>())
        };
        let colours: Vec<_> = self.pieces.iter().map(colour).collect();
        let leader = |measure: &dyn Fn(usize) -> f32| {
            let piece = (0..colours.len()).max_by(|&one, &other| measure(one).total_cmp(&measure(other)))?;
            let second = (0..colours.len()).filter(|&other| other != piece).map(measure).fold(0.0, f32::max);
            Some((piece, measure(piece), second))
        };
        // Apps often colour cars by their length or their axis, so a car is compared with the one that is most like it.
        let loneliness = |piece: usize| {
            let others = (0..colours.len()).filter(|&other| other != piece);
            others.map(|other| difference(colours[piece], colours[other])).fold(f32::MAX, f32::min)
        };
        let redness = |piece: usize| {
            let [red, green, blue] = colours[piece];
            red - green.max(blue)
        };
        let is_short = |&piece: &usize| self.pieces[piece].count_ones() == 2;
        let lonely = leader(&loneliness).filter(|&(_, own, second)| {
            own > LEAST_DIFFERENCE.max(STANDING_OUT * second) && second < LEAST_DIFFERENCE
        });
        let red =
            leader(&redness).filter(|&(_, own, second)| own > LEAST_REDNESS.max(second + LEAD_IN_REDNESS));
        lonely.or(red).map(|(piece, ..)| piece).filter(is_short)
    }

    /// How much the frame, at this many cells along `axis`, differs in `lane` from how it is in the others.
    fn gap_in_frame(&self, axis: Axis, beyond: f32, lane: usize) -> f32 {
        let across = self.grid.comb(axis).span(beyond - 0.05..beyond + 0.05);
        let beside = |lane: usize| {
            self.raster.mean(
                axis,
                across.clone(),
                self.grid.comb(axis.other()).span(lane as f32 + 0.25..lane as f32 + 0.75),
            )
        };
        let colours: Vec<Colour> = (0..self.grid.cols()).map(beside).collect();
        let usual = median_colour(&colours);
        difference(colours[lane], usual)
            - 2.0
                * quantile(colours.iter().map(|&colour| difference(colour, usual)), 0.6)
                    .min(difference(colours[lane], usual) / 2.0)
    }
}
