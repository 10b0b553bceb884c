//! One reader for each family of formats. Each describes a puzzle to the builder.

mod blocks_json;
pub(super) mod drexel;
mod gnome;
mod goal_text;
pub(super) mod huarongdao;
pub(super) mod jimslide;
mod level;
pub(super) mod lumi;
mod movit;
pub(super) mod native;
pub(super) mod rectangles;
pub(super) mod rush_hour;
pub(super) mod tiles;

use self::tiles::TileGoal;
use super::json::{Json, with_plain_spaces};
use super::title::{entitle, titled, without_title};
use super::token::{Fault, Token};
use super::{Format, ReadOption, Reading};
use crate::Puzzle;

/// A board's text, and all else that is known of it.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub text: Token<'a>,
    pub goal: Option<Token<'a>>,
    pub tile_goal: Option<TileGoal>,
    pub has_index: Option<bool>,
    /// If so, there is no need to mention another.
    pub is_format_named: bool,
}

pub(super) fn read(format: Format, request: Request) -> Result<Reading, Fault> {
    let reading = read_start(format, request)?;
    let Some(goal) = request.goal else { return Ok(reading) };
    let arrangement =
        || read_start(format, Request { text: goal, goal: None, ..request }).map(|it| it.puzzle);
    let puzzle = match format {
        Format::Corners | Format::Sizes | Format::Lumi => return Ok(reading),
        Format::Tiles => goal_text::by_label(&reading.puzzle, &arrangement()?, goal)?,
        Format::Huarongdao | Format::Arrows => {
            let places = arrangement()?.pieces.into_iter().map(|piece| (goal.first_line(), piece.cells));
            goal_text::by_shape(&reading.puzzle, places)?
        }
        _ => native::read_goals(&reading.puzzle, goal)?,
    };
    Ok(Reading { puzzle, ..reading })
}

fn read_start(format: Format, request: Request) -> Result<Reading, Fault> {
    let text = request.text;
    let plain = |puzzle: Result<Puzzle, Fault>| puzzle.map(Reading::of);
    let json = |read: fn(Json) -> Result<Puzzle, Fault>| {
        plain(read(Json::new(Token::whole(&with_plain_spaces(text.text)))?))
    };
    let has_keys = || {
        text.lines().any(|line| native::is_entry(line.text))
            || without_title(text).1.lines().any(|line| line.text.contains(':'))
    };
    match format {
        Format::Board if has_keys() => plain(native::read(text)),
        Format::Board => read_bare(request),
        Format::Movit if text.text.starts_with('[') => json(movit::read_json),
        Format::Movit => titled(text, |text| plain(movit::read_picture(text))),
        Format::RushHour => rush_hour::read(text, request.is_format_named),
        Format::Huarongdao => huarongdao::read(text),
        Format::BlocksJson => json(blocks_json::read),
        Format::Level => json(level::read),
        Format::Tiles => read_tiles(request),
        Format::Gnome => titled(text, |text| plain(gnome::read(text))),
        Format::Arrows => titled(text, |text| plain(huarongdao::arrows::read(text))),
        Format::Drexel => titled(text, drexel::read),
        Format::Corners | Format::Sizes => titled(text, |text| rectangles::read(format, text, request.goal)),
        Format::JimSlide => plain(jimslide::read(text)),
        Format::Lumi => titled(text, |text| lumi::read(text, request.goal, request.is_format_named)),
    }
}

fn read_bare(Request { text, goal, is_format_named, .. }: Request) -> Result<Reading, Fault> {
    let title = without_title(text).0;
    let puzzle = native::read_bare(text)?;
    let has_terrain = puzzle.terrain.iter().any(|&terrain| terrain != crate::Terrain::Floor);
    let could_be_cars = !is_format_named && goal.is_none() && rush_hour::read(text, true).is_ok();
    let reading = Reading::of(puzzle)
        .noting_if(
            could_be_cars,
            "The pieces were taken to move both ways",
            &[(ReadOption::Format(Format::RushHour), "reads them as cars")],
        )
        .noting_if(
            !is_format_named && goal.is_some() && has_terrain,
            "`#` was read as wall and `=` as a gate",
            &[(ReadOption::Format(Format::Lumi), "reads them as pieces")],
        );
    entitle(reading, title)
}

fn read_tiles(request: Request) -> Result<Reading, Fault> {
    let Request { text, is_format_named, .. } = request;
    let reading = tiles::read(request)?;
    let body = without_title(text).1;
    let is_unspaced = !is_format_named && body.lines().all(|line| line.words().nth(1).is_none());
    Ok(reading
        .noting_if(
            is_unspaced
                && body.lines().all(|line| huarongdao::is_code(line.text) && huarongdao::read(line).is_ok()),
            "The digits were read as tiles",
            &[(ReadOption::Format(Format::Huarongdao), "reads them as codes")],
        )
        .noting_if(
            is_unspaced && body.text.contains('.') && !body.text.contains(','),
            "The digits were read as tiles",
            &[(ReadOption::Format(Format::Board), "reads them as labels, with no goal")],
        ))
}
