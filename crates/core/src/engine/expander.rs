//! From keys to the keys of their neighbours: unpack a batch, find its moves, pack the results.

use std::sync::Arc;

use super::batch::{Batch, LANES, LaneMove};
use super::image::Image;
use super::layout::{Layout, Overtaking};
use super::mirror::Mirror;
use super::movegen::{MoveFinder, MoveTables};
use super::{Board, Key, Simd};

/// Generates neighbours. It keeps its buffers, so once it is warm it allocates nothing.
pub trait Expander<K>: Send + Sync {
    /// Appends the neighbours of each key. Their order depends on `keys` alone.
    fn expand(&mut self, keys: &[K], out: &mut Vec<K>);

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
pub(super) fn expansion_bytes<K>(board: &Board) -> usize {
    3 * board.most_moves() * size_of::<K>()
}

pub(super) struct Pipeline<K> {
    simd: Simd,
    pub bytes_per_key: usize,
    layout: Arc<Layout<K>>,
    finder: Box<dyn MoveFinder>,
    batch: Batch,
    overtaking: Overtaking,
    reflection: Option<Reflection<K>>,
}

impl<K: Key> Pipeline<K> {
    pub fn new(
        simd: Simd,
        moves: &Arc<dyn MoveTables>,
        layout: &Arc<Layout<K>>,
        mirror: Option<&Arc<Mirror>>,
    ) -> Self {
        Self {
            simd,
            bytes_per_key: 0,
            layout: Arc::clone(layout),
            finder: Arc::clone(moves).finder(simd),
            batch: Batch::new(layout.pieces),
            overtaking: Overtaking::new(),
            reflection: mirror.map(|mirror| Reflection::new(mirror, layout)),
        }
    }

    /// Appends the neighbours of each key, and to any `origins` the index of the key that each comes from.
    pub fn expand_from(&mut self, keys: &[K], out: &mut Vec<K>, mut origins: Option<&mut Vec<u32>>) {
        let Self { simd, layout, finder, batch, overtaking, reflection, .. } = self;
        let mut padded = [K::ZERO; LANES];
        for (offset, keys) in (0..).step_by(LANES).zip(keys.chunks(LANES)) {
            padded[..keys.len()].copy_from_slice(keys);
            layout.decode(*simd, keys, batch);
            let moves = finder.find_all(batch);
            if let Some(origins) = &mut origins {
                origins.extend(moves.iter().map(|play| offset + play.lane() as u32));
            }
            let first = out.len();
            out.resize(first + moves.len(), K::ZERO);
            layout.play(*simd, (&padded, batch), moves, overtaking, &mut out[first..]);
            if let Some(reflection) = reflection {
                let images = reflection.play(*simd, layout, batch, moves, overtaking);
                out[first..].iter_mut().zip(images).for_each(|(key, &image)| *key = image.min(*key));
            }
        }
    }

    /// Appends the keys from which the piece in slot `hero` can leave the board in one move.
    pub fn select_leaving(&mut self, keys: &[K], hero: usize, out: &mut Vec<K>) {
        let Self { simd, layout, finder, batch, .. } = self;
        for keys in keys.chunks(LANES) {
            layout.decode(*simd, keys, batch);
            let leaving = finder.leaving(batch, hero);
            out.extend((0..keys.len()).filter(|lane| leaving >> lane & 1 == 1).map(|lane| keys[lane]));
        }
    }
}

impl<K: Key> Expander<K> for Pipeline<K> {
    fn bytes_per_key(&self) -> usize {
        self.bytes_per_key
    }

    fn expand(&mut self, keys: &[K], out: &mut Vec<K>) {
        self.expand_from(keys, out, None);
    }
}

/// The mirror image of a batch. Playing each move here too is far cheaper than reflecting each neighbour.
struct Reflection<K> {
    image: Image,
    moves: Vec<LaneMove>,
    neighbours: Vec<K>,
}

impl<K: Key> Reflection<K> {
    fn new(mirror: &Arc<Mirror>, layout: &Layout<K>) -> Self {
        let image = Image::new(mirror, &layout.class_slots, |slot| layout.is_ordered[slot]);
        Self { image, moves: Vec::new(), neighbours: Vec::new() }
    }

    /// The keys of the images of the positions that `moves` lead to.
    fn play(
        &mut self,
        simd: Simd,
        layout: &Layout<K>,
        batch: &Batch,
        moves: &[LaneMove],
        overtaking: &mut Overtaking,
    ) -> &[K] {
        let image = &mut self.image;
        let mut keys = [K::ZERO; LANES];
        image.reflect(simd, batch);
        for slot in 1..=layout.pieces {
            keys.iter_mut()
                .zip(image.batch.slot(slot))
                .for_each(|(key, &id)| *key = key.plus(layout.weight(slot, id)));
        }
        self.moves.clear();
        self.moves.extend(moves.iter().map(|&play| image.of_move(play)));
        self.neighbours.resize(moves.len(), K::ZERO);
        layout.play(simd, (&keys, &image.batch), &self.moves, overtaking, &mut self.neighbours);
        &self.neighbours
    }
}
