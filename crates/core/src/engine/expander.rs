//! From keys to the keys of their neighbours: unpack a batch, find its moves, pack the results.

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::batch::{Batch, LANES, LaneMove};
use super::image::Image;
use super::layout::{Layout, Overtaking};
use super::mirror::Mirror;
use super::movegen::MoveFinder;
use super::pruning::MoveOrder;
use super::{Board, KeySlice, Keys, LastMove, NodeSlice, Nodes, Simd, Words};
use crate::by_width;

/// Generates neighbours. It keeps its buffers, so once it is warm it allocates nothing.
pub trait Expander: Send + Sync {
    /// Appends the neighbours of each key. Their order depends on `keys` alone.
    fn expand(&mut self, keys: KeySlice, out: &mut Keys);

    /// Appends the neighbours that a breadth-first search needs: all but those that move pruning
    /// skips. One that cannot prune appends no last moves.
    fn expand_pruned(&mut self, nodes: NodeSlice, out: &mut Nodes) {
        self.expand(nodes.keys, &mut out.keys);
    }

    /// The most memory that one key's neighbours can take on their way, or 0 if it is too little to matter.
    fn bytes_per_key(&self) -> usize {
        0
    }

    /// How many keys to expand at a time: a batch, unless their neighbours could take more than a few megabytes.
    fn batch(&self) -> usize {
        ((4 << 20) / self.bytes_per_key().max(1)).clamp(1, LANES)
    }
}

/// The neighbours are listed, perhaps reflected, and copied once.
pub(super) fn expansion_bytes(board: &Board, width: usize) -> usize {
    3 * board.most_moves() * 8 * width
}

pub(super) struct Pipeline {
    simd: Simd,
    pub bytes_per_key: usize,
    /// Present if it prunes.
    pub order: Option<MoveOrder>,
    layout: Arc<Layout>,
    finder: Box<dyn MoveFinder>,
    batch: Batch,
    overtaking: Overtaking,
    reflection: Option<Reflection>,
}

impl Pipeline {
    pub fn new(
        simd: Simd,
        finder: Box<dyn MoveFinder>,
        layout: &Arc<Layout>,
        mirror: Option<&Arc<Mirror>>,
    ) -> Self {
        Self {
            simd,
            bytes_per_key: 0,
            order: None,
            layout: Arc::clone(layout),
            finder,
            batch: Batch::new(layout.pieces),
            overtaking: Overtaking::new(),
            reflection: mirror.map(|mirror| Reflection::new(mirror, layout)),
        }
    }

    /// Appends the neighbours of each key, and to any `origins` the index of the key that each comes from.
    pub fn expand_from(&mut self, keys: KeySlice, out: &mut Keys, mut origins: Option<&mut Vec<u32>>) {
        let Self { simd, layout, finder, batch, overtaking, reflection, .. } = self;
        for (offset, keys) in (0..).step_by(LANES).zip(keys.chunks(LANES)) {
            layout.decode(*simd, keys, batch);
            let moves = finder.find_all(batch);
            if let Some(origins) = &mut origins {
                origins.extend(moves.iter().map(|play| offset + play.lane() as u32));
            }
            layout.play(keys, batch, moves, overtaking, out);
            if let Some(reflection) = reflection {
                let images = reflection.play(*simd, layout, batch, moves, overtaking);
                by_width!(keys.width(), keep_lesser(out, images));
            }
        }
    }
}

/// Replaces each of the last of `keys` by its image, where that is less.
fn keep_lesser<const N: usize>(keys: &mut Keys, images: KeySlice) {
    let keys = keys.arrays_mut::<N>();
    let images = images.arrays::<N>();
    let first = keys.len() - images.len();
    for (key, image) in keys[first..].iter_mut().zip(images) {
        *key = select_unpredictable(image.is_less(key), *image, *key);
    }
}

/// The same for nodes. An image was reached by the image of the move.
fn keep_lesser_nodes<const N: usize>(nodes: &mut Nodes, images: KeySlice, last_moves: &[LastMove]) {
    let first = nodes.len() - last_moves.len();
    let own = nodes.keys.arrays_mut::<N>()[first..].iter_mut().zip(&mut nodes.last_moves[first..]);
    for ((key, last_move), (image, &reflected)) in own.zip(images.arrays::<N>().iter().zip(last_moves)) {
        let is_less = image.is_less(key);
        *key = select_unpredictable(is_less, *image, *key);
        *last_move = select_unpredictable(is_less, reflected, *last_move);
    }
}

fn number_moves(order: &MoveOrder, batch: &Batch, moves: &[LaneMove], numbers: &mut Vec<LastMove>) {
    let first = numbers.len();
    numbers.resize(first + moves.len(), LastMove::UNKNOWN);
    for (number, &play) in numbers[first..].iter_mut().zip(moves) {
        *number = order.number(batch.shift(play));
    }
}

impl Expander for Pipeline {
    fn bytes_per_key(&self) -> usize {
        self.bytes_per_key
    }

    fn expand(&mut self, keys: KeySlice, out: &mut Keys) {
        self.expand_from(keys, out, None);
    }

    fn expand_pruned(&mut self, nodes: NodeSlice, out: &mut Nodes) {
        let Self { simd, order: Some(order), layout, finder, batch, overtaking, reflection, .. } = self
        else {
            return self.expand(nodes.keys, &mut out.keys);
        };
        for NodeSlice { keys, last_moves } in nodes.chunks(LANES) {
            layout.decode(*simd, keys, batch);
            let moves = finder.find_pruned(batch, order, last_moves);
            layout.play(keys, batch, moves, overtaking, &mut out.keys);
            number_moves(order, batch, moves, &mut out.last_moves);
            if let Some(reflection) = reflection {
                reflection.play(*simd, layout, batch, moves, overtaking);
                let Reflection { image, moves, neighbours, last_moves, .. } = reflection;
                last_moves.clear();
                number_moves(order, &image.batch, moves, last_moves);
                by_width!(keys.width(), keep_lesser_nodes(out, neighbours.as_slice(), last_moves));
            }
        }
    }
}

/// The mirror image of a batch. Playing each move here too is far cheaper than reflecting each neighbour.
struct Reflection {
    image: Image,
    moves: Vec<LaneMove>,
    keys: Keys,
    neighbours: Keys,
    last_moves: Vec<LastMove>,
}

impl Reflection {
    fn new(mirror: &Arc<Mirror>, layout: &Layout) -> Self {
        let image = Image::new(mirror, &layout.class_slots, |slot| layout.is_ordered[slot]);
        Self {
            image,
            moves: Vec::new(),
            keys: Keys::new(layout.width()),
            neighbours: Keys::new(layout.width()),
            last_moves: Vec::new(),
        }
    }

    /// The keys of the images of the positions that `moves` lead to.
    fn play(
        &mut self,
        simd: Simd,
        layout: &Layout,
        batch: &Batch,
        moves: &[LaneMove],
        overtaking: &mut Overtaking,
    ) -> KeySlice<'_> {
        let image = &mut self.image;
        image.reflect(simd, batch);
        layout.encode_batch(&image.batch, &mut self.keys);
        self.moves.clear();
        self.moves.extend(moves.iter().map(|&play| image.of_move(play)));
        self.neighbours.clear();
        layout.play(self.keys.as_slice(), &image.batch, &self.moves, overtaking, &mut self.neighbours);
        self.neighbours.as_slice()
    }
}
