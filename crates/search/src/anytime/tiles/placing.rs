//! Solves tiles as people do: each is brought home in turn, around those that are already there.
//!
//! The last two of a line cannot be placed one after the other, so they are searched for together.

use pathfinding::directed::astar::astar;
use slidebox_core::engine::Shift;

use super::Tiles;

/// More than the five steps that it takes to move a tile by one cell, which keeps each search short.
const GREED: usize = 8;

impl Tiles {
    /// A solution in single steps, unless parity rules one out.
    pub fn place(&self) -> Option<Vec<Shift>> {
        self.place_lines(usize::MAX)
    }

    /// The steps that place the first `count` lines.
    pub(super) fn place_lines(&self, count: usize) -> Option<Vec<Shift>> {
        let Some((homes, blank)) = self.assign() else { return self.place_after_a_step(count) };
        let lines = self.lines(homes[blank]);
        let tiles = self.start.iter().copied().zip(homes).collect();
        let mut grid = Grid {
            rectangle: self,
            tiles,
            blank,
            is_locked: vec![false; self.start.len()],
            path: Vec::new(),
        };
        let (corner, edges) = lines.split_last()?;
        for line in edges.iter().take(count) {
            let (singly, pair) = line.split_at(line.len() - 2);
            for &cell in singly {
                grid.bring(&[cell])?;
                grid.is_locked[cell] = true;
            }
            grid.bring(&pair[..1])?;
            grid.bring(pair)?;
            grid.is_locked[pair[0]] = true;
            grid.is_locked[pair[1]] = true;
        }
        if count > edges.len() {
            let blank_home = grid.tiles[grid.blank].1;
            grid.bring(&corner.iter().copied().filter(|&cell| cell != blank_home).collect::<Vec<_>>())?;
        }
        Some(grid.path)
    }

    /// Two holes that start on different colours cannot trade roles, which may leave no even assignment. After any
    /// step they are on one colour.
    fn place_after_a_step(&self, count: usize) -> Option<Vec<Shift>> {
        let [hole, other] = self.holes().collect::<Vec<_>>()[..] else { return None };
        let beside = |&cell: &usize| cell != other && self.distance(cell, hole) == 1;
        let from = (0..self.start.len()).find(beside).filter(|_| self.distance(hole, other) % 2 == 1)?;
        let class = self.start[from]?;
        let mut start = self.start.clone();
        start.swap(from, hole);
        let step = Self::shift(self.start.len(), class, from, hole);
        let rest = Self { start, goal: self.goal.clone(), ..*self }.place_lines(count)?;
        Some([vec![step], rest].concat())
    }

    fn holes(&self) -> impl Iterator<Item = usize> {
        (0..self.start.len()).filter(|&cell| self.start[cell].is_none())
    }

    /// A home for what starts on each cell, and the hole that is to be the blank, such that parity allows it.
    /// Any other holes move as tiles.
    fn assign(&self) -> Option<(Vec<usize>, usize)> {
        let nearest = self.nearest_homes();
        // Two tiles can trade homes if the goal cannot tell.
        let is_spare = |cell: usize| self.goal[nearest[cell]].is_none();
        let pairs = (0..nearest.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let swaps = pairs.filter(|&(a, b)| self.start[a] == self.start[b] || is_spare(a) && is_spare(b));
        [(0, 0)].into_iter().chain(swaps).find_map(|(a, b)| {
            let mut homes = nearest.clone();
            homes.swap(a, b);
            let blank = self.holes().take(2).find(|&blank| self.is_even(&homes, blank))?;
            Some((homes, blank))
        })
    }

    fn nearest_homes(&self) -> Vec<usize> {
        let cells = || 0..self.start.len();
        let mut homes = vec![None; self.start.len()];
        let (aimed, spare): (Vec<_>, Vec<_>) = cells().partition(|&cell| self.goal[cell].is_some());
        for home in aimed.into_iter().chain(spare) {
            let suits = |&cell: &usize| {
                homes[cell].is_none() && self.goal[home].is_none_or(|it| self.start[cell] == Some(it))
            };
            let nearest = cells().filter(suits).min_by_key(|&cell| self.distance(cell, home));
            homes[nearest.expect("a goal asks only for tiles that there are")] = Some(home);
        }
        homes.into_iter().flatten().collect()
    }

    /// Whether the permutation and the blank's journey have one parity, as every step keeps them.
    fn is_even(&self, homes: &[usize], blank: usize) -> bool {
        let inversions = (0..homes.len()).flat_map(|a| (0..a).filter(move |&b| homes[b] > homes[a])).count();
        (inversions + self.distance(blank, homes[blank])).is_multiple_of(2)
    }
}

struct Grid<'a> {
    rectangle: &'a Tiles,
    /// By cell, the class and the home of what is there.
    tiles: Vec<(Option<usize>, usize)>,
    blank: usize,
    is_locked: Vec<bool>,
    path: Vec<Shift>,
}

impl Grid<'_> {
    /// Brings up to three tiles to these homes, by a search in which the other tiles are all alike.
    fn bring(&mut self, homes: &[usize]) -> Option<()> {
        let Tiles { cols, .. } = *self.rectangle;
        let distance = |from, to| self.rectangle.distance(from, to);
        let mut cells = [usize::MAX; 3];
        for (cell, &home) in cells.iter_mut().zip(homes) {
            *cell = self.tiles.iter().position(|tile| tile.1 == home)?;
        }
        let successors = |&(blank, cells): &(usize, [usize; 3])| {
            let is_open = |&to: &usize| self.is_locked.get(to) == Some(&false) && distance(blank, to) == 1;
            let beside = [blank.wrapping_sub(cols), blank + cols, blank.wrapping_sub(1), blank + 1];
            let swap = move |to| ((to, cells.map(|cell| if cell == to { blank } else { cell })), 1);
            beside.into_iter().filter(is_open).map(swap).collect::<Vec<_>>()
        };
        let estimate = |(blank, cells): &(usize, [usize; 3])| {
            let misplaced = || cells.iter().zip(homes).filter(|(cell, home)| cell != home);
            let approach = misplaced().map(|(&cell, _)| distance(*blank, cell)).min().unwrap_or(0);
            approach + GREED * misplaced().map(|(&cell, &home)| distance(cell, home)).sum::<usize>()
        };
        let (way, _) =
            astar(&(self.blank, cells), successors, estimate, |(_, cells)| cells.starts_with(homes))?;
        for (from, _) in way.into_iter().skip(1) {
            let step = |class| Tiles::shift(self.tiles.len(), class, from, self.blank);
            self.path.extend(self.tiles[from].0.map(step));
            self.tiles.swap(from, self.blank);
            self.blank = from;
        }
        Some(())
    }
}
