//! Rows of text cut into a rectangle of cells, however people separate them.

use super::ParseErrorKind;
use super::token::{Fault, Token};
use crate::builder::check_size;
use crate::{Builder, Cell, Puzzle, Terrain};

pub(super) const DELIMITERS: [char; 3] = [',', ';', '，'];

pub(super) fn is_separator(mark: char) -> bool {
    mark.is_whitespace() || DELIMITERS.contains(&mark)
}

/// The words of a line, between separators of any kind.
pub(super) fn fields(line: Token<'_>) -> impl Iterator<Item = Token<'_>> {
    line.split(is_separator)
}

/// The fields of a line, if they are exactly `N` numbers.
pub(super) fn numbers<const N: usize>(line: Token) -> Option<[usize; N]> {
    fields(line).take(N + 1).map(Token::number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// The cells of a rectangle, in reading order.
pub(super) fn rectangle(corner: Cell, height: usize, width: usize) -> Vec<Cell> {
    (0..height * width)
        .map(|index| Cell::new(corner.row + index / width, corner.col + index % width))
        .collect()
}

/// Whether the cells make one region, joined along their sides.
pub(super) fn is_connected(cells: &[Cell]) -> bool {
    let mut left = cells.to_vec();
    let mut open = Vec::from_iter(left.pop());
    while let Some(cell) = open.pop() {
        let is_beside = |other: &mut Cell| cell.row.abs_diff(other.row) + cell.col.abs_diff(other.col) == 1;
        open.extend(left.extract_if(.., is_beside));
    }
    left.is_empty()
}

/// The label of a piece that the text gives none: a letter, while they last.
pub(super) fn nth_label(index: usize) -> String {
    ('a'..='z').chain('A'..='Z').nth(index).map_or_else(|| index.to_string(), String::from)
}

/// Other formats use marks that a label cannot be. Their full-width forms look the same.
pub(super) fn as_label(mark: &str) -> &str {
    match mark {
        ":" => "：",
        "=" => "＝",
        "@" => "＠",
        "#" => "＃",
        label => label,
    }
}

/// What a cell's text stands for.
pub(super) enum Mark<'a> {
    Terrain(Terrain),
    Piece(&'a str),
}

/// A rectangle within the size limit.
pub(super) struct Grid<'a> {
    /// What to blame for a fault of the whole grid.
    pub place: Token<'a>,
    pub rows: Vec<Vec<Token<'a>>>,
}

impl<'a> Grid<'a> {
    /// Cuts trimmed lines in which every cell is drawn.
    pub fn new(place: Token<'a>, lines: &[Token<'a>]) -> Result<Self, Fault> {
        let is_delimited = DELIMITERS.iter().any(|&delimiter| delimits(delimiter, lines));
        let has_spaces = |line: &Token<'_>| line.text.contains(char::is_whitespace);
        let spaced = lines.iter().find(|line| has_spaces(line));
        if let Some(line) = spaced.filter(|_| !is_delimited && !lines.iter().all(has_spaces)) {
            return Err(line.fault(ParseErrorKind::MixedSpacing));
        }
        let cut = |line: Token<'a>| -> Box<dyn Iterator<Item = Token<'a>>> {
            match spaced {
                _ if is_delimited => Box::new(fields(line)),
                Some(_) => Box::new(line.words()),
                None => Box::new(line.characters()),
            }
        };
        let expected = cut(*lines.first().ok_or_else(|| place.fault(ParseErrorKind::EmptyGrid))?).count();
        check_size(lines.len(), expected).map_err(|error| place.fault(error))?;
        let rows = lines.iter().map(|&line| match cut(line).count() {
            found if found == expected => Ok(cut(line).collect()),
            found => Err(line.fault(ParseErrorKind::RaggedRow { expected, found })),
        });
        Ok(Self { place, rows: rows.collect::<Result<_, _>>()? })
    }

    /// A rectangle whose cells are already cut.
    pub fn of(place: Token<'a>, rows: Vec<Vec<Token<'a>>>) -> Result<Self, Fault> {
        let expected = rows.first().map_or(0, Vec::len);
        check_size(rows.len(), expected).map_err(|error| place.fault(error))?;
        match rows.iter().find(|row| row.len() != expected) {
            Some(row) => Err(row
                .first()
                .unwrap_or(&place)
                .fault(ParseErrorKind::RaggedRow { expected, found: row.len() })),
            None => Ok(Self { place, rows }),
        }
    }

    pub fn size(&self) -> (usize, usize) {
        (self.rows.len(), self.rows[0].len())
    }

    pub fn at(&self, cell: Cell) -> Option<Token<'a>> {
        self.rows.get(cell.row)?.get(cell.col).copied()
    }

    pub fn find(&self, label: &str) -> Option<Token<'a>> {
        self.rows.iter().flatten().copied().find(|token| token.text == label)
    }

    /// A cell with a comma or a bracket stuck to it, which shows that the text is a list and no drawing.
    pub fn stray_punctuation(&self) -> Option<Token<'a>> {
        let is_stuck =
            |cell: &Token| cell.text.contains([',', ';', '[', ']']) && cell.characters().nth(1).is_some();
        self.rows.iter().flatten().copied().find(is_stuck)
    }

    /// The cells that are drawn with `mark`.
    pub fn marked(&self, mark: &str) -> impl Iterator<Item = Cell> {
        self.cells().filter(move |(_, token)| token.text == mark).map(|(cell, _)| cell)
    }

    /// Those cells, from the first of them.
    pub fn shape(&self, mark: &str) -> Vec<(usize, isize)> {
        let cells: Vec<_> = self.marked(mark).collect();
        cells
            .iter()
            .map(|cell| (cell.row - cells[0].row, cell.col as isize - cells[0].col as isize))
            .collect()
    }

    pub fn cells(&self) -> impl Iterator<Item = (Cell, Token<'a>)> {
        (self.rows.iter().enumerate()).flat_map(|(row, tokens)| {
            tokens.iter().enumerate().map(move |(col, &token)| (Cell::new(row, col), token))
        })
    }

    /// Each label and its cells, in order of first appearance.
    pub fn pieces(&self, meaning: impl Fn(&'a str) -> Mark<'a>) -> Vec<(&'a str, Vec<Cell>)> {
        let mut pieces = Vec::<(&str, Vec<Cell>)>::new();
        for (cell, token) in self.cells() {
            let Mark::Piece(label) = meaning(token.text) else { continue };
            match pieces.iter_mut().find(|(known, _)| *known == label) {
                Some((_, cells)) => cells.push(cell),
                None => pieces.push((label, vec![cell])),
            }
        }
        pieces
    }

    /// A puzzle with this terrain and these pieces.
    pub fn builder(&self, meaning: impl Fn(&'a str) -> Mark<'a>) -> Builder {
        let (rows, cols) = self.size();
        let builder =
            self.cells().fold(Puzzle::builder(rows, cols), |builder, (cell, token)| {
                match meaning(token.text) {
                    Mark::Terrain(terrain) => builder.terrain(cell, terrain),
                    Mark::Piece(_) => builder,
                }
            });
        self.pieces(meaning)
            .into_iter()
            .fold(builder, |builder, (label, cells)| builder.piece_on(label, cells))
    }

    /// Builds, and blames a fault on the cell or the label that it names.
    pub fn build(&self, builder: Builder) -> Result<Puzzle, Fault> {
        use crate::BuildError::{BadLabel, ExitWithoutHero, GoalOnWall, StartOnTerrain};
        builder.build().map_err(|error| {
            let culprit = match &error {
                BadLabel { label, .. } => self.find(label),
                StartOnTerrain { cell, .. } | ExitWithoutHero(cell) | GoalOnWall { cell, .. } => {
                    self.at(*cell)
                }
                _ => None,
            };
            culprit.unwrap_or(self.place).fault(error)
        })
    }
}

/// Whether `delimiter` stands between the cells of every line, and is not itself a piece.
fn delimits(delimiter: char, lines: &[Token]) -> bool {
    let parts = |line: &Token<'_>| {
        let text = line.text.strip_suffix(delimiter).unwrap_or(line.text);
        text.split(delimiter).map(|part| part.trim().chars().count()).collect::<Vec<_>>()
    };
    let is_plausible = |line: &Token| {
        let stands_alone = line.words().any(|word| word.text.chars().eq([delimiter]));
        parts(line).len() > 1 && !parts(line).contains(&0) && !stands_alone
    };
    // One in each row, all in the same column, may well be a tall piece.
    let is_column = || {
        let shape = |line: &Token| (parts(line), line.text.contains(char::is_whitespace));
        lines.iter().all(|line| shape(line) == (parts(&lines[0]), false))
            && matches!(parts(&lines[0])[..], [a, b] if a + b > 2)
    };
    !lines.is_empty() && lines.iter().all(is_plausible) && !is_column()
}
