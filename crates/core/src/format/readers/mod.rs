//! One reader for each format. Each describes a puzzle to the builder.

mod arrows;
mod blocks_json;
mod gnome;
mod huarongdao;
mod movit;
pub(super) mod native;
mod rush_hour;
pub(super) mod tiles;

use super::Format;
use super::json::{Json, with_plain_spaces};
use super::title::without_title;
use super::token::{Fault, Token};
use crate::Puzzle;

pub(super) fn read(format: Format, text: Token, blank_first: bool) -> Result<Puzzle, Fault> {
    let json = |read: fn(Json) -> Result<Puzzle, Fault>| {
        read(Json::new(Token::whole(&with_plain_spaces(text.text)))?)
    };
    let titled = |read: &dyn Fn(Token) -> Result<Puzzle, Fault>| {
        let (title, rest) = without_title(text);
        let puzzle = read(rest)?;
        entitle(puzzle, title)
    };
    match format {
        Format::Board if text.lines().any(|line| native::is_entry(line.text)) => native::read(text),
        Format::Board if without_title(text).1.lines().any(|line| line.text.contains(':')) => {
            native::read(text)
        }
        Format::Board => native::read_bare(text),
        Format::Movit if text.text.starts_with('[') => json(movit::read_json),
        Format::Movit => titled(&movit::read_picture),
        Format::RushHour => rush_hour::read(text.first_line()),
        Format::Huarongdao => huarongdao::read(text.first_line()),
        Format::BlocksJson => json(blocks_json::read),
        Format::Tiles => titled(&|text| tiles::read(text, blank_first)),
        Format::Gnome => titled(&gnome::read),
        Format::Arrows => titled(&arrows::read),
    }
}

/// Names the puzzle after a line of prose or a Markdown heading.
fn entitle(puzzle: Puzzle, title: Option<Token>) -> Result<Puzzle, Fault> {
    let Some(title) = title else { return Ok(puzzle) };
    puzzle.to_builder().name(title.text.trim_start_matches('#')).build().map_err(|error| title.fault(error))
}
