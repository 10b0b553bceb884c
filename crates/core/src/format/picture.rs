//! Grids whose floor is blank, where spaces are cells and yet editors add and strip them.

use super::ParseErrorKind;
use super::grid::{DELIMITERS, Grid, is_separator};
use super::token::{Fault, Token, has_content};
use crate::MAX_CELLS;
use crate::builder::check_size;

impl<'a> Grid<'a> {
    /// Cuts a picture whose floor is blank. Margins are no part of it, and short rows are filled with floor.
    pub fn picture(text: Token<'a>) -> Result<Self, Fault> {
        if let Some(grid) = Self::quoted(text) {
            return grid;
        }
        let place = text.first_line();
        let lines: Vec<_> =
            text.raw_lines().filter(|line| line.is_blank() || has_content(line.text.trim())).collect();
        let drawn = || lines.iter().filter(|line| !line.is_blank());
        let marks = drawn().flat_map(|line| line.text.chars()).filter(|&mark| !is_separator(mark)).count();
        check_size(drawn().count(), marks.div_ceil(drawn().count().max(1)).div_ceil(8))
            .map_err(|error| place.fault(error))?;
        let has_inner = |line: &Token, delimiter: char| line.text.trim().contains(delimiter);
        let delimiter = DELIMITERS
            .into_iter()
            .chain(['\t'])
            .find(|&it| 2 * drawn().filter(|line| has_inner(line, it)).count() > drawn().count());
        let cut = |line: &Token<'a>| -> Vec<_> {
            let mut cells: Vec<_> = match delimiter {
                Some(delimiter) => line
                    .text
                    .split(delimiter)
                    .take(4 * MAX_CELLS)
                    .map(|field| line.part(field.trim()))
                    .collect(),
                None => line.characters().take(4 * MAX_CELLS).collect(),
            };
            cells.truncate(cells.iter().rposition(|cell| !cell.is_blank()).map_or(0, |last| last + 1));
            cells
        };
        let mut rows: Vec<_> = drawn().map(cut).collect();
        let margin =
            rows.iter().filter_map(|row| row.iter().position(|cell| !cell.is_blank())).min().unwrap_or(0);
        let tabs = |row: &[Token]| row.iter().map(|cell| cell.text == "\t").collect::<Vec<_>>();
        for (row, line) in rows.iter().zip(drawn()) {
            if tabs(&row[margin.min(row.len())..]).contains(&true)
                || line.text.trim_end().len() > 16 * MAX_CELLS
                || row.len() >= 3 * MAX_CELLS
            {
                return Err(line.fault(ParseErrorKind::malformed(
                    "a tab or a long run of spaces hides how much floor this row has; use one space a cell",
                )));
            }
        }
        for row in &mut rows {
            row.drain(..margin.min(row.len()));
        }
        if delimiter.is_none()
            && rows.iter().all(|row| row.iter().skip(1).step_by(2).all(|cell| cell.is_blank()))
        {
            rows = rows.iter().map(|row| row.iter().copied().step_by(2).collect()).collect();
        }
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        check_size(rows.len(), width).map_err(|error| place.fault(error))?;
        rows.iter_mut()
            .zip(drawn())
            .for_each(|(row, line)| row.resize(width, line.part(&line.text[line.text.len()..])));
        let mut grid = Self { place, rows };
        grid.settle_blank_lines(&lines)?;
        Ok(grid)
    }

    /// A blank line in a picture is a row of floor, or else only spacing.
    fn settle_blank_lines(&mut self, lines: &[Token<'a>]) -> Result<(), Fault> {
        let (drawn, blank): (Vec<Token>, Vec<Token>) = lines.iter().partition(|line| !line.is_blank());
        let width = |line: &Token| line.text.chars().count();
        let is_exact = lines.iter().all(|line| line.text.is_empty() || width(line) == self.size().1);
        let inner_gaps = lines.windows(2).filter(|pair| pair[0].is_blank() && !pair[1].is_blank()).count();
        let is_double_spaced =
            drawn.len() > 2 && inner_gaps + 1 >= drawn.len() && blank.len() + 1 >= drawn.len();
        let mut row = 0;
        for line in lines {
            let is_floor = line.is_blank() && is_exact && !line.text.is_empty();
            if is_floor {
                self.rows.insert(row, vec![line.part(&line.text[..0]); self.size().1]);
                check_size(self.rows.len(), self.size().1).map_err(|error| line.fault(error))?;
            } else if line.is_blank() && !is_double_spaced && (1..self.rows.len()).contains(&row) {
                let cuts_through = self.rows[row - 1]
                    .iter()
                    .zip(&self.rows[row])
                    .any(|(above, below)| !above.is_blank() && above.text == below.text);
                if !cuts_through {
                    let cause = "this blank line could be a row of floor; remove it, or fill every row with spaces to the same width";
                    return Err(line.fault(ParseErrorKind::malformed(cause)));
                }
            }
            row += usize::from(is_floor || !line.is_blank());
        }
        Ok(())
    }
}
