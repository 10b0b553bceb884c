//! Which pieces of a batch can leave, and the moves by which they do.

use std::ops::Range;

use super::MoveFinder;
use crate::engine::batch::{Batch, LANES, LaneMove};
use crate::engine::{Board, PlacementId};

/// The pieces that have a door.
#[derive(Clone, Default)]
pub struct Leavers {
    slots: Vec<usize>,
    /// For each of those, the slots of its class and the first placement there that stands for a piece that has left.
    classes: Vec<(Range<usize>, PlacementId)>,
}

impl Leavers {
    pub fn new(board: &Board, class_slots: &[Range<usize>]) -> Self {
        let mut leavers = Self::default();
        for (class, slots) in board.classes.iter().zip(class_slots).filter(|(class, _)| class.has_door) {
            let first_gone = PlacementId(class.first().0 + class.on_board() as u32);
            leavers.slots.extend(slots.clone());
            leavers.classes.extend(slots.clone().map(|_| (slots.clone(), first_gone)));
        }
        leavers
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// A bit for each position that some piece can leave in one move.
    pub fn any_leaving(&self, finder: &mut dyn MoveFinder, batch: &Batch) -> u64 {
        finder.leaving(batch, &self.slots).into_iter().fold(0, |any, lanes| any | lanes)
    }

    /// A bit for each position that the last piece can leave in one move.
    pub fn finished(&self, finder: &mut dyn MoveFinder, batch: &Batch) -> u64 {
        match self.with_one_left(batch) {
            0 => 0,
            lanes => lanes & self.any_leaving(finder, batch),
        }
    }

    fn with_one_left(&self, batch: &Batch) -> u64 {
        let mut left = [0_u8; LANES];
        for (&slot, (_, first_gone)) in self.slots.iter().zip(&self.classes) {
            (0..LANES).for_each(|lane| left[lane] += u8::from(batch.slots[slot][lane] < *first_gone));
        }
        (0..batch.lanes).fold(0, |lanes, lane| lanes | u64::from(left[lane] == 1) << lane)
    }
}

/// Adds the moves that leave to those of another finder. It prunes none.
pub struct WithDepartures {
    pub finder: Box<dyn MoveFinder>,
    pub leavers: Leavers,
    /// Whether a position that a piece can leave has only that move.
    pub is_eager: bool,
    pub moves: Vec<LaneMove>,
}

impl MoveFinder for WithDepartures {
    fn find_all(&mut self, batch: &Batch) -> &[LaneMove] {
        let Self { finder, leavers, is_eager, moves } = self;
        moves.clear();
        let last = leavers.with_one_left(batch);
        let mut settled = 0;
        let leaving = finder.leaving(batch, &leavers.slots);
        for ((&slot, (class, first_gone)), lanes) in leavers.slots.iter().zip(&leavers.classes).zip(leaving) {
            let mut rest = lanes & !last & !settled;
            if *is_eager {
                settled |= rest;
            }
            while rest != 0 {
                let lane = rest.trailing_zeros() as usize;
                let staying = class.clone().filter(|&slot| batch.slots[slot][lane] < *first_gone).count() - 1;
                moves.push(LaneMove::new(PlacementId(first_gone.0 + staying as u32), slot, lane));
                rest &= rest - 1;
            }
        }
        moves.extend(finder.find_all(batch).iter().filter(|play| settled >> play.lane() & 1 == 0));
        moves
    }

    fn leaving(&mut self, batch: &Batch, slots: &[usize]) -> Vec<u64> {
        self.finder.leaving(batch, slots)
    }
}
