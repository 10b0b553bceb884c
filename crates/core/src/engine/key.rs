//! The integers that hold packed positions.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr};

use bnum::BUint;

/// An unsigned integer wide enough for one position, with a bit to spare.
pub trait Key:
    Copy + Ord + Hash + Debug + Send + Sync + BitAnd<Output = Self> + BitOr<Output = Self> + 'static
{
    /// The width in bits, a multiple of 64.
    const BITS: u32;
    /// No bit set.
    const ZERO: Self;
    /// Every bit set. The spare bit keeps any position from having this value.
    const NONE: Self;

    /// `value << shift`.
    fn shifted(value: u64, shift: u32) -> Self;
    /// The 64 bits from `shift` upward. It borrows, or a wide key would be copied for each field that is read.
    fn bits_from(&self, shift: u32) -> u64;
    /// Wrapping addition.
    #[must_use]
    fn plus(self, other: Self) -> Self;
    /// Wrapping subtraction.
    #[must_use]
    fn minus(self, other: Self) -> Self;
    /// The number of bits up to the highest one set.
    fn bit_length(self) -> u32;
    /// A hash whose high and low bits are both well mixed.
    ///
    /// Saved searches are sharded by it, so it is part of their format.
    #[inline]
    fn hash64(self) -> u64 {
        (0..Self::BITS / 64).rev().fold(0, |hash, word| mix(hash ^ self.bits_from(64 * word)))
    }
}

/// Multiplies by the golden ratio and folds the two halves of the product together.
#[inline]
fn mix(word: u64) -> u64 {
    let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

macro_rules! key {
    ([$($generics:tt)*] $type:ty, $shifted:expr, $bits_from:expr) => {
        impl<$($generics)*> Key for $type {
            const BITS: u32 = <$type>::BITS;
            const ZERO: Self = <$type>::MIN;
            const NONE: Self = <$type>::MAX;

            #[inline]
            fn shifted(value: u64, shift: u32) -> Self {
                $shifted(value, shift)
            }
            #[inline]
            fn bits_from(&self, shift: u32) -> u64 {
                $bits_from(self, shift)
            }
            #[inline]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            #[inline]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
            #[inline]
            fn bit_length(self) -> u32 {
                Self::BITS - self.leading_zeros()
            }
        }
    };
}

key!([] u64, |value, shift| value << shift, |key, shift| key >> shift);
key!([] u128, |value, shift| u128::from(value) << shift, |key: &u128, shift| (key >> shift) as u64);
// These touch two words, where the library's shifts would move them all.
key!(
    [const N: usize] BUint<N>,
    |value, shift: u32| {
        let pair = u128::from(value) << (shift % 64);
        let mut words = [0; N];
        words[shift as usize / 64..].iter_mut().zip([pair, pair >> 64]).for_each(|(word, half)| *word = half as u64);
        Self::from_digits(words)
    },
    |key: &Self, shift: u32| {
        let word = |index: u32| u128::from(key.digits().get(index as usize).copied().unwrap_or(0));
        ((word(shift / 64 + 1) << 64 | word(shift / 64)) >> (shift % 64)) as u64
    }
);
