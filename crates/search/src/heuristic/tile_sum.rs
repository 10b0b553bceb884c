//! A sum of zero-aware databases, kept up to date through single moves. A move changes one of its terms.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use prefetch_index::prefetch_index;
use slidebox_core::engine::{Board, Image, PlacementId};

use super::zero_aware::{Arrangement, Regions, SetRanks};
use super::{Heuristic, Sum};

/// The sum is looked up for a position and for its image.
pub const VIEWS: usize = 2;

/// For a board of distinct tiles and one hole. Tiles are named by their classes.
pub struct TileSum<'a> {
    views: [View; VIEWS],
    /// Those of the first view, and then those of the second.
    addends: Vec<Addend<'a>>,
    set_ranks: &'a SetRanks,
}

/// The board as it is, or reflected.
struct View {
    /// By cell, its image.
    cells: [u8; 256],
    /// By tile, the index of the addend that has its image.
    addends: [u8; 256],
}

struct Addend<'a> {
    view: usize,
    /// The tiles whose images make its pattern, in the pattern's order.
    tiles: Vec<usize>,
    regions: &'a Regions,
    entries: &'a [AtomicU8],
}

/// What one addend makes of a position.
#[derive(Clone, Copy)]
pub struct Term {
    arrangement: Arrangement,
    pub distance: u8,
}

/// A term whose distance is being fetched.
#[derive(Clone, Copy)]
pub struct Pending<'a> {
    /// The index of the addend.
    pub index: usize,
    arrangement: Arrangement,
    entry: &'a AtomicU8,
}

impl Pending<'_> {
    /// A table that is cut short has no entries for its greatest distances, which this takes as 255.
    #[inline(always)]
    pub fn term(self) -> Term {
        Term { arrangement: self.arrangement, distance: self.entry.load(Relaxed).wrapping_sub(1) }
    }
}

impl Heuristic {
    /// `None` unless it has a zero-aware database for every piece.
    pub fn tile_sum<'a>(&'a self, set_ranks: &'a SetRanks) -> Option<TileSum<'a>> {
        let Sum::Complete { databases, images } = &self.sum else { return None };
        let board = self.space.board();
        let mut addends = Vec::new();
        let mut view = |view: usize, image: Option<&Image>| {
            let reflect = |id: PlacementId| &board[image.map_or(id, |image| image.of(id))];
            let mut own = View { cells: [0; 256], addends: [0; 256] };
            for database in databases {
                // A reflection undoes itself.
                let tiles = database.classes.iter().map(|&class| reflect(board.classes[class].first()).class);
                let tiles: Vec<_> = tiles.collect();
                for &tile in &tiles {
                    own.addends[tile] = addends.len() as u8;
                }
                let regions = database.table.regions.as_deref()?;
                addends.push(Addend { view, tiles, regions, entries: database.table.entries()? });
            }
            for (cell, id) in own.cells.iter_mut().zip(board.classes[0].placements()) {
                *cell = reflect(id).cells[0] as u8;
            }
            Some(own)
        };
        let views = [view(0, None)?, view(1, images.first())?];
        let tiles: usize = databases.iter().map(|database| database.classes.len()).sum();
        (tiles == board.start.len()).then_some(TileSum { views, addends, set_ranks })
    }
}

impl<'a> TileSum<'a> {
    /// The term of every addend at the start, which has its hole in this cell.
    pub fn terms_at_start(&self, board: &Board, hole: usize) -> Vec<Term> {
        let start = board.sorted_start();
        let term = |(index, addend): (usize, &Addend)| {
            let image = |cell: usize| usize::from(self.views[addend.view].cells[cell]);
            let cells: Vec<_> = addend.tiles.iter().map(|&tile| image(board[start[tile]].cells[0])).collect();
            self.fetch(index, Arrangement::of(&cells), image(hole)).term()
        };
        self.addends.iter().enumerate().map(term).collect()
    }

    /// The sum of each view.
    pub fn sums(&self, terms: &[Term]) -> [usize; VIEWS] {
        let mut sums = [0; VIEWS];
        for (addend, term) in self.addends.iter().zip(terms) {
            sums[addend.view] += usize::from(term.distance);
        }
        sums
    }

    /// The term of `view` that changes when `tile` moves between two cells.
    #[inline(always)]
    pub fn after(&self, terms: &[Term], view: usize, tile: u8, [from, to]: [u8; 2]) -> Pending<'a> {
        let View { cells, addends } = &self.views[view];
        let index = usize::from(addends[usize::from(tile)]);
        let from = cells[usize::from(from)].into();
        let to = cells[usize::from(to)].into();
        self.fetch(index, self.addends[index].regions.moved(terms[index].arrangement, from, to), from)
    }

    #[inline(always)]
    fn fetch(&self, index: usize, arrangement: Arrangement, hole: usize) -> Pending<'a> {
        let Addend { regions, entries, .. } = self.addends[index];
        let rank = regions.rank(self.set_ranks, arrangement, hole) as usize;
        prefetch_index(entries, rank);
        Pending { index, arrangement, entry: &entries[rank] }
    }
}
