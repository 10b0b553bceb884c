//! The routes of the server, for the static site.

use wasm_bindgen::prelude::wasm_bindgen;

use super::running::Caller;
use crate::protocol::{self, Game, Question};

/// What the server would answer at `route`.
#[wasm_bindgen]
pub fn ask(route: &str, body: &str, caller: &Caller) -> String {
    let search = |question| {
        let game = Game::read_to_solve(body.as_bytes())?;
        caller.run(|inquiry| inquiry.answer(question, &game))
    };
    let answer = match (route, protocol::QUICK.iter().find(|(known, _)| *known == route)) {
        (_, Some((_, answer))) => answer(body.as_bytes()),
        ("/api/boards", _) => Ok(protocol::boards()),
        ("/api/solve", _) => search(Question::Solve),
        ("/api/hint", _) => search(Question::Hint),
        _ => Err("there is nothing here".to_owned()),
    };
    answer.unwrap_or_else(|cause| protocol::error(&cause)).to_string()
}
