//! Cuts JSON into boards: each value of a section, or each element of a list of objects.

use std::io::{self, Read};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::source::Source;
use super::{BoardText, BoardTexts, Line, classify};
use crate::format::{MAX_BOARD_BYTES, ParseErrorKind, detect};

#[derive(Default)]
pub(super) struct JsonCutter {
    /// Whether an element of a list of boards has been cut, and the list has yet to end.
    is_in_list: bool,
    /// Whether the last value was not JSON, so that the comma after it went with it.
    was_broken: bool,
}

/// Reads what is coming, up to just past the size of a board, without taking it.
struct Lookahead<'a, R> {
    source: &'a mut Source<R>,
    len: usize,
}

impl<R: Read> Read for Lookahead<'_, R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.len > MAX_BOARD_BYTES || self.len == self.source.ahead().len() && !self.source.fill() {
            return Ok(0);
        }
        // Outside strings these can only be unusual spaces, which are allowed.
        out[0] = Some(self.source.ahead()[self.len]).filter(u8::is_ascii).unwrap_or(b' ');
        self.len += 1;
        Ok(1)
    }
}

/// Whether this is the status line that ends a short pack: it says how many levels were `listed`, and is none itself.
fn closes_a_pack(text: &str) -> bool {
    let has_such_keys = |keys: Map<String, Value>| {
        ["status", "listed"].into_iter().all(|key| keys.contains_key(key))
            && !["level", "board", "pieces", "blocks", "moves", "length"]
                .into_iter()
                .any(|key| keys.contains_key(key))
    };
    text.contains("\"listed\"") && serde_json::from_str(text).is_ok_and(has_such_keys)
}

impl<R: Read> BoardTexts<R> {
    /// The next board, or `None` at the end of the section.
    pub(super) fn next_value(&mut self, cutter: &mut JsonCutter) -> Option<BoardText> {
        std::iter::from_fn(|| self.next_of_any_kind(cutter))
            .find(|value| !value.text.as_deref().is_ok_and(closes_a_pack))
    }

    fn next_of_any_kind(&mut self, cutter: &mut JsonCutter) -> Option<BoardText> {
        if std::mem::take(&mut cutter.is_in_list) {
            match self.skip_space() {
                Some(b']') => self.source.take(1),
                Some(b',') => {
                    self.source.take(1);
                    return Some(self.next_element(cutter));
                }
                Some(b'{') if cutter.was_broken => return Some(self.next_element(cutter)),
                _ if cutter.was_broken => &[],
                _ => return Some(self.give_up("the list of boards needs a `,` or a `]` here")),
            };
        }
        while !matches!(self.skip_space()?, b'[' | b'{') {
            match self.take_line()?.0 {
                Line::Break => return None,
                Line::Content => {
                    return Some(self.failure(
                        self.source.line - usize::from(self.source.column == 0),
                        ParseErrorKind::malformed("this line is outside the JSON"),
                    ));
                }
                Line::Blank | Line::OpeningFence => {}
            }
        }
        if self.source.peek() == Some(b'{') {
            return Some(self.cut(cutter));
        }
        #[expect(clippy::unbuffered_bytes, reason = "the source is buffered")]
        let mut inside = Lookahead { source: &mut self.source, len: 1 }.bytes().flatten();
        if inside.find(|byte| !byte.is_ascii_whitespace()) != Some(b'{') {
            return Some(self.cut(cutter));
        }
        self.source.take(1);
        Some(self.next_element(cutter))
    }

    fn next_element(&mut self, cutter: &mut JsonCutter) -> BoardText {
        if self.skip_space() != Some(b'{') {
            return self.give_up("the list of boards needs an object here");
        }
        cutter.is_in_list = true;
        self.cut(cutter)
    }

    /// Takes the next value. A broken one is taken too, for its reader to say what is wrong with it.
    fn cut(&mut self, cutter: &mut JsonCutter) -> BoardText {
        let start = (self.source.line, self.source.column);
        let mut ahead = Lookahead { source: &mut self.source, len: 0 };
        cutter.was_broken =
            IgnoredAny::deserialize(&mut serde_json::Deserializer::from_reader(&mut ahead)).is_err();
        let len = match ahead.len {
            ..=MAX_BOARD_BYTES if cutter.was_broken => self.broken_len(start.1),
            len => len,
        };
        let text = self.source.take(len).to_vec();
        if len > MAX_BOARD_BYTES {
            self.source.close();
        }
        let format = detect::json(&text);
        self.board(text, start, Some(format))
    }

    /// A broken value runs to the end of its section, or to a line that opens a board no further in than `column`.
    fn broken_len(&mut self, column: usize) -> usize {
        let mut len = self.source.line_len(0, MAX_BOARD_BYTES);
        loop {
            let next = self.source.line_len(len, MAX_BOARD_BYTES);
            let line = &self.source.ahead()[len..][..next];
            let text = line.trim_ascii_start();
            let opens =
                line.len() - text.len() <= column && (text.starts_with(b"{") || text.starts_with(b"[["));
            if next == 0
                || len > MAX_BOARD_BYTES
                || opens
                || matches!(classify(line, self.is_in_fence), Line::Break)
            {
                return len;
            }
            len += next;
        }
    }

    /// Skips spaces of every kind, and returns the byte after them.
    fn skip_space(&mut self) -> Option<u8> {
        loop {
            let byte = self.source.peek()?;
            while !byte.is_ascii() && self.source.ahead().len() < 4 && self.source.fill() {}
            let ahead = self.source.ahead();
            let next = ahead[..ahead.len().min(4)]
                .utf8_chunks()
                .next()
                .and_then(|chunk| chunk.valid().chars().next());
            match next.filter(|&next| next.is_whitespace() || next == '\u{feff}') {
                Some(space) => self.source.take(space.len_utf8()),
                None => return Some(byte),
            };
        }
    }

    /// There is no telling where the next board of broken JSON begins.
    fn give_up(&mut self, cause: &str) -> BoardText {
        self.source.close();
        self.failure(self.source.line, ParseErrorKind::malformed(cause))
    }
}
