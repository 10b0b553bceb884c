//! Where a player stands, what can move from there, and the moves behind and ahead.

use serde::Deserialize;
use serde_json::{Value, json};
use slidebox_core::{Metric, Move, Puzzle};

use super::game::read_moves;
use super::{Game, film, text};

#[derive(Deserialize)]
struct Request {
    /// Moves that go on from the position: a solution, or some that were taken back.
    #[serde(default)]
    ahead: Vec<String>,
}

pub fn describe(body: &[u8]) -> Result<Value, String> {
    let game @ Game { puzzle, position, .. } = &Game::read(body)?;
    let Request { ahead } = serde_json::from_slice(body).map_err(text)?;
    let played = regrouped(puzzle, &game.moves);
    let all = [&played[..], &regrouped(puzzle, &read_moves(&ahead)?)].concat();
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
