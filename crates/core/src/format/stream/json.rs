//! Cuts JSON into boards: each value of a section, or each element of a list of objects.

use std::io::Read;

use super::{BoardText, BoardTexts, Line};
use crate::format::{Format, MAX_BOARD_BYTES, ParseErrorKind};

#[derive(Default)]
pub(super) struct JsonCutter {
    /// Whether an element of a list of boards has been cut, and the list has yet to end.
    is_in_list: bool,
}

impl<R: Read> BoardTexts<R> {
    /// The next board, or `None` at the end of the section.
    pub(super) fn next_value(&mut self, cutter: &mut JsonCutter) -> Option<BoardText> {
        if std::mem::take(&mut cutter.is_in_list) {
            match self.skip_space() {
                Some(b']') => self.source.take(1),
                Some(b',') => {
                    self.source.take(1);
                    return Some(self.next_element(cutter));
                }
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
        let start = (self.source.line, self.source.column);
        if self.source.peek() == Some(b'{') {
            return Some(self.cut(start, Vec::new(), Format::BlocksJson));
        }
        self.source.take(1);
        if self.skip_space() == Some(b'{') {
            return Some(self.next_element(cutter));
        }
        // The bracket and the space after it are put back, so that places in the text stay true.
        let lines = (self.source.line - start.0).min(MAX_BOARD_BYTES);
        let spaces = if lines > 0 { self.source.column } else { self.source.column - start.1 - 1 };
        let opening = format!("[{}{}", "\n".repeat(lines), " ".repeat(spaces.min(MAX_BOARD_BYTES)));
        Some(self.cut(start, opening.into_bytes(), Format::Movit))
    }

    fn next_element(&mut self, cutter: &mut JsonCutter) -> BoardText {
        if self.skip_space() != Some(b'{') {
            return self.give_up("the list of boards needs an object here");
        }
        let board = self.cut((self.source.line, self.source.column), Vec::new(), Format::BlocksJson);
        cutter.is_in_list =
            board.text.as_ref().is_ok_and(|text| text.ends_with('}')) || self.source.peek().is_some();
        board
    }

    /// Takes bytes until the brackets balance. `text` is empty, or an opening bracket and space.
    fn cut(&mut self, start: (usize, usize), mut text: Vec<u8>, format: Format) -> BoardText {
        let (mut depth, mut is_in_string, mut is_escaped) = (usize::from(!text.is_empty()), false, false);
        while let Some(byte) = self.source.peek() {
            text.extend(self.source.take(1));
            match byte {
                _ if std::mem::take(&mut is_escaped) => {}
                b'\\' if is_in_string => is_escaped = true,
                b'"' => is_in_string = !is_in_string,
                b'[' | b'{' if !is_in_string => depth += 1,
                b']' | b'}' if !is_in_string => depth -= 1,
                _ => {}
            }
            if text.len() > MAX_BOARD_BYTES {
                self.source.close();
            }
            if depth == 0 {
                break;
            }
        }
        self.board(text, start, Some(format))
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
