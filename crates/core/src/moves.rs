//! Moves as people write them.

use std::fmt;
use std::str::FromStr;

use crate::text::printable;
use crate::tile_moves::TileMovesError;
use crate::{Axis, Direction, MAX_CELLS, Puzzle};

/// One piece and the path that it takes, written `label:path`.
///
/// ```
/// use slidebox_core::{Direction, Move};
///
/// let corner: Move = "g:DL".parse()?;
/// assert_eq!(corner.path, [Direction::Down, Direction::Left]);
/// assert_eq!(corner.to_string(), "g:DL");
/// # Ok::<(), slidebox_core::ParseMoveError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The piece's label.
    pub piece: String,
    /// One direction for each cell travelled.
    pub path: Vec<Direction>,
}

impl Move {
    /// The path in the letters `U`, `D`, `L` and `R`.
    pub fn letters(&self) -> String {
        self.path.iter().map(|direction| direction.letter()).collect()
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", printable(&self.piece), self.letters())
    }
}

/// Text that is not a [`Move`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct ParseMoveError(Cause);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Cause {
    #[error("`{}` is not a move; write a label, a colon and a path of U, D, L and R, as in `g:DL`", printable(.0))]
    NotAMove(String),
    /// With its place in a list, from 1.
    #[error("move {0}: {1}")]
    InList(usize, Box<ParseMoveError>),
    #[error(transparent)]
    Tiles(TileMovesError),
}

impl FromStr for Move {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let direction = |c: char| Direction::ALL.into_iter().find(|it| it.letter() == c.to_ascii_uppercase());
        text.split_once(':')
            .filter(|(piece, path)| {
                !piece.is_empty() && !piece.contains(crate::text::is_unprintable) && !path.is_empty()
            })
            .and_then(|(piece, path)| {
                Some(Self {
                    piece: piece.to_owned(),
                    path: path.chars().map(direction).collect::<Option<_>>()?,
                })
            })
            .ok_or_else(|| ParseMoveError(Cause::NotAMove(text.to_owned())))
    }
}

/// The rows under a header `car,move`, each as a word such as `A+2`.
fn rows_of_table(text: &str) -> Option<Vec<String>> {
    let is_gap = |mark: char| mark.is_whitespace() || ",;\"\u{feff}".contains(mark);
    let mut rows = (text.lines())
        .map(|line| line.split(is_gap).filter(|field| !field.is_empty()).collect::<Vec<_>>())
        .filter(|fields| !fields.is_empty());
    let word = |fields: Vec<&str>| match fields[..] {
        [car, distance] if distance.starts_with(['+', '-']) => format!("{car}{distance}"),
        [car, distance] => format!("{car}+{distance}"),
        _ => fields.join(","),
    };
    rows.next()?.join(",").eq_ignore_ascii_case("car,move").then(|| rows.map(word).collect())
}

impl Puzzle {
    /// Reads a move as [`Move`] does, or as Rush Hour solvers write it: `A+2` goes right or down along a car's axis,
    /// `A-1` left or up, and `AR2` names the direction.
    ///
    /// ```
    /// let puzzle = slidebox_core::Puzzle::parse("ooBoAABoxooooCCo")?;
    /// assert_eq!(puzzle.parse_move("B+2")?.to_string(), "B:DD");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is in neither form, or has a sign for a piece that is not locked to an axis.
    pub fn parse_move(&self, text: &str) -> Result<Move, ParseMoveError> {
        let by_distance = || {
            let head = text.trim_end_matches(|mark: char| mark.is_ascii_digit());
            let cells = text[head.len()..].parse().ok().filter(|cells| (1..=MAX_CELLS).contains(cells))?;
            let (label, way) = head.split_at_checked(head.len().checked_sub(1)?)?;
            let direction = match (way, self.pieces[self.piece_index(label)?].axis) {
                ("+", Axis::Horizontal) | ("R", _) => Direction::Right,
                ("-", Axis::Horizontal) | ("L", _) => Direction::Left,
                ("+", Axis::Vertical) | ("D", _) => Direction::Down,
                ("-", Axis::Vertical) | ("U", _) => Direction::Up,
                _ => return None,
            };
            Some(Move { piece: label.to_owned(), path: vec![direction; cells] })
        };
        text.parse().or_else(|error| by_distance().ok_or(error))
    }

    /// Reads moves that are separated by spaces or lines, each perhaps with a comma after it. Numbers such as `11.`
    /// between them are passed over.
    ///
    /// Under the header `car,move` they are a table, with a car and a signed distance in each row.
    ///
    /// On a board of tiles with one blank they may also be the tiles alone, or directions alone: `urdd`, `UP` or `L2U`.
    /// Those are read as the blank's or as the tiles', whichever solves the puzzle, or else whichever is legal.
    ///
    /// ```
    /// let puzzle = slidebox_core::Puzzle::parse("ooBoAABoxooooCCo")?;
    /// assert_eq!(puzzle.parse_moves("C-1 , B:DD,\nA+2")?.len(), 3);
    /// assert!(puzzle.parse_moves("C-1 down").unwrap_err().to_string().starts_with("move 2: `down`"));
    ///
    /// let tiles = slidebox_core::Puzzle::parse("1 2 3 / 4 0 6 / 7 5 8")?;
    /// assert_eq!(tiles.parse_moves("dr")?, tiles.parse_moves("5:U 8:L")?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// For the first word that [`Self::parse_move`] rejects, with its number. Directions alone are also an error
    /// if no reading of them is legal, or if both are and neither solves the puzzle.
    pub fn parse_moves(&self, text: &str) -> Result<Vec<Move>, ParseMoveError> {
        if let Some(words) = rows_of_table(text) {
            return self.parse_words(words.iter().map(String::as_str));
        }
        let words = text.split_whitespace().map(|word| word.trim_end_matches(','));
        self.parse_words(words.filter(|word| !word.is_empty()))
    }

    /// As [`Self::parse_moves`], for words that are already apart.
    #[doc(hidden)]
    pub fn parse_words<'a>(&self, words: impl Iterator<Item = &'a str>) -> Result<Vec<Move>, ParseMoveError> {
        let is_number =
            |word: &str| word.strip_suffix('.').is_some_and(|digits| digits.parse::<usize>().is_ok());
        let words: Vec<_> = words.filter(|word| !is_number(word)).collect();
        let parse = |(number, word): (usize, &&str)| {
            self.parse_move(word).map_err(|error| ParseMoveError(Cause::InList(number, error.into())))
        };
        (1..).zip(&words).map(parse).collect::<Result<_, _>>().or_else(|error| {
            match self.parse_tile_moves(&words) {
                Some(moves) => moves.map_err(|error| ParseMoveError(Cause::Tiles(error))),
                None => Err(error),
            }
        })
    }
}
