//! Puzzles and positions. They stay in the module's memory, so that a move costs the same however long the game.

use std::num::NonZeroUsize;
use std::rc::Rc;

use serde::Deserialize;
use slidebox_core::{Move, Position, Puzzle, builtin};
use wasm_bindgen::JsError;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::protocol::{Game, parse, verdict};

pub fn fault(cause: impl ToString) -> JsError {
    JsError::new(&cause.to_string())
}

#[wasm_bindgen]
pub struct PuzzleHandle {
    pub(super) puzzle: Rc<Puzzle>,
    note: Option<String>,
}

#[derive(Deserialize)]
struct Counting {
    metric: Option<String>,
    max_slide: Option<NonZeroUsize>,
}

impl From<Puzzle> for PuzzleHandle {
    fn from(puzzle: Puzzle) -> Self {
        Self { puzzle: Rc::new(puzzle), note: None }
    }
}

#[wasm_bindgen]
impl PuzzleHandle {
    /// Reads the board of a request.
    pub fn read(request: &str) -> Result<Self, JsError> {
        let game = Game::read(request.as_bytes()).map_err(fault)?;
        Ok(Self { note: game.note(), puzzle: Rc::new(game.puzzle) })
    }

    pub fn builtin(name: &str) -> Result<Self, JsError> {
        builtin::puzzle(name).map(Self::from).ok_or_else(|| {
            let names: Vec<_> = builtin::names().collect();
            fault(format!("no built-in board is called {name:?}; they are {}", names.join(", ")))
        })
    }

    /// The same puzzle, with its moves counted as the JSON `counting` says.
    pub fn counted(&self, counting: &str) -> Result<Self, JsError> {
        let Counting { metric, max_slide } = parse(counting.as_bytes()).map_err(fault)?;
        let mut puzzle = Puzzle::clone(&self.puzzle);
        if let Some(name) = metric {
            puzzle = puzzle.with_metric(name.parse().map_err(|error| fault(format!("metric: {error}")))?);
        }
        Ok(if max_slide.is_some() { puzzle.with_max_slide(max_slide) } else { puzzle }.into())
    }

    pub fn name(&self) -> Option<String> {
        self.puzzle.name().map(str::to_owned)
    }

    pub fn metric(&self) -> String {
        self.puzzle.metric().name().to_owned()
    }

    pub fn note(&self) -> Option<String> {
        self.note.clone()
    }

    pub fn text(&self) -> String {
        self.puzzle.to_string()
    }

    pub fn level(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.puzzle.to_level())?)
    }

    pub fn start(&self) -> PositionHandle {
        PositionHandle { puzzle: Rc::clone(&self.puzzle), position: self.puzzle.start() }
    }

    pub fn verify(&self, moves: &str) -> Result<String, JsError> {
        Ok(verdict(&self.puzzle, &self.puzzle.parse_moves(moves)?).to_string())
    }
}

#[wasm_bindgen]
pub struct PositionHandle {
    pub(super) puzzle: Rc<Puzzle>,
    pub(super) position: Position,
}

#[wasm_bindgen]
impl PositionHandle {
    pub fn solved(&self) -> bool {
        self.position.is_solved(&self.puzzle)
    }

    /// With spaces between them.
    pub fn legal_moves(&self) -> String {
        self.position.legal_moves(&self.puzzle).iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
    }

    pub fn play(&self, moves: &str) -> Result<Self, JsError> {
        let mut position = self.position.clone();
        for (number, played) in (1..).zip(self.puzzle.parse_moves(moves)?) {
            let illegal = |cause| fault(format!("move {number}, `{played}`, is illegal: {cause}"));
            position.try_play(&self.puzzle, &played).map_err(illegal)?;
        }
        Ok(Self { puzzle: Rc::clone(&self.puzzle), position })
    }

    pub fn as_puzzle(&self) -> PuzzleHandle {
        self.puzzle.starting_from(&self.position).into()
    }
}
