//! A list that is filtered into without branching.

use std::ops::Deref;

/// Every candidate is written, and the end moves past those worth keeping. Searches filter on conditions
/// that no branch predictor can learn, where this is several times as fast as `if` and `push`.
pub struct BranchlessVec<T> {
    room: Vec<T>,
    len: usize,
}

/// The open end of a [`BranchlessVec`].
pub struct Tail<'a, T> {
    room: &'a mut [T],
    len: usize,
    owners_len: &'a mut usize,
}

impl<T: Copy> BranchlessVec<T> {
    /// An empty list. `filler` is any value.
    pub fn new(filler: T) -> Self {
        Self { room: vec![filler], len: 0 }
    }

    /// Empties the list and keeps its memory.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Opens the end, for keeping at most `most` more items.
    #[inline(always)]
    pub fn tail(&mut self, most: usize) -> Tail<'_, T> {
        if self.room.len() <= self.len + most {
            self.room.resize(self.len + most + 1, self.room[0]);
        }
        Tail { room: &mut self.room, len: self.len, owners_len: &mut self.len }
    }

    /// Empties the list, then opens its end.
    #[inline(always)]
    pub fn refill(&mut self, most: usize) -> Tail<'_, T> {
        self.clear();
        self.tail(most)
    }

    /// Adds `count` items, for the caller to overwrite.
    #[inline(always)]
    pub fn grow(&mut self, count: usize) -> &mut [T] {
        self.tail(count).len += count;
        &mut self.room[self.len - count..self.len]
    }
}

impl<T> Tail<'_, T> {
    /// Keeps `item` if `keep` is true.
    #[inline(always)]
    pub fn push_if(&mut self, item: T, keep: bool) {
        self.room[self.len] = item;
        self.len += usize::from(keep);
    }
}

impl<T> Drop for Tail<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.owners_len = self.len;
    }
}

impl<T> Deref for BranchlessVec<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.room[..self.len]
    }
}
