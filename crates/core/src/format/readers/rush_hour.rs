//! Rush Hour, a square board on one line, alone or between the numbers of a database.

use crate::format::grid::{Grid, Mark, fields};
use crate::format::token::{Fault, Token};
use crate::{Axis, Cell, MAX_CELLS, Metric, Puzzle, Terrain};

const RED_CAR: &str = "A";

fn meaning(text: &str) -> Mark<'_> {
    match text {
        "o" | "." => Mark::Terrain(Terrain::Floor),
        "x" => Mark::Terrain(Terrain::Wall),
        label => Mark::Piece(label),
    }
}

pub(super) fn read(line: Token) -> Result<Puzzle, Fault> {
    let board = match fields(line).take(5).collect::<Vec<_>>()[..] {
        [board] => board,
        [moves, board, ref rest @ ..] if rest.len() <= 2 && moves.text.parse::<u32>().is_ok() => board,
        _ => return Err(line.malformed("a line should be a board, or `moves board positions`")),
    };
    let (count, side) = (board.characters().count(), board.characters().count().isqrt());
    if side * side != count || count > MAX_CELLS {
        return Err(board.malformed(format!(
            "the board has {count} cells, which do not make a square of up to 32 by 32"
        )));
    }
    let cells: Vec<_> = board.characters().collect();
    let grid = Grid::of(board, cells.chunks(side).map(<[_]>::to_vec).collect())?;
    let mut builder = grid.builder(meaning).name(board.text).metric(Metric::Slides);
    for (label, cells) in grid.pieces(meaning) {
        let runs = |down: usize, across: usize| {
            (0..)
                .zip(&cells)
                .all(|(n, &cell)| cell == Cell::new(cells[0].row + n * down, cells[0].col + n * across))
        };
        let fault = |cause| grid.find(label).unwrap_or(board).malformed(format!("`{label}` should {cause}"));
        builder = match (runs(0, 1), runs(1, 0)) {
            (true, false) if label == RED_CAR => {
                builder.lock(label, Axis::Horizontal).goal(label, Cell::new(cells[0].row, side - cells.len()))
            }
            (true, false) => builder.lock(label, Axis::Horizontal),
            (false, true) if label == RED_CAR => return Err(fault("lie across, to reach the right edge")),
            (false, true) => builder.lock(label, Axis::Vertical),
            _ => return Err(fault("be a straight line of two or more cells")),
        };
    }
    grid.find(RED_CAR).ok_or_else(|| board.malformed("the board has no car `A`"))?;
    grid.build(builder)
}
