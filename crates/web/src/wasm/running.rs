//! Runs a search within the limits of a caller in JavaScript, who hears of its progress.

use std::cell::RefCell;
use std::sync::OnceLock;
use std::time::Duration;

use serde_json::Value;
use slidebox_search::Cancel;
use wasm_bindgen::JsCast;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::protocol::{Inquiry, Limits, Solver};

/// A longer time limit is none.
const MOST_TIME: Duration = Duration::from_secs(1 << 30);
const MOST_MEMORY: u64 = 1 << 31;

#[wasm_bindgen]
extern "C" {
    pub type Caller;

    #[wasm_bindgen(method, getter)]
    fn memory(caller: &Caller) -> f64;

    #[wasm_bindgen(method, getter)]
    fn timeout(caller: &Caller) -> f64;

    /// Takes a line of progress, and says whether the search is to go on.
    #[wasm_bindgen(method)]
    fn hear(caller: &Caller, line: &str) -> bool;
}

thread_local! {
    /// A search's observer must be fit for threads, which a JavaScript object is not. A caller may ask again while it hears.
    static CALLERS: RefCell<Vec<Caller>> = const { RefCell::new(Vec::new()) };
}

impl Caller {
    pub fn limits(&self) -> Limits {
        let timeout = Duration::try_from_secs_f64(self.timeout()).ok().filter(|&time| time < MOST_TIME);
        Limits { memory: (self.memory() as u64).min(MOST_MEMORY), timeout }
    }

    pub fn run<T>(&self, work: impl FnOnce(&Inquiry) -> T) -> T {
        static SOLVER: OnceLock<Solver> = OnceLock::new();
        let limits = self.limits();
        let solver = SOLVER.get_or_init(|| Solver::new(limits.memory, MOST_TIME));
        let cancel = Cancel::new();
        let report = |progress: Value| {
            let caller = CALLERS.with_borrow(|callers| callers.last().map(Self::handle));
            if caller.is_some_and(|caller| !caller.hear(&progress.to_string())) {
                cancel.cancel();
            }
        };
        CALLERS.with_borrow_mut(|callers| callers.push(self.handle()));
        let result = work(&solver.inquiry(limits, cancel.clone(), &report));
        CALLERS.with_borrow_mut(Vec::pop);
        result
    }

    fn handle(&self) -> Self {
        wasm_bindgen::JsValue::clone(self).unchecked_into()
    }
}
