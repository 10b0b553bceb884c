//! Move generation for the largest boards, one piece at a time along the board's own steps.
//!
//! Bitboards would take 1.6 kB for each placement there, and over 400 MB for 255 pieces on 1,024 cells.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{MoveFinder, MoveTables};
use crate::engine::batch::{Batch, LaneMove};
use crate::engine::{Board, CellSet, PlacementId, Simd};

pub(super) struct Steps {
    board: Arc<Board>,
    is_open: Vec<bool>,
}

impl Steps {
    pub fn new(board: &Arc<Board>, is_open: &dyn Fn(PlacementId) -> bool) -> Self {
        Self { board: Arc::clone(board), is_open: board.each().map(|(id, _)| is_open(id)).collect() }
    }

    fn occupied(&self, batch: &Batch, lane: usize) -> CellSet {
        CellSet::of(
            batch.slots[1..batch.slots.len() - 1].iter().flat_map(|slot| &self.board[slot[lane]].cells),
        )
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
        let Steps { board, is_open } = &*self.steps;
        self.moves.clear();
        for lane in 0..batch.lanes {
            let mut others = self.steps.occupied(batch, lane);
            for slot in (1..batch.slots.len() - 1).filter(|&slot| is_open[batch.slots[slot][lane]]) {
                let from = batch.slots[slot][lane];
                board.cover(from, &mut others, false);
                let _ = board.each_destination(
                    from,
                    |id| is_open[id] && board.fits(id, &others),
                    |step, _| {
                        self.moves.push(LaneMove::new(step.to, slot, lane));
                        ControlFlow::<()>::Continue(())
                    },
                );
                board.cover(from, &mut others, true);
            }
        }
        &self.moves
    }

    fn leaving(&mut self, batch: &Batch, hero: usize) -> u64 {
        let board = &self.steps.board;
        let can_leave = |&lane: &usize| {
            let from = batch.slots[hero][lane];
            board.way_out(from, &(self.steps.occupied(batch, lane) - board.covered(&[from]))).is_some()
        };
        (0..batch.lanes).filter(can_leave).fold(0, |lanes, lane| lanes | 1 << lane)
    }
}
