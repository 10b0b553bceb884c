//! The lengths that beams reach with a fixed amount of work, held to `anytime.tsv`.
//!
//! The search counts work and not time, so on one machine a run repeats exactly. Changing any weight changes the
//! positions visited, and the lengths say whether for the better. Another maths library may change both a little.

use std::fs;
use std::process::ExitCode;

use slidebox_core::{Puzzle, builtin};
use slidebox_search::{Algorithm, Search};

fn main() -> ExitCode {
    let mut is_unchanged = true;
    for row in include_str!("anytime.tsv").lines().filter(|row| !row.starts_with('#')) {
        let [board, effort, ..] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("`{row}` is cut short")
        };
        let path = format!("{}/../crates/search/tests/boards/{board}.board", env!("CARGO_MANIFEST_DIR"));
        let read = || Puzzle::parse(&fs::read_to_string(path).ok()?).ok();
        let puzzle = builtin::puzzle(board).or_else(read).expect("the board is in the repository");
        let millions: u64 = effort.parse().expect("the effort is a number");
        let report = Search::new(&puzzle).algorithm(Algorithm::Beam).effort(millions * 1_000_000).solve();
        let report = report.expect("the board has a goal");
        let length = report.outcome.solution().map_or("none".to_owned(), |found| found.length().to_string());
        let measured = format!("{board}\t{effort}\t{length}\t{}", report.stats.visited);
        println!("{measured}");
        if measured != row {
            eprintln!("{row}\twas recorded");
            is_unchanged = false;
        }
    }
    if is_unchanged { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
