//! Sets of floor cells.

use slidebox_core::engine::{Atlas, PlacementId};

/// A bit for each of the at most 1,024 cells of [`Atlas::floor`].
#[derive(Clone, Copy)]
pub struct Cells {
    words: [u64; 16],
}

impl Cells {
    /// The cells that pass `test`.
    pub fn matching(atlas: &Atlas, test: impl Fn(usize) -> bool) -> Self {
        let mut cells = Self { words: [0; 16] };
        (0..atlas.floor.len()).for_each(|cell| cells.set(cell, test(cell)));
        cells
    }

    /// The cells under the pieces at `ids`.
    pub fn under(atlas: &Atlas, ids: &[PlacementId]) -> Self {
        let mut cells = Self { words: [0; 16] };
        cells.toggle(atlas, ids);
        cells
    }

    /// The cells that no piece at `ids` covers.
    pub fn clear_of(atlas: &Atlas, ids: &[PlacementId]) -> Self {
        let count = atlas.floor.len();
        let word = |index: usize| u64::MAX.unbounded_shr((64 * (index + 1)).saturating_sub(count) as u32);
        let mut cells = Self { words: std::array::from_fn(word) };
        cells.toggle(atlas, ids);
        cells
    }

    pub fn contains(&self, cell: usize) -> bool {
        self.words[cell / 64] >> (cell % 64) & 1 == 1
    }

    pub fn set(&mut self, cell: usize, is_member: bool) {
        let word = &mut self.words[cell / 64];
        *word = *word & !(1 << (cell % 64)) | u64::from(is_member) << (cell % 64);
    }

    /// Flips the cells of each of `ids`.
    pub fn toggle(&mut self, atlas: &Atlas, ids: &[PlacementId]) {
        for &cell in ids.iter().flat_map(|&id| &atlas.placement(id).cells) {
            self.words[cell / 64] ^= 1 << (cell % 64);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(index, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| 64 * index + rest.trailing_zeros() as usize)
        })
    }
}
