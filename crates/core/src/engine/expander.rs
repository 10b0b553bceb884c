//! From keys to the keys of their neighbours: unpack a batch, find its moves, pack the results.

use std::sync::Arc;

use multiversion::multiversion;

use super::batch::{Batch, LANES, LaneMove};
use super::key::Key;
use super::layout::{Layout, Overtaking};
use super::mirror::Mirror;
use super::movegen::{Bitboards, MoveFinder};
use super::{Board, PlacementId};

/// Generates neighbours. It keeps its buffers, so once it is warm it allocates nothing.
pub trait Expander<K>: Send + Sync {
    /// Appends the neighbours of each key. Their order depends on `keys` alone.
    fn expand(&mut self, keys: &[K], out: &mut Vec<K>);
}

/// Hides the width of the bitboards, so that searches are compiled once for each width of key.
pub(super) trait MoveTables<K>: Send + Sync {
    fn expander(self: Arc<Self>, layout: Arc<Layout<K>>, mirror: Option<Arc<Mirror>>)
    -> Box<dyn Expander<K>>;
    /// Appends the keys from which the piece in slot `hero` can leave the board in one move.
    fn select_leaving(&self, layout: &Layout<K>, keys: &[K], hero: usize, out: &mut Vec<K>);
    fn confined(&self, board: &Board, is_open: &dyn Fn(PlacementId) -> bool) -> Arc<dyn MoveTables<K>>;
    fn bytes(&self) -> usize;
}

impl<K: Key, const W: usize> MoveTables<K> for Bitboards<W> {
    fn expander(
        self: Arc<Self>,
        layout: Arc<Layout<K>>,
        mirror: Option<Arc<Mirror>>,
    ) -> Box<dyn Expander<K>> {
        Box::new(Pipeline {
            boards: self,
            finder: MoveFinder::new(),
            batch: Batch::new(layout.pieces),
            overtaking: Overtaking::new(),
            reflection: mirror.map(|mirror| Reflection::new(mirror, &layout)),
            layout,
        })
    }

    fn select_leaving(&self, layout: &Layout<K>, keys: &[K], hero: usize, out: &mut Vec<K>) {
        let (mut finder, mut batch) = (MoveFinder::new(), Batch::new(layout.pieces));
        for keys in keys.chunks(LANES) {
            unpack(layout, keys, &mut batch);
            let leaving = finder.leaving(self, &batch, hero);
            out.extend((0..keys.len()).filter(|lane| leaving >> lane & 1 == 1).map(|lane| keys[lane]));
        }
    }

    fn confined(&self, board: &Board, is_open: &dyn Fn(PlacementId) -> bool) -> Arc<dyn MoveTables<K>> {
        Arc::new(Self::new(board, is_open))
    }

    fn bytes(&self) -> usize {
        self.table_bytes()
    }
}

struct Pipeline<K, const W: usize> {
    boards: Arc<Bitboards<W>>,
    layout: Arc<Layout<K>>,
    finder: MoveFinder<W>,
    batch: Batch,
    overtaking: Overtaking,
    reflection: Option<Reflection<K>>,
}

impl<K: Key, const W: usize> Expander<K> for Pipeline<K, W> {
    fn expand(&mut self, keys: &[K], out: &mut Vec<K>) {
        let Self { boards, layout, finder, batch, overtaking, reflection } = self;
        let mut padded = [K::ZERO; LANES];
        for keys in keys.chunks(LANES) {
            padded[..keys.len()].copy_from_slice(keys);
            unpack(layout, keys, batch);
            finder.find_all(boards, batch);
            let first = out.len();
            out.resize(first + finder.moves.len(), K::ZERO);
            pack(layout, &padded, batch, &finder.moves, overtaking, &mut out[first..]);
            if let Some(reflection) = reflection {
                let images = reflection.play(layout, batch, &finder.moves, overtaking);
                out[first..].iter_mut().zip(images).for_each(|(key, &image)| *key = image.min(*key));
            }
        }
    }
}

// Each stage is a function of its own, so that its loops have the registers to themselves.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn unpack<K: Key>(layout: &Layout<K>, keys: &[K], batch: &mut Batch) {
    layout.decode(keys, batch);
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn pack<K: Key>(
    layout: &Layout<K>,
    keys: &[K; LANES],
    batch: &Batch,
    moves: &[LaneMove],
    overtaking: &mut Overtaking,
    out: &mut [K],
) {
    layout.play(keys, batch, moves, overtaking, out);
}

/// The mirror image of a batch. Playing each move here too is far cheaper than reflecting each neighbour.
struct Reflection<K> {
    mirror: Arc<Mirror>,
    unsorted: Batch,
    sorted: Batch,
    /// For each slot of the original, the slot of its image.
    twins: Vec<[u32; LANES]>,
    /// Where the order within a class does not matter, the twin of a slot is the same in every position.
    fixed_twins: Vec<Option<usize>>,
    moves: Vec<LaneMove>,
    neighbours: Vec<K>,
}

impl<K: Key> Reflection<K> {
    fn new(mirror: Arc<Mirror>, layout: &Layout<K>) -> Self {
        let [unsorted, sorted] = [layout.pieces; 2].map(Batch::new);
        let twins = vec![[0; LANES]; layout.pieces + 1];
        let fixed_twins = (mirror.partners.iter())
            .flat_map(|&partner| layout.class_slots[partner].clone())
            .map(|twin| Some(twin).filter(|_| !layout.is_ordered[twin]))
            .collect();
        Self { mirror, unsorted, sorted, twins, fixed_twins, moves: Vec::new(), neighbours: Vec::new() }
    }

    /// The keys of the images of the positions that `moves` lead to.
    fn play(
        &mut self,
        layout: &Layout<K>,
        batch: &Batch,
        moves: &[LaneMove],
        overtaking: &mut Overtaking,
    ) -> &[K] {
        let Self { mirror, unsorted, sorted, twins, .. } = self;
        let slots = || 1..=batch.pieces();
        (unsorted.lanes, sorted.lanes) = (batch.lanes, batch.lanes);
        for slot in slots() {
            for (image, &id) in unsorted.slots[slot].iter_mut().zip(batch.slot(slot)) {
                *image = mirror.image(id);
            }
        }
        let mut keys = [K::ZERO; LANES];
        for (slot, &fixed_twin) in slots().zip(&self.fixed_twins) {
            let (images, twins) = (&unsorted.slots[slot], &mut twins[slot]);
            if let Some(twin) = fixed_twin {
                *twins = [twin as u32; LANES];
                sorted.slots[twin] = *images;
                for (key, &image) in keys.iter_mut().zip(&images[..batch.lanes]) {
                    *key = key.plus(layout.weight(twin, image));
                }
                continue;
            }
            rank(images, &unsorted.slots[slots()], twins);
            for (lane, key) in keys.iter_mut().enumerate().take(batch.lanes) {
                sorted.slots[twins[lane] as usize][lane] = images[lane];
                *key = key.plus(layout.weight(twins[lane] as usize, images[lane]));
            }
        }
        self.moves.clear();
        self.moves.extend(moves.iter().map(|&play| {
            LaneMove::new(mirror.image(play.to()), twins[play.slot()][play.lane()] as usize, play.lane())
        }));
        self.neighbours.resize(moves.len(), K::ZERO);
        pack(layout, &keys, sorted, &self.moves, overtaking, &mut self.neighbours);
        &self.neighbours
    }
}

/// Finds the slot of each of `ids` by counting the ids that are no larger, which has no branch to mispredict.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn rank(ids: &[PlacementId; LANES], all: &[[PlacementId; LANES]], slots: &mut [u32; LANES]) {
    let mut counts = [0; LANES];
    for others in all {
        for lane in 0..LANES {
            counts[lane] += u32::from(others[lane] <= ids[lane]);
        }
    }
    *slots = counts;
}
