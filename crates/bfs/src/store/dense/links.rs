//! The moves of the pieces above the cut, and across it, as links between rows.

use std::cmp::Reverse;
use std::ops::Range;

use slidebox_core::engine::{CellSet, PlacementId};

use super::columns::{ColumnTable, edit, past_cut};
use super::numbering::Numbering;
use super::pruning::{Arrival, SegmentSet};

/// A move across the cut, with the group that it comes from, and an index into the maps of the one that has the
/// piece below.
#[derive(Clone, Copy)]
pub enum Crossing {
    Up(u16, u8),
    Down(u16, u8),
}

/// A move that leads into a row from another.
#[derive(Clone, Copy)]
pub struct Link {
    pub source: u32,
    pub crossing: Option<Crossing>,
    /// An index into [`Linker::arrivals`].
    pub arrival: u32,
    /// The segments of the source that it is played from.
    pub segments: SegmentSet,
}

pub struct Row {
    pub group: u32,
    /// The cells that its pieces cover, from the cut on.
    pub overhang: u32,
    /// Among those of its block, the highest rank first.
    links: Range<u32>,
    /// Its segments that moves below the cut are played from.
    pub segments: SegmentSet,
}

impl Row {
    #[inline(always)]
    pub fn links(&self) -> Range<usize> {
        self.links.start as usize..self.links.end as usize
    }
}

/// Every move can be undone, so the moves into a row are those out of it, backward.
pub struct Linker<'a> {
    numbering: &'a Numbering,
    columns: &'a [ColumnTable],
    /// The reverse of each move of each placement.
    pub arrivals: Vec<Arrival>,
    /// By placement, the index of the first of those.
    first_arrivals: Vec<u32>,
}

impl<'a> Linker<'a> {
    pub fn new(numbering: &'a Numbering, columns: &'a [ColumnTable]) -> Self {
        let footprints = &numbering.geometry.footprints;
        let mut arrivals = Vec::new();
        let mut first_arrivals = Vec::new();
        for (to, piece) in (0..).map(PlacementId).zip(footprints) {
            first_arrivals.push(arrivals.len() as u32);
            // A map already knows whether there is room for the piece that it adds.
            let checked = if numbering.is_above(to) { CellSet::EMPTY } else { piece.cells };
            for &(from, touched) in &piece.moves {
                let clear =
                    (touched - footprints[from].cells - checked) & CellSet([u64::MAX << numbering.cut]);
                arrivals.push(Arrival { from, to, touched, clear });
            }
        }
        Self { numbering, columns, arrivals, first_arrivals }
    }

    /// Appends the row's links to those of its block.
    pub fn link_row(&self, row: usize, links: &mut Vec<Link>) -> Row {
        let Self { numbering, columns, .. } = *self;
        let geometry = &numbering.geometry;
        let own = numbering.group_of(row);
        let group = &numbering.groups[own];
        let ids = group.rows.ids(row - group.first_row as usize);
        let covered = geometry.covered_by(ids);
        let mut edited = Vec::new();
        let mut link = |from: PlacementId, to: PlacementId, arrival: u32| {
            let piece = &geometry.footprints[from];
            let lifted = numbering.is_above(from).then_some(from);
            let dropped = numbering.is_above(to).then_some(to);
            let (source_group, crossing) = match (lifted, dropped) {
                (Some(_), Some(_)) => (own, None),
                (Some(_), None) => {
                    let heavier = numbering.group_with(group.below.with(piece))?;
                    (heavier, Some(Crossing::Up(heavier as u16, columns[heavier].maps_for(to)?)))
                }
                _ => {
                    let lighter = numbering.group_with(group.below.without(piece))?;
                    (lighter, Some(Crossing::Down(lighter as u16, columns[own].maps_for(from)?)))
                }
            };
            let source = numbering.row(source_group, edit(&mut edited, ids, lifted, dropped))?;
            Some(Link { source, crossing, arrival, segments: SegmentSet::ALL })
        };
        let first = links.len();
        for &from in ids.iter().chain(columns[own].maps.iter().map(|maps| &maps.placement)) {
            let footprint = &geometry.footprints[from];
            let is_above = numbering.is_above(from);
            let others = if is_above { covered - footprint.cells } else { covered };
            for (&(to, touched), arrival) in footprint.moves.iter().zip(self.first_arrivals[from]..) {
                if touched.is_disjoint(others) && (is_above || numbering.is_above(to)) {
                    links.extend(link(from, to, arrival));
                }
            }
        }
        links[first..].sort_unstable_by_key(|link| Reverse(self.arrivals[link.arrival as usize].rank()));
        Row {
            group: own as u32,
            overhang: past_cut(covered, numbering.cut),
            links: first as u32..links.len() as u32,
            segments: SegmentSet::ALL,
        }
    }
}
