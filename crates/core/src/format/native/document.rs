//! The line structure of a board: keys, their values, and the rows under them.

use std::{num::NonZeroU64, str::FromStr};

use crate::{
    format::{
        ParseErrorKind, SEPARATOR,
        token::{Fault, Token},
    },
    nearest,
};

/// The newest version of the format. A board that names none is of version 1.
const VERSION: u64 = 1;

const KEYS: [&str; 13] = [
    "start",
    "goal",
    "name",
    "source",
    "metric",
    "max-slide",
    "hero",
    "horizontal",
    "vertical",
    "match",
    "alike",
    "covered-gates",
    "version",
];

/// Known keys, each given once unless it may repeat.
pub(super) struct Document<'a>(Vec<Entry<'a>>);

pub(super) struct Entry<'a> {
    pub key: Token<'a>,
    pub value: Token<'a>,
    pub rows: Vec<Token<'a>>,
}

impl<'a> Document<'a> {
    pub fn scan(text: &'a str) -> Result<Self, Fault> {
        check_version(text)?;
        let mut document = Self(Vec::new());
        let mut lines = Token::lines(text).skip_while(|line| line.text == SEPARATOR);
        while let Some(line) = lines.next() {
            if line.text == SEPARATOR {
                if let Some(next) = lines.find(|line| line.text != SEPARATOR) {
                    return Err(next.fault(ParseErrorKind::SeveralBoards));
                }
            } else if let Some(entry) = Entry::from_line(line) {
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
        self.entries().find(|entry| entry.key.text == key)
    }

    fn add(&mut self, entry: Entry<'a>) -> Result<(), Fault> {
        let key = entry.key.text;
        if !KEYS.contains(&key) {
            let hint = nearest(key, KEYS).map_or_else(
                || format!("the keys are {}", KEYS.join(", ")),
                |it| format!("did you mean `{it}`?"),
            );
            return Err(entry.key.fault(ParseErrorKind::UnknownKey { key: key.to_owned(), hint }));
        }
        if key != "alike" && self.entry(key).is_some() {
            return Err(entry.key.fault(ParseErrorKind::DuplicateKey(key.to_owned())));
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
        line.split_once(':').map(|(key, value)| Self { key, value, rows: Vec::new() })
    }

    fn is_grid(&self) -> bool {
        matches!(self.key.text, "start" | "goal")
    }

    pub fn parse<T: FromStr>(&self, expected: &'static str) -> Result<T, Fault> {
        self.value.text.parse().map_err(|_| self.expected(expected))
    }

    pub fn expected(&self, expected: &'static str) -> Fault {
        let place = if self.value.text.is_empty() { self.key } else { self.value };
        place.fault(ParseErrorKind::BadValue { key: self.key.text.to_owned(), expected })
    }
}

/// Comes before all else, because a newer version would explain any other fault.
fn check_version(text: &str) -> Result<(), Fault> {
    for entry in Token::lines(text).filter_map(Entry::from_line).filter(|entry| entry.key.text == "version") {
        let found = entry.parse::<NonZeroU64>("a whole number from 1 up")?.get();
        if found > VERSION {
            return Err(entry.value.fault(ParseErrorKind::NewerVersion { found, known: VERSION }));
        }
    }
    Ok(())
}
