//! Guesses formats by content: of a JSON value, or of one drawing.
//!
//! Nearly any text is some bare grid, so that is the last resort. Each other format claims what *looks like*
//! it, valid or not: a board with a slip in it then gets that format's error, and is never read as something
//! else.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::Format;
use super::json::with_plain_spaces;
use super::readers::huarongdao::{self, arrows};
use super::readers::{Request, drexel, gnome, jimslide, lumi, movit, native, rectangles, rush_hour, tiles};
use super::title::without_title;
use super::token::Fault;

/// The format of one board's JSON, which is an object or a list.
pub(super) fn json(value: &[u8]) -> Format {
    if !value.starts_with(b"{") {
        return Format::Movit;
    }
    let text = with_plain_spaces(&String::from_utf8_lossy(value)).into_owned();
    let keys: BTreeMap<String, &RawValue> = serde_json::from_str(&text).unwrap_or_default();
    let has = |wanted: &str| keys.keys().any(|key| key.eq_ignore_ascii_case(wanted));
    let is_ours = !has("blocks") && ["level", "pieces", "board", "status"].into_iter().any(has);
    if is_ours { Format::Level } else { Format::BlocksJson }
}

/// The format of a board that the stream has not settled. Those with the plainest signs are asked first.
pub(super) fn drawing(request: Request) -> Result<Format, Fault> {
    let Request { text, floor, .. } = request;
    if text.lines().any(|line| native::is_entry(line.text)) {
        return Ok(Format::Board);
    }
    let body = without_title(text).1;
    let is_lumi = || request.goal_apart().is_some_and(|goal| lumi::looks_like(body, without_title(goal).1));
    // A format with a floor of its own is not meant by someone who names one.
    let has_own_floor = floor.is_none();
    Ok(if jimslide::looks_like(text) {
        Format::JimSlide
    } else if rush_hour::looks_like(request) {
        Format::RushHour
    } else if tiles::has_size(text) {
        Format::Tiles
    } else if has_own_floor && drexel::looks_like(body) {
        Format::Drexel
    } else if has_own_floor && rectangles::looks_like(body) {
        rectangles::tell_apart(body, request.goal_text())?
    } else if arrows::looks_like(body, floor) {
        Format::Arrows
    } else if huarongdao::looks_like(text, floor) {
        Format::Huarongdao
    } else if tiles::has_one_blank(body, floor) {
        Format::Tiles
    } else if has_own_floor && is_lumi() {
        Format::Lumi
    } else if has_own_floor && gnome::looks_like(body)? {
        Format::Gnome
    } else if has_own_floor && movit::looks_like(body) {
        Format::Movit
    } else {
        Format::Board
    })
}
