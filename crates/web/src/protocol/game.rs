//! A board and the moves played on it. The engine keeps no game: each request carries its own.

use serde::Deserialize;
use serde_json::{Value, json};
use slidebox_core::{
    BoardText, BoardTexts, Format, Move, Note, ParseError, Position, Puzzle, Reading, Replay, Terrain,
};
use slidebox_draw::{Scene, grid};

use super::{advice, text};

const MOST_STEPS: usize = 20_000;
pub(super) const NO_BOARD: &str = "there is no board here";

#[derive(Deserialize)]
pub(super) struct Request {
    /// The text of a board, in any format.
    board: String,
    format: Option<String>,
    metric: Option<String>,
    /// `blank-first` or `snail`, for tiles.
    tile_goal: Option<String>,
    red: Option<String>,
    #[serde(default)]
    pair: bool,
    #[serde(default)]
    moves: Vec<String>,
}

impl Request {
    pub(super) fn boards(&self) -> Result<BoardTexts<&[u8]>, String> {
        let mut boards = BoardTexts::new(self.board.as_bytes());
        if let Some(name) = &self.format {
            boards = boards.format(name.parse().map_err(text)?);
        }
        if let Some(label) = &self.red {
            boards = boards.red(label);
        }
        if self.pair {
            boards = boards.pair();
        }
        Ok(match self.tile_goal.as_deref() {
            Some("blank-first") => boards.blank_first(),
            Some("snail") => boards.snail(),
            _ => boards,
        })
    }

    fn only_board(&self) -> Result<BoardText, String> {
        let mut boards = self.boards()?;
        let board = boards.next().ok_or(NO_BOARD)?;
        match boards.next() {
            Some(next) if board.read().is_ok() => {
                Err(format!("line {}: a second board starts here; send one at a time", next.line()))
            }
            _ => Ok(board),
        }
    }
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
        let request: Request = serde_json::from_slice(body).map_err(text)?;
        let game = Self::at_start(&request, &request.only_board()?, advice::error_for_program)?;
        let moves = read_moves(&request.moves)?;
        let replay = game.puzzle.verify(&moves).map_err(text)?;
        let length = replay.length(game.puzzle.metric());
        Ok(Self { position: replay.position().clone(), moves, length, ..game })
    }

    /// `word` says what is wrong with the board.
    pub(super) fn at_start(
        request: &Request,
        board: &BoardText,
        word: fn(&ParseError) -> String,
    ) -> Result<Self, String> {
        let Reading { mut puzzle, notes, .. } = board.read().map_err(|error| word(&error))?;
        if let Some(metric) = &request.metric {
            puzzle = puzzle.with_metric(metric.parse().map_err(text)?);
        }
        let format = board.format().unwrap_or(Format::Board);
        Ok(Self { position: puzzle.start(), puzzle, moves: Vec::new(), notes, format, length: 0 })
    }

    /// The board as it was understood: to look at, to edit and to save.
    pub fn show(&self) -> Value {
        let puzzle = &self.puzzle;
        let pieces = puzzle.pieces().iter().enumerate().map(|(index, piece)| {
            let target = puzzle.goals().iter().flatten().find(|target| target.piece == index);
            let shift = target.map(|target| {
                [
                    target.anchor.row as i64 - piece.anchor().row as i64,
                    target.anchor.col as i64 - piece.anchor().col as i64,
                ]
            });
            json!({"label": piece.label(), "goal": shift})
        });
        let notes: Vec<_> = self.notes.iter().map(|note| note.worded(advice::field)).collect();
        json!({
            "name": puzzle.name(),
            "note": (!notes.is_empty()).then(|| notes.join(" ")),
            "level": puzzle.to_level(),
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

    /// The same, with what can be done from there.
    pub fn play(&self) -> Value {
        let mut state = self.state();
        state["legal_moves"] = words(&self.position.legal_moves(&self.puzzle));
        state["board"] = self.puzzle.starting_from(&self.position).to_string().into();
        state
    }
}

/// Here an illegal move is an answer, and no fault of the request.
pub fn verify(body: &[u8]) -> Result<Value, String> {
    let request: Request = serde_json::from_slice(body).map_err(text)?;
    let Game { puzzle, .. } = Game::at_start(&request, &request.only_board()?, advice::error_for_program)?;
    let replay = puzzle.verify(&read_moves(&request.moves)?);
    let illegal = replay.as_ref().err();
    Ok(json!({
        "solved": replay.as_ref().is_ok_and(Replay::is_solved),
        "length": replay.as_ref().ok().map(|replay| replay.length(puzzle.metric())),
        "illegal_move": illegal.map(|error| error.index + 1),
        "message": illegal.map(ToString::to_string),
    }))
}

pub fn words(moves: &[Move]) -> Value {
    moves.iter().map(Move::to_string).collect()
}

pub fn read_moves(words: &[String]) -> Result<Vec<Move>, String> {
    let moves: Vec<Move> = words.iter().map(|word| word.parse()).collect::<Result<_, _>>().map_err(text)?;
    if moves.iter().map(|played| played.path.len()).sum::<usize>() > MOST_STEPS {
        return Err(format!("a game may have at most {MOST_STEPS} steps"));
    }
    Ok(moves)
}
