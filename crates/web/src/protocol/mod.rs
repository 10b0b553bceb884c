//! What the page asks and is told, as JSON. It knows nothing of HTTP.

mod game;
mod solver;

use serde_json::{Value, json};
use slidebox_core::{Move, Puzzle};
use slidebox_draw::Scene;

pub use self::game::Game;
pub use self::solver::{Question, Solver};

/// Each board's name and text.
pub type Boards = &'static [(&'static str, &'static str)];

pub fn boards(boards: Boards) -> Value {
    let name = |text| Puzzle::parse(text).ok().and_then(|puzzle| puzzle.name().map(str::to_owned));
    boards.iter().map(|(id, text)| json!({"id": id, "name": name(text), "text": text})).collect()
}

/// What the player in a page needs to show a solution.
pub fn film(puzzle: &Puzzle, moves: &[Move]) -> Value {
    let frames = Scene::new(puzzle).glides(moves).into_iter().zip(moves);
    frames.map(|(glide, played)| json!({"piece": glide.piece, "stops": glide.stops, "leaves": glide.leaves, "text": played.to_string()})).collect()
}

pub fn error(message: &str) -> Value {
    json!({"status": "error", "message": message})
}
