//! What a breadth-first search is for.

use slidebox_core::engine::{Key, Space};

use crate::context::{Context, Facts};

pub struct Plan<K> {
    pub space: Space<K>,
    /// Keeps every layer, so that paths can be traced.
    pub keep_history: bool,
    /// Looks for finished positions in each layer.
    pub watch_finish: bool,
    /// Counts a position and its mirror image as two, even where they share a key.
    pub count_images: bool,
    /// Present if it holds only this process's share of each layer: the bytes to send in one exchange.
    pub mail_allowance: Option<u64>,
}

impl<K: Key> Plan<K> {
    pub fn counting(space: Space<K>) -> Self {
        Self { space, keep_history: false, watch_finish: false, count_images: true, mail_allowance: None }
    }

    pub fn solving(space: Space<K>) -> Self {
        Self { space, keep_history: true, watch_finish: true, count_images: false, mail_allowance: None }
    }

    pub fn is_shared(&self) -> bool {
        self.mail_allowance.is_some()
    }

    /// Lets mirror images share a key, if the options allow it and it cannot change the answer.
    pub fn folded(mut self, context: &Context) -> Self {
        if !context.options.ignore_symmetry
            && let Some(space) = self.space.folded(self.count_images, self.watch_finish)
        {
            context.monitor.note("mirror symmetry".to_owned());
            self.space = space;
        }
        self
    }

    /// Everything that decides which keys the layers hold.
    pub(super) fn identity(&self) -> Facts {
        let (space, atlas) = (&self.space, self.space.atlas());
        let fields: Vec<_> = (0..atlas.classes.len())
            .map(|class| space.class_bits(class))
            .map(|bits| format!("{}+{}", bits.start, bits.len()))
            .collect();
        let facts = [
            ("command", if self.watch_finish { "solve" } else { "count" }.to_owned()),
            ("metric", atlas.describe_reach()),
            ("board", atlas.describe_board()),
            ("use of symmetry", space.is_folded().to_string()),
            ("key layout", format!("{} {}", K::BITS, fields.join(" "))),
        ];
        facts.map(|(name, fact)| (name.to_owned(), fact)).into()
    }
}
