//! Finds the cells of a tile puzzle among brackets, sizes, indices and lengths.

use crate::MAX_CELLS;
use crate::format::grid::{is_separator, numbers};
use crate::format::token::{Fault, Token};

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];
/// The most numbers on a line that are not its tiles.
const MOST_EXTRAS: usize = 4;

pub(super) type Rows<'a> = Vec<Vec<Token<'a>>>;

/// A tile's number, or 0 for the blank.
pub(super) fn tile(token: Token) -> Option<usize> {
    match token.text {
        "." | "_" | "-" | "x" | "X" | "None" | "null" => Some(0),
        text => token.number().filter(|_| text.starts_with(|mark: char| mark.is_ascii_digit())),
    }
}

pub(super) fn is_permutation(cells: &[Token]) -> bool {
    let mut tiles: Vec<_> = cells.iter().map(|&cell| tile(cell)).collect();
    tiles.sort_unstable();
    cells.len() >= 4 && tiles.into_iter().eq((0..cells.len()).map(Some))
}

pub(super) fn words(text: Token<'_>) -> impl Iterator<Item = Token<'_>> {
    text.split(|mark| {
        is_separator(mark) || OPENING.contains(&mark) || CLOSING.contains(&mark) || "'\"|:".contains(mark)
    })
}

/// A row is a line, or in a program's list what a bracket closes. One of a single word has a digit for each cell.
pub(super) fn rows<'a>(lines: impl Iterator<Item = Token<'a>>) -> Rows<'a> {
    let mut rows = vec![Vec::new()];
    let mut is_list = false;
    for line in lines.take(4 * MAX_CELLS) {
        let value =
            line.split_once('=').map(|(_, value)| value).filter(|value| value.text.starts_with(OPENING));
        let line = value.unwrap_or(line);
        is_list |= line.text.starts_with(OPENING);
        for part in line.text.split_inclusive(|mark| is_list && CLOSING.contains(&mark)).take(4 * MAX_CELLS) {
            rows.last_mut()
                .into_iter()
                .for_each(|row| row.extend(words(line.part(part)).take(2 * MAX_CELLS)));
            rows.extend((!is_list || part.ends_with(CLOSING)).then(Vec::new));
        }
    }
    rows.retain(|row| !row.is_empty());
    for row in rows.iter_mut().filter(|row| row.len() == 1) {
        *row = row[0].characters().take(MAX_CELLS + 1).collect();
    }
    rows
}

/// The rows below a line that gives their size. Such a file may have comments anywhere.
pub(super) fn below_size(text: Token<'_>) -> Option<Rows<'_>> {
    let mut lines = text.uncommented_lines();
    let first = lines.next()?;
    let rows = rows(lines);
    let cells = rows.concat();
    let width = match (numbers(first), numbers(first)) {
        (Some([side @ 2..=32]), _) if cells.len().abs_diff(side * side) <= 1 && rows[0].len() > 1 => side,
        (_, Some([height, width]))
            if height.checked_mul(width) == Some(cells.len()) && is_permutation(&cells) =>
        {
            width
        }
        _ => return None,
    };
    let is_listed = rows.len() == 1 && cells.len().is_multiple_of(width);
    let is_whole = cells.iter().filter_map(|&cell| tile(cell)).count() + 1 >= cells.len();
    is_whole.then(|| if is_listed { cells.chunks(width).map(<[_]>::to_vec).collect() } else { rows })
}

/// The square of tiles in a line, after an index if it has one. A length and other figures may follow.
pub(super) fn square<'a, 'b>(line: &'b [Token<'a>], has_index: bool) -> Option<&'b [Token<'a>]> {
    let rest = line.get(usize::from(has_index)..)?;
    let (cells, after) = rest.split_at(rest.len().isqrt().pow(2));
    let extras = line.len() - cells.len();
    let fits = extras == 0
        || cells.len() >= 9 && extras <= MOST_EXTRAS && after.iter().all(|it| it.number::<u64>().is_some());
    (fits && !cells.is_empty()).then_some(cells)
}

/// Cuts one line into rows. `has_index` is what other lines of its file have shown.
pub(super) fn fold<'a>(place: Token, line: &[Token<'a>], has_index: Option<bool>) -> Result<Rows<'a>, Fault> {
    let valid = |has_index| square(line, has_index).filter(|cells| is_permutation(cells));
    let cells = match (has_index, valid(false), valid(true)) {
        _ if line.len().isqrt().pow(2) == line.len() => square(line, false),
        (Some(has_index), ..) => square(line, has_index),
        // These may well be the rows of an oblong.
        _ if is_permutation(line) => None,
        (None, Some(_), Some(_)) => {
            return Err(
                place.malformed("the first number could be an index, or the last a length; remove that one")
            );
        }
        (None, first, second) => first.or(second),
    };
    let unsquare = || {
        place
            .malformed(format!("{} numbers on one line do not make a square; write them in rows", line.len()))
    };
    cells.map(|cells| cells.chunks(cells.len().isqrt()).map(<[_]>::to_vec).collect()).ok_or_else(unsquare)
}
