//! Counts the pairs of holes that lie side by side.
//!
//! Only holes that are together let a wide piece move, and scattered ones take many moves to gather again. So a beam
//! that prefers such pairs finds shorter solutions, on tight boards and on loose ones.
#![expect(clippy::inline_always, reason = "only inlined code is compiled for the CPU chosen at run time")]

use slidebox_core::Cell;
use slidebox_core::engine::{Board, PlacementId, Shift};

/// The floor as a bitboard whose lines run along its shorter side, each with a spare bit after it.
pub struct Cohesion {
    /// The bits from a cell to the one beside it in the next line.
    stride: usize,
    floor: Vec<u64>,
    /// By placement, a bitboard as long as that.
    masks: Vec<u64>,
}

impl Cohesion {
    /// Counting takes time for each word, so larger boards go without.
    const MOST_WORDS: usize = 8;

    pub fn new(board: &Board) -> Option<Self> {
        let covered: usize = board.start.iter().map(|&id| board[id].cells.len()).sum();
        if board.floor.len() < covered + 2 {
            return None;
        }
        let extent = |of: fn(&Cell) -> usize| {
            let least = board.floor.iter().map(of).min().unwrap_or(0);
            (least, board.floor.iter().map(of).max().unwrap_or(0) + 1 - least)
        };
        let (top, rows) = extent(|cell| cell.row);
        let (left, cols) = extent(|cell| cell.col);
        let stride = rows.min(cols) + 1;
        let words =
            Some((stride * rows.max(cols)).div_ceil(64)).filter(|&words| words <= Self::MOST_WORDS)?;
        let bitboard = |cells: &[usize]| {
            let mut bitboard = vec![0; words];
            for &cell in cells {
                let [row, col] = [board.floor[cell].row - top, board.floor[cell].col - left];
                let bit = if cols <= rows { row * stride + col } else { col * stride + row };
                bitboard[bit / 64] |= 1 << (bit % 64);
            }
            bitboard
        };
        let floor = bitboard(&(0..board.floor.len()).collect::<Vec<_>>());
        let masks = board.placements.iter().flat_map(|placement| bitboard(&placement.cells)).collect();
        Some(Self { stride, floor, masks })
    }

    /// The length of a bitboard.
    pub fn words(&self) -> usize {
        self.floor.len()
    }

    /// Appends the bitboard of the cells that the pieces at `ids` leave free.
    #[inline(always)]
    pub fn push_holes(&self, ids: &[PlacementId], holes: &mut Vec<u64>) {
        for (word, &floor) in self.floor.iter().enumerate() {
            holes.push(
                ids.iter().fold(floor, |free, &id| free ^ self.masks[id.0 as usize * self.words() + word]),
            );
        }
    }

    /// The pairs once `shift` is made among these `holes`.
    #[inline(always)]
    pub fn pairs_after(&self, holes: &[u64], shift: Shift) -> u32 {
        let mask = |id: PlacementId| &self.masks[id.0 as usize * holes.len()..][..holes.len()];
        let mut pairs = 0;
        let mut next = 0;
        for ((holes, from), to) in holes.iter().zip(mask(shift.from)).zip(mask(shift.to)).rev() {
            let word = holes ^ from ^ to;
            let beside = |bits: usize| word & (word >> bits | next << (64 - bits));
            pairs += beside(1).count_ones() + beside(self.stride).count_ones();
            next = word;
        }
        pairs
    }
}

#[cfg(test)]
mod tests {
    use slidebox_core::engine::{CellSet, Space};
    use slidebox_core::{Puzzle, builtin};

    use super::*;

    #[test]
    fn the_pairs_are_those_that_the_cells_show() {
        let wide = Puzzle::parse(&format!("start:\n{}", format!("a{}\n", ".".repeat(29)).repeat(4))).unwrap();
        for puzzle in [builtin::puzzle("climb-24").unwrap(), builtin::puzzle("moveit-2").unwrap(), wide] {
            let space = Space::new(&puzzle);
            let board = space.board();
            let cohesion = Cohesion::new(board).unwrap();
            let start = board.sorted_start();
            let mut holes = Vec::new();
            cohesion.push_holes(&start, &mut holes);
            space.each_neighbour(&space.start(), &mut |shift, _, _| {
                let covered: CellSet = board.covered(&shift.applied_to(&start).collect::<Vec<_>>());
                let free = || {
                    (0..board.floor.len())
                        .filter(|&cell| !covered.contains(cell))
                        .map(|cell| board.floor[cell])
                };
                let beside =
                    |a: Cell| free().filter(move |b| a.row.abs_diff(b.row) + a.col.abs_diff(b.col) == 1);
                assert_eq!(2 * cohesion.pairs_after(&holes, shift) as usize, free().flat_map(beside).count());
            });
        }
    }
}
