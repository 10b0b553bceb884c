//! The classic proof that half of all tile puzzles have no solution.
//!
//! Each step swaps the blank with a tile and moves it to a square of the other colour, so the parity of the
//! permutation and the colour under the blank change together.

use slidebox_core::engine::{Board, PlacementId};

/// Whether the puzzle is one of distinct single tiles and one blank.
pub fn has_parity(board: &Board) -> bool {
    let tiles = board.start.len();
    let are_tiles = board.classes.len() == tiles && board.start.iter().all(|&id| board[id].cells.len() == 1);
    are_tiles && board.floor.len() == tiles + 1
}

/// Whether it is, and parity rules out `goal`.
pub fn parity_forbids(board: &Board, goal: &[PlacementId]) -> bool {
    let tiles = board.start.len();
    if !has_parity(board) || goal.len() + 1 < tiles {
        return false;
    }
    // For each cell at the start, the cell that its tile must reach.
    let mut homes = vec![None; tiles + 1];
    for &id in &board.start {
        let tile = &board[id];
        let mut targets = goal.iter().map(|&target| &board[target]);
        homes[tile.cells[0]] =
            targets.find(|target| target.class == tile.class).map(|target| target.cells[0]);
    }
    let is_tile = |cell| board.start.iter().any(|&id| board[id].cells[0] == cell);
    let Some(blank) = (0..=tiles).find(|&cell| !is_tile(cell)) else { return false };
    let unclaimed: Vec<_> = (0..=tiles).filter(|&cell| !homes.contains(&Some(cell))).collect();
    let colour = |cell: usize| board.floor[cell].row + board.floor[cell].col;

    // If the goal leaves one tile out, that tile and the blank may end either way round.
    unclaimed.iter().zip(unclaimed.iter().rev()).all(|(&blank_home, &other_home)| {
        let home = |cell: usize| if cell == blank { blank_home } else { homes[cell].unwrap_or(other_home) };
        let inversions = (0..=tiles).flat_map(|a| (0..a).filter(move |&b| home(b) > home(a))).count();
        (inversions + colour(blank) + colour(blank_home)) % 2 == 1
    })
}
