//! A square board on one line: alone, among the numbers of a database, or as `BOARD/60` at the end of a link.

use super::rows::{self, CARD};
use crate::MAX_CELLS;
use crate::format::grid::{Grid, is_separator};
use crate::format::readers::Request;
use crate::format::token::{Fault, Token};
use crate::format::{ParseErrorKind, Reading};

/// The board, and the words after it.
fn split(line: Token<'_>) -> Option<(Token<'_>, impl Iterator<Item = Token<'_>>)> {
    let address = line.text.split_once('#').filter(|(before, _)| before.contains('/'));
    let line = address.map_or(line, |(_, fragment)| line.part(fragment));
    let mut words = line.split(|mark| is_separator(mark) || "/\"'".contains(mark)).peekable();
    words.next_if(|word| is_number(*word));
    Some((words.next()?, words))
}

fn is_number(word: Token) -> bool {
    word.number::<u64>().is_some()
}

/// As in `B4`.
fn is_fuel(word: Token) -> bool {
    word.text
        .strip_prefix(|mark: char| mark.is_ascii_uppercase())
        .is_some_and(|units| units.parse::<u32>().is_ok())
}

pub fn is_line(line: &str) -> bool {
    let Some((Token { text: board, .. }, mut rest)) = split(Token::whole(line)) else { return false };
    let strays = |is_usual: fn(char) -> bool| board.chars().filter(|&mark| !is_usual(mark)).count();
    let is_of_database = (board.len() == 16 && board.contains('o') || board.len() >= 24)
        && board.contains('A')
        && strays(|mark| matches!(mark, 'A'..='Z' | 'o' | 'x' | '.')) <= 1;
    let has_red_car = board
        .get(2 * CARD..3 * CARD)
        .is_some_and(|row| ["AA", "XX", "xx", "RR", "rr", "**"].iter().any(|car| row.contains(car)));
    let is_card = board.len() == CARD * CARD
        && has_red_car
        && board.contains(['.', '-', 'o', '_'])
        && strays(|mark| mark.is_ascii_alphanumeric() || ".-_*".contains(mark)) == 0;
    (is_of_database || is_card) && rest.next().is_none_or(|word| is_number(word) || is_fuel(word))
}

/// Whether it has a word that is longer than a row usually is, and no frame.
pub fn could_be_line(line: &str) -> bool {
    !line.contains(['|', '│'])
        && split(Token::whole(line)).is_some_and(|(board, _)| {
            let count = board.characters().count();
            count == 9 || count >= 16
        })
}

pub(super) fn read(line: Token, request: Request) -> Result<Reading, Fault> {
    let unknown = |place: Token| place.malformed("a line should be a board, or `moves board positions`");
    let (board, mut rest) = split(line).ok_or_else(|| unknown(line))?;
    match rest.find(|&word| !is_number(word)) {
        Some(word) if is_fuel(word) => {
            return Err(word.fault(ParseErrorKind::Inexpressible("this limits a car's fuel")));
        }
        Some(word) => return Err(unknown(word)),
        None => {}
    }
    let count = board.characters().count();
    let side = count.isqrt();
    if side * side != count || count > MAX_CELLS {
        return Err(board.malformed(format!(
            "the board has {count} cells, which do not make a square of up to 32 by 32"
        )));
    }
    let cells: Vec<_> = board.characters().collect();
    let grid = Grid::of(board, cells.chunks(side).map(<[_]>::to_vec).collect())?;
    let (grid, floor) = grid.with_floor(request.floor)?;
    rows::read(&grid, floor, board.text, request)
}
