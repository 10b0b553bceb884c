//! Keys of more than 128 bits.

use std::array;
use std::cmp::Ordering;
use std::ops::{BitAnd, BitOr};

use super::key::{Key, mix};

/// An unsigned integer of `N` words, the least significant first.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Wide<const N: usize>([u64; N]);

impl<const N: usize> Wide<N> {
    #[inline]
    fn ripple(self, other: Self, operation: impl Fn(u64, u64) -> (u64, bool)) -> Self {
        let mut carry = false;
        Self(array::from_fn(|index| {
            let (word, first) = operation(self.0[index], other.0[index]);
            let (word, second) = operation(word, u64::from(carry));
            carry = first | second;
            word
        }))
    }
}

impl<const N: usize> Key for Wide<N> {
    const BITS: u32 = 64 * N as u32;
    const ZERO: Self = Self([0; N]);
    const NONE: Self = Self([u64::MAX; N]);

    #[inline]
    fn shifted(value: u64, shift: u32) -> Self {
        let (index, pair) = (shift as usize / 64, u128::from(value) << (shift % 64));
        let mut words = [0; N];
        words[index] = pair as u64;
        if let Some(next) = words.get_mut(index + 1) {
            *next = (pair >> 64) as u64;
        }
        Self(words)
    }

    #[inline]
    fn bits_from(&self, shift: u32) -> u64 {
        let index = shift as usize / 64;
        let high = self.0.get(index + 1).copied().unwrap_or(0);
        ((u128::from(high) << 64 | u128::from(self.0[index])) >> (shift % 64)) as u64
    }

    #[inline]
    fn plus(self, other: Self) -> Self {
        self.ripple(other, u64::overflowing_add)
    }

    #[inline]
    fn minus(self, other: Self) -> Self {
        self.ripple(other, u64::overflowing_sub)
    }

    fn bit_length(self) -> u32 {
        let top = self.0.iter().rposition(|&word| word != 0);
        top.map_or(0, |index| 64 * index as u32 + self.0[index].bit_length())
    }

    #[inline]
    fn hash64(self) -> u64 {
        self.0.iter().rev().fold(0, |hash, &word| mix(hash ^ word))
    }
}

impl<const N: usize> Ord for Wide<N> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.iter().rev().cmp(other.0.iter().rev())
    }
}

impl<const N: usize> PartialOrd for Wide<N> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<const N: usize> BitAnd for Wide<N> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl<const N: usize> BitOr for Wide<N> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wide(value: u128) -> Wide<2> {
        Wide([value as u64, (value >> 64) as u64])
    }

    #[test]
    fn two_words_behave_as_u128() {
        let values = [0, 1, u128::from(u64::MAX), 1 << 64, 0xdead_beef << 50, u128::MAX - 1, u128::MAX];
        for a in values {
            assert_eq!(wide(a).bit_length(), a.bit_length());
            assert_eq!(wide(a).hash64(), a.hash64());
            for shift in [0, 1, 63, 64, 65, 127] {
                assert_eq!(wide(a).bits_from(shift), a.bits_from(shift));
                assert_eq!(Wide::shifted(a as u64, shift), wide(u128::shifted(a as u64, shift)));
            }
            for b in values {
                assert_eq!(wide(a).plus(wide(b)), wide(a.plus(b)));
                assert_eq!(wide(a).minus(wide(b)), wide(a.minus(b)));
                assert_eq!(wide(a).cmp(&wide(b)), a.cmp(&b));
            }
        }
    }
}
