//! A solution as boards side by side, with the piece just moved in brackets.
//!
//! ```text
//! start    1. a:D   2. b:L
//!  a  b     .  b    [b] .
//!  .  .    [a] .     a  .
//! ```

use anstyle::{Ansi256Color, AnsiColor, Style};
use slidebox_core::{Move, Position, Puzzle, Terrain};
use unicode_width::UnicodeWidthStr;

use super::painted;

const GAP: &str = "   ";

/// Pale backgrounds, on which black labels read well in any terminal theme.
const PALETTE: [u8; 12] = [153, 151, 223, 183, 116, 187, 147, 181, 194, 110, 252, 144];
/// For the piece that the objective is about, when there is just one.
const STAR: u8 = 209;

/// The start and the board after each of `moves`, which must be legal, as many to a row as fit `width`.
pub fn frames(puzzle: &Puzzle, moves: &[Move], width: usize) -> String {
    let painter = Painter::new(puzzle);
    let mut position = puzzle.start();
    let mut frames = vec![("start".to_owned(), painter.rows(&position, None))];
    for (number, played) in (1..).zip(moves) {
        position.try_play(puzzle, played).expect("the search returns legal moves");
        frames.push((
            format!("{number}. {played}"),
            painter.rows(&position, puzzle.piece_index(&played.piece)),
        ));
    }

    let board_width = puzzle.cols() * (painter.label_width + 2);
    let frame_width = frames.iter().map(|(caption, _)| caption.width()).fold(board_width, usize::max);
    let padded = |text: &str, width: usize| format!("{text}{}{GAP}", " ".repeat(frame_width - width));
    let mut lines = Vec::<String>::new();
    for strip in frames.chunks(((width + GAP.len()) / (frame_width + GAP.len())).max(1)) {
        lines.push(String::new());
        lines.push(strip.iter().map(|(caption, _)| padded(caption, caption.width())).collect());
        for row in 0..puzzle.rows() {
            lines.push(strip.iter().map(|(_, rows)| padded(&rows[row], board_width)).collect());
        }
    }
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

struct Painter<'a> {
    puzzle: &'a Puzzle,
    label_width: usize,
    has_star: bool,
}

impl<'a> Painter<'a> {
    fn new(puzzle: &'a Puzzle) -> Self {
        let label_width = puzzle.pieces().iter().map(|piece| piece.label().width()).fold(1, usize::max);
        let has_star = puzzle.pieces().iter().filter(|piece| piece.passes_gates()).count() == 1;
        Self { puzzle, label_width, has_star }
    }

    fn rows(&self, position: &Position, moved: Option<usize>) -> Vec<String> {
        let cells: Vec<String> = (self.puzzle.cells().zip(position.occupants(self.puzzle)))
            .map(|(cell, occupant)| match occupant {
                Some(piece) => self.piece(piece, moved),
                None => self.terrain(self.puzzle.terrain(cell)),
            })
            .collect();
        cells.chunks(self.puzzle.cols()).map(<[String]>::concat).collect()
    }

    fn piece(&self, index: usize, moved: Option<usize>) -> String {
        let piece = &self.puzzle.pieces()[index];
        let colour =
            if self.has_star && piece.passes_gates() { STAR } else { PALETTE[index % PALETTE.len()] };
        let style = Ansi256Color(16).on(Ansi256Color(colour));
        let label = self.aligned(piece.label());
        if moved == Some(index) {
            painted(&format!("[{label}]"), style.bold())
        } else {
            painted(&format!(" {label} "), style)
        }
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
