//! Slices of the input that remember where they came from.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::ParseErrorKind;

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    offset: usize,
}

/// An error whose line and column have yet to be worked out.
pub(super) struct Fault {
    pub kind: ParseErrorKind,
    pub bytes: Range<usize>,
}

impl<'a> Token<'a> {
    /// Stands for the whole board, when no part of it is to blame.
    pub const START: Self = Self { text: "", offset: 0 };

    /// The trimmed lines of `text` that are neither blank nor comments.
    pub fn lines(text: &'a str) -> impl Iterator<Item = Self> {
        let whole = Self { text, offset: 0 };
        text.lines()
            .map(super::trim)
            .filter(|line| super::has_content(line))
            .map(move |line| whole.part(line))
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
        Fault { kind: kind.into(), bytes: self.offset..self.offset + self.text.len() }
    }

    /// `text` must be a slice of this token's text.
    fn part(self, text: &'a str) -> Self {
        Self { text, offset: self.offset + (text.as_ptr().addr() - self.text.as_ptr().addr()) }
    }
}
