//! Move generation for the largest boards, one piece at a time along the board's own steps.
//!
//! Bitboards would take 1.6 kB for each placement there, and over 400 MB for 255 pieces on 1,024 cells.

use std::sync::Arc;

use super::{MoveFinder, MoveTables};
use crate::engine::batch::{Batch, LaneMove};
use crate::engine::{Board, PlacementId, Shift, Simd};

pub(super) struct Steps {
    board: Arc<Board>,
}

impl Steps {
    pub fn new(board: &Arc<Board>) -> Self {
        Self { board: Arc::clone(board) }
    }
}

impl MoveTables for Steps {
    fn finder(self: Arc<Self>, _: Simd) -> Box<dyn MoveFinder> {
        Box::new(Finder { steps: self, moves: Vec::new() })
    }
}

struct Finder {
    steps: Arc<Steps>,
    moves: Vec<LaneMove>,
}

impl MoveFinder for Finder {
    fn find_all(&mut self, batch: &Batch) -> &[LaneMove] {
        let board = &self.steps.board;
        self.moves.clear();
        for lane in 0..batch.lanes {
            let add = |piece, shift: Shift| self.moves.push(LaneMove::new(shift.to, 1 + piece, lane));
            board.each_move(&position(batch, lane), add);
        }
        &self.moves
    }

    fn leaving(&mut self, batch: &Batch, hero: usize) -> u64 {
        let board = &self.steps.board;
        let can_leave = |&lane: &usize| {
            let from = batch.slots[hero][lane];
            board.way_out(from, &(board.covered(&position(batch, lane)) - board.covered(&[from]))).is_some()
        };
        (0..batch.lanes).filter(can_leave).fold(0, |lanes, lane| lanes | 1 << lane)
    }
}

fn position(batch: &Batch, lane: usize) -> Vec<PlacementId> {
    batch.slots[1..batch.slots.len() - 1].iter().map(|slot| slot[lane]).collect()
}
