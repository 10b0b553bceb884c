//! Treats the single cells of a board as a liquid.
//!
//! Interchangeable single cells can take up any arrangement within a connected *puddle* of them and of holes.
//! So only the number of holes in each puddle matters, and a search need not spend moves on shuffling them.

use slidebox_core::engine::{Atlas, Key, Shift};
use slidebox_core::{Direction, Piece, Terrain};

use crate::hunt::cells::Cells;
use crate::hunt::focus::floor_beside;

const DRY: u16 = u16::MAX;

/// A puddle with at least one hole.
#[derive(Clone)]
struct Puddle {
    cells: std::ops::Range<usize>,
    holes: usize,
}

#[derive(Clone)]
pub struct Puddles {
    /// Padded with the cell itself. A gate has none, as no liquid enters it.
    neighbours: Vec<[u16; 4]>,
    /// Holes are thought to be at the cells of their puddle that rank lowest.
    ranks: Vec<u8>,
    list: Vec<Puddle>,
    /// Puddle by puddle, in order of rank.
    cells: Vec<u16>,
    puddle_of: Vec<u16>,
}

impl Puddles {
    pub fn new(atlas: &Atlas, ranks: Vec<u8>) -> Self {
        let neighbours = (0..atlas.floor.len()).map(|cell| {
            let is_floor = atlas.puzzle.terrain(atlas.floor[cell]) == Terrain::Floor;
            let mut beside = floor_beside(atlas, cell).filter(|_| is_floor);
            [(); 4].map(|()| beside.next().unwrap_or(cell) as u16)
        });
        let puddle_of = vec![DRY; ranks.len()];
        Self { neighbours: neighbours.collect(), ranks, list: Vec::new(), cells: Vec::new(), puddle_of }
    }

    /// Finds the puddles that `holes` lie in, between the `solid` cells.
    pub fn survey(&mut self, solid: &Cells, holes: &Cells) {
        self.cells.drain(..).for_each(|cell| self.puddle_of[cell as usize] = DRY);
        self.list.clear();
        for hole in holes.iter() {
            if self.puddle_of[hole] == DRY {
                self.flood(solid, hole);
            }
            self.list[self.puddle_of[hole] as usize].holes += 1;
        }
    }

    fn flood(&mut self, solid: &Cells, hole: usize) {
        let (first, number) = (self.cells.len(), self.list.len() as u16);
        self.puddle_of[hole] = number;
        self.cells.push(hole as u16);
        let mut done = first;
        while let Some(&cell) = self.cells.get(done) {
            for next in self.neighbours[cell as usize] {
                if self.puddle_of[next as usize] == DRY && !solid.contains(next as usize) {
                    self.puddle_of[next as usize] = number;
                    self.cells.push(next);
                }
            }
            done += 1;
        }
        self.cells[first..]
            .sort_unstable_by_key(|&cell| u32::from(self.ranks[cell as usize]) << 16 | u32::from(cell));
        self.list.push(Puddle { cells: first..done, holes: 0 });
    }

    /// The lowest-ranking cells that could all be holes at once.
    pub fn best_holes(&self) -> impl Iterator<Item = u16> {
        self.list.iter().flat_map(|puddle| &self.cells[puddle.cells.start..][..puddle.holes]).copied()
    }

    /// The same for all arrangements of the liquid.
    pub fn hash(&self) -> u64 {
        self.best_holes().fold(0, |hash, cell| hash ^ (!u64::from(cell)).scrambled().scrambled())
    }

    /// Whether all of `needed` can be holes at once.
    pub fn can_drain(&self, needed: &[usize]) -> bool {
        needed.iter().all(|&cell| self.puddle_of[cell] != DRY)
            && needed.iter().all(|&cell| {
                self.demand(needed, self.puddle_of[cell]) <= self.list[self.puddle_of[cell] as usize].holes
            })
    }

    fn demand(&self, needed: &[usize], number: u16) -> usize {
        needed.iter().filter(|&&cell| self.puddle_of[cell] == number).count()
    }

    /// Moves `holes` onto `needed`. The spare holes of the puddles concerned take the cells from a rank on
    /// that `turn` picks, which matters if the puddle is about to split. Says whether there was such a choice.
    pub fn drain(&self, needed: &[usize], turn: usize, holes: &mut Cells) -> bool {
        let mut has_choice = false;
        for (number, puddle) in (0..).zip(&self.list) {
            let demand = self.demand(needed, number);
            if demand > 0 {
                let cells = &self.cells[puddle.cells.clone()];
                for &cell in cells {
                    holes.set(cell as usize, false);
                }
                let (early, late) = cells.split_at(turn % cells.len());
                let others =
                    late.iter().chain(early).map(|&cell| cell as usize).filter(|cell| !needed.contains(cell));
                others.take(puddle.holes - demand).for_each(|cell| holes.set(cell, true));
                has_choice |= demand < puddle.holes && puddle.holes < cells.len();
            }
        }
        for &cell in needed {
            holes.set(cell, true);
        }
        has_choice
    }

    /// Appends the steps of single cells that take the holes from `holes` to `wanted`.
    pub fn pour(
        &self,
        atlas: &Atlas,
        solid: &Cells,
        holes: &mut Cells,
        wanted: &Cells,
        steps: &mut Vec<Shift>,
    ) {
        let Some(liquid) = liquid_class(atlas) else { return };
        let single_at = |cell: usize| {
            atlas.find(liquid, atlas.floor[cell]).expect("a single can reach all of its puddle")
        };
        for target in wanted.iter() {
            if holes.contains(target) {
                continue;
            }
            let (mut reached, mut source, mut done) = (vec![target], vec![usize::MAX; self.ranks.len()], 0);
            while !holes.contains(reached[done]) || wanted.contains(reached[done]) {
                for next in self.neighbours[reached[done]].map(usize::from) {
                    if source[next] == usize::MAX && next != target && !solid.contains(next) {
                        source[next] = reached[done];
                        reached.push(next);
                    }
                }
                done += 1;
            }
            // Each single on the way moves up to where the one before it stood.
            let way: Vec<_> =
                std::iter::successors(Some(reached[done]), |&cell| (cell != target).then(|| source[cell]))
                    .collect();
            let mut vacant = 0;
            for index in (1..way.len()).filter(|&index| !holes.contains(way[index])) {
                steps.extend(
                    (vacant..index)
                        .rev()
                        .map(|at| Shift { from: single_at(way[at + 1]), to: single_at(way[at]) }),
                );
                vacant = index;
            }
            holes.set(way[0], false);
            holes.set(target, true);
        }
    }
}

/// The class of single cells that move freely and have no place to reach.
pub fn liquid_class(atlas: &Atlas) -> Option<usize> {
    let mut singles =
        atlas.puzzle.pieces().iter().filter(|piece| piece.cells().len() == 1 && !piece.passes_gates());
    singles.find(|piece| Direction::ALL.iter().all(|&way| piece.axis().allows(way))).map(Piece::class)
}
