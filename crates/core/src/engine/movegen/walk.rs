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

    fn leaving(&mut self, batch: &Batch, slots: &[usize]) -> Vec<u64> {
        let board = &self.steps.board;
        let mut leaving = vec![0; slots.len()];
        for lane in 0..batch.lanes {
            let covered = board.covered(&position(batch, lane));
            for (lanes, &slot) in leaving.iter_mut().zip(slots) {
                let from = batch.slots[slot][lane];
                *lanes |=
                    u64::from(board.way_out(from, &(covered - board.covered(&[from]))).is_some()) << lane;
            }
        }
        leaving
    }
}

fn position(batch: &Batch, lane: usize) -> Vec<PlacementId> {
    batch.slots[1..batch.slots.len() - 1].iter().map(|slot| slot[lane]).collect()
}
