//! What a game asks of the solver: par for a level, a hint for the player, and a check of their moves.

use std::error::Error;
use std::time::Duration;

use slidebox_core::{Cell, Metric, Move, Puzzle};
use slidebox_search::{Hint, Outcome, Search};

fn main() -> Result<(), Box<dyn Error>> {
    let level = Puzzle::builder(4, 4)
        .piece("king", Cell::new(0, 0), &["xx", "xx"])
        .piece("bar", Cell::new(0, 2), &["xx"])
        .piece("hook", Cell::new(1, 2), &["xx", ".x"])
        .piece("post", Cell::new(2, 1), &["x", "x"])
        .piece("dot", Cell::new(2, 0), &["x"])
        .goal("king", Cell::new(2, 2))
        .build()?;
    let search = Search::new(&level)
        .timeout(Duration::from_secs(10))
        .on_progress(|progress| eprintln!("{} positions so far", progress.positions));

    let Outcome::Optimal(shortest) = search.solve_all()?.outcome else {
        return Err("the level has no proven par".into());
    };
    println!("Par is {} moves, in {} ways.", shortest.length(), shortest.count());

    // The player strays, and then asks for a hint at every move.
    let hints = search.hints()?.answer.map_err(|limit| format!("no hints within the {limit} limit"))?;
    let mut played: Vec<Move> = vec!["dot:D".parse()?];
    let mut position = level.start();
    position.try_play(&level, &played[0])?;
    while let Hint::Play { next, moves_left, .. } = hints.at(&position) {
        println!("{moves_left:>3} to go: {next}");
        position.try_play(&level, &next)?;
        played.push(next);
    }

    let replay = level.verify(&played)?;
    if !replay.is_solved() {
        return Err("the hints did not solve the level".into());
    }
    println!("Solved in {} moves.", replay.length(Metric::Moves));
    Ok(())
}
