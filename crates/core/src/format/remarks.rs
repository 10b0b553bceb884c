//! What titles and comments say of a board's rules. They are not parsed as language, but are never quietly overruled.

use super::title::without_title;
use super::token::Token;
use super::{Format, ReadOption};

/// Words that would be used to change a format's usual rules.
const WORDS_OF_RULES: [&str; 7] = ["goal", "target", "red", "exit", "blank", "snail", "spiral"];
const OTHER_PLACES_OF_BLANK: [&str; 6] = ["first", "middle", "centre", "center", "top", "left"];
const OTHER_SIDES: [&str; 6] = ["left", "top", "bottom", "west", "north", "south"];

/// The words beside a board, in order.
pub(super) struct Remarks<'a>(Vec<Token<'a>>);

impl<'a> Remarks<'a> {
    /// Those of a board's title and comments.
    pub fn beside(text: Token<'a>) -> Self {
        let body = without_title(text).1;
        let comments = body.raw_lines().filter_map(|line| {
            let (_, comment) = line.text.split_once("//").or(line.text.split_once('#'))?;
            Some(line.part(comment))
        });
        Self::of([text.before(body)].into_iter().chain(comments))
    }

    pub fn of(texts: impl Iterator<Item = Token<'a>>) -> Self {
        Self(texts.flat_map(|text| text.split(|mark| !mark.is_alphanumeric() && mark != '_')).collect())
    }

    /// Whether they may be meant to change the goal.
    pub fn speak_of_rules(&self) -> bool {
        self.after(&WORDS_OF_RULES).is_some()
    }

    /// The tiles that they list as the goal, if they do.
    pub fn goal_of_tiles(&self) -> Option<Vec<Token<'a>>> {
        let is_tiles = |word: &Token| word.text.chars().all(|mark| mark.is_ascii_digit() || mark == '_');
        let words = self.after(&["goal", "target"])?;
        let mut runs = words.split(|word| !is_tiles(word)).map(|run| {
            let is_unspaced = run.iter().all(|word| word.text.len() > 2);
            if is_unspaced { run.iter().flat_map(|word| word.characters()).collect() } else { run.to_vec() }
        });
        runs.find(|tiles: &Vec<_>| tiles.len() >= 6)
    }

    /// The label that they give the red car, as in `the red car is B`.
    pub fn red_car(&self) -> Option<Token<'a>> {
        match self.after(&["red", "target"])? {
            [car, is, label, ..] if is_one_of(car, &["car"]) && is_one_of(is, &["is"]) => Some(*label),
            [word, label, ..] if is_one_of(word, &["car", "is"]) => Some(*label),
            words => words.first().copied(),
        }
    }

    /// The option that is called for, if they describe a goal that is not the usual one of `format`.
    pub fn describe_other_goal(&self, format: Format) -> Option<ReadOption> {
        let says = |subject, places: &[&str]| {
            let mut clause = self.after(&[subject]).unwrap_or_default().iter().take(5);
            !clause.clone().any(|word| is_one_of(word, &["right", "last"]))
                && clause.any(|word| is_one_of(word, places))
        };
        match format {
            Format::Tiles if self.after(&["snail", "spiral"]).is_some() => Some(ReadOption::Snail),
            Format::Tiles if says("blank", &OTHER_PLACES_OF_BLANK) => Some(ReadOption::GoalText),
            Format::RushHour if says("exit", &OTHER_SIDES) => Some(ReadOption::GoalText),
            _ => None,
        }
    }

    /// The words after the first that is one of these.
    fn after(&self, known: &[&str]) -> Option<&[Token<'a>]> {
        Some(&self.0[self.0.iter().position(|word| is_one_of(word, known))? + 1..])
    }
}

fn is_one_of(word: &Token, known: &[&str]) -> bool {
    known.iter().any(|known| word.text.eq_ignore_ascii_case(known))
}
