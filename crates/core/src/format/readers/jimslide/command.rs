//! One line of a file for `js2`: a key, numbers, and perhaps a label in quotes.

use crate::MAX_CELLS;
use crate::format::ParseErrorKind::UnknownKey;
use crate::format::grid::is_separator;
use crate::format::token::{Fault, Token};
use crate::text::nearest;

/// Each rule's key, and how it is written.
const RULES: [(&str, &str); 12] = [
    ("xsize", "4"),
    ("ysize", "5"),
    ("wall", "(x,y)"),
    ("hwall", "y (x1,x2)"),
    ("vwall", "x (y1,y2)"),
    ("piece", "type (x,y) (x,y)..."),
    ("lockx", "type"),
    ("locky", "type"),
    ("xstep", "type 1"),
    ("ystep", "type 1"),
    ("put", "type (x,y)"),
    ("win", "type (x,y)"),
];
/// These steer the solver or its output, and leave the puzzle as it is.
const SETTINGS: [&str; 13] = [
    "bigmem",
    "smallmem",
    "numthreads",
    "diskthreads",
    "cachepercent",
    "useletters",
    "hexprint",
    "winonly",
    "nograph",
    "noconcurrent",
    "cutoff",
    "directed",
    "checkfulltree",
];

pub(super) struct Command<'a> {
    pub line: Token<'a>,
    pub key: &'static str,
    pub numbers: Vec<i32>,
    pub label: Option<&'a str>,
}

impl<'a> Command<'a> {
    /// `None` for a comment or a setting.
    pub fn parse(line: Token<'a>) -> Result<Option<Self>, Fault> {
        let code = line.part(line.text.split(['!', '#', '\'']).next().unwrap_or_default());
        if code.is_blank() && !line.text.starts_with('\'') {
            return Ok(None);
        }
        let (name, value) = code.split_once(':').unwrap_or((code, code));
        let Some((key, form)) = RULES.into_iter().find(|(key, _)| key.eq_ignore_ascii_case(name.text)) else {
            let near = nearest(name.text, RULES.map(|(key, _)| key).into_iter().chain(SETTINGS));
            let hint = near.map_or_else(
                || "start a comment with `!`".to_owned(),
                |near| format!("did you mean `{near}`?"),
            );
            let is_setting = SETTINGS.iter().any(|key| key.eq_ignore_ascii_case(name.text));
            return if is_setting {
                Ok(None)
            } else {
                Err(name.fault(UnknownKey { key: name.text.to_owned(), hint }))
            };
        };
        let numbers = value.split(|mark| is_separator(mark) || "()".contains(mark)).take(2 * MAX_CELLS + 2);
        let numbers = numbers.map(|word| word.number::<i16>().map(i32::from)).collect::<Option<_>>();
        let numbers = numbers.ok_or_else(|| line.malformed(format!("write this as `{key}: {form}`")))?;
        let quoted = line.text[code.text.len()..].strip_prefix('\'').and_then(|rest| rest.split_once('\''));
        Ok(Some(Self {
            line,
            key,
            numbers,
            label: quoted.map(|(label, _)| label.trim()).filter(|it| !it.is_empty()),
        }))
    }

    pub fn misshapen(&self) -> Fault {
        let form = RULES.iter().find(|(key, _)| *key == self.key).map_or("", |(_, form)| form);
        self.line.malformed(format!("write this as `{}: {form}`", self.key))
    }

    pub fn arguments<const N: usize>(&self) -> Result<[i32; N], Fault> {
        self.numbers[..].try_into().map_err(|_| self.misshapen())
    }
}
