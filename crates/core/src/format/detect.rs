//! Tells the format of one drawing by its content.
//!
//! Nearly any text is some bare grid, so that is the last resort. Each other format claims what *looks like*
//! it, valid or not: a board with a slip in it then gets that format's error, and is never read as something
//! else.

use super::grid::{Grid, is_separator};
use super::readers::{drexel, huarongdao, jimslide, lumi, native, rectangles, rush_hour, tiles};
use super::title::without_title;
use super::token::{Fault, Token};
use super::{Format, ParseErrorKind, quoted};

/// The format of `text`, whose goal may be in a second text.
pub(super) fn drawing(text: Token, goal: Option<Token>) -> Result<Format, Fault> {
    if text.lines().any(|line| native::is_entry(line.text)) {
        return Ok(Format::Board);
    }
    let body = without_title(text).1;
    Ok(if jimslide::looks_like(text) {
        Format::JimSlide
    } else if rush_hour::looks_like(text) {
        Format::RushHour
    } else if tiles::has_size(body) {
        Format::Tiles
    } else if drexel::looks_like(body) {
        Format::Drexel
    } else if rectangles::looks_like(body) {
        rectangles::tell_apart(body, goal)?
    } else if huarongdao::is_drawing(text) {
        Format::Huarongdao
    } else {
        match by_marks(body) {
            Ok(format @ (Format::Arrows | Format::Tiles)) => format,
            _ if goal.is_some_and(|goal| lumi::looks_like(body, without_title(goal).1)) => Format::Lumi,
            format => format?,
        }
    })
}

fn by_marks(text: Token) -> Result<Format, Fault> {
    let quoted = quoted::rows(text);
    let (is_quoted, lines) = (quoted.is_some(), quoted.unwrap_or_else(|| text.lines().collect()));
    let marks = || lines.iter().flat_map(|line| line.text.chars()).filter(|&mark| !is_separator(mark));
    let count = |wanted: &str| marks().filter(|&mark| wanted.contains(mark)).count();
    if count("#") > 0 && count("*") > 0 {
        // Both read `.`, but only GNOME has floor that is blank, and only it marks the goal with as many.
        let could_be_bare = !is_quoted && Grid::new(text, &lines).is_ok();
        match (count(".") == count("*"), could_be_bare) {
            (true, true) => {
                return Err(text.first_line().fault(ParseErrorKind::Ambiguous(Format::Gnome, Format::Board)));
            }
            (false, true) => {}
            (_, false) => return Ok(Format::Gnome),
        }
    }
    let cells = marks().count();
    Ok(if count("X") >= 4 && count(".#") == 0 && count("b") > 0 {
        Format::Movit
    } else if count("12<>^v.") + 1 >= cells
        && (count("<>^") > 0 || (cells, lines.len(), count("1")) == (20, 5, 4))
    {
        Format::Arrows
    } else if tiles::looks_like(text) {
        Format::Tiles
    } else {
        Format::Board
    })
}
