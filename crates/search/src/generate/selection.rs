//! Chooses which levels to give out: distinct ones, as they come or the hardest at the end.

use std::ops::ControlFlow;

use hashbrown::HashSet;
use slidebox_bfs::Halting;
use slidebox_bfs::runtime::{Budget, Lease};
use slidebox_core::{Axis, Cell, Piece, Puzzle};

use super::mutation::turned;
use super::pack::image_of;
use super::{Level, LevelRequest, hardness};

pub type Receiver<'a> = &'a mut (dyn FnMut(Level) -> ControlFlow<()> + Send);

pub struct Selection<'a> {
    model: &'a Puzzle,
    request: &'a LevelRequest,
    receive: Receiver<'a>,
    seen: HashSet<Vec<u16>>,
    lease: Lease,
    /// Those that are given out at the end: the hardest so far, in descending order, or a pack.
    held: Vec<Level>,
    /// The levels that were given out or got into that list.
    pub accepted: usize,
    pub given: usize,
    /// Whether the request has been met, or its receiver wants no more.
    pub is_over: bool,
    /// Whether any new level will do, as it does unless the hardest are still being sought.
    pub gives_at_once: bool,
}

impl<'a> Selection<'a> {
    pub fn new(model: &'a Puzzle, request: &'a LevelRequest, memory: &Budget, receive: Receiver<'a>) -> Self {
        let lease = memory.charge(0);
        Self {
            model,
            request,
            receive,
            seen: HashSet::new(),
            lease,
            held: Vec::new(),
            accepted: 0,
            given: 0,
            is_over: false,
            gives_at_once: true,
        }
    }

    /// How many more levels it must be offered, if the request can be met before the time is up.
    pub fn lacking(&self) -> Option<usize> {
        self.gives_at_once.then(|| self.request.count.get() - self.given)
    }

    /// Breaks when no more are wanted.
    pub fn offer(&mut self, levels: Vec<Level>) -> Halting<ControlFlow<()>> {
        if self.gives_at_once {
            self.offer_in_turn(levels)
        } else {
            self.offer_if_hardest(levels).map(ControlFlow::Continue)
        }
    }

    /// Gives out the new ones at once.
    fn offer_in_turn(&mut self, levels: Vec<Level>) -> Halting<ControlFlow<()>> {
        for level in levels {
            if self.accept(&level, 0)? && self.give(level).is_break() {
                self.is_over = true;
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Keeps the new ones that are among the hardest so far.
    fn offer_if_hardest(&mut self, levels: Vec<Level>) -> Halting<()> {
        for level in levels {
            let own = hardness(&level.puzzle, level.length);
            let place = self.held.partition_point(|kept| hardness(&kept.puzzle, kept.length) >= own);
            let bytes = 20 * level.puzzle.cells().count() + 200 * level.puzzle.pieces().len();
            if place < self.request.count.get() && self.accept(&level, bytes)? {
                self.held.insert(place, level);
                self.held.truncate(self.request.count.get());
            }
        }
        Ok(())
    }

    pub fn hold(&mut self, levels: Vec<Level>) {
        self.held = levels;
    }

    /// Gives out those that it holds, and says whether the request has been met.
    pub fn finish(&mut self) -> bool {
        let _ = std::mem::take(&mut self.held).into_iter().try_for_each(|level| self.give(level));
        self.given == self.request.count.get()
    }

    fn accept(&mut self, level: &Level, bytes: usize) -> Halting<bool> {
        let form = canonical_form(&level.puzzle);
        let bytes = self.lease.bytes() as usize + bytes + size_of_val(&form[..]) + 96;
        let is_new = self.seen.insert(form);
        self.accepted += usize::from(is_new);
        if is_new { self.lease.resize(bytes).map(|()| true) } else { Ok(false) }
    }

    fn give(&mut self, level: Level) -> ControlFlow<()> {
        self.given += 1;
        let (name, seed) = (self.model.name(), self.request.seed);
        let builder = level.puzzle.to_builder().name(format!("Level {}", self.given));
        let builder = builder.source(format!("generated from {}, seed {seed}", name.unwrap_or("a board")));
        (self.receive)(Level { puzzle: builder.build().unwrap_or(level.puzzle), ..level })?;
        if self.given < self.request.count.get() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

/// The same for puzzles that differ only in their labels, or by a turn or a reflection.
fn canonical_form(puzzle: &Puzzle) -> Vec<u16> {
    (0..8).map(|image| describe(puzzle, [1, 2, 4].map(|bit| image & bit != 0))).min().unwrap_or_default()
}

fn describe(puzzle: &Puzzle, image @ [.., transposes]: [bool; 3]) -> Vec<u16> {
    let pieces = puzzle.pieces();
    let width = if transposes { puzzle.rows() } else { puzzle.cols() };
    let number = |&cell: &Cell| {
        let Cell { row, col } = image_of(puzzle, cell, image);
        (row * width + col) as u16
    };
    let region = |cells: &[Cell]| set(cells.iter().map(|cell| vec![number(cell)]));
    // A class is known by the first cell that its pieces cover.
    let classmates =
        |piece: &Piece| pieces.iter().filter(|other| other.class() == piece.class()).collect::<Vec<_>>();
    let class = |piece: &Piece| {
        classmates(piece).iter().flat_map(|other| other.cells()).map(number).min().unwrap_or(0)
    };
    let piece = |(index, piece): (usize, &Piece)| {
        let doors = set(puzzle.doors_of(index).map(|door| region(&door.cells)));
        let axis = if transposes { turned(piece.axis()) } else { piece.axis() };
        let axis = [Axis::Horizontal, Axis::Vertical].map(|lock| u16::from(axis == lock));
        [&[class(piece), piece.passes_gates().into()][..], &axis, &region(piece.cells()), &doors].concat()
    };
    let goal = |targets: &Vec<slidebox_core::Target>| {
        set(targets.iter().map(|target| {
            let piece = &pieces[target.piece];
            [vec![class(piece)], region(&piece.cells_at(target.anchor).unwrap_or_default())].concat()
        }))
    };
    let terrain =
        puzzle.cells().map(|cell| vec![number(&cell), puzzle.terrain(cell).symbol().as_bytes()[0].into()]);
    [
        vec![width as u16],
        set(terrain),
        set(pieces.iter().enumerate().map(piece)),
        set(puzzle.goals().iter().map(goal)),
    ]
    .concat()
}

/// The members in order, after their number, so that no two sets of one kind run together in the same way.
fn set(members: impl Iterator<Item = Vec<u16>>) -> Vec<u16> {
    let mut members: Vec<_> = members.collect();
    members.sort_unstable();
    [vec![members.len() as u16], members.concat()].concat()
}
