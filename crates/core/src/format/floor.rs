//! Finds which symbol of a grid is its floor, so that every reader sees that as `.`.

use super::grid::Grid;
use super::token::{Fault, Token};
use super::{ParseErrorKind, ReadOption, Reading};

pub(super) const DOT: &str = ".";

/// What people write for floor. A later one may be a label where an earlier one is there, as `0` is beside `-1`.
const USUAL: [&str; 7] = ["", "-", "_", "一", "-1", "o", "0"];

/// How a grid's floor was written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Floor {
    Dots,
    Named,
    Guessed(&'static str),
}

impl Floor {
    fn of(grid: &Grid, named: Option<&str>) -> Option<Self> {
        let has = |symbol: &str| grid.cells().any(|(_, cell)| is_written(cell, symbol));
        match named {
            Some(symbol) => has(symbol).then_some(Self::Named),
            // A gate is open ground too, and only our own grids have one.
            None if has(DOT) || has("=") => Some(Self::Dots),
            None => USUAL.into_iter().find(|symbol| has(symbol)).map(Self::Guessed),
        }
    }

    /// Whether another symbol could as well be the floor, where the pieces may have any shape.
    pub fn is_in_doubt(self, grid: &Grid) -> bool {
        let signs: &[_] = match self {
            Self::Guessed("-") => &["_", "0", "|"],
            Self::Guessed("_") => &["0"],
            Self::Guessed("o") => &["0", "x", "*", "n"],
            Self::Guessed("0") => &["x", "*", "@"],
            _ => &[],
        };
        signs.iter().any(|sign| grid.find(sign).is_some())
    }

    /// Says what was guessed, if that could have been a label.
    pub fn noted_in(self, reading: Reading) -> Reading {
        match self {
            Self::Guessed(symbol) if !symbol.is_empty() => reading
                .noting(&format!("`{symbol}` was read as floor"), &[(ReadOption::Floor, "names another")]),
            _ => reading,
        }
    }
}

fn is_written(cell: Token, symbol: &str) -> bool {
    if symbol.is_empty() { cell.is_blank() } else { cell.text == symbol }
}

impl Grid<'_> {
    /// The grid with `.` for its floor, which is the symbol that the user `named`, or else a usual one.
    pub fn with_floor(self, named: Option<&str>) -> Result<(Self, Floor), Fault> {
        match (Floor::of(&self, named), named) {
            (Some(floor @ Floor::Guessed(symbol)), _) | (Some(floor), Some(symbol)) => {
                Ok((self.replacing(symbol, DOT), floor))
            }
            (Some(floor), None) => Ok((self, floor)),
            (None, Some(symbol)) => {
                Err(self.place.malformed(format!("no cell is `{symbol}`, the floor that was named")))
            }
            (None, None) => Err(self.place.fault(ParseErrorKind::NoFloor)),
        }
    }

    /// As [`Self::with_floor`], for a goal, which need have no floor.
    pub fn with_any_floor(self, named: Option<&str>) -> Self {
        match (Floor::of(&self, named), named) {
            (Some(Floor::Guessed(symbol)), _) | (_, Some(symbol)) => self.replacing(symbol, DOT),
            _ => self,
        }
    }

    /// The grid with `meaning` in each cell that has `symbol`.
    pub fn replacing(mut self, symbol: &str, meaning: &'static str) -> Self {
        for cell in self.rows.iter_mut().flatten().filter(|cell| is_written(**cell, symbol)) {
            *cell = cell.standing_for(meaning);
        }
        self
    }
}
