//! JSON values that keep their place in the text.

use std::borrow::Cow;
use std::fmt;
use std::num::NonZeroUsize;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::ParseErrorKind;
use super::token::{Fault, Token};

/// `text` with each unusual space outside its strings made into ordinary ones, byte for byte.
pub(super) fn with_plain_spaces(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut plain = String::new();
    let mut is_in_string = false;
    let mut is_escaped = false;
    for mark in text.chars() {
        is_in_string ^= mark == '"' && !is_escaped;
        is_escaped = mark == '\\' && !is_escaped;
        if mark.is_whitespace() && !mark.is_ascii() && !is_in_string {
            plain += &" ".repeat(mark.len_utf8());
        } else {
            plain.push(mark);
        }
    }
    plain.into()
}

/// The text of one value. Each level is parsed when it is asked for, so nesting costs no recursion.
#[derive(Clone, Copy)]
pub(super) struct Json<'a>(pub Token<'a>);

impl<'a> Json<'a> {
    /// Checks the syntax.
    pub fn new(text: Token<'a>) -> Result<Self, Fault> {
        let raw: &RawValue = serde_json::from_str(text.text).map_err(|error| {
            let line = text.raw_lines().nth(error.line().saturating_sub(1)).unwrap_or(text.first_line());
            let at = (0..=error.column().saturating_sub(1).min(line.text.len()))
                .rev()
                .find(|&at| line.text.is_char_boundary(at));
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            line.part(&line.text[at.unwrap_or(0)..][..0])
                .fault(ParseErrorKind::malformed(format!("bad JSON: {cause}")))
        })?;
        Ok(Self(text.part(raw.get())))
    }

    /// The value as a `T`, which is described by `expected`.
    pub fn get<T: Deserialize<'a>>(self, expected: &str) -> Result<T, Fault> {
        serde_json::from_str(self.0.text).map_err(|_| self.0.malformed(format!("this should be {expected}")))
    }

    pub fn items(self, expected: &str) -> Result<Vec<Self>, Fault> {
        Ok(self
            .get::<Vec<&RawValue>>(expected)?
            .into_iter()
            .map(|raw| Self(self.0.part(raw.get())))
            .collect())
    }

    /// A list of whole numbers. JSON makes no difference between `2` and `2.0`.
    pub fn numbers(self, expected: &str) -> Result<Vec<usize>, Fault> {
        let numbers = self.get::<Vec<f64>>(expected)?.into_iter();
        let whole = numbers.map(|number| (number >= 0.0 && number.fract() == 0.0).then_some(number as usize));
        whole.collect::<Option<_>>().ok_or_else(|| self.0.malformed(format!("this should be {expected}")))
    }

    /// A spreadsheet or a script may have written it as `2.0`.
    pub fn positive(self) -> Result<NonZeroUsize, Fault> {
        self.0.number().ok_or_else(|| self.0.malformed("this should be a whole number from 1 up"))
    }

    pub fn pair(self) -> Result<(usize, usize), Fault> {
        let expected = "two whole numbers, as in [3, 1]";
        match self.numbers(expected)?[..] {
            [first, second] => Ok((first, second)),
            _ => Err(self.0.malformed(format!("this should be {expected}"))),
        }
    }

    /// The values of these keys, in any letter case. Other keys are passed over, unless they look like slips.
    pub fn fields<const N: usize>(self, keys: [&str; N]) -> Result<[Option<Self>; N], Fault> {
        let mut values = [None; N];
        let lower = keys.map(str::to_lowercase);
        for (key, raw) in self.get::<Pairs>("an object")?.0 {
            let key = key.to_lowercase();
            let value = Self(self.0.part(raw.get()));
            let is_near = |known: &String| {
                key.len() < 32 && strsim::damerau_levenshtein(known, &key) <= 1 + known.len() / 6
            };
            if let Some(index) = lower.iter().position(|known| *known == key) {
                if values[index].replace(value).is_some() {
                    return Err(value.0.malformed(format!("`{}` is given twice; keep one", keys[index])));
                }
            } else if let Some(index) = lower.iter().position(is_near) {
                let hint = format!("did you mean `{}`?", keys[index]);
                return Err(value.0.fault(ParseErrorKind::UnknownKey { key, hint }));
            }
        }
        Ok(values)
    }
}

/// An object's entries, repeats and all.
struct Pairs<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Pairs<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Pairs<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.push(pair);
        }
        Ok(self)
    }
}
