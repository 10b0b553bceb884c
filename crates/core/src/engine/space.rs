//! A puzzle's positions as keys: the one type that a search needs.

use std::convert::Infallible;
use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::batch::{Batch, LANES};
use super::expander::{Expander, Pipeline, expansion_bytes};
use super::layout::Layout;
use super::mirror::Mirror;
use super::movegen::{Leavers, MoveFinder, MoveTables, WithDepartures, table_bytes, tabulate};
use super::packing::{Field, pack};
use super::pruning::{MoveOrder, Ranking};
use super::route::Shift;
use super::{
    Board, CellSet, Finish, Image, KeyBuf, KeySlice, KeyWords, Keys, Mover, PlacementId, Reach, Simd, Words,
};
use crate::{MAX_CELLS, Puzzle, by_width};

/// The words that a key may have, each with the most cells that it serves. These are part of the saved format.
const WIDTHS: [(usize, usize); 5] = [(1, 128), (2, MAX_CELLS), (4, 128), (10, 320), (40, MAX_CELLS)];

/// Takes a move, with the key and the placements that it leads to.
type Visitor<'a> = &'a mut dyn FnMut(Shift, &KeyWords, &[PlacementId]);

/// The graph of a puzzle's positions. Cheap to clone.
#[derive(Clone)]
pub struct Space {
    board: Arc<Board>,
    layout: Arc<Layout>,
    moves: Arc<dyn MoveTables>,
    simd: Simd,
    mirror: Option<Arc<Mirror>>,
    leavers: Arc<Leavers>,
    is_eager: bool,
    /// For each goal, a mask of the fields of the classes that it fixes, and then their value there.
    goal_bits: Arc<Keys>,
}

impl Space {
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
        let board = Arc::new(Board::new(puzzle));
        let (width, fields) = narrowest_fields(&board);
        allow(Layout::bytes(&board, &fields, width) + table_bytes(&board) + expansion_bytes(&board, width))?;
        Ok(Self::assemble(&board, fields, width, tabulate(&board)))
    }

    fn assemble(board: &Arc<Board>, fields: Vec<Field>, width: usize, moves: Arc<dyn MoveTables>) -> Self {
        let layout = Layout::new(board, fields, width);
        let mut goal_bits = Keys::new(width);
        let goals = if let Finish::Goal(goals) = &board.finish { &goals[..] } else { &[] };
        for goal in goals {
            let (mask, value) = goal_bits.grow(2).split_at_mut(width);
            for field in &layout.fields {
                let class = &board.classes[field.class];
                let targets = || goal.iter().filter(|id| class.has(**id));
                if targets().count() == class.pieces {
                    (field.shift..field.shift + field.width).for_each(|bit| mask.add_shifted(1, bit));
                    for (&id, slot) in targets().zip(layout.class_slots[field.class].clone()) {
                        value.add(layout.weight(slot, id));
                    }
                }
            }
        }
        Self {
            board: Arc::clone(board),
            leavers: Arc::new(Leavers::new(board, &layout.class_slots)),
            is_eager: false,
            layout: Arc::new(layout),
            moves,
            simd: Simd::best(),
            mirror: None,
            goal_bits: Arc::new(goal_bits),
        }
    }

    /// The same puzzle with keys of `width` words, which tests use to reach the code for wide ones.
    #[must_use]
    pub fn widened(&self, width: usize) -> Self {
        Self::assemble(
            &self.board,
            self.layout.fields.clone(),
            width.max(self.width()),
            Arc::clone(&self.moves),
        )
    }

    /// The easier puzzle that has only the pieces of `classes`. Its keys are this one's, without the other fields.
    #[must_use]
    pub fn restricted(&self, classes: &[usize]) -> Self {
        let fields =
            self.layout.fields.iter().filter(|field| classes.contains(&field.class)).copied().collect();
        Self::assemble(&self.board, fields, self.width(), Arc::clone(&self.moves))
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

    /// The space in which a piece that can leave does so at once, where that keeps some shortest solution. It does in the
    /// metric `moves`: the piece needs a move to leave whenever it goes, and is in nobody's way once it has.
    #[must_use]
    pub fn eager(&self) -> Self {
        Self { is_eager: !self.board.is_reversible() && self.board.reach == Reach::Anywhere, ..self.clone() }
    }

    /// Whether it is such a space.
    pub fn is_eager(&self) -> bool {
        self.is_eager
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

    /// The words in a key.
    pub fn width(&self) -> usize {
        self.layout.width()
    }

    /// The bits of a key up to the highest that is in use.
    pub fn bits(&self) -> u32 {
        self.layout.fields.iter().map(|field| field.shift + field.width).max().unwrap_or(0)
    }

    /// An empty list of keys.
    pub fn keys(&self) -> Keys {
        Keys::new(self.width())
    }

    /// The bits of a key that hold the pieces of `class`.
    pub fn class_bits(&self, class: usize) -> Range<u32> {
        let field = self.layout.fields.iter().find(|field| field.class == class);
        field.map_or(0..0, |field| field.shift..field.shift + field.width)
    }

    /// The key of the starting position, which need not be canonical.
    pub fn start(&self) -> KeyBuf {
        self.encode(&self.board.start)
    }

    /// The key of the position with these placements, which need not be canonical. It passes over the pieces that a
    /// [restricted](Self::restricted) space lacks.
    pub fn encode(&self, ids: &[PlacementId]) -> KeyBuf {
        let mut sorted: SmallVec<[_; 32]> = ids.iter().copied().filter(|&id| self.has_piece_at(id)).collect();
        sorted.sort_unstable();
        self.layout.encode(&sorted)
    }

    /// The placements of a position, ascending.
    pub fn decode(&self, key: &KeyWords) -> Vec<PlacementId> {
        let mut placements = Vec::new();
        self.decode_each(KeySlice::of(key), |_, ids| placements.extend_from_slice(ids));
        placements
    }

    /// The same for words from outside, which may be those of no position.
    pub fn try_decode(&self, key: &KeyWords) -> Option<Vec<PlacementId>> {
        let ids = self.layout.has_known_ranks(key).then(|| self.decode(key))?;
        let classes = self.board.classes.iter().flat_map(|class| std::iter::repeat_n(class, class.pieces));
        let are_placements = ids.iter().zip(classes).all(|(&id, class)| class.has(id));
        if !are_placements || !ids.is_sorted_by(|one, next| one < next) {
            return None;
        }
        let area: usize = ids.iter().map(|&id| self.board[id].cells.len()).sum();
        let covered: CellSet = self.board.covered(&ids);
        (covered.count() as usize == area && self.encode(&ids)[..] == *key).then_some(ids)
    }

    /// Calls `visit` with each key and its placements, ascending.
    #[inline]
    pub fn decode_each<'a>(&self, keys: KeySlice<'a>, mut visit: impl FnMut(&'a KeyWords, &[PlacementId])) {
        let mut ids = vec![PlacementId(0); self.layout.pieces];
        self.decode_batches(keys, |keys, batch| {
            for (lane, key) in (0..LANES).zip(keys) {
                ids.iter_mut().zip(&batch.slots[1..]).for_each(|(id, slot)| *id = slot[lane]);
                visit(key, &ids);
            }
        });
    }

    /// Calls `visit` with as many keys at a time as make a batch, and their placements.
    #[inline]
    pub fn decode_batches<'a>(&self, keys: KeySlice<'a>, mut visit: impl FnMut(KeySlice<'a>, &Batch)) {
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
    /// symmetry, and is never eager. For many positions an [`Self::expander`] is faster.
    pub fn each_neighbour(&self, key: &KeyWords, visit: Visitor) {
        self.each_shift(key, Board::departures, visit);
    }

    /// The same for the positions that have a move to this one, each with the reverse of that move.
    pub fn each_predecessor(&self, key: &KeyWords, visit: Visitor) {
        self.each_shift(key, Board::returns, visit);
    }

    /// Visits the moves that stay on the board, and some `others`.
    fn each_shift(&self, key: &KeyWords, others: fn(&Board, &[PlacementId]) -> Vec<Shift>, visit: Visitor) {
        let before = self.decode(key);
        let mut after = before.clone();
        let mut neighbour = self.layout.zero();
        let mut play = |left: usize, shift: Shift| {
            shift.apply(&mut after);
            let entered = after.partition_point(|&id| id < shift.to);
            neighbour.copy_from_slice(key);
            let changed = left.min(entered)..=left.max(entered);
            for index in changed.clone() {
                neighbour.subtract(self.layout.weight(1 + index, before[index]));
                neighbour.add(self.layout.weight(1 + index, after[index]));
            }
            visit(shift, &neighbour, &after);
            after[changed.clone()].copy_from_slice(&before[changed]);
        };
        if !self.board.is_reversible() {
            for shift in others(&self.board, &before) {
                play(before.partition_point(|&id| id < shift.from), shift);
            }
        }
        self.board.each_move(&before, play);
    }

    fn finder(&self) -> Box<dyn MoveFinder> {
        let finder = Arc::clone(&self.moves).finder(self.simd);
        if self.board.is_reversible() {
            return finder;
        }
        let leavers = Leavers::clone(&self.leavers);
        Box::new(WithDepartures { finder, leavers, is_eager: self.is_eager, moves: Vec::new() })
    }

    /// A generator of neighbours, for one thread to keep.
    pub fn expander(&self) -> Box<dyn Expander> {
        let mut pipeline = Pipeline::new(self.simd, self.finder(), &self.layout, self.mirror.as_ref());
        let ranking = self.mirror.as_ref().map_or(Ranking::Cell, |mirror| mirror.ranking());
        pipeline.order = MoveOrder::new(&self.board, ranking);
        pipeline.bytes_per_key = expansion_bytes(&self.board, self.width());
        Box::new(pipeline)
    }

    /// The same, as a function that also appends the index of the key that each neighbour comes from.
    pub fn edge_finder(&self) -> impl FnMut(KeySlice, &mut Keys, &mut Vec<u32>) + Send + use<> {
        let mut pipeline = Pipeline::new(self.simd, self.finder(), &self.layout, self.mirror.as_ref());
        move |keys, neighbours, origins| pipeline.expand_from(keys, neighbours, Some(origins))
    }

    /// A finder of the moves of unpacked positions, for one thread to keep.
    pub fn mover(&self) -> Mover {
        Mover::new(self.layout.pieces, self.finder(), Leavers::clone(&self.leavers))
    }

    /// The share of a key that comes from a piece at `id`, if `nth` others of its class come before it.
    pub fn weight(&self, id: PlacementId, nth: usize) -> &KeyWords {
        self.layout.weight(self.layout.class_slots[self.board[id].class].start + nth, id)
    }

    /// The placements of the other position that shares a key with `ids` if symmetry is used, or else `ids`.
    pub fn reflected(&self, ids: &[PlacementId]) -> Vec<PlacementId> {
        self.mirror.as_ref().map_or_else(|| ids.to_vec(), |mirror| mirror.reflect(ids))
    }

    /// The image of each key if symmetry is used, or else nothing.
    pub fn images(&self, keys: KeySlice) -> Keys {
        let mut images = self.keys();
        if let Some(mirror) = &self.mirror {
            self.decode_each(keys, |_, ids| images.push(&self.layout.encode(&mirror.reflect(ids))));
        }
        images
    }

    /// The keys under which a search stores these positions.
    pub fn canonical(&self, keys: KeySlice) -> Keys {
        if !self.uses_symmetry() {
            return keys.to_keys();
        }
        let mut canonical = self.keys();
        canonical.extend(keys.iter().zip(&self.images(keys)).map(|(key, image)| key.min(image)));
        canonical
    }

    /// How many positions the keys stand for.
    pub fn positions(&self, keys: KeySlice) -> u64 {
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

    /// Appends the keys that are finished: at the goal, or one move from the last piece's leaving.
    pub fn select_finished(&self, keys: KeySlice, out: &mut Keys) {
        match &self.board.finish {
            Finish::Never => {}
            Finish::Goal(goals) => {
                let candidates = by_width!(self.width(), matching(keys, self.goal_bits.as_slice()));
                if !candidates.is_empty() {
                    self.decode_each(candidates.as_slice(), |key, ids| {
                        let is_met = |id: &PlacementId| ids.contains(id) || !self.has_piece_at(*id);
                        out.extend(goals.iter().any(|goal| goal.iter().all(is_met)).then_some(key));
                    });
                }
            }
            Finish::Exit if self.leavers.is_empty() => out.append(keys),
            Finish::Exit => {
                let mut mover = self.mover();
                self.select(keys, |batch| mover.finished(batch), out);
            }
        }
    }

    /// Appends the keys whose bits `test` sets.
    pub fn select(&self, keys: KeySlice, mut test: impl FnMut(&Batch) -> u64, out: &mut Keys) {
        self.decode_batches(keys, |keys, batch| {
            let lanes = test(batch);
            out.extend((0..batch.lanes).filter(|lane| lanes >> lane & 1 == 1).map(|lane| keys.at(lane)));
        });
    }

    /// The moves that join a list of neighbouring positions.
    pub fn shifts(&self, path: KeySlice) -> Vec<Shift> {
        let mut shifts = Vec::new();
        let mut before = Vec::new();
        self.decode_each(path, |_, ids| {
            shifts.extend(Shift::between(&before, ids));
            ids.clone_into(&mut before);
        });
        shifts
    }

    /// Whether the position is finished.
    pub fn is_finished(&self, key: &KeyWords) -> bool {
        let mut finished = self.keys();
        self.select_finished(KeySlice::of(key), &mut finished);
        !finished.is_empty()
    }

    /// The same for the position with these ascending placements.
    pub fn finishes(&self, ids: &[PlacementId]) -> bool {
        match &self.board.finish {
            Finish::Goal(goals) => {
                goals.iter().any(|goal| goal.iter().all(|id| ids.binary_search(id).is_ok()))
            }
            _ => self.is_finished(&self.encode(ids)),
        }
    }

    fn has_piece_at(&self, id: PlacementId) -> bool {
        !self.layout.class_slots[self.board[id].class].is_empty()
    }
}

fn narrowest_fields(board: &Board) -> (usize, Vec<Field>) {
    let widths = WIDTHS.into_iter().filter(|&(_, most_cells)| board.floor.len() <= most_cells);
    let mut fitting = widths.filter_map(|(width, _)| Some((width, pack(board, 64 * width as u32)?)));
    fitting.next().expect("255 pieces on 1,024 cells take at most 2,550 bits")
}

/// The keys that have one of the values under its mask. `patterns` lists masks and values by turns.
fn matching<const N: usize>(keys: KeySlice, patterns: KeySlice) -> Keys {
    let patterns = patterns.arrays::<N>().as_chunks().0;
    let mut matching = Keys::new(N);
    for key in keys.arrays::<N>() {
        if patterns.iter().any(|[mask, value]| (0..N).all(|word| key[word] & mask[word] == value[word])) {
            matching.push(key);
        }
    }
    matching
}
