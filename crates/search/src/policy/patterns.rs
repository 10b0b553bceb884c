//! Chooses which pieces each database keeps: pattern selection.

use std::cmp::Reverse;
use std::mem::swap;
use std::sync::Arc;

use hashbrown::HashMap;
use slidebox_core::Cell;
use slidebox_core::engine::{Reach, Space};

use crate::heuristic::arrangements::{estimate_all, estimate_finished};
use crate::heuristic::{Occupancy, Pattern, Ranking, canonical_order, zero_aware};

/// An entry takes about this many times the time and the memory, unless ranks are compact and dense layers apply.
pub const SPARSE_ENTRY_COST: u64 = 16;
/// A search from the goal needs room to go at least a few layers deep.
const ROOM_PER_SEED: f64 = 256.0;
/// With more aimed classes than this, no proof is in reach, and better groups would not repay their search.
const MOST_TO_TIGHTEN: usize = 36;

pub struct PatternSelector {
    space: Space,
    /// The classes in an order that puzzles of one kind share.
    order: Vec<usize>,
    // A class and its mirror image join a pattern together, so that a position and its image, which may share a
    // key, have the same h-value. The lists below name only the first of each pair.
    /// The classes that the goal or the exit is about, with a cell that they are bound for.
    aimed: Vec<(usize, Cell)>,
    /// The rest, the largest pieces first: those obstruct the most for the room that they take in a database.
    obstacles: Vec<usize>,
    sizes: HashMap<Vec<usize>, f64>,
}

impl PatternSelector {
    pub fn new(space: &Space) -> Self {
        let board = space.board();
        let order = canonical_order(space.board());
        let mut aimed: Vec<_> =
            board.targets().iter().map(|&id| (board[id].class, board[id].anchor)).collect();
        aimed.dedup_by_key(|&mut (class, _)| class);
        // Groups are gathered in this order. The last is the smallest, and does least harm beside the goal's holes.
        aimed.sort_by_key(|&(_, cell)| Reverse(cell));
        if aimed.first().is_some_and(|(_, cell)| board.floor.last() != Some(cell)) {
            aimed.reverse();
        }
        let is_obstacle =
            |&class: &usize| aimed.iter().all(|&(other, _)| other != class) && class <= space.partner(class);
        let obstacles = order.iter().copied().filter(is_obstacle).collect();
        aimed.retain(|&(class, _)| class <= space.partner(class));
        Self { space: space.clone(), order, aimed, obstacles, sizes: HashMap::new() }
    }

    pub fn uses_symmetry(&self) -> bool {
        self.space.uses_symmetry()
    }

    /// Whether the goal is about most of the classes.
    pub fn is_mostly_aimed(&self) -> bool {
        self.aimed.len() > self.obstacles.len()
    }

    /// Disjoint patterns, with about `entries` positions in all.
    pub fn additive(&mut self, entries: u64) -> Vec<Pattern> {
        let mut groups = self.group_aimed(entries as f64);
        // Several databases must share the allowance.
        let room = entries as f64 / groups.len().clamp(1, 4) as f64;
        if groups.len() > 1 {
            groups = self.group_aimed(room);
            self.tighten(&mut groups);
        }
        for obstacle in self.obstacles.clone() {
            groups.iter_mut().any(|group| self.try_add(group, obstacle, room));
        }
        groups
            .into_iter()
            .map(|classes| Pattern { capacity: (2.0 * self.size(&classes)) as u64 + 64, classes })
            .collect()
    }

    /// The aimed classes with the obstacles added one by one, for as long as that leaves some out and can be ranked.
    /// Each comes with about how many arrangements it has.
    pub fn chain(&mut self) -> Vec<(Vec<usize>, f64)> {
        let aimed: Vec<_> = self.aimed.iter().map(|&(class, _)| class).collect();
        let mut chain = Vec::new();
        for count in 0..self.obstacles.len() {
            let classes = self.with_partners(&[&aimed[..], &self.obstacles[..count]].concat());
            if Ranking::new(&self.space, &classes).is_none() {
                break;
            }
            chain.push((classes.clone(), self.size(&classes)));
        }
        chain
    }

    /// The largest pattern for an occupancy database of about `entries` positions. It has all the aimed classes.
    pub fn occupancy(&mut self, entries: u64) -> Option<Pattern> {
        let aimed: Vec<_> = self.aimed.iter().map(|&(class, _)| class).collect();
        let mut classes = self.try_occupancy(&aimed, entries)?;
        for obstacle in self.obstacles.clone() {
            classes = self.try_occupancy(&[&classes[..], &[obstacle]].concat(), entries).unwrap_or(classes);
        }
        Some(Pattern { classes, capacity: 2 * entries })
    }

    fn try_occupancy(&mut self, classes: &[usize], entries: u64) -> Option<Vec<usize>> {
        let classes = self.with_partners(classes);
        let room = entries as f64 / Occupancy::new(self.space.board(), &classes)?.hole_arrangements();
        (room >= 1.0 && self.size(&classes) <= room).then_some(classes)
    }

    /// The classes and their mirror images, the largest pieces first.
    fn with_partners(&self, classes: &[usize]) -> Vec<usize> {
        let is_in = |class: &usize| classes.contains(class) || classes.contains(&self.space.partner(*class));
        self.order.iter().copied().filter(is_in).collect()
    }

    /// Gathers the aimed classes into groups whose targets lie close together, and so get in each other's way.
    fn group_aimed(&mut self, room: f64) -> Vec<Vec<usize>> {
        let mut rest = self.aimed.clone();
        let mut groups = Vec::new();
        while !rest.is_empty() {
            let mut group = Vec::new();
            let mut cells = Vec::<Cell>::new();
            let mut left_out = Vec::new();
            while let Some(nearest) = (0..rest.len()).min_by_key(|&index| remoteness(&cells, rest[index].1)) {
                let (class, cell) = rest.remove(nearest);
                if self.try_add(&mut group, class, room) {
                    cells.push(cell);
                } else if !group.is_empty() {
                    left_out.push((class, cell));
                    // On a board of many pieces, trying them all would cost more than the databases.
                    if left_out.len() == 3 {
                        break;
                    }
                }
            }
            rest.append(&mut left_out);
            rest.sort_by_key(|target| self.aimed.iter().position(|other| other == target));
            groups.extend(Some(group).filter(|group| !group.is_empty()));
        }
        groups
    }

    /// The last groups to be gathered get what is left, from all over the board. This swaps pieces of one shape
    /// between groups for as long as that brings the targets of each closer together.
    fn tighten(&self, groups: &mut [Vec<usize>]) {
        let space = &self.space;
        let targets = self.aimed.iter().copied().collect::<HashMap<_, _>>();
        let size = |class: usize| {
            let it = &space.board().classes[class];
            (space.partner(class) == class).then(|| (it.pieces, it.area, it.placements().len()))
        };
        let spread = |group: &[usize]| -> usize {
            let cells: Vec<_> = group.iter().filter_map(|class| targets.get(class).copied()).collect();
            cells.iter().map(|&cell| remoteness(&cells, cell)).sum()
        };
        let places: Vec<_> = (0..groups.len())
            .flat_map(|group| (0..groups[group].len()).map(move |nth| (group, nth)))
            .collect();
        let mut try_swap = |(a, nth_a): (usize, usize), (b, nth_b): (usize, usize)| {
            let Ok([a, b]) = groups.get_disjoint_mut([a, b]) else { return false };
            if size(a[nth_a]).is_none() || size(a[nth_a]) != size(b[nth_b]) {
                return false;
            }
            let before = spread(a) + spread(b);
            swap(&mut a[nth_a], &mut b[nth_b]);
            let is_closer = spread(a) + spread(b) < before;
            if !is_closer {
                swap(&mut a[nth_a], &mut b[nth_b]);
            }
            is_closer
        };
        while places.len() <= MOST_TO_TIGHTEN
            && places.iter().any(|&a| places.iter().any(|&b| a < b && try_swap(a, b)))
        {}
        for group in groups {
            *group = self.with_partners(group);
        }
    }

    /// Where the goal fixes most pieces, the whole puzzle can be searched from that end too. Zero-aware databases
    /// leave that nothing to add.
    pub fn perimeter(&self, entries: u64) -> Option<Pattern> {
        let classes = self.order.clone();
        let capacity = entries / SPARSE_ENTRY_COST / 2;
        let is_pinned = 2 * self.aimed.len() >= classes.len()
            && zero_aware::cost(self.space.board(), &classes[..1]).is_none()
            && Ranking::new(&self.space, &classes).is_some()
            && estimate_finished(self.space.board(), &classes) * ROOM_PER_SEED <= capacity as f64;
        is_pinned.then_some(Pattern { classes, capacity })
    }

    fn try_add(&mut self, group: &mut Vec<usize>, class: usize, room: f64) -> bool {
        let larger = self.with_partners(&[group, &[class][..]].concat());
        let board = &Arc::clone(self.space.board());
        let fits = match zero_aware::cost(board, &larger) {
            Some(cost) => cost as f64 <= room,
            None => Ranking::new(&self.space, &larger).is_some_and(|Ranking { range, .. }| {
                let is_cheap = board.reach != Reach::Anywhere && board.floor.len() <= 64;
                is_cheap && range as f64 <= room || self.size(&larger) * SPARSE_ENTRY_COST as f64 <= room
            }),
        };
        if fits {
            *group = larger;
        }
        fits
    }

    /// The start is one arrangement. If no sample finds any, the board is too tight to estimate.
    fn size(&mut self, classes: &[usize]) -> f64 {
        let estimate = || {
            Some(estimate_all(self.space.board(), classes))
                .filter(|&size| size > 0.0)
                .unwrap_or(f64::INFINITY)
        };
        *self.sizes.entry(classes.to_vec()).or_insert_with(estimate)
    }
}

fn remoteness(cells: &[Cell], cell: Cell) -> usize {
    cells.iter().map(|other| other.row.abs_diff(cell.row) + other.col.abs_diff(cell.col)).sum()
}
