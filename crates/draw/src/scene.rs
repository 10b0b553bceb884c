//! A board and its pieces, as parts of a picture.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use slidebox_core::{Axis, Cell, Direction, Door, Move, Piece, Puzzle, Target, Terrain};
use unicode_width::UnicodeWidthStr;

use super::outline::{CELL, outline};
use super::{FONT, INK, doors, escaped};

/// The frame round the grid.
const RIM: i64 = 10;
/// Pale tints after Paul Tol's light scheme, none of them near the goal's orange for any kind of colour
/// blindness. Labels, not colours, tell pieces apart.
const TINTS: [&str; 6] = ["#99ccee", "#a9dccb", "#c9c3ee", "#77aadd", "#b9c5d3", "#8fcfd8"];
const GOAL_FILL: &str = "#f2a541";
const GOAL_LINE: &str = "#b4530a";
const WALL: &str = "#3b4252";

/// A move, as the piece's index and its distance from its start before and after each step.
pub struct Glide {
    pub piece: usize,
    pub stops: Vec<(i64, i64)>,
    /// If the piece leaves the board, how far it is from its start once all of it has.
    pub out: Option<(i64, i64)>,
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

    /// A prefix for the names in the picture of a solution, since several pictures may share one page.
    pub fn prefix(&self, moves: &[Move]) -> String {
        let mut hasher = DefaultHasher::new();
        self.puzzle.to_string().hash(&mut hasher);
        moves.hash(&mut hasher);
        format!("s{:x}-", hasher.finish() >> 16)
    }

    /// The board with `pieces` on it, with the top left of its frame at the origin.
    pub fn with(&self, pieces: &str) -> String {
        self.with_on_top(pieces, "")
    }

    /// The same, with something over even the outline of the goal.
    pub fn with_on_top(&self, pieces: &str, on_top: &str) -> String {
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
        let exits: String = puzzle.doors().iter().map(|door| self.door(door)).collect();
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
             {floor}{gates}{exits}{under}\n{pieces}{over}{on_top}</g>\n"
        )
    }

    fn door(&self, door: &Door) -> String {
        let (fill, sign, ink) = if self.puzzle.has_doors() {
            (doors::colour(self.puzzle, door).css, &door.mark[..], INK)
        } else {
            ("#f8dcb0", "exit", GOAL_LINE)
        };
        // Stripes tell a door from a piece of its colour.
        let rim = format!(" stroke=\"{WALL}\" stroke-width=\"7\" stroke-dasharray=\"5 5\"");
        let rim = if self.puzzle.has_doors() { &rim[..] } else { "" };
        let signs: String = door.cells.iter().map(|&cell| label(sign, centre(&[cell]), ink)).collect();
        format!("<path d=\"{}\" fill=\"{fill}\"{rim}/>\n{signs}", outline(&door.cells, 0, 4))
    }

    /// A piece where it starts, in a group with these attributes.
    pub fn piece(&self, index: usize, attributes: &str) -> String {
        format!("<g {attributes}>{}{}</g>\n", self.shape(index), self.lettering(index))
    }

    /// Its outline is dark, so that it stands out from the floor in greyscale too.
    pub fn shape(&self, index: usize) -> String {
        let path = outline(self.puzzle.pieces()[index].cells(), 3, 7);
        format!("<path d=\"{path}\" fill=\"{}\" stroke=\"{INK}\" stroke-opacity=\".7\"/>", self.colour(index))
    }

    /// Its label and the marks of its doors. A rim of its own colour keeps the label clear of any line beneath.
    pub fn lettering(&self, index: usize) -> String {
        let piece = &self.puzzle.pieces()[index];
        let text = label(piece.label(), centre(piece.cells()), INK);
        let badge = badge(&doors::marks(self.puzzle, index), piece.anchor());
        format!(
            "<g stroke=\"{}\" stroke-width=\"5\" stroke-linejoin=\"round\" paint-order=\"stroke\">{text}</g>{badge}",
            self.colour(index)
        )
    }

    /// Every piece, where it starts.
    pub fn pieces(&self) -> String {
        (0..self.puzzle.pieces().len()).map(|index| self.piece(index, "")).collect()
    }

    /// Only the pieces of one goal, where they must end.
    pub fn pieces_at(&self, targets: &[Target]) -> String {
        let pieces = targets.iter().map(|target| {
            let from = centre(&[self.puzzle.pieces()[target.piece].anchor()]);
            let to = centre(&[target.anchor]);
            self.piece(target.piece, &format!("transform=\"translate({} {})\"", to.0 - from.0, to.1 - from.1))
        });
        pieces.collect()
    }

    /// Where every piece has a goal, none stands out, and pieces bound for one row share a tint.
    fn colour(&self, index: usize) -> &'static str {
        if self.puzzle.has_doors() {
            let door = doors::of(self.puzzle, index).next();
            return door.map_or(doors::NO_DOOR, |door| doors::colour(self.puzzle, door)).css;
        }
        let pieces = self.puzzle.pieces();
        let piece = &pieces[index];
        if pieces.len() == 1 || !pieces.iter().all(Piece::passes_gates) {
            return if piece.passes_gates() { GOAL_FILL } else { TINTS[piece.class() % TINTS.len()] };
        }
        let target = self.puzzle.goals().iter().flatten().find(|target| target.piece == index);
        TINTS[target.map_or(0, |target| target.anchor.row) % TINTS.len()]
    }

    /// The board as an element of a page, with each piece's index in `data-piece`.
    pub fn standalone(&self) -> String {
        let piece = |index: usize| {
            let lock = lock(&self.puzzle.pieces()[index]);
            format!("<g data-piece=\"{index}\">{}{}{lock}</g>\n", self.shape(index), self.lettering(index))
        };
        self.element("The board", &(0..self.puzzle.pieces().len()).map(piece).collect::<String>())
    }

    /// The same for one goal.
    pub fn goal(&self, targets: &[Target]) -> String {
        self.element("The goal", &self.pieces_at(targets))
    }

    fn element(&self, title: &str, pieces: &str) -> String {
        let (width, height) = self.size();
        format!(
            "<svg viewBox=\"0 0 {width} {height}\" {FONT} role=\"img\" aria-label=\"{title}\">\n{}</svg>",
            self.with(pieces)
        )
    }

    /// How legal `moves` carry the pieces about.
    pub fn glides(&self, moves: &[Move]) -> Vec<Glide> {
        let mut offsets = vec![(0, 0); self.puzzle.pieces().len()];
        let mut position = self.puzzle.start();
        let glides = moves.iter().filter_map(|played| {
            let piece = self.puzzle.piece_index(&played.piece)?;
            position.try_play(self.puzzle, played).ok()?;
            let mut stops = vec![offsets[piece]];
            for &direction in &played.path {
                offsets[piece] = ahead(offsets[piece], direction, 1);
                stops.push(offsets[piece]);
            }
            let heading = *played.path.last()?;
            let rest = length_along(&self.puzzle.pieces()[piece], heading) - 1;
            let out = position.has_left(piece).then(|| ahead(offsets[piece], heading, rest));
            Some(Glide { piece, stops, out })
        });
        glides.collect()
    }
}

fn ahead((x, y): (i64, i64), direction: Direction, cells: i64) -> (i64, i64) {
    match direction {
        Direction::Up => (x, y - cells * CELL),
        Direction::Down => (x, y + cells * CELL),
        Direction::Left => (x - cells * CELL, y),
        Direction::Right => (x + cells * CELL, y),
    }
}

fn length_along(piece: &Piece, direction: Direction) -> i64 {
    let is_upright = matches!(direction, Direction::Up | Direction::Down);
    let places = || piece.cells().iter().map(|cell| if is_upright { cell.row } else { cell.col });
    (places().max().unwrap_or(0) + 1 - places().min().unwrap_or(0)) as i64
}

/// For a piece that is locked to an axis, an arrowhead at each of its ends.
fn lock(piece: &Piece) -> String {
    let cells = || piece.cells().iter().copied();
    let (ends, (across, down)) = match piece.axis() {
        Axis::Horizontal => {
            ([cells().min_by_key(|cell| cell.col), cells().max_by_key(|cell| cell.col)], (1, 0))
        }
        Axis::Vertical => {
            ([cells().min_by_key(|cell| cell.row), cells().max_by_key(|cell| cell.row)], (0, 1))
        }
        _ => return String::new(),
    };
    let head = |(cell, sign): (Cell, i64)| {
        let (x, y) = centre(&[cell]);
        let point = |along: i64, aside: i64| {
            format!(
                "{},{}",
                x + sign * along * across + aside * down,
                y + sign * along * down + aside * across
            )
        };
        format!(
            "<polygon class=\"lock\" points=\"{} {} {}\" fill=\"{INK}\" opacity=\".55\"/>",
            point(18, 0),
            point(12, 5),
            point(12, -5)
        )
    };
    ends.into_iter().flatten().zip([-1, 1]).map(head).collect()
}

/// The marks of a piece's doors, in the corner of `cell`, for those who cannot tell the colours apart.
fn badge(marks: &str, cell: Cell) -> String {
    if marks.is_empty() {
        return String::new();
    }
    let left = cell.col as i64 * CELL + 4;
    let top = cell.row as i64 * CELL + 4;
    let width = (7 + 7 * marks.width() as i64).min(CELL - 8);
    let size = (56 / marks.width().max(1)).clamp(4, 12);
    format!(
        "<rect x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"14\" rx=\"6\" fill=\"{INK}\"/>\
         <text x=\"{}\" y=\"{}\" dy=\".35em\" font-size=\"{size}\" fill=\"#fff\">{}</text>",
        left + width / 2,
        top + 7,
        escaped(marks)
    )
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
