//! A board and the moves played on it. The engine keeps no game: each request carries its own.

use serde::Deserialize;
use serde_json::{Value, json};
use slidebox_core::{BoardTexts, Format, Move, Note, ParseError, Position, Puzzle, Reading, Terrain};
use slidebox_draw::{Scene, grid};

use super::{advice, text};

const MOST_STEPS: usize = 20_000;

#[derive(Deserialize)]
struct Request {
    /// The text of a board, in any format.
    board: String,
    format: Option<String>,
    metric: Option<String>,
    /// `blank-first` or `snail`, for tiles.
    tile_goal: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
}

/// A puzzle, and where some legal moves have led.
pub struct Game {
    pub puzzle: Puzzle,
    pub position: Position,
    pub moves: Vec<Move>,
    /// What was assumed in reading the board.
    pub notes: Vec<Note>,
    format: Format,
    length: usize,
}

impl Game {
    pub fn read(body: &[u8]) -> Result<Self, String> {
        Self::read_wording(body, advice::error_for_program)
    }

    /// As [`Self::read`], with `word` to say what is wrong with the board.
    pub(super) fn read_wording(body: &[u8], word: fn(&ParseError) -> String) -> Result<Self, String> {
        let request: Request = serde_json::from_slice(body).map_err(text)?;
        let mut boards = BoardTexts::new(request.board.as_bytes());
        if let Some(name) = &request.format {
            boards = boards.format(name.parse().map_err(text)?);
        }
        let mut boards = match request.tile_goal.as_deref() {
            Some("blank-first") => boards.blank_first(),
            Some("snail") => boards.snail(),
            _ => boards,
        };
        let board = boards.next().ok_or("there is no board here")?;
        let Reading { mut puzzle, notes, .. } = board.read().map_err(|error| word(&error))?;
        if let Some(next) = boards.next() {
            return Err(format!("line {}: a second board starts here; paste one at a time", next.line()));
        }
        if let Some(metric) = request.metric {
            puzzle = puzzle.with_metric(metric.parse().map_err(text)?);
        }
        let moves = read_moves(&request.moves)?;
        let replay = puzzle.verify(&moves).map_err(text)?;
        let position = replay.position().clone();
        let length = replay.length(puzzle.metric());
        Ok(Self { puzzle, position, moves, notes, format: board.format().unwrap_or(Format::Board), length })
    }

    /// The board as it was understood: to look at, to edit and to save.
    pub fn show(&self) -> Value {
        let puzzle = &self.puzzle;
        let pieces = puzzle.pieces().iter().enumerate().map(|(index, piece)| {
            let target = puzzle.targets().iter().find(|target| target.piece == index);
            let shift = target.map(|target| {
                [
                    target.anchor.row as i64 - piece.anchor().row as i64,
                    target.anchor.col as i64 - piece.anchor().col as i64,
                ]
            });
            json!({"label": piece.label(), "goal": shift})
        });
        json!({
            "name": puzzle.name(),
            "format": self.format.name(),
            "metric": puzzle.metric().name(),
            "text": puzzle.to_string(),
            "svg": Scene::new(puzzle).standalone(),
            "grid": grid(puzzle, &puzzle.start(), Terrain::symbol),
            "pieces": pieces.collect::<Vec<_>>(),
            "solvable": puzzle.objective().is_some(),
        })
    }

    /// Where the moves have led.
    pub fn state(&self) -> Value {
        let played = slidebox_core::text::length(self.length, self.puzzle.metric());
        json!({"solved": self.position.is_solved(&self.puzzle), "played": played})
    }
}

pub fn read_moves(words: &[String]) -> Result<Vec<Move>, String> {
    let moves: Vec<Move> = words.iter().map(|word| word.parse()).collect::<Result<_, _>>().map_err(text)?;
    if moves.iter().map(|played| played.path.len()).sum::<usize>() > MOST_STEPS {
        return Err(format!("a game may have at most {MOST_STEPS} steps"));
    }
    Ok(moves)
}
