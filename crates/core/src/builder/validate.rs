//! The one conversion from a description to a puzzle.

use unicode_segmentation::UnicodeSegmentation;

use super::doors::{exit_door, place_doors};
use super::{BuildError, Builder, Goal, MAX_CELLS, MAX_GOALS, MAX_PIECES, Place};
use crate::text::is_unprintable;
use crate::{Axis, Cell, Objective, Piece, Puzzle, Target, Terrain};

type Result<T = ()> = std::result::Result<T, BuildError>;

impl Builder {
    /// Checks the description against the rules.
    ///
    /// # Errors
    ///
    /// With the first fault found.
    pub fn build(self) -> Result<Puzzle> {
        check_size(self.rows, self.cols)?;
        let mut puzzle = Puzzle {
            name: one_line("name", self.name.as_deref())?,
            source: one_line("source", self.source.as_deref())?,
            rows: self.rows,
            cols: self.cols,
            terrain: vec![Terrain::Floor; self.rows * self.cols],
            pieces: Vec::new(),
            doors: Vec::new(),
            objective: None,
            metric: self.metric,
            max_slide: self.max_slide,
            match_shape: self.match_shape,
            alike: self.alike.into_iter().filter(|group| !group.is_empty()).collect(),
        };
        for (cell, terrain) in self.terrain {
            let index = on_grid(&puzzle, cell)?;
            puzzle.terrain[index] = terrain;
        }
        place_pieces(&mut puzzle, self.pieces)?;
        lock_pieces(&mut puzzle, self.locks)?;
        if self.doors.is_empty() {
            puzzle.objective = objective(&puzzle, self.goals, self.hero)?;
            puzzle.doors.extend(exit_door(&puzzle));
        } else {
            let has_exit = self.hero.is_some() || puzzle.terrain.contains(&Terrain::Exit);
            if has_exit || self.goals.iter().any(|goal| !goal.is_empty()) {
                return Err(BuildError::DoorsAndObjective);
            }
            place_doors(&mut puzzle, self.doors)?;
            puzzle.objective = Some(Objective::Doors);
        }
        classify(&mut puzzle)?;
        check_footing(&puzzle)?;
        Ok(puzzle)
    }
}

/// Readers call this early, before they do any work in proportion to the size.
pub(crate) fn check_size(rows: usize, cols: usize) -> Result {
    match rows.checked_mul(cols) {
        Some(1..=MAX_CELLS) => Ok(()),
        _ => Err(BuildError::Size { rows, cols }),
    }
}

fn one_line(field: &'static str, text: Option<&str>) -> Result<Option<String>> {
    let line = text.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    if line.contains(is_unprintable) {
        return Err(BuildError::UnprintableText { field });
    }
    Ok((!line.is_empty()).then_some(line))
}

pub(super) fn on_grid(puzzle: &Puzzle, cell: Cell) -> Result<usize> {
    puzzle.index(cell).ok_or(BuildError::OffGrid(cell))
}

pub(super) fn find(puzzle: &Puzzle, label: &str) -> Result<usize> {
    puzzle.piece_index(label).ok_or_else(|| BuildError::UnknownPiece(label.to_owned()))
}

/// A label must survive being written in a board file and in a move.
pub(super) fn check_label(label: &str, cols: usize) -> Result {
    let why = if label.is_empty() {
        "it is empty"
    } else if label.contains(is_unprintable) {
        "it holds a control character"
    } else if label.contains(|c: char| c == ':' || c == '\u{feff}' || c.is_whitespace()) {
        "it holds a colon or a space"
    } else if label.contains(['\u{200b}', '\u{2060}', '\u{fffd}']) {
        "it holds an invisible or a damaged character"
    } else if label.chars().count() > 1 && label.contains([',', ';', '，']) {
        "a comma or a semicolon would divide it in two"
    } else if Terrain::from_symbol(label).is_some() || label.starts_with("//") || label.starts_with("```") {
        "board files give it another meaning"
    } else if cols == 1 && label.graphemes(true).count() > 1 {
        "a board of one column needs labels of one character"
    } else {
        return Ok(());
    };
    Err(BuildError::BadLabel { label: label.to_owned(), why })
}

fn place_pieces(puzzle: &mut Puzzle, mut pieces: Vec<(String, Vec<Cell>)>) -> Result {
    if !(1..=MAX_PIECES).contains(&pieces.len()) {
        return Err(BuildError::PieceCount(pieces.len()));
    }
    pieces.sort_by_key(|(_, cells)| cells.first().copied());
    let mut occupants = vec![None; puzzle.terrain.len()];
    for (label, cells) in pieces {
        check_label(&label, puzzle.cols)?;
        if puzzle.piece_index(&label).is_some() {
            return Err(BuildError::DuplicateLabel(label));
        }
        if cells.is_empty() {
            return Err(BuildError::EmptyPiece(label));
        }
        for &cell in &cells {
            if let Some(first) = occupants[on_grid(puzzle, cell)?].replace(puzzle.pieces.len()) {
                let first = puzzle.pieces[first].label.clone();
                return Err(BuildError::Overlap { first, second: label, cell });
            }
        }
        puzzle.pieces.push(Piece { label, cells, axis: Axis::Free, class: 0, passes_gates: false });
    }
    Ok(())
}

fn lock_pieces(puzzle: &mut Puzzle, locks: Vec<(String, Axis)>) -> Result {
    for (label, axis) in locks {
        let piece = find(puzzle, &label)?;
        let before = std::mem::replace(&mut puzzle.pieces[piece].axis, axis);
        if before != Axis::Free && before != axis {
            return Err(BuildError::ConflictingLocks(label));
        }
    }
    Ok(())
}

fn objective(puzzle: &Puzzle, mut goals: Vec<Goal>, hero: Option<String>) -> Result<Option<Objective>> {
    goals.retain(|goal| !goal.is_empty());
    let exit = puzzle.cells().find(|&cell| puzzle.terrain(cell) == Terrain::Exit);
    match (exit, hero) {
        (Some(_), _) if !goals.is_empty() => Err(BuildError::GoalAndExit),
        (Some(_), Some(hero)) => Ok(Some(Objective::Exit { hero: find(puzzle, &hero)? })),
        (Some(exit), None) => Err(BuildError::ExitWithoutHero(exit)),
        (None, Some(hero)) => find(puzzle, &hero).and(Err(BuildError::HeroWithoutExit(hero))),
        (None, None) if goals.is_empty() => Ok(None),
        (None, None) if goals.len() > MAX_GOALS => Err(BuildError::GoalCount),
        (None, None) => {
            let mut distinct = Vec::new();
            for goal in goals {
                let targets = targets(puzzle, goal)?;
                distinct.extend(Some(targets).filter(|targets| !distinct.contains(targets)));
            }
            Ok(Some(Objective::AnyGoal(distinct)))
        }
    }
}

fn targets(puzzle: &Puzzle, goal: Goal) -> Result<Vec<Target>> {
    let mut targets = Vec::<Target>::new();
    let mut occupants = vec![None; puzzle.terrain.len()];
    for (label, place) in goal {
        let piece = find(puzzle, &label)?;
        if targets.iter().any(|target| target.piece == piece) {
            return Err(BuildError::DuplicateGoal(label));
        }
        let cells = goal_cells(&puzzle.pieces[piece], place)?;
        for &cell in &cells {
            if let Some(first) = occupants[on_grid(puzzle, cell)?].replace(piece) {
                let first = puzzle.pieces[first].label.clone();
                return Err(BuildError::GoalOverlap { first, second: label, cell });
            }
            if puzzle.terrain(cell) == Terrain::Wall {
                return Err(BuildError::GoalOnWall { label, cell });
            }
        }
        targets.push(Target { piece, anchor: cells[0] });
    }
    targets.sort_by_key(|target| target.piece);
    Ok(targets)
}

fn goal_cells(piece: &Piece, place: Place) -> Result<Vec<Cell>> {
    match place {
        Place::Corner(corner) => {
            let left = piece.cells.iter().map(|cell| cell.col).fold(usize::MAX, usize::min);
            let from = Cell::new(piece.anchor().row, left);
            piece
                .cells
                .iter()
                .map(|cell| cell.shifted(from, corner).ok_or(BuildError::OffGrid(corner)))
                .collect()
        }
        Place::Cells(cells) => (cells.first().and_then(|&anchor| piece.cells_at(anchor)))
            .filter(|moved| *moved == cells)
            .ok_or_else(|| BuildError::GoalShape(piece.label.clone())),
    }
}

/// What tells a piece apart from others of its shape and axis.
#[derive(Clone, Copy, PartialEq)]
enum Identity {
    Anonymous,
    Itself(usize),
    Group(usize),
}

fn identities(puzzle: &Puzzle) -> Result<Vec<Identity>> {
    let mut identities = vec![Identity::Anonymous; puzzle.pieces.len()];
    let named_by_goal =
        puzzle.goals().iter().flatten().map(|target| target.piece).filter(|_| !puzzle.match_shape);
    for piece in named_by_goal.chain(puzzle.hero()) {
        identities[piece] = Identity::Itself(piece);
    }
    for (group, labels) in puzzle.alike.iter().enumerate() {
        let first = find(puzzle, &labels[0])?;
        for label in labels {
            let piece = find(puzzle, label)?;
            if puzzle.hero() == Some(piece) {
                return Err(BuildError::AlikeHero(label.clone()));
            }
            if matches!(identities[piece], Identity::Group(_)) {
                return Err(BuildError::AlikeTwice(label.clone()));
            }
            if !could_swap(puzzle, first, piece) {
                return Err(BuildError::NotAlike { first: labels[0].clone(), other: label.clone() });
            }
            identities[piece] = Identity::Group(group);
        }
    }
    Ok(identities)
}

fn could_swap(puzzle: &Puzzle, piece: usize, other: usize) -> bool {
    puzzle.pieces[piece].resembles(&puzzle.pieces[other]) && puzzle.doors_of(piece).eq(puzzle.doors_of(other))
}

/// Sorts the pieces into classes, and opens the gates to each class that the objective mentions.
fn classify(puzzle: &mut Puzzle) -> Result {
    let identities = identities(puzzle)?;
    let mut founders = Vec::<usize>::new();
    for piece in 0..puzzle.pieces.len() {
        let class = founders.iter().position(|&founder| {
            identities[founder] == identities[piece] && could_swap(puzzle, founder, piece)
        });
        puzzle.pieces[piece].class = class.unwrap_or_else(|| {
            founders.push(piece);
            founders.len() - 1
        });
    }
    let admitted: Vec<usize> = puzzle.named_pieces().map(|piece| puzzle.pieces[piece].class).collect();
    for piece in &mut puzzle.pieces {
        piece.passes_gates = admitted.contains(&piece.class);
    }
    Ok(())
}

/// A piece must start where it could return to, or moves could not be undone.
fn check_footing(puzzle: &Puzzle) -> Result {
    for piece in &puzzle.pieces {
        for &cell in &piece.cells {
            match puzzle.terrain(cell) {
                Terrain::Floor => {}
                Terrain::Gate if piece.passes_gates => {}
                terrain => {
                    return Err(BuildError::StartOnTerrain { label: piece.label.clone(), terrain, cell });
                }
            }
        }
    }
    Ok(())
}
