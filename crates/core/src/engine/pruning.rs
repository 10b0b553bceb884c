//! Move pruning: of two moves that could be played in either order, only one order is generated.
//!
//! Moves are *ranked* by where they arrive, and a position remembers one [`LastMove`] from the layer before. It skips
//!
//! 1. a move of the same piece that ends where one move from the layer before could have;
//! 2. a move of lower rank that *commutes* with the last: no cell is on the paths of both.
//!
//! No position is lost. Of the moves into it from the layer before, take one of the highest rank. Rule 1 does not
//! skip it, since that would put the position in an earlier layer. If rule 2 did, playing the two moves in the other
//! order would give a move into it of a higher rank. Skipping less is always safe.

use std::ops::BitOr;
use std::sync::Arc;

use super::{Board, PlacementId, Reach, Shift};
use crate::Cell;

/// A move, by its number in a `MoveOrder`. Numbers ascend with rank, so a greater one lets more be skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LastMove(pub u16);

impl LastMove {
    /// Nothing is skipped after this.
    pub const UNKNOWN: Self = Self(0);
    /// No move has this number.
    pub const SPARE: Self = Self(u16::MAX);
}

/// What ranks a move. Where mirror images share a key, a move must rank as its image does.
#[derive(Clone, Copy)]
pub(super) enum Ranking {
    /// The first cell that the piece then covers.
    Cell,
    /// Its top row.
    Row,
    /// Its leftmost column.
    Column,
}

impl Ranking {
    pub const COUNT: usize = 3;

    /// The rank of a piece of one cell.
    pub fn of_cell(self, board: &Board, Cell { row, col }: Cell) -> u16 {
        match self {
            Self::Cell => (row * board.puzzle.cols() + col) as u16,
            Self::Row => row as u16,
            Self::Column => col as u16,
        }
    }
}

/// Ranks and numbers the moves of a board.
pub(super) struct MoveOrder {
    pub board: Arc<Board>,
    pub ranking: Ranking,
    /// By destination.
    pub ranks: Vec<u16>,
    /// By destination, what to add to the origin's id, wrapping, to find the move's number.
    offsets: Vec<u16>,
}

impl MoveOrder {
    /// How many numbers the moves of a board take, or `None` if that is too many to prune by or pieces leave.
    pub fn numbers(board: &Board) -> Option<usize> {
        let pairs: usize = board.classes.iter().map(|class| class.placements().len().pow(2)).sum();
        (pairs < usize::from(LastMove::SPARE.0) && board.is_reversible()).then_some(pairs + 1)
    }

    pub fn new(board: &Arc<Board>, ranking: Ranking) -> Option<Self> {
        Self::numbers(board)?;
        let rank =
            |cells: &[usize]| cells.iter().map(|&cell| ranking.of_cell(board, board.floor[cell])).min();
        let ranks: Vec<_> = board.placements.iter().map(|it| rank(&it.cells)).collect::<Option<_>>()?;
        let mut destinations: Vec<_> = board.each().map(|(id, _)| id).collect();
        destinations.sort_unstable_by_key(|&id| (ranks[id], id));
        let mut offsets = vec![0; ranks.len()];
        let mut next = 1_u16;
        for to in destinations {
            let class = &board.classes[board[to].class];
            offsets[to] = next.wrapping_sub(class.first().0 as u16);
            next += class.placements().len() as u16;
        }
        Some(Self { board: Arc::clone(board), ranking, ranks, offsets })
    }

    #[inline(always)]
    pub fn number(&self, shift: Shift) -> LastMove {
        LastMove(self.offsets[shift.to].wrapping_add(shift.from.0 as u16))
    }

    /// By number, what `describe` makes of each move and of the cells along its two simplest paths.
    ///
    /// Those are the straight one, or the two with one corner; `all` stands for one that there is not. Any other path
    /// would have to be searched for, which costs more than it spares. `cells` is by placement.
    pub fn tabulate<S: Copy + BitOr<Output = S>, T: Clone>(
        &self,
        cells: &[S],
        all: S,
        unknown: T,
        describe: impl Fn(Shift, [S; 2]) -> T,
    ) -> Vec<T> {
        let board = &*self.board;
        let mut table = vec![unknown; Self::numbers(board).unwrap_or(1)];
        let mut paths = vec![[all; 2]; board.placements.len()];
        let limit = if let Reach::Line(limit) = board.reach { limit } else { usize::MAX };
        let sweep = |from: PlacementId, way: usize, swept: S| {
            board.ray(from, way, |_| true).take(limit).scan(swept, |swept, step| {
                *swept = *swept | cells[step.to];
                Some((step.to, *swept))
            })
        };
        for (from, placement) in board.each() {
            for (way, turns) in [[2, 3], [2, 3], [0, 1], [0, 1]].into_iter().enumerate() {
                for (corner, swept) in sweep(from, way, cells[from]) {
                    paths[corner][0] = swept;
                    for turn in turns.into_iter().filter(|_| board.reach == Reach::Anywhere) {
                        sweep(corner, turn, swept).for_each(|(to, swept)| paths[to][way / 2] = swept);
                    }
                }
            }
            for to in board.classes[placement.class].placements() {
                let shift = Shift { from, to };
                let paths = std::mem::replace(&mut paths[to], [all; 2]);
                table[usize::from(self.number(shift).0)] = describe(shift, paths);
            }
        }
        table
    }

    /// Rule 1: where a piece that has come from `origin` need not go next.
    ///
    /// Three straight moves between three places lie on one line, so it is enough that the board has the move.
    pub fn shortcuts(&self, origin: PlacementId) -> Vec<PlacementId> {
        let board = &*self.board;
        match board.reach {
            Reach::Anywhere => board.classes[board[origin].class].placements().collect(),
            Reach::Line(limit) => {
                let steps = (0..4).flat_map(|way| board.ray(origin, way, |_| true).take(limit));
                steps.map(|step| step.to).chain([origin]).collect()
            }
        }
    }
}
