//! The protocol as a WebAssembly module, which the JavaScript package in `package/` wraps.

use std::cell::RefCell;
use std::sync::OnceLock;
use std::time::Duration;

use serde_json::Value;
use slidebox_search::Cancel;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::protocol::{self, Game, Limits, Question, Solver};

#[wasm_bindgen]
extern "C" {
    pub type Listener;

    /// Takes a line of progress, and says whether the search is to go on.
    #[wasm_bindgen(method)]
    fn hear(listener: &Listener, line: &str) -> bool;
}

thread_local! {
    /// A search's observer must be fit for threads, which a JavaScript object is not. A listener may ask in its turn.
    static LISTENERS: RefCell<Vec<Listener>> = const { RefCell::new(Vec::new()) };
}

/// What the server would answer at `route`.
#[wasm_bindgen]
pub fn ask(route: &str, body: &str, megabytes: u32, seconds: f64, listener: Listener) -> String {
    let timeout =
        Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX).min(Duration::from_secs(1 << 30));
    let limits = Limits { memory: u64::from(megabytes) << 20, timeout };
    LISTENERS.with_borrow_mut(|listeners| listeners.push(listener));
    let answer = match (route, protocol::QUICK.iter().find(|(known, _)| *known == route)) {
        (_, Some((_, answer))) => answer(body.as_bytes()),
        ("/api/boards", _) => Ok(protocol::boards()),
        ("/api/solve", _) => search(Question::Solve, body, limits),
        ("/api/hint", _) => search(Question::Hint, body, limits),
        _ => Err("there is nothing here".to_owned()),
    };
    LISTENERS.with_borrow_mut(Vec::pop);
    answer.unwrap_or_else(|cause| protocol::error(&cause)).to_string()
}

fn search(question: Question, body: &str, limits: Limits) -> Result<Value, String> {
    static SOLVER: OnceLock<Solver> = OnceLock::new();
    let solver = SOLVER.get_or_init(|| Solver::new(limits.memory, limits.timeout));
    let game = Game::read_to_solve(body.as_bytes())?;
    let cancel = Cancel::new();
    let report = |progress: Value| {
        let Some(listener) = LISTENERS.with_borrow_mut(Vec::pop) else { return };
        if !listener.hear(&progress.to_string()) {
            cancel.cancel();
        }
        LISTENERS.with_borrow_mut(|listeners| listeners.push(listener));
    };
    solver.answer(limits, question, &game, cancel.clone(), &report)
}
