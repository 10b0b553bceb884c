//! Numbers distinct keys in the order of their arrival.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use slidebox_core::engine::{KeySlice, KeyWords, Keys, Words};

pub struct KeyIndex {
    keys: Keys,
    numbers: HashTable<u32>,
}

impl KeyIndex {
    /// For keys of `width` words.
    pub fn new(width: usize) -> Self {
        Self { keys: Keys::new(width), numbers: HashTable::new() }
    }

    /// With room for this many keys, each of which then takes at most [`Self::bytes_per_expected_key`].
    pub fn with_capacity(width: usize, capacity: usize) -> Self {
        let mut keys = Keys::new(width);
        keys.reserve_exact(capacity);
        Self { keys, numbers: HashTable::with_capacity(capacity) }
    }

    pub const fn bytes_per_expected_key(width: usize) -> usize {
        8 * width + 12
    }

    /// The most memory that a key takes: a list that doubles holds both its buffers for a moment.
    pub const fn bytes_per_key(width: usize) -> usize {
        3 * 8 * width + 18
    }

    pub fn bytes(&self) -> usize {
        self.keys.bytes() + self.numbers.allocation_size()
    }

    /// By number.
    pub fn keys(&self) -> &Keys {
        &self.keys
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty()
    }

    #[inline]
    pub fn number(&self, key: &KeyWords) -> Option<usize> {
        let number = self.numbers.find(key.hash64(), |&number| self.keys[number as usize] == *key)?;
        Some(*number as usize)
    }

    pub fn insert_all(&mut self, keys: KeySlice) {
        for key in keys {
            self.insert(key);
        }
    }

    /// The number of a key, which is the next one if the key is new.
    #[inline]
    pub fn insert(&mut self, key: &KeyWords) -> usize {
        let next = self.len();
        let held = |&number: &u32| &self.keys[number as usize];
        match self.numbers.entry(key.hash64(), |number| held(number) == key, |number| held(number).hash64()) {
            Entry::Occupied(entry) => *entry.get() as usize,
            Entry::Vacant(entry) => {
                entry.insert(next as u32);
                self.keys.push(key);
                next
            }
        }
    }
}
