//! Checks the doors of a description, and puts them on the board.

use std::collections::{BTreeMap, BTreeSet};

use super::BuildError;
use super::validate::{check_label, find, on_grid};
use crate::{Cell, Door, Puzzle, Terrain};

/// A door as it was described.
#[derive(Clone, Debug, Default)]
pub struct DoorParts {
    pub cells: BTreeSet<Cell>,
    pub labels: Vec<String>,
}

pub fn place_doors(puzzle: &mut Puzzle, doors: BTreeMap<String, DoorParts>) -> Result<(), BuildError> {
    for (mark, DoorParts { cells, labels }) in doors {
        check_label(&mark, puzzle.cols)?;
        if puzzle.piece_index(&mark).is_some() {
            return Err(BuildError::MarkIsLabel(mark));
        }
        if cells.is_empty() {
            return Err(BuildError::DoorNotDrawn(mark));
        }
        for &cell in &cells {
            if let Some(first) = puzzle.door_at(cell) {
                return Err(BuildError::DoorOverlap { first: first.mark.clone(), second: mark, cell });
            }
            let index = on_grid(puzzle, cell)?;
            puzzle.terrain[index] = Terrain::Exit;
        }
        let pieces = labels.iter().map(|label| find(puzzle, label)).collect::<Result<BTreeSet<_>, _>>()?;
        puzzle.doors.push(Door { mark, cells: Vec::from_iter(cells), pieces: Vec::from_iter(pieces) });
    }
    puzzle.leavers().next().map(drop).ok_or(BuildError::DoorsWithoutPieces)
}

/// The exit, as the one door of the hero.
pub fn exit_door(puzzle: &Puzzle) -> Option<Door> {
    let pieces = vec![puzzle.hero()?];
    let cells = puzzle.cells().filter(|&cell| puzzle.terrain(cell) == Terrain::Exit).collect();
    Some(Door { mark: Terrain::Exit.symbol().to_owned(), cells, pieces })
}
