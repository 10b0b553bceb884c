//! The integers that hold packed positions.
//!
//! Nearly every board fits a [`Key`], which is a `u128`. The engine stores keys as words, the most significant first:
//! only the low one where that is all there is, two for a whole [`Key`], and more for the largest boards. So slices of
//! words compare as the integers do. Their width is known only at run time, and nearly all code is compiled once. An
//! inner loop takes arrays instead, through [`by_width!`], and on two words it computes on the [`Key`].

use smallvec::SmallVec;

/// A position packed into one integer by a [`KeyCodec`](crate::KeyCodec). It is exact, never a hash.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub u128);

#[doc(hidden)]
impl Key {
    /// The key that is stored in one word or two.
    #[inline(always)]
    pub fn from_words(words: &KeyWords) -> Self {
        debug_assert!(words.len() <= 2);
        Self(words.iter().fold(0, |high, &word| high << 64 | u128::from(word)))
    }

    /// The high word, then the low.
    #[inline(always)]
    pub fn to_words(self) -> [u64; 2] {
        [(self.0 >> 64) as u64, self.0 as u64]
    }
}

/// A key of any width as it is stored, with a bit to spare.
pub type KeyWords = [u64];

/// An owned [`KeyWords`].
pub type KeyBuf = SmallVec<[u64; 2]>;

/// Calls `function::<N>` for the number of words in a key. Each use compiles it five times.
#[macro_export]
#[doc(hidden)]
macro_rules! by_width {
    ($width:expr, $($function:ident)::+($($argument:expr),* $(,)?)) => {
        match $width {
            1 => $($function)::+::<1>($($argument),*),
            2 => $($function)::+::<2>($($argument),*),
            4 => $($function)::+::<4>($($argument),*),
            10 => $($function)::+::<10>($($argument),*),
            40 => $($function)::+::<40>($($argument),*),
            _ => unreachable!("no key has that width"),
        }
    };
}

/// Arithmetic on a [`KeyWords`]. On an array it compiles to what an integer of that width would.
pub trait Words {
    /// The 64 bits from `shift` upward.
    fn bits_from(&self, shift: u32) -> u64;
    /// Adds `value << shift`, which must fit.
    fn add_shifted(&mut self, value: u64, shift: u32);
    /// Wrapping addition.
    fn add(&mut self, other: &Self);
    /// Wrapping subtraction.
    fn subtract(&mut self, other: &Self);
    /// As `<`, without a branch.
    fn is_less(&self, other: &Self) -> bool;
    /// The number of bits up to the highest one set.
    fn bit_length(&self) -> u32;
    /// A hash whose high and low bits are both well mixed.
    ///
    /// Saved searches are sharded by it, so it is part of their format.
    fn hash64(&self) -> u64;
}

impl Words for KeyWords {
    #[inline(always)]
    fn bits_from(&self, shift: u32) -> u64 {
        match *self {
            [word] => word >> shift,
            [_, _] => (Key::from_words(self).0 >> shift) as u64,
            _ => {
                let word = |nth: u32| self.iter().nth_back(nth as usize).copied().unwrap_or(0);
                (Key::from_words(&[word(shift / 64 + 1), word(shift / 64)]).0 >> (shift % 64)) as u64
            }
        }
    }

    #[inline(always)]
    fn add_shifted(&mut self, value: u64, shift: u32) {
        if let [word] = self {
            *word += value << shift;
            return;
        }
        if self.len() == 2 {
            return update(self, |key| key + (u128::from(value) << shift));
        }
        let mut carry = u128::from(value) << (shift % 64);
        for word in self.iter_mut().rev().skip(shift as usize / 64) {
            carry += u128::from(*word);
            *word = carry as u64;
            carry >>= 64;
        }
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        if self.len() == 2 {
            return update(self, |key| key.wrapping_add(Key::from_words(other).0));
        }
        let mut carry = 0;
        for (word, &other) in self.iter_mut().zip(other).rev() {
            let sum = u128::from(*word) + u128::from(other) + carry;
            *word = sum as u64;
            carry = sum >> 64;
        }
    }

    #[inline(always)]
    fn subtract(&mut self, other: &Self) {
        if self.len() == 2 {
            return update(self, |key| key.wrapping_sub(Key::from_words(other).0));
        }
        let mut borrow = 0;
        for (word, &other) in self.iter_mut().zip(other).rev() {
            let difference = u128::from(*word).wrapping_sub(u128::from(other) + borrow);
            *word = difference as u64;
            borrow = difference >> 127;
        }
    }

    #[inline(always)]
    fn is_less(&self, other: &Self) -> bool {
        match (self, other) {
            (&[own], &[other]) => own < other,
            ([_, _], [_, _]) => Key::from_words(self) < Key::from_words(other),
            _ => self < other,
        }
    }

    #[inline(always)]
    fn bit_length(&self) -> u32 {
        let Some(first) = self.iter().position(|&word| word != 0) else { return 0 };
        64 * (self.len() - first) as u32 - self[first].leading_zeros()
    }

    #[inline(always)]
    fn hash64(&self) -> u64 {
        match *self {
            [word] => mix(word),
            _ => self.iter().fold(0, |hash, word| mix(hash ^ word)),
        }
    }
}

/// Computes on the [`Key`] that two words hold.
#[inline(always)]
fn update(words: &mut KeyWords, change: impl FnOnce(u128) -> u128) {
    let changed = Key(change(Key::from_words(words).0));
    words.copy_from_slice(&changed.to_words());
}

/// The hash of one word: it multiplies by the golden ratio and folds the two halves of the product together.
#[inline(always)]
pub fn mix(word: u64) -> u64 {
    let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}
