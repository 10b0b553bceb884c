//! A board and its pieces, as parts of a picture.

use std::collections::HashSet;

use slidebox_core::{Cell, Direction, Move, Piece, Puzzle, Target, Terrain};
use unicode_width::UnicodeWidthStr;

use super::outline::{CELL, outline};
use super::{FONT, INK, escaped};

/// The frame round the grid.
const RIM: i64 = 10;
/// Pale tints after Paul Tol's light scheme, none of them near the goal's orange for any kind of colour
/// blindness. Labels, not colours, tell pieces apart.
const TINTS: [&str; 6] = ["#99ccee", "#a9dccb", "#c9c3ee", "#77aadd", "#d5dde6", "#8fcfd8"];
const GOAL_FILL: &str = "#f2a541";
const GOAL_LINE: &str = "#b4530a";
const WALL: &str = "#3b4252";

/// A move, as the piece's index and its distance from its start before and after each step.
pub struct Glide {
    pub piece: usize,
    pub stops: Vec<(i64, i64)>,
    /// Whether the piece leaves the board.
    pub leaves: bool,
}

pub struct Scene<'a> {
    pub puzzle: &'a Puzzle,
}

impl<'a> Scene<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle }
    }

    pub fn size(&self) -> (usize, usize) {
        [self.puzzle.cols(), self.puzzle.rows()].map(|cells| (cells as i64 * CELL + 2 * RIM) as usize).into()
    }

    /// The board with `pieces` on it, with the top left of its frame at the origin.
    pub fn with(&self, pieces: &str) -> String {
        let (width, height) = self.size();
        let puzzle = self.puzzle;
        let area = |wanted: &[Terrain], inset, radius, style: &str| {
            let cells: Vec<_> =
                puzzle.cells().filter(|&cell| wanted.contains(&puzzle.terrain(cell))).collect();
            if cells.is_empty() {
                String::new()
            } else {
                format!("<path d=\"{}\" {style}/>\n", outline(&cells, inset, radius))
            }
        };
        let floor = area(&[Terrain::Floor, Terrain::Gate], 0, 6, "fill=\"#eceae4\"");
        let gates = area(
            &[Terrain::Gate],
            4,
            6,
            &format!(
                "fill=\"#e4d3b4\" stroke=\"{GOAL_LINE}\" stroke-width=\"3\" stroke-dasharray=\"0 7\" stroke-linecap=\"round\""
            ),
        );
        let exits = area(&[Terrain::Exit], 0, 4, "fill=\"#f8dcb0\"");
        let signs = puzzle.cells().filter(|&cell| puzzle.terrain(cell) == Terrain::Exit);
        let signs: String = signs.map(|cell| label("exit", centre(&[cell]), GOAL_LINE)).collect();
        let has_many = puzzle.goals().iter().any(|targets| targets.len() > 1);
        let mut under = String::new();
        let mut over = String::new();
        let mut drawn = HashSet::new();
        for target in puzzle.goals().iter().flatten().filter(|&target| drawn.insert(target)) {
            let piece = &puzzle.pieces()[target.piece];
            let Some(cells) = piece.cells_at(target.anchor) else { continue };
            let path = outline(&cells, 1, 8);
            // A lone goal shows through whatever covers it. Many would be a net over the board, so they are faint.
            if has_many {
                let ghost = label(piece.label(), centre(&cells), "#c9c4b6");
                under += &["<path d=\"", &path, "\" fill=\"#f3f1ec\" stroke=\"#d9d5c9\"/>", &ghost].concat();
            } else {
                let dashes = "stroke-width=\"2.5\" stroke-dasharray=\"7 5\" pointer-events=\"none\"";
                under.extend(["<path d=\"", &path, "\" fill=\"#f8dcb0\"/>"]);
                over.extend([
                    "<path d=\"",
                    &path,
                    "\" fill=\"none\" stroke=\"",
                    GOAL_LINE,
                    "\" ",
                    dashes,
                    "/>",
                ]);
            }
        }
        format!(
            "<rect width=\"{width}\" height=\"{height}\" rx=\"14\" fill=\"{WALL}\"/>\n\
             <g transform=\"translate({RIM} {RIM})\" fill-rule=\"evenodd\" text-anchor=\"middle\" font-weight=\"600\">\n\
             {floor}{gates}{exits}{signs}{under}\n{pieces}{over}</g>\n"
        )
    }

    /// A piece where it starts, in a group with these attributes.
    pub fn piece(&self, index: usize, attributes: &str) -> String {
        let piece = &self.puzzle.pieces()[index];
        let path = outline(piece.cells(), 3, 7);
        let text = label(piece.label(), centre(piece.cells()), INK);
        format!(
            "<g {attributes}><path d=\"{path}\" fill=\"{}\" stroke=\"{INK}\" stroke-opacity=\".35\"/>{text}</g>\n",
            self.colour(piece)
        )
    }

    /// Where every piece has a goal, none stands out, and pieces bound for one row share a tint.
    fn colour(&self, piece: &Piece) -> &'static str {
        let pieces = self.puzzle.pieces();
        if pieces.len() == 1 || !pieces.iter().all(Piece::passes_gates) {
            return if piece.passes_gates() { GOAL_FILL } else { TINTS[piece.class() % TINTS.len()] };
        }
        let target = self.puzzle.targets().iter().find(|target| pieces[target.piece] == *piece);
        TINTS[target.map_or(0, |target| target.anchor.row) % TINTS.len()]
    }

    /// The board as an element of a page, with each piece's index in `data-piece`.
    pub fn standalone(&self) -> String {
        let pieces = 0..self.puzzle.pieces().len();
        self.element("The board", pieces.map(|index| self.piece(index, &format!("data-piece=\"{index}\""))))
    }

    /// The same, with only the pieces of one goal, where they must end.
    pub fn goal(&self, targets: &[Target]) -> String {
        let pieces = targets.iter().map(|target| {
            let from = centre(&[self.puzzle.pieces()[target.piece].anchor()]);
            let to = centre(&[target.anchor]);
            self.piece(target.piece, &format!("transform=\"translate({} {})\"", to.0 - from.0, to.1 - from.1))
        });
        self.element("The goal", pieces)
    }

    fn element(&self, title: &str, pieces: impl Iterator<Item = String>) -> String {
        let (width, height) = self.size();
        format!(
            "<svg viewBox=\"0 0 {width} {height}\" {FONT} role=\"img\" aria-label=\"{title}\">\n{}</svg>",
            self.with(&pieces.collect::<String>())
        )
    }

    /// How legal `moves` carry the pieces about.
    pub fn glides(&self, moves: &[Move]) -> Vec<Glide> {
        let mut offsets = vec![(0, 0); self.puzzle.pieces().len()];
        let ends_outside = self.puzzle.verify(moves).is_ok_and(|replay| replay.position().hero_has_left());
        let glides = moves.iter().enumerate().filter_map(|(index, played)| {
            let piece = self.puzzle.piece_index(&played.piece)?;
            let mut stops = vec![offsets[piece]];
            for direction in &played.path {
                let (x, y) = &mut offsets[piece];
                match direction {
                    Direction::Up => *y -= CELL,
                    Direction::Down => *y += CELL,
                    Direction::Left => *x -= CELL,
                    Direction::Right => *x += CELL,
                }
                stops.push(offsets[piece]);
            }
            Some(Glide { piece, stops, leaves: ends_outside && index + 1 == moves.len() })
        });
        glides.collect()
    }
}

/// The middle of the cells if that is on them, or else the middle of the cell nearest to it.
pub fn centre(cells: &[Cell]) -> (i64, i64) {
    let middle = |cell: &Cell| (cell.col as i64 * CELL + CELL / 2, cell.row as i64 * CELL + CELL / 2);
    let (x, y) = cells.iter().map(middle).fold((0, 0), |sum, point| (sum.0 + point.0, sum.1 + point.1));
    let (x, y) = (x / cells.len() as i64, y / cells.len() as i64);
    let is_covered = |(across, down): (i64, i64)| {
        cells.contains(&Cell::new(((y + down) / CELL) as usize, ((x + across) / CELL) as usize))
    };
    if [(-14, -14), (14, -14), (-14, 14), (14, 14)].into_iter().all(is_covered) {
        return (x, y);
    }
    cells.iter().map(middle).min_by_key(|point| (point.0 - x).pow(2) + (point.1 - y).pow(2)).unwrap_or((x, y))
}

fn label(text: &str, (x, y): (i64, i64), colour: &str) -> String {
    let size = (60 / text.width().max(1)).clamp(4, 20);
    format!(
        "<text x=\"{x}\" y=\"{y}\" dy=\".35em\" font-size=\"{size}\" fill=\"{colour}\">{}</text>",
        escaped(text)
    )
}
