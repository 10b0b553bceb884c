//! Numbers each position by a row and a column: its arrangements above and below the cut.

use std::collections::BTreeMap;

use slidebox_core::engine::{Key, PlacementId, Space};

use super::counting::{Arrangements, Cut};
use super::geometry::{Geometry, PieceCounts};
use crate::error::Halting;
use crate::runtime::{Budget, Lease, Workers};

/// The arrangements of one set of pieces on one side of the cut, ascending by their part of a key.
pub struct Halves<K> {
    pub keys: Vec<K>,
    /// The placements of each, end to end.
    ids: Vec<PlacementId>,
    pieces: usize,
}

impl<K: Key> Halves<K> {
    fn new(mut ids: Vec<PlacementId>, count: usize, part: impl Fn(&[PlacementId]) -> K) -> Self {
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

    pub fn find(&self, part: K) -> Option<u32> {
        self.keys.binary_search(&part).ok().map(|index| index as u32)
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.keys[..]) + size_of_val(&self.ids[..])
    }
}

/// The rows and the columns that divide the pieces in the same way.
pub struct Group<K> {
    /// The pieces below the cut.
    pub below: PieceCounts,
    pub first_row: u32,
    pub rows: Halves<K>,
    pub columns: Halves<K>,
    lease: Lease,
}

pub struct Numbering<K> {
    pub space: Space<K>,
    pub geometry: Geometry,
    /// Pieces that are anchored before this cell are above the cut.
    pub cut: usize,
    /// Ascending by the pieces below the cut.
    pub groups: Vec<Group<K>>,
    pub rows: usize,
}

impl<K: Key> Numbering<K> {
    pub fn new(
        space: Space<K>,
        arrangements: Arrangements,
        cut: Cut,
        workers: &Workers,
        memory: &Budget,
    ) -> Halting<Self> {
        let mut tops = BTreeMap::<PieceCounts, (Vec<PlacementId>, usize)>::new();
        arrangements.each_fill(
            arrangements.begin(0, arrangements.geometry.pieces),
            cut.cell,
            &mut |ids, fill| {
                let (all_ids, count) = tops.entry(fill.unplaced).or_default();
                all_ids.extend_from_slice(ids);
                *count += 1;
            },
        );
        let tops: Vec<_> = tops.into_iter().collect();
        let mut groups = workers.map(tops.len(), cut.cost(), |index| {
            let (below, (top_ids, top_count)) = &tops[index];
            let mut ids = Vec::new();
            let mut count = 0;
            arrangements.each_fill(
                arrangements.begin(cut.cell, *below),
                arrangements.geometry.cells,
                &mut |fill, _| {
                    ids.extend_from_slice(fill);
                    count += 1;
                },
            );
            let rows = Halves::new(top_ids.clone(), *top_count, |ids| space.leading_part(ids));
            let columns = Halves::new(ids, count, |ids| space.trailing_part(ids));
            let lease = memory.reserve(rows.bytes() + columns.bytes())?;
            Ok(Group { below: *below, first_row: 0, rows, columns, lease })
        })?;
        let mut rows = 0;
        for group in &mut groups {
            group.first_row = rows as u32;
            rows += group.rows.len();
        }
        Ok(Self { space, geometry: arrangements.geometry, cut: cut.cell, groups, rows })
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
        Some(group.first_row + group.rows.find(self.space.leading_part(ids))?)
    }

    /// Appends the row of each key, and the part of the key that is below the cut.
    pub fn split(&self, keys: &[K], out: &mut Vec<(u32, K)>) {
        let mut top = Vec::<PlacementId>::new();
        self.space.decode_each(keys, |key, ids| {
            top.clear();
            top.extend(ids.iter().filter(|&&id| self.is_above(id)));
            let below = top
                .iter()
                .fold(self.geometry.pieces, |pieces, &id| pieces.without(&self.geometry.footprints[id]));
            let part = self.space.leading_part(&top);
            let row = self.group_with(below).and_then(|group| self.row(group, &top));
            out.push((row.expect("every legal arrangement has a row"), key.minus(part)));
        });
    }

    /// The column of a key that was split.
    pub fn column(&self, (row, part): (u32, K)) -> u32 {
        self.groups[self.group_of(row as usize)]
            .columns
            .find(part)
            .expect("every legal arrangement has a column")
    }

    /// The keys of these columns of a row.
    pub fn keys<'a>(&'a self, row: usize, columns: &'a [u32]) -> impl Iterator<Item = K> {
        let group = &self.groups[self.group_of(row)];
        let part = group.rows.keys[row - group.first_row as usize];
        columns.iter().map(move |&column| part.plus(group.columns.keys[column as usize]))
    }
}
