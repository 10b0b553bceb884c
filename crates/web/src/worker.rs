//! The protocol as a WebAssembly module, which `site/worker.js` runs.

use std::sync::OnceLock;
use std::time::Duration;

use serde_json::Value;
use slidebox_search::Cancel;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::protocol::{self, Game, Question, Solver};

/// The page can cancel a search at any time, so this only ends one that has been forgotten.
const TIME: Duration = Duration::from_secs(300);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(line: &str);
}

/// What the server would answer at `route`. Lines of progress are posted to the page on the way.
#[wasm_bindgen]
pub fn ask(route: &str, body: &str, megabytes: u32) -> String {
    static SOLVER: OnceLock<Solver> = OnceLock::new();
    let search = |question| -> Result<Value, String> {
        let solver = SOLVER.get_or_init(|| Solver::new(u64::from(megabytes) << 20, TIME));
        let game = Game::read(body.as_bytes())?;
        Ok(solver.answer(question, &game, Cancel::new(), &|progress| post_message(&progress.to_string())))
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
