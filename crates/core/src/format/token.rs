//! Slices of the input that remember where they came from.

use std::ops::Range;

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

    pub fn raw_lines(self) -> impl Iterator<Item = Self> {
        self.text.lines().map(move |line| self.part(line))
    }

    /// The trimmed lines that are neither blank nor comments.
    pub fn lines(self) -> impl Iterator<Item = Self> {
        self.text.lines().map(trim).filter(|line| has_content(line)).map(move |line| self.part(line))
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
