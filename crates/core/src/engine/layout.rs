//! Packs positions into keys, unpacks them, and updates a key for a move.
//!
//! A position is the ascending list of its placement ids; an index into that list is a *slot*. Whatever
//! a field's encoding, a key is the sum of one weight for each slot and the placement in it. Sorting
//! makes the key canonical, and a move is one subtraction and one addition unless the piece overtakes
//! another of its class.

use std::hint::select_unpredictable;
use std::mem;
use std::ops::Range;

use super::batch::{Batch, LANES, LaneMove};
use super::branchless::BranchlessVec;
use super::packing::{Encoding, Field, binomial};
use super::{Board, KeyBuf, KeySlice, KeyWords, Keys, PlacementId, Simd, Words};
use crate::by_width;

/// Room for 255 slots, so that a `u8` indexes them unchecked.
const SLOTS: usize = 256;

/// With more moves than this for each piece, they are packed a piece at a time.
const MANY_MOVES: usize = 64;

/// The moves that have yet to reach their slot, by index.
pub(super) struct Overtaking([BranchlessVec<u32>; 2]);

impl Overtaking {
    pub fn new() -> Self {
        Self([0; 2].map(BranchlessVec::new))
    }
}

/// Bits of a key, and the slots that they fill.
struct Reader {
    /// The index of the word that has its lowest bit, and that bit's place there.
    word: usize,
    shift: u32,
    mask: u64,
    first_placement: u32,
    slots: Range<usize>,
}

impl Reader {
    /// Its bits of each key. Lanes past the last have none set.
    #[inline(always)]
    fn read<const N: usize>(&self, words: &[[u64; LANES]; N]) -> [u64; LANES] {
        let low = &words[self.word.min(N - 1)];
        let high = &words[self.word.saturating_sub(1).min(N - 1)];
        let mut values = [0; LANES];
        for lane in 0..LANES {
            let above = if N == 1 { 0 } else { high[lane] << 1 << (63 - self.shift) };
            values[lane] = (low[lane] >> self.shift | above) & self.mask;
        }
        values
    }
}

pub(super) struct Layout {
    pub fields: Vec<Field>,
    pub pieces: usize,
    /// The slots of each class; none if it has no field.
    pub class_slots: Vec<Range<usize>>,
    listed: Vec<Reader>,
    /// For listed slots whose piece may leave: the slot, the placement that is read if it has, and the right one.
    gone: Vec<(usize, [PlacementId; 2])>,
    bitmaps: Vec<Reader>,
    /// Each with the placements of every rank, one set after another.
    ranked: Vec<(Reader, Vec<u8>)>,
    weights: Keys,
    /// For each slot, what to add to a placement id, wrapping, to find its weight.
    weight_rows: [u32; SLOTS],
    /// Whether a placement weighs differently in this slot and in the others of its class.
    pub is_ordered: [bool; SLOTS],
}

impl Layout {
    /// A layout for the classes that have a field in `fields`.
    pub fn new(board: &Board, fields: Vec<Field>, width: usize) -> Self {
        let classes = fields.iter().map(|field| &board.classes[field.class]);
        let weights =
            classes.map(|class| class.pieces * class.placements().len()).sum::<usize>().next_power_of_two();
        let mut layout = Self {
            fields: Vec::new(),
            pieces: 0,
            class_slots: vec![0..0; board.classes.len()],
            listed: Vec::new(),
            gone: Vec::new(),
            bitmaps: Vec::new(),
            ranked: Vec::new(),
            weights: Keys::new(width),
            weight_rows: [0; SLOTS],
            is_ordered: [false; SLOTS],
        };
        layout.weights.reserve_exact(weights);
        for field in &fields {
            layout.add(board, field);
        }
        layout.weights.grow(weights - layout.weights.len());
        layout.fields = fields;
        layout
    }

    fn add(&mut self, board: &Board, field: &Field) {
        let class = &board.classes[field.class];
        let first_placement = class.first().0;
        let slots = self.pieces + 1..self.pieces + 1 + class.pieces;
        self.pieces += class.pieces;
        self.class_slots[field.class] = slots.clone();
        let last_word = self.width() - 1;
        let reader = |shift: u32, width, slots| Reader {
            word: last_word - shift as usize / 64,
            shift: shift % 64,
            mask: low_bits(width),
            first_placement,
            slots,
        };

        for (nth, slot) in slots.clone().enumerate() {
            self.is_ordered[slot] = class.pieces > 1 && field.encoding != Encoding::Bitmap;
            self.weight_rows[slot] = (self.weights.len() as u32).wrapping_sub(first_placement);
            for index in 0..class.placements().len() {
                let weight = self.weights.grow(1);
                match field.encoding {
                    Encoding::List { bits } => {
                        weight
                            .add_shifted(index.min(class.on_board()) as u64, field.shift + bits * nth as u32);
                    }
                    Encoding::Bitmap => weight.add_shifted(1 << index, field.shift),
                    Encoding::Rank => weight.add_shifted(binomial(index, nth + 1), field.shift),
                }
            }
        }
        if let (Encoding::List { .. }, Some(shared)) = (field.encoding, class.gone().next()) {
            self.gone
                .extend(slots.clone().zip(class.gone()).skip(1).map(|(slot, own)| (slot, [shared, own])));
        }
        match field.encoding {
            Encoding::List { bits } => self.listed.extend(
                (slots.enumerate())
                    .map(|(nth, slot)| reader(field.shift + bits * nth as u32, bits, slot..slot + 1)),
            ),
            Encoding::Bitmap => self.bitmaps.push(reader(field.shift, field.width, slots)),
            Encoding::Rank => self.ranked.push((
                reader(field.shift, field.width, slots),
                sets_by_rank(class.placements().len(), class.pieces),
            )),
        }
    }

    /// The words in a key.
    pub fn width(&self) -> usize {
        self.weights.width()
    }

    /// The key of value 0.
    pub fn zero(&self) -> KeyBuf {
        KeyBuf::from_elem(0, self.width())
    }

    /// About the memory that a layout of these fields takes.
    pub fn bytes(board: &Board, fields: &[Field], width: usize) -> usize {
        let bytes = |field: &Field| {
            let class = &board.classes[field.class];
            let is_ranked = field.encoding == Encoding::Rank;
            class.pieces
                * (class.placements().len() * 8 * width + if is_ranked { 1 << field.width } else { 0 })
        };
        fields.iter().map(bytes).sum::<usize>().next_power_of_two()
    }

    #[inline]
    pub fn weight(&self, slot: usize, id: PlacementId) -> &KeyWords {
        &self.weights[self.weight_rows[slot % SLOTS].wrapping_add(id.0) as usize]
    }

    /// The key of ascending placement ids.
    #[inline]
    pub fn encode(&self, ids: &[PlacementId]) -> KeyBuf {
        let mut key = self.zero();
        for (&id, slot) in ids.iter().zip(1..) {
            key.add(self.weight(slot, id));
        }
        key
    }

    /// Sets `keys` to those of a batch.
    pub fn encode_batch(&self, batch: &Batch, keys: &mut Keys) {
        keys.clear();
        keys.grow(batch.lanes);
        by_width!(self.width(), Self::add_weights(self, batch, keys));
    }

    fn add_weights<const N: usize>(&self, batch: &Batch, keys: &mut Keys) {
        let weights = self.weights.as_slice().arrays::<N>();
        for slot in 1..=self.pieces {
            for (key, id) in keys.arrays_mut::<N>().iter_mut().zip(batch.slot(slot)) {
                key.add(&weights[self.weight_rows[slot].wrapping_add(id.0) as usize]);
            }
        }
    }

    /// Whether each ranked field holds a rank, as it must for [`Self::decode`].
    pub fn has_known_ranks(&self, key: &KeyWords) -> bool {
        let fields = self.fields.iter().filter(|field| field.encoding == Encoding::Rank);
        fields.zip(&self.ranked).all(|(field, (reader, sets))| {
            ((key.bits_from(field.shift) & reader.mask) as usize) < sets.len() / reader.slots.len()
        })
    }

    /// Unpacks at most a batch of keys.
    pub fn decode(&self, simd: Simd, keys: KeySlice, batch: &mut Batch) {
        by_width!(self.width(), Self::decode_arrays(self, simd, keys, batch));
    }

    fn decode_arrays<const N: usize>(&self, simd: Simd, keys: KeySlice, batch: &mut Batch) {
        simd.run(
            #[inline(always)]
            || self.unpack(keys.arrays::<N>(), batch),
        );
    }

    #[inline(always)]
    fn unpack<const N: usize>(&self, keys: &[[u64; N]], batch: &mut Batch) {
        batch.lanes = keys.len();
        // With each word of the keys side by side, a field is read in whole vectors.
        let mut words = [[0; LANES]; N];
        for (lane, key) in (0..LANES).zip(keys) {
            (0..N).for_each(|word| words[word][lane] = key[word]);
        }
        for reader in &self.listed {
            for (id, index) in batch.slots[reader.slots.start].iter_mut().zip(reader.read(&words)) {
                *id = PlacementId(reader.first_placement + index as u32);
            }
        }
        for &(slot, [shared, own]) in &self.gone {
            for id in &mut batch.slots[slot] {
                *id = if *id == shared { own } else { *id };
            }
        }
        for reader in &self.bitmaps {
            let mut sets = reader.read(&words);
            for slot in &mut batch.slots[reader.slots.clone()] {
                for (id, set) in slot.iter_mut().zip(&mut sets[..keys.len()]) {
                    *id = PlacementId(reader.first_placement + set.trailing_zeros());
                    *set &= set.wrapping_sub(1);
                }
            }
        }
        for (reader, sets) in &self.ranked {
            let starts = reader.read(&words).map(|rank| rank as usize * reader.slots.len());
            for (nth, slot) in batch.slots[reader.slots.clone()].iter_mut().enumerate() {
                let indices = &sets[nth..];
                for (id, &start) in slot.iter_mut().zip(&starts[..keys.len()]) {
                    *id = PlacementId(reader.first_placement + u32::from(indices[start]));
                }
            }
        }
    }

    /// Appends the key that each move leads to. `keys` are those of `batch`.
    pub fn play(
        &self,
        keys: KeySlice,
        batch: &Batch,
        moves: &[LaneMove],
        overtaking: &mut Overtaking,
        out: &mut Keys,
    ) {
        if moves.len() > MANY_MOVES * self.pieces * batch.lanes && self.is_ordered.contains(&true) {
            self.pack_by_piece(keys, batch, moves, out);
        } else {
            by_width!(self.width(), Self::pack(self, keys, batch, moves, overtaking, out));
        }
    }

    /// On a large and empty board a piece overtakes many others, in each of many moves. So this lifts it out once, and
    /// finds the key of the rest for each slot that it could enter.
    fn pack_by_piece(&self, parents: KeySlice, batch: &Batch, moves: &[LaneMove], out: &mut Keys) {
        for moves in moves.chunk_by(|a, b| a.lane() == b.lane() && a.slot() == b.slot()) {
            let lane = moves[0].lane();
            let own = moves[0].slot();
            let slots =
                self.class_slots.iter().find(|slots| slots.contains(&own)).expect("a slot has a class");
            let id_in = |slot: usize| batch.slots[slot][lane];
            let others: Vec<_> = slots.clone().filter(|&slot| slot != own).map(id_in).collect();

            let mut key = KeyBuf::from_slice(parents.at(lane));
            for slot in slots.clone() {
                key.subtract(self.weight(slot, id_in(slot)));
            }
            for (&id, slot) in others.iter().zip(slots.start + 1..) {
                key.add(self.weight(slot, id));
            }
            let mut rests = Keys::of(&key);
            for (&id, slot) in others.iter().zip(slots.start..) {
                key.subtract(self.weight(slot + 1, id));
                key.add(self.weight(slot, id));
                rests.push(&key);
            }
            for play in moves {
                let nth = others.partition_point(|&id| id < play.to());
                let key = out.grow(1);
                key.copy_from_slice(&rests[nth]);
                key.add(self.weight(slots.start + nth, play.to()));
            }
        }
    }

    #[inline(never)]
    fn pack<const N: usize>(
        &self,
        parents: KeySlice,
        batch: &Batch,
        moves: &[LaneMove],
        overtaking: &mut Overtaking,
        out: &mut Keys,
    ) {
        // Padding spares a check of each lane.
        let mut keys = [[0; N]; LANES];
        keys[..batch.lanes].copy_from_slice(parents.arrays());
        let out = out.grow(moves.len()).as_chunks_mut::<N>().0;
        let slots = &batch.slots[..];
        let [unsettled, still_unsettled] = &mut overtaking.0;
        // The number of weights is a power of two, and the mask spares a check.
        let weights = self.weights.as_slice().arrays::<N>();
        let mask = weights.len().checked_sub(1).expect("there is a piece");
        let replaced = |mut key: [u64; N], slot: usize, from: PlacementId, to: PlacementId| {
            let weight =
                |id: PlacementId| &weights[self.weight_rows[slot].wrapping_add(id.0) as usize & mask];
            key.add(weight(to));
            key.subtract(weight(from));
            key
        };
        if !self.is_ordered[..=self.pieces].contains(&true) {
            for (&play, key) in moves.iter().zip(out) {
                *key = replaced(keys[play.lane()], play.slot(), slots[play.slot()][play.lane()], play.to());
            }
            return;
        }
        let mut tail = unsettled.refill(moves.len());
        for (index, (&play, key)) in moves.iter().zip(&mut *out).enumerate() {
            let [before, from, after] = Batch::around(slots, play);
            let to = play.to();
            *key = replaced(keys[play.lane()], play.slot(), from, to);
            tail.push_if(index as u32, self.is_ordered[play.slot()] & ((to > after) | (to < before)));
        }
        drop(tail);
        for distance in 1.. {
            if unsettled.is_empty() {
                break;
            }
            let mut tail = still_unsettled.refill(unsettled.len());
            for &index in &**unsettled {
                let play = moves[index as usize];
                let key = &mut out[index as usize];
                let to = play.to();
                let is_forward = play.to() > slots[play.slot()][play.lane()];
                let slot_at = |distance: usize| {
                    play.slot().wrapping_add(select_unpredictable(
                        is_forward,
                        distance,
                        distance.wrapping_neg(),
                    )) % SLOTS
                };
                let left = slot_at(distance - 1);
                let entered = slot_at(distance);
                let [before, overtaken, after] =
                    Batch::around(slots, LaneMove::new(to, entered, play.lane()));
                *key = replaced(replaced(*key, left, to, overtaken), entered, overtaken, to);
                tail.push_if(index, (to > after) | (to < before));
            }
            drop(tail);
            mem::swap(unsettled, still_unsettled);
        }
    }
}

fn low_bits(width: u32) -> u64 {
    u64::MAX.checked_shr(64 - width).unwrap_or(0)
}

/// Every ascending choice of `size` numbers below `places`, in colexicographic order, end to end.
fn sets_by_rank(places: usize, size: usize) -> Vec<u8> {
    let mut set: Vec<u8> = (0..size).map(|index| index as u8).collect();
    let mut sets = set.clone();
    let end = |set: &[u8], nth: usize| set.get(nth + 1).map_or(places, |&next| next.into());
    while let Some(nth) = (0..size).find(|&nth| usize::from(set[nth]) + 1 < end(&set, nth)) {
        set[nth] += 1;
        set[..nth].iter_mut().zip(0..).for_each(|(member, index)| *member = index);
        sets.extend_from_slice(&set);
    }
    sets
}
