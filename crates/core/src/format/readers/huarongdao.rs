//! Huarongdao codes. The first hex digit is the cell of the 2x2. Two bits follow for each cell that is still
//! uncovered, in reading order: floor, a flat domino, an upright domino or a single.

use crate::format::token::{Fault, Token};
use crate::{Builder, Cell, Puzzle};

pub(super) const ROWS: usize = 5;
pub(super) const COLS: usize = 4;

pub(super) fn read(code: Token) -> Result<Puzzle, Fault> {
    let digits =
        Some(code.text).filter(|text| text.len() <= 9 && text.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let value = digits.and_then(|digits| u64::from_str_radix(&format!("{digits:0<9}"), 16).ok());
    let value = value.ok_or_else(|| code.malformed("a code should be up to nine hex digits"))?;
    let (first, mut rest) = ((value >> 32) as usize, value as u32);
    let mut pieces: Vec<Vec<Cell>> = Vec::new();
    let cell = |index: usize| Cell::new(index / COLS, index % COLS);
    for index in std::iter::once(first).chain(0..ROWS * COLS) {
        let (height, width) = if pieces.is_empty() {
            (2, 2)
        } else if pieces.iter().any(|cells| cells.contains(&cell(index))) {
            continue;
        } else {
            let kind = rest >> 30;
            rest <<= 2;
            [(0, 0), (1, 2), (2, 1), (1, 1)][kind as usize]
        };
        let Cell { row, col } = cell(index);
        let cells: Vec<_> = (row..row + height)
            .flat_map(|row| (col..col + width).map(move |col| Cell::new(row, col)))
            .collect();
        if row + height > ROWS
            || col + width > COLS
            || pieces.iter().flatten().any(|cell| cells.contains(cell))
        {
            return Err(
                code.malformed(format!("the code puts a piece at {} that does not fit there", cell(index)))
            );
        }
        pieces.extend(Some(cells).filter(|cells| !cells.is_empty()));
    }
    if rest != 0 {
        return Err(code.malformed("the code goes on after the board is full"));
    }
    klotski(pieces).name(code.text.to_uppercase()).build().map_err(|error| code.fault(error))
}

/// The classic board with these pieces, lettered in reading order. The 2x2 must reach the bottom middle.
pub(super) fn klotski(mut pieces: Vec<Vec<Cell>>) -> Builder {
    pieces.sort();
    ('a'..).zip(pieces).fold(Puzzle::builder(ROWS, COLS), |builder, (label, cells)| {
        let builder = if cells.len() == 4 { builder.goal(label, Cell::new(3, 1)) } else { builder };
        builder.piece_on(label, cells)
    })
}
