//! The integers that hold packed positions.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr};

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
    fn hash64(self) -> u64;
}

/// Multiplies by the golden ratio and folds the two halves of the product together.
#[inline]
pub(super) fn mix(word: u64) -> u64 {
    let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

macro_rules! native_key {
    ($type:ty, $hash:expr) => {
        #[allow(clippy::unnecessary_cast, clippy::cast_lossless, reason = "true of one width only")]
        impl Key for $type {
            const BITS: u32 = <$type>::BITS;
            const ZERO: Self = 0;
            const NONE: Self = <$type>::MAX;

            #[inline]
            fn shifted(value: u64, shift: u32) -> Self {
                (value as Self) << shift
            }
            #[inline]
            fn bits_from(&self, shift: u32) -> u64 {
                (*self >> shift) as u64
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
            #[inline]
            fn hash64(self) -> u64 {
                $hash(self)
            }
        }
    };
}

native_key!(u64, mix);
native_key!(u128, |key: u128| mix(mix((key >> 64) as u64) ^ key as u64));
