//! A puzzle's positions as keys: the one type that a search needs.

use std::ops::Range;
use std::sync::Arc;

use super::atlas::{Atlas, Finish, PlacementId};
use super::batch::{Batch, LANES};
use super::expander::{Expander, MoveTables};
use super::key::Key;
use super::layout::Layout;
use super::mirror::Mirror;
use super::movegen::Bitboards;
use super::packing::pack;
use super::route::Shift;
use super::wide::Wide;
use crate::Puzzle;

/// Code that can run on keys of any width.
pub trait SpaceUser {
    /// What it gives back.
    type Output;
    /// Runs on the space that suits the puzzle.
    fn run<K: Key>(self, space: Space<K>) -> Self::Output;
}

/// Compiles `puzzle` with the narrowest keys and bitboards that hold it, and hands it to `user`.
pub fn with_space<U: SpaceUser>(puzzle: &Puzzle, user: U) -> U::Output {
    let atlas = Arc::new(Atlas::new(puzzle));
    macro_rules! narrowest {
        ($(($key:ty, $words:literal)),*) => {$(
            if let Some(space) = Space::<$key>::new::<$words>(&atlas) {
                return user.run(space);
            }
        )*};
    }
    narrowest!((u64, 1), (u64, 2), (u128, 1), (u128, 2), (u128, 16), (Wide<4>, 2), (Wide<10>, 5), (Wide<40>, 16));
    unreachable!("255 pieces on 1,024 cells take at most 2,550 bits")
}

/// The graph of a puzzle's positions. Cheap to clone.
#[derive(Clone)]
pub struct Space<K> {
    atlas: Arc<Atlas>,
    layout: Arc<Layout<K>>,
    moves: Arc<dyn MoveTables<K>>,
    mirror: Option<Arc<Mirror>>,
    /// A solved key has these values in these bits: the fields of the classes that the goal fixes.
    goal_bits: (K, K),
}

impl<K: Key> Space<K> {
    fn new<const W: usize>(atlas: &Arc<Atlas>) -> Option<Self> {
        if atlas.floor.len() > 64 * W {
            return None;
        }
        let layout = Layout::new(atlas, pack(atlas, K::BITS)?);
        Some(Self::assemble(Arc::clone(atlas), layout, Arc::new(Bitboards::<W>::new(atlas, &|_| true))))
    }

    fn assemble(atlas: Arc<Atlas>, layout: Layout<K>, moves: Arc<dyn MoveTables<K>>) -> Self {
        let (mut mask, mut value) = (K::ZERO, K::ZERO);
        if let Finish::Goal(goal) = &atlas.finish {
            for field in &layout.fields {
                let class = &atlas.classes[field.class];
                let targets = || goal.iter().filter(|id| class.placements.contains(id));
                if targets().count() == class.pieces {
                    mask = mask | layout.mask(|other| other == field.class);
                    value = targets()
                        .zip(layout.class_slots[field.class].clone())
                        .fold(value, |sum, (&id, slot)| sum.plus(layout.weight(slot, id)));
                }
            }
        }
        Self { atlas, layout: Arc::new(layout), moves, mirror: None, goal_bits: (mask, value) }
    }

    /// The easier puzzle that has only the pieces of `classes`. Its keys are this one's under [`Self::mask`].
    #[must_use]
    pub fn restricted(&self, classes: &[usize]) -> Self {
        let fields =
            self.layout.fields.iter().filter(|field| classes.contains(&field.class)).copied().collect();
        Self::assemble(Arc::clone(&self.atlas), Layout::new(&self.atlas, fields), Arc::clone(&self.moves))
    }

    /// The space in which pieces move only among open placements. Its keys are this one's, and are not folded.
    #[must_use]
    pub fn confined(&self, is_open: impl Fn(PlacementId) -> bool) -> Self {
        Self { moves: self.moves.confined(&self.atlas, &is_open), ..self.unfolded() }
    }

    /// The space in which a position and its mirror image share one key, if a reflection preserves every
    /// move and also the start and the finish where those are asked for.
    pub fn folded(&self, keep_start: bool, keep_finish: bool) -> Option<Self> {
        let atlas = &self.atlas;
        let mirror = Mirror::candidates(atlas).find(|mirror| {
            (!keep_start || mirror.keeps_start(atlas)) && (!keep_finish || mirror.keeps_finish(atlas))
        })?;
        Some(Self { mirror: Some(Arc::new(mirror)), ..self.clone() })
    }

    /// The space in which mirror images are different positions.
    #[must_use]
    pub fn unfolded(&self) -> Self {
        Self { mirror: None, ..self.clone() }
    }

    /// Whether mirror images share a key.
    pub fn is_folded(&self) -> bool {
        self.mirror.is_some()
    }

    /// The class that `class` is reflected onto in a folded space, or else `class`.
    pub fn partner(&self, class: usize) -> usize {
        self.mirror.as_ref().map_or(class, |mirror| mirror.partners[class])
    }

    /// The puzzle's geometry.
    pub fn atlas(&self) -> &Arc<Atlas> {
        &self.atlas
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
        self.layout.table_bytes() + self.moves.bytes()
    }

    /// The key of the starting position, not folded.
    pub fn start(&self) -> K {
        self.encode(self.atlas.start.iter().copied().filter(|&id| self.has_piece_at(id)).collect())
    }

    /// The key, not folded, of the position with these placements.
    pub fn encode(&self, mut ids: Vec<PlacementId>) -> K {
        self.encode_in_place(&mut ids)
    }

    /// As [`Self::encode`], leaving `ids` sorted.
    pub fn encode_in_place(&self, ids: &mut [PlacementId]) -> K {
        ids.sort_unstable();
        self.layout.encode(ids)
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
        let (mut batch, mut ids) = (Batch::new(self.layout.pieces), vec![0; self.layout.pieces]);
        for keys in keys.chunks(LANES) {
            self.layout.decode(keys, &mut batch);
            for (lane, &key) in (0..LANES).zip(keys) {
                ids.iter_mut().zip(&batch.slots[1..]).for_each(|(id, slot)| *id = slot[lane]);
                visit(key, &ids);
            }
        }
    }

    /// A generator of neighbours, for one thread to keep.
    pub fn expander(&self) -> Box<dyn Expander<K>> {
        Arc::clone(&self.moves).expander(Arc::clone(&self.layout), self.mirror.clone())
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
        let (mut sum, mut last_class, mut nth) = (K::ZERO, usize::MAX, 0);
        for &id in ids {
            let class = self.atlas.placement(id).class;
            nth = if class == last_class { nth + 1 } else { 0 };
            last_class = class;
            sum = sum.plus(self.layout.weight(slot(&self.layout.class_slots[class], nth), id));
        }
        sum
    }

    /// The other position that shares `key` in a folded space, or else `key`.
    pub fn image(&self, key: K) -> K {
        self.mirror.as_ref().map_or(key, |mirror| self.layout.encode(&mirror.reflect(&self.decode(key))))
    }

    /// The key under which a search stores this position.
    pub fn fold(&self, key: K) -> K {
        key.min(self.image(key))
    }

    /// How many positions the keys stand for.
    pub fn positions(&self, keys: &[K]) -> u64 {
        let mut total = keys.len() as u64;
        if let Some(mirror) = &self.mirror {
            // Only a position that is its own image counts once, and its placements have the same sum.
            self.decode_each(keys, |_, ids| {
                let could_be =
                    ids.iter().fold(0_u32, |sum, &id| sum.wrapping_add(id).wrapping_sub(mirror.image(id)))
                        == 0;
                total += u64::from(!(could_be && ids.iter().all(|&id| ids.contains(&mirror.image(id)))));
            });
        }
        total
    }

    /// Appends the keys that are finished: at the goal, or one move from leaving by an exit.
    pub fn select_finished(&self, keys: &[K], out: &mut Vec<K>) {
        match &self.atlas.finish {
            Finish::Never => {}
            Finish::Goal(goal) => {
                let (mask, value) = self.goal_bits;
                let mut candidates = keys.iter().filter(|&&key| key & mask == value).peekable();
                if candidates.peek().is_some() {
                    let goal: Vec<_> = goal.iter().filter(|&&id| self.has_piece_at(id)).collect();
                    self.decode_each(&candidates.copied().collect::<Vec<_>>(), |key, ids| {
                        out.extend(goal.iter().all(|id| ids.contains(id)).then_some(key));
                    });
                }
            }
            &Finish::Exit { hero, .. } => match self.layout.class_slots[hero].clone().next() {
                Some(slot) => self.unfolded().expander().select_leaving(keys, slot, out),
                None => out.extend_from_slice(keys),
            },
        }
    }

    /// The move that joins two neighbouring positions, or `None` if they are the same.
    pub fn shift(&self, before: K, after: K) -> Option<Shift> {
        Shift::between(&self.decode(before), &self.decode(after))
    }

    /// The moves that join a list of neighbouring positions.
    pub fn shifts(&self, path: &[K]) -> Vec<Shift> {
        let (mut shifts, mut before) = (Vec::new(), Vec::new());
        self.decode_each(path, |_, ids| {
            shifts.extend(Shift::between(&before, ids));
            ids.clone_into(&mut before);
        });
        shifts
    }

    /// Whether the position with these ascending placements is finished.
    pub fn is_finished(&self, ids: &[PlacementId]) -> bool {
        let mut finished = Vec::new();
        self.select_finished(&[self.layout.encode(ids)], &mut finished);
        !finished.is_empty()
    }

    fn has_piece_at(&self, id: PlacementId) -> bool {
        !self.layout.class_slots[self.atlas.placement(id).class].is_empty()
    }
}
