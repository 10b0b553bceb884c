//! Positions as integers, and back.

use std::fmt;

use crate::engine::Space;
use crate::{Key, Position, Puzzle};

/// Packs the positions of one puzzle into [`Key`]s, which are the integers that a search computes on.
///
/// Positions have the same key if and only if they differ at most in the labels of interchangeable pieces. Saved
/// searches hold keys, so a puzzle's keys are the same in every release.
///
/// ```
/// use slidebox_core::{Key, KeyCodec, builtin};
///
/// let klotski = builtin::puzzle("klotski").expect("it is built in");
/// let codec = KeyCodec::new(&klotski).expect("its positions fit");
/// let mut position = klotski.start();
/// position.try_play(&klotski, &"j:L".parse()?)?;
///
/// let key = codec.pack(&position);
/// assert_ne!(key, codec.pack(&klotski.start()));
/// assert_eq!(codec.unpack(key), Some(position.canonical(&klotski)));
/// assert_eq!(codec.unpack(Key(u128::MAX)), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct KeyCodec(Space);

impl KeyCodec {
    /// `None` if a position needs 128 bits or more, as on a large board of many pieces. Searches use wider keys there.
    pub fn new(puzzle: &Puzzle) -> Option<Self> {
        Some(Space::new(puzzle)).filter(|space| space.width() <= 2).map(Self)
    }

    /// The key of a position. One that the last piece has left has the key of the position that it left from.
    ///
    /// # Panics
    ///
    /// If `position` belongs to another puzzle.
    pub fn pack(&self, position: &Position) -> Key {
        let standing = self.0.board().standing(position).expect("the position is one of this puzzle");
        Key::from_words(&self.0.encode(&standing))
    }

    /// The [canonical](Position::canonical) position that has this key, or `None` if the pieces cannot stand so.
    pub fn unpack(&self, key: Key) -> Option<Position> {
        let words = key.to_words();
        let words = &words[words.len() - self.0.width()..];
        let ids = self.0.try_decode(words).filter(|_| Key::from_words(words) == key)?;
        Some(self.0.board().position(&ids))
    }
}

impl fmt::Debug for KeyCodec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("KeyCodec").field("bits", &self.0.bits()).finish_non_exhaustive()
    }
}
