//! Slices of the input that remember where they came from.

use std::ops::Range;
use std::str::FromStr;

use unicode_segmentation::UnicodeSegmentation;

use super::ParseErrorKind;

/// A line without the space around it, or a byte-order mark where files were joined.
pub(super) fn trim(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}

/// Whether a trimmed line is neither blank nor a comment.
pub(super) fn has_content(line: &str) -> bool {
    !line.is_empty() && !line.starts_with("//")
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    /// Where it was written, in bytes.
    offset: usize,
    len: usize,
}

/// An error whose line and column have yet to be worked out.
pub(super) struct Fault {
    pub kind: ParseErrorKind,
    pub bytes: Range<usize>,
}

impl<'a> Token<'a> {
    pub fn whole(text: &'a str) -> Self {
        Self { text, offset: 0, len: text.len() }
    }

    /// A second text, whose places lie past the end of this one.
    pub fn followed_by(self, text: &str) -> Token<'_> {
        Token { text, offset: self.offset + self.len + 1, len: text.len() }
    }

    pub fn raw_lines(self) -> impl Iterator<Item = Self> {
        self.text.lines().map(move |line| self.part(line))
    }

    /// The trimmed lines that are neither blank nor comments.
    pub fn lines(self) -> impl Iterator<Item = Self> {
        self.text.lines().map(trim).filter(|line| has_content(line)).map(move |line| self.part(line))
    }

    /// Those lines, in a format where `#` starts a comment.
    pub fn uncommented_lines(self) -> impl Iterator<Item = Self> {
        self.lines()
            .map(|line| line.split_once('#').map_or(line, |(code, _)| code))
            .filter(|line| !line.is_blank())
    }

    /// The first of [`Self::lines`], which stands for the whole when no part is to blame.
    pub fn first_line(self) -> Self {
        self.lines().next().unwrap_or(self.part(&self.text[..0]))
    }

    /// The text below one of its lines.
    pub fn after_line(self, line: Self) -> Self {
        let rest = &self.text[line.offset - self.offset..];
        self.part(rest.split_once('\n').map_or(&rest[rest.len()..], |(_, below)| below))
    }

    /// The text before one of its parts.
    pub fn before(self, part: Self) -> Self {
        self.part(&self.text[..part.offset - self.offset])
    }

    /// The text from one of its parts on.
    pub fn from(self, part: Self) -> Self {
        self.part(&self.text[part.offset - self.offset..])
    }

    /// The text after one of its parts.
    pub fn after(self, part: Self) -> Self {
        self.part(&self.from(part).text[part.len..])
    }

    pub fn is_before(self, other: Self) -> bool {
        self.offset < other.offset
    }

    /// Its words such as `4x3`, each with its two numbers.
    pub fn sizes(self) -> impl Iterator<Item = (Self, usize, usize)> {
        let side = |text: &str| text.parse::<u16>().ok().map(usize::from).filter(|&side| side > 0);
        self.split(|mark| !mark.is_alphanumeric() && mark != '×').filter_map(move |word| {
            let (first, second) = word.text.split_once(['x', 'X', '×'])?;
            Some((word, side(first)?, side(second)?))
        })
    }

    /// How many characters come before one of its parts, on that part's line.
    pub fn column_of(self, part: Self) -> usize {
        self.text[..part.offset - self.offset].chars().rev().take_while(|&mark| mark != '\n').count()
    }

    pub fn is_blank(self) -> bool {
        self.text.trim().is_empty()
    }

    /// Other text that was written as this token, such as a string with its escapes undone.
    pub fn standing_for(self, text: &str) -> Token<'_> {
        Token { text, offset: self.offset, len: self.len }
    }

    pub fn words(self) -> impl Iterator<Item = Self> {
        self.text.split_whitespace().map(move |word| self.part(word))
    }

    /// The parts between marks that are gaps, less the empty ones.
    pub fn split(self, is_gap: impl Fn(char) -> bool) -> impl Iterator<Item = Self> {
        self.text.split(is_gap).filter(|part| !part.is_empty()).map(move |part| self.part(part))
    }

    /// A whole number, which a spreadsheet may have written as `2.0`.
    pub fn number<T: FromStr>(self) -> Option<T> {
        let whole =
            self.text.split_once('.').filter(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'));
        whole.map_or(self.text, |(whole, _)| whole).parse().ok()
    }

    /// Characters as a reader sees them, so that an accented letter or an emoji is one.
    pub fn characters(self) -> impl Iterator<Item = Self> {
        self.text.graphemes(true).map(move |character| self.part(character))
    }

    /// The trimmed text on each side of the first `delimiter`.
    pub fn split_once(self, delimiter: char) -> Option<(Self, Self)> {
        let (before, after) = self.text.split_once(delimiter)?;
        Some((self.part(before.trim()), self.part(after.trim())))
    }

    pub fn fault(self, kind: impl Into<ParseErrorKind>) -> Fault {
        Fault { kind: kind.into(), bytes: self.offset..self.offset + self.len }
    }

    pub fn malformed(self, cause: impl AsRef<str>) -> Fault {
        self.fault(ParseErrorKind::malformed(cause))
    }

    /// `text` must be a slice of this token's text.
    pub fn part(self, text: &'a str) -> Self {
        Self {
            text,
            len: text.len(),
            offset: self.offset + (text.as_ptr().addr() - self.text.as_ptr().addr()),
        }
    }
}
