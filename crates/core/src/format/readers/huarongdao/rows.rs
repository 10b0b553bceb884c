//! Huarongdao in rows, with a symbol for each piece or for each shape:
//!
//! ```text
//! 2113    张曹曹赵    VKKV
//! 2113    张曹曹赵    VKKV
//! 4665    马关关黄    VHHV
//! 4775    马卒卒黄    VSSV
//! 7007    卒一一卒    S..S
//! ```

use super::shapes::{self, Region};
use super::{COLS, GOAL, ROWS};
use crate::format::floor::{DOT, Floor};
use crate::format::grid::{Grid, Mark};
use crate::format::title::{entitle, without_title};
use crate::format::token::{Fault, Token};
use crate::format::{Format, ParseErrorKind, ReadOption, Reading};
use crate::{Metric, Puzzle, Terrain};

fn regions<'a>(grid: &Grid<'a>) -> Vec<Region<'a>> {
    grid.pieces(|text| if text == DOT { Mark::Terrain(Terrain::Floor) } else { Mark::Piece(text) })
}

/// Whether it is as courses write it: `1` for the 2x2, `2` to `6` for dominoes, and `7` for each single.
fn is_coursework(regions: &[Region]) -> bool {
    let fits = |(symbol, cells): &Region| match *symbol {
        "1" => shapes::is_square(cells),
        "2" | "3" | "4" | "5" | "6" => cells.len() == 2,
        symbol => symbol == "7",
    };
    regions.iter().all(fits) && regions.iter().any(|(symbol, _)| *symbol == "1")
}

/// The title and the rows. One in Chinese does not stand out from them, so it is told by being a sixth line.
fn split(text: Token<'_>) -> (Option<Token<'_>>, Token<'_>) {
    let (title, rest) = without_title(text);
    let first = rest.first_line();
    let marks: Vec<_> = first.text.chars().collect();
    let is_name =
        marks.iter().all(|mark| !mark.is_ascii() || mark.is_ascii_digit() || *mark == ' ' || *mark == '#')
            && !first.text.is_ascii()
            && marks.windows(2).all(|pair| pair[0] != pair[1]);
    if is_name && rest.lines().count() == ROWS + 1 {
        (title.or(Some(first)), rest.after_line(first))
    } else {
        (title, rest)
    }
}

/// Whether text that is known to be Huarongdao is one board, and not a code a line.
pub fn is_drawing(text: Token) -> bool {
    Grid::unwrapped(split(text).1).is_ok_and(|grid| grid.size() == (ROWS, COLS))
}

/// Whether it is more than a bare grid of that size: it has the game's own symbols, or one for each shape.
pub fn looks_like(text: Token, floor: Option<&str>) -> bool {
    let Ok(grid) = Grid::unwrapped(split(text).1) else { return false };
    let has_general = grid.marked("曹").count() == 4;
    if grid.size() != (ROWS, COLS) || has_general {
        return grid.size() == (ROWS, COLS);
    }
    let Ok((grid, floor)) = grid.with_floor(floor) else { return false };
    let regions = regions(&grid);
    let has_terrain = regions.iter().any(|(symbol, _)| Terrain::from_symbol(symbol).is_some());
    let has_singles = grid.marked("7").count() > 2;
    is_coursework(&regions) && (floor != Floor::Dots || has_singles)
        || !has_terrain
            && !floor.is_in_doubt(&grid)
            && shapes::are_shared(&regions)
            && !shapes::cuts(&regions).is_empty()
}

pub(super) fn read(text: Token, floor: Option<&str>) -> Result<Reading, Fault> {
    let (title, rows) = split(text);
    let grid = Grid::unwrapped(rows)?;
    let is_set_off = rows.raw_lines().next().is_some_and(Token::is_blank);
    let could_be_row = |title: &Token| {
        let stands_on = |(mark, below): (Token, &Token)| mark.text == below.text;
        title.characters().count() == COLS
            && (title.text.contains(['一', '卒', '兵'])
                || title.characters().zip(&grid.rows[0]).any(stands_on))
    };
    if let Some(title) = title.filter(|title| !is_set_off && could_be_row(title)) {
        return Err(title.fault(ParseErrorKind::TitleOrRow));
    }
    if grid.size() != (ROWS, COLS) {
        return Err(grid.place.malformed("the board should have 5 rows of 4 cells"));
    }
    entitle(describe(&grid.with_floor(floor)?.0)?, title)
}

fn describe(grid: &Grid) -> Result<Reading, Fault> {
    let regions = regions(grid);
    let Ok([cut]) = <[_; 1]>::try_from(shapes::cuts(&regions)) else {
        return Err(grid.place.malformed(
            "a symbol stands for several pieces, and the grid does not show their shape; give each piece its own label",
        ));
    };
    let mut pieces = Vec::new();
    for ((symbol, _), own) in regions.iter().zip(cut) {
        let is_shared = own.len() > 1;
        let label = |letter| if is_shared { format!("{symbol}{letter}") } else { (*symbol).to_owned() };
        pieces.extend(('a'..).map(label).zip(own));
    }
    let has_general = grid.find("曹").is_some();
    let squares: Vec<_> = pieces
        .iter()
        .filter(|(label, cells)| shapes::is_square(cells) && (!has_general || label == "曹"))
        .collect();
    let [(square, _)] = squares[..] else {
        return Err(grid.place.malformed("the board should have exactly one 2x2 square"));
    };
    let metric = if is_coursework(&regions) { Metric::Steps } else { Metric::Moves };
    let builder = Puzzle::builder(ROWS, COLS).metric(metric).goal(square, GOAL);
    let builder = pieces.into_iter().fold(builder, |builder, (label, cells)| builder.piece_on(label, cells));
    Ok(Reading::of(grid.build(builder)?).noting_if(
        shapes::are_shared(&regions),
        "A symbol was taken to stand for every piece of one shape",
        &[(ReadOption::Format(Format::Board), "makes each symbol one rigid piece")],
    ))
}
