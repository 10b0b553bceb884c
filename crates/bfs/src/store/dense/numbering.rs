//! Numbers each position by a row and a column: its arrangements above and below the cut.

use std::collections::BTreeMap;

use slidebox_core::engine::{Key, KeySlice, Keys, PlacementId, Space};

use super::cut::{Arrangements, Cut};
use super::geometry::{Geometry, PieceCounts};
use crate::error::Halting;
use crate::runtime::{Budget, Lease, Workers};

/// The share of a key that comes from the pieces on one side of the cut. The two shares add up to the key.
pub type Part = u128;

/// The arrangements of one set of pieces on one side of the cut, ascending by their part of a key.
pub struct Halves {
    pub keys: Vec<Part>,
    /// The placements of each, end to end.
    ids: Vec<PlacementId>,
    pieces: usize,
}

impl Halves {
    fn new(mut ids: Vec<PlacementId>, count: usize, part: &dyn Fn(&[PlacementId]) -> Part) -> Self {
        let pieces = ids.len() / count;
        let span = |index: usize| index * pieces..(index + 1) * pieces;
        (0..count).for_each(|index| ids[span(index)].sort_unstable());
        let mut order: Vec<_> = (0..count).map(|index| (part(&ids[span(index)]), index)).collect();
        order.sort_unstable_by_key(|&(key, _)| key);
        let mut sorted = Vec::with_capacity(ids.len());
        sorted.extend(order.iter().flat_map(|&(_, index)| &ids[span(index)]));
        Self { keys: order.iter().map(|&(key, _)| key).collect(), ids: sorted, pieces }
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn ids(&self, index: usize) -> &[PlacementId] {
        &self.ids[index * self.pieces..][..self.pieces]
    }

    pub fn find(&self, part: Part) -> Option<u32> {
        self.keys.binary_search(&part).ok().map(|index| index as u32)
    }

    /// The same, and quicker if it is a little past the index `hint`.
    pub fn find_after(&self, hint: u32, part: Part) -> Option<u32> {
        let later = &self.keys[hint as usize..];
        if later[0] > part {
            return self.find(part);
        }
        let mut end = 4;
        while later.get(end).is_some_and(|&key| key <= part) {
            end *= 4;
        }
        later[..end.min(later.len())].binary_search(&part).ok().map(|index| hint + index as u32)
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.keys[..]) + size_of_val(&self.ids[..])
    }
}

/// The rows and the columns that divide the pieces in the same way.
pub struct Group {
    /// The pieces below the cut.
    pub below: PieceCounts,
    pub first_row: u32,
    pub rows: Halves,
    pub columns: Halves,
    lease: Lease,
}

pub struct Numbering {
    pub space: Space,
    pub geometry: Geometry,
    pub weights: Weights,
    /// Pieces that are anchored before this cell are above the cut.
    pub cut: usize,
    /// Ascending by the pieces below the cut.
    pub groups: Vec<Group>,
    pub rows: usize,
}

impl Numbering {
    pub fn new(
        space: Space,
        arrangements: Arrangements,
        cut: Cut,
        workers: &Workers,
        memory: &Budget,
    ) -> Halting<Self> {
        let mut tops = BTreeMap::<PieceCounts, (Vec<PlacementId>, usize)>::new();
        let geometry = &arrangements.geometry;
        let weights = Weights::new(&space);
        arrangements.each_above(cut.cell, &mut |ids| {
            let (all_ids, count) = tops.entry(geometry.others(ids)).or_default();
            all_ids.extend_from_slice(ids);
            *count += 1;
        });
        let mut groups = workers.map(tops, cut.cost(), |(below, (top_ids, top_count))| {
            let mut ids = Vec::new();
            let mut count = 0;
            arrangements.each_below(cut.cell, below, &mut |fill| {
                ids.extend_from_slice(fill);
                count += 1;
            });
            let rows = Halves::new(top_ids, top_count, &|ids| weights.leading_part(ids));
            let columns = Halves::new(ids, count, &|ids| weights.trailing_part(ids));
            let lease = memory.reserve(rows.bytes() + columns.bytes())?;
            Ok(Group { below, first_row: 0, rows, columns, lease })
        })?;
        let mut rows = 0;
        for group in &mut groups {
            group.first_row = rows as u32;
            rows += group.rows.len();
        }
        Ok(Self { space, geometry: arrangements.geometry, weights, cut: cut.cell, groups, rows })
    }

    /// Frees the lists of placements, which only the building of tables needs.
    pub fn forget_placements(&mut self) -> Halting<()> {
        self.groups.iter_mut().try_for_each(|group| {
            group.rows.ids = Vec::new();
            group.columns.ids = Vec::new();
            group.lease.resize(group.rows.bytes() + group.columns.bytes())
        })
    }

    pub fn is_above(&self, id: PlacementId) -> bool {
        self.geometry.footprints[id].anchor < self.cut
    }

    pub fn group_with(&self, below: PieceCounts) -> Option<usize> {
        self.groups.binary_search_by_key(&below, |group| group.below).ok()
    }

    pub fn group_of(&self, row: usize) -> usize {
        self.groups.partition_point(|group| group.first_row as usize <= row) - 1
    }

    /// The row of these ascending placements, if some position has it.
    pub fn row(&self, group: usize, ids: &[PlacementId]) -> Option<u32> {
        let group = &self.groups[group];
        Some(group.first_row + group.rows.find(self.weights.leading_part(ids))?)
    }

    /// Appends the row of each key, and the part of the key that is below the cut.
    pub fn split(&self, keys: KeySlice, out: &mut Vec<(u32, Part)>) {
        let mut top = Vec::<PlacementId>::new();
        self.space.decode_each(keys, |key, ids| {
            top.clear();
            top.extend(ids.iter().filter(|&&id| self.is_above(id)));
            let below = self.geometry.others(&top);
            let part = self.weights.leading_part(&top);
            let row = self.group_with(below).and_then(|group| self.row(group, &top));
            out.push((row.expect("every legal arrangement has a row"), Key::from_words(key).0 - part));
        });
    }

    /// The column of a key that was split.
    pub fn column(&self, (row, part): (u32, Part)) -> u32 {
        self.groups[self.group_of(row as usize)]
            .columns
            .find(part)
            .expect("every legal arrangement has a column")
    }

    /// Appends the columns of a row's keys, given their parts below the cut.
    pub fn columns(&self, row: usize, mut parts: Vec<Part>, out: &mut Vec<u32>) {
        parts.sort_unstable();
        let mut column = 0;
        let columns = &self.groups[self.group_of(row)].columns;
        out.extend(parts.into_iter().map(|part| {
            column = columns.find_after(column, part).expect("every legal arrangement has a column");
            column
        }));
    }

    /// Appends the keys of these columns of a row.
    pub fn keys(&self, row: usize, columns: &[u32], out: &mut Keys) {
        let group = &self.groups[self.group_of(row)];
        let part = group.rows.keys[row - group.first_row as usize];
        let keys = columns.iter().map(|&column| part + group.columns.keys[column as usize]);
        let words = out.grow(columns.len());
        if self.space.width() == 1 {
            words.iter_mut().zip(keys).for_each(|(word, key)| *word = key as u64);
        } else {
            let pairs = words.as_chunks_mut().0.iter_mut();
            pairs.zip(keys).for_each(|(pair, key)| *pair = Key(key).to_words());
        }
    }
}

/// By placement.
pub struct Weights(Vec<Weight>);

struct Weight {
    class: usize,
    /// What it adds to a key, by how many of its class come before it. Empty if the class is not in the puzzle.
    parts: Vec<Part>,
}

impl Weights {
    fn new(space: &Space) -> Self {
        let weight = |id, class| {
            let parts = (0..space.slots(class).len()).map(|nth| Key::from_words(space.weight(id, nth)).0);
            Weight { class, parts: parts.collect() }
        };
        Self(space.board().each().map(|(id, placement)| weight(id, placement.class)).collect())
    }

    /// The part of the pieces at `ids`, which ascend and come first in their classes.
    pub fn leading_part(&self, ids: &[PlacementId]) -> Part {
        self.sum(ids.iter(), |parts, nth| parts[nth])
    }

    /// The same for pieces that come last in their classes.
    pub fn trailing_part(&self, ids: &[PlacementId]) -> Part {
        self.sum(ids.iter().rev(), |parts, nth| parts[parts.len() - 1 - nth])
    }

    /// `choose` is told how many of a piece's class have come before it in `ids`.
    fn sum<'a>(
        &self,
        ids: impl Iterator<Item = &'a PlacementId>,
        choose: impl Fn(&[Part], usize) -> Part,
    ) -> Part {
        let mut sum = 0;
        let mut last_class = usize::MAX;
        let mut nth = 0;
        for Weight { class, parts } in ids.map(|&id| &self.0[id]) {
            nth = if *class == last_class { nth + 1 } else { 0 };
            last_class = *class;
            sum += choose(parts, nth);
        }
        sum
    }
}
