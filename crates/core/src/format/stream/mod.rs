//! Cuts a stream into boards, in memory that does not grow with the stream.
//!
//! A stream is a series of *sections*, divided by lines of `---` or by the ends of Markdown fences. The
//! first lines of a section decide whether it holds one drawing, a list of boards, or JSON.

mod json;
mod source;
mod text;

use std::io::Read;

use self::json::JsonCutter;
use self::source::Source;
pub use self::text::BoardText;
use self::text::Preferences;
use super::grid::is_separator;
use super::layout::{self, Layout, List, PREVIEW_LINES, uncommented};
use super::readers::Context;
use super::readers::tiles::TileGoal;
use super::token::{has_content, trim};
use super::{Format, MAX_BOARD_BYTES, ParseError, ParseErrorKind};

/// The most comments that are not counted among the lines that tell a section's layout.
const MOST_COMMENTS: usize = 200;

enum State {
    BetweenSections,
    InList(List),
    InJson(JsonCutter),
}

/// The boards of a stream, in UTF-8 or in UTF-16 with a byte-order mark.
///
/// A bad board is an item like any other, and the next follows. Only a failed read, a single line past the
/// size limit or a broken list of JSON boards ends the stream early.
///
/// ```
/// use slidebox_core::{BoardTexts, Format};
///
/// let file = "start:\na.\n---\n1A9BF0C00\n4FEA134\n";
/// let boards: Vec<_> = BoardTexts::new(file.as_bytes()).collect();
/// assert_eq!((boards.len(), boards[2].line(), boards[2].format()), (3, 5, Some(Format::Huarongdao)));
/// assert_eq!(boards[1].parse()?.pieces().len(), 10);
/// # Ok::<(), slidebox_core::ParseError>(())
/// ```
pub struct BoardTexts<R> {
    source: Source<R>,
    preferences: Preferences,
    state: State,
    is_in_fence: bool,
}

enum Line {
    /// `---`, or the end of a fence.
    Break,
    OpeningFence,
    Blank,
    Content,
}

fn classify(line: &[u8], is_in_fence: bool) -> Line {
    match trim(&String::from_utf8_lossy(line)) {
        "---" => Line::Break,
        line if line.starts_with("```") => {
            if is_in_fence {
                Line::Break
            } else {
                Line::OpeningFence
            }
        }
        line if has_content(line) => Line::Content,
        _ => Line::Blank,
    }
}

/// The text of a board that starts on `line`.
fn decoded(bytes: Vec<u8>, line: usize) -> Result<String, ParseError> {
    if bytes.len() > MAX_BOARD_BYTES {
        return Err(ParseError::at_line(line, ParseErrorKind::TooLong));
    }
    String::from_utf8(bytes).map_err(|error| {
        let lines_before =
            error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count() - 1;
        ParseError::at_line(line + lines_before, ParseErrorKind::NotText)
    })
}

impl<R: Read> BoardTexts<R> {
    /// Splits `reader`, reading little further than each board asked for.
    pub fn new(reader: R) -> Self {
        Self {
            source: Source::new(reader),
            preferences: Preferences::default(),
            state: State::BetweenSections,
            is_in_fence: false,
        }
    }

    /// Reads every board in this format, rather than telling the format by the content.
    #[must_use]
    pub fn format(mut self, format: Format) -> Self {
        self.preferences.format = Some(format);
        self
    }

    /// Puts the blank first in the goals of [`Format::Tiles`], rather than last.
    #[must_use]
    pub fn blank_first(mut self) -> Self {
        self.preferences.tile_goal = Some(TileGoal::BlankFirst);
        self
    }

    /// Winds the goals of [`Format::Tiles`] clockwise from the top left, with the blank at the end of the spiral.
    #[must_use]
    pub fn snail(mut self) -> Self {
        self.preferences.tile_goal = Some(TileGoal::Snail);
        self
    }

    /// Takes every board's goal from a second text, which it reads at once. That shows the pieces where they must end,
    /// written as the board is.
    #[must_use]
    pub fn goal(mut self, reader: impl Read) -> Self {
        let mut source = Source::new(reader);
        while source.ahead().len() <= MAX_BOARD_BYTES && source.fill() {}
        let text = match source.failure.take() {
            Some(error) => Err(ParseError::at_line(1, ParseErrorKind::Unreadable(error.to_string()))),
            None => decoded(source.ahead().to_vec(), 1),
        };
        self.preferences.goal = Some(text.map(Into::into).map_err(ParseError::in_goal));
        self
    }

    /// Reads every board as Rush Hour, in which the car with this label must reach the exit.
    #[must_use]
    pub fn red(mut self, label: &str) -> Self {
        self.preferences.red = Some(label.into());
        self
    }

    /// Reads this symbol as the floor of every grid, or as the blank among tiles.
    #[must_use]
    pub fn floor(mut self, symbol: &str) -> Self {
        self.preferences.floor = Some(symbol.trim().into());
        self
    }

    /// Takes the second half of each board's text as its goal, and in a list every second board.
    #[must_use]
    pub fn pair(mut self) -> Self {
        self.preferences.is_paired = true;
        self
    }

    /// Takes the next line. An overlong one is cut just past the limit, and is the last.
    fn take_line(&mut self) -> Option<(Line, Vec<u8>)> {
        let len = self.source.line_len(0, MAX_BOARD_BYTES);
        let bytes = self.source.take(len).to_vec();
        if len > MAX_BOARD_BYTES {
            self.source.close();
            return Some((Line::Content, bytes));
        }
        let line = classify(&bytes, self.is_in_fence);
        self.is_in_fence ^= trim(&String::from_utf8_lossy(&bytes)).starts_with("```");
        (len > 0).then_some((line, bytes))
    }

    fn preview(&mut self) -> Layout {
        let mut lines = Vec::new();
        let mut skip = 0;
        let mut is_in_fence = self.is_in_fence;
        let mut comments = 0;
        while lines.len() < PREVIEW_LINES + comments && skip <= MAX_BOARD_BYTES {
            let len = self.source.line_len(skip, MAX_BOARD_BYTES);
            let bytes = &self.source.ahead()[skip..][..len];
            skip += len;
            match classify(bytes, is_in_fence) {
                _ if len == 0 => break,
                Line::Break => break,
                Line::OpeningFence => is_in_fence = true,
                Line::Blank => {}
                Line::Content => {
                    lines.push(trim(&String::from_utf8_lossy(bytes)).to_owned());
                    comments +=
                        usize::from(comments < MOST_COMMENTS && bytes.trim_ascii_start().starts_with(b"#"));
                    // A program that feeds one line at a time is waiting for the answer.
                    if layout::is_plain_from(&lines[0]) {
                        break;
                    }
                }
            }
        }
        layout::layout(&lines, self.preferences.named_format(), self.preferences.is_paired)
    }

    fn skip_line(&mut self) {
        while self.take_line().is_some_and(|(line, _)| !matches!(line, Line::Content)) {}
    }

    fn next_drawing(&mut self) -> Option<BoardText> {
        let start = (self.source.line, 0);
        let mut text = Vec::new();
        let mut is_drawn = false;
        while let Some((line, bytes)) = self.take_line() {
            is_drawn |= matches!(line, Line::Content);
            match line {
                Line::Break => break,
                _ if text.len() > MAX_BOARD_BYTES => {}
                Line::OpeningFence => text.push(b'\n'),
                Line::Blank | Line::Content => text.extend(bytes),
            }
        }
        is_drawn.then(|| self.board(text, start, None))
    }

    fn is_at_end_of_section(&mut self) -> bool {
        let len = self.source.line_len(0, MAX_BOARD_BYTES);
        len == 0 || matches!(classify(&self.source.ahead()[..len], self.is_in_fence), Line::Break)
    }

    /// The last board of a section may be cut short, for its reader to say so.
    fn next_in_list(&mut self, list: List) -> Option<BoardText> {
        let mut start = self.source.line;
        let mut text = String::new();
        let mut rows = 0;
        while rows == 0 || rows < list.height && text.len() <= MAX_BOARD_BYTES && !self.is_at_end_of_section()
        {
            let number = self.source.line;
            let row = match self.take_line()? {
                (Line::Break, _) => return None,
                (Line::Blank | Line::OpeningFence, _) => String::new(),
                (Line::Content, bytes) => match decoded(bytes, number) {
                    Ok(line) => uncommented(&line).to_owned(),
                    Err(error) => {
                        return Some(BoardText {
                            text: Err(error),
                            ..self.board(Vec::new(), (number, 0), Some(list.format))
                        });
                    }
                },
            };
            // A spreadsheet writes an empty row as its commas.
            let is_row = !trim(&row).chars().all(is_separator);
            if rows == 0 {
                start = number;
            } else {
                text.push('\n');
            }
            if is_row {
                text += &row;
                rows += 1;
            }
        }
        Some(BoardText {
            context: list.context,
            ..self.board(text.into_bytes(), (start, 0), Some(list.format))
        })
    }

    fn board(&self, bytes: Vec<u8>, start: (usize, usize), format: Option<Format>) -> BoardText {
        let text = decoded(bytes, start.0);
        let preferences = self.preferences.clone();
        BoardText { text, start, end: self.source.offset, format, context: Context::default(), preferences }
    }

    fn failure(&self, line: usize, kind: ParseErrorKind) -> BoardText {
        BoardText { text: Err(ParseError::at_line(line, kind)), ..self.board(Vec::new(), (line, 0), None) }
    }

    fn next_board(&mut self) -> Option<BoardText> {
        loop {
            let board = match std::mem::replace(&mut self.state, State::BetweenSections) {
                State::InList(list) => self.next_in_list(list).inspect(|_| self.state = State::InList(list)),
                State::InJson(mut cutter) => {
                    self.next_value(&mut cutter).inspect(|_| self.state = State::InJson(cutter))
                }
                State::BetweenSections => {
                    self.source.peek()?;
                    let (state, heading) = match self.preview() {
                        Layout::Drawing => (State::BetweenSections, 0),
                        Layout::List(list, heading) => (State::InList(list), heading),
                        Layout::Json(heading) => (State::InJson(JsonCutter::default()), heading),
                    };
                    (0..heading).for_each(|_| self.skip_line());
                    self.state = state;
                    if matches!(self.state, State::BetweenSections) { self.next_drawing() } else { None }
                }
            };
            if board.is_some() {
                return board;
            }
        }
    }
}

impl<R: Read> Iterator for BoardTexts<R> {
    type Item = BoardText;

    fn next(&mut self) -> Option<BoardText> {
        let board = self.next_board();
        // What came just before a failed read may be only part of a board.
        match self.source.failure.take() {
            Some(error) => {
                self.source.close();
                Some(self.failure(self.source.line, ParseErrorKind::Unreadable(error.to_string())))
            }
            None => board,
        }
    }
}
