//! All of a puzzle but its start and its labels. Puzzles that agree on this have one graph of positions.

use slidebox_core::{Axis, Cell, Piece, Puzzle};
use smallvec::SmallVec;

/// The walls, the metric, and the kinds of piece with their goals and doors.
#[derive(Clone, PartialEq)]
pub struct Rules(Vec<u16>);

/// The classes of one puzzle, in the order in which its rules list them.
pub type Classes = SmallVec<[u8; 32]>;

type Description = SmallVec<[u16; 24]>;

/// Ends a list within a description.
const END: u16 = u16::MAX;

impl Rules {
    pub fn of(puzzle: &Puzzle) -> (Self, Classes) {
        let mut classes = Vec::with_capacity(puzzle.pieces().len());
        for (index, piece) in puzzle.pieces().iter().enumerate() {
            if piece.class() == classes.len() {
                classes.push((describe(puzzle, index), piece.class() as u8));
            }
        }
        classes.sort_unstable();
        let max_slide = puzzle.max_slide().map_or(0, |cells| cells.min(END.into()));
        let frame = [puzzle.rows(), puzzle.cols(), puzzle.metric() as usize, max_slide, puzzle.goals().len()];
        let mut words = Vec::with_capacity(256);
        words.extend(frame.map(|number| number as u16));
        words.extend(puzzle.cells().map(|cell| puzzle.terrain(cell) as u16));
        for (description, _) in &classes {
            words.extend_from_slice(description);
        }
        (Self(words), classes.iter().map(|&(_, class)| class).collect())
    }
}

/// The class of the piece with this index.
fn describe(puzzle: &Puzzle, index: usize) -> Description {
    let piece = &puzzle.pieces()[index];
    let number = |cell: Cell| (cell.row * 2 * puzzle.cols() + cell.col) as u16;
    // A car never leaves its lane.
    let lane = |other: &Piece| match piece.axis() {
        Axis::Horizontal => other.anchor().row as u16,
        Axis::Vertical => other.anchor().col as u16,
        _ => 0,
    };
    let mut description = Description::from_slice(&[piece.axis() as u16, piece.passes_gates().into()]);
    let mut add_set = |members: &mut dyn Iterator<Item = u16>| {
        let first = description.len();
        description.extend(members);
        description[first..].sort_unstable();
        description.push(END);
    };
    add_set(&mut piece.cells().iter().map(|&cell| number(cell) - number(piece.anchor())));
    add_set(&mut puzzle.pieces().iter().filter(|other| other.class() == piece.class()).map(lane));
    add_set(&mut puzzle.doors_of(index).flat_map(|door| &door.cells).copied().map(number));
    for targets in puzzle.goals() {
        let own = targets.iter().filter(|target| puzzle.pieces()[target.piece].class() == piece.class());
        add_set(&mut own.map(|target| number(target.anchor)));
    }
    description
}
