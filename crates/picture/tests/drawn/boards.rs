//! Random boards.

use std::collections::BTreeSet;

use fastrand::Rng;
use slidebox_core::{Cell, Puzzle};

/// A piece's column, row, width and height.
pub type Piece = [usize; 4];

pub struct Board {
    pub size: [usize; 2],
    /// The goal piece comes first.
    pub pieces: Vec<Piece>,
}

fn cells([col, row, width, height]: Piece) -> Vec<Cell> {
    (row..row + height).flat_map(|row| (col..col + width).map(move |col| Cell::new(row, col))).collect()
}

impl Board {
    pub fn random(rng: &mut Rng) -> Self {
        if rng.u8(..3) == 0 { Self::klotski(rng) } else { Self::cars(rng) }
    }

    pub fn tiles(side: usize) -> Self {
        Self {
            size: [side; 2],
            pieces: (1..side * side).map(|cell| [cell % side, cell / side, 1, 1]).collect(),
        }
    }

    pub fn is_klotski(&self) -> bool {
        self.size == [4, 5]
    }

    fn cars(rng: &mut Rng) -> Self {
        let side = [6, 6, 6, 6, 6, 6, 5, 7, 8][rng.usize(..9)];
        let lane = (side - 1) / 2;
        let mut board = Self { size: [side; 2], pieces: vec![[rng.usize(..side - 2), lane, 2, 1]] };
        let wanted = side * side * rng.usize(45..85) / 100;
        for _ in 0..400 {
            let length = [2, 2, 3][rng.usize(..3)];
            let [width, height] = if rng.bool() { [length, 1] } else { [1, length] };
            let row = rng.usize(..=side - height);
            if board.area() < wanted && (height > 1 || row != lane) {
                board.try_add([rng.usize(..=side - width), row, width, height]);
            }
        }
        board
    }

    fn klotski(rng: &mut Rng) -> Self {
        let mut board = Self { size: [4, 5], pieces: vec![[rng.usize(..3), rng.usize(..3), 2, 2]] };
        let dominoes = rng.usize(3..=6);
        for attempt in 0.. {
            let is_domino = board.pieces.len() <= dominoes && attempt < 200;
            let [width, height] = if is_domino { [[2, 1], [1, 2]][rng.usize(..2)] } else { [1, 1] };
            board.try_add([rng.usize(..=4 - width), rng.usize(..=5 - height), width, height]);
            if board.area() == 18 {
                break;
            }
        }
        board
    }

    fn area(&self) -> usize {
        self.pieces.iter().map(|[.., width, height]| width * height).sum()
    }

    fn try_add(&mut self, piece: Piece) {
        if self.pieces.iter().flat_map(|&other| cells(other)).all(|cell| !cells(piece).contains(&cell)) {
            self.pieces.push(piece);
        }
    }

    pub fn is_read_as(&self, puzzle: &Puzzle) -> bool {
        let found: BTreeSet<_> = puzzle.pieces().iter().map(|piece| piece.cells().to_vec()).collect();
        let target = puzzle.goals()[0][0];
        let end =
            if self.is_klotski() { Cell::new(3, 1) } else { Cell::new(self.pieces[0][1], self.size[0] - 2) };
        [puzzle.cols(), puzzle.rows()] == self.size
            && found == self.pieces.iter().copied().map(cells).collect()
            && (puzzle.pieces()[target.piece].cells(), target.anchor) == (&cells(self.pieces[0])[..], end)
    }
}
