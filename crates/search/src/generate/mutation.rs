//! Random changes to a puzzle's pieces, which keep its walls, rules and goal.

use std::cmp::Reverse;

use fastrand::Rng;
use slidebox_bfs::arrangements::Group;
use slidebox_core::engine::{Board, PlacementId};
use slidebox_core::{Axis, Cell, Piece, Puzzle, Terrain};

/// The placements that one attempt to put pieces back may try.
const MOST_TRIES: usize = 400;
/// With doors a new piece is the largest of this many drawn, or small ones would come to fill every gap.
const DRAWS_WITH_DOORS: usize = 4;
const LABELS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// A piece on its way into a puzzle.
#[derive(Clone)]
pub struct Draft {
    label: String,
    cells: Vec<Cell>,
    axis: Axis,
    /// The marks of its doors.
    doors: Vec<String>,
}

impl Draft {
    pub fn of(puzzle: &Puzzle, piece: &Piece) -> Self {
        let doors = marks(puzzle, piece);
        Self { label: piece.label().to_owned(), cells: piece.cells().to_vec(), axis: piece.axis(), doors }
    }
}

fn marks(puzzle: &Puzzle, piece: &Piece) -> Vec<String> {
    let index = puzzle.piece_index(piece.label()).filter(|_| puzzle.has_doors());
    index.into_iter().flat_map(|index| puzzle.doors_of(index)).map(|door| door.mark.clone()).collect()
}

/// `puzzle` with other pieces, if that obeys the rules.
pub fn with_pieces(puzzle: &Puzzle, pieces: impl IntoIterator<Item = Draft>) -> Option<Puzzle> {
    let pieces: Vec<_> = pieces.into_iter().collect();
    let mut builder = puzzle
        .to_builder()
        .with_pieces(pieces.iter().map(|it| (it.label.clone(), it.cells.clone(), it.axis)));
    for Draft { label, doors, .. } in &pieces {
        builder = doors.iter().fold(builder, |builder, mark| builder.door(mark, [], [label]));
    }
    builder.build().ok()
}

/// Whether a level must keep the piece. With doors it need keep none.
pub fn is_goal_piece(puzzle: &Puzzle, piece: &Piece) -> bool {
    !puzzle.has_doors() && puzzle.named_pieces().any(|index| puzzle.pieces()[index].label() == piece.label())
}

/// A shape with a lock and doors, and every place where it may be put.
#[derive(PartialEq)]
struct Kind {
    axis: Axis,
    passes_gates: bool,
    doors: Vec<String>,
    footprints: Vec<Vec<Cell>>,
}

pub struct Mutator<'a> {
    puzzle: &'a Puzzle,
    board: Board,
    /// Those of the puzzle's own pieces, each confined to where it can slide.
    own: Vec<Kind>,
    /// Those that new pieces may have. With none, the pieces stay the same.
    palette: Vec<Kind>,
}

impl<'a> Mutator<'a> {
    pub fn new(puzzle: &'a Puzzle, vary: bool) -> Self {
        let board = Board::new(puzzle);
        let own = Group::all(&board).into_iter().filter_map(|Group { placements, .. }| {
            let piece = puzzle.pieces().iter().find(|piece| piece.class() == board[placements[0]].class)?;
            let footprints = placements.iter().map(|&id| footprint(&board, id)).collect();
            Some(Kind {
                axis: piece.axis(),
                passes_gates: piece.passes_gates(),
                doors: marks(puzzle, piece),
                footprints,
            })
        });
        let (own, mut palette) = (own.collect(), Vec::new());
        let mut colours: Vec<_> = puzzle.pieces().iter().map(|piece| marks(puzzle, piece)).collect();
        colours.sort_unstable();
        colours.dedup();
        for piece in puzzle.pieces().iter().filter(|piece| vary && !is_goal_piece(puzzle, piece)) {
            for kind in colours.iter().flat_map(|doors| turns(puzzle, piece, doors)) {
                if !kind.footprints.is_empty() && !palette.contains(&kind) {
                    palette.push(kind);
                }
            }
        }
        palette.retain(|kind| kind.doors.is_empty() || fits_a_door(puzzle, kind));
        Self { puzzle, board, own, palette }
    }

    pub fn has_doors(&self) -> bool {
        self.puzzle.has_doors()
    }

    /// A solved position, or one that the hero can leave from. With doors it is any position.
    pub fn solved(&self, rng: &mut Rng) -> Option<Puzzle> {
        let puzzle = self.puzzle;
        let (goals, doorways) = if self.has_doors() {
            (vec![Vec::new()], &[][..])
        } else {
            (self.board.goals(), self.board.doorways())
        };
        let way = rng.choice(0..goals.len())?;
        let (mut placed, mut rest) = (Vec::new(), puzzle.pieces().iter().collect::<Vec<_>>());
        rest.sort_by_key(|piece| !is_goal_piece(puzzle, piece));
        for &id in &goals[way] {
            let cells = footprint(&self.board, id);
            let can_reach = |piece: &&Piece| {
                piece.class() == self.board[id].class
                    && self.kind(piece).is_some_and(|kind| kind.footprints.contains(&cells))
            };
            let piece = rest.remove(rest.iter().position(can_reach)?);
            placed.push(Draft { cells, ..Draft::of(puzzle, piece) });
        }
        let mut floor = Floor::under(puzzle, &placed);
        for &cell in doorways.get(way).iter().flat_map(|doorway| &doorway.clear) {
            floor.mark(&[self.board.floor[cell]], true);
        }
        // Pieces that stay where they are make a tight board easier to fill.
        let (mut lifted, share_kept) = (Vec::new(), rng.f64());
        for piece in rest.into_iter().filter(|piece| self.palette.is_empty() || is_goal_piece(puzzle, piece))
        {
            if rng.f64() < share_kept && floor.take(piece.cells()) {
                placed.push(Draft::of(puzzle, piece));
            } else {
                lifted.push(piece);
            }
        }
        self.put_back(lifted, &mut placed, &mut floor, rng)?;
        self.add(puzzle.pieces().len() - placed.len(), &mut placed, &mut floor, rng);
        with_pieces(puzzle, placed)
    }

    /// `puzzle` with a few pieces put elsewhere, or changed for others.
    pub fn mutated(&self, puzzle: &Puzzle, rng: &mut Rng) -> Option<Puzzle> {
        let (mut kept, mut lifted): (Vec<_>, Vec<_>) =
            puzzle.pieces().iter().partition(|piece| is_goal_piece(puzzle, piece));
        if lifted.is_empty() && self.palette.is_empty() {
            std::mem::swap(&mut kept, &mut lifted);
        }
        rng.shuffle(&mut lifted);
        let count =
            if self.palette.is_empty() { rng.usize(2..=4) } else { rng.usize(0..=3) }.min(lifted.len());
        kept.extend(lifted.drain(count..));
        let mut placed: Vec<_> = kept.into_iter().map(|piece| Draft::of(puzzle, piece)).collect();
        let mut floor = Floor::under(puzzle, &placed);
        if self.palette.is_empty() {
            self.put_back(lifted, &mut placed, &mut floor, rng)?;
        } else {
            self.add(rng.usize(count.abs_diff(1)..=count + 1), &mut placed, &mut floor, rng);
        }
        with_pieces(puzzle, placed)
    }

    fn kind(&self, piece: &Piece) -> Option<&Kind> {
        self.own.iter().find(|kind| {
            (kind.axis, kind.passes_gates) == (piece.axis(), piece.passes_gates())
                && kind.footprints.iter().any(|cells| cells == piece.cells())
        })
    }

    fn put_back(
        &self,
        mut lifted: Vec<&Piece>,
        placed: &mut Vec<Draft>,
        floor: &mut Floor,
        rng: &mut Rng,
    ) -> Option<()> {
        lifted.sort_by_key(|piece| Reverse(piece.cells().len()));
        let kinds: Vec<_> = lifted.iter().map(|piece| self.kind(piece)).collect::<Option<_>>()?;
        let footprints = floor.fill(&kinds, &mut { MOST_TRIES }, rng)?.into_iter().rev();
        placed.extend(
            lifted
                .into_iter()
                .zip(footprints)
                .map(|(piece, cells)| Draft { cells, ..Draft::of(self.puzzle, piece) }),
        );
        Some(())
    }

    /// Adds up to `count` pieces from the palette.
    fn add(&self, count: usize, placed: &mut Vec<Draft>, floor: &mut Floor, rng: &mut Rng) {
        for _ in 0..count {
            let room = self.palette.iter().flat_map(|kind| floor.free(kind).map(move |cells| (kind, cells)));
            let room: Vec<_> = room.collect();
            let draws = if self.has_doors() { DRAWS_WITH_DOORS } else { 1 };
            let choices = (0..draws).filter_map(|_| rng.choice(&room));
            let Some(&(kind, cells)) = choices.max_by_key(|(_, cells)| cells.len()) else { return };
            floor.mark(cells, true);
            let own = self.puzzle.pieces().iter().map(|piece| piece.label().to_owned());
            let mut labels = own
                .chain(LABELS.chars().map(String::from))
                .chain((1..).map(|number: u32| number.to_string()));
            let is_mark = |label: &String| self.puzzle.doors().iter().any(|door| door.mark == *label);
            let is_free =
                |label: &String| !is_mark(label) && placed.iter().all(|piece| piece.label != *label);
            let label = labels.find(is_free).unwrap_or_default();
            placed.push(Draft { label, cells: cells.clone(), axis: kind.axis, doors: kind.doors.clone() });
        }
    }
}

fn footprint(board: &Board, id: PlacementId) -> Vec<Cell> {
    board[id].cells.iter().map(|&cell| board.floor[cell]).collect()
}

/// Whether a piece of this kind could leave the empty board from anywhere.
fn fits_a_door(puzzle: &Puzzle, Kind { axis, doors, footprints, .. }: &Kind) -> bool {
    let label = puzzle.pieces()[0].label();
    footprints.iter().any(|cells| {
        let draft =
            Draft { label: label.to_owned(), cells: cells.clone(), axis: *axis, doors: doors.clone() };
        with_pieces(puzzle, [draft]).is_some_and(|alone| Board::new(&alone).trapped_piece().is_none())
    })
}

/// The piece in each quarter turn, anywhere on the floor.
fn turns(puzzle: &Puzzle, piece: &Piece, doors: &[String]) -> impl Iterator<Item = Kind> {
    let (mut shape, mut axis) = (piece.cells().to_vec(), piece.axis());
    (0..4).map(move |_| {
        let bottom = shape.iter().map(|cell| cell.row).max().unwrap_or(0);
        let left = shape.iter().map(|cell| cell.col).min().unwrap_or(0);
        for cell in &mut shape {
            *cell = Cell::new(cell.col - left, bottom - cell.row);
        }
        shape.sort_unstable();
        axis = turned(axis);
        let at = |corner: Cell| {
            shape.iter().map(|cell| Cell::new(corner.row + cell.row, corner.col + cell.col)).collect()
        };
        let is_floor = |cells: &Vec<Cell>| cells.iter().all(|&cell| puzzle.terrain(cell) == Terrain::Floor);
        Kind {
            axis,
            passes_gates: false,
            doors: doors.to_vec(),
            footprints: puzzle.cells().map(at).filter(is_floor).collect(),
        }
    })
}

pub fn turned(axis: Axis) -> Axis {
    match axis {
        Axis::Horizontal => Axis::Vertical,
        Axis::Vertical => Axis::Horizontal,
        free => free,
    }
}

/// Which cells are taken.
struct Floor {
    cols: usize,
    is_taken: Vec<bool>,
}

impl Floor {
    fn under(puzzle: &Puzzle, pieces: &[Draft]) -> Self {
        let mut floor = Self { cols: puzzle.cols(), is_taken: vec![false; puzzle.rows() * puzzle.cols()] };
        for piece in pieces {
            floor.mark(&piece.cells, true);
        }
        floor
    }

    fn mark(&mut self, cells: &[Cell], is_taken: bool) {
        for cell in cells {
            self.is_taken[cell.row * self.cols + cell.col] = is_taken;
        }
    }

    fn is_free(&self, cells: &[Cell]) -> bool {
        !cells.iter().any(|cell| self.is_taken[cell.row * self.cols + cell.col])
    }

    /// Takes the cells if they are free.
    fn take(&mut self, cells: &[Cell]) -> bool {
        self.is_free(cells).then(|| self.mark(cells, true)).is_some()
    }

    fn free<'a>(&self, kind: &'a Kind) -> impl Iterator<Item = &'a Vec<Cell>> {
        kind.footprints.iter().filter(|cells| self.is_free(cells))
    }

    /// Finds a random place for a piece of each kind, by backtracking. They come in reverse order.
    fn fill(&mut self, kinds: &[&Kind], tries: &mut usize, rng: &mut Rng) -> Option<Vec<Vec<Cell>>> {
        let [kind, rest @ ..] = kinds else { return Some(Vec::new()) };
        let mut places: Vec<_> = self.free(kind).collect();
        rng.shuffle(&mut places);
        for cells in places {
            *tries = tries.checked_sub(1)?;
            self.mark(cells, true);
            if let Some(mut footprints) = self.fill(rest, tries, rng) {
                footprints.push(cells.clone());
                return Some(footprints);
            }
            self.mark(cells, false);
        }
        None
    }
}
