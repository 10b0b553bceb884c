//! Which of a layer's new positions are kept.

use super::sharded::Run;
use crate::context::Context;
use crate::error::Halting;

/// Decides which new positions join a layer. It may hold some back, for the end of the layer or for later.
pub trait Filter<K>: Sync {
    /// Readies it for this many workers, and says how many positions' worth of work each parent will be.
    fn prepare(&mut self, workers: usize) -> u64;

    /// Appends to `kept` those of `keys` that join the layer at `depth` at once. Workers call it side by side,
    /// and a key that was not kept may come again.
    fn admit(
        &self,
        context: &Context,
        worker: usize,
        depth: usize,
        keys: &[K],
        kept: &mut Vec<K>,
    ) -> Halting<()>;

    /// More keys for the layer at `depth`, now that all have been seen. None of them is there already.
    fn conclude(&mut self, context: &Context, depth: usize) -> Halting<Vec<K>>;

    /// How many keys it holds from earlier passes that are due to be offered again at `depth`.
    fn due_at(&self, _depth: usize) -> u64 {
        0
    }

    /// Takes those keys.
    fn release(&mut self, _depth: usize) -> Vec<Run<K>> {
        Vec::new()
    }

    /// Packs the keys that it holds.
    fn compact(&mut self, _context: &Context) -> Halting<()> {
        Ok(())
    }

    /// Moves the keys that it holds to disk.
    fn evict(&mut self, _context: &Context) -> Halting<()> {
        Ok(())
    }
}
