//! The flags that replace a board's goal.

use std::fs::File;
use std::io::Read;
use std::str::FromStr;
use std::sync::Arc;

use slidebox_core::{BuildError, Cell, MAX_BOARD_BYTES, MAX_GOALS, Puzzle, Terrain};

#[derive(Clone)]
pub struct GoalFile {
    pub path: String,
    pub bytes: Arc<[u8]>,
}

impl GoalFile {
    pub fn read(path: &str) -> Result<Self, std::io::Error> {
        let mut bytes = Vec::new();
        // In UTF-16, with two bytes to a line's end, this much is still past the limit on text.
        File::open(path)?.take(5 * MAX_BOARD_BYTES as u64).read_to_end(&mut bytes)?;
        Ok(Self { path: path.to_owned(), bytes: bytes.into() })
    }
}

/// A piece, and the row and column of the top left of its bounding box. `None` stands for any.
#[derive(Clone)]
pub struct GoalFlag {
    label: String,
    place: [Option<usize>; 2],
}

impl FromStr for GoalFlag {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let coordinate =
            |text: &str| if text.trim() == "*" { Some(None) } else { text.trim().parse().ok().map(Some) };
        let parse = || {
            let (label, place) = text.rsplit_once('@')?;
            let (row, col) = place.split_once(',')?;
            Some(Self { label: label.to_owned(), place: [coordinate(row)?, coordinate(col)?] })
        };
        parse().ok_or("give a label, a row and a column, as in b@3,1 or b@3,*")
    }
}

impl GoalFlag {
    /// The cells that the piece would cover, in each place that the flag allows and that is clear of walls.
    fn footprints(&self, puzzle: &Puzzle) -> Result<Vec<Vec<Cell>>, String> {
        let label = &self.label;
        let piece =
            puzzle.piece_index(label).ok_or_else(|| BuildError::UnknownPiece(label.clone()).to_string())?;
        let cells = puzzle.pieces()[piece].cells();
        let (top, left) = (cells[0].row, cells.iter().map(|cell| cell.col).fold(usize::MAX, usize::min));
        let is_allowed = |corner: &Cell| {
            self.place
                .iter()
                .zip([corner.row, corner.col])
                .all(|(wanted, own)| wanted.is_none_or(|it| it == own))
        };
        let at = |corner: Cell| -> Vec<_> {
            cells
                .iter()
                .map(|cell| Cell::new(cell.row - top + corner.row, cell.col - left + corner.col))
                .collect()
        };
        let mut footprints: Vec<_> = puzzle.cells().filter(is_allowed).map(at).collect();
        footprints
            .retain(|cells| cells.iter().all(|cell| cell.row < puzzle.rows() && cell.col < puzzle.cols()));
        if footprints.is_empty() {
            let (rows, cols) = (puzzle.rows(), puzzle.cols());
            return Err(format!(
                "piece `{label}` would stick out of the board, which is {rows} by {cols}; rows and columns count from 0"
            ));
        }
        footprints.retain(|cells| {
            cells.iter().all(|&cell| matches!(puzzle.terrain(cell), Terrain::Floor | Terrain::Gate))
        });
        if footprints.is_empty() {
            Err(format!("piece `{label}` would be on a wall"))
        } else {
            Ok(footprints)
        }
    }
}

/// `puzzle` with a goal for each way to meet all of `flags` at once.
pub fn with_goal(puzzle: &Puzzle, flags: &[GoalFlag]) -> Result<Puzzle, String> {
    let mut goals: Vec<Vec<Vec<Cell>>> = vec![Vec::new()];
    for flag in flags {
        let footprints = flag.footprints(puzzle)?;
        let extended = goals.iter().flat_map(|goal| {
            let is_clear = |cells: &&Vec<Cell>| !goal.iter().flatten().any(|cell| cells.contains(cell));
            footprints.iter().filter(is_clear).map(|cells| [&goal[..], std::slice::from_ref(cells)].concat())
        });
        goals = extended.take(MAX_GOALS + 1).collect();
        match goals.len() {
            0 => return Err(format!("piece `{}` would overlap another in the goal", flag.label)),
            1..=MAX_GOALS => {}
            _ => return Err(BuildError::GoalCount.to_string()),
        }
    }
    let builder = goals.into_iter().fold(puzzle.to_builder().without_objective(), |builder, goal| {
        flags
            .iter()
            .zip(goal)
            .fold(builder.or(), |builder, (flag, cells)| builder.goal_on(&flag.label, cells))
    });
    builder.build().map_err(|error| error.to_string())
}
