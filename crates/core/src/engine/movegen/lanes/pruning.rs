//! [Move pruning](crate::engine::pruning) as masks on a piece's destinations.

use std::hint::select_unpredictable;

use super::{Grid, LANES, Word};
use crate::engine::pruning::MoveOrder;
use crate::engine::{LastMove, PlacementId};

/// What the rules need to know of a last move. With every set empty, they skip nothing.
#[derive(Clone, Copy, Default)]
pub struct Description<W> {
    /// The cells that its piece now covers.
    arrived: W,
    paths: [W; 2],
    /// The anchors that rule 1 forbids that piece.
    shortcuts: W,
    /// The cells of lower rank.
    lower: W,
}

/// The same for each position of a batch.
pub struct Masks<W> {
    pub arrived: [W; LANES],
    /// Cells that include one of its paths.
    pub passed: [W; LANES],
    pub shortcuts: [W; LANES],
    pub lower: [W; LANES],
}

impl<W: Word> Grid<W> {
    /// By [`LastMove`].
    #[inline(never)]
    pub(super) fn descriptions(&self, order: &MoveOrder) -> &[Description<W>] {
        self.descriptions[order.ranking as usize].get_or_init(|| self.describe_moves(order))
    }

    fn describe_moves(&self, order: &MoveOrder) -> Vec<Description<W>> {
        let board = &order.board;
        let anchors =
            |ids: Vec<PlacementId>| ids.iter().fold(W::zero(), |all, &id| all | self.cells[id].lowest());
        let shortcuts: Vec<_> = board.each().map(|(id, _)| anchors(order.shortcuts(id))).collect();
        let ranked_below = |rank: &u16| {
            let lower = self.floor.iter().filter(|&&(cell, _)| order.ranking.of_cell(board, cell) < *rank);
            lower.fold(W::zero(), |all, &(_, bit)| all | bit)
        };
        let lower: Vec<_> = order.ranks.iter().map(ranked_below).collect();
        order.tabulate(&self.cells, W::max_value(), Description::default(), |shift, paths| Description {
            arrived: self.cells[shift.to],
            paths,
            shortcuts: shortcuts[shift.from],
            lower: lower[shift.to],
        })
    }
}

impl<W: Word> Masks<W> {
    pub fn new() -> Self {
        let none = [W::zero(); LANES];
        Self { arrived: none, passed: none, shortcuts: none, lower: none }
    }

    #[inline(always)]
    pub fn load(&mut self, descriptions: &[Description<W>], last_moves: &[LastMove], occupied: &[W; LANES]) {
        for (lane, last_move) in (0..LANES).zip(last_moves) {
            let last = &descriptions[usize::from(last_move.0)];
            let others = occupied[lane] & !last.arrived;
            let if_clear =
                |path: W, otherwise: W| select_unpredictable((path & others).is_zero(), path, otherwise);
            self.arrived[lane] = last.arrived;
            self.passed[lane] = if_clear(last.paths[0], if_clear(last.paths[1], W::max_value()));
            self.shortcuts[lane] = last.shortcuts;
            self.lower[lane] = last.lower;
        }
    }
}
