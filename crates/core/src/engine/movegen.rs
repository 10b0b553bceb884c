//! Bitboard move generation.
//!
//! Each placement records the cells that a step in each direction would newly cover, so a step is legal
//! when one AND is zero. All four are tested at once and without a branch; only the pieces that can move
//! are then looked at again.

use multiversion::multiversion;

use super::atlas::{Atlas, Finish, PlacementId, Reach};
use super::cell_set::CellSet;
use super::key::Key;
use super::layout::{Layout, Slots};
use super::mirror::Mirror;

/// Hides the width of the bitboards, so that searches are compiled once for each width of key.
pub(super) trait MoveGenerator<K>: Send + Sync {
    /// Appends the neighbours of each key; with a mirror, the smaller of each and its image.
    fn expand(&self, layout: &Layout<K>, mirror: Option<&Mirror>, keys: &[K], out: &mut Vec<K>);
    /// Whether the piece in `hero` can leave the board in one move.
    fn can_leave(&self, ids: &[PlacementId], hero: usize) -> bool;
    fn table_bytes(&self) -> usize;
}

struct Place<const W: usize> {
    /// The cells that a step would newly cover. For an impossible step, the piece's own.
    ahead: [CellSet<W>; 4],
    /// Where each step leads, as a set of the class's placements.
    neighbours: [CellSet<W>; 4],
    cells: CellSet<W>,
    /// This placement, as a set of the class's placements.
    itself: CellSet<W>,
    /// Where each step leads. An impossible step leads here.
    steps: [PlacementId; 4],
    first_of_class: PlacementId,
}

impl<const W: usize> Place<W> {
    /// Bit `d` says whether direction `d` is clear of `occupied`.
    #[inline(always)]
    fn open_directions(&self, occupied: CellSet<W>) -> u64 {
        (0..4).fold(0, |open, way| open | u64::from(self.ahead[way].is_disjoint(occupied)) << way)
    }

    #[inline(always)]
    fn open_neighbours(&self, occupied: CellSet<W>) -> CellSet<W> {
        (0..4).fold(CellSet::EMPTY, |open, way| {
            open.union(self.neighbours[way].only_if(self.ahead[way].is_disjoint(occupied)))
        })
    }
}

pub(super) struct Bitboards<const W: usize> {
    places: Vec<Place<W>>,
    doorways: Vec<(PlacementId, usize, CellSet<W>)>,
    reach: Reach,
}

impl<const W: usize> Bitboards<W> {
    pub fn new(atlas: &Atlas) -> Self {
        let cells_of = |id| CellSet::of(atlas.placement(id).cells.iter().copied());
        let places = (0..).zip(&atlas.placements).map(|(id, placement)| {
            let first_of_class = atlas.classes[placement.class].placements.start;
            let as_set = |id: Option<PlacementId>| CellSet::of(id.map(|id| (id - first_of_class) as usize));
            let cells = cells_of(id);
            Place {
                ahead: placement.steps.map(|step| step.map_or(cells, |to| cells_of(to).without(cells))),
                neighbours: placement.steps.map(as_set),
                cells,
                itself: as_set(Some(id)),
                steps: placement.steps.map(|step| step.unwrap_or(id)),
                first_of_class,
            }
        });
        let doorways = match &atlas.finish {
            Finish::Exit { doorways, .. } => &doorways[..],
            _ => &[],
        };
        Self {
            places: places.collect(),
            doorways: (doorways.iter())
                .map(|doorway| (doorway.from, doorway.direction, CellSet::of(doorway.clear.iter().copied())))
                .collect(),
            reach: atlas.reach,
        }
    }

    #[inline(always)]
    fn place(&self, id: PlacementId) -> &Place<W> {
        &self.places[id as usize]
    }

    #[inline(always)]
    fn occupied(&self, ids: &[PlacementId]) -> CellSet<W> {
        ids.iter().fold(CellSet::EMPTY, |cells, &id| cells.union(self.place(id).cells))
    }

    /// Visits the placements in a straight line from `from`, at most `limit` of them.
    #[inline(always)]
    fn slide(
        &self,
        from: PlacementId,
        way: usize,
        limit: usize,
        others: CellSet<W>,
        mut visit: impl FnMut(PlacementId),
    ) {
        let mut at = from;
        for _ in 0..limit {
            let place = self.place(at);
            if (place.steps[way] == at) | !place.ahead[way].is_disjoint(others) {
                break;
            }
            at = place.steps[way];
            visit(at);
        }
    }

    /// Visits every other placement that a free path joins to `from`.
    #[inline(always)]
    fn flood(&self, from: PlacementId, others: CellSet<W>, mut visit: impl FnMut(PlacementId)) {
        let origin = self.place(from);
        let mut pending = origin.open_neighbours(others);
        let mut seen = pending.union(origin.itself);
        while let Some(index) = pending.pop() {
            let at = origin.first_of_class + index as PlacementId;
            let found = self.place(at).open_neighbours(others).without(seen);
            pending = pending.union(found);
            seen = seen.union(found);
            visit(at);
        }
    }

    /// Calls `visit` with the slot and the destination of every move.
    #[inline(always)]
    fn each_move(&self, ids: &[PlacementId], mut visit: impl FnMut(usize, PlacementId)) {
        let occupied = self.occupied(ids);
        // Sixteen pieces at a time, so that their open directions fill one word.
        for (group, first_slot) in ids.chunks(16).zip((1..).step_by(16)) {
            let mut open = (group.iter().rev())
                .fold(0, |open, &id| open << 4 | self.place(id).open_directions(occupied));
            while open != 0 {
                let bit = open.trailing_zeros() as usize;
                let (from, way, slot) = (group[bit / 4], bit % 4, first_slot + bit / 4);
                let place = self.place(from);
                let others = occupied.without(place.cells);
                if let Reach::Line(limit) = self.reach {
                    open &= open - 1;
                    visit(slot, place.steps[way]);
                    self.slide(
                        place.steps[way],
                        way,
                        limit - 1,
                        others,
                        #[inline(always)]
                        |to| visit(slot, to),
                    );
                } else {
                    open &= !(0b1111 << (bit - way));
                    self.flood(
                        from,
                        others,
                        #[inline(always)]
                        |to| visit(slot, to),
                    );
                }
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn expand<K: Key, const W: usize>(boards: &Bitboards<W>, layout: &Layout<K>, keys: &[K], out: &mut Vec<K>) {
    let mut slots = layout.empty_slots();
    for &key in keys {
        layout.decode(key, &mut slots);
        boards.each_move(
            slots.occupied(layout.pieces),
            #[inline(always)]
            |slot, to| {
                out.push(layout.put_down(key.minus(layout.weight(slot, slots.get(slot))), &slots, slot, to));
            },
        );
    }
}

/// Plays each move on the position and on its image side by side, which is far cheaper than
/// reflecting each neighbour.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn expand_mirrored<K: Key, const W: usize>(
    boards: &Bitboards<W>,
    layout: &Layout<K>,
    mirror: &Mirror,
    keys: &[K],
    out: &mut Vec<K>,
) {
    let (mut slots, mut image_slots) = (layout.empty_slots(), layout.empty_slots());
    let (mut images, mut twin_slots): (Slots, Slots) = (layout.empty_slots(), layout.empty_slots());
    for &key in keys {
        layout.decode(key, &mut slots);
        for slot in 1..=layout.pieces {
            images.set(slot, mirror.image(slots.get(slot)));
        }
        // Sorting by counting smaller ids has no branch to mispredict.
        for slot in 1..=layout.pieces {
            let image = images.get(slot);
            let twin = images.occupied(layout.pieces).iter().map(|&other| u32::from(other <= image)).sum();
            twin_slots.set(slot, twin);
            image_slots.set(twin as usize, image);
        }
        let image_key = layout.encode(image_slots.occupied(layout.pieces));
        boards.each_move(
            slots.occupied(layout.pieces),
            #[inline(always)]
            |slot, to| {
                let twin = twin_slots.get(slot) as usize;
                let lifted = key.minus(layout.weight(slot, slots.get(slot)));
                let image_lifted = image_key.minus(layout.weight(twin, images.get(slot)));
                let image = layout.put_down(image_lifted, &image_slots, twin, mirror.image(to));
                out.push(layout.put_down(lifted, &slots, slot, to).min(image));
            },
        );
    }
}

impl<K: Key, const W: usize> MoveGenerator<K> for Bitboards<W> {
    fn expand(&self, layout: &Layout<K>, mirror: Option<&Mirror>, keys: &[K], out: &mut Vec<K>) {
        match mirror {
            Some(mirror) => expand_mirrored(self, layout, mirror, keys, out),
            None => expand(self, layout, keys, out),
        }
    }

    fn can_leave(&self, ids: &[PlacementId], hero: usize) -> bool {
        let from = ids[hero];
        let others = self.occupied(ids).without(self.place(from).cells);
        self.doorways.iter().filter(|(.., clear)| clear.is_disjoint(others)).any(|&(threshold, way, _)| {
            let mut arrives = from == threshold;
            match self.reach {
                Reach::Line(limit) => {
                    self.slide(from, way, limit - 1, others, |to| arrives |= to == threshold);
                }
                Reach::Anywhere => self.flood(from, others, |to| arrives |= to == threshold),
            }
            arrives
        })
    }

    fn table_bytes(&self) -> usize {
        size_of_val(&self.places[..])
    }
}
