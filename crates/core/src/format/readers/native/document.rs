//! The line structure of a board: keys, their values, and the rows under them.

use std::num::NonZeroU64;
use std::str::FromStr;

use crate::format::ParseErrorKind;
use crate::format::grid::fields;
use crate::format::token::{Fault, Token};
use crate::text::nearest;

/// The newest version of the format. A board that names none is of version 1.
const VERSION: u64 = 1;

const KEYS: [&str; 14] = [
    "start",
    "goal",
    "name",
    "source",
    "metric",
    "max-slide",
    "hero",
    "door",
    "horizontal",
    "vertical",
    "match",
    "alike",
    "covered-gates",
    "version",
];

/// Whether the line gives one of the format's keys.
pub fn is_entry(line: &str) -> bool {
    Entry::from_line(Token::whole(line)).is_some_and(|entry| !entry.key.is_empty())
}

/// Whether the text has a key that only this format has. Others also write `start:` and `goal:`.
pub fn has_other_keys(text: Token) -> bool {
    text.lines().filter_map(Entry::from_line).any(|entry| !entry.key.is_empty() && !entry.is_grid())
}

/// Whether it has such a key, or a `start:` with its rows below it.
pub fn has_own_keys(text: Token) -> bool {
    let mut entries = text.lines().filter_map(Entry::from_line);
    entries.any(|entry| entry.key == "start" && entry.value.is_blank()) || has_other_keys(text)
}

/// Whether a key is one slip away from one of ours.
pub fn has_misspelt_key(text: Token) -> bool {
    let is_near =
        |word: &str| KEYS.iter().any(|key| strsim::damerau_levenshtein(&word.to_lowercase(), key) <= 1);
    text.lines().filter_map(Entry::from_line).any(|entry| is_near(entry.place.text))
}

/// Known keys, each given once unless it may repeat.
pub(super) struct Document<'a>(Vec<Entry<'a>>);

pub(super) struct Entry<'a> {
    /// The key in lower case, or nothing if it is unknown, and where it was written.
    pub key: &'static str,
    pub place: Token<'a>,
    pub value: Token<'a>,
    pub rows: Vec<Token<'a>>,
}

impl<'a> Document<'a> {
    pub fn scan(text: Token<'a>) -> Result<Self, Fault> {
        check_version(text)?;
        let mut document = Self(Vec::new());
        for line in text.lines() {
            if let Some(entry) = Entry::from_line(line) {
                document.add(entry)?;
            } else {
                let grid = document.0.last_mut().filter(|entry| entry.is_grid());
                grid.ok_or_else(|| line.fault(ParseErrorKind::StrayRow))?.rows.push(line);
            }
        }
        Ok(document)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.0.iter()
    }

    pub fn entry(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries().find(|entry| entry.key == key)
    }

    fn add(&mut self, entry: Entry<'a>) -> Result<(), Fault> {
        if entry.key.is_empty() {
            let key = entry.place.text;
            let hint = nearest(key, KEYS).map_or_else(
                || format!("the keys are {}", KEYS.join(", ")),
                |it| format!("did you mean `{it}`?"),
            );
            return Err(entry.place.fault(ParseErrorKind::UnknownKey { key: key.to_owned(), hint }));
        }
        let key = entry.key;
        if !matches!(key, "alike" | "door" | "goal") && self.entry(key).is_some() {
            return Err(entry.place.fault(ParseErrorKind::DuplicateKey(key.to_owned())));
        }
        if entry.is_grid() && !entry.value.text.is_empty() {
            return Err(entry.expected("its rows on the lines below"));
        }
        self.0.push(entry);
        Ok(())
    }
}

impl<'a> Entry<'a> {
    fn from_line(line: Token<'a>) -> Option<Self> {
        let (place, value) = line.split_once(':')?;
        let key = KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(place.text)).unwrap_or_default();
        Some(Self { key, place, value, rows: Vec::new() })
    }

    /// The value's words, less any commas between them.
    pub fn labels(&self) -> impl Iterator<Item = Token<'a>> {
        self.value.words().flat_map(|word| {
            let is_one = word.characters().nth(1).is_none();
            is_one.then_some(word).into_iter().chain(fields(word).filter(move |_| !is_one))
        })
    }

    fn is_grid(&self) -> bool {
        matches!(self.key, "start" | "goal")
    }

    pub fn parse<T: FromStr>(&self, expected: &'static str) -> Result<T, Fault> {
        self.value.text.to_lowercase().parse().map_err(|_| self.expected(expected))
    }

    pub fn expected(&self, expected: &'static str) -> Fault {
        let place = if self.value.text.is_empty() { self.place } else { self.value };
        place.fault(ParseErrorKind::BadValue { key: self.key.to_owned(), expected })
    }
}

/// Comes before all else, because a newer version would explain any other fault.
fn check_version(text: Token) -> Result<(), Fault> {
    for entry in text.lines().filter_map(Entry::from_line).filter(|entry| entry.key == "version") {
        let found = entry.parse::<NonZeroU64>("a whole number from 1 up")?.get();
        if found > VERSION {
            return Err(entry.value.fault(ParseErrorKind::NewerVersion { found, known: VERSION }));
        }
    }
    Ok(())
}
