//! A pack: a level for each of some evenly spread lengths, and no two that are twins.

use std::ops::RangeInclusive;

use slidebox_core::{Cell, Puzzle};

use super::{Level, LevelRequest};

/// The cells of each piece, ascending.
type Layout = Vec<Vec<Cell>>;

impl LevelRequest {
    /// For each level of a pack, the lengths that it may have.
    fn slots(&self) -> impl Iterator<Item = RangeInclusive<usize>> + use<> {
        let (least, most) = self.lengths.clone().map_or((1, 0), RangeInclusive::into_inner);
        let least = least.max(1);
        let span = most.saturating_add(1).saturating_sub(least) as u128;
        let count = self.count.get();
        let start = move |slot: usize| least + (slot as u128 * span / count as u128) as usize;
        (0..count)
            .filter(move |_| span > 0)
            .map(move |slot| start(slot)..=start(slot).max(start(slot + 1) - 1))
    }

    /// The lengths for which a pack with levels of these ascending lengths lacks some, each with how many.
    #[doc(hidden)]
    pub fn unfilled(&self, lengths: &[usize]) -> Vec<(RangeInclusive<usize>, usize)> {
        let mut lengths = lengths.iter().peekable();
        let mut unfilled = Vec::<(RangeInclusive<usize>, usize)>::new();
        for slot in self.slots().filter(|slot| lengths.next_if(|length| slot.contains(length)).is_none()) {
            match unfilled.last_mut().filter(|(last, _)| *slot.start() <= last.end() + 1) {
                Some((last, count)) => {
                    *last = *last.start()..=*slot.end();
                    *count += 1;
                }
                None => unfilled.push((slot, 1)),
            }
        }
        unfilled
    }
}

/// Which levels of a lacking length a pack takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Admission {
    NoTwin,
    /// Also the twin of just one level, of other lengths, which then leaves. So the pack never shrinks.
    DisplacingOne,
}

pub struct Pack {
    /// Ascending.
    pub open: Vec<RangeInclusive<usize>>,
    members: Vec<Member>,
}

struct Member {
    level: Level,
    slot: RangeInclusive<usize>,
    /// Its own, turned and reflected in every way.
    layouts: Vec<Layout>,
}

impl Pack {
    /// About the memory for each level of a puzzle like this one.
    pub fn bytes_per_level(puzzle: &Puzzle) -> usize {
        150 * puzzle.cells().count() + 600 * puzzle.pieces().len()
    }

    pub fn new(request: &LevelRequest) -> Self {
        Self { open: request.slots().collect(), members: Vec::new() }
    }

    /// Whether it would take this level, of this length.
    pub fn wants(&self, puzzle: &Puzzle, length: usize, admission: Admission) -> bool {
        if !self.open.iter().any(|slot| slot.contains(&length)) {
            return false;
        }
        let mut twins = self.twins(puzzle);
        twins.next().is_none_or(|twin| {
            admission == Admission::DisplacingOne
                && !self.members[twin].slot.contains(&length)
                && twins.next().is_none()
        })
    }

    /// Takes the level if it is wanted, and says whether it did.
    pub fn offer(&mut self, level: Level, admission: Admission) -> bool {
        let slot = self.open.iter().position(|slot| slot.contains(&level.length));
        let Some(slot) = slot.filter(|_| self.wants(&level.puzzle, level.length, admission)) else {
            return false;
        };
        let slot = self.open.remove(slot);
        let twin = self.twins(&level.puzzle).next();
        if let Some(twin) = twin {
            self.open.push(self.members.remove(twin).slot);
            self.open.sort_by_key(|slot| *slot.start());
        }
        let images = if level.puzzle.rows() == level.puzzle.cols() { 8 } else { 4 };
        let layouts = (0..images).map(|image| layout(&level.puzzle, [1, 2, 4].map(|bit| image & bit != 0)));
        self.members.push(Member { layouts: layouts.collect(), level, slot });
        true
    }

    /// The places of the members that are its twins.
    fn twins(&self, puzzle: &Puzzle) -> impl Iterator<Item = usize> + use<'_> {
        let own = layout(puzzle, [false; 3]);
        (0..self.members.len())
            .filter(move |&place| self.members[place].layouts.iter().any(|other| are_twins(&own, other)))
    }

    /// The shortest first.
    pub fn into_levels(mut self) -> Vec<Level> {
        self.members.sort_by_key(|member| member.level.length);
        self.members.into_iter().map(|member| member.level).collect()
    }
}

fn layout(puzzle: &Puzzle, image: [bool; 3]) -> Layout {
    let cells = |cells: &[Cell]| {
        let mut cells: Vec<_> = cells.iter().map(|&cell| image_of(puzzle, cell, image)).collect();
        cells.sort_unstable();
        cells
    };
    let mut layout: Layout = puzzle.pieces().iter().map(|piece| cells(piece.cells())).collect();
    layout.sort_unstable();
    layout
}

/// Where a cell is once the board is flipped and then transposed, as far as each is asked for.
pub fn image_of(
    puzzle: &Puzzle,
    Cell { row, col }: Cell,
    [flips_rows, flips_cols, transposes]: [bool; 3],
) -> Cell {
    let row = if flips_rows { puzzle.rows() - 1 - row } else { row };
    let col = if flips_cols { puzzle.cols() - 1 - col } else { col };
    if transposes { Cell::new(col, row) } else { Cell::new(row, col) }
}

/// Whether the one with more pieces has under a third of them where the other has no such piece.
fn are_twins(one: &Layout, other: &Layout) -> bool {
    let shared = one.iter().filter(|piece| other.binary_search(piece).is_ok()).count();
    let most = one.len().max(other.len());
    3 * (most - shared) < most
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(count: usize, lengths: RangeInclusive<usize>) -> LevelRequest {
        LevelRequest {
            count: count.try_into().unwrap(),
            lengths: Some(lengths),
            pack: true,
            ..LevelRequest::default()
        }
    }

    #[test]
    fn slots_are_spread_evenly_whether_levels_or_lengths_are_more() {
        assert_eq!(request(3, 10..=19).slots().collect::<Vec<_>>(), [10..=12, 13..=15, 16..=19]);
        assert_eq!(request(4, 5..=6).slots().collect::<Vec<_>>(), [5..=5, 5..=5, 6..=6, 6..=6]);
    }

    #[test]
    fn the_lengths_that_lack_levels_are_joined_into_stretches() {
        assert_eq!(request(10, 1..=5).unfilled(&[1, 2, 2, 3, 3, 4]), [(1..=1, 1), (4..=5, 3)]);
    }
}
