//! What scouts and planners have in common.

use fastrand::Rng;

/// What an attempt has to report after a little work.
pub enum Sighting<K> {
    Nothing,
    Solution(Vec<K>),
    /// This attempt can go no further, though another might.
    DeadEnd,
    Unsolvable,
}

/// One of `choices`. No setting suits every board, so each attempt draws its own.
pub fn draw<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}
