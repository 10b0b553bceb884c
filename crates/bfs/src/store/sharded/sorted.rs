//! Nodes in order of their shards.

use slidebox_core::engine::{NodeSlice, Nodes};

use super::layer::Sharding;

pub struct Sorted {
    nodes: Nodes,
    /// By shard, and one more. With no nodes there are none.
    starts: Vec<u32>,
}

impl Sorted {
    pub fn new(nodes: NodeSlice, sharding: Sharding) -> Self {
        let width = nodes.keys.width();
        let mut sorted = Nodes::new(width);
        if nodes.is_empty() {
            return Self { nodes: sorted, starts: Vec::new() };
        }
        let mut starts = vec![0; sharding.count() + 1];
        for key in nodes.keys {
            starts[sharding.shard_of(key)] += 1;
        }
        for shard in 0..sharding.count() {
            starts[shard + 1] += starts[shard];
        }
        // Each start is now its shard's end, and moves back as the shard is filled.
        sorted.grow(nodes.len());
        let words = sorted.keys.words_mut();
        for (key, last_move) in nodes.iter() {
            let start = &mut starts[sharding.shard_of(key)];
            *start -= 1;
            words[*start as usize * width..].iter_mut().zip(key).for_each(|(word, own)| *word = *own);
            sorted.last_moves[*start as usize] = last_move;
        }
        Self { nodes: sorted, starts }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn shard(&self, shard: usize) -> NodeSlice<'_> {
        let span = self.starts.get(shard..=shard + 1).map_or(0..0, |span| span[0] as usize..span[1] as usize);
        self.nodes.as_slice().range(span)
    }
}
