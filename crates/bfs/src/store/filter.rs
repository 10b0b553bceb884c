//! Which of a layer's new positions are kept.

use slidebox_core::engine::{NodeSlice, Nodes};

use crate::error::Halting;

/// Decides which new positions join a layer. It may hold some back for later.
pub trait Filter: Send + Sync {
    /// Appends to `kept` those of `nodes` that join the layer at `depth` at once. Workers call it side by side,
    /// and a key that was not kept may come again.
    fn admit(&self, depth: usize, nodes: NodeSlice, kept: &mut Nodes) -> Halting<()>;

    /// Learns that it has seen all the keys for the layer at `depth`.
    fn conclude(&mut self, _depth: usize) -> Halting<()> {
        Ok(())
    }
}
