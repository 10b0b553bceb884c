//! Move pruning for dense layers, by the rules in `core/src/engine/pruning.rs`.
//!
//! A row follows its links from the highest rank down, and its moves below the cut last. So its new columns come in
//! *segments*, one for each link and one for the rest, and a position's segment tells its last move. Which segments a
//! move can skip is then known before the search begins.
//!
//! A move ranks higher the earlier the first cell that it touches, so that most last moves commute with all those below it.

use slidebox_core::engine::{CellSet, PlacementId};

use super::geometry::Geometry;
use super::layer::BLOCK;
use crate::runtime::{Budget, Lease};

/// Links past this many share the last segment, which is never skipped.
const MOST_LINKS: usize = 31;

/// The move that a link makes.
pub struct Arrival {
    pub from: PlacementId,
    pub to: PlacementId,
    pub touched: CellSet<1>,
    /// The cells below the cut that the source's column must leave clear.
    pub clear: CellSet<1>,
}

impl Arrival {
    pub fn rank(&self) -> u32 {
        64 - self.touched.0[0].trailing_zeros()
    }
}

/// A bit for each segment of a row. Those past its last link are set.
#[derive(Clone, Copy)]
pub struct SegmentSet(u32);

impl SegmentSet {
    pub const ALL: Self = Self(u32::MAX);

    fn without<'a>(lasts: impl Iterator<Item = &'a Arrival>, skips: impl Fn(&Arrival) -> bool) -> Self {
        let skipped = lasts.zip(0..MOST_LINKS).map(|(last, segment)| u32::from(skips(last)) << segment);
        Self(!skipped.sum::<u32>())
    }
}

/// The segments that `next` must be played from, in a row with these links.
pub fn after_link<'a>(
    geometry: &Geometry,
    next: &Arrival,
    lasts: impl Iterator<Item = &'a Arrival>,
) -> SegmentSet {
    SegmentSet::without(lasts, |last| {
        if next.from == last.to {
            next.to == last.from || geometry.footprints[last.from].moves.iter().any(|&(to, _)| to == next.to)
        } else {
            next.touched.is_disjoint(last.touched) & (next.rank() < last.rank())
        }
    })
}

/// The same for the moves below the cut.
pub fn after_lower_move<'a>(lasts: impl Iterator<Item = &'a Arrival>, cut: usize) -> SegmentSet {
    SegmentSet::without(lasts, |last| last.touched.is_disjoint(CellSet([u64::MAX << cut])))
}

/// Where in its row each segment of a block starts.
#[derive(Clone, Default)]
pub struct SegmentStarts {
    /// By row, the index of its first in `starts`.
    rows: Vec<u16>,
    starts: Vec<u32>,
}

impl SegmentStarts {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.starts.clear();
    }

    #[inline(always)]
    pub fn begin_row(&mut self) {
        self.rows.push(self.starts.len() as u16);
        self.starts.push(0);
    }

    #[inline(always)]
    pub fn begin_segment(&mut self, start: u32) {
        if self.rows.last().is_some_and(|&first| self.starts.len() <= usize::from(first) + MOST_LINKS) {
            self.starts.push(start);
        }
    }
}

/// The same, stored with the block.
pub struct Segments {
    rows: [u16; BLOCK + 1],
    starts: Box<[u32]>,
    _lease: Lease,
}

impl Segments {
    pub fn new(SegmentStarts { rows, starts }: &SegmentStarts, memory: &Budget) -> Self {
        Self {
            rows: std::array::from_fn(|row| rows.get(row).copied().unwrap_or(starts.len() as u16)),
            starts: starts[..].into(),
            _lease: memory.charge(size_of_val(&starts[..])),
        }
    }

    #[inline(always)]
    pub fn of_row(&self, offset: usize) -> &[u32] {
        &self.starts[self.rows[offset].into()..self.rows[offset + 1].into()]
    }
}

#[derive(Clone, Copy)]
pub struct SegmentedRow<'a> {
    pub columns: &'a [u32],
    /// Empty if they are not known.
    pub starts: &'a [u32],
}

impl<'a> SegmentedRow<'a> {
    /// The columns of each stretch of neighbouring segments in `set`, where it has any.
    #[inline(always)]
    pub fn stretches(self, set: SegmentSet) -> impl Iterator<Item = &'a [u32]> {
        let mut rest = match self {
            Self { columns: [], .. } => 0,
            Self { starts: [], .. } => u32::MAX,
            _ => set.0,
        };
        let stretches = std::iter::from_fn(move || {
            let first = (rest != 0).then(|| rest.trailing_zeros())?;
            let end = first + (rest >> first).trailing_ones();
            rest &= u32::MAX.unbounded_shl(end);
            let first = self.starts.get(first as usize).map_or(0, |&start| start as usize);
            let end = self.starts.get(end as usize).map_or(self.columns.len(), |&end| end as usize);
            Some(&self.columns[first..end])
        });
        stretches.filter(|columns| !columns.is_empty())
    }
}
