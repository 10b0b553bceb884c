//! A puzzle's positions as keys: the one type that a search needs.

use std::convert::Infallible;
use std::ops::Range;
use std::sync::Arc;

use bnum::BUint;
use smallvec::SmallVec;

use super::batch::{Batch, LANES};
use super::expander::{Expander, Pipeline, expansion_bytes};
use super::key::Key;
use super::layout::Layout;
use super::mirror::Mirror;
use super::movegen::{MoveTables, table_bytes, tabulate};
use super::packing::pack;
use super::route::Shift;
use super::{Board, Finish, Image, PlacementId, Simd};
use crate::{MAX_CELLS, Puzzle};

/// Each width is another copy of the whole search, so a module that browsers must download does with one fewer.
type Wide = BUint<{ if cfg!(target_family = "wasm") { 10 } else { 4 } }>;

/// A [`Space`] with keys of any width.
#[expect(missing_docs, reason = "each is named for its bits")]
pub enum AnySpace {
    Bits64(Space<u64>),
    Bits128(Space<u128>),
    Bits256(Space<Wide>),
    Bits640(Space<BUint<10>>),
    Bits2560(Space<BUint<40>>),
}

impl AnySpace {
    /// Compiles `puzzle` with the narrowest keys that hold it.
    pub fn new(puzzle: &Puzzle) -> Self {
        let Ok(space) = Self::within(puzzle, &mut |_| Ok::<_, Infallible>(()));
        space
    }

    /// The same, asking `allow` before each stage for the bytes that it will take.
    ///
    /// # Errors
    /// The first that `allow` gives.
    pub fn within<E>(puzzle: &Puzzle, allow: &mut dyn FnMut(usize) -> Result<(), E>) -> Result<Self, E> {
        allow(Board::most_bytes(puzzle))?;
        let board = &Arc::new(Board::new(puzzle));
        // The caps on cells are part of the saved format.
        (Space::new(board, 128, allow).map(|space| space.map(Self::Bits64)))
            .or_else(|| Some(Space::new(board, MAX_CELLS, allow)?.map(Self::Bits128)))
            .or_else(|| Some(Space::new(board, 128, allow)?.map(Self::Bits256)))
            .or_else(|| Some(Space::new(board, 320, allow)?.map(Self::Bits640)))
            .or_else(|| Some(Space::new(board, MAX_CELLS, allow)?.map(Self::Bits2560)))
            .expect("255 pieces on 1,024 cells take at most 2,550 bits")
    }
}

/// Evaluates an expression on the [`Space`] in an [`AnySpace`]. It is compiled once for each width of key.
#[macro_export]
#[doc(hidden)]
macro_rules! with_space {
    ($any:expr, |$space:ident| $body:expr) => {
        match &$any {
            $crate::engine::AnySpace::Bits64($space) => $body,
            $crate::engine::AnySpace::Bits128($space) => $body,
            $crate::engine::AnySpace::Bits256($space) => $body,
            $crate::engine::AnySpace::Bits640($space) => $body,
            $crate::engine::AnySpace::Bits2560($space) => $body,
        }
    };
}

/// The graph of a puzzle's positions. Cheap to clone.
#[derive(Clone)]
pub struct Space<K> {
    board: Arc<Board>,
    layout: Arc<Layout<K>>,
    moves: Arc<dyn MoveTables>,
    simd: Simd,
    mirror: Option<Arc<Mirror>>,
    /// For each goal, a mask of the fields of the classes that it fixes, and their value there.
    goal_bits: Arc<[(K, K)]>,
}

impl<K: Key> Space<K> {
    fn new<E>(
        board: &Arc<Board>,
        most_cells: usize,
        allow: &mut dyn FnMut(usize) -> Result<(), E>,
    ) -> Option<Result<Self, E>> {
        let fields = pack(board, K::BITS).filter(|_| board.floor.len() <= most_cells)?;
        let bytes = Layout::<K>::bytes(board, &fields) + table_bytes(board) + expansion_bytes::<K>(board);
        Some(allow(bytes).map(|()| {
            Self::assemble(Arc::clone(board), Layout::new(board, fields), tabulate(board, &|_| true))
        }))
    }

    fn assemble(board: Arc<Board>, layout: Layout<K>, moves: Arc<dyn MoveTables>) -> Self {
        let bits = |goal: &Vec<PlacementId>| {
            let mut mask = K::ZERO;
            let mut value = K::ZERO;
            for field in &layout.fields {
                let class = &board.classes[field.class];
                let targets = || goal.iter().filter(|id| class.has(**id));
                if targets().count() == class.pieces {
                    mask = mask | layout.mask(|other| other == field.class);
                    value = targets()
                        .zip(layout.class_slots[field.class].clone())
                        .fold(value, |sum, (&id, slot)| sum.plus(layout.weight(slot, id)));
                }
            }
            (mask, value)
        };
        let goal_bits = board.goals().iter().map(bits).collect();
        Self { board, layout: Arc::new(layout), moves, simd: Simd::best(), mirror: None, goal_bits }
    }

    /// The easier puzzle that has only the pieces of `classes`. Its keys are this one's under [`Self::mask`].
    #[must_use]
    pub fn restricted(&self, classes: &[usize]) -> Self {
        let fields =
            self.layout.fields.iter().filter(|field| classes.contains(&field.class)).copied().collect();
        Self::assemble(Arc::clone(&self.board), Layout::new(&self.board, fields), Arc::clone(&self.moves))
    }

    /// The space in which pieces move only among open placements. Its keys are this one's, without symmetry.
    #[must_use]
    pub fn confined(&self, is_open: impl Fn(PlacementId) -> bool) -> Self {
        Self { moves: tabulate(&self.board, &is_open), ..self.without_symmetry() }
    }

    /// The space in which a position and its mirror image share one key, if a reflection preserves every
    /// move and also the start and the finish where those are asked for.
    pub fn with_symmetry(&self, keep_start: bool, keep_finish: bool) -> Option<Self> {
        let board = &self.board;
        let mirror = Mirror::candidates(board).find(|mirror| {
            (!keep_start || mirror.keeps_start(board)) && (!keep_finish || mirror.keeps_finish(board))
        })?;
        Some(Self { mirror: Some(Arc::new(mirror)), ..self.clone() })
    }

    /// The space in which mirror images are different positions.
    #[must_use]
    pub fn without_symmetry(&self) -> Self {
        Self { mirror: None, ..self.clone() }
    }

    /// The same space on other instructions, for tests and benchmarks.
    #[must_use]
    pub fn with_simd(&self, simd: Simd) -> Self {
        Self { simd, ..self.clone() }
    }

    /// Whether mirror images share a key.
    pub fn uses_symmetry(&self) -> bool {
        self.mirror.is_some()
    }

    /// The class that `class` is reflected onto if symmetry is used, or else `class`.
    pub fn partner(&self, class: usize) -> usize {
        self.mirror.as_ref().map_or(class, |mirror| mirror.partners[class])
    }

    /// The puzzle's geometry.
    pub fn board(&self) -> &Arc<Board> {
        &self.board
    }

    /// The bits of a key that are in use.
    pub fn mask(&self) -> K {
        self.layout.mask(|_| true)
    }

    /// The bits of a key that hold the pieces of `class`.
    pub fn class_bits(&self, class: usize) -> Range<u32> {
        let field = self.layout.fields.iter().find(|field| field.class == class);
        field.map_or(0..0, |field| field.shift..field.shift + field.width)
    }

    /// The memory that the move tables take.
    pub fn table_bytes(&self) -> usize {
        table_bytes(&self.board)
    }

    /// The key of the starting position, which need not be canonical.
    pub fn start(&self) -> K {
        self.encode(&self.board.start.iter().copied().filter(|&id| self.has_piece_at(id)).collect::<Vec<_>>())
    }

    /// The key of the position with these placements, which need not be canonical.
    pub fn encode(&self, ids: &[PlacementId]) -> K {
        let mut sorted = SmallVec::<[_; 32]>::from_slice(ids);
        sorted.sort_unstable();
        self.layout.encode(&sorted)
    }

    /// The placements of a position, ascending.
    pub fn decode(&self, key: K) -> Vec<PlacementId> {
        let mut placements = Vec::new();
        self.decode_each(&[key], |_, ids| placements.extend_from_slice(ids));
        placements
    }

    /// Calls `visit` with each key and its placements, ascending.
    #[inline]
    pub fn decode_each(&self, keys: &[K], mut visit: impl FnMut(K, &[PlacementId])) {
        let mut ids = vec![PlacementId(0); self.layout.pieces];
        self.decode_batches(keys, |keys, batch| {
            for (lane, &key) in (0..LANES).zip(keys) {
                ids.iter_mut().zip(&batch.slots[1..]).for_each(|(id, slot)| *id = slot[lane]);
                visit(key, &ids);
            }
        });
    }

    /// Calls `visit` with as many keys at a time as make a batch, and their placements.
    #[inline]
    pub fn decode_batches(&self, keys: &[K], mut visit: impl FnMut(&[K], &Batch)) {
        let mut batch = Batch::new(self.layout.pieces);
        for keys in keys.chunks(LANES) {
            self.layout.decode(self.simd, keys, &mut batch);
            visit(keys, &batch);
        }
    }

    /// The slots of a batch that hold the pieces of `class`.
    pub fn slots(&self, class: usize) -> Range<usize> {
        self.layout.class_slots[class].clone()
    }

    /// A way to reflect batches, for each reflection that leaves every position as far from the goal as it was.
    pub fn goal_images(&self) -> Vec<Image> {
        Mirror::of_goal(&self.board)
            .map(|mirror| Image::new(&Arc::new(mirror), &self.layout.class_slots, |_| true))
            .collect()
    }

    /// Visits each move of one position, with the key and the placements that it leads to. It takes no account of
    /// symmetry or confinement. For many positions an [`Self::expander`] is faster.
    pub fn each_neighbour(&self, key: K, mut visit: impl FnMut(Shift, K, &[PlacementId])) {
        let before = self.decode(key);
        let weight = |slot, id| self.layout.weight(slot, id);
        let mut after = before.clone();
        self.board.each_move(
            &before,
            |_| true,
            |left, shift| {
                shift.apply(&mut after);
                let entered = after.partition_point(|&id| id < shift.to);
                let mut neighbour = key;
                let changed = left.min(entered)..=left.max(entered);
                for index in changed.clone() {
                    neighbour = neighbour
                        .minus(weight(1 + index, before[index]))
                        .plus(weight(1 + index, after[index]));
                }
                visit(shift, neighbour, &after);
                after[changed.clone()].copy_from_slice(&before[changed]);
            },
        );
    }

    /// A generator of neighbours, for one thread to keep.
    pub fn expander(&self) -> Box<dyn Expander<K>> {
        let mut pipeline = Pipeline::new(self.simd, &self.moves, &self.layout, self.mirror.as_ref());
        pipeline.bytes_per_key = expansion_bytes::<K>(&self.board);
        Box::new(pipeline)
    }

    /// The same, as a function that also appends the index of the key that each neighbour comes from.
    pub fn edge_finder(&self) -> impl FnMut(&[K], &mut Vec<K>, &mut Vec<u32>) + Send + use<K> {
        let mut pipeline = Pipeline::new(self.simd, &self.moves, &self.layout, self.mirror.as_ref());
        move |keys, neighbours, origins| pipeline.expand_from(keys, neighbours, Some(origins))
    }

    /// The share of a key that comes from a piece at `id`, if `nth` others of its class come before it.
    pub fn weight(&self, id: PlacementId, nth: usize) -> K {
        self.layout.weight(self.layout.class_slots[self.board[id].class].start + nth, id)
    }

    /// The share of a key that comes from the pieces at `ids`, which ascend and come first in their classes.
    pub fn leading_part(&self, ids: &[PlacementId]) -> K {
        self.part(ids.iter(), |slots, nth| slots.start + nth)
    }

    /// As [`Self::leading_part`], for pieces that come last in their classes. The two parts add up to the key.
    pub fn trailing_part(&self, ids: &[PlacementId]) -> K {
        self.part(ids.iter().rev(), |slots, nth| slots.end - 1 - nth)
    }

    #[inline]
    fn part<'a>(
        &self,
        ids: impl Iterator<Item = &'a PlacementId>,
        slot: fn(&Range<usize>, usize) -> usize,
    ) -> K {
        let mut sum = K::ZERO;
        let mut last_class = usize::MAX;
        let mut nth = 0;
        for &id in ids {
            let class = self.board[id].class;
            nth = if class == last_class { nth + 1 } else { 0 };
            last_class = class;
            sum = sum.plus(self.layout.weight(slot(&self.layout.class_slots[class], nth), id));
        }
        sum
    }

    /// The other position that shares `key` if symmetry is used, or else `key`.
    pub fn image(&self, key: K) -> K {
        self.mirror.as_ref().map_or(key, |mirror| self.layout.encode(&mirror.reflect(&self.decode(key))))
    }

    /// The image of each key if symmetry is used, or else nothing.
    pub fn images(&self, keys: &[K]) -> Vec<K> {
        let mut images = Vec::new();
        if let Some(mirror) = &self.mirror {
            self.decode_each(keys, |_, ids| images.push(self.layout.encode(&mirror.reflect(ids))));
        }
        images
    }

    /// The key under which a search stores this position.
    pub fn canonical(&self, key: K) -> K {
        key.min(self.image(key))
    }

    /// How many positions the keys stand for.
    pub fn positions(&self, keys: &[K]) -> u64 {
        let mut total = keys.len() as u64;
        if let Some(mirror) = &self.mirror {
            // Only a position that is its own image counts once, and its placements have the same sum.
            self.decode_each(keys, |_, ids| {
                let could_be = ids
                    .iter()
                    .fold(0_u32, |sum, &id| sum.wrapping_add(id.0).wrapping_sub(mirror.image(id).0))
                    == 0;
                total += u64::from(!(could_be && ids.iter().all(|&id| ids.contains(&mirror.image(id)))));
            });
        }
        total
    }

    /// Appends the keys that are finished: at the goal, or one move from leaving by an exit.
    pub fn select_finished(&self, keys: &[K], out: &mut Vec<K>) {
        match &self.board.finish {
            Finish::Never => {}
            Finish::Goal(goals) => {
                let could_be = |&&key: &&K| self.goal_bits.iter().any(|&(mask, value)| key & mask == value);
                let candidates: Vec<_> = keys.iter().filter(could_be).copied().collect();
                if !candidates.is_empty() {
                    self.decode_each(&candidates, |key, ids| {
                        let is_met = |id: &PlacementId| ids.contains(id) || !self.has_piece_at(*id);
                        out.extend(goals.iter().any(|goal| goal.iter().all(is_met)).then_some(key));
                    });
                }
            }
            &Finish::Exit { hero, .. } => match self.layout.class_slots[hero].clone().next() {
                Some(slot) => {
                    Pipeline::new(self.simd, &self.moves, &self.layout, None).select_leaving(keys, slot, out);
                }
                None => out.extend_from_slice(keys),
            },
        }
    }

    /// The moves that join a list of neighbouring positions.
    pub fn shifts(&self, path: &[K]) -> Vec<Shift> {
        let mut shifts = Vec::new();
        let mut before = Vec::new();
        self.decode_each(path, |_, ids| {
            shifts.extend(Shift::between(&before, ids));
            ids.clone_into(&mut before);
        });
        shifts
    }

    /// Whether the position is finished.
    pub fn is_finished(&self, key: K) -> bool {
        let mut finished = Vec::new();
        self.select_finished(&[key], &mut finished);
        !finished.is_empty()
    }

    fn has_piece_at(&self, id: PlacementId) -> bool {
        !self.layout.class_slots[self.board[id].class].is_empty()
    }
}
