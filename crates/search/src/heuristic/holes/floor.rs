//! The cells along which holes travel.

use slidebox_core::engine::{Board, CellSet};
use slidebox_core::{Direction, Terrain};

use crate::heuristic::distances::distances_from;

/// The floor as a graph, without its gates, through which no ordinary piece can carry a hole.
pub struct Floor {
    /// For each cell of [`Board::floor`], the cells beside it, padded with the cell itself.
    pub neighbours: Vec<[usize; 4]>,
    pub gates: CellSet,
}

impl Floor {
    /// With the gates that are drawn.
    pub fn new(board: &Board) -> Self {
        Self::with_gates(board, |cell| board.puzzle.terrain(board.floor[cell]) == Terrain::Gate)
    }

    /// With a gate wherever no piece of these classes can be.
    pub fn open_to(board: &Board, includes: impl Fn(usize) -> bool) -> Self {
        let placements = board.placements.iter().filter(|placement| includes(placement.class));
        let open: CellSet = CellSet::of(placements.flat_map(|placement| &placement.cells));
        Self::with_gates(board, |cell| !open.contains(cell))
    }

    fn with_gates(board: &Board, is_gate: impl Fn(usize) -> bool) -> Self {
        let mut gates = CellSet::EMPTY;
        for cell in 0..board.floor.len() {
            gates.set(cell, is_gate(cell));
        }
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
