//! Bitboards of any width.

use std::{array, fmt};

/// A set of numbers below `64 * W`: cells, or the placements of one class.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct CellSet<const W: usize>([u64; W]);

impl<const W: usize> CellSet<W> {
    pub const EMPTY: Self = Self([0; W]);

    #[inline]
    pub fn of(members: impl IntoIterator<Item = usize>) -> Self {
        let mut words = [0; W];
        for member in members {
            words[member / 64] |= 1 << (member % 64);
        }
        Self(words)
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(array::from_fn(|index| self.0[index] | other.0[index]))
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(array::from_fn(|index| self.0[index] & !other.0[index]))
    }

    #[inline]
    pub fn is_disjoint(self, other: Self) -> bool {
        (0..W).fold(0, |common, index| common | self.0[index] & other.0[index]) == 0
    }

    /// The set itself or the empty set, without a branch.
    #[inline]
    pub fn only_if(self, condition: bool) -> Self {
        Self(self.0.map(|word| word & u64::from(condition).wrapping_neg()))
    }

    /// Removes and returns the smallest member, which must exist.
    #[inline]
    pub fn pop(&mut self) -> usize {
        let index = self.0[..W - 1].iter().take_while(|&&word| word == 0).count();
        let word = &mut self.0[index];
        let bit = word.trailing_zeros() as usize;
        *word &= word.wrapping_sub(1);
        64 * index + bit
    }
}

impl<const W: usize> fmt::Debug for CellSet<W> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rest = *self;
        formatter
            .debug_set()
            .entries(std::iter::from_fn(|| (rest != Self::EMPTY).then(|| rest.pop())))
            .finish()
    }
}
