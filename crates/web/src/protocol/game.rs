//! A board and the moves played on it. The engine keeps no game: each request carries its own.

use serde_json::{Value, json};
use slidebox_core::{BoardText, Format, Move, Note, ParseError, Position, Puzzle, Reading, Replay, Terrain};
use slidebox_draw::{Scene, grid};

use super::request::{Request, parse, read_moves};
use super::{advice, text};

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
        Self::of(&parse(body)?)
    }

    /// As [`Self::read`], for a question that needs something to solve.
    pub fn read_to_solve(body: &[u8]) -> Result<Self, String> {
        let game = Self::read(body)?;
        game.puzzle.objective().ok_or_else(|| text(slidebox_search::Error::NoObjective))?;
        Ok(game)
    }

    pub(super) fn of(request: &Request) -> Result<Self, String> {
        let game = Self::at_start(request, &request.only_board()?, advice::error_for_program)?;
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
        let Reading { puzzle, notes, .. } = board.read().map_err(|error| word(&error))?;
        let puzzle = request.with_metric(puzzle)?;
        let format = board.format().unwrap_or(Format::Board);
        Ok(Self { position: puzzle.start(), puzzle, moves: Vec::new(), notes, format, length: 0 })
    }

    /// What was assumed in reading the board, in the words of a request.
    pub fn note(&self) -> Option<String> {
        let notes: Vec<_> = self.notes.iter().map(|note| note.worded(advice::field)).collect();
        (!notes.is_empty()).then(|| notes.join(" "))
    }

    /// Adds to an answer what it depends on: how moves are counted, and what was assumed of the board.
    pub(super) fn with_reading(&self, mut answer: Value) -> Value {
        answer["metric"] = self.puzzle.metric().name().into();
        answer["max_slide"] = self.puzzle.max_slide().into();
        answer["note"] = self.note().into();
        answer
    }

    /// The board as it was understood: to look at, to edit and to save.
    pub fn show(&self) -> Value {
        let puzzle = &self.puzzle;
        self.with_reading(json!({
            "name": puzzle.name(),
            "level": puzzle.to_level(),
            "format": self.format.name(),
            "text": puzzle.to_string(),
            "svg": Scene::new(puzzle).standalone(),
            "grid": grid(puzzle, &puzzle.start(), Terrain::symbol),
            "solvable": puzzle.objective().is_some(),
        }))
    }

    /// Where the moves have led, and what can be done from there.
    pub fn play(&self) -> Value {
        let played = slidebox_core::text::length(self.length, self.puzzle.metric());
        let mut state = json!({"solved": self.position.is_solved(&self.puzzle), "played": played});
        state["legal_moves"] = words(&self.position.legal_moves(&self.puzzle));
        state["board"] = self.puzzle.starting_from(&self.position).to_string().into();
        self.with_reading(state)
    }
}

/// Here an illegal move is an answer, and no fault of the request.
pub fn verify(body: &[u8]) -> Result<Value, String> {
    let request: Request = parse(body)?;
    let game @ Game { puzzle, .. } =
        &Game::at_start(&request, &request.only_board()?, advice::error_for_program)?;
    Ok(game.with_reading(verdict(puzzle, &read_moves(&request.moves)?)))
}

pub fn verdict(puzzle: &Puzzle, moves: &[Move]) -> Value {
    let replay = puzzle.verify(moves);
    let illegal = replay.as_ref().err();
    json!({
        "solved": replay.as_ref().is_ok_and(Replay::is_solved),
        "length": replay.as_ref().ok().map(|replay| replay.length(puzzle.metric())),
        "illegal_move": illegal.map(|error| error.index + 1),
        "message": illegal.map(ToString::to_string),
    })
}

pub fn words(moves: &[Move]) -> Value {
    moves.iter().map(Move::to_string).collect()
}
