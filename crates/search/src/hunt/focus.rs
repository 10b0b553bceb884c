//! Chooses the pieces that one scout attends to.
//!
//! Walls and gates cut some boards into rooms that only goal pieces can leave. Searching the rooms together
//! multiplies their positions, so most scouts keep to one.

use std::cmp::Reverse;

use fastrand::Rng;
use slidebox_core::engine::{Atlas, PlacementId};
use slidebox_core::{Direction, Terrain};

use crate::bounds::distances::ends;

pub struct Focus {
    /// For each placement, whether a piece may move there.
    is_open: Vec<bool>,
    is_heavy: Vec<bool>,
    /// Whether every piece may move.
    pub spans_board: bool,
}

impl Focus {
    /// A random room or the whole board, with at most `heavy_pieces` of the largest pieces counted heavy.
    pub fn draw(atlas: &Atlas, rng: &mut Rng, heavy_pieces: usize) -> Self {
        let mut is_open = vec![true; atlas.placements.len()];
        if let Some(&piece) = rng.choice(&atlas.start).filter(|_| rng.u32(..8) > 0) {
            let room = room_around(atlas, &atlas.placement(piece).cells);
            for (is_open, placement) in is_open.iter_mut().zip(&atlas.placements) {
                *is_open = placement.cells.iter().any(|&cell| room[cell]);
            }
            for end in ends(atlas) {
                let class = &atlas.classes[atlas.placement(end).class].placements;
                is_open[class.start as usize..class.end as usize].fill(true);
            }
        }
        let mut pieces: Vec<_> =
            atlas.start.iter().filter(|&&id| is_open[id as usize]).map(|&id| atlas.placement(id)).collect();
        pieces.sort_by_key(|piece| (Reverse(piece.cells.len()), piece.class));
        // Interchangeable pieces are all heavy or all light.
        let first_light = pieces.get(heavy_pieces).map(|piece| piece.class);
        let heavy: Vec<_> =
            pieces.iter().map(|piece| piece.class).take_while(|&class| Some(class) != first_light).collect();
        let is_heavy = (atlas.placements.iter().zip(&is_open))
            .map(|(placement, &is_open)| is_open && heavy.contains(&placement.class))
            .collect();
        Self { spans_board: !is_open.contains(&false), is_open, is_heavy }
    }

    pub fn allows(&self, id: PlacementId) -> bool {
        self.is_open[id as usize]
    }

    pub fn is_heavy(&self, id: PlacementId) -> bool {
        self.is_heavy[id as usize]
    }
}

/// Which cells plain floor joins to `cells`.
fn room_around(atlas: &Atlas, cells: &[usize]) -> Vec<bool> {
    let (mut room, mut pending) = (vec![false; atlas.floor.len()], cells.to_vec());
    while let Some(cell) = pending.pop() {
        if !std::mem::replace(&mut room[cell], true) {
            pending.extend(floor_beside(atlas, cell));
        }
    }
    room
}

/// The neighbouring cells that any piece may cover.
pub fn floor_beside(atlas: &Atlas, cell: usize) -> impl Iterator<Item = usize> {
    (Direction::ALL.into_iter())
        .filter_map(move |way| atlas.puzzle.neighbour(atlas.floor[cell], way))
        .filter(|&cell| atlas.puzzle.terrain(cell) == Terrain::Floor)
        .filter_map(|cell| atlas.floor.binary_search(&cell).ok())
}
