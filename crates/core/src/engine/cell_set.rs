//! Bitboards of any width.

use std::hint::select_unpredictable;
use std::ops::{BitAnd, BitOr, Sub};
use std::{array, fmt, iter};

use crate::MAX_CELLS;

/// A set of floor cells, or of other numbers below `64 * W`. The default width holds any board.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CellSet<const W: usize = { MAX_CELLS / 64 }>(pub [u64; W]);

impl<const W: usize> CellSet<W> {
    /// No cells.
    pub const EMPTY: Self = Self([0; W]);

    /// These cells.
    #[inline]
    pub fn of<'a>(cells: impl IntoIterator<Item = &'a usize>) -> Self {
        let mut set = Self::EMPTY;
        cells.into_iter().for_each(|&cell| set.set(cell, true));
        set
    }

    /// This cell alone. It indexes no word, so the set can stay in registers.
    #[inline]
    pub(super) fn only(cell: usize) -> Self {
        Self(array::from_fn(|word| u64::from(word == cell / 64) << (cell % 64)))
    }

    /// Adds or removes a cell.
    #[inline]
    pub fn set(&mut self, cell: usize, is_member: bool) {
        let word = &mut self.0[cell / 64];
        *word = *word & !(1 << (cell % 64)) | u64::from(is_member) << (cell % 64);
    }

    /// Whether it has this cell.
    #[inline]
    pub fn contains(&self, cell: usize) -> bool {
        self.0[cell / 64] >> (cell % 64) & 1 == 1
    }

    /// How many cells it has.
    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// Whether the two have no cell in common.
    #[inline]
    pub fn is_disjoint(self, other: Self) -> bool {
        (0..W).fold(0, |common, index| common | self.0[index] & other.0[index]) == 0
    }

    /// The set itself or the empty set, without a branch.
    #[inline]
    pub(super) fn only_if(self, condition: bool) -> Self {
        Self(self.0.map(|word| select_unpredictable(condition, word, 0)))
    }

    /// Removes and returns the smallest member, which must exist.
    #[inline]
    pub(super) fn pop(&mut self) -> usize {
        let in_word = |least: usize, (index, word): (usize, &u64)| {
            select_unpredictable(*word == 0, least, 64 * index + word.trailing_zeros() as usize)
        };
        let least = self.0.iter().enumerate().rev().fold(0, in_word);
        *self = *self - Self::only(least);
        least
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $combine:expr) => {
        impl<const W: usize> $trait for CellSet<W> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(array::from_fn(|index| $combine(self.0[index], other.0[index])))
            }
        }
    };
}

operator!(BitOr, bitor, u64::bitor);
operator!(BitAnd, bitand, u64::bitand);
operator!(Sub, sub, |own: u64, other: u64| own & !other);

impl<const W: usize> fmt::Debug for CellSet<W> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rest = *self;
        formatter.debug_set().entries(iter::from_fn(|| (rest != Self::EMPTY).then(|| rest.pop()))).finish()
    }
}
