//! Cuts JSON into boards: each value of a section, or each element of a list of objects.

use std::io::Read;

use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::{BoardText, BoardTexts, Line, classify};
use crate::format::{MAX_BOARD_BYTES, ParseErrorKind, detect};

/// Most boards end within this many bytes.
const FIRST_LOOK: usize = 4096;

#[derive(Default)]
pub(super) struct JsonCutter {
    /// Whether an element of a list of boards has been cut, and the list has yet to end.
    is_in_list: bool,
    /// Whether the last value was not JSON, so that the comma after it went with it.
    was_broken: bool,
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
        if !self.opens_a_list_of_objects() {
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
        let value_len = self.value_len();
        cutter.was_broken = value_len.is_none();
        let len = value_len.unwrap_or_else(|| self.broken_len(start.1));
        let text = self.source.take(len).to_vec();
        if len > MAX_BOARD_BYTES {
            self.source.close();
        }
        let format = detect::json(&text);
        self.board(text, start, Some(format))
    }

    /// Up to `most` of the bytes that are coming, without taking them. Outside strings, those that are not ASCII can
    /// only be unusual spaces, which are allowed.
    fn look_ahead(&self, most: usize) -> Vec<u8> {
        self.source.ahead().iter().take(most).map(|&byte| if byte.is_ascii() { byte } else { b' ' }).collect()
    }

    fn opens_a_list_of_objects(&mut self) -> bool {
        loop {
            let ahead = self.source.ahead();
            let first =
                ahead[1..].iter().find(|byte| byte.is_ascii() && !byte.is_ascii_whitespace()).copied();
            if first.is_some() || ahead.len() > MAX_BOARD_BYTES || !self.source.fill() {
                return first == Some(b'{');
            }
        }
    }

    /// The length of the next value, cut just past the size of a board, unless it is broken. It waits for more input
    /// only while the value is unfinished.
    fn value_len(&mut self) -> Option<usize> {
        let mut most = FIRST_LOOK;
        loop {
            let ahead = self.look_ahead(most);
            let mut values = serde_json::Deserializer::from_slice(&ahead).into_iter::<IgnoredAny>();
            match values.next()? {
                Ok(_) => return Some(values.byte_offset()),
                Err(error) if !error.is_eof() => return None,
                Err(_) if ahead.len() > MAX_BOARD_BYTES => return Some(ahead.len()),
                Err(_) if ahead.len() == most => most = (4 * most).min(MAX_BOARD_BYTES + 1),
                Err(_) => self.source.fill().then_some(())?,
            }
        }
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
