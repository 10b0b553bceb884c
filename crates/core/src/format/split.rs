//! Cutting a stream into boards, in memory that does not grow with the stream.

use std::io::{self, BufRead, Read};

use super::{MAX_BOARD_BYTES, ParseError, SEPARATOR, has_content, parse_from_line, trim};
use crate::Puzzle;

/// The unparsed text of one board of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardText {
    text: String,
    first_line: usize,
}

impl BoardText {
    /// The text, which [`Span::bytes`](super::Span::bytes) indexes.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The line of the file on which the text starts, from 1.
    pub fn first_line(&self) -> usize {
        self.first_line
    }

    /// Reads the board.
    ///
    /// # Errors
    ///
    /// As [`Puzzle::parse`], with lines counted from the top of the file.
    pub fn parse(&self) -> Result<Puzzle, ParseError> {
        parse_from_line(&self.text, self.first_line)
    }
}

/// Why the text of a board could not be had. Lines count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant is documented by its message")]
pub enum ReadError {
    #[error("line {line}: the board that starts here is longer than 1 MiB")]
    TooLong { line: usize },
    #[error("line {line}: the text is not UTF-8; save the file in that encoding")]
    NotUtf8 { line: usize },
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The boards of a stream, split at lines of `---`. Stretches of only blanks and comments are skipped.
///
/// A bad board yields an error and the next follows. Only a failed read, or a single line past the size
/// limit, ends the stream early.
///
/// ```
/// use slidebox_core::BoardTexts;
///
/// let file = "start:\na.\n---\nstart:\n.b\n";
/// let lines = BoardTexts::new(file.as_bytes()).map(|board| board.unwrap().first_line());
/// assert_eq!(lines.collect::<Vec<_>>(), [1, 4]);
/// ```
#[derive(Debug)]
pub struct BoardTexts<R> {
    reader: R,
    lines_read: usize,
    finished: bool,
}

impl<R: BufRead> BoardTexts<R> {
    /// Splits `reader`, reading no further than each board asked for.
    pub fn new(reader: R) -> Self {
        Self { reader, lines_read: 0, finished: false }
    }

    fn read_to_separator(&mut self) -> Result<BoardText, ReadError> {
        let first_line = self.lines_read + 1;
        let mut text = Ok(String::new());
        let mut bytes = Vec::new();
        while self.read_line(&mut bytes)? {
            text = match (text, str::from_utf8(&bytes)) {
                (text, Ok(line)) if trim(line) == SEPARATOR => {
                    return text.map(|text| BoardText { text, first_line });
                }
                (Err(error), _) => Err(error),
                (Ok(text), _) if text.len() + bytes.len() > MAX_BOARD_BYTES => {
                    Err(ReadError::TooLong { line: first_line })
                }
                (Ok(text), Ok(line)) => Ok(text + line),
                (Ok(_), Err(_)) => Err(ReadError::NotUtf8 { line: self.lines_read }),
            };
        }
        text.map(|text| BoardText { text, first_line })
    }

    /// Returns whether there was a line. An overlong one is cut just past the limit, and is the last.
    fn read_line(&mut self, line: &mut Vec<u8>) -> io::Result<bool> {
        line.clear();
        if !self.finished {
            let read = self.reader.by_ref().take(MAX_BOARD_BYTES as u64 + 1).read_until(b'\n', line);
            self.finished = !line.ends_with(b"\n");
            self.lines_read += 1;
            read?;
        }
        Ok(!line.is_empty())
    }
}

impl<R: BufRead> Iterator for BoardTexts<R> {
    type Item = Result<BoardText, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.finished {
            match self.read_to_separator() {
                Ok(board) if !board.text.lines().map(trim).any(has_content) => {}
                board => return Some(board),
            }
        }
        None
    }
}
