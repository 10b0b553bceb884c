//! One reader for each family of formats. Each describes a puzzle to the builder.

mod bare;
mod blocks_json;
pub(super) mod drexel;
pub(super) mod gnome;
mod goal_text;
pub(super) mod huarongdao;
pub(super) mod jimslide;
mod level;
pub(super) mod lumi;
pub(super) mod movit;
pub(super) mod native;
pub(super) mod rectangles;
pub(super) mod rush_hour;
pub(super) mod tiles;

use self::tiles::TileGoal;
use super::json::{Json, with_plain_spaces};
use super::remarks::Remarks;
use super::title::{titled, without_title};
use super::token::{Fault, Token};
use super::wrapping::Exit;
use super::{Format, ParseErrorKind, ReadOption, Reading};
use crate::Puzzle;

/// A board's text, and all else that is known of it.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub text: Token<'a>,
    pub goal: Option<Goal<'a>>,
    pub tile_goal: Option<TileGoal>,
    pub red: Option<&'a str>,
    pub floor: Option<&'a str>,
    /// The one that its frame had.
    pub exit: Option<&'a Exit>,
    pub context: Context,
    /// If so, there is no need to mention another.
    pub is_format_named: bool,
}

/// The pieces where they must end, written as the board is.
#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    pub text: Token<'a>,
    pub place: GoalPlace,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum GoalPlace {
    /// In a second text.
    Apart,
    /// In the board's own, as a heading or the user said.
    Stated,
    /// In a second grid that nothing names.
    Guessed,
}

/// What the lines around a board show.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Context {
    /// Whether a number comes before each line's tiles, if the first lines show that.
    pub has_index: Option<bool>,
    /// Whether its section is in two halves, which were not taken as a start and a goal.
    pub is_one_of_two: bool,
    pub is_below_words_of_rules: bool,
    /// The option that is called for, if those words give a goal that is not the usual one.
    pub other_goal: Option<ReadOption>,
}

impl<'a> Request<'a> {
    pub fn goal_text(self) -> Option<Token<'a>> {
        self.goal.map(|goal| goal.text)
    }

    pub fn goal_apart(self) -> Option<Token<'a>> {
        self.goal.filter(|goal| goal.place == GoalPlace::Apart).map(|goal| goal.text)
    }
}

pub(super) fn read(format: Format, request: Request) -> Result<Reading, Fault> {
    if request.red.is_some() && (format != Format::RushHour || native::has_own_keys(request.text)) {
        let cause = "a red car was named, and this is not a plain grid, line or table of cars";
        return Err(request.text.first_line().malformed(cause));
    }
    let is_of_symbols = matches!(
        format,
        Format::Board | Format::RushHour | Format::Tiles | Format::Huarongdao | Format::Arrows
    );
    if request.floor.is_some() && !is_of_symbols {
        return Err(request
            .text
            .first_line()
            .malformed(format!("a floor was named, and the format `{format}` has its own")));
    }
    let mut reading = read_start(format, request)?;
    if let Some(goal) = request.goal_text() {
        reading.puzzle = with_goal(&reading.puzzle, format, Request { text: goal, goal: None, ..request })?;
    }
    Ok(with_what_was_passed_over(heeding_remarks(reading, format, request)?, format, request))
}

/// Stops where the words beside a board speak against its usual goal, and notes where they may.
fn heeding_remarks(reading: Reading, format: Format, request: Request) -> Result<Reading, Fault> {
    let has_usual_goal =
        matches!(format, Format::Tiles | Format::RushHour | Format::Huarongdao | Format::Arrows)
            && request.goal.is_none()
            && request.tile_goal.is_none();
    if !has_usual_goal {
        return Ok(reading);
    }
    let remarks = Remarks::beside(request.text);
    if format == Format::Tiles && tiles::states_goal(request.text, &remarks) {
        return Ok(reading);
    }
    let is_drawn =
        request.exit.is_some() || format == Format::RushHour && rush_hour::has_border(request.text);
    let other_goal = request.context.other_goal.or_else(|| remarks.describe_other_goal(format));
    if let Some(option) = other_goal.filter(|_| !is_drawn) {
        let cause =
            "words beside the board give a goal that is not the usual one; remove them, or give the goal";
        return Err(request.text.first_line().fault(ParseErrorKind::undecided(cause, option)));
    }
    Ok(reading.noting_if(
        request.red.is_none() && (request.context.is_below_words_of_rules || remarks.speak_of_rules()),
        "Words beside the board speak of its rules, and were passed over",
        &[(ReadOption::GoalText, "gives another goal")],
    ))
}

/// `request` is for the goal's text.
fn with_goal(puzzle: &Puzzle, format: Format, request: Request) -> Result<Puzzle, Fault> {
    let goal = request.text;
    let arrangement = || read_start(format, request).map(|it| it.puzzle);
    match format {
        // Their readers take the goal themselves.
        Format::Corners | Format::Sizes | Format::Lumi => Ok(puzzle.clone()),
        Format::Tiles => goal_text::by_label(puzzle, &arrangement()?, goal),
        Format::Huarongdao | Format::Arrows => {
            let places = arrangement()?.pieces.into_iter().map(|piece| (goal.first_line(), piece.cells));
            goal_text::by_shape(puzzle, places)
        }
        _ => native::read_goals(puzzle, goal, request.floor),
    }
}

/// Notes each part of the input, and each option, that could have changed the answer and did not.
fn with_what_was_passed_over(reading: Reading, format: Format, request: Request) -> Reading {
    let is_split = request.context.is_one_of_two;
    reading
        .noting_if(
            request.tile_goal.is_some() && format != Format::Tiles,
            "This board is not in the tiles format, so its goal stays as it is",
            &[],
        )
        .noting_if(
            request.exit.is_some() && format != Format::RushHour && request.goal.is_none(),
            "The exit that is drawn beside the grid was passed over",
            &[(ReadOption::Goal, "says where a piece must end")],
        )
        .noting_if(
            request.goal.is_some_and(|goal| goal.place == GoalPlace::Guessed),
            "The second grid was taken as the goal; a line of `---` above it makes it a board of its own",
            &[],
        )
        .noting_if(
            is_split && format == Format::Tiles && request.text.lines().nth(1).is_none(),
            "The two lines were read as two boards",
            &[(ReadOption::Pair, "makes the second the goal")],
        )
        .noting_if(
            is_split && format == Format::Board && request.goal.is_none(),
            "The rows on both sides of the blank line were read as one grid",
            &[(ReadOption::Pair, "makes the lower ones the goal")],
        )
}

fn read_start(format: Format, request: Request) -> Result<Reading, Fault> {
    let text = request.text;
    let plain = |puzzle: Result<Puzzle, Fault>| puzzle.map(Reading::of);
    let json = |read: fn(Json) -> Result<Puzzle, Fault>| {
        plain(read(Json::new(Token::whole(&with_plain_spaces(text.text)))?))
    };
    let has_known_keys = || text.lines().any(|line| native::is_entry(line.text));
    let has_colons = || without_title(text).1.lines().any(|line| line.text.contains(':'));
    let unknown = |fault: Fault| if request.is_format_named { fault } else { as_unknown_format(fault) };
    match format {
        Format::Board if has_known_keys() => native::read(text, request.floor).map(noting_lack_of_floor),
        Format::Board if has_colons() => plain(native::read(text, request.floor)).map_err(|fault| {
            let could_be_ours = request.is_format_named || native::has_misspelt_key(text);
            if could_be_ours { fault } else { Fault { kind: ParseErrorKind::NoGrid, ..fault } }
        }),
        Format::Board => bare::read(request).map_err(unknown),
        Format::Movit if text.text.starts_with('[') => json(movit::read_json),
        Format::Movit => titled(text, |text| plain(movit::read_picture(text))),
        Format::RushHour => rush_hour::read(request),
        Format::Huarongdao => huarongdao::read(text, request.floor),
        Format::BlocksJson => json(blocks_json::read),
        Format::Level => json(level::read),
        Format::Tiles => read_tiles(request).map_err(unknown),
        Format::Gnome => titled(text, |text| plain(gnome::read(text))),
        Format::Arrows => titled(text, |text| plain(huarongdao::arrows::read(text, request.floor))),
        Format::Drexel => titled(text, drexel::read),
        Format::Corners | Format::Sizes => {
            titled(text, |text| rectangles::read(format, text, request.goal_text()))
        }
        Format::JimSlide => plain(jimslide::read(text)),
        Format::Lumi => titled(text, |text| lumi::read(text, request.goal_text(), request.is_format_named)),
    }
}

/// Nearly any text is taken for a bare grid or for tiles, so one that makes no rectangle is most likely neither.
fn as_unknown_format(fault: Fault) -> Fault {
    let kind = match fault.kind {
        ParseErrorKind::RaggedRow { expected, found } => ParseErrorKind::NoRectangle { expected, found },
        ParseErrorKind::MixedSpacing => ParseErrorKind::NoGrid,

        kind => kind,
    };
    Fault { kind, ..fault }
}

fn noting_lack_of_floor(puzzle: Puzzle) -> Reading {
    let blank = ["0", "_", "-", "x", "X", "o"].into_iter().find(|label| puzzle.piece_index(label).is_some());
    let assumption = match blank {
        Some(label) => {
            format!("`{label}` was read as a piece, so the board has no floor")
        }
        None => "The board has no floor".to_owned(),
    };
    let is_full = puzzle.is_full();
    Reading::of(puzzle).noting_if(is_full, &assumption, &[(ReadOption::Floor, "names the symbol for it")])
}

fn read_tiles(request: Request) -> Result<Reading, Fault> {
    let Request { text, is_format_named, .. } = request;
    let reading = tiles::read(request)?;
    let body = without_title(text).1;
    let is_unspaced = !is_format_named && body.lines().all(|line| line.words().nth(1).is_none());
    Ok(reading
        .noting_if(
            is_unspaced
                && body
                    .lines()
                    .all(|line| huarongdao::is_code(line.text) && huarongdao::read(line, None).is_ok()),
            "The digits were read as tiles",
            &[(ReadOption::Format(Format::Huarongdao), "reads them as codes")],
        )
        .noting_if(
            is_unspaced && body.text.contains('.') && !body.text.contains(','),
            "The digits were read as tiles",
            &[(ReadOption::Format(Format::Board), "reads them as labels, with no goal")],
        ))
}
