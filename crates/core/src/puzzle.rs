//! The validated puzzle that every format yields and every search reads.

use std::num::NonZeroUsize;

use crate::{Cell, Direction, Door, Metric, Piece, Terrain};

/// A board, its pieces, and what it takes to solve it. Every value obeys the rules.
///
/// `Display` writes the native format, which [`Puzzle::parse`] reads back as an equal puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub(crate) name: Option<String>,
    pub(crate) source: Option<String>,
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    pub(crate) terrain: Vec<Terrain>,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) doors: Vec<Door>,
    pub(crate) objective: Option<Objective>,
    pub(crate) metric: Metric,
    pub(crate) max_slide: Option<NonZeroUsize>,
    /// With `alike`, what the classes were derived from; kept so that a board is written as it was given.
    pub(crate) match_shape: bool,
    pub(crate) alike: Vec<Vec<String>>,
}

/// What solves a puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// Any one of these goals is met, by meeting all its targets at once. There is at least one goal, and each has at
    /// least one target, in the order of their pieces.
    AnyGoal(Vec<Vec<Target>>),
    /// The hero steps into an exit with a clear way out.
    Exit {
        /// An index into [`Puzzle::pieces`]. The hero is alone in its class.
        hero: usize,
    },
    /// Every piece that one of [`Puzzle::doors`] names leaves, as a hero would and in any order. There is at least one.
    Doors,
}

/// A place that a piece, or any other of its class, must reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Target {
    /// An index into [`Puzzle::pieces`].
    pub piece: usize,
    /// Where the anchor must stand.
    pub anchor: Cell,
}

impl Puzzle {
    /// The title, free of control characters.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The credit, free of control characters.
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// The grid's height.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The grid's width.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Every cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let cols = self.cols;
        (0..self.rows * cols).map(move |index| Cell::new(index / cols, index % cols))
    }

    /// What `cell` is made of. Everything off the grid is wall.
    pub fn terrain(&self, cell: Cell) -> Terrain {
        self.index(cell).map_or(Terrain::Wall, |index| self.terrain[index])
    }

    /// The next cell in `direction`, or `None` off the grid.
    pub fn neighbour(&self, cell: Cell, direction: Direction) -> Option<Cell> {
        let Cell { row, col } = cell;
        let next = match direction {
            Direction::Up => Cell::new(row.checked_sub(1)?, col),
            Direction::Down => Cell::new(row.checked_add(1)?, col),
            Direction::Left => Cell::new(row, col.checked_sub(1)?),
            Direction::Right => Cell::new(row, col.checked_add(1)?),
        };
        self.index(next).map(|_| next)
    }

    /// The pieces, in reading order of their anchors. Never empty.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The index of the piece called `label`.
    pub fn piece_index(&self, label: &str) -> Option<usize> {
        self.pieces.iter().position(|piece| piece.label == label)
    }

    /// What counts as one move.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// The most cells that one slide may cover. It matters only in [`Metric::Slides`].
    pub fn max_slide(&self) -> Option<usize> {
        self.max_slide.map(NonZeroUsize::get)
    }

    /// What solves the puzzle. Without an objective it can only be counted.
    pub fn objective(&self) -> Option<&Objective> {
        self.objective.as_ref()
    }

    /// The targets of each goal, any one of which solves the puzzle; none if pieces must leave, or it has no objective.
    pub fn goals(&self) -> &[Vec<Target>] {
        match &self.objective {
            Some(Objective::AnyGoal(goals)) => goals,
            _ => &[],
        }
    }

    /// The index of the hero, if the objective is an exit.
    pub fn hero(&self) -> Option<usize> {
        match self.objective {
            Some(Objective::Exit { hero }) => Some(hero),
            _ => None,
        }
    }

    /// The doors, in the order of their marks. The exit of a hero is one door, for that piece.
    pub fn doors(&self) -> &[Door] {
        &self.doors
    }

    /// The doors that the piece with this index may leave by.
    pub fn doors_of(&self, piece: usize) -> impl Iterator<Item = &Door> {
        self.doors.iter().filter(move |door| door.pieces.binary_search(&piece).is_ok())
    }

    /// The door that `cell` is part of.
    #[doc(hidden)]
    pub fn door_at(&self, cell: Cell) -> Option<&Door> {
        let doors = if self.terrain(cell) == Terrain::Exit { &self.doors[..] } else { &[] };
        doors.iter().find(|door| door.cells.binary_search(&cell).is_ok())
    }

    /// Whether the objective is [`Objective::Doors`].
    #[doc(hidden)]
    pub fn has_doors(&self) -> bool {
        self.objective == Some(Objective::Doors)
    }

    /// The indices of the pieces that must leave, ascending.
    #[doc(hidden)]
    pub fn leavers(&self) -> impl Iterator<Item = usize> {
        (0..self.pieces.len()).filter(|&piece| self.doors_of(piece).next().is_some())
    }

    /// Whether the piece with this index leaves the board at `cell`.
    pub(crate) fn lets_out(&self, cell: Cell, piece: usize) -> bool {
        self.door_at(cell).is_some_and(|door| door.pieces.binary_search(&piece).is_ok())
    }

    /// The indices of the pieces that a goal or a door names, some perhaps twice.
    #[doc(hidden)]
    pub fn named_pieces(&self) -> impl Iterator<Item = usize> {
        self.goals().iter().flatten().map(|target| target.piece).chain(self.leavers())
    }

    /// Whether goals match by shape, and the groups that were said to be alike. It serves the page's editor.
    #[doc(hidden)]
    pub fn likeness(&self) -> (bool, &[Vec<String>]) {
        (self.match_shape, &self.alike)
    }

    /// The same puzzle in another metric.
    #[must_use]
    pub fn with_metric(self, metric: Metric) -> Self {
        Self { metric, ..self }
    }

    /// The same puzzle with another cap on slides.
    #[must_use]
    pub fn with_max_slide(self, max_slide: Option<NonZeroUsize>) -> Self {
        Self { max_slide, ..self }
    }

    /// Where `cell` comes in reading order, or `None` off the grid.
    pub(crate) fn index(&self, cell: Cell) -> Option<usize> {
        (cell.row < self.rows && cell.col < self.cols).then(|| cell.row * self.cols + cell.col)
    }

    /// The cells of a piece at an anchor that is known to be on the grid.
    pub(crate) fn footprint(&self, piece: usize, anchor: Cell) -> impl Iterator<Item = Cell> {
        let piece = &self.pieces[piece];
        let moved = move |cell: &Cell| cell.shifted(piece.anchor(), anchor);
        piece.cells.iter().map(move |cell| moved(cell).expect("the anchor was checked against this puzzle"))
    }
}
