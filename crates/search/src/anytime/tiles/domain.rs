//! The beam's domain for distinct tiles: a position is the class on each cell, and a move changes its cost by a few
//! table look-ups.
//!
//! Distances count with their squares, so that the tiles arrive together and the blank always has useful work nearby.
//! Neighbours pay for being out of order, which sees conflicts long before the tiles reach their own lines.

use slidebox_bfs::Halting;
use slidebox_bfs::runtime::{Budget, Lease};
use slidebox_core::engine::Shift;

use super::Tiles;
use crate::anytime::beam::{Domain, Evaluation, History, Node, Parents, wide_signature};

/// What the parts of a position's cost weigh.
pub struct Weights {
    /// A tile's Manhattan distance from home, its square, and the square of its straight-line distance.
    pub distance: f32,
    pub distance_squared: f32,
    pub offset_squared: f32,
    /// That distance again, for each edge of the board that its home is on.
    pub rim: f32,
    /// Two tiles side by side. The blank saves more of these away from the edges.
    pub contact: f32,
    /// Each cell by which their homes are nearer or farther apart along their line, and again if that is the wrong way.
    pub stretch: f32,
    pub inversion: f32,
    /// A tile that must leave its own row or column for others to pass: a linear conflict.
    pub conflict: f32,
}

/// What one class adds to an evaluation on one cell.
#[derive(Clone, Copy, Default)]
struct Share {
    cost: f32,
    distance: u16,
    cell: u16,
    hash: u64,
    /// If it is in its own row or its own column, a bit for its home's place along that.
    along: [u32; 2],
}

/// A row has the class on each cell, then a blank that stands for every wall, and then the real blank's cell.
pub struct TileDomain {
    cells: usize,
    /// The blank is the last.
    classes: usize,
    /// By placement.
    shares: Vec<Share>,
    /// By two classes, what they pay when the second is to the right of the first, below it, to its left, and above.
    pairs: Vec<[f32; 4]>,
    /// By cell, those in the same four directions. Cells that are locked count as walls.
    neighbours: Vec<[usize; 4]>,
    /// By cell, its row and its column, each as a first cell, a stride and a length.
    lines: Vec<[[usize; 3]; 2]>,
    conflict: f32,
    _lease: Lease,
}

impl TileDomain {
    pub fn new(tiles: &Tiles, weights: &Weights, locked: &[usize], memory: &Budget) -> Halting<Self> {
        let &Tiles { rows, cols, .. } = tiles;
        let cells = rows * cols;
        let classes = tiles.start.iter().flatten().max().map_or(0, |class| class + 1) + 1;
        let lease =
            memory.reserve(classes * (cells * size_of::<Share>() + classes * size_of::<[f32; 4]>()))?;
        let home_of = |class| tiles.goal.iter().position(|&wanted| wanted == Some(class));
        let homes: Vec<_> = (0..classes).map(home_of).collect();

        let share = |id: usize| {
            let cell = id % cells;
            let share = homes[id / cells].map(|home| weights.share(tiles, cell, home)).unwrap_or_default();
            Share { cell: cell as u16, hash: wide_signature(id as u32, 0), ..share }
        };
        let pair = |index: usize| {
            let both = homes[index / classes].zip(homes[index % classes]);
            both.map_or([0.0; 4], |(first, second)| weights.pair(cols, first, second))
        };
        let neighbours = |cell: usize| {
            let beside = [cell + 1, cell + cols, cell.wrapping_sub(1), cell.wrapping_sub(cols)];
            let is_open = |to| to < cells && tiles.distance(cell, to) == 1 && !locked.contains(&to);
            beside.map(|to| if is_open(to) { to } else { cells })
        };
        Ok(Self {
            cells,
            classes,
            shares: (0..classes * cells).map(share).collect(),
            pairs: (0..classes * classes).map(pair).collect(),
            neighbours: (0..cells).map(neighbours).collect(),
            lines: (0..cells)
                .map(|cell| [[cell - cell % cols, 1, cols], [cell % cols, cols, rows]])
                .collect(),
            conflict: weights.conflict,
            _lease: lease,
        })
    }

    /// The units of work that its tables took.
    pub fn table_work(&self) -> u64 {
        2 * (self.shares.len() + self.pairs.len()) as u64
    }

    pub fn row(&self, classes: &[Option<usize>]) -> Vec<u8> {
        let blank = classes.iter().position(Option::is_none).unwrap_or(0);
        let classes = classes.iter().chain([&None]).map(|class| class.unwrap_or(self.classes - 1));
        classes.chain([blank]).map(|item| item as u8).collect()
    }

    #[inline]
    fn share(&self, class: u8, cell: usize) -> &Share {
        &self.shares[usize::from(class) * self.cells + cell]
    }

    /// What a tile of `class` on `cell` pays with its neighbours, apart from the one in the direction `skipped`.
    #[inline]
    fn pair_costs(&self, row: &[u8], class: u8, cell: usize, skipped: usize) -> f32 {
        let pairs = &self.pairs[usize::from(class) * self.classes..];
        let cost = |way: usize| pairs[usize::from(row[self.neighbours[cell][way]])][way];
        cost((skipped + 1) % 4) + cost((skipped + 2) % 4) + cost((skipped + 3) % 4)
    }

    /// How many more tiles must leave the row or column of `cell` if the tile there has this `bit` than if it has none.
    ///
    /// All must leave but a longest increasing subsequence, which patience sorting finds, with a bit for each pile.
    #[inline]
    fn conflicts(&self, row: &[u8], cell: usize, axis: usize, bit: u32) -> u32 {
        let [first, stride, length] = self.lines[cell][axis];
        let deal = |tops: u32, bit: u32| {
            let above = tops & bit.wrapping_neg();
            tops ^ (above & above.wrapping_neg()) | bit
        };
        let mut with = 0;
        let mut without = 0;
        for other in (0..length).map(|nth| first + nth * stride) {
            let own = self.share(row[other], other).along[axis];
            with = deal(with, if other == cell { bit } else { own });
            without = deal(without, if other == cell { 0 } else { own });
        }
        u32::from(with.count_ones() == without.count_ones())
    }
}

impl Weights {
    fn share(&self, tiles: &Tiles, cell: usize, home: usize) -> Share {
        let [rows_off, cols_off] = tiles.gap(cell, home);
        let [row, col] = tiles.gap(home, 0);
        let edges = [row == 0 || row + 1 == tiles.rows, col == 0 || col + 1 == tiles.cols];
        let distance = (rows_off + cols_off) as f32;
        let cost = distance * (self.distance + self.rim * edges.map(f32::from).iter().sum::<f32>())
            + self.distance_squared * distance * distance
            + self.offset_squared * (rows_off * rows_off + cols_off * cols_off) as f32;
        let bit = |is_in_line: bool, place: usize| u32::from(is_in_line).unbounded_shl(place as u32);
        let along = [bit(rows_off == 0, col), bit(cols_off == 0, row)];
        Share { cost, distance: distance as u16, along, ..Share::default() }
    }

    /// For two tiles with these homes, by direction.
    fn pair(&self, cols: usize, first: usize, second: usize) -> [f32; 4] {
        let right = (second % cols) as f32 - (first % cols) as f32;
        let down = (second / cols) as f32 - (first / cols) as f32;
        [right, down, -right, -down].map(|apart| {
            self.contact + self.stretch * (apart - 1.0).abs() + self.inversion * (1.0 - apart).max(0.0)
        })
    }
}

impl Domain for TileDomain {
    type Item = u8;
    type Scratch = ();

    fn scratch(&self) {}

    /// Only differences of cost matter.
    fn evaluate(&self, row: &[u8]) -> Evaluation {
        let distances = (0..self.cells).map(|cell| u32::from(self.share(row[cell], cell).distance));
        Evaluation { to_go: distances.sum(), ..Evaluation::default() }
    }

    fn expand(&self, (): &mut (), parents: Parents<u8>, history: &History, children: &mut Vec<Node>) {
        for (index, (parent, row)) in (parents.first as u32..).zip(parents.iter()) {
            let blank = usize::from(row[self.cells + 1]);
            for (way, cell) in self.neighbours[blank].into_iter().enumerate() {
                let class = row[cell];
                let shift = Tiles::shift(self.cells, class.into(), cell, blank);
                if cell == self.cells || shift == parent.shift.reversed() {
                    continue;
                }
                let from = self.share(class, cell);
                let to = self.share(class, blank);
                let hash = parent.hash ^ from.hash ^ to.hash;
                if history.knows(hash) {
                    continue;
                }
                let mut change = to.cost - from.cost;
                change +=
                    self.pair_costs(row, class, blank, way) - self.pair_costs(row, class, cell, way + 2);
                // A tile that moves along a row changes its column.
                let axis = 1 - way % 2;
                if to.along[axis] != 0 {
                    change += self.conflict * self.conflicts(row, blank, axis, to.along[axis]) as f32;
                } else if from.along[axis] != 0 {
                    change -= self.conflict * self.conflicts(row, cell, axis, from.along[axis]) as f32;
                }
                let evaluation = Evaluation {
                    cost: parent.evaluation.cost + change,
                    to_go: parent.evaluation.to_go + u32::from(to.distance) - u32::from(from.distance),
                    niches: [cell as u32; 3],
                };
                children.push(Node { hash, evaluation, feature: 0, parent: index, shift });
            }
        }
    }

    #[inline]
    fn apply(&self, row: &mut [u8], shift: Shift) {
        let from = self.shares[shift.from].cell;
        row.swap(from.into(), self.shares[shift.to].cell.into());
        row[self.cells + 1] = from as u8;
    }

    fn work(&self) -> [u64; 2] {
        [4 + self.cells as u64 / 32, 6]
    }
}
