//! Moves as tile solvers write them: the directions of the blank, those of the tiles, or the tiles' numbers.

use crate::{Cell, Direction, MAX_CELLS, Move, Position, Puzzle, Terrain};

/// Why words that are directions or tiles make no list of moves.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum TileMovesError {
    #[error(
        "these are legal as the directions of the blank and as those of the tiles, and solve it neither way; \
         name each tile, as in `5:U`"
    )]
    Ambiguous,
    #[error("read as {notation}, move {} is illegal; no other reading gets further", index + 1)]
    Illegal { notation: &'static str, index: usize },
}

/// What one move is written as.
#[derive(Clone, Copy)]
enum Step {
    Blank(Direction),
    Tile(Direction),
    Piece(usize),
}

/// Legal moves, and whether they solve the puzzle.
struct Played {
    moves: Vec<Move>,
    solves: bool,
}

impl Puzzle {
    /// The one empty cell of a puzzle whose pieces are all single cells and stay on the board.
    #[doc(hidden)]
    pub fn blank(&self) -> Option<Cell> {
        let are_tiles = self.doors.is_empty() && self.pieces.iter().all(|piece| piece.cells.len() == 1);
        let mut empty = self.empty_cells();
        empty.next().filter(|_| are_tiles && empty.next().is_none())
    }

    /// Whether pieces and walls cover every cell, so that nothing can move.
    #[doc(hidden)]
    pub fn is_full(&self) -> bool {
        self.empty_cells().next().is_none()
    }

    fn empty_cells(&self) -> impl Iterator<Item = Cell> {
        let cells = self.cells().zip(self.start().occupants(self));
        cells
            .filter(|&(cell, occupant)| occupant.is_none() && self.terrain(cell) != Terrain::Wall)
            .map(|(cell, _)| cell)
    }

    /// The reading that solves the puzzle, or else the only legal one. `None` if the words are in no such notation.
    pub(crate) fn parse_tile_moves(&self, words: &[&str]) -> Option<Result<Vec<Move>, TileMovesError>> {
        let blank = self.blank()?;
        let words = || {
            words
                .iter()
                .flat_map(|word| word.split([',', ';', '[', ']', '\'', '"']))
                .filter(|word| !word.is_empty())
        };
        let mut readings = Vec::new();
        if let Some(runs) = words().map(runs).collect::<Option<Vec<_>>>() {
            let directions = || {
                runs.iter().flatten().flat_map(|&(direction, count)| std::iter::repeat_n(direction, count))
            };
            readings.push((
                "the directions of the blank",
                self.slide_tiles(blank, &mut directions().map(Step::Blank)),
            ));
            readings.push((
                "the directions of the tiles",
                self.slide_tiles(blank, &mut directions().map(Step::Tile)),
            ));
        }
        if let Some(pieces) = words().map(|word| self.piece_index(word)).collect::<Option<Vec<_>>>() {
            readings.push(("tiles", self.slide_tiles(blank, &mut pieces.into_iter().map(Step::Piece))));
        }
        let failures = readings
            .iter()
            .rev()
            .filter_map(|(notation, reading)| Some((*notation, *reading.as_ref().err()?)));
        let furthest = failures.max_by_key(|&(_, index)| index);
        let mut legal: Vec<_> = readings.into_iter().filter_map(|(_, reading)| reading.ok()).collect();
        let chosen = legal.iter().position(|played| played.solves).or((legal.len() == 1).then_some(0));
        Some(match chosen {
            Some(index) => Ok(legal.swap_remove(index).moves),
            None if legal.is_empty() => {
                furthest.map(|(notation, index)| Err(TileMovesError::Illegal { notation, index }))?
            }
            None => Err(TileMovesError::Ambiguous),
        })
    }

    /// The error is the index of the first illegal step.
    fn slide_tiles(&self, mut blank: Cell, steps: &mut dyn Iterator<Item = Step>) -> Result<Played, usize> {
        let mut position = self.start();
        let mut moves = Vec::new();
        for (index, step) in steps.enumerate() {
            let (from, played) = self.tile_move(&position, blank, step).ok_or(index)?;
            position.try_play(self, &played).map_err(|_| index)?;
            moves.push(played);
            blank = from;
        }
        Ok(Played { moves, solves: position.is_solved(self) })
    }

    /// The move of a tile into the blank, and the cell that it leaves.
    fn tile_move(&self, position: &Position, blank: Cell, step: Step) -> Option<(Cell, Move)> {
        let direction = match step {
            Step::Blank(direction) => direction.opposite(),
            Step::Tile(direction) => direction,
            Step::Piece(piece) => Direction::ALL
                .into_iter()
                .find(|&it| self.neighbour(position.anchor(piece), it) == Some(blank))?,
        };
        let from = self.neighbour(blank, direction.opposite())?;
        let piece = (0..self.pieces.len()).find(|&piece| position.anchor(piece) == from)?;
        Some((from, Move { piece: self.pieces[piece].label.clone(), path: vec![direction] }))
    }
}

/// The directions in a word such as `up`, `urdd` or `L2U`, each with how often it is taken.
fn runs(word: &str) -> Option<Vec<(Direction, usize)>> {
    let word = word.to_ascii_uppercase();
    let letters = if matches!(&*word, "UP" | "DOWN" | "LEFT" | "RIGHT") { &word[..1] } else { &word };
    let mut runs = Vec::new();
    let mut rest = letters;
    while let Some(letter) = rest.chars().next() {
        let direction = Direction::ALL.into_iter().find(|direction| direction.letter() == letter)?;
        let after = rest[1..].trim_start_matches(|mark: char| mark.is_ascii_digit());
        let count = match &rest[1..rest.len() - after.len()] {
            "" => 1,
            digits => digits.parse().ok().filter(|count| (1..=MAX_CELLS).contains(count))?,
        };
        runs.push((direction, count));
        rest = after;
    }
    Some(runs)
}
