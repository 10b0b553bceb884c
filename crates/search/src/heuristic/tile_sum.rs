//! A sum of zero-aware databases, kept up to date through single moves. A move changes one of its terms.

use std::sync::Arc;

use slidebox_core::engine::{Board, Image, PlacementId};

use super::zero_aware::{Arrangement, Regions, SetRanks};
use super::{Heuristic, Sum, Table};

/// The sum is looked up for a position and for its image.
pub const VIEWS: usize = 2;

/// For a board of distinct tiles and one hole. Tiles are named by their classes.
pub struct TileSum {
    views: [View; VIEWS],
    /// Those of the first view, and then those of the second.
    addends: Vec<Addend>,
    set_ranks: SetRanks,
}

/// The board as it is, or reflected.
struct View {
    /// By cell, its image.
    cells: Vec<u8>,
    /// By tile, the index of the addend that has its image.
    addends: Vec<u8>,
}

struct Addend {
    view: usize,
    /// The tiles whose images make its pattern, in the pattern's order.
    tiles: Vec<usize>,
    regions: Arc<Regions>,
    table: Arc<Table>,
}

/// What one addend makes of a position.
#[derive(Clone, Copy, Default)]
pub struct Term {
    /// The index of the addend.
    pub index: usize,
    arrangement: Arrangement,
    rank: u64,
}

impl Heuristic {
    /// `None` unless it has a zero-aware database for every piece.
    pub fn tile_sum(&self) -> Option<TileSum> {
        let Sum::Complete { databases, images } = &self.sum else { return None };
        let board = self.space.board();
        let mut addends = Vec::new();
        let mut view = |view: usize, image: Option<&Image>| {
            let reflect = |id: PlacementId| &board[image.map_or(id, |image| image.of(id))];
            let mut by_tile = vec![None; board.classes.len()];
            for database in databases {
                // A reflection undoes itself.
                let tiles = database.classes.iter().map(|&class| reflect(board.classes[class].first()).class);
                let tiles: Vec<_> = tiles.collect();
                tiles.iter().for_each(|&tile| by_tile[tile] = Some(addends.len() as u8));
                let regions = database.table.regions.clone()?;
                addends.push(Addend { view, tiles, regions, table: Arc::clone(&database.table) });
            }
            let cells = board.classes[0].placements().map(|id| reflect(id).cells[0] as u8).collect();
            Some(View { cells, addends: by_tile.into_iter().collect::<Option<_>>()? })
        };
        let views = [view(0, None)?, view(1, images.first())?];
        Some(TileSum { views, addends, set_ranks: SetRanks::new(board.floor.len()) })
    }
}

impl TileSum {
    /// The term of every addend at the start, which has its hole in this cell.
    pub fn terms_at_start(&self, board: &Board, hole: usize) -> Vec<Term> {
        let start = board.sorted_start();
        let term = |(index, addend): (usize, &Addend)| {
            let image = |cell: usize| usize::from(self.views[addend.view].cells[cell]);
            let cells: Vec<_> = addend.tiles.iter().map(|&tile| image(board[start[tile]].cells[0])).collect();
            let arrangement = Arrangement::of(&cells);
            Term { index, arrangement, rank: addend.regions.rank(&self.set_ranks, arrangement, image(hole)) }
        };
        self.addends.iter().enumerate().map(term).collect()
    }

    /// The sum of each view.
    pub fn sums(&self, terms: &[Term]) -> [usize; VIEWS] {
        let mut sums = [0; VIEWS];
        for term in terms {
            sums[self.addends[term.index].view] += self.distance(term);
        }
        sums
    }

    /// The term of `view` that a move of `tile` into the hole changes. Its distance is fetched meanwhile.
    #[inline(always)]
    pub fn after(&self, terms: &[Term], view: usize, tile: usize, [from, to]: [usize; 2]) -> Term {
        let View { cells, addends } = &self.views[view];
        let index = usize::from(addends[tile]);
        let Addend { regions, table, .. } = &self.addends[index];
        let from = cells[from].into();
        let arrangement = regions.moved(terms[index].arrangement, from, cells[to].into());
        let rank = regions.rank(&self.set_ranks, arrangement, from);
        table.prefetch(&[rank]);
        Term { index, arrangement, rank }
    }

    #[inline(always)]
    pub fn distance(&self, term: &Term) -> usize {
        self.addends[term.index].table.distance(term.rank).into()
    }
}
