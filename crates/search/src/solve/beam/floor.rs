//! The cells along which holes travel.

use slidebox_core::engine::{Board, CellSet};
use slidebox_core::{Direction, Terrain};

use crate::heuristic::distances::distances_from;

/// The plain floor as a graph. Gates are left out, since no ordinary piece can carry a hole through one.
pub struct Floor {
    /// For each cell of [`Board::floor`], the plain floor beside it, padded with the cell itself.
    pub neighbours: Vec<[usize; 4]>,
    pub gates: CellSet,
}

impl Floor {
    pub fn new(board: &Board) -> Self {
        let mut gates = CellSet::EMPTY;
        board
            .floor
            .iter()
            .enumerate()
            .for_each(|(index, &cell)| gates.set(index, board.puzzle.terrain(cell) == Terrain::Gate));
        let neighbours = board.floor.iter().enumerate().map(|(own, &cell)| {
            Direction::ALL.map(|direction| {
                let beside = board.puzzle.neighbour(cell, direction);
                let index = beside.and_then(|beside| board.floor.binary_search(&beside).ok());
                index.filter(|&index| !gates.contains(index)).unwrap_or(own)
            })
        });
        Self { neighbours: neighbours.collect(), gates }
    }

    /// The steps from each cell to the nearest of `sources`, around the cells that are blocked.
    pub fn distances(&self, sources: &[usize], blocked: &CellSet) -> Vec<u16> {
        let open = |from: usize| self.neighbours[from].into_iter().filter(|&to| !blocked.contains(to));
        distances_from(self.neighbours.len(), sources.to_vec(), open)
    }
}
