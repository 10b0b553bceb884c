//! Chooses which pieces each database keeps: pattern selection.

use std::cmp::Reverse;
use std::sync::Arc;

use hashbrown::HashMap;
use slidebox_core::Cell;
use slidebox_core::engine::{Board, Key, Space};

use super::arrangements::{estimate_all, estimate_finished};
use super::occupancy::Occupancy;

/// A database's keys are one word, with a value to spare.
const MOST_KEY_BITS: u32 = 63;
/// A search from the goal needs room to go at least a few layers deep.
const ROOM_PER_SEED: f64 = 256.0;

/// What a pattern database is of.
#[derive(Clone, PartialEq, Eq)]
pub struct Pattern {
    /// The classes that stay on the board, the largest pieces first.
    pub classes: Vec<usize>,
    /// The most positions that it may hold. Those farther from the goal share one h-value.
    pub capacity: u64,
}

pub struct PatternSelector {
    board: Arc<Board>,
    key_bits: Vec<u32>,
    /// A class and its mirror image join a pattern together, so that a position and its image, which may
    /// share a key, have the same h-value. The lists below name only the first of each pair.
    partners: Vec<usize>,
    /// The classes that the goal or the exit is about, with a cell that they are bound for.
    aimed: Vec<(usize, Cell)>,
    /// The rest, the largest pieces first: those obstruct the most for the room that they take in a database.
    obstacles: Vec<usize>,
    sizes: HashMap<Vec<usize>, f64>,
}

impl PatternSelector {
    pub fn new<K: Key>(space: &Space<K>) -> Self {
        let board = Arc::clone(space.board());
        let mut aimed: Vec<_> =
            board.targets().iter().map(|&id| (board[id].class, board[id].anchor)).collect();
        aimed.dedup_by_key(|&mut (class, _)| class);
        aimed.sort_by_key(|&(_, cell)| Reverse(cell));
        let classes = 0..board.classes.len();
        let mut obstacles: Vec<_> =
            classes.clone().filter(|class| aimed.iter().all(|(other, _)| other != class)).collect();
        obstacles.sort_by_key(|&class| Reverse(board.classes[class].area));
        let partners: Vec<_> = classes.clone().map(|class| space.partner(class)).collect();
        aimed.retain(|&(class, _)| class <= partners[class]);
        obstacles.retain(|&class| class <= partners[class]);
        let key_bits = classes.map(|class| space.class_bits(class).len() as u32).collect();
        Self { board, key_bits, partners, aimed, obstacles, sizes: HashMap::new() }
    }

    /// Sets of disjoint patterns, with about `entries` positions in all.
    pub fn sums(&mut self, entries: u64) -> Vec<Vec<Pattern>> {
        let mut groups = self.group_aimed(entries as f64);
        // Several databases must share the allowance.
        let room = entries as f64 / groups.len().clamp(1, 4) as f64;
        if groups.len() > 1 {
            groups = self.group_aimed(room);
        }
        for obstacle in self.obstacles.clone() {
            groups.iter_mut().any(|group| self.try_add(group, obstacle, room));
        }
        let sum = groups
            .into_iter()
            .map(|classes| Pattern { capacity: (2.0 * self.size(&classes)) as u64 + 64, classes });
        let mut plan = vec![sum.collect::<Vec<_>>()];
        plan.extend(self.perimeter(entries).map(|pattern| vec![pattern]));
        plan.retain(|sum| !sum.is_empty());
        plan
    }

    /// The largest pattern for an occupancy database of about `entries` positions. It has all the aimed classes.
    pub fn occupancy(&mut self, entries: u64) -> Option<(Vec<usize>, Occupancy)> {
        let aimed: Vec<_> = self.aimed.iter().map(|&(class, _)| class).collect();
        let mut best = self.try_occupancy(&aimed, entries)?;
        for obstacle in self.obstacles.clone() {
            best = self.try_occupancy(&[&best.0[..], &[obstacle]].concat(), entries).unwrap_or(best);
        }
        Some(best)
    }

    fn try_occupancy(&mut self, classes: &[usize], entries: u64) -> Option<(Vec<usize>, Occupancy)> {
        let classes = self.with_partners(classes);
        let abstraction = Occupancy::new(&self.board, &classes)?;
        let room = entries as f64 / abstraction.hole_arrangements();
        (room >= 1.0 && self.size(&classes) <= room).then_some((classes, abstraction))
    }

    /// The classes and their mirror images, the largest pieces first.
    fn with_partners(&self, classes: &[usize]) -> Vec<usize> {
        let mut all: Vec<_> = classes.iter().flat_map(|&class| [class, self.partners[class]]).collect();
        all.sort_by_key(|&class| (Reverse(self.board.classes[class].area), class));
        all.dedup();
        all
    }

    /// Gathers the aimed classes into groups whose targets lie close together, and so get in each other's way.
    fn group_aimed(&mut self, room: f64) -> Vec<Vec<usize>> {
        let (mut rest, mut groups) = (self.aimed.clone(), Vec::new());
        while !rest.is_empty() {
            let (mut group, mut cells, mut left_out) = (Vec::new(), Vec::<Cell>::new(), Vec::new());
            let remoteness = |cells: &[Cell], cell: Cell| -> usize {
                cells.iter().map(|other| other.row.abs_diff(cell.row) + other.col.abs_diff(cell.col)).sum()
            };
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
            rest.sort_by_key(|&(_, cell)| Reverse(cell));
            groups.extend(Some(group).filter(|group| !group.is_empty()));
        }
        groups
    }

    /// Where the goal fixes most pieces, the whole puzzle can be searched from that end too.
    fn perimeter(&self, entries: u64) -> Option<Pattern> {
        let mut classes: Vec<_> = (0..self.key_bits.len()).collect();
        classes.sort_by_key(|&class| Reverse(self.board.classes[class].area));
        let is_narrow = self.key_bits.iter().sum::<u32>() <= MOST_KEY_BITS;
        let is_pinned = || {
            2 * self.aimed.len() >= classes.len()
                && estimate_finished(&self.board, &classes) * ROOM_PER_SEED <= entries as f64
        };
        (is_narrow && is_pinned()).then_some(Pattern { classes, capacity: entries })
    }

    fn try_add(&mut self, group: &mut Vec<usize>, class: usize, room: f64) -> bool {
        let larger = self.with_partners(&[group, &[class][..]].concat());
        let bits: u32 = larger.iter().map(|&class| self.key_bits[class]).sum();
        let fits = bits <= MOST_KEY_BITS && self.size(&larger) <= room;
        if fits {
            *group = larger;
        }
        fits
    }

    /// The start is one arrangement. If no sample finds any, the board is too tight to estimate.
    fn size(&mut self, classes: &[usize]) -> f64 {
        let estimate =
            || Some(estimate_all(&self.board, classes)).filter(|&size| size > 0.0).unwrap_or(f64::INFINITY);
        *self.sizes.entry(classes.to_vec()).or_insert_with(estimate)
    }
}
