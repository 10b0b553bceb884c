//! Labelled positions, and the rules of movement applied cell by cell.
//!
//! This is the slow, plain reading of the rules. It shares nothing with the search's move generator, so each
//! checks the other.

use std::collections::{BTreeSet, VecDeque};
use std::iter::successors;

use smallvec::SmallVec;

use crate::text::printable;
use crate::{Axis, Cell, Direction, Metric, Move, Puzzle, Target, Terrain};

/// Where each piece of a puzzle stands. Swapping interchangeable pieces gives an unequal value: see
/// [`Self::canonical`].
///
/// Methods that take a [`Puzzle`] may panic unless it is the one whose [`start`](Puzzle::start) this came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    places: Vec<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Place {
    At(Cell),
    /// It was the last piece to leave, and left from this anchor.
    LastOut(Cell),
    Gone,
}

/// Why a move cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// No piece has this label.
    #[error("there is no piece `{}`", printable(.0))]
    UnknownPiece(String),
    /// The path has no steps.
    #[error("the path is empty")]
    EmptyPath,
    /// The path leaves the axis that the piece is locked to.
    #[error("the piece is locked to the {0} axis")]
    OffAxis(Axis),
    /// The piece would cross the edge.
    #[error("the edge of the board is in the way")]
    OffGrid,
    /// The piece would cover terrain that is closed to it.
    #[error("the {terrain} at {cell} is in the way")]
    Closed {
        /// What stops the piece.
        terrain: Terrain,
        /// Where it is.
        cell: Cell,
    },
    /// The piece with this label is in the way.
    #[error("piece `{0}` is in the way")]
    Blocked(String),
    /// The puzzle is already over.
    #[error("the puzzle is already solved, since all that must leave has left")]
    AfterExit,
    /// The piece with this label has left by a door.
    #[error("piece `{0}` has already left")]
    HasLeft(String),
    /// The door with this mark is for other pieces.
    #[error("door `{0}` is not for this piece")]
    WrongDoor(String),
}

impl Puzzle {
    /// The position before any move.
    pub fn start(&self) -> Position {
        Position::new(self.pieces.iter().map(|piece| Some(piece.anchor())))
    }
}

impl Position {
    /// A piece that has left has no anchor.
    pub(crate) fn new(anchors: impl Iterator<Item = Option<Cell>>) -> Self {
        Self { places: anchors.map(|anchor| anchor.map_or(Place::Gone, Place::At)).collect() }
    }

    /// The anchor of the piece with this index. The last piece to leave, such as a hero, keeps the anchor that it left
    /// from. That of any other that [has left](Self::has_left) has no meaning.
    pub fn anchor(&self, piece: usize) -> Cell {
        self.last_anchor(piece).unwrap_or(Cell::new(0, 0))
    }

    pub(crate) fn last_anchor(&self, piece: usize) -> Option<Cell> {
        match self.places[piece] {
            Place::At(anchor) | Place::LastOut(anchor) => Some(anchor),
            Place::Gone => None,
        }
    }

    /// Whether the piece with this index has left the board.
    pub fn has_left(&self, piece: usize) -> bool {
        !matches!(self.places[piece], Place::At(_))
    }

    /// Whether the hero has stepped into an exit, or every piece that has a door has left.
    fn is_over(&self) -> bool {
        self.places.iter().any(|place| matches!(place, Place::LastOut(_)))
    }

    /// For each piece, whether it has left and any anchor that it has. It serves Python's pickles.
    #[doc(hidden)]
    pub fn to_parts(&self) -> Vec<(bool, Option<(usize, usize)>)> {
        let part = |piece| (self.has_left(piece), self.last_anchor(piece).map(|cell| (cell.row, cell.col)));
        (0..self.places.len()).map(part).collect()
    }

    /// The reverse of [`Self::to_parts`].
    #[doc(hidden)]
    pub fn from_parts(parts: &[(bool, Option<(usize, usize)>)]) -> Self {
        let place = |part: &(bool, Option<(usize, usize)>)| match *part {
            (false, Some((row, col))) => Place::At(Cell::new(row, col)),
            (true, Some((row, col))) => Place::LastOut(Cell::new(row, col)),
            (_, None) => Place::Gone,
        };
        Self { places: parts.iter().map(place).collect() }
    }

    /// The index and the anchor of each piece that is on the board.
    fn standing(&self) -> impl Iterator<Item = (usize, Cell)> {
        (0..self.places.len()).filter(|&piece| !self.has_left(piece)).map(|piece| (piece, self.anchor(piece)))
    }

    /// The index of the piece on each cell, in reading order. A piece that has left covers nothing.
    pub fn occupants(&self, puzzle: &Puzzle) -> Vec<Option<usize>> {
        let mut occupants = vec![None; puzzle.rows * puzzle.cols];
        for (piece, anchor) in self.standing() {
            for index in puzzle.footprint(piece, anchor).filter_map(|cell| puzzle.index(cell)) {
                occupants[index] = Some(piece);
            }
        }
        occupants
    }

    /// Whether the objective is met. A puzzle without one is never solved.
    pub fn is_solved(&self, puzzle: &Puzzle) -> bool {
        let is_met = |target: &Target| {
            let class = puzzle.pieces[target.piece].class;
            self.standing().any(|(piece, at)| puzzle.pieces[piece].class == class && at == target.anchor)
        };
        self.is_over() || puzzle.goals().iter().any(|targets| targets.iter().all(is_met))
    }

    /// The form to compare or hash by: equal for positions that differ only in the labels of interchangeable pieces.
    ///
    /// ```
    /// let puzzle = slidebox_core::Puzzle::parse("start:\nab\n..")?;
    /// let swapped = puzzle.verify(&["a:D".parse()?, "b:L".parse()?, "a:RU".parse()?])?.position().clone();
    /// assert_ne!(swapped, puzzle.start());
    /// assert_eq!(swapped.canonical(&puzzle), puzzle.start());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn canonical(&self, puzzle: &Puzzle) -> Self {
        let classes = || puzzle.pieces.iter().map(|piece| piece.class);
        let mut pieces: Vec<_> = classes().zip(0..).collect();
        let mut places: Vec<_> = classes().zip(self.places.iter().copied()).collect();
        pieces.sort_unstable();
        places.sort_unstable();
        let mut canonical = self.clone();
        for ((_, piece), (_, place)) in pieces.into_iter().zip(places) {
            canonical.places[piece] = place;
        }
        canonical
    }

    /// The moves that cost 1 in the puzzle's metric: one for each place that a piece can reach, by a shortest path,
    /// and one for each piece that can leave.
    ///
    /// ```
    /// let puzzle = slidebox_core::Puzzle::parse("metric: slides\nstart:\na..\nb##")?;
    /// let moves = puzzle.start().legal_moves(&puzzle);
    /// assert_eq!(moves.iter().map(|it| it.to_string()).collect::<Vec<_>>(), ["a:R", "a:RR"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn legal_moves(&self, puzzle: &Puzzle) -> Vec<Move> {
        let mut mover = Mover { puzzle, piece: 0, occupants: self.occupants(puzzle) };
        let mut legal = Vec::new();
        let is_over = self.is_over();
        for (piece, anchor) in self.standing().filter(|_| !is_over) {
            mover.piece = piece;
            let paths = mover.paths(anchor).into_iter();
            legal.extend(paths.map(|path| Move { piece: puzzle.pieces[piece].label.clone(), path }));
        }
        legal
    }

    /// The move that costs 1 and leads to `next`, or to a position that differs from it only in the labels of
    /// interchangeable pieces.
    ///
    /// ```
    /// let puzzle = slidebox_core::Puzzle::parse("start:\nab\n..")?;
    /// let next = puzzle.verify(&["b:DL".parse()?])?.position().canonical(&puzzle);
    /// assert_eq!(puzzle.start().move_to(&puzzle, &next), Some("b:DL".parse()?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn move_to(&self, puzzle: &Puzzle, next: &Self) -> Option<Move> {
        let class = |piece: usize| puzzle.pieces[piece].class;
        let stays =
            |piece, anchor| next.standing().any(|(other, at)| at == anchor && class(other) == class(piece));
        let (piece, anchor) = self.standing().find(|&(piece, anchor)| !stays(piece, anchor))?;
        let paths = Mover { puzzle, piece, occupants: self.occupants(puzzle) }.paths(anchor);
        let mut moves =
            paths.into_iter().map(|path| Move { piece: puzzle.pieces[piece].label.clone(), path });
        let next = next.canonical(puzzle);
        moves.find(|played| {
            let mut after = self.clone();
            after.try_play(puzzle, played).is_ok() && after.canonical(puzzle) == next
        })
    }

    /// Plays a move along any path, whatever the puzzle's metric.
    ///
    /// # Errors
    ///
    /// If a step of the path is illegal. The position is then unchanged.
    pub fn try_play(&mut self, puzzle: &Puzzle, played: &Move) -> Result<(), IllegalMove> {
        let piece = puzzle
            .piece_index(&played.piece)
            .ok_or_else(|| IllegalMove::UnknownPiece(played.piece.clone()))?;
        if played.path.is_empty() {
            return Err(IllegalMove::EmptyPath);
        }
        let mover = Mover { puzzle, piece, occupants: self.occupants(puzzle) };
        let is_over = self.is_over();
        let mut place = self.places[piece];
        for &direction in &played.path {
            place = match place {
                Place::At(anchor) if !is_over => match mover.step(anchor, direction)? {
                    Step::To(next) => Place::At(next),
                    Step::Out if self.is_last_to_leave(puzzle, piece) => Place::LastOut(anchor),
                    Step::Out => Place::Gone,
                },
                Place::Gone => return Err(IllegalMove::HasLeft(played.piece.clone())),
                _ => return Err(IllegalMove::AfterExit),
            };
        }
        self.places[piece] = place;
        Ok(())
    }

    fn is_last_to_leave(&self, puzzle: &Puzzle, piece: usize) -> bool {
        puzzle.leavers().all(|other| other == piece || self.has_left(other))
    }
}

/// One piece moving while the others stand still.
struct Mover<'a> {
    puzzle: &'a Puzzle,
    piece: usize,
    occupants: Vec<Option<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    To(Cell),
    Out,
}

impl Mover<'_> {
    /// A shortest path to each place that one move from `origin` can reach.
    fn paths(&self, origin: Cell) -> Vec<Vec<Direction>> {
        let may_follow = |path: &[Direction], next: Direction| match self.puzzle.metric {
            Metric::Steps => path.is_empty(),
            Metric::Slides => {
                path.iter().all(|&step| step == next) && self.puzzle.max_slide() != Some(path.len())
            }
            Metric::Moves => true,
        };
        let mut seen = BTreeSet::from([Step::To(origin)]);
        let mut paths = Vec::new();
        let mut pending = VecDeque::from([(Step::To(origin), Vec::new())]);
        while let Some((place, path)) = pending.pop_front() {
            let Step::To(anchor) = place else { continue };
            for direction in Direction::ALL.into_iter().filter(|&next| may_follow(&path, next)) {
                if let Some(step) = self.step(anchor, direction).ok().filter(|&step| seen.insert(step)) {
                    let longer = [&path[..], &[direction]].concat();
                    paths.push(longer.clone());
                    pending.push_back((step, longer));
                }
            }
        }
        paths
    }

    fn step(&self, anchor: Cell, direction: Direction) -> Result<Step, IllegalMove> {
        let Self { puzzle, piece, .. } = *self;
        let axis = puzzle.pieces[piece].axis;
        if !axis.allows(direction) {
            return Err(IllegalMove::OffAxis(axis));
        }
        let cells: SmallVec<[Cell; 8]> = puzzle
            .footprint(piece, anchor)
            .map(|cell| puzzle.neighbour(cell, direction).ok_or(IllegalMove::OffGrid))
            .collect::<Result<_, _>>()?;
        if cells.iter().any(|&cell| puzzle.lets_out(cell, piece)) {
            cells.iter().try_for_each(|&cell| self.check_way_out(cell, direction))?;
            return Ok(Step::Out);
        }
        cells.iter().try_for_each(|&cell| self.check_open(cell))?;
        Ok(Step::To(cells[0]))
    }

    /// Each cell of a leaving piece needs its own clear line to one of its doors. Here `x` stops `h` going down:
    ///
    /// ```text
    /// hh
    /// hx
    /// @@
    /// ```
    fn check_way_out(&self, from: Cell, direction: Direction) -> Result<(), IllegalMove> {
        for cell in successors(Some(from), |&cell| self.puzzle.neighbour(cell, direction)) {
            if self.puzzle.lets_out(cell, self.piece) {
                return Ok(());
            }
            self.check_open(cell)?;
        }
        Err(IllegalMove::OffGrid)
    }

    fn check_open(&self, cell: Cell) -> Result<(), IllegalMove> {
        let pieces = &self.puzzle.pieces;
        if let Some(door) = self.puzzle.door_at(cell).filter(|_| self.puzzle.has_doors()) {
            return Err(IllegalMove::WrongDoor(door.mark.clone()));
        }
        match self.puzzle.terrain(cell) {
            Terrain::Floor => {}
            Terrain::Gate if pieces[self.piece].passes_gates => {}
            terrain => return Err(IllegalMove::Closed { terrain, cell }),
        }
        match self.puzzle.index(cell).and_then(|index| self.occupants[index]) {
            Some(other) if other != self.piece => Err(IllegalMove::Blocked(pieces[other].label.clone())),
            _ => Ok(()),
        }
    }
}
