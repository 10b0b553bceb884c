//! Describing a puzzle part by part. Every format goes through here, so the rules are checked in one place.

mod doors;
mod error;
mod validate;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

pub use error::BuildError;
pub(crate) use validate::check_size;

use self::doors::DoorParts;
use crate::{Axis, Cell, Metric, Position, Puzzle, Target, Terrain};

/// The most cells that a board may have.
pub const MAX_CELLS: usize = 1024;

/// The most pieces that a board may have.
pub const MAX_PIECES: usize = 255;

/// The most goals that a board may have to choose from.
pub const MAX_GOALS: usize = 256;

/// An unchecked description of a puzzle. Parts may come in any order; [`build`](Self::build) checks them all.
///
/// ```
/// use slidebox_core::{Cell, Puzzle, Terrain};
///
/// let puzzle = Puzzle::builder(2, 4)
///     .piece("L", Cell::new(0, 0), &[".x", "xx"])
///     .piece("o", Cell::new(0, 0), &["x"])
///     .terrain(Cell::new(0, 2), Terrain::Gate)
///     .goal("L", Cell::new(0, 2))
///     .build()?;
/// assert_eq!(puzzle.to_string(), "metric: moves\n\nstart:\noL=.\nLL..\n\ngoal:\n...L\n..LL\n");
/// # Ok::<(), slidebox_core::BuildError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Builder {
    rows: usize,
    cols: usize,
    name: Option<String>,
    source: Option<String>,
    metric: Metric,
    max_slide: Option<NonZeroUsize>,
    terrain: Vec<(Cell, Terrain)>,
    pieces: Vec<(String, Vec<Cell>)>,
    goals: Vec<Goal>,
    hero: Option<String>,
    /// By mark.
    doors: BTreeMap<String, DoorParts>,
    locks: Vec<(String, Axis)>,
    match_shape: bool,
    alike: Vec<Vec<String>>,
}

type Goal = Vec<(String, Place)>;

/// Where a goal wants its piece.
#[derive(Clone, Debug)]
enum Place {
    Corner(Cell),
    Cells(Vec<Cell>),
}

impl Puzzle {
    /// Starts a puzzle on an empty floor of the given size.
    pub fn builder(rows: usize, cols: usize) -> Builder {
        Builder::new(rows, cols)
    }

    /// The same puzzle begun at `position`. Labels are kept, but indices and classes are numbered afresh.
    /// Pieces that have left are no part of it, but the last to leave, such as a hero, is put back where it left from.
    ///
    /// # Panics
    ///
    /// If `position` belongs to another puzzle.
    #[must_use]
    pub fn starting_from(&self, position: &Position) -> Self {
        Builder::resuming(self, position).build().expect("a position of a valid puzzle is a valid start")
    }

    /// A description of this puzzle, to be changed and built again.
    pub fn to_builder(&self) -> Builder {
        Builder::resuming(self, &self.start())
    }
}

impl Builder {
    pub(crate) fn new(rows: usize, cols: usize) -> Self {
        Self {
            rows,
            cols,
            name: None,
            source: None,
            metric: Metric::default(),
            max_slide: None,
            terrain: Vec::new(),
            pieces: Vec::new(),
            goals: Vec::new(),
            hero: None,
            doors: BTreeMap::new(),
            locks: Vec::new(),
            match_shape: false,
            alike: Vec::new(),
        }
    }

    /// Describes `puzzle` with its pieces standing as in `position`.
    pub(crate) fn resuming(puzzle: &Puzzle, position: &Position) -> Self {
        let label = |piece: usize| puzzle.pieces[piece].label.clone();
        let place =
            |it: &Target| (label(it.piece), Place::Cells(puzzle.footprint(it.piece, it.anchor).collect()));
        let staying = |piece: usize| {
            let cells = puzzle.footprint(piece, position.last_anchor(piece)?).collect();
            Some((label(piece), cells, puzzle.pieces[piece].axis))
        };
        let doors = puzzle.doors.iter().filter(|_| puzzle.has_doors());
        let terrain = |cell| match puzzle.terrain(cell) {
            Terrain::Exit if puzzle.has_doors() => Terrain::Wall,
            terrain => terrain,
        };
        let builder = Self {
            name: puzzle.name.clone(),
            source: puzzle.source.clone(),
            metric: puzzle.metric,
            max_slide: puzzle.max_slide,
            terrain: puzzle.cells().map(|cell| (cell, terrain(cell))).collect(),
            goals: puzzle.goals().iter().map(|targets| targets.iter().map(place).collect()).collect(),
            hero: puzzle.hero().map(label),
            match_shape: puzzle.match_shape,
            alike: puzzle.alike.clone(),
            ..Self::new(puzzle.rows, puzzle.cols)
        };
        let builder = builder.with_pieces((0..puzzle.pieces.len()).filter_map(staying));
        doors.fold(builder, |builder, door| {
            let pieces = door.pieces.iter().copied().filter(|&piece| position.last_anchor(piece).is_some());
            builder.door(&door.mark, door.cells.iter().copied(), pieces.map(label))
        })
    }

    /// Forgets the goal, or forgets the hero and walls up the exits and doors, so that another objective can be given.
    pub fn without_objective(mut self) -> Self {
        self.terrain
            .iter_mut()
            .filter(|(_, terrain)| *terrain == Terrain::Exit)
            .for_each(|(_, terrain)| *terrain = Terrain::Wall);
        let doors = std::mem::take(&mut self.doors).into_values();
        self.terrain.extend(doors.flat_map(|door| door.cells).map(|cell| (cell, Terrain::Wall)));
        Self { goals: Vec::new(), hero: None, ..self }
    }

    /// Replaces all the pieces with these labels, cells and locks, and with no doors. It serves the generator of levels.
    #[doc(hidden)]
    pub fn with_pieces(mut self, pieces: impl IntoIterator<Item = (String, Vec<Cell>, Axis)>) -> Self {
        (self.pieces, self.locks) =
            pieces.into_iter().map(|(label, cells, axis)| ((label.clone(), cells), (label, axis))).unzip();
        for door in self.doors.values_mut() {
            door.labels.clear();
        }
        for group in &mut self.alike {
            group.retain(|label| self.pieces.iter().any(|(own, _)| own == label));
        }
        self
    }

    /// Gives the puzzle a title.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Credits the puzzle's inventor or origin.
    pub fn source(mut self, source: impl Into<String>) -> Self {
        self.source = Some(source.into());
        self
    }

    /// Says what counts as one move.
    pub fn metric(mut self, metric: Metric) -> Self {
        self.metric = metric;
        self
    }

    /// Caps the length of a slide.
    pub fn max_slide(mut self, cells: NonZeroUsize) -> Self {
        self.max_slide = Some(cells);
        self
    }

    /// Makes `cell` a wall, a gate or an exit, or floor again.
    pub fn terrain(mut self, cell: Cell, terrain: Terrain) -> Self {
        self.terrain.push((cell, terrain));
        self
    }

    /// Places a piece drawn on a small grid of its own, whose top left lies at `corner`. In `shape`, a dot or
    /// a space is empty and any other character is part of the piece.
    pub fn piece(self, label: impl Into<String>, corner: Cell, shape: &[&str]) -> Self {
        let cells = shape.iter().enumerate().flat_map(|(row, marks)| {
            let filled = marks.chars().enumerate().filter(|(_, mark)| !matches!(mark, '.' | ' '));
            filled.map(move |(col, _)| {
                Cell::new(corner.row.saturating_add(row), corner.col.saturating_add(col))
            })
        });
        self.piece_on(label, cells)
    }

    /// Places a piece on exactly these cells.
    pub fn piece_on(mut self, label: impl Into<String>, cells: impl IntoIterator<Item = Cell>) -> Self {
        self.pieces.push((label.into(), in_reading_order(cells)));
        self
    }

    /// Requires a piece to end with the top left of its bounding box at `corner`.
    pub fn goal(self, label: impl Into<String>, corner: Cell) -> Self {
        self.require(label.into(), Place::Corner(corner))
    }

    /// Requires a piece to end on exactly these cells.
    pub fn goal_on(self, label: impl Into<String>, cells: impl IntoIterator<Item = Cell>) -> Self {
        self.require(label.into(), Place::Cells(in_reading_order(cells)))
    }

    /// Begins another goal, to which later requirements belong. Meeting any one goal solves the puzzle.
    ///
    /// ```
    /// use slidebox_core::{Cell, Puzzle};
    ///
    /// let row = Puzzle::builder(1, 3).piece("a", Cell::new(0, 1), &["x"]);
    /// let puzzle = row.goal("a", Cell::new(0, 0)).or().goal("a", Cell::new(0, 2)).build()?;
    /// assert!(puzzle.verify(&["a:R".parse()?])?.is_solved());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn or(mut self) -> Self {
        self.goals.push(Vec::new());
        self
    }

    fn require(mut self, label: String, place: Place) -> Self {
        let mut goal = self.goals.pop().unwrap_or_default();
        goal.push((label, place));
        self.goals.push(goal);
        self
    }

    /// Names the piece that must leave by an exit.
    pub fn hero(mut self, label: impl Into<String>) -> Self {
        self.hero = Some(label.into());
        self
    }

    /// Makes `cells` a door that the pieces with these `labels` must leave by. Calls with one `mark` add up.
    ///
    /// ```
    /// use slidebox_core::{Cell, Puzzle};
    ///
    /// let puzzle = Puzzle::builder(1, 4)
    ///     .piece("a", Cell::new(0, 1), &["x"])
    ///     .piece("b", Cell::new(0, 2), &["x"])
    ///     .door("1", [Cell::new(0, 0)], ["a", "b"])
    ///     .build()?;
    /// assert!(puzzle.verify(&["a:L".parse()?, "b:LL".parse()?])?.is_solved());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn door(
        mut self,
        mark: impl Into<String>,
        cells: impl IntoIterator<Item = Cell>,
        labels: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let door = self.doors.entry(mark.into()).or_default();
        door.cells.extend(cells);
        door.labels.extend(labels.into_iter().map(Into::into));
        self
    }

    /// Keeps a piece to one axis.
    pub fn lock(mut self, label: impl Into<String>, axis: Axis) -> Self {
        self.locks.push((label.into(), axis));
        self
    }

    /// Lets any piece of the right shape and axis stand in for a goal piece.
    pub fn match_shape(mut self) -> Self {
        self.match_shape = true;
        self
    }

    /// Makes a class of these pieces: they stand in for one another, and for no others.
    pub fn alike(mut self, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.alike.push(labels.into_iter().map(Into::into).collect());
        self
    }
}

fn in_reading_order(cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    let mut cells = Vec::from_iter(cells);
    cells.sort_unstable();
    cells.dedup();
    cells
}
