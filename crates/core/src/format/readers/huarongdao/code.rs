//! Huarongdao codes. The first hex digit is the cell of the 2x2. Two bits follow for each cell that is still
//! uncovered, in reading order: floor, a flat domino, an upright domino or a single.

use super::{COLS, ROWS, klotski};
use crate::format::grid::{is_separator, rectangle};
use crate::format::token::{Fault, Token};
use crate::{Cell, Puzzle};

/// The digits of a code, and whether it is written as a program's number.
fn digits(line: &str) -> Option<(&str, bool)> {
    let code = line.trim_end_matches(is_separator);
    let literal = code.strip_prefix("0x").or(code.strip_prefix("0X"));
    let digits = literal.unwrap_or(code);
    ((1..=9).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .then_some((digits, literal.is_some()))
}

pub fn is_code(line: &str) -> bool {
    digits(line).is_some()
}

pub(super) fn read(code: Token) -> Result<Puzzle, Fault> {
    let (digits, is_literal) =
        digits(code.text).ok_or_else(|| code.malformed("a code should be up to nine hex digits"))?;
    let value = digits
        .chars()
        .filter_map(|digit| digit.to_digit(16))
        .fold(0, |value, digit| value << 4 | u64::from(digit));
    // A code may drop its last zeros, and a number its first.
    let as_number = (is_literal && digits.len() < 9).then(|| pieces(code, value).ok()).flatten();
    let pieces = match (pieces(code, value << (4 * (9 - digits.len()))), as_number) {
        (Ok(pieces), Some(others)) if pieces != others => {
            return Err(
                code.malformed("the missing zeros could be the first or the last; write all nine digits")
            );
        }
        (_, Some(pieces)) => pieces,
        (pieces, None) => pieces?,
    };
    klotski(pieces).name(digits.to_uppercase()).build().map_err(|error| code.fault(error))
}

fn pieces(code: Token, value: u64) -> Result<Vec<Vec<Cell>>, Fault> {
    let first = (value >> 32) as usize;
    let mut rest = value as u32;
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
        let cells = rectangle(cell(index), height, width);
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
    Ok(pieces)
}
