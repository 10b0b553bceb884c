//! A place where a class of piece can stand, and the number that names it.

use std::ops::{Index, IndexMut, Range};

use crate::Cell;

/// An index into [`Board::placements`](super::Board::placements), and into any list that runs beside it. Ids
/// ascend by class, then by anchor in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlacementId(pub u32);

macro_rules! index_by_placement {
    ($($list:ty),*) => {$(
        impl<T> Index<PlacementId> for $list {
            type Output = T;

            #[inline(always)]
            fn index(&self, id: PlacementId) -> &T {
                &self[id.0 as usize]
            }
        }

        impl<T> IndexMut<PlacementId> for $list {
            #[inline(always)]
            fn index_mut(&mut self, id: PlacementId) -> &mut T {
                &mut self[id.0 as usize]
            }
        }
    )*};
}

index_by_placement!([T], Vec<T>);

/// One class of piece at one anchor.
#[derive(Debug)]
pub struct Placement {
    /// An index into [`Board::classes`](super::Board::classes).
    pub class: usize,
    /// The first covered cell in reading order.
    pub anchor: Cell,
    /// The covered cells, ascending, as indices into [`Board::floor`](super::Board::floor). A piece that has left covers none.
    pub cells: Vec<usize>,
    /// Where a step leads on an otherwise empty board, in the order of [`Direction::ALL`](crate::Direction::ALL).
    pub steps: [Option<PlacementId>; 4],
}

/// A group of interchangeable pieces.
#[derive(Debug)]
pub struct Class {
    /// How many pieces it has.
    pub pieces: usize,
    /// How many cells each covers.
    pub area: usize,
    /// Whether they must leave the board.
    pub has_door: bool,
    pub(super) ids: Range<u32>,
    /// How many of those, at the end, stand for pieces that have left.
    pub(super) gone: u32,
}

impl Class {
    /// Where its pieces can stand.
    pub fn placements(&self) -> impl ExactSizeIterator<Item = PlacementId> + use<> {
        self.ids.clone().map(PlacementId)
    }

    /// How many of those are on the board.
    pub(super) fn on_board(&self) -> usize {
        self.ids.len() - self.gone as usize
    }

    /// The rest.
    pub(super) fn gone(&self) -> impl DoubleEndedIterator<Item = PlacementId> + use<> {
        (self.ids.end - self.gone..self.ids.end).map(PlacementId)
    }

    /// Its first placement.
    pub fn first(&self) -> PlacementId {
        PlacementId(self.ids.start)
    }

    /// Whether `id` is one of them.
    pub fn has(&self, id: PlacementId) -> bool {
        self.ids.contains(&id.0)
    }
}
