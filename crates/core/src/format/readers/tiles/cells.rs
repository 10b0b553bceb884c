//! Finds the cells of a tile puzzle among sizes, indices and lengths.

use crate::MAX_CELLS;
use crate::format::grid::{DELIMITERS, is_separator, numbers};
use crate::format::title::without_title;
use crate::format::token::{Fault, Token, has_content, trim};
use crate::format::wrapping::list::{self, CLOSING, OPENING, Rows};

/// The most numbers on a line that are not its tiles.
const MOST_EXTRAS: usize = 4;
/// A shorter column of numbers is as likely a board of that shape.
const FEWEST_IN_A_COLUMN: usize = 9;

/// The words of a line, without any brackets, quotes or bars among them.
pub(super) fn words(text: Token<'_>) -> impl Iterator<Item = Token<'_>> {
    text.split(|mark| {
        is_separator(mark) || OPENING.contains(&mark) || CLOSING.contains(&mark) || "'\"|:/".contains(mark)
    })
}

fn is_blank(cell: Token) -> bool {
    let is_run_of = |mark| cell.text.chars().all(|own| own == mark);
    ['.', '_', '-', 'x', 'X'].into_iter().any(is_run_of) || matches!(cell.text, "-1" | "None" | "null")
}

fn number(cell: Token) -> Option<usize> {
    cell.number().filter(|_| cell.text.starts_with(|mark: char| mark.is_ascii_digit()))
}

/// The number on the first tile: 0 where the blank is `-1` and there is such a tile, and otherwise 1.
pub(super) fn first_number(cells: &[Token]) -> usize {
    let has_zero = cells.iter().any(|&cell| number(cell) == Some(0));
    usize::from(!has_zero || cells.iter().all(|cell| cell.text != "-1"))
}

/// Each tile's place in order, from 1, or 0 for the blank.
pub(super) fn ranks(cells: &[Token]) -> Vec<Option<usize>> {
    let shift = 1 - first_number(cells);
    // After 9 come letters, as in hex.
    let letter = |cell: Token| {
        let value = usize::from_str_radix(cell.text, 36).ok()?;
        (cell.text.len() == 1 && value < cells.len()).then_some(value)
    };
    let rank = |&cell| {
        if is_blank(cell) { Some(0) } else { number(cell).or_else(|| letter(cell))?.checked_add(shift) }
    };
    cells.iter().map(rank).collect()
}

pub(super) fn is_permutation(cells: &[Token]) -> bool {
    let mut ranks = ranks(cells);
    ranks.sort_unstable();
    cells.len() >= 4 && ranks.into_iter().eq((0..cells.len()).map(Some))
}

/// The cells of each row. A tile a line is one row, and a row of a single word has a digit for each cell.
pub(super) fn rows<'a>(lines: impl Iterator<Item = Token<'a>>) -> Rows<'a> {
    let lines: Vec<_> = lines.take(4 * MAX_CELLS).collect();
    let parts = list::rows(lines.iter().copied()).unwrap_or_else(|| {
        let parts = lines.iter().flat_map(|line| line.split(|mark| mark == '/'));
        parts.take(4 * MAX_CELLS).map(|part| vec![part]).collect()
    });
    // An empty string in a list is the blank.
    let cells_of =
        |item: Token<'a>| words(item).chain(Some(item.standing_for("")).filter(|_| item.is_blank()));
    let mut rows: Rows = parts
        .into_iter()
        .map(|row| row.into_iter().flat_map(cells_of).take(2 * MAX_CELLS).collect())
        .collect();
    rows.retain(|row| !row.is_empty());
    let cells = rows.concat();
    if rows.len() == cells.len() && cells.len() >= FEWEST_IN_A_COLUMN && is_permutation(&cells) {
        return vec![cells];
    }
    for row in rows.iter_mut().filter(|row| row.len() == 1) {
        *row = row[0].characters().take(MAX_CELLS + 1).collect();
    }
    rows
}

/// As [`rows`], for a whole text. That may be a spreadsheet in which the blank is left empty.
pub(super) fn rows_of(text: Token<'_>) -> Rows<'_> {
    let rows = rows(text.lines());
    if ranks(&rows.concat()).contains(&Some(0)) { rows } else { with_empty_field(text).unwrap_or(rows) }
}

/// Each row may end with a delimiter.
fn with_empty_field<'a>(text: Token<'a>) -> Option<Rows<'a>> {
    // A tab at either end of a line may be beside the blank.
    let lines = text.raw_lines().filter(|line| has_content(trim(line.text)));
    let lines: Vec<_> = lines.take(MAX_CELLS).collect();
    let cut = |delimiter: char, is_closed: bool| -> Rows<'a> {
        let fields = |line: &Token<'a>| {
            let text =
                line.text.trim_end().strip_suffix(delimiter).filter(|_| is_closed).unwrap_or(line.text);
            let fields = text.split(delimiter).take(MAX_CELLS + 1);
            fields.map(|field| line.part(field.trim().trim_matches('"'))).collect()
        };
        lines.iter().map(fields).collect()
    };
    let delimiters = DELIMITERS.into_iter().chain(['\t']);
    let mut readings = delimiters.flat_map(|delimiter| [cut(delimiter, false), cut(delimiter, true)]);
    readings.find(|rows| is_permutation(&rows.concat()) && rows.iter().all(|row| row.len() == rows[0].len()))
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
    let is_whole = ranks(&cells).into_iter().flatten().count() + 1 >= cells.len();
    is_whole.then(|| if is_listed { folded(&cells, width) } else { rows })
}

/// Tiles that come after a size such as `4x3`, with the width first.
pub(super) struct WithSize<'a> {
    pub size: Token<'a>,
    pub rows: Rows<'a>,
    /// Whether it is `4x3:1,2,...`, which is always that way round, or the rows show which way it is.
    pub is_certain: bool,
}

/// `None` unless the title or the first line has a size that is meant for the tiles.
pub(super) fn after_size(text: Token<'_>) -> Option<Result<WithSize<'_>, Fault>> {
    let body = without_title(text).1;
    let head = text.before(text.after_line(body.first_line()));
    let (size, width, height) = head.sizes().next()?;
    let after = text.after(size);
    let rest = if size.is_before(body) { body } else { after };
    let rows = rows(rest.lines());
    let cells = rows.concat();
    let is_id = after.text.starts_with(':') && !size.is_before(body);
    if cells.len() != width * height {
        let cause = format!("this size calls for {} numbers, and {} follow", width * height, cells.len());
        return (is_id && ranks(&cells).iter().all(Option::is_some)).then(|| Err(size.malformed(cause)));
    }
    let is_certain = is_id || rows.len() > 1 || width == height;
    let rows = if rows.len() == 1 { folded(&cells, width) } else { rows };
    is_permutation(&cells).then_some(Ok(WithSize { size, rows, is_certain }))
}

/// The square of tiles in a line, after an index if it has one. A length and other figures may follow.
pub(super) fn square<'a, 'b>(line: &'b [Token<'a>], has_index: bool) -> Option<&'b [Token<'a>]> {
    let rest = line.get(usize::from(has_index)..)?;
    let (cells, after) = rest.split_at(rest.len().isqrt().pow(2));
    let extras = line.len() - cells.len();
    let fits = extras == 0
        || cells.len() >= 9 && extras <= MOST_EXTRAS && after.iter().all(|it| it.number::<u64>().is_some());
    let has_size = has_index && line[0].sizes().any(|(_, width, height)| width != height);
    (fits && !has_size && !cells.is_empty()).then_some(cells)
}

/// Cuts one line into rows. `has_index` is what other lines of its file have shown.
pub(super) fn fold<'a>(place: Token, line: &[Token<'a>], has_index: Option<bool>) -> Result<Rows<'a>, Fault> {
    let valid = |has_index| square(line, has_index).filter(|cells| is_permutation(cells));
    let extras = line.len() - line.len().isqrt().pow(2);
    let cells = match (has_index, valid(false), valid(true)) {
        _ if extras == 0 => square(line, false),
        // These may well be the rows of an oblong.
        (None, ..) if is_permutation(line) => None,
        (Some(false), ..) if extras > 1 && is_permutation(line) => None,
        (Some(has_index), ..) => square(line, has_index),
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
    cells.map(|cells| folded(cells, cells.len().isqrt())).ok_or_else(unsquare)
}

fn folded<'a>(cells: &[Token<'a>], width: usize) -> Rows<'a> {
    cells.chunks(width).map(<[_]>::to_vec).collect()
}
