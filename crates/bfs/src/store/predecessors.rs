//! Moves backwards, on a board whose pieces leave and so cannot undo every move.

use std::sync::Arc;

use slidebox_core::engine::{Expander, KeySlice, Keys, Space};

use crate::key_index::KeyIndex;

/// Generates the positions that have a move to a given one.
#[derive(Clone)]
pub struct Predecessors {
    pub space: Space,
    /// If present, no others are generated.
    pub among: Option<Arc<KeyIndex>>,
}

impl Expander for Predecessors {
    fn expand(&mut self, keys: KeySlice, out: &mut Keys) {
        for key in keys {
            self.space.each_predecessor(key, &mut |_, before, _| {
                if self.among.as_ref().is_none_or(|among| among.number(before).is_some()) {
                    out.push(before);
                }
            });
        }
    }
}
