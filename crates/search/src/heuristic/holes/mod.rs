//! The abstraction that keeps a few pieces, and reduces the others to the number of holes that they leave.
//!
//! Taking the others off the board would hide what makes a tight board hard: a large piece can only step where
//! there are holes, and holes cannot pass large pieces. So an abstract position is the places of the *pattern*
//! pieces, and the holes in each region of floor between them.

mod counting;
mod floor;
mod regions;

use std::cmp::Reverse;

use slidebox_core::engine::{Board, PlacementId, Shift};

pub use self::counting::{HoleCount, count_holes};
pub use self::floor::Floor;
use self::regions::Regions;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct AbstractPosition {
    /// Ascending.
    pub pattern: Vec<PlacementId>,
    /// By region.
    pub holes: Vec<u16>,
}

impl AbstractPosition {
    /// The abstraction of the position with the ascending placements `ids`.
    pub fn of(board: &Board, floor: &Floor, is_in_pattern: &[bool], ids: &[PlacementId]) -> Self {
        let pattern: Vec<_> = ids.iter().copied().filter(|&id| is_in_pattern[board[id].class]).collect();
        Self { holes: Regions::between(board, floor, &pattern).holes(board, ids), pattern }
    }

    /// The steps that its pieces could make on the empty board, each with its direction.
    pub fn steps(&self, board: &Board) -> impl Iterator<Item = (Shift, usize)> {
        let step = |from: PlacementId, way: usize| Some((Shift { from, to: board[from].steps[way]? }, way));
        self.pattern.iter().flat_map(move |&from| (0..4).filter_map(move |way| step(from, way)))
    }
}

/// By class, whether it is one of the goal, or of at most `obstacles` of the largest other pieces.
pub fn pattern_classes(board: &Board, obstacles: usize) -> Vec<bool> {
    let mut is_in_pattern = vec![false; board.classes.len()];
    for target in board.targets() {
        is_in_pattern[board[target].class] = true;
    }
    let pieces = board.start.iter().map(|&id| &board[id]);
    let mut others: Vec<_> = pieces.filter(|piece| !is_in_pattern[piece.class]).collect();
    others.sort_by_key(|piece| Reverse(piece.cells.len()));
    let largest_left_out = others.get(obstacles).map_or(1, |piece| piece.cells.len());
    for piece in others {
        is_in_pattern[piece.class] = piece.cells.len() > largest_left_out;
    }
    is_in_pattern
}

/// The cells that a step newly covers.
pub fn entered(board: &Board, step: Shift) -> impl Iterator<Item = usize> {
    let own = &board[step.from].cells;
    board[step.to].cells.iter().copied().filter(|cell| own.binary_search(cell).is_err())
}
