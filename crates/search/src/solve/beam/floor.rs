//! The cells along which holes travel.

use slidebox_core::engine::{Atlas, PlacementId};
use slidebox_core::{Direction, Terrain};

use crate::bounds::distances::UNREACHABLE;

/// The plain floor as a graph. Gates are left out, since no ordinary piece can carry a hole through one.
pub struct Floor {
    /// For each cell of [`Atlas::floor`], the plain floor beside it, padded with the cell itself.
    pub neighbours: Vec<[usize; 4]>,
    pub is_gate: Vec<bool>,
}

impl Floor {
    pub fn new(atlas: &Atlas) -> Self {
        let is_gate: Vec<_> =
            atlas.floor.iter().map(|&cell| atlas.puzzle.terrain(cell) == Terrain::Gate).collect();
        let neighbours = atlas.floor.iter().enumerate().map(|(own, &cell)| {
            Direction::ALL.map(|direction| {
                let beside = atlas.puzzle.neighbour(cell, direction);
                let index = beside.and_then(|beside| atlas.floor.binary_search(&beside).ok());
                index.filter(|&index| !is_gate[index]).unwrap_or(own)
            })
        });
        Self { neighbours: neighbours.collect(), is_gate }
    }

    /// Which cells the pieces at `ids` cover.
    pub fn covered(atlas: &Atlas, ids: &[PlacementId]) -> Vec<bool> {
        let mut is_covered = vec![false; atlas.floor.len()];
        ids.iter().flat_map(|&id| &atlas.placement(id).cells).for_each(|&cell| is_covered[cell] = true);
        is_covered
    }

    /// The steps from each cell to the nearest of `sources`, around the cells that are blocked.
    pub fn distances(&self, sources: &[usize], is_blocked: &[bool]) -> Vec<u16> {
        let mut distances = vec![UNREACHABLE; self.neighbours.len()];
        for &source in sources {
            distances[source] = 0;
        }
        let (mut reached, mut done) = (sources.to_vec(), 0);
        while let Some(&from) = reached.get(done) {
            for to in self.neighbours[from] {
                if distances[to] == UNREACHABLE && !is_blocked[to] {
                    distances[to] = distances[from] + 1;
                    reached.push(to);
                }
            }
            done += 1;
        }
        distances
    }
}
