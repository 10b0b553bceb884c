//! The choices and sizes that decide how the level loop runs. None of them changes an answer.

/// How a breadth-first search stores its layers. The answers are the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layers {
    /// Starts sharded, and turns dense when the search is large enough to pay for the tables.
    #[default]
    Auto,
    /// Packed positions, split by hash. It suits every board.
    Sharded,
    /// Numbered positions, wherever that applies: steps or slides, on at most 64 cells, in enough memory. Large
    /// tables still wait until the search has cost as much as they will.
    Dense,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub layers: Layers,
    /// Whether to skip the moves that another position of the layer makes in the other order.
    pub prunes_moves: bool,
    /// Waking a thread costs about as much as expanding this many positions.
    pub positions_per_worker: u64,
    /// A key set holds the neighbours for a shard of this size, and should fit the second-level cache.
    pub shard_bytes: u64,
    /// Buckets may always take this many bytes, if the budget allows, however small the layer.
    pub least_bucket_bytes: u64,
    /// While layers have no more bytes than this, saving memory takes only seconds.
    pub small_layer_bytes: u64,
    /// A search that keeps its layers packs them once they take this many bytes.
    pub packing_bytes: u64,
    /// A layer with fewer positions than this is not worth freeing early.
    pub least_freed_layer: u64,
    /// The positions expanded before dense layers are first considered.
    pub first_dense: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            layers: Layers::Auto,
            prunes_moves: true,
            positions_per_worker: 600,
            shard_bytes: 64 << 10,
            least_bucket_bytes: 32 << 20,
            small_layer_bytes: 64 << 20,
            packing_bytes: 64 << 20,
            least_freed_layer: 1 << 16,
            first_dense: 1 << 22,
        }
    }
}

impl Settings {
    /// With every size so small that small boards reach the code for large searches.
    pub fn scaled_down() -> Self {
        Self {
            positions_per_worker: 8,
            shard_bytes: 256,
            least_bucket_bytes: 2 << 10,
            small_layer_bytes: 4 << 10,
            packing_bytes: 4 << 10,
            least_freed_layer: 2,
            first_dense: 256,
            ..Self::default()
        }
    }
}
