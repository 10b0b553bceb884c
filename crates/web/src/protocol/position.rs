//! Where a player stands, what can move from there, and the moves behind and ahead.

use serde::Deserialize;
use serde_json::{Value, json};
use slidebox_core::{Metric, Move, Position, Puzzle};

use super::game::read_moves;
use super::{Game, film, text};

#[derive(Deserialize)]
struct Request {
    /// Moves that go on from the position: a solution, or some that were taken back.
    #[serde(default)]
    ahead: Vec<String>,
    /// One from the start. If the position is on it, and nothing lies ahead, the rest of it does.
    #[serde(default)]
    solution: Vec<String>,
}

pub fn describe(body: &[u8]) -> Result<Value, String> {
    let game @ Game { puzzle, position, .. } = &Game::read(body)?;
    let Request { ahead, solution } = serde_json::from_slice(body).map_err(text)?;
    let mut ahead = read_moves(&ahead)?;
    if ahead.is_empty() {
        ahead = steps_from(position, puzzle, &read_moves(&solution)?);
    }
    let played = regrouped(puzzle, &game.moves);
    let all = [&played[..], &regrouped(puzzle, &ahead)].concat();
    let end = puzzle.verify(&all).map_err(text)?;
    // A hand can drag a piece round corners, whatever that costs.
    let mut reach = vec![Vec::new(); puzzle.pieces().len()];
    for played in position.legal_moves(&puzzle.clone().with_metric(Metric::Moves)) {
        puzzle.piece_index(&played.piece).into_iter().for_each(|piece| reach[piece].push(played.letters()));
    }
    Ok(json!({
        "state": game.state(),
        "here": puzzle.starting_from(position).to_string(),
        "reach": reach,
        "film": film(puzzle, &all),
        "at": played.len(),
        "solves": end.is_solved(),
    }))
}

/// The steps of `solution` after it last passes through `position`. There are none if it does not, or is no solution.
fn steps_from(position: &Position, puzzle: &Puzzle, solution: &[Move]) -> Vec<Move> {
    let mut steps = regrouped(&puzzle.clone().with_metric(Metric::Steps), solution);
    let mut along = puzzle.start();
    let mut passed = steps.len();
    for (index, step) in steps.iter().enumerate() {
        if along == *position {
            passed = index;
        }
        if along.try_play(puzzle, step).is_err() {
            return Vec::new();
        }
    }
    if along.is_solved(puzzle) { steps.split_off(passed) } else { Vec::new() }
}

/// The same steps, as moves that each cost 1.
fn regrouped(puzzle: &Puzzle, moves: &[Move]) -> Vec<Move> {
    let mut regrouped = Vec::<Move>::new();
    for (piece, &step) in moves.iter().flat_map(|played| played.path.iter().map(|step| (&played.piece, step)))
    {
        let goes_on = |last: &&mut Move| match puzzle.metric() {
            _ if last.piece != *piece => false,
            Metric::Steps => false,
            Metric::Slides => last.path[0] == step && puzzle.max_slide() != Some(last.path.len()),
            _ => true,
        };
        match regrouped.last_mut().filter(goes_on) {
            Some(last) => last.path.push(step),
            None => regrouped.push(Move { piece: piece.clone(), path: vec![step] }),
        }
    }
    regrouped
}
