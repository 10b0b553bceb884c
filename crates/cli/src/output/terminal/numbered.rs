//! A solution's moves in rows, each headed by the number of its first, so that a person can keep their place.

use unicode_width::UnicodeWidthStr;

use super::dim;

/// Rows of these lengths begin at numbers that are easy to count on from.
const ROW_LENGTHS: [usize; 5] = [20, 10, 5, 2, 1];

/// Moves that fit one line have no number.
pub fn numbered(moves: &[String], width: usize) -> String {
    let line = moves.join(" ");
    if line.width() <= width || moves.len() == 1 {
        return if moves.is_empty() { line } else { line + "\n" };
    }
    let digits = moves.len().to_string().len();
    let fits = |row: &[String]| digits + ". ".len() + row.join(" ").width() <= width;
    let per_row = ROW_LENGTHS.into_iter().find(|&length| moves.chunks(length).all(fits)).unwrap_or(1);
    let mut text = String::new();
    for (first, row) in (1..).step_by(per_row).zip(moves.chunks(per_row)) {
        text.extend([&dim(&format!("{first:>digits$}.")), " ", &row.join(" "), "\n"]);
    }
    text
}
