//! Lists of keys of one width, stored end to end.

use std::fmt;
use std::ops::{Bound, Index, RangeBounds};
use std::slice::ChunksExact;

use super::{Key, KeyWords};
use crate::by_width;

/// A list of keys.
#[derive(Clone, PartialEq, Eq)]
pub struct Keys {
    words: Vec<u64>,
    width: usize,
}

/// A borrowed list of keys.
#[derive(Clone, Copy)]
pub struct KeySlice<'a> {
    words: &'a [u64],
    width: usize,
}

impl<'a> KeySlice<'a> {
    /// The keys of `width` words that `words` holds.
    #[inline]
    pub fn new(words: &'a [u64], width: usize) -> Self {
        Self { words, width }
    }

    /// The list of just this key.
    pub fn of(key: &'a KeyWords) -> Self {
        Self::new(key, key.len())
    }

    /// The words in each key.
    #[inline]
    pub fn width(self) -> usize {
        self.width
    }

    /// The words of all the keys.
    #[inline]
    pub fn words(self) -> &'a [u64] {
        self.words
    }

    /// The keys as arrays. `N` must be their width.
    #[inline(always)]
    pub fn arrays<const N: usize>(self) -> &'a [[u64; N]] {
        debug_assert_eq!(N, self.width);
        self.words.as_chunks().0
    }

    /// How many keys there are.
    #[inline]
    pub fn len(self) -> usize {
        self.words.len() / self.width
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.words.is_empty()
    }

    /// The memory that they take.
    pub fn bytes(self) -> usize {
        size_of_val(self.words)
    }

    /// The key at `index`.
    #[inline]
    pub fn at(self, index: usize) -> &'a KeyWords {
        &self.words[index * self.width..][..self.width]
    }

    /// Each key in turn.
    #[inline]
    pub fn iter(self) -> ChunksExact<'a, u64> {
        self.words.chunks_exact(self.width)
    }

    /// The keys at these indices.
    #[inline]
    #[must_use]
    pub fn range(self, range: impl RangeBounds<usize>) -> Self {
        let start = match range.start_bound() {
            Bound::Included(&start) => start * self.width,
            Bound::Excluded(&before) => (before + 1) * self.width,
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => (last + 1) * self.width,
            Bound::Excluded(&end) => end * self.width,
            Bound::Unbounded => self.words.len(),
        };
        Self::new(&self.words[start..end], self.width)
    }

    /// The keys, at most `size` at a time.
    #[inline]
    pub fn chunks(self, size: usize) -> impl Iterator<Item = Self> {
        self.words.chunks(size * self.width).map(move |words| Self::new(words, self.width))
    }

    /// The index of a key in an ascending list.
    pub fn binary_search(self, key: &KeyWords) -> Option<usize> {
        fn search<const N: usize>(keys: KeySlice, key: &KeyWords) -> Option<usize> {
            keys.arrays::<N>().binary_search(key.first_chunk()?).ok()
        }
        by_width!(self.width, search(self, key))
    }

    /// A copy.
    pub fn to_keys(self) -> Keys {
        Keys { words: self.words.to_vec(), width: self.width }
    }
}

impl Keys {
    /// An empty list for keys of `width` words.
    pub fn new(width: usize) -> Self {
        Self { words: Vec::new(), width }
    }

    /// The list of just this key.
    pub fn of(key: &KeyWords) -> Self {
        KeySlice::of(key).to_keys()
    }

    /// The keys of `width` words that `words` holds.
    pub fn from_words(words: Vec<u64>, width: usize) -> Self {
        Self { words, width }
    }

    /// The keys of all the lists, which have `width` words.
    pub fn concat(width: usize, lists: &[Self]) -> Self {
        Self { words: lists.iter().map(|keys| &keys.words[..]).collect::<Vec<_>>().concat(), width }
    }

    /// All of it, borrowed.
    #[inline]
    pub fn as_slice(&self) -> KeySlice<'_> {
        KeySlice::new(&self.words, self.width)
    }

    /// The words in each key.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// How many keys there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.as_slice().len()
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// The memory that it takes, room to spare included.
    pub fn bytes(&self) -> usize {
        self.words.capacity() * size_of::<u64>()
    }

    /// Each key in turn.
    #[inline]
    pub fn iter(&self) -> ChunksExact<'_, u64> {
        self.as_slice().iter()
    }

    /// The keys as arrays. `N` must be their width.
    #[inline(always)]
    pub fn arrays_mut<const N: usize>(&mut self) -> &mut [[u64; N]] {
        debug_assert_eq!(N, self.width);
        self.words.as_chunks_mut().0
    }

    /// Appends a key.
    #[inline]
    pub fn push(&mut self, key: &KeyWords) {
        debug_assert_eq!(key.len(), self.width);
        // A copy of unknown length is a call, which takes longer than these do.
        match *key {
            [word] => self.words.push(word),
            [high, low] => self.words.extend_from_slice(&[high, low]),
            _ => self.words.extend_from_slice(key),
        }
    }

    /// Appends keys.
    #[inline]
    pub fn append(&mut self, keys: KeySlice) {
        debug_assert_eq!(keys.width, self.width);
        self.words.extend_from_slice(keys.words);
    }

    /// Appends `count` keys of value 0, and gives their words.
    #[inline]
    pub fn grow(&mut self, count: usize) -> &mut [u64] {
        let first = self.words.len();
        self.words.resize(first + count * self.width, 0);
        &mut self.words[first..]
    }

    /// The words of all the keys, to be overwritten.
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// Makes room for exactly `count` more keys.
    pub fn reserve_exact(&mut self, count: usize) {
        self.words.reserve_exact(count * self.width);
    }

    /// Keeps the first `len`.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.words.truncate(len * self.width);
    }

    /// Empties it, and keeps its memory.
    #[inline]
    pub fn clear(&mut self) {
        self.words.clear();
    }

    /// Gives all its keys, and leaves it empty.
    #[must_use]
    pub fn take(&mut self) -> Self {
        Self { words: std::mem::take(&mut self.words), width: self.width }
    }

    /// Frees the room to spare.
    pub fn shrink_to_fit(&mut self) {
        self.words.shrink_to_fit();
    }

    /// Makes it ascend.
    pub fn sort(&mut self) {
        // Wider keys are sorted by their indices, which is compiled once and moves less.
        match self.width {
            1 => self.words.sort_unstable(),
            2 => self.arrays_mut::<2>().sort_unstable_by_key(|words| Key::from_words(words)),
            _ => {
                let mut sorted: Vec<_> = self.iter().collect();
                sorted.sort_unstable();
                self.words = sorted.concat();
            }
        }
    }

    /// Makes it ascend, without repeats.
    pub fn sort_distinct(&mut self) {
        self.sort();
        self.dedup();
    }

    /// Drops each key that repeats the one before it.
    pub fn dedup(&mut self) {
        let mut len = self.len().min(1);
        for index in 1..self.len() {
            if self[index] != self[len - 1] {
                self.words.copy_within(index * self.width..(index + 1) * self.width, len * self.width);
                len += 1;
            }
        }
        self.truncate(len);
    }
}

impl Index<usize> for Keys {
    type Output = KeyWords;

    #[inline]
    fn index(&self, index: usize) -> &KeyWords {
        self.as_slice().at(index)
    }
}

impl<'a> Extend<&'a KeyWords> for Keys {
    #[inline]
    fn extend<I: IntoIterator<Item = &'a KeyWords>>(&mut self, keys: I) {
        keys.into_iter().for_each(|key| self.push(key));
    }
}

impl<'a> IntoIterator for &'a Keys {
    type Item = &'a KeyWords;
    type IntoIter = ChunksExact<'a, u64>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a> IntoIterator for KeySlice<'a> {
    type Item = &'a KeyWords;
    type IntoIter = ChunksExact<'a, u64>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Debug for Keys {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self).finish()
    }
}
