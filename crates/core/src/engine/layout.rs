//! Packs positions into keys, unpacks them, and updates a key for a move.
//!
//! A position is the ascending list of its placement ids; an index into that list is a *slot*. Whatever
//! a field's encoding, a key is the sum of one weight for each slot and the placement in it. Sorting
//! makes the key canonical, and a move is one subtraction and one addition unless the piece overtakes
//! another of its class.

use std::ops::Range;

use super::atlas::{Atlas, PlacementId};
use super::key::Key;
use super::packing::{Encoding, Field, binomial};

/// The placements of one position, from slot 1, between two sentinels that no piece overtakes.
pub(super) struct Slots([PlacementId; Self::CAPACITY]);

impl Slots {
    /// A power of two, so that a mask can stand in for the bounds check.
    const CAPACITY: usize = 512;

    #[inline]
    pub fn get(&self, slot: usize) -> PlacementId {
        self.0[slot % Self::CAPACITY]
    }

    #[inline]
    pub fn set(&mut self, slot: usize, id: PlacementId) {
        self.0[slot % Self::CAPACITY] = id;
    }

    #[inline]
    pub fn occupied(&self, pieces: usize) -> &[PlacementId] {
        &self.0[1..=pieces]
    }
}

/// Bits of a key, and the slots that they fill.
struct Reader {
    shift: u32,
    mask: u64,
    first_placement: PlacementId,
    slots: Range<usize>,
}

impl Reader {
    #[inline]
    fn read<K: Key>(&self, key: K) -> u64 {
        key.bits_from(self.shift) & self.mask
    }
}

pub(super) struct Layout<K> {
    pub fields: Vec<Field>,
    pub pieces: usize,
    listed: Vec<Reader>,
    bitmaps: Vec<Reader>,
    /// Each with the placements of every rank, one set after another.
    ranked: Vec<(Reader, Vec<u8>)>,
    weights: Vec<K>,
    /// For each slot, what to add to a placement id, wrapping, to find its weight.
    weight_rows: Box<[u32; Slots::CAPACITY]>,
}

impl<K: Key> Layout<K> {
    /// A layout for the classes that have a field in `fields`.
    pub fn new(atlas: &Atlas, fields: Vec<Field>) -> Self {
        let mut layout = Self {
            fields: Vec::new(),
            pieces: 0,
            listed: Vec::new(),
            bitmaps: Vec::new(),
            ranked: Vec::new(),
            weights: Vec::new(),
            weight_rows: Box::new([0; Slots::CAPACITY]),
        };
        for field in &fields {
            layout.add(atlas, field);
        }
        layout.fields = fields;
        layout
    }

    fn add(&mut self, atlas: &Atlas, field: &Field) {
        let class = &atlas.classes[field.class];
        let first_placement = class.placements.start;
        let slots = self.pieces + 1..self.pieces + 1 + class.pieces;
        self.pieces += class.pieces;
        let reader = |shift, width, slots| Reader { shift, mask: low_bits(width), first_placement, slots };

        for (nth, slot) in slots.clone().enumerate() {
            self.weight_rows[slot] = (self.weights.len() as u32).wrapping_sub(first_placement);
            self.weights.extend((0..class.placements.len()).map(|index| match field.encoding {
                Encoding::List { bits } => K::shifted(index as u64, field.shift + bits * nth as u32),
                Encoding::Bitmap => K::shifted(1 << index, field.shift),
                Encoding::Rank => K::shifted(binomial(index, nth + 1), field.shift),
            }));
        }
        match field.encoding {
            Encoding::List { bits } => self.listed.extend(
                (slots.enumerate())
                    .map(|(nth, slot)| reader(field.shift + bits * nth as u32, bits, slot..slot + 1)),
            ),
            Encoding::Bitmap => self.bitmaps.push(reader(field.shift, field.width, slots)),
            Encoding::Rank => self.ranked.push((
                reader(field.shift, field.width, slots),
                sets_by_rank(class.placements.len(), class.pieces),
            )),
        }
    }

    /// The bits that hold the classes which `include` accepts.
    pub fn mask(&self, include: impl Fn(usize) -> bool) -> K {
        (self.fields.iter().filter(|field| include(field.class)))
            .flat_map(|field| field.shift..field.shift + field.width)
            .fold(K::ZERO, |mask, bit| mask | K::shifted(1, bit))
    }

    pub fn table_bytes(&self) -> usize {
        size_of_val(&self.weights[..]) + self.ranked.iter().map(|(_, sets)| sets.len()).sum::<usize>()
    }

    pub fn empty_slots(&self) -> Slots {
        let mut slots = Slots([0; Slots::CAPACITY]);
        slots.set(self.pieces + 1, PlacementId::MAX);
        slots
    }

    #[inline]
    pub fn weight(&self, slot: usize, id: PlacementId) -> K {
        self.weights[self.weight_rows[slot % Slots::CAPACITY].wrapping_add(id) as usize]
    }

    /// The key of ascending placement ids.
    #[inline]
    pub fn encode(&self, ids: &[PlacementId]) -> K {
        ids.iter().zip(1..).fold(K::ZERO, |key, (&id, slot)| key.plus(self.weight(slot, id)))
    }

    #[inline(always)]
    pub fn decode(&self, key: K, slots: &mut Slots) {
        for reader in &self.listed {
            slots.set(reader.slots.start, reader.first_placement + reader.read(key) as u32);
        }
        for reader in &self.bitmaps {
            let mut bits = reader.read(key);
            for slot in reader.slots.clone() {
                slots.set(slot, reader.first_placement + bits.trailing_zeros());
                bits &= bits.wrapping_sub(1);
            }
        }
        for (reader, sets) in &self.ranked {
            let set = &sets[reader.read(key) as usize * reader.slots.len()..];
            for (slot, &index) in reader.slots.clone().zip(set) {
                slots.set(slot, reader.first_placement + u32::from(index));
            }
        }
    }

    /// The key once the piece in `slot` has gone to `to`. `lifted` is the key less that slot's weight.
    #[inline(always)]
    pub fn put_down(&self, mut lifted: K, slots: &Slots, mut slot: usize, to: PlacementId) -> K {
        while to > slots.get(slot + 1) {
            let overtaken = slots.get(slot + 1);
            lifted = lifted.plus(self.weight(slot, overtaken)).minus(self.weight(slot + 1, overtaken));
            slot += 1;
        }
        while to < slots.get(slot - 1) {
            let overtaken = slots.get(slot - 1);
            lifted = lifted.plus(self.weight(slot, overtaken)).minus(self.weight(slot - 1, overtaken));
            slot -= 1;
        }
        lifted.plus(self.weight(slot, to))
    }
}

fn low_bits(width: u32) -> u64 {
    u64::MAX.checked_shr(64 - width).unwrap_or(0)
}

/// Every ascending choice of `size` numbers below `places`, in colexicographic order, end to end.
fn sets_by_rank(places: usize, size: usize) -> Vec<u8> {
    let mut set: Vec<u8> = (0..size).map(|index| index as u8).collect();
    let mut sets = set.clone();
    let ceiling = |set: &[u8], nth: usize| set.get(nth + 1).map_or(places, |&next| next.into());
    while let Some(nth) = (0..size).find(|&nth| usize::from(set[nth]) + 1 < ceiling(&set, nth)) {
        set[nth] += 1;
        set[..nth].iter_mut().zip(0..).for_each(|(member, index)| *member = index);
        sets.extend_from_slice(&set);
    }
    sets
}
