//! A solution as boards side by side, with the piece just moved in brackets.
//!
//! ```text
//! start    1. a:D   2. b:L
//!  a  b     .  b    [b] .
//!  .  .    [a] .     a  .
//! ```

use anstyle::{Ansi256Color, AnsiColor, Style};
use slidebox_core::{Door, Move, Position, Puzzle, Terrain};
use slidebox_draw::doors;
use unicode_width::UnicodeWidthStr;

use super::painted;

const GAP: &str = "   ";

/// Pale backgrounds, on which black labels read well in any terminal theme.
const PALETTE: [u8; 12] = [153, 151, 223, 183, 116, 187, 147, 181, 194, 110, 252, 144];
/// For the piece that the objective is about, when there is just one.
const STAR: u8 = 209;

/// The start and the board after each move, as many to a strip as fit a width.
pub struct Frames<'a> {
    puzzle: &'a Puzzle,
    moves: &'a [Move],
    painter: Painter<'a>,
    frame_width: usize,
    pub per_strip: usize,
    first_caption: &'static str,
}

impl<'a> Frames<'a> {
    /// The moves must be legal.
    pub fn new(puzzle: &'a Puzzle, moves: &'a [Move], width: usize) -> Self {
        let painter = Painter::new(puzzle);
        let first_caption = "start";
        let captions = (0..=moves.len()).map(|number| caption(moves, number, first_caption).width());
        let frame_width = captions.fold(painter.board_width(), usize::max);
        let per_strip = ((width + GAP.len()) / (frame_width + GAP.len())).max(1);
        Self { puzzle, moves, painter, frame_width, per_strip, first_caption }
    }

    /// Gives the first board another caption, which must be no longer.
    pub fn beginning_with(self, first_caption: &'static str) -> Self {
        Self { first_caption, ..self }
    }

    /// How many strips fit on so many lines of this width.
    pub fn strips_within(&self, lines: usize, width: usize) -> usize {
        if self.frame_width > width { 0 } else { lines / (self.puzzle.rows() + 2) }
    }

    /// Each is its captions and its boards, and is made when it is asked for.
    pub fn strips(self) -> impl Iterator<Item = String> {
        let Self { puzzle, moves, painter, frame_width, per_strip, first_caption } = self;
        let mut position = puzzle.start();
        (0..=moves.len()).step_by(per_strip).map(move |first| {
            let mut lines = vec![String::new(); puzzle.rows() + 1];
            for number in first..(first + per_strip).min(moves.len() + 1) {
                let moved = number.checked_sub(1).and_then(|index| {
                    position.try_play(puzzle, &moves[index]).expect("the search returns legal moves");
                    puzzle.piece_index(&moves[index].piece)
                });
                let caption = caption(moves, number, first_caption);
                let rows = painter.rows(&position, moved).into_iter().map(|row| (painter.board_width(), row));
                for (line, (width, text)) in
                    lines.iter_mut().zip([(caption.width(), caption)].into_iter().chain(rows))
                {
                    line.extend([&text, &" ".repeat(frame_width - width), GAP]);
                }
            }
            lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
        })
    }
}

fn caption(moves: &[Move], number: usize, first: &str) -> String {
    number.checked_sub(1).map_or(first.to_owned(), |index| format!("{number}. {}", moves[index]))
}

/// As `a1` for piece `a` and door `1`, or `12>1` where that could be misread.
fn marked_label(puzzle: &Puzzle, piece: usize) -> String {
    let label = puzzle.pieces()[piece].label();
    let marks = doors::marks(puzzle, piece);
    let is_plain = marks.is_empty() || label.chars().count() == 1;
    [label, if is_plain { "" } else { ">" }, &marks].concat()
}

fn sign(door: &Door) -> String {
    [Terrain::Exit.symbol(), &door.mark].concat()
}

struct Painter<'a> {
    puzzle: &'a Puzzle,
    /// By piece, its label and the marks of its doors.
    labels: Vec<String>,
    label_width: usize,
    has_star: bool,
}

impl<'a> Painter<'a> {
    fn new(puzzle: &'a Puzzle) -> Self {
        let labels: Vec<_> = (0..puzzle.pieces().len()).map(|piece| marked_label(puzzle, piece)).collect();
        let signs = puzzle.doors().iter().filter(|_| puzzle.has_doors()).map(|door| sign(door).width());
        let label_width = labels.iter().map(|label| label.width()).chain(signs).fold(1, usize::max);
        let has_star = puzzle.pieces().iter().filter(|piece| piece.passes_gates()).count() == 1;
        Self { puzzle, labels, label_width, has_star }
    }

    fn board_width(&self) -> usize {
        self.puzzle.cols() * (self.label_width + 2)
    }

    fn rows(&self, position: &Position, moved: Option<usize>) -> Vec<String> {
        let cells: Vec<String> = (self.puzzle.cells().zip(position.occupants(self.puzzle)))
            .map(|(cell, occupant)| match (occupant, doors::at(self.puzzle, cell)) {
                (Some(piece), _) => self.piece(piece, moved),
                (None, Some(door)) => self.door(door),
                (None, None) => self.terrain(self.puzzle.terrain(cell)),
            })
            .collect();
        cells.chunks(self.puzzle.cols()).map(<[String]>::concat).collect()
    }

    fn piece(&self, index: usize, moved: Option<usize>) -> String {
        let piece = &self.puzzle.pieces()[index];
        let colour = match doors::of(self.puzzle, index).next() {
            Some(door) => doors::colour(self.puzzle, door).ansi,
            None if self.puzzle.has_doors() => doors::NO_DOOR.ansi,
            None if self.has_star && piece.passes_gates() => STAR,
            None => PALETTE[index % PALETTE.len()],
        };
        let style = Ansi256Color(16).on(Ansi256Color(colour));
        let label = self.aligned(&self.labels[index]);
        if moved == Some(index) {
            painted(&format!("[{label}]"), style.bold())
        } else {
            painted(&format!(" {label} "), style)
        }
    }

    fn door(&self, door: &Door) -> String {
        let style = Ansi256Color(doors::colour(self.puzzle, door).ansi).on(Ansi256Color(16));
        painted(&format!(" {} ", self.aligned(&sign(door))), style.bold())
    }

    fn terrain(&self, terrain: Terrain) -> String {
        let symbol = terrain.symbol();
        match terrain {
            Terrain::Wall => painted(&symbol.repeat(self.label_width + 2), Style::new().dimmed()),
            Terrain::Floor => format!(" {} ", self.aligned(symbol)),
            _ => painted(&format!(" {} ", self.aligned(symbol)), AnsiColor::Green.on_default()),
        }
    }

    fn aligned(&self, label: &str) -> String {
        " ".repeat(self.label_width - label.width()) + label
    }
}
