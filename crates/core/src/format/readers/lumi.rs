//! Grids that are drawn as their outline, with the goal in a second text:
//!
//! ```text
//! ##        ..      A space is outside the board, and `.` is floor.
//! aa=.      ....    Every other mark is a piece, even `#`.
//!   ..        ##
//! ```

use crate::format::grid::{Grid, Mark, as_label};
use crate::format::title::without_title;
use crate::format::token::{Fault, Token};
use crate::format::{Format, ReadOption, Reading};
use crate::{Cell, Terrain};

const TERRAIN: [char; 3] = ['#', '=', '@'];

fn meaning(text: &str) -> Mark<'_> {
    match text.trim() {
        "" => Mark::Terrain(Terrain::Wall),
        "." => Mark::Terrain(Terrain::Floor),
        label => Mark::Piece(as_label(label)),
    }
}

/// The grid, if the text is a bare one: a rectangle with an even margin, and no space that could be outside it.
fn as_bare(text: Token<'_>) -> Option<Grid<'_>> {
    let grid = Grid::unwrapped(text).ok()?;
    let margin = text.column_of(text.first_line());
    let has_long_labels = grid.cells().any(|(_, cell)| cell.characters().nth(1).is_some());
    let has_dots_apart = grid.cells().all(|(_, cell)| cell.text == "." || !cell.text.contains('.'));
    let is_even = text.lines().all(|line| text.column_of(line) == margin);
    Some(grid).filter(|_| has_dots_apart && (is_even || has_long_labels))
}

/// Whether a start and a goal are in this format. Two bare grids are not, if they have the same walls and gates.
pub fn looks_like(start: Token, goal: Token) -> bool {
    let terrain = |grid: Grid| -> Vec<(Cell, String)> {
        grid.cells()
            .filter(|(_, mark)| mark.text.contains(TERRAIN))
            .map(|(cell, mark)| (cell, mark.text.to_owned()))
            .collect()
    };
    let has_keys = goal.lines().any(|line| super::native::is_entry(line.text));
    !has_keys
        && as_bare(start)
            .is_none_or(|start| Grid::unwrapped(goal).is_ok_and(|goal| terrain(start) != terrain(goal)))
}

fn cropped(text: Token<'_>) -> Result<Grid<'_>, Fault> {
    let Grid { place, mut rows } = Grid::picture(text)?;
    let is_drawn = |row: &Vec<Token>| row.iter().any(|cell| !cell.is_blank());
    rows.truncate(rows.iter().rposition(is_drawn).map_or(0, |last| last + 1));
    Grid::of(place, rows.into_iter().skip_while(|row| !is_drawn(row)).collect())
}

pub(super) fn read(text: Token, goal: Option<Token>, is_format_named: bool) -> Result<Reading, Fault> {
    let start = cropped(text)?;
    let puzzle = start.build(start.builder(meaning))?;
    let Some(goal) = goal else { return Ok(Reading::of(puzzle)) };
    let goal = cropped(without_title(goal).1)?;
    let differs =
        |&(cell, mark): &(Cell, Token)| start.at(cell).is_none_or(|own| own.is_blank() != mark.is_blank());
    let pieces = goal.pieces(meaning);
    let stray = goal.cells().find(differs);
    if stray.is_some() || goal.size() != start.size() || pieces.is_empty() {
        let place = stray.map_or(goal.place, |(_, mark)| mark);
        return Err(place.malformed("the goal should have the outline of the start, and show a piece"));
    }
    let builder =
        pieces.into_iter().fold(puzzle.to_builder(), |builder, (label, cells)| builder.goal_on(label, cells));
    Ok(Reading::of(goal.build(builder)?).noting_if(
        !is_format_named && as_bare(text).is_some(),
        "`#` and `=` were read as pieces",
        &[(ReadOption::Format(Format::Board), "reads them as wall and gate")],
    ))
}
