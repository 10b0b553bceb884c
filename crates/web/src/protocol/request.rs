//! The fields of a request. One that is unknown or has a wrong value is refused, since the answer would be to
//! another question.

use std::num::NonZeroUsize;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use slidebox_core::{BoardText, BoardTexts, Move, Puzzle};

use super::text;

const MOST_STEPS: usize = 20_000;
pub const NO_BOARD: &str = "there is no board here";

/// A board, how to read it, and the moves played on it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a `board`")]
pub struct Request {
    /// The text of a board, in any format.
    board: String,
    format: Option<String>,
    tile_goal: Option<TileGoal>,
    red: Option<String>,
    floor: Option<String>,
    #[serde(default)]
    pair: bool,
    metric: Option<String>,
    max_slide: Option<NonZeroUsize>,
    #[serde(default)]
    pub moves: Vec<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum TileGoal {
    BlankFirst,
    Snail,
}

impl Request {
    pub fn boards(&self) -> Result<BoardTexts<&[u8]>, String> {
        let mut boards = BoardTexts::new(self.board.trim_start_matches('\u{feff}').as_bytes());
        if let Some(name) = &self.format {
            boards = boards.format(name.parse().map_err(|error| format!("format: {error}"))?);
        }
        if let Some(label) = &self.red {
            boards = boards.red(label);
        }
        if let Some(symbol) = &self.floor {
            boards = boards.floor(symbol);
        }
        match (self.tile_goal, self.pair) {
            (None, false) => Ok(boards),
            (None, true) => Ok(boards.pair()),
            (Some(TileGoal::BlankFirst), false) => Ok(boards.blank_first()),
            (Some(TileGoal::Snail), false) => Ok(boards.snail()),
            (Some(_), true) => Err("a tile goal and a pair each give the goal; choose one".to_owned()),
        }
    }

    pub fn only_board(&self) -> Result<BoardText, String> {
        let mut boards = self.boards()?;
        let board = boards.next().ok_or(NO_BOARD)?;
        match boards.next() {
            Some(next) if board.read().is_ok() => {
                Err(format!("line {}: a second board starts here; send one at a time", next.line()))
            }
            _ => Ok(board),
        }
    }

    /// The puzzle, with its moves counted as the request asks.
    pub fn with_metric(&self, mut puzzle: Puzzle) -> Result<Puzzle, String> {
        if let Some(name) = &self.metric {
            puzzle = puzzle.with_metric(name.parse().map_err(|error| format!("metric: {error}"))?);
        }
        if self.max_slide.is_some() {
            puzzle = puzzle.with_max_slide(self.max_slide);
        }
        Ok(puzzle)
    }
}

/// Reads the body of any request. An error names its field.
pub fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, String> {
    let mut json = serde_json::Deserializer::from_slice(body);
    let request = serde_path_to_error::deserialize(&mut json).map_err(text)?;
    json.end().map_err(text)?;
    Ok(request)
}

pub fn read_moves(words: &[String]) -> Result<Vec<Move>, String> {
    let moves: Vec<Move> = words.iter().map(|word| word.parse()).collect::<Result<_, _>>().map_err(text)?;
    if moves.iter().map(|played| played.path.len()).sum::<usize>() > MOST_STEPS {
        return Err(format!("a game may have at most {MOST_STEPS} steps"));
    }
    Ok(moves)
}
